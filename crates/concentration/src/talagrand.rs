//! The two sides of Talagrand's inequality as plain numbers, for use inside searches.
//!
//! Z is the supremum over a class of the sample mean of functions g with mean 0 and variance at
//! most `variance` (Philips 2005, Theorem 3.12). Write y = ln(1/δ)/n and
//! v = `variance` + 2 `reach` E Z. Results are rounded outward. A NaN, or a negative `variance`
//! or `reach`, gives the infinite bound. [`Inequality::talagrand_above`] and
//! [`Inequality::talagrand_below`] check their arguments and return guarantees.
//!
//! [`Inequality::talagrand_above`]: crate::Inequality::talagrand_above
//! [`Inequality::talagrand_below`]: crate::Inequality::talagrand_below

use std::num::NonZeroU64;

use crate::Delta;
use crate::round::up;

/// E Z + sqrt(2 v y) + `reach` y/3, which Z exceeds with probability at most δ if every
/// g ≤ `reach` (Bousquet 2002).
///
/// `mean` is E Z or any upper bound on it. E Z is never negative, so a negative one counts as 0.
///
/// ```
/// # use rademacher_concentration::{Delta, talagrand};
/// let bound = talagrand::upper(1_000.try_into()?, 0.05, 0.1, 1.0, Delta::new(0.05)?);
/// assert!((bound - 0.085_614_945_076_564).abs() < 1e-14);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
#[inline]
pub fn upper(n: NonZeroU64, mean: f64, variance: f64, reach: f64, delta: Delta) -> f64 {
    up(mean.max(0.0) + radius(n, mean, variance, reach, reach / 3.0, delta))
}

/// E Z − sqrt(2 v y) − `reach` y, which Z falls below with probability at most δ if every
/// |g| ≤ `reach` (Klein and Rio 2005). `mean` is E Z.
///
/// ```
/// # use rademacher_concentration::{Delta, talagrand};
/// let bound = talagrand::lower(1_000.try_into()?, 0.05, 0.1, 1.0, Delta::new(0.05)?);
/// assert!((bound - 0.012_387_900_074).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
#[inline]
pub fn lower(n: NonZeroU64, mean: f64, variance: f64, reach: f64, delta: Delta) -> f64 {
    let radius = radius(n, mean, variance, reach, reach, delta);
    if radius.is_finite() { (mean - radius).next_down() } else { f64::NEG_INFINITY }
}

#[inline]
fn radius(n: NonZeroU64, mean: f64, variance: f64, reach: f64, scale: f64, delta: Delta) -> f64 {
    if mean.is_nan() || variance < 0.0 || reach < 0.0 {
        return f64::INFINITY;
    }
    sub_gamma(variance + 2.0 * reach * mean.max(0.0), scale, delta.ln_inverse() / n.get() as f64)
}

/// sqrt(2 `variance` y) + `scale` y, rounded up.
#[inline]
pub(crate) fn sub_gamma(variance: f64, scale: f64, y: f64) -> f64 {
    up(variance.sqrt() * (2.0 * y).sqrt() + scale * y)
}
