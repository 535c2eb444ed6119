//! Confidence limits for self-bounding functions (Philips 2005, Theorem 3.13 to Corollary 3.16).
//!
//! A function Z of independent points is self-bounding if deleting any one point lowers it by
//! between 0 and 1, and these drops add up to at most Z. Counts, the empirical VC and
//! fat-shattering dimensions, and the logarithm of the number of patterns are examples.
//!
//! The plain numbers here are for use inside searches. They are rounded up, a negative value
//! of Z counts as 0, and a NaN or a negative `step` or `width` gives infinity.

use std::num::NonZeroU64;

use crate::round::up;
use crate::talagrand::sub_gamma;
use crate::{Delta, Guarantee, IID, Result, Theorem, check};

const DOUBLING: Theorem = Theorem {
    name: "self-bounding-doubling",
    source: "Philips (2005), Lemma 3.14",
    assumptions: &[IID, "the function is self-bounding and does not depend on the order of the points"],
};

/// Z + w + sqrt(w² + 2 w Z) with w = `step` ln(1/δ). If Z/`step` is self-bounding, E Z exceeds
/// this with probability at most δ.
///
/// ```
/// # use rademacher_concentration::{Delta, self_bounding};
/// assert!((self_bounding::mean_upper(4.0, 1.0, Delta::from_ln(-1.0)?) - 8.0).abs() < 1e-13);
/// # Ok::<(), rademacher_concentration::Error>(())
/// ```
#[must_use]
#[inline]
pub fn mean_upper(observed: f64, step: f64, delta: Delta) -> f64 {
    let (z, w) = (at_least_zero(observed), step * delta.ln_inverse());
    up(z + w + w.sqrt() * (w + 2.0 * z).sqrt())
}

/// E Z + sqrt(2 w E Z) + w/3 with w = `step` ln(1/δ). If Z/`step` is self-bounding, Z exceeds
/// this with probability at most δ. `mean` is E Z or any upper bound on it.
///
/// ```
/// # use rademacher_concentration::{Delta, self_bounding};
/// assert!((self_bounding::value_upper(6.0, 1.0, Delta::from_ln(-3.0)?) - 13.0).abs() < 1e-13);
/// # Ok::<(), rademacher_concentration::Error>(())
/// ```
#[must_use]
#[inline]
pub fn value_upper(mean: f64, step: f64, delta: Delta) -> f64 {
    let mean = at_least_zero(mean);
    up(mean + sub_gamma(mean, 1.0 / 3.0, step * delta.ln_inverse()))
}

/// R + y/2 + sqrt(y²/4 + y R) with y = `width` ln(1/δ)/n. The expected Rademacher average of a
/// class exceeds this with probability at most δ, where R is its empirical average.
///
/// `width` is that of the range of the class. With the absolute value inside the average, it is
/// twice the largest absolute value.
///
/// ```
/// # use rademacher_concentration::{Delta, self_bounding};
/// let bound = self_bounding::rademacher_mean_upper(1_000.try_into()?, 0.05, 1.0, Delta::new(0.05)?);
/// assert!((bound - 0.063_827_919_528_446).abs() < 1e-14);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
#[inline]
pub fn rademacher_mean_upper(n: NonZeroU64, empirical: f64, width: f64, delta: Delta) -> f64 {
    mean_upper(empirical, width / (2.0 * n.get() as f64), delta)
}

/// How large a self-bounding function can be on twice as many points.
///
/// # Statement
/// With probability at least 1 − δ, Z₂ₙ ≤ 2W + 2 sqrt(W x) + x/3, where x = ln(2/δ) and
/// W = Zₙ + x + sqrt(x² + 2 x Zₙ).
///
/// # Conditions
/// The 2n points are i.i.d., Zₙ is computed on the first n, and the function is self-bounding
/// and does not depend on the order of the points.
///
/// # Source
/// Philips (2005), Lemma 3.14, with the constants of the corrected Theorem 3.13.
///
/// # Errors
/// Unless `observed` is finite and at least 0.
///
/// # Example
/// ```
/// # use rademacher_concentration::{Delta, self_bounding};
/// let bound = self_bounding::doubled_upper(10.0, Delta::new(0.05)?)?;
/// assert!((bound.value() - 65.740).abs() < 1e-3);
/// # Ok::<(), rademacher_concentration::Error>(())
/// ```
pub fn doubled_upper(observed: f64, delta: Delta) -> Result<Guarantee> {
    let mean = mean_upper(check::non_negative("the observed value", observed)?, 1.0, delta.half());
    Ok(Guarantee::upper(value_upper(2.0 * mean, 1.0, delta.half()), delta, &DOUBLING))
}

/// An upper bound on ln P(Z₂ₙ > 4 Zₙ + `slack`) under the conditions of [`doubled_upper`]:
/// ln(exp(−3d/14) + exp(−(d + slack)²/(32 d))), where d = `mean` is E Zₙ.
///
/// # Errors
/// Unless `mean` is above 0 and `slack` is at least 0.
pub fn doubled_ln_tail(mean: f64, slack: f64) -> Result<f64> {
    let total = check::positive("the mean", mean)? + check::non_negative("the slack", slack)?;
    let (first, second) = (up(-3.0 / 14.0 * mean), up(-total / mean * total / 32.0));
    Ok((first.max(second) + up(libm::log1p(libm::exp(-(first - second).abs())))).min(0.0))
}

/// Unlike `max`, this keeps a NaN.
#[inline]
fn at_least_zero(value: f64) -> f64 {
    if value < 0.0 { 0.0 } else { value }
}
