//! The excess risk under the 0/1 loss, by exact tails.

use std::num::NonZeroU64;

use rademacher_classes::compose::{Loss, LossClass};
use rademacher_classes::{Class, Labelled, Points, Predictor, Projection, Sample, Values};
use rademacher_concentration::{Delta, Error, Guarantee, IID, Range, Result, Theorem, check};
use rademacher_subclass::Size;
use rademacher_subclass::count::ErrorBound;
use rademacher_subclass::fixed::growth;

use super::MEMBER;
use super::frontier::Advantage;
use crate::FIXED_CLASS;

const ERRORS: Theorem = Theorem {
    name: "zero-one-excess",
    source: "docs/math/localization.md, after Philips (2005), Theorem 4.5 and section 5.4",
    assumptions: &[IID, FIXED_CLASS, MEMBER, "the class has at most the declared number of patterns"],
};

/// The excess 0/1 risk of `predictor`, a member of `class` that may have been fitted on `sample`.
///
/// This is [`ErrorExcess`] with the growth function that the class declares.
///
/// # Errors
/// If the class has other values than 0 and 1 or no growth function, a label is not 0 or 1, or the
/// points are not in its domain.
///
/// ```
/// # use rademacher_classes::{Learner, Stream, combinatorial::{Erm, Thresholds}, simulate::NoisyThreshold};
/// # use rademacher_concentration::Delta;
/// # use rademacher_localization::excess;
/// let sample = NoisyThreshold::new(0.5, 0.1)?.draw(10_000.try_into()?, &mut Stream::new(1, 0))?;
/// let fitted = Erm(Thresholds).fit(&sample)?;
/// let bound = excess::zero_one(&Thresholds, &sample, &fitted, Delta::new(0.05)?)?;
/// assert!((0.0015..0.004).contains(&bound.value()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn zero_one(
    class: &(impl Class<Points> + ?Sized),
    sample: &Labelled,
    predictor: &dyn Predictor,
    delta: Delta,
) -> Result<Guarantee> {
    let excess = ErrorExcess::new(check::non_empty("rows", sample.rows())?, &growth(class)?, delta)?;
    excess.bound(&*LossClass::zero_one(class)?.project(sample)?, &Loss::ZERO_ONE.of(predictor, sample)?)
}

/// The excess 0/1 risk of every member of a class with a known growth function.
///
/// # Statement
/// A rival pattern fixes k₊ of the errors of h and adds k₋ of its own. With probability at least
/// 1 − δ, every member h has Ph − inf Pf ≤ max over the patterns of B(k₊) − 1 + B(n − k₋), where each
/// B is an [`ErrorBound`] at δ/2.
///
/// # Conditions
/// The examples are i.i.d., and the class does not depend on them.
///
/// # Source
/// Proved in `docs/math/localization.md`.
///
/// # Example
/// ```
/// # use rademacher_concentration::Delta;
/// # use rademacher_localization::excess::ErrorExcess;
/// let thresholds = |points: u64| (points as f64 + 1.0).ln();
/// let plain = ErrorExcess::with_ghost_rows(1_000.try_into()?, 4_000.try_into()?, &thresholds, Delta::new(0.05)?)?;
/// assert!((plain.against(10, 30)? - 0.0265).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ErrorExcess {
    n: NonZeroU64,
    fixed: ErrorBound,
    kept: ErrorBound,
    delta: Delta,
}

impl ErrorExcess {
    /// The default, tuned for rivals that differ from h on few rows.
    ///
    /// # Errors
    /// As [`ErrorBound::new`].
    pub fn new(n: NonZeroU64, growth: &(impl Size + ?Sized), delta: Delta) -> Result<Self> {
        let few = (100.0 / n.get() as f64).min(0.25);
        let fixed = ErrorBound::anticipating(n, &[0.0, few, 0.05], growth, delta.half())?;
        let kept = ErrorBound::anticipating(n, &[1.0 - few, 0.95], growth, delta.half())?;
        Ok(Self { n, fixed, kept, delta })
    }

    /// The plain form, with a ghost size chosen before the data are seen.
    ///
    /// # Errors
    /// As [`ErrorBound::with_ghost_rows`].
    pub fn with_ghost_rows(
        n: NonZeroU64,
        ghost: NonZeroU64,
        growth: &(impl Size + ?Sized),
        delta: Delta,
    ) -> Result<Self> {
        let both = ErrorBound::with_ghost_rows(n, ghost, growth, delta.half())?;
        Ok(Self { n, fixed: both, kept: both, delta })
    }

    /// The term of the maximum for one rival, which fixes `fixed` errors and adds `added`.
    ///
    /// # Errors
    /// If the two counts come to more than n.
    pub fn against(&self, fixed: u64, added: u64) -> Result<f64> {
        check::at_most("rows on which two members differ", fixed.saturating_add(added), self.n.get())?;
        self.advantage().at(fixed, added)
    }

    /// The bound for the member whose losses on the sample are `chosen`.
    ///
    /// Up to 2²² members are listed. For any other class, about 3 weighted suprema, and at most 12,
    /// enclose the patterns. Either way only a few thousand tails are inverted.
    ///
    /// # Errors
    /// Unless `losses` and `chosen` have n rows and only the values 0 and 1. A table declares that
    /// through [`Columns`](rademacher_classes::Columns).
    pub fn bound(&self, losses: &dyn Projection, chosen: &[f64]) -> Result<Guarantee> {
        check::length("rows of losses", self.n.get() as usize, losses.rows())?;
        check::length("losses of the chosen member", losses.rows(), chosen.len())?;
        if losses.values() != Values::BINARY || chosen.iter().any(|&loss| loss != 0.0 && loss != 1.0) {
            let needs = "losses that are declared to be 0 or 1: use excess::of_member for others";
            return Err(Error::Unsupported { method: "the exact excess risk", needs });
        }
        Ok(Guarantee::upper(self.advantage().largest(losses, chosen)?, self.delta, &ERRORS)
            .within(Range::UNIT))
    }

    fn advantage(&self) -> Advantage<'_> {
        Advantage::new(self.n.get(), &self.fixed, &self.kept)
    }
}
