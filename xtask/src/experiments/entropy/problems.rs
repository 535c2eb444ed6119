//! The learning problems that several experiments share.

use anyhow::Result;
use rademacher_classes::compose::Loss;
use rademacher_classes::simulate::Population;
use rademacher_classes::{Range, Table};
use rademacher_concentration::Delta;
use rademacher_localization::Bernstein;
use rademacher_localization::sample_complexity::{Hypotheses, Problem};
use rayon::prelude::*;

use crate::reproduce::summary::log_slope;

/// A label that is `size` with probability 1/2 + `bias` and otherwise −`size`, to be predicted by a
/// constant under the loss |g − y|^`q`.
pub(super) struct Coin {
    pub(super) size: f64,
    pub(super) bias: f64,
    pub(super) q: f64,
}

impl Coin {
    /// The law of the losses of the constants `rivals`, less that of the constant `best`.
    pub(super) fn excess(&self, best: f64, rivals: &[f64]) -> Result<Population<Table>> {
        let loss = Loss::power(self.q)?;
        let row = |label| rivals.iter().map(move |&rival| loss.value(rival, label) - loss.value(best, label));
        let values: Vec<f64> = row(self.size).chain(row(-self.size)).collect();
        let table = Table::from_rows(rivals.len(), &values, Range::SIGNED_UNIT)?;
        Ok(Population::weighted(table, &[0.5 + self.bias, 0.5 - self.bias])?)
    }

    /// The least B with Pf² ≤ B Pf for those excess losses.
    pub(super) fn constant(&self, best: f64, rivals: &[f64]) -> Result<f64> {
        let population = self.excess(best, rivals)?;
        Ok(Bernstein::measure(population.support(), &population, 1.0)?.constant())
    }
}

/// The 95% bound on the excess risk at each sample size.
pub(super) fn excess_curve(problem: Problem, class: &Hypotheses, sizes: &[f64]) -> Result<Vec<(f64, f64)>> {
    let at = |&n: &f64| {
        let rows = (n.round() as u64).try_into()?;
        Ok((n.round(), problem.excess(class, rows, Delta::new(0.05)?)?.value()))
    };
    sizes.par_iter().map(at).collect()
}

/// The s for which a curve of excess risks ε needs n of order ε^−s.
pub(super) fn exponent(curve: &[(f64, f64)]) -> f64 {
    -log_slope(curve).recip()
}

/// The largest distance between a curve and a function.
pub(super) fn farthest(curve: &[(f64, f64)], expected: impl Fn(f64) -> f64) -> f64 {
    curve.iter().map(|&(x, y)| (y - expected(x)).abs()).max_by(f64::total_cmp).unwrap_or(f64::NAN)
}
