//! What a stump needs to know of the weights along a line.

use crate::combinatorial::segments::{Summary, max};

/// The least and the greatest sum of a prefix of a stretch of weights, from none to all.
#[derive(Clone, Copy, Default)]
pub(super) struct Prefixes {
    pub(super) total: f64,
    pub(super) least: f64,
    pub(super) most: f64,
}

impl Prefixes {
    /// With one more prefix, the longest, whose sum is `total`.
    #[inline(always)]
    pub(super) fn ending_at(self, total: f64) -> Self {
        Self {
            total,
            least: if self.least < total { self.least } else { total },
            most: max(self.most, total),
        }
    }

    pub(super) fn best_stump(self) -> f64 {
        max(self.most, self.total - self.least)
    }
}

impl Summary for Prefixes {
    #[inline(always)]
    fn leaf(weight: f64) -> Self {
        let most = max(weight, 0.0);
        Self { total: weight, least: weight - most, most }
    }

    #[inline(always)]
    fn total(self) -> f64 {
        self.total
    }

    #[inline(always)]
    fn then(self, next: Self) -> Self {
        let least = self.total + next.least;
        Self {
            total: self.total + next.total,
            least: if self.least < least { self.least } else { least },
            most: max(self.most, self.total + next.most),
        }
    }
}
