//! Suprema over random signs on a fixed sample, whose law is found by listing every sign vector.

use std::f64::consts::TAU;
use std::num::NonZeroU64;

use anyhow::Result;
use rademacher_classes::{Column, Range, Table};
use rademacher_complexity::averages;
use rademacher_concentration::Inequality;

use super::{Case, delta};
use crate::audit::laws::largest;
use crate::reproduce::summary::{mean, quantile};

const ROWS: usize = 12;

pub(super) fn cases() -> Result<Vec<Case<'static>>> {
    let spike = |place: usize| (0..ROWS).map(|row| f64::from(row == place)).collect();
    let fading = |sign: f64| (0..ROWS).map(|row| sign * 0.7_f64.powi(row as i32)).collect();
    [
        case("two close constants", vec![vec![1.0; ROWS], vec![0.9; ROWS]]),
        case("opposite constants", vec![vec![1.0; ROWS], vec![-1.0; ROWS]]),
        case("two signs, repeated", vec![[1.0, -1.0].repeat(ROWS / 2), [0.9, -1.0].repeat(ROWS / 2)]),
        case("single points", (0..3).map(spike).collect()),
        case("fading values", vec![fading(1.0), fading(-1.0)]),
    ]
    .into_iter()
    .collect()
}

fn case(name: &str, vectors: Vec<Vec<f64>>) -> Result<Case<'static>> {
    let (n, delta, draws) = (NonZeroU64::try_from(ROWS as u64)?, delta()?, NonZeroU64::try_from(3)?);
    let supremum = |signs: usize| {
        let signed = |(row, value): (usize, &f64)| if signs >> row & 1 == 1 { *value } else { -value };
        largest(vectors.iter().map(|vector| mean(vector.iter().enumerate().map(signed))))
    };
    let suprema: Vec<f64> = (0..1 << ROWS).map(supremum).collect();
    let (average, median) = (mean(suprema.iter().copied()), quantile(suprema.iter().copied(), 0.5));
    let norm = largest(vectors.iter().map(|vector| mean(vector.iter().map(|value| value * value)))).sqrt();
    let moves = (0..ROWS).map(|row| 2.0 * largest(vectors.iter().map(|vector| vector[row].abs())));
    // As a function of coordinates from 0 to 1, the supremum has twice the Lipschitz constant.
    let above = [
        (
            "Inequality::bounded_differences_of",
            Inequality::bounded_differences_of(&moves.collect::<Vec<_>>())?,
        ),
        ("Inequality::convex_lipschitz", Inequality::convex_lipschitz(2.0 * norm)?),
        ("Inequality::rademacher_process", Inequality::rademacher_process(norm, 1.0)?),
    ];
    let about_median = Inequality::convex_lipschitz_median(2.0 * norm)?.radius(n, delta);
    // The Gaussian average of two vectors is in proportion to their distance.
    let distance = mean(vectors[0].iter().zip(&vectors[1]).map(|(first, second)| (first - second).powi(2)));
    let gaussian = (distance / (TAU * ROWS as f64)).sqrt();
    let table = |vectors: &[Vec<f64>]| {
        Table::new(vectors.iter().cloned().map(Column::new).collect(), Range::SIGNED_UNIT)
    };
    let (class, pair) = (table(&vectors)?, table(&vectors[..2])?);
    Ok(Case::new(name, n, 20_000, move |stream, claims| {
        let drawn = suprema[stream.below(suprema.len())];
        for (statement, inequality) in above {
            claims.check(statement, inequality.radius(n, delta), drawn - average);
        }
        claims.check("Inequality::convex_lipschitz_median", about_median, (drawn - median).abs());
        let signs = averages::rademacher(&class, draws, stream.bits())?;
        claims.check("averages::rademacher, upper", signs.upper(delta), average);
        claims.check("averages::rademacher, lower", signs.lower(delta), average);
        let normals = averages::gaussian(&pair, draws, stream.bits())?;
        claims.check("averages::gaussian, upper", normals.upper(delta), gaussian);
        claims.check("averages::gaussian, lower", normals.lower(delta), gaussian);
        Ok(())
    }))
}
