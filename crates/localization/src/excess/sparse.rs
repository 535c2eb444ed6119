//! How far a sparse kernel regression is from the best smooth function.

use rademacher_classes::compose::Loss;
use rademacher_classes::real::{KernelBall, KernelLeastSquares};
use rademacher_classes::{Class, Labelled, Learner, Sample, Stream};
use rademacher_concentration::{Delta, Guarantee, IID, Range, Result, Theorem, check, kl, round};
use rademacher_subclass::sparse::{BANDWIDTHS, Ranked, Regression, Sparse};

const ABOVE_FLOOR: Theorem = Theorem {
    name: "sparse-regression-excess",
    source: "docs/math/sparse.md",
    assumptions: &[IID, "the range of the labels and the seeds were fixed in advance"],
};

/// The most rows in the Gram matrix.
const MAX_ROWS: usize = 4_000;

/// The excess square risk of a [`kernel_regression`](rademacher_subclass::sparse::kernel_regression)
/// that was fitted on this `sample` and range of `labels`.
///
/// # Statement
/// Let F be the functions g + b on the fit's ranks, where b is in the range of the labels and g has norm
/// at most half its width under the fit's kernel. With probability at least 1 − δ, the fit's risk is
/// above the least in F by at most the bound. That is its risk bound at δ/2, less a lower limit on the
/// least risk, for which the bandwidths share the other half.
///
/// # Conditions
/// The examples are i.i.d., and the range and the seeds do not depend on them.
///
/// # Source
/// Proved in `docs/math/sparse.md`. The fit need not minimise the loss, as it must for
/// [`least_squares`](super::least_squares), nor lie in F.
///
/// # Errors
/// If a label is out of range, or the sample has other features than the fit.
///
/// # Example
/// ```
/// # use rademacher_classes::{Labelled, Points, Range};
/// # use rademacher_concentration::Delta;
/// # use rademacher_subclass::sparse::kernel_regression;
/// // The feature says nothing, so no function has a risk below 1/4.
/// let sample = Labelled::new(Points::line(vec![0.0; 2_000])?, [0.0, 1.0].repeat(1_000))?;
/// let delta = Delta::new(0.05)?;
/// let fit = kernel_regression(&sample, Range::UNIT, delta, 0)?;
/// let excess = rademacher_localization::excess::sparse_regression(&fit, &sample, Range::UNIT, delta, 0)?;
/// assert!((0.05..0.06).contains(&excess.value()) && fit.certified.risk.value() > 0.25);
/// # Ok::<(), rademacher_localization::Error>(())
/// ```
pub fn sparse_regression(
    fit: &Sparse<Ranked<Regression>>,
    sample: &Labelled,
    labels: Range,
    delta: Delta,
    seed: u64,
) -> Result<Guarantee> {
    let Ranked { ranks, inner } = &fit.certified.predictor;
    let mut rows: Vec<usize> = (0..sample.rows()).filter(|row| !fit.set_aside.contains(row)).collect();
    Stream::new(seed, 1).shuffle(&mut rows);
    let some = sample.select(&rows[..rows.len().min(MAX_ROWS)])?;
    // In units of the width, from the middle of the range.
    let centred =
        some.labels_within(labels)?.iter().map(|label| (label - labels.low()) / labels.width() - 0.5);
    let some = Labelled::new(ranks.apply(some.points())?, centred.collect())?;
    let ball = KernelBall::new(inner.function.kernel(), 0.5)?.with_offset(0.5)?;
    let least = KernelLeastSquares::new(ball).fit(&some)?;
    let largest = Loss::SQUARE.range(ball.values().range(), Range::new(-0.5, 0.5)?)?.high();
    let each = delta.half().split(check::non_empty("bandwidths", BANDWIDTHS.len())?);
    let observed = ((least.loss - least.gap) / largest - 1e-12).clamp(0.0, 1.0);
    let floor = kl::mean_lower(check::non_empty("rows", some.rows())?, observed, each)?.value();
    let floor = round::down(floor * largest * labels.width().powi(2));
    let excess = round::up((fit.risk(delta.half())?.value() - floor).max(0.0));
    Ok(Guarantee::upper(excess, delta, &ABOVE_FLOOR).within(Loss::SQUARE.range(inner.allowed, labels)?))
}

#[cfg(test)]
mod tests {
    use rademacher_classes::Points;
    use rademacher_subclass::sparse::kernel_regression;

    use super::*;

    #[test]
    fn the_floor_is_the_lower_limit_for_the_variance_when_the_feature_is_constant() -> Result<()> {
        let sample = Labelled::new(Points::line(vec![7.0; 1_000])?, [10.0, 30.0].repeat(500))?;
        let (labels, delta) = (Range::new(10.0, 30.0)?, Delta::new(0.06)?);
        let fit = kernel_regression(&sample, labels, delta, 3)?;
        let high = (500 - fit.set_aside.iter().filter(|&row| row % 2 == 1).count()) as f64 / 900.0;
        let floor =
            fit.risk(delta.half())?.value() - sparse_regression(&fit, &sample, labels, delta, 3)?.value();
        let surprise = 900.0 * kl::divergence(high * (1.0 - high) / 2.25, floor / 400.0 / 2.25)?;
        assert!((surprise - 200_f64.ln()).abs() < 1e-4 && floor < 100.0, "{surprise}");
        Ok(())
    }
}
