//! Monotone functions on a line.

use super::dimension::{count, within_range};
use super::on_line::{OnLine, Programme};
use crate::line::Line;
use crate::{Class, Points, Projection, Range, Result, Values};

/// The non-decreasing functions from a line into a range. For the non-increasing ones, negate the
/// inputs.
///
/// The supremum is attained by one step, at a cost of n for each draw.
///
/// ```
/// # use rademacher_classes::{Class, Points, Range, real::Monotone};
/// let (class, points) = (Monotone::new(Range::UNIT), Points::line(vec![1.0, 2.0, 3.0])?);
/// assert_eq!(class.project(&points)?.maximize(&[-2.0, 3.0, -1.0], None).upper, 2.0);
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Monotone {
    range: Range,
}

impl Monotone {
    /// The class with values in `range`.
    #[must_use]
    pub fn new(range: Range) -> Self {
        Self { range }
    }
}

impl Class<Points> for Monotone {
    fn values(&self) -> Values {
        Values::Within(self.range)
    }

    fn project<'a>(&'a self, sample: &'a Points) -> Result<Box<dyn Projection + 'a>> {
        Ok(Box::new(OnLine { line: Line::new(sample)?, range: self.range, programme: BestSuffix }))
    }

    fn fat_dimension(&self, scale: f64) -> Option<u64> {
        within_range(self.range, scale, || count(self.range.width() / (2.0 * scale)))
    }
}

struct BestSuffix;

impl Programme for BestSuffix {
    fn solve(&self, weights: &[f64], member: &mut [f64]) -> Option<f64> {
        let (mut sum, mut best, mut start) = (0.0, 0.0, weights.len());
        for (index, weight) in weights.iter().enumerate().rev() {
            sum += weight;
            if sum > best {
                (best, start) = (sum, index);
            }
        }
        member[..start].fill(0.0);
        member[start..].fill(1.0);
        None
    }
}
