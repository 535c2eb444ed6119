//! A bounded loss, at the fast rate.

use std::num::NonZeroU64;

use rademacher_concentration::{Delta, Guarantee, IID, Range, Result, Theorem, check, kl, round};

use super::ghost::{self, USUAL_LOSSES};
use crate::Size;
use crate::framework::DECLARED;

const LOSS: Theorem = Theorem {
    name: "subclass-loss",
    source: "docs/math/subclass.md, after Philips (2005), Theorem 4.7",
    assumptions: &[IID, DECLARED, "the loss lies in the stated range"],
};

/// The risk of every member of a random subclass, from its mean loss on the sample.
///
/// # Statement
/// Scale the loss to 0..1, and let a = (δ/2 − escape)/N for the partner's size N on n + m points.
/// For a mean loss x let q be the largest number with kl(x, q) ≤ ln(1/a)/n, and
/// g = min(1, ((n + m) q − n x)/m). With probability at least 1 − δ, every member's risk is at most
/// `(g + 1/(2m) + sqrt(g(1 − g)/m + 1/(4m²)))/(1 + 1/m)`.
///
/// # Conditions
/// The examples are i.i.d., and the range and the [`Size`] are true and were fixed in advance.
///
/// # Source
/// Proved in `docs/math/subclass.md`, after Philips (2005), Theorem 4.7.
///
/// # Example
/// ```
/// # use rademacher_concentration::{Delta, Range};
/// # use rademacher_subclass::count::LossBound;
/// let (n, size) = (1_000.try_into()?, |points: u64| (points as f64 + 1.0).ln());
/// let bound = LossBound::with_ghost_rows(n, 4_000.try_into()?, Range::UNIT, &size, Delta::new(0.05)?)?;
/// assert!((bound.risk(0.1)?.value() - 0.172_555).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LossBound {
    n: NonZeroU64,
    ghost: NonZeroU64,
    range: Range,
    level: Delta,
    delta: Delta,
}

impl LossBound {
    /// The default: the ghost size is tuned for training losses in the lower half of the range.
    ///
    /// # Errors
    /// As [`ErrorBound::new`](super::ErrorBound::new).
    pub fn new(n: NonZeroU64, range: Range, size: &(impl Size + ?Sized), delta: Delta) -> Result<Self> {
        ghost::cheapest(n, |ghost| {
            let plan = Self::with_ghost_rows(n, ghost, range, size, delta)?;
            let costs = USUAL_LOSSES.iter().map(|&loss| Ok(libm::log(plan.scaled_risk(loss)? - loss)));
            Ok((costs.sum::<Result<f64>>()?, plan))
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
        let level = ghost::level(delta.half(), ghost::ln_size(n, ghost, size)?, size.escape())?;
        Ok(Self { n, ghost, range, level, delta })
    }

    /// The size of the ghost sample.
    #[must_use]
    pub fn ghost(&self) -> NonZeroU64 {
        self.ghost
    }

    /// The bound for a member with this mean loss. It holds for all members at once.
    ///
    /// # Errors
    /// If the mean is outside the range.
    pub fn risk(&self, mean_loss: f64) -> Result<Guarantee> {
        let range = self.range;
        check::parameter(
            "the mean loss",
            mean_loss,
            range.contains(mean_loss),
            "inside the range of the loss",
        )?;
        let scaled = self.scaled_risk(round::up((mean_loss - range.low()) / range.width()).min(1.0))?;
        let risk = round::up(range.low() + round::up(scaled * range.width()));
        Ok(Guarantee::upper(risk, self.delta, &LOSS).within(range))
    }

    fn scaled_risk(&self, loss: f64) -> Result<f64> {
        let (n, m) = (self.n.get() as f64, self.ghost.get() as f64);
        let pooled = kl::inverse_upper(loss, self.level.ln_inverse() / n)?;
        let g = round::up(pooled + n / m * (pooled - loss)).min(1.0);
        Ok(round::up((m * g + 0.5 + (m * g * (1.0 - g) + 0.25).sqrt()) / (m + 1.0)).min(1.0))
    }
}
