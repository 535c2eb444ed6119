//! Every tail bound behind one interface.

mod functions;
mod shape;
mod sums;

use std::num::NonZeroU64;

use crate::binomial::MAX_TRIALS;
use crate::{Delta, Error, Guarantee, Result, Theorem, check, round, search};
use shape::Shape;

/// A bound on the deviation of a quantity computed from `n` points, readable in three
/// directions: [`ln_tail`](Self::ln_tail), [`radius`](Self::radius) and
/// [`sample_size`](Self::sample_size).
///
/// Each constructor says what its deviation is. Quantities are on the scale of a mean, not of a
/// sum. Unless a constructor says otherwise the bound is for one side: use [`Delta::half`] for two.
///
/// ```
/// # use rademacher_concentration::{Delta, Inequality, Range};
/// let (hoeffding, delta) = (Inequality::hoeffding(Range::UNIT), Delta::new(0.05)?);
/// let n = hoeffding.sample_size(0.01, delta)?;
/// assert_eq!(n.get(), 14_979);
/// assert!(hoeffding.radius(n, delta).value() <= 0.01);
/// assert!(hoeffding.ln_tail(n, 0.01)? <= delta.ln());
/// # Ok::<(), rademacher_concentration::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Inequality {
    shape: Shape,
    /// The shape measures deviations in this unit. If it is 0 there is no deviation.
    unit: f64,
    /// The largest deviation that is possible at all.
    ceiling: f64,
    theorem: &'static Theorem,
}

impl Inequality {
    fn new(shape: Shape, unit: f64, theorem: &'static Theorem) -> Self {
        Self { shape, unit, ceiling: f64::INFINITY, theorem }
    }

    fn at_most(self, ceiling: f64) -> Self {
        Self { ceiling, ..self }
    }

    /// The result it rests on, with its assumptions.
    #[must_use]
    pub fn theorem(&self) -> &'static Theorem {
        self.theorem
    }

    /// An upper bound, at most 0, on the logarithm of the probability that the deviation is
    /// `deviation` or more.
    ///
    /// # Errors
    /// Unless `deviation` is finite and at least 0.
    pub fn ln_tail(&self, n: NonZeroU64, deviation: f64) -> Result<f64> {
        Ok(self.ln_tail_at(n, check::non_negative("the deviation", deviation)?))
    }

    fn ln_tail_at(&self, n: NonZeroU64, deviation: f64) -> f64 {
        if deviation == 0.0 {
            0.0
        } else if deviation > self.ceiling || self.unit == 0.0 {
            f64::NEG_INFINITY
        } else {
            // The minimum also turns the NaN of an overflow into the bound that says nothing.
            self.shape.ln_tail(n, round::down(deviation / self.unit).min(f64::MAX)).min(0.0)
        }
    }

    /// The deviation that is exceeded with probability at most `delta`. It is marked vacuous if
    /// it is the largest possible.
    pub fn radius(&self, n: NonZeroU64, delta: Delta) -> Guarantee {
        let radius = if self.unit == 0.0 {
            0.0
        } else if let Some(radius) = self.shape.closed_radius(n, delta) {
            round::up(radius * self.unit)
        } else {
            search::bisect(self.ceiling, 0.0, |deviation| self.ln_tail_at(n, deviation) <= delta.ln())
        };
        Guarantee::upper(radius.min(self.ceiling), delta, self.theorem).up_to(self.ceiling)
    }

    /// The least `n` whose [`radius`](Self::radius) is at most `deviation`.
    ///
    /// The bounds that rest on a count (binomial, hypergeometric and Bentkus's two) do not fall
    /// steadily with `n`. For them the result passes and the size before it fails, but a slightly
    /// smaller one may pass and a slightly larger one fail.
    ///
    /// # Errors
    /// Unless `deviation` is finite and above 0, or if no `n` up to 2^53 is enough.
    pub fn sample_size(&self, deviation: f64, delta: Delta) -> Result<NonZeroU64> {
        check::positive("the deviation", deviation)?;
        let closed = self.shape.closed_radius(NonZeroU64::MIN, delta).is_some();
        least_sample_size(|n| {
            if closed {
                self.radius(n, delta).value() <= deviation
            } else {
                deviation >= self.ceiling || self.ln_tail_at(n, deviation) <= delta.ln()
            }
        })
    }
}

/// The least sample size that is `enough`, if all larger ones are. The result is always a size
/// for which `enough` returned true.
///
/// # Errors
/// [`Error::NoSolution`] if none up to 2^53 is found.
pub fn least_sample_size(mut enough: impl FnMut(NonZeroU64) -> bool) -> Result<NonZeroU64> {
    search::least(1, MAX_TRIALS, |n| NonZeroU64::new(n).is_some_and(&mut enough))
        .and_then(NonZeroU64::new)
        .ok_or(Error::NoSolution {
            method: "the search for a sample size",
            reason: "no size up to 2^53 is enough, so ask for less accuracy or use a sharper bound",
        })
}
