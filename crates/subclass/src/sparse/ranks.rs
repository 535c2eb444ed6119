//! One scale for all features: roughly, the share of rows that lie below.

use std::fmt;

use rademacher_classes::{Points, Predictor, Sample};
use rademacher_concentration::{Result, check};
use rayon::prelude::*;

/// The least difference in rank between two knots, which keeps the map smooth.
const SPACING: f64 = 0.125;

/// A rising map of each feature to the interval from 0 to 1, which units and outliers do not upset.
///
/// It is linear between a few of the values that it was made from, each of which goes to its
/// mid-rank. It is 0 below them all, and 1 above.
#[derive(Clone, Debug, PartialEq)]
pub struct Ranks {
    knots: Vec<Vec<[f64; 2]>>,
}

impl Ranks {
    pub(super) fn new(points: &Points) -> Self {
        let knots = |feature: usize| {
            let mut values: Vec<f64> = points.feature(feature).collect();
            values.sort_unstable_by(f64::total_cmp);
            let (mut knots, mut below) = (Vec::<[f64; 2]>::new(), 0);
            for tied in values.chunk_by(|left, right| left == right) {
                let rank = (below as f64 + 0.5 * tied.len() as f64) / values.len() as f64;
                below += tied.len();
                if below == values.len() || knots.last().is_none_or(|last| rank - last[1] >= SPACING) {
                    knots.push([tied[0], rank]);
                }
            }
            knots
        };
        Self { knots: (0..points.features()).map(knots).collect() }
    }

    /// For each feature, the rising pairs of a value and its rank.
    #[must_use]
    pub fn knots(&self) -> &[Vec<[f64; 2]>] {
        &self.knots
    }

    fn of(&self, point: &[f64]) -> impl Iterator<Item = f64> {
        self.knots.iter().zip(point).map(|(knots, &value)| {
            let next = knots.iter().filter(|knot| knot[0] < value).count();
            match (next.checked_sub(1).map(|last| knots[last]), knots.get(next)) {
                (_, Some(&[high, rank])) if high == value => rank,
                (Some([low, from]), Some(&[high, to])) => {
                    // Halves cannot overflow, and `min` turns the NaN of two that underflow into 1.
                    from + (to - from) * ((0.5 * value - 0.5 * low) / (0.5 * high - 0.5 * low)).min(1.0)
                }
                (last, _) => f64::from(last.is_some()),
            }
        })
    }

    /// The points on this scale.
    ///
    /// # Errors
    /// If they have another number of features.
    pub fn apply(&self, points: &Points) -> Result<Points> {
        let features = self.knots.len();
        check::length("features", features, points.features())?;
        let mut ranks = vec![0.0; points.rows() * features];
        let rows = ranks.par_chunks_mut(features).zip(points.as_slice().par_chunks(features));
        rows.with_min_len(256)
            .for_each(|(out, point)| out.iter_mut().zip(self.of(point)).for_each(|(out, rank)| *out = rank));
        Points::new(features, ranks)
    }
}

/// A predictor of raw points, which looks at their ranks.
#[derive(Clone, Debug)]
pub struct Ranked<P> {
    /// The scale.
    pub ranks: Ranks,
    /// The predictor on that scale.
    pub inner: P,
}

impl<P: Predictor> Predictor for Ranked<P> {
    fn features(&self) -> usize {
        self.inner.features()
    }

    fn predict(&self, point: &[f64]) -> f64 {
        self.inner.predict(&self.ranks.of(point).collect::<Vec<_>>())
    }

    fn predict_all(&self, points: &Points) -> Result<Vec<f64>> {
        self.inner.predict_all(&self.ranks.apply(points)?)
    }
}

impl<P: fmt::Display> fmt::Display for Ranked<P> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "on the ranks of the features, {}", self.inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ties_share_a_rank_and_extreme_values_stay_finite() -> Result<()> {
        let ranks = Ranks::new(&Points::line(vec![-f64::MAX, f64::MAX, -f64::MAX, -f64::MAX])?);
        let found = ranks.apply(&Points::line(vec![-f64::MAX, 0.0, f64::MAX])?)?;
        assert_eq!(found.as_slice(), [0.375, 0.625, 0.875]);
        let constant = Ranks::new(&Points::line(vec![2.0; 3])?);
        assert_eq!(constant.apply(&Points::line(vec![1.0, 2.0, 3.0])?)?.as_slice(), [0.0, 0.5, 1.0]);
        Ok(())
    }
}
