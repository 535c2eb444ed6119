//! Statements that need facts about the law: a noise level, or the true ξ of a star hull.

use std::num::NonZeroU64;

use anyhow::Result;
use rademacher_concentration::Range;
use rademacher_localization::Bernstein;
use rademacher_localization::population::KnownLaw;
use rademacher_localization::sample_complexity::{Hypotheses, Problem};

use super::{Case, delta, sizes};
use crate::audit::exact;
use crate::audit::laws::{Losses, largest, rising};

pub(super) fn cases() -> Result<Vec<Case<'static>>> {
    let (many, few) = (4_000.try_into()?, 60.try_into()?);
    let mut cases = vec![
        layered("one rich layer", 4_000, &[Layer { mean: 0.5, swing: 0.5 }], many)?,
        layered("one poor layer", 1, &[Layer { mean: 0.2, swing: 0.8 }], few)?,
        layered("one layer near its fixed point", 6, &[Layer { mean: 0.5, swing: 0.5 }], few)?,
        layered(
            "a peak below the fixed point",
            4_000,
            &[Layer { mean: 0.02, swing: 0.5 }, Layer { mean: 0.25, swing: 0.25 }],
            many,
        )?,
    ];
    for n in sizes([60, 4_000]) {
        cases.push(thresholds("Problem::proper", Problem::proper(1.0, 1.0)?, 0, n)?);
        let low_noise = Problem::bernstein(1.0, 1.0, Bernstein::low_noise(0.6)?)?;
        cases.push(thresholds("Problem::bernstein", low_noise, 2, n)?);
    }
    Ok(cases)
}

fn thresholds(
    statement: &'static str,
    problem: Problem,
    flipped: usize,
    n: NonZeroU64,
) -> Result<Case<'static>> {
    let (law, bound) = (Losses::thresholds(flipped)?, problem.excess(&Hypotheses::Vc(1), n, delta()?)?);
    Ok(Case::new(&law.name.clone(), n, 1_000, move |stream, claims| {
        let sample = law.draw(n, stream)?;
        let minimisers = (0..law.means.len()).filter(|&j| sample.means[j] == sample.means[sample.winner]);
        claims.check(statement, bound, largest(minimisers.map(|j| law.excess(j))));
        Ok(())
    }))
}

/// The functions `mean + swing · ε · s(cell)`, for every choice of signs s. A point is a cell and a
/// fair sign ε. On a sample their means reach `mean ± swing · T`, where T is the sum over the cells of
/// |Σ ε|, over n.
struct Layer {
    mean: f64,
    swing: f64,
}

/// The star hull of some layers, by rising mean, on equally likely cells.
fn layered(name: &str, cells: usize, layers: &'static [Layer], n: NonZeroU64) -> Result<Case<'static>> {
    const ALPHA: f64 = 0.3;
    let expected = cells as f64 * exact::imbalance(n, (cells as f64).recip());
    // The supremum of Pf − Pₙf over the members with the mean r, with or without the absolute value.
    let supremum = move |r: f64, t: f64| {
        largest(layers.iter().filter(|layer| layer.mean >= r).map(|layer| r * t * layer.swing / layer.mean))
            .max(0.0)
    };
    // The largest mean of a member that deviates by more than this share of it.
    let last_above = move |share: f64, t: f64| {
        largest(layers.iter().filter(|layer| t * layer.swing > share * layer.mean).map(|layer| layer.mean))
            .max(0.0)
    };
    let xi = |r: f64| supremum(r, expected);
    let constant = largest(layers.iter().map(|layer| layer.mean + layer.swing.powi(2) / layer.mean));
    let theorems = KnownLaw::new(n, Range::SIGNED_UNIT, Bernstein::new(1.0, constant)?, delta()?);
    let (peak, top, fixed_point) = (layers[0].mean, &layers[layers.len() - 1], last_above(0.25, expected));
    let (r, xi_top) = (top.mean, xi(top.mean));
    // The two edges that ξ only just clears.
    let phase = |lambda: f64| theorems.phase(r, xi_top, ALPHA, lambda.min(0.999));
    let phases = [
        ("KnownLaw::phase, above", phase(0.999 * xi_top / r / (1.0 + ALPHA))?),
        ("KnownLaw::phase, below", phase(1.001 * xi_top / r / (1.0 - ALPHA))?),
    ];
    let minimisers = [
        ("KnownLaw::minimizer_mean", theorems.minimizer_mean(fixed_point)?),
        ("KnownLaw::peak_upper", theorems.peak_upper(xi, peak, 1.2)?),
        ("KnownLaw::peak_lower", theorems.peak_lower(xi, peak, 1.2, peak / 20.0, xi(peak / 20.0))?),
    ];
    let (shell, xi_near) = (theorems.shell_level(fixed_point)?, xi(0.9 * r));
    Ok(Case::new(name, n, 10_000, move |stream, claims| {
        let mut sums = vec![0_i32; cells];
        for _ in 0..n.get() {
            let point = stream.below(2 * cells);
            sums[point / 2] += if point % 2 == 0 { 1 } else { -1 };
        }
        let t = f64::from(sums.iter().map(|sum| sum.abs()).sum::<i32>()) / n.get() as f64;
        for (statement, edge) in phases {
            edge.into_iter().for_each(|edge| claims.check(statement, edge, supremum(r, t)));
        }
        let lowest: Vec<f64> = layers.iter().map(|layer| layer.mean - layer.swing * t).collect();
        let best = rising(&lowest)[0];
        // The star hull holds 0, which wins unless some sample mean is negative.
        let minimiser = if lowest[best] <= 0.0 { layers[best].mean } else { 0.0 };
        minimisers.iter().for_each(|&(statement, bound)| claims.check(statement, bound, minimiser));
        claims.check("KnownLaw::shell_level", shell, last_above(0.5, t));
        claims.check("KnownLaw::mean_bound", theorems.mean_bound(0.9 * r, xi_near, r - top.swing * t)?, r);
        Ok(())
    }))
}
