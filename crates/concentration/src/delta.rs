//! The failure probability of a guarantee.

use std::num::NonZeroU64;

use crate::{Result, check};

/// A failure probability δ, strictly between 0 and 1.
///
/// It carries its logarithm, so a union bound over 2^100000 events does not underflow.
///
/// ```
/// # use rademacher_concentration::Delta;
/// let each = Delta::new(0.05)?.split_ln(100_000.0 * 2_f64.ln());
/// assert!((each.ln_inverse() - 69_317.713_788).abs() < 1e-6);
/// # Ok::<(), rademacher_concentration::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delta {
    value: f64,
    ln: f64,
}

impl Delta {
    /// The failure probability `value`.
    ///
    /// # Errors
    /// [`Error::Parameter`](crate::Error::Parameter) unless `0 < value < 1`.
    pub fn new(value: f64) -> Result<Self> {
        check::parameter("delta", value, value > 0.0 && value < 1.0, "strictly between 0 and 1")?;
        Ok(Self { value, ln: libm::log(value) })
    }

    /// The failure probability `exp(ln)`.
    ///
    /// # Errors
    /// [`Error::Parameter`](crate::Error::Parameter) unless `ln` is finite and negative.
    pub fn from_ln(ln: f64) -> Result<Self> {
        check::parameter("ln delta", ln, ln < 0.0, "finite and below 0")?;
        Ok(Self { value: libm::exp(ln), ln })
    }

    /// δ itself, which is 0 if it underflows. Compute with [`ln`](Self::ln).
    #[must_use]
    pub fn get(self) -> f64 {
        self.value
    }

    /// ln δ.
    #[must_use]
    pub fn ln(self) -> f64 {
        self.ln
    }

    /// ln(1/δ).
    #[must_use]
    pub fn ln_inverse(self) -> f64 {
        -self.ln
    }

    /// δ/2, for one of two sides or two events.
    #[must_use]
    pub fn half(self) -> Self {
        self.split(NonZeroU64::MIN.saturating_add(1))
    }

    /// δ/`parts`: the share of each event in a union bound.
    #[must_use]
    pub fn split(self, parts: NonZeroU64) -> Self {
        let parts = parts.get() as f64;
        Self { value: self.value / parts, ln: self.ln - libm::log(parts) }
    }

    /// δ/exp(`ln_parts`), for a count known by its logarithm. Fewer than one part counts as
    /// one, and NaN as the most there can be.
    #[must_use]
    pub fn split_ln(self, ln_parts: f64) -> Self {
        const MOST: f64 = 1e300;
        let ln_parts = if ln_parts.is_nan() { MOST } else { ln_parts.clamp(0.0, MOST) };
        Self { value: self.value * libm::exp(-ln_parts), ln: self.ln - ln_parts }
    }
}
