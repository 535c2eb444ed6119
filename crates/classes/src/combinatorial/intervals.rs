//! Intervals on a line, and their unions.

use rademacher_concentration::check;

use super::erm::{always, check_weights, display_by_describing, name, one_if, span};
use super::{Argmax, Describe};
use crate::line::{Line, between};
use crate::{Bracket, Class, Points, Predictor, Projection, Result, Values};

/// The indicators of the unions of at most k intervals on a line, the empty set included.
///
/// The VC dimension is 2k, and distinct points attain the Sauer–Shelah bound. A supremum costs
/// O(n) after one sort, whatever k is.
///
/// ```
/// # use rademacher_classes::{Class, Points, combinatorial::Intervals};
/// let points = Points::line(vec![1.0, 2.0, 3.0, 4.0, 5.0])?;
/// let weights = [2.0, -1.0, 2.0, -5.0, 2.5];
/// assert_eq!(Intervals::ONE.project(&points)?.maximize(&weights, None).upper, 3.0);
/// assert_eq!(Intervals::new(2)?.project(&points)?.maximize(&weights, None).upper, 5.5);
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Intervals {
    most: usize,
}

impl Intervals {
    /// Single intervals.
    pub const ONE: Self = Self { most: 1 };

    /// The unions of at most `most` intervals.
    ///
    /// # Errors
    /// If `most` is 0.
    pub fn new(most: usize) -> Result<Self> {
        check::non_empty("intervals", most).map(|_| Self { most })
    }

    fn runs(self, points: &Points) -> Result<Runs<'_>> {
        Ok(Runs { line: Line::new(points)?, most: self.most })
    }
}

impl Class<Points> for Intervals {
    fn values(&self) -> Values {
        Values::BINARY
    }

    fn project<'a>(&'a self, points: &'a Points) -> Result<Box<dyn Projection + 'a>> {
        Ok(Box::new(self.runs(points)?))
    }

    fn vc_dimension(&self) -> Option<u64> {
        (self.most as u64).checked_mul(2)
    }
}

impl Argmax for Intervals {
    type Member = IntervalUnion;

    fn argmax(&self, points: &Points, weights: &[f64]) -> Result<IntervalUnion> {
        check_weights(points, weights)?;
        let runs = self.runs(points)?;
        let values = runs.line.values();
        let end = |group: usize| match group {
            0 => f64::NEG_INFINITY,
            _ if group == values.len() => f64::INFINITY,
            _ => between(values[group - 1], values[group]),
        };
        let switches = runs.best(weights).1;
        Ok(IntervalUnion { intervals: switches.as_chunks().0.iter().map(|run| run.map(end)).collect() })
    }
}

struct Runs<'a> {
    line: Line<'a>,
    most: usize,
}

/// A gap between groups, and the sum of the weights before it.
#[derive(Clone, Copy)]
struct Gap {
    group: usize,
    prefix: f64,
}

impl Runs<'_> {
    /// The largest sum, and the increasing groups at which its member switches on and off.
    ///
    /// A stack pairs each peak of the prefix sums with a valley. A pair is a run to add, or a dip
    /// to cut out of a run, and either costs one interval. A pair nested in another gains no more
    /// and is found earlier, so the best k, with ties going to the later, are consistent.
    fn best(&self, weights: &[f64]) -> (f64, Vec<usize>) {
        let (mut open, mut pairs) = (Vec::<(Gap, Gap)>::new(), Vec::new());
        let mut close = |valley: Gap, peak: Gap| {
            pairs.push((peak.prefix - valley.prefix, pairs.len(), [valley.group, peak.group]));
        };
        let mut valley = Gap { group: 0, prefix: 0.0 };
        let mut peak = valley;
        for weight in self.line.pooled(weights).chain([-1.0]) {
            let next = Gap { group: peak.group + 1, prefix: peak.prefix + weight };
            if weight < 0.0 && peak.prefix > valley.prefix {
                while let Some((low, high)) = open.pop_if(|(low, _)| valley.prefix < low.prefix) {
                    close(low, high);
                }
                while let Some((low, high)) = open.pop_if(|(_, high)| peak.prefix >= high.prefix) {
                    close(valley, high);
                    valley = low;
                }
                open.push((valley, peak));
            }
            valley = if weight < 0.0 { next } else { valley };
            peak = next;
        }
        open.into_iter().rev().for_each(|(low, high)| close(low, high));
        if pairs.len() > self.most {
            pairs.select_nth_unstable_by(self.most, |a, b| b.0.total_cmp(&a.0).then(b.1.cmp(&a.1)));
            pairs.truncate(self.most);
        }
        pairs.retain(|pair| pair.0 > 0.0);
        let mut switches: Vec<usize> = pairs.iter().flat_map(|pair| pair.2).collect();
        switches.sort_unstable();
        (pairs.iter().fold(0.0, |sum, pair| sum + pair.0), switches)
    }

    /// The largest sum over one interval, by Kadane's algorithm.
    fn best_single(&self, weights: &[f64]) -> f64 {
        let (mut prefix, mut least, mut best) = (0.0, 0.0, 0.0);
        for step in self.line.steps() {
            prefix += weights[step.row()];
            if step.ends_group() {
                least = if prefix < least { prefix } else { least };
                best = if prefix - least > best { prefix - least } else { best };
            }
        }
        best
    }
}

impl Projection for Runs<'_> {
    fn rows(&self) -> usize {
        self.line.rows()
    }

    fn values(&self) -> Values {
        Values::BINARY
    }

    fn maximize(&self, weights: &[f64], witness: Option<&mut [f64]>) -> Bracket {
        if self.most == 1 && witness.is_none() {
            return Bracket::exact(self.best_single(weights));
        }
        let (sum, switches) = self.best(weights);
        if let Some(witness) = witness {
            let mut passed = 0;
            self.line.spread(witness, |group| {
                passed += usize::from(switches.get(passed) == Some(&group));
                (passed % 2) as f64
            });
        }
        Bracket::exact(sum)
    }
}

/// The indicator of a union of intervals.
#[derive(Clone, Debug, PartialEq)]
pub struct IntervalUnion {
    intervals: Vec<[f64; 2]>,
}

impl IntervalUnion {
    /// The ends of the disjoint intervals, in increasing order. An interval holds its upper end
    /// and not its lower one, and either may be infinite.
    #[must_use]
    pub fn intervals(&self) -> &[[f64; 2]] {
        &self.intervals
    }
}

impl Predictor for IntervalUnion {
    fn features(&self) -> usize {
        1
    }

    fn predict(&self, point: &[f64]) -> f64 {
        (self.intervals.as_flattened().partition_point(|&end| end < point[0]) % 2) as f64
    }
}

impl Describe for IntervalUnion {
    fn describe(&self, names: &[&str]) -> String {
        let spans: Vec<String> =
            self.intervals.iter().filter_map(|&ends| span(&name(names, 0), ends)).collect();
        if spans.is_empty() { always(!self.intervals.is_empty()) } else { one_if(&spans.join(" or ")) }
    }
}

display_by_describing!(IntervalUnion);
