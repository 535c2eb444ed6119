//! Thresholds on a line, and decision stumps.

use rademacher_concentration::check;

use super::cuts::Cuts;
use super::erm::{always, check_weights, display_by_describing, name, number, one_if};
use super::{Argmax, Describe, ln_patterns};
use crate::{Class, Points, Predictor, Projection, Result, Values};

/// The functions `1[x > t]` on a line, with both constants: n + 1 patterns, VC dimension 1.
///
/// A supremum costs O(n) after one sort. The projection can be listed: member `j` is 1 on all but
/// the `j` least distinct values.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Thresholds;

impl Class<Points> for Thresholds {
    fn values(&self) -> Values {
        Values::BINARY
    }

    fn project<'a>(&'a self, points: &'a Points) -> Result<Box<dyn Projection + 'a>> {
        Ok(Box::new(Cuts::upward(points)?))
    }

    fn vc_dimension(&self) -> Option<u64> {
        Some(1)
    }
}

impl Argmax for Thresholds {
    type Member = Stump;

    fn argmax(&self, points: &Points, weights: &[f64]) -> Result<Stump> {
        check_weights(points, weights)?;
        Ok(Cuts::upward(points)?.best_stump(weights))
    }
}

/// The functions `1[xⱼ > t]` and `1[xⱼ ≤ t]` over d features, with both constants.
///
/// A supremum costs O(n d) after one sort of each feature, and so do the sums of all members.
///
/// A feature gives at most two of the patterns with k ones, so there are at most
/// `2 + Σ min(2d, C(n, k))` over 0 < k < n. That is `2 + 2d(n − 1)` once n ≥ 2d. The VC dimension
/// is the largest n with `C(n, ⌊n/2⌋) ≤ 2d`.
///
/// ```
/// # use rademacher_classes::{Class, combinatorial::Stumps};
/// assert_eq!(Stumps::new(57)?.vc_dimension(), Some(8));
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stumps {
    features: usize,
}

impl Stumps {
    /// The stumps on points with this many features.
    ///
    /// # Errors
    /// If there are none.
    pub fn new(features: usize) -> Result<Self> {
        check::non_empty("features", features).map(|_| Self { features })
    }

    pub(super) fn cuts(self, points: &Points) -> Result<Cuts<'_>> {
        check::length("features", self.features, points.features())?;
        Cuts::both_ways(points)
    }

    /// The most patterns on `n` points that are not constant.
    pub(super) fn splits(self, n: u64) -> f64 {
        let most = 2.0 * self.features as f64;
        let (mut missing, mut subsets) = (0.0, 1.0);
        for k in 1..=n / 2 {
            subsets = subsets * (n - k + 1) as f64 / k as f64;
            if subsets >= most {
                break;
            }
            missing += (most - subsets) * if 2 * k == n { 1.0 } else { 2.0 };
        }
        most * n.saturating_sub(1) as f64 - missing
    }
}

impl Class<Points> for Stumps {
    fn values(&self) -> Values {
        Values::BINARY
    }

    fn project<'a>(&'a self, points: &'a Points) -> Result<Box<dyn Projection + 'a>> {
        Ok(Box::new(self.cuts(points)?))
    }

    fn vc_dimension(&self) -> Option<u64> {
        (1..128).rfind(|&n| self.splits(n) + 2.0 >= libm::exp2(n as f64))
    }

    fn ln_growth(&self, n: u64) -> Option<f64> {
        Some(ln_patterns(n, 2.0 + self.splits(n)))
    }
}

impl Argmax for Stumps {
    type Member = Stump;

    fn argmax(&self, points: &Points, weights: &[f64]) -> Result<Stump> {
        check_weights(points, weights)?;
        Ok(self.cuts(points)?.best_stump(weights))
    }
}

/// One threshold on one feature.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stump {
    pub(super) features: usize,
    pub(super) feature: usize,
    pub(super) threshold: f64,
    pub(super) above: bool,
}

impl Stump {
    /// The stump on points with `features` features that is 1 where feature number `feature`
    /// exceeds `threshold` if `above`, and where it does not otherwise. An infinite threshold
    /// makes it constant.
    ///
    /// # Errors
    /// If there is no such feature, or the threshold is NaN.
    pub fn new(features: usize, feature: usize, threshold: f64, above: bool) -> Result<Self> {
        check::parameter("the feature", feature as f64, feature < features, "below the number of features")?;
        check::parameter("the threshold", threshold.clamp(f64::MIN, f64::MAX), true, "a number")?;
        Ok(Self { features, feature, threshold, above })
    }

    /// The feature that it reads.
    #[must_use]
    pub fn feature(&self) -> usize {
        self.feature
    }

    /// The threshold, which is infinite for a constant.
    #[must_use]
    pub fn threshold(&self) -> f64 {
        self.threshold
    }

    /// Whether it is 1 above the threshold, and not at or below it.
    #[must_use]
    pub fn above(&self) -> bool {
        self.above
    }

    /// Its one value, if it is constant.
    #[must_use]
    pub fn constant(&self) -> Option<bool> {
        self.threshold.is_infinite().then_some((self.threshold < 0.0) == self.above)
    }

    #[inline]
    pub(super) fn holds(&self, point: &[f64]) -> bool {
        (point[self.feature] > self.threshold) == self.above
    }

    /// Where it is 1, such as `age > 40`, with features named as by [`Describe`].
    #[must_use]
    pub fn condition(&self, names: &[&str]) -> String {
        let relation = if self.above { ">" } else { "<=" };
        format!("{} {relation} {}", name(names, self.feature), number(self.threshold))
    }
}

impl Predictor for Stump {
    fn features(&self) -> usize {
        self.features
    }

    #[inline]
    fn predict(&self, point: &[f64]) -> f64 {
        f64::from(self.holds(point))
    }
}

impl Describe for Stump {
    fn describe(&self, names: &[&str]) -> String {
        self.constant().map_or_else(|| one_if(&self.condition(names)), always)
    }
}

display_by_describing!(Stump);
