//! A bounded loss, with one deviation for every member.

use std::num::NonZeroU64;

use rademacher_concentration::{Delta, Guarantee, IID, Range, Result, Theorem, check, round};

use super::ghost;
use crate::Size;
use crate::framework::DECLARED;

const DEVIATION: Theorem = Theorem {
    name: "subclass-deviation",
    source: "docs/math/subclass.md, after Philips (2005), Corollary 4.6 and section 4.3.2",
    assumptions: &[IID, DECLARED, "the loss lies in the stated range"],
};

/// The most by which any member's risk exceeds its mean loss on the sample.
///
/// # Statement
/// Let κ = 2nm²/((n + m)(m + 1)L²) for a range of width L, and let N be the partner's size on
/// n + m points. With probability at least 1 − δ no member's deviation exceeds `sqrt(ln(N/δ)/κ)`,
/// or `L/(2√m) + sqrt(ln(N/(δ/2 − escape))/κ)` if the subclass can escape.
///
/// # Conditions
/// The examples are i.i.d., and the range and the [`Size`] are true and were fixed in advance.
///
/// # Source
/// Proved in `docs/math/subclass.md`. With m = n it gives the bounds of Gat and of Cannon et al.
/// for data-dependent classes: Philips (2005), section 4.3.2.
///
/// # Example
/// ```
/// # use rademacher_concentration::{Delta, Range};
/// # use rademacher_subclass::count::DeviationBound;
/// let (n, size) = (1_000.try_into()?, |points: u64| (points as f64 + 1.0).ln());
/// let bound = DeviationBound::with_ghost_rows(n, n, Range::UNIT, &size, Delta::new(0.05)?)?;
/// assert!((bound.deviation().value() - 0.102_994).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct DeviationBound {
    n: NonZeroU64,
    ghost: NonZeroU64,
    range: Range,
    ln_size: f64,
    escape: f64,
    deviation: Guarantee,
}

impl DeviationBound {
    /// The default, with the best ghost size.
    ///
    /// # Errors
    /// As [`ErrorBound::new`](super::ErrorBound::new).
    pub fn new(n: NonZeroU64, range: Range, size: &(impl Size + ?Sized), delta: Delta) -> Result<Self> {
        ghost::cheapest(n, |ghost| {
            Self::with_ghost_rows(n, ghost, range, size, delta).map(|plan| (plan.deviation.value(), plan))
        })
    }

    /// With a ghost size chosen before the data are seen.
    ///
    /// # Errors
    /// As [`ErrorBound::with_ghost_rows`](super::ErrorBound::with_ghost_rows).
    pub fn with_ghost_rows(
        n: NonZeroU64,
        ghost: NonZeroU64,
        range: Range,
        size: &(impl Size + ?Sized),
        delta: Delta,
    ) -> Result<Self> {
        let (ln_size, escape) = (ghost::ln_size(n, ghost, size)?, size.escape());
        let (budget, slack) =
            if escape == 0.0 { (delta, 0.0) } else { (delta.half(), ghost_slack(ghost, range)) };
        let value = slack + split_deviation(n, ghost, range, ghost::level(budget, ln_size, escape)?);
        let deviation = Guarantee::upper(round::up(value), delta, &DEVIATION).up_to(range.width());
        Ok(Self { n, ghost, range, ln_size, escape, deviation })
    }

    /// The size of the ghost sample.
    #[must_use]
    pub fn ghost(&self) -> NonZeroU64 {
        self.ghost
    }

    /// The bound on risk less mean loss.
    pub fn deviation(&self) -> Guarantee {
        self.deviation
    }

    /// An upper bound on the probability that some member deviates by `deviation` or more, on one side.
    ///
    /// # Errors
    /// Unless `deviation` is finite and at least 0.
    pub fn tail(&self, deviation: f64) -> Result<f64> {
        check::non_negative("the deviation", deviation)?;
        let (factor, slack) =
            if self.escape == 0.0 { (1.0, 0.0) } else { (2.0, ghost_slack(self.ghost, self.range)) };
        let gap = (deviation - slack).max(0.0) / self.range.width();
        let ln_tail = self.ln_size - round::down(unit_rate(self.n, self.ghost) * gap * gap);
        Ok(round::up(factor * (libm::exp(ln_tail) + self.escape)).min(1.0))
    }
}

/// Serfling's κ for a range of width 1.
fn unit_rate(n: NonZeroU64, ghost: NonZeroU64) -> f64 {
    let (n, m) = (n.get() as f64, ghost.get() as f64);
    2.0 * n * m * m / ((n + m) * (m + 1.0))
}

/// The gap between the means of the two samples that one loss vector exceeds with chance `level`.
pub(crate) fn split_deviation(n: NonZeroU64, ghost: NonZeroU64, range: Range, level: Delta) -> f64 {
    range.width() * (level.ln_inverse() / unit_rate(n, ghost)).sqrt()
}

/// How far below the risk the ghost mean stays with probability at most 1/2, by Cantelli's inequality.
pub(crate) fn ghost_slack(ghost: NonZeroU64, range: Range) -> f64 {
    range.width() / (2.0 * (ghost.get() as f64).sqrt())
}
