//! The interval that a variable is known to lie in.

use serde::Serialize;

use crate::{Result, check};

/// A closed interval of positive, finite width, stated before the data are seen.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Range {
    low: f64,
    high: f64,
}

impl Range {
    /// From 0 to 1.
    pub const UNIT: Self = Self { low: 0.0, high: 1.0 };

    /// From −1 to 1.
    pub const SIGNED_UNIT: Self = Self { low: -1.0, high: 1.0 };

    /// From `low` to `high`.
    ///
    /// # Errors
    /// [`Error::Parameter`](crate::Error::Parameter) unless both are finite and `high - low` is
    /// between 1e-150 and 1e150, so that its square is a number too.
    pub fn new(low: f64, high: f64) -> Result<Self> {
        check::parameter("the low end of the range", low, true, "finite")?;
        check::parameter("the high end of the range", high, high > low, "finite and above the low end")?;
        let width = high - low;
        check::parameter(
            "the width of the range",
            width,
            (1e-150..=1e150).contains(&width),
            "between 1e-150 and 1e150",
        )?;
        Ok(Self { low, high })
    }

    /// The least value.
    #[must_use]
    #[inline]
    pub fn low(self) -> f64 {
        self.low
    }

    /// The greatest value.
    #[must_use]
    #[inline]
    pub fn high(self) -> f64 {
        self.high
    }

    /// `high - low`.
    #[must_use]
    #[inline]
    pub fn width(self) -> f64 {
        self.high - self.low
    }

    /// The greatest absolute value.
    #[must_use]
    pub fn magnitude(self) -> f64 {
        self.low.abs().max(self.high.abs())
    }

    /// Whether `value` lies in the range. NaN does not.
    #[must_use]
    #[inline]
    pub fn contains(self, value: f64) -> bool {
        (self.low <= value) & (value <= self.high)
    }

    /// Checks one column of data against the range.
    ///
    /// # Errors
    /// [`Error::OutOfRange`](crate::Error::OutOfRange) for the first value outside it.
    #[inline(always)]
    pub fn check(self, what: &'static str, column: usize, values: &[f64]) -> Result<()> {
        // The first pass has no early exit, so it is vectorised.
        if values.iter().fold(true, |all, &value| all & self.contains(value)) {
            return Ok(());
        }
        let row = values.iter().take_while(|&&value| self.contains(value)).count();
        let Self { low, high } = self;
        Err(crate::Error::OutOfRange { what, row, column, value: values[row], low, high })
    }
}
