//! Sums that do not depend on the order of their terms.
//!
//! A term between −1 and 1 is rounded to a multiple of [`STEP`], and those are added as integers.

use crate::Range;

/// The spacing of the grid, 2^−51. Rounding moves a term by at most half of it.
pub const STEP: f64 = 2.0 * f64::EPSILON;

/// Adding this moves −1..=1 to 2..=4, where floats are [`STEP`] apart.
const SHIFT: f64 = 3.0;

/// The nearest point of the grid to a `value` between −1 and 1.
#[must_use]
#[inline(always)]
pub fn round(value: f64) -> f64 {
    (value + SHIFT) - SHIFT
}

/// A power of two that brings every value in `range` between −1 and 1. Dividing by it does not round.
///
/// ```
/// # use rademacher_concentration::{Range, grid};
/// assert_eq!(grid::scale(Range::new(-5.0, 3.0)?), 8.0);
/// # Ok::<(), rademacher_concentration::Error>(())
/// ```
#[must_use]
pub fn scale(range: Range) -> f64 {
    libm::exp2(libm::log2(range.magnitude()).ceil())
}

/// The exact sum of terms rounded to the grid.
///
/// ```
/// # use rademacher_concentration::grid::Sum;
/// let (mut forward, mut backward) = (Sum::default(), Sum::default());
/// forward.add(&[0.1, 0.2, 0.3], |x| x);
/// backward.add(&[0.3, 0.2, 0.1], |x| x);
/// assert_eq!(forward, backward);
/// assert!((forward.get() - 0.6).abs() < 1e-15);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Sum(i128);

impl Sum {
    /// Adds `term(value)`, which must lie between −1 and 1, for every value.
    #[inline(always)]
    pub fn add(&mut self, values: &[f64], term: impl Fn(f64) -> f64) {
        // 2^11 terms of at most 2^51 steps fit in 64 bits, where the loop is vectorised.
        for block in values.chunks(1 << 11) {
            let mut steps = 0_u64;
            for &value in block {
                steps = steps.wrapping_add((term(value) + SHIFT).to_bits().wrapping_sub(SHIFT.to_bits()));
            }
            self.0 += i128::from(steps as i64);
        }
    }

    /// Adds `count` copies of a `term` between −1 and 1.
    pub fn add_repeated(&mut self, term: f64, count: u64) {
        self.0 += (round(term) / STEP) as i128 * i128::from(count);
    }

    /// The sum, rounded once.
    #[must_use]
    pub fn get(self) -> f64 {
        self.0 as f64 * STEP
    }
}

impl std::ops::Sub for Sum {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}
