//! The excess risk of least squares over a ball of a kernel's Hilbert space.

use std::num::NonZeroU64;

use rademacher_classes::compose::Loss;
use rademacher_classes::real::KernelBall;
use rademacher_classes::{Class, Labelled, Sample};
use rademacher_concentration::{Delta, Guarantee, Range, Result, check, round};

use super::{Spread, from_spreads};
use crate::sample_complexity::{Hypotheses, Problem};
use crate::shell::BallShells;

/// The eigenvalues that are computed. The rest are bounded through the trace.
const LEADING: usize = 256;

/// The share of the bound that is set aside for the gap of the solver.
const SLACK: f64 = 0.01;

/// The excess square risk of a member of `ball` whose mean loss on `sample` is within `gap` of the
/// least, such as the fit of [`KernelLeastSquares`](rademacher_classes::real::KernelLeastSquares)
/// with the gap that it reports.
///
/// It is Mendelson's bound for a convex class ([`Problem::improper`]), with the Rademacher average
/// that the radius alone gives. It takes no time, and within the size of a Gram matrix it is
/// usually far tighter than [`least_squares_local`]. The ball and the range of the `labels` must be fixed before
/// the sample is seen: to choose among several balls, split δ among them.
///
/// # Errors
/// If a label is out of range, or `gap` is negative.
///
/// ```
/// # use rademacher_classes::{Labelled, Learner, Points, Range};
/// # use rademacher_classes::real::{Kernel, KernelBall, KernelLeastSquares};
/// # use rademacher_concentration::Delta;
/// let inputs: Vec<f64> = (0..3_000).map(|i| f64::from(i) / 3_000.0).collect();
/// let sample = Labelled::new(Points::line(inputs.clone())?, inputs.iter().map(|x| x - 0.5).collect())?;
/// let ball = KernelBall::new(Kernel::gaussian(1.0)?, 0.5)?;
/// let fit = KernelLeastSquares::new(ball).fit(&sample)?;
/// let labels = Range::new(-0.5, 0.5)?;
/// let bound = rademacher_localization::excess::least_squares(ball, &sample, labels, fit.gap, Delta::new(0.05)?)?;
/// assert!((0.06..0.07).contains(&bound.value()));
/// # Ok::<(), rademacher_localization::Error>(())
/// ```
pub fn least_squares(
    ball: KernelBall,
    sample: &Labelled,
    labels: Range,
    gap: f64,
    delta: Delta,
) -> Result<Guarantee> {
    let (n, range) = checked(ball, sample, labels, gap)?;
    let problem = Problem::improper(2.0, round::up(range.high().sqrt()))?.with_slack(SLACK)?;
    let bound = problem.excess(&Hypotheses::RootN(ball.values().range().magnitude()), n, delta)?;
    Ok(Guarantee::upper(bound.value().max(round::up(gap / SLACK)), delta, bound.theorem()).within(range))
}

/// The same excess risk by [`of_member`](super::of_member), with no random signs.
///
/// By convexity the near-minimisers lie close together, so the eigenvalues of the Gram matrix bound
/// their average. That falls nearly like 1/n, but from a large constant. It takes 4 kB for each row,
/// and time of order n.
///
/// # Errors
/// As [`least_squares`] and [`KernelBall::spectrum`].
pub fn least_squares_local(
    ball: KernelBall,
    sample: &Labelled,
    labels: Range,
    gap: f64,
    delta: Delta,
) -> Result<Guarantee> {
    let (n, range) = checked(ball, sample, labels, gap)?;
    let predictions = ball.values().range();
    let lipschitz = Loss::SQUARE.lipschitz(predictions, labels).unwrap_or(f64::INFINITY);
    let shells = BallShells::new(ball, sample.points(), LEADING)?;
    let shells = if ball.offset() > 0.0 { shells.with_constants() } else { shells };
    from_spreads(n, range, gap, delta, |slack, _| {
        // Within `slack` of the chosen loss, a predictor is this near to the exact minimiser.
        let distance = (slack + gap).min(predictions.width().powi(2));
        Spread {
            average: lipschitz * shells.average(2.0 * ball.radius(), distance).unwrap_or(f64::INFINITY),
            square_diameter: 4.0 * lipschitz * lipschitz * distance,
        }
    })
}

/// The sample size and the range of the loss.
fn checked(ball: KernelBall, sample: &Labelled, labels: Range, gap: f64) -> Result<(NonZeroU64, Range)> {
    sample.labels_within(labels)?;
    check::non_negative("the gap to the least mean loss", gap)?;
    Ok((check::non_empty("rows", sample.rows())?, Loss::SQUARE.range(ball.values().range(), labels)?))
}
