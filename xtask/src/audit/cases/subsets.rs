//! The class of all sets of some cells. It overfits freely, and its expectations are exact sums.

use std::num::NonZeroU64;

use anyhow::Result;
use rademacher_classes::{Range, Stream, Table};
use rademacher_complexity::{averages, uniform};
use rademacher_concentration::{Inequality, self_bounding};
use rademacher_subclass::variance;

use super::{Case, delta, sizes};
use crate::audit::exact;
use crate::audit::laws::largest;

pub(super) fn cases() -> Result<Vec<Case<'static>>> {
    let mut cases = Vec::new();
    for (cells, chance) in [(1, 0.5), (1, 0.02), (5, 0.2), (5, 0.004)] {
        for n in sizes([6, 300]) {
            cases.push(case(cells, chance, n)?);
        }
    }
    Ok(cases)
}

/// Each of the `cells` has this `chance`. Every member is 0 outside them.
fn case(cells: usize, chance: f64, n: NonZeroU64) -> Result<Case<'static>> {
    let (delta, size, mass) = (delta()?, n.get() as f64, cells as f64 * chance);
    let expected = cells as f64 * exact::shortfall(n, chance);
    let average = cells as f64 * exact::imbalance(n, chance) / 2.0;
    let spread = largest((1..=cells).map(|taken| taken as f64 * chance).map(|mean| mean * (1.0 - mean)));
    let above = Inequality::talagrand_above(expected, spread, mass)?.radius(n, delta);
    let below = Inequality::talagrand_below(expected, spread, 1.0)?.radius(n, delta);
    let deviations = [
        ("uniform::from_expected", uniform::from_expected(n, Range::UNIT, average, delta)?),
        ("uniform::from_vc_dimension", uniform::from_vc_dimension(n, cells as u64, delta)?),
        (
            "uniform::from_expected_and_variance",
            uniform::from_expected_and_variance(n, Range::UNIT, average, spread, delta)?,
        ),
    ];
    // The number of rows in the cells is self-bounding.
    let more = Inequality::self_bounding_above(mass)?.radius(n, delta);
    let fewer = Inequality::self_bounding_below(mass)?.radius(n, delta);
    // The class holds 0, so the absolute value at most doubles its average.
    let level = mass.max(20.001 * average + 11.0 * delta.ln_inverse() / size);
    let squares = variance::mean_square(n, level, 2.0 * average, 1.0, delta)?;
    let draw = move |stream: &mut Stream| -> Vec<usize> {
        (0..n.get()).map(|_| ((stream.uniform() / chance) as usize).min(cells)).collect()
    };
    let inside = move |rows: &[usize]| rows.iter().filter(|&&cell| cell < cells).count() as f64;
    Ok(Case::new(&format!("sets of cells, {cells} of mass {chance}"), n, 10_000, move |stream, claims| {
        let rows = draw(stream);
        let share = |cell| rows.iter().filter(|&&other| other == cell).count() as f64 / size;
        let deviation: f64 = (0..cells).map(|cell| (chance - share(cell)).max(0.0)).sum();
        claims.check("Inequality::talagrand_above", above, deviation - expected);
        claims.check("Inequality::talagrand_below", below, expected - deviation);
        deviations.iter().for_each(|&(statement, bound)| claims.check(statement, bound, deviation));
        let count = inside(&rows);
        claims.check("Inequality::self_bounding_above", more, count / size - mass);
        claims.check("Inequality::self_bounding_below", fewer, mass - count / size);
        let doubled = count + inside(&draw(stream));
        claims.check("self_bounding::doubled_upper", self_bounding::doubled_upper(count, delta)?, doubled);
        claims.check("variance::mean_square", squares, count / size);
        let values =
            rows.iter().flat_map(|cell| (0..1_u32 << cells).map(move |set| f64::from(set >> cell & 1)));
        let table = Table::from_rows(1 << cells, &values.collect::<Vec<_>>(), Range::UNIT)?;
        let measured = averages::rademacher(&table, 64.try_into()?, stream.bits())?;
        claims.check("Average::expected_upper", measured.expected_upper(delta)?, average);
        Ok(())
    }))
}
