//! The bounds of Philips (2005), chapter 4, in the form that they have there, with constants.
//!
//! They are for comparison: [`count`](crate::count) and [`paired`](crate::paired) are far tighter.
//! The ghost sample has `n` points, and the absolute value is inside every supremum.

use std::num::NonZeroU64;

use rademacher_complexity::links;
use rademacher_concentration::{
    Delta, Error, Guarantee, IID, Inequality, Range, Result, Theorem, check, round,
};

use crate::Size;
use crate::count::DeviationBound;
use crate::framework::DECLARED;

const CONCENTRATION: Theorem = Theorem {
    name: "subclass-concentration",
    source: "Philips (2005), Corollary 4.6",
    assumptions: &[
        IID,
        "the partner always holds the subclass and has at most the stated Rademacher average",
    ],
};

const RELATIVE: Theorem = Theorem {
    name: "subclass-relative",
    source: "Philips (2005), inequality (4.35), after Vapnik and Chervonenkis",
    assumptions: &[IID, DECLARED, "the loss is 0 or 1"],
};

const LUCKINESS: Theorem = Theorem {
    name: "luckiness-fixed-level",
    source: "Philips (2005), Theorems 4.8 and 4.12",
    assumptions: &[
        IID,
        "the luckiness is omega-small at delta/12, and the number of bits was fixed in advance",
    ],
};

/// Bounds on the probability that some member's mean loss is `deviation` or more from its risk.
///
/// Write t for the deviation, Z for the largest `|(1/n) Σ εᵢ f(Xᵢ)|` over the partner, and R for the
/// mean of Z over the signs. Each bound is a right side divided by 1 − 4 `variance`/(n t²).
///
/// ```
/// # use rademacher_subclass::thesis::Symmetrization;
/// let theorem = Symmetrization::new(1_000.try_into()?, 0.1, 0.25, 0.01)?;
/// assert!((theorem.tail(0.04)? - (2.0 * 0.04 + 0.01) / 0.9).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Symmetrization {
    n: NonZeroU64,
    deviation: f64,
    factor: f64,
    escape: f64,
}

impl Symmetrization {
    /// For members with at most this `variance`, that leave their partner with chance `escape`.
    ///
    /// # Errors
    /// Unless the deviation is above 0, the variance at least 0 and `escape` a probability.
    pub fn new(n: NonZeroU64, deviation: f64, variance: f64, escape: f64) -> Result<Self> {
        let factor = 2.0 / links::symmetrization_factor(n, variance, deviation)?;
        Ok(Self { n, deviation, factor, escape: check::probability("the chance of an escape", escape)? })
    }

    /// 1 − 4 variance/(n t²), or 0 if that is negative: the factor of Lemma 4.1.
    #[must_use]
    pub fn factor(&self) -> f64 {
        self.factor
    }

    /// Theorem 4.5: 2 P(Z ≥ t/4) + escape, where `process_tail` bounds that probability.
    ///
    /// # Errors
    /// Unless it is between 0 and 1.
    pub fn tail(&self, process_tail: f64) -> Result<f64> {
        let right = 2.0 * check::probability("the tail of the process", process_tail)? + self.escape;
        Ok(round::up(right / self.factor).min(1.0))
    }

    /// Corollary 4.6, for functions of at most this `magnitude` b: P(Z ≥ t/4) is at most
    /// `average_tail`, which bounds P(R > t/8), plus exp(−n t²/(128 b²)).
    ///
    /// # Errors
    /// Unless `average_tail` is a probability and the magnitude is at least 0.
    pub fn tail_by_range(&self, average_tail: f64, magnitude: f64) -> Result<f64> {
        self.tail(self.process_tail(average_tail, magnitude, magnitude)?)
    }

    /// Theorem 4.7: P(Z ≥ t/4) is at most `average_tail` + exp(−n t²/(256 `norm`²)) + `norm_tail`,
    /// which bounds the chance that a member of the partner has a root mean square above `norm`.
    ///
    /// # Errors
    /// Unless both tails are probabilities and the norm is at least 0.
    pub fn tail_by_norm(&self, average_tail: f64, norm: f64, norm_tail: f64) -> Result<f64> {
        let norm_tail = check::probability("the tail of the norm", norm_tail)?;
        self.tail((self.process_tail(average_tail, norm, 2.0 * norm)? + norm_tail).min(1.0))
    }

    pub(crate) fn process_tail(&self, average_tail: f64, norm: f64, magnitude: f64) -> Result<f64> {
        let ln_tail =
            Inequality::rademacher_process(norm, magnitude)?.ln_tail(self.n, self.deviation / 8.0)?;
        Ok((check::probability("the tail of the average", average_tail)? + libm::exp(ln_tail)).min(1.0))
    }
}

/// Corollary 4.6, solved for the deviation on both sides.
///
/// # Statement
/// With probability at least 1 − δ, every member's mean loss is within
/// `max(8 average_abs, b sqrt(128 ln(4/δ)/n))` of its risk, where b is the `magnitude` of the loss.
///
/// # Conditions
/// The examples are i.i.d., and the partner always holds the subclass and has R ≤ `average_abs`.
/// From a count, [`massart_abs`](rademacher_complexity::links::massart_abs) gives one.
///
/// # Source
/// Philips (2005), Corollary 4.6, with the constants of `docs/math/subclass.md`.
///
/// # Errors
/// Unless the average is at least 0 and the magnitude above 0.
///
/// # Example
/// ```
/// # use rademacher_concentration::Delta;
/// # use rademacher_complexity::links::massart_abs;
/// # use rademacher_subclass::thesis::deviation;
/// let n = 1_000.try_into()?;
/// let average = massart_abs(n, 2_001_f64.ln(), 1.0)?;
/// assert!((deviation(n, average, 1.0, Delta::new(0.05)?)?.value() - 1.0304).abs() < 1e-4);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn deviation(n: NonZeroU64, average_abs: f64, magnitude: f64, delta: Delta) -> Result<Guarantee> {
    let range = Range::new(-check::positive("the magnitude", magnitude)?, magnitude)?;
    let spread = Inequality::rademacher_process(magnitude, magnitude)?.radius(n, delta.half().half()).value();
    let value = round::up(8.0 * check::non_negative("the average", average_abs)?.max(spread));
    Ok(Guarantee::upper(value, delta, &CONCENTRATION).up_to(range.width()))
}

/// The bound of Gat, and of Cannon et al., on the probability that some member of a data-dependent
/// class, with losses from 0 to 1, is `deviation` or more from its risk on either side.
///
/// It is `2N exp(−n²t²/(n + 1))` if the subclass never escapes (Philips 2005, section 4.3.2).
///
/// # Errors
/// If the deviation is negative, the size NaN or negative, or its chance of escape 1/4 or more.
///
/// ```
/// let tail = rademacher_subclass::thesis::data_dependent_tail(999.try_into()?, &|_| 2_f64.ln(), 0.1)?;
/// assert!((tail - 4.0 * (-9.980_01_f64).exp()).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn data_dependent_tail(n: NonZeroU64, size: &(impl Size + ?Sized), deviation: f64) -> Result<f64> {
    let one_side =
        DeviationBound::with_ghost_rows(n, n, Range::UNIT, size, Delta::new(0.5)?)?.tail(deviation)?;
    Ok((2.0 * one_side).min(1.0))
}

/// The relative bound on the 0/1 risk of a member with this `error_rate` on the sample.
///
/// # Statement
/// Let s = 4 ln(4N/δ)/n, for the partner's size N on 2n points. With probability at least 1 − δ, every
/// member with error rate q has a risk of at most `q + s/2 + sqrt(s (q + s/4))`.
///
/// # Conditions
/// The examples are i.i.d., the loss is 0 or 1, and the [`Size`] is true and was fixed in advance.
///
/// # Source
/// Philips (2005), inequality (4.35). For a fixed class it is Vapnik's relative bound.
///
/// # Errors
/// If the rate is not between 0 and 1, the size is negative or not finite, or the subclass can escape.
///
/// # Example
/// ```
/// # use rademacher_concentration::Delta;
/// # use rademacher_subclass::thesis::relative_risk;
/// let size = |points: u64| (points as f64 + 1.0).ln();
/// let bound = relative_risk(1_000.try_into()?, 0.1, &size, Delta::new(0.05)?)?;
/// assert!((bound.value() - 0.197_232).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn relative_risk(
    n: NonZeroU64,
    error_rate: f64,
    size: &(impl Size + ?Sized),
    delta: Delta,
) -> Result<Guarantee> {
    if size.escape() != 0.0 {
        return Err(Error::Unsupported {
            method: "the relative bound",
            needs: "a subclass that never escapes",
        });
    }
    let q = check::probability("the error rate", error_rate)?;
    let ln_size = check::non_negative("the logarithm of the size", size.ln_size(n.get().saturating_mul(2)))?;
    let s = 4.0 * (ln_size + delta.half().half().ln_inverse()) / n.get() as f64;
    Ok(Guarantee::upper(round::up(q + s / 2.0 + (s * (q + s / 4.0)).sqrt()), delta, &RELATIVE)
        .within(Range::UNIT))
}

/// The luckiness bound on both sides, for a number of `bits` d that was fixed before the data.
///
/// # Statement
/// With probability at least 1 − δ, every function whose ω at δ/12 is at most 2^d has a mean loss
/// within `2L sqrt(d ln(12/δ)/n)` of its risk, for a range of width L ≥ 1. The same holds for the
/// output of an algorithm under algorithmic luckiness.
///
/// # Conditions
/// The examples are i.i.d. and the luckiness is ω-small. For a d that is read off the data, use
/// [`luckiness::deviation`](crate::luckiness::deviation).
///
/// # Source
/// Philips (2005), Theorems 4.8 and 4.12, with the constant of `docs/math/subclass.md`.
///
/// # Errors
/// If the range is narrower than 1.
///
/// # Example
/// ```
/// # use rademacher_concentration::{Delta, Range};
/// # use rademacher_subclass::thesis::luckiness_deviation;
/// let bound = luckiness_deviation(10_000.try_into()?, Range::UNIT, 10.try_into()?, Delta::new(0.12)?)?;
/// assert!((bound.value() - 0.135_723).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn luckiness_deviation(n: NonZeroU64, range: Range, bits: NonZeroU64, delta: Delta) -> Result<Guarantee> {
    let width =
        check::parameter("the width of the range", range.width(), range.width() >= 1.0, "at least 1")?;
    let exponent = bits.get() as f64 * (libm::log(12.0) + delta.ln_inverse());
    Ok(Guarantee::upper(round::up(2.0 * width * (exponent / n.get() as f64).sqrt()), delta, &LUCKINESS)
        .up_to(range.width()))
}
