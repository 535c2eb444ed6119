//! Axis-parallel boxes in the plane.

use rademacher_concentration::check;
use rayon::prelude::*;

use super::erm::{always, check_weights, display_by_describing, name, one_if, span};
use super::segments::{Ranks, Segments, Summary, max};
use super::{Argmax, Describe, Intervals, better, write_member};
use crate::line::{Line, Step};
use crate::{Bracket, Class, Points, Predictor, Projection, Result, Sample, Values};

/// The most rows times distinct values of the coarser feature.
const MAX_PAIRS: u64 = 1 << 30;

/// The indicators of axis-parallel boxes in the plane, the empty one included: VC dimension 4.
///
/// A supremum costs O(m n log n), where m ≤ n is the number of distinct values of the feature
/// that has fewer. A sample with m n past 2³⁰ is refused.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Boxes;

impl Class<Points> for Boxes {
    fn values(&self) -> Values {
        Values::BINARY
    }

    fn project<'a>(&'a self, points: &'a Points) -> Result<Box<dyn Projection + 'a>> {
        Ok(Box::new(Strips::new(points)?))
    }

    fn vc_dimension(&self) -> Option<u64> {
        Some(4)
    }
}

impl Argmax for Boxes {
    type Member = Rectangle;

    fn argmax(&self, points: &Points, weights: &[f64]) -> Result<Rectangle> {
        check_weights(points, weights)?;
        let strips = Strips::new(points)?;
        strips.best_within(strips.best(weights).1, weights)
    }
}

/// The largest sums of a prefix, a suffix and any run of a stretch of weights. Each may be empty.
#[derive(Clone, Copy, Default)]
struct BestRuns {
    total: f64,
    prefix: f64,
    suffix: f64,
    any: f64,
}

impl Summary for BestRuns {
    #[inline(always)]
    fn leaf(weight: f64) -> Self {
        let gain = max(weight, 0.0);
        Self { total: weight, prefix: gain, suffix: gain, any: gain }
    }

    #[inline(always)]
    fn total(self) -> f64 {
        self.total
    }

    #[inline(always)]
    fn then(self, next: Self) -> Self {
        Self {
            total: self.total + next.total,
            prefix: max(self.prefix, self.total + next.prefix),
            suffix: max(next.suffix, self.suffix + next.total),
            any: max(max(self.any, next.any), self.suffix + next.prefix),
        }
    }
}

/// A box is a strip of the feature that is swept, and an interval of the other.
struct Strips<'a> {
    points: &'a Points,
    swept: usize,
    line: Line<'a>,
    across: Ranks,
}

impl<'a> Strips<'a> {
    fn new(points: &'a Points) -> Result<Self> {
        check::length("features", 2, points.features())?;
        let mut lines = Line::each_feature(points)?;
        let swept = usize::from(lines[1].groups() < lines[0].groups());
        let line = lines.swap_remove(swept);
        let pairs = line.groups() as u64 * line.rows() as u64;
        check::at_most("pairs of a row and a side of a box", pairs, MAX_PAIRS)?;
        Ok(Self { points, swept, line, across: Ranks::new(&lines[0]) })
    }

    /// The largest sum, and the groups of the strip that attains it.
    fn best(&self, weights: &[f64]) -> (f64, [usize; 2]) {
        let groups: Vec<&[Step]> = self.line.tied().collect();
        let from = |segments: &mut Segments<BestRuns>, first: usize| {
            let mut best = (0.0, [0, 0]);
            // A side that touches no positive weight can move in.
            if groups[first].iter().any(|step| weights[step.row()] > 0.0) {
                segments.reset(&self.across);
                for (last, rows) in groups.iter().enumerate().skip(first) {
                    best = better(best, (segments.add(rows, &self.across, weights).any, [first, last + 1]));
                }
            }
            best
        };
        let firsts = (0..groups.len()).into_par_iter().with_min_len(1 + 16_384 / weights.len());
        firsts.map_init(Segments::default, from).reduce(|| (0.0, [0, 0]), better)
    }

    fn best_within(&self, [first, end]: [usize; 2], weights: &[f64]) -> Result<Rectangle> {
        let rows: Vec<usize> =
            self.line.tied().take(end).skip(first).flatten().map(|step| step.row()).collect();
        if rows.is_empty() {
            return Ok(Rectangle { sides: None });
        }
        let inside = Points::line(rows.iter().map(|&row| self.points.row(row)[1 - self.swept]).collect())?;
        let run =
            Intervals::ONE.argmax(&inside, &rows.iter().map(|&row| weights[row]).collect::<Vec<_>>())?;
        let sides = run.intervals().first().map(|&across| {
            let mut sides = [across; 2];
            sides[self.swept] = [self.line.cut(first), self.line.cut(end)];
            sides
        });
        Ok(Rectangle { sides })
    }
}

impl Projection for Strips<'_> {
    fn rows(&self) -> usize {
        self.points.rows()
    }

    fn values(&self) -> Values {
        Values::BINARY
    }

    fn maximize(&self, weights: &[f64], witness: Option<&mut [f64]>) -> Bracket {
        let (sum, strip) = self.best(weights);
        if let Some(witness) = witness {
            let member = self.best_within(strip, weights).expect("the weights are finite");
            write_member(&member, self.points, witness);
        }
        Bracket::exact(sum)
    }
}

/// The indicator of an axis-parallel box.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Rectangle {
    sides: Option<[[f64; 2]; 2]>,
}

impl Rectangle {
    /// The two ends for each feature, unless the box is empty. It holds its upper ends and not
    /// its lower ones, and any may be infinite.
    #[must_use]
    pub fn sides(&self) -> Option<[[f64; 2]; 2]> {
        self.sides
    }
}

impl Predictor for Rectangle {
    fn features(&self) -> usize {
        2
    }

    fn predict(&self, point: &[f64]) -> f64 {
        let holds = |(&[low, high], &value): (&[f64; 2], &f64)| low < value && value <= high;
        f64::from(self.sides.is_some_and(|sides| sides.iter().zip(point).all(holds)))
    }
}

impl Describe for Rectangle {
    fn describe(&self, names: &[&str]) -> String {
        let sides = self.sides.iter().flatten().enumerate();
        let spans: Vec<String> =
            sides.filter_map(|(feature, &ends)| span(&name(names, feature), ends)).collect();
        if spans.is_empty() { always(self.sides.is_some()) } else { one_if(&spans.join(" and ")) }
    }
}

display_by_describing!(Rectangle);
