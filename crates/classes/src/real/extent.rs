//! What linear and kernel classes share: a ball of functions, plus a bounded offset.

use rademacher_concentration::check;

use super::dimension::{count, within_range};
use crate::{Error, Range, Result, Values};

/// The size of a class of functions `g + b`, where `|g| ≤ reach` and `|b| ≤ offset`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Extent {
    pub(super) reach: f64,
    pub(super) offset: f64,
    range: Range,
}

impl Extent {
    pub(super) fn new(reach: f64, offset: f64) -> Result<Self> {
        check::non_negative("the bound on the offset", offset)?;
        let holds = (1e-100..=1e100).contains(&reach);
        check::parameter("the largest value of a function", reach, holds, "between 1e-100 and 1e100")?;
        Ok(Self { reach, offset, range: Range::new(-reach - offset, reach + offset)? })
    }

    pub(super) fn values(self) -> Values {
        Values::Within(self.range)
    }

    /// The most that the offset adds under weights whose sum is `total`.
    pub(super) fn offset_gain(self, total: f64) -> f64 {
        self.offset * total.abs()
    }

    /// Adds the offset that attains [`offset_gain`](Self::offset_gain) to the values of some `g`.
    pub(super) fn add_offset(self, total: f64, values: &mut [f64]) {
        for value in values {
            *value = value.clamp(-self.reach, self.reach) + self.offset.copysign(total);
        }
    }

    /// The fat-shattering dimension when `g` ranges over a ball of a Hilbert space.
    pub(super) fn hilbert_fat_dimension(self, scale: f64) -> Option<u64> {
        within_range(self.range, scale, || {
            let linear = count((self.reach / scale).powi(2))?;
            if self.offset > 0.0 { linear.checked_mul(2)?.checked_add(1) } else { Some(linear) }
        })
    }
}

/// Checks the norms of the points against the bound stated for them, forgiving only rounding.
pub(super) fn check_norms(norms: impl Iterator<Item = f64>, high: f64) -> Result<()> {
    match norms.enumerate().find(|&(_, norm)| norm > high * (1.0 + 16.0 * f64::EPSILON)) {
        Some((row, value)) => {
            Err(Error::OutOfRange { what: "norms of the points", row, column: 0, value, low: 0.0, high })
        }
        None => Ok(()),
    }
}

/// The `q` with `1/p + 1/q = 1`.
pub(super) fn conjugate(p: f64) -> f64 {
    if p.is_infinite() { 1.0 } else { p / (p - 1.0) }
}

/// The l_p norm, for `1 ≤ p ≤ ∞`, with no overflow or underflow on the way.
pub(super) fn norm(p: f64, values: impl Iterator<Item = f64> + Clone) -> f64 {
    let sizes = values.map(f64::abs);
    if p == 1.0 {
        return sizes.sum();
    }
    let largest = sizes.clone().fold(0.0, f64::max);
    if p.is_infinite() || largest == 0.0 || largest.is_infinite() {
        largest
    } else if p == 2.0 {
        largest * sizes.map(|size| (size / largest).powi(2)).sum::<f64>().sqrt()
    } else {
        largest * sizes.map(|size| (size / largest).powf(p)).sum::<f64>().powf(1.0 / p)
    }
}
