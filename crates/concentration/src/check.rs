//! Argument checks that every crate of the stack shares. Each refuses NaN.

use std::num::NonZeroU64;

use crate::{Error, Result};

/// Passes `value` through if it is finite and `holds`.
///
/// # Errors
/// [`Error::Parameter`] otherwise, quoting `requirement`.
pub fn parameter(name: &'static str, value: f64, holds: bool, requirement: &'static str) -> Result<f64> {
    if holds && value.is_finite() { Ok(value) } else { Err(Error::Parameter { name, value, requirement }) }
}

/// Passes a finite `value > 0` through.
///
/// # Errors
/// [`Error::Parameter`] otherwise.
pub fn positive(name: &'static str, value: f64) -> Result<f64> {
    parameter(name, value, value > 0.0, "finite and above 0")
}

/// Passes a finite `value ≥ 0` through.
///
/// # Errors
/// [`Error::Parameter`] otherwise.
pub fn non_negative(name: &'static str, value: f64) -> Result<f64> {
    parameter(name, value, value >= 0.0, "finite and at least 0")
}

/// Passes `0 ≤ value ≤ 1` through.
///
/// # Errors
/// [`Error::Parameter`] otherwise.
pub fn probability(name: &'static str, value: f64) -> Result<f64> {
    parameter(name, value, (0.0..=1.0).contains(&value), "between 0 and 1")
}

/// Checks that every entry is finite.
///
/// # Errors
/// [`Error::NotFinite`] for the first that is not.
pub fn finite(what: &'static str, values: &[f64]) -> Result<()> {
    match values.iter().position(|value| !value.is_finite()) {
        Some(index) => Err(Error::NotFinite { what, index, value: values[index] }),
        None => Ok(()),
    }
}

/// Checks that two lengths agree.
///
/// # Errors
/// [`Error::Length`] if they do not.
pub fn length(what: &'static str, expected: usize, found: usize) -> Result<()> {
    if expected == found { Ok(()) } else { Err(Error::Length { what, expected, found }) }
}

/// Turns a length into a sample size.
///
/// # Errors
/// [`Error::Empty`] if it is 0.
pub fn non_empty(what: &'static str, length: usize) -> Result<NonZeroU64> {
    NonZeroU64::new(length as u64).ok_or(Error::Empty { what })
}

/// Checks a size against a stated limit.
///
/// # Errors
/// [`Error::TooLarge`] past the limit.
pub fn at_most(what: &'static str, size: u64, limit: u64) -> Result<()> {
    if size <= limit { Ok(()) } else { Err(Error::TooLarge { what, size, limit }) }
}
