//! Half-planes, by a line that turns about each point in turn.

use std::cmp::Ordering;

use rademacher_concentration::check;
use rayon::prelude::*;
use robust::{Coord, orient2d};

use super::erm::{always, check_weights, display_by_describing, name, number, one_if};
use super::{Argmax, Describe, better, ln_patterns, write_member};
use crate::{Bracket, Class, Points, Predictor, Projection, Result, Sample, Values};

const MAX_POINTS: u64 = 10_000;

/// The indicators of half-planes, with both constants: n(n − 1) + 2 patterns, VC dimension 3.
///
/// A half-plane may hold a ray of its boundary, which adds no pattern on any sample. Sides are
/// decided in exact arithmetic, so collinear and nearly collinear points are handled exactly.
///
/// Projecting costs O(n² log n) time and 2n² bytes, and each supremum O(n²). The limit is 10,000
/// distinct points, with coordinates that are 0 or between 1e-100 and 1e100 in size.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HalfPlanes;

impl Class<Points> for HalfPlanes {
    fn values(&self) -> Values {
        Values::BINARY
    }

    fn project<'a>(&'a self, points: &'a Points) -> Result<Box<dyn Projection + 'a>> {
        Ok(Box::new(Turns::new(points)?))
    }

    fn vc_dimension(&self) -> Option<u64> {
        Some(3)
    }

    fn ln_growth(&self, n: u64) -> Option<f64> {
        Some(ln_patterns(n, n as f64 * (n as f64 - 1.0) + 2.0))
    }
}

impl Argmax for HalfPlanes {
    type Member = HalfPlane;

    fn argmax(&self, points: &Points, weights: &[f64]) -> Result<HalfPlane> {
        check_weights(points, weights)?;
        Ok(Turns::new(points)?.best(weights).1)
    }
}

type Point = [f64; 2];

/// Positive if `point` is left of the line from `from` to `to`, and 0 if it is on it.
fn side(from: Point, to: Point, point: Point) -> f64 {
    let [from, to, point] = [from, to, point].map(|[x, y]| Coord { x, y });
    orient2d(from, to, point)
}

/// Marks the last of the points that a turning line meets at once.
const LAST: u16 = 1 << 15;

/// Any pattern but the empty one is cut off by a line through just one point, its pivot, which
/// it holds. So it is enough to turn a line half way round about each point.
struct Turns<'a> {
    points: &'a Points,
    /// In lexicographic order.
    distinct: Vec<Point>,
    rows: Vec<Vec<usize>>,
    /// For each pivot, the other points in the order that the line meets them. It starts upright,
    /// with the later points on its left, and turns anticlockwise.
    met: Vec<Vec<u16>>,
}

impl<'a> Turns<'a> {
    fn new(points: &'a Points) -> Result<Self> {
        check::length("features", 2, points.features())?;
        for &value in points.as_slice() {
            let is_safe = value == 0.0 || (1e-100..=1e100).contains(&value.abs());
            check::parameter("a coordinate", value, is_safe, "0, or between 1e-100 and 1e100 in size")?;
        }
        let rows = points.repeats();
        check::at_most("distinct points for half-planes", rows.len() as u64, MAX_POINTS)?;
        let distinct: Vec<Point> =
            rows.iter().map(|rows| [0, 1].map(|j| points.row(rows[0])[j] + 0.0)).collect();
        let met = (0..distinct.len()).into_par_iter().with_min_len(16).map(|pivot| turn(&distinct, pivot));
        Ok(Self { points, met: met.collect(), distinct, rows })
    }

    fn best(&self, weights: &[f64]) -> (f64, HalfPlane) {
        let pooled: Vec<f64> =
            self.rows.iter().map(|rows| rows.iter().map(|&row| weights[row]).sum()).collect();
        let total: f64 = pooled.iter().sum();
        let about = |pivot: usize| {
            // A later point leaves the left side when it is met, and an earlier one joins it.
            let mut changes = pooled.clone();
            changes[pivot..].iter_mut().for_each(|change| *change = -*change);
            let mut left: f64 = pooled[pivot + 1..].iter().sum();
            let (mut least, mut most) = ((f64::INFINITY, 0), (f64::NEG_INFINITY, 0));
            for &met in &self.met[pivot] {
                left += changes[usize::from(met & !LAST)];
                if (left < least.0 || left > most.0) && met & LAST != 0 {
                    least = if left < least.0 { (left, met) } else { least };
                    most = better(most, (left, met));
                }
            }
            let edge = |met: u16, is_left: bool| {
                let other = usize::from(met & !LAST);
                let [from, to] = if (pivot < other) == is_left { [pivot, other] } else { [other, pivot] };
                Shape::Edge { from: self.distinct[from], to: self.distinct[to], last: self.distinct[pivot] }
            };
            better((most.0 + pooled[pivot], edge(most.1, true)), (total - least.0, edge(least.1, false)))
        };
        let constant = (total.max(0.0), Shape::Constant(total > 0.0));
        // A pattern whose pivot has no positive weight is no worse without it.
        let pivots = (0..pooled.len()).into_par_iter().with_min_len(1 + 65_536 / pooled.len());
        let (sum, shape) = pivots.filter(|&pivot| pooled[pivot] > 0.0).map(about).reduce(|| constant, better);
        (sum, HalfPlane(shape))
    }
}

/// The order in which a line that turns about `pivot` meets the other points.
fn turn(distinct: &[Point], pivot: usize) -> Vec<u16> {
    let centre = distinct[pivot];
    // A rounded slope leaves little for the exact comparison to move.
    let rough = |other: usize| {
        let [run, rise] = [0, 1].map(|j| distinct[other][j] - centre[j]);
        let slope = if run == 0.0 { 1.0 } else { rise * run.signum() / (run.abs() + rise.abs()) };
        (((slope + 1.0) * (1_u64 << 46) as f64) as u64) << 16 | other as u64
    };
    let mut order: Vec<u64> = (0..distinct.len()).filter(|&other| other != pivot).map(rough).collect();
    order.sort_unstable();
    let exactly = |first: &u64, second: &u64| {
        let [first, second] = [first, second].map(|&key| usize::from(key as u16));
        let side = side(centre, distinct[first], distinct[second]);
        let ahead = if (first < pivot) == (second < pivot) { side } else { -side };
        0.0.partial_cmp(&ahead).unwrap_or(Ordering::Equal)
    };
    order.sort_by(exactly);
    let is_last = |index: usize| order.get(index + 1).is_none_or(|next| exactly(&order[index], next).is_ne());
    (0..order.len()).map(|index| order[index] as u16 | if is_last(index) { LAST } else { 0 }).collect()
}

impl Projection for Turns<'_> {
    fn rows(&self) -> usize {
        self.points.rows()
    }

    fn values(&self) -> Values {
        Values::BINARY
    }

    fn maximize(&self, weights: &[f64], witness: Option<&mut [f64]>) -> Bracket {
        let (sum, member) = self.best(weights);
        if let Some(witness) = witness {
            write_member(&member, self.points, witness);
        }
        Bracket::exact(sum)
    }
}

/// The indicator of a half-plane whose boundary passes through two points of a sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HalfPlane(Shape);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Shape {
    Constant(bool),
    /// Whatever is left of the line from `from` to `to`, and the line as far as `last`.
    Edge {
        from: Point,
        to: Point,
        last: Point,
    },
}

impl HalfPlane {
    /// The points `[from, to, last]`, unless it is constant. It is 1 to the left of the line from
    /// `from` to `to`, and on that line up to and including `last`, which is one of the two.
    #[must_use]
    pub fn boundary(&self) -> Option<[[f64; 2]; 3]> {
        if let Shape::Edge { from, to, last } = self.0 { Some([from, to, last]) } else { None }
    }
}

impl Predictor for HalfPlane {
    fn features(&self) -> usize {
        2
    }

    fn predict(&self, point: &[f64]) -> f64 {
        let point = [point[0], point[1]];
        f64::from(match self.0 {
            Shape::Constant(value) => value,
            Shape::Edge { from, to, last } => {
                let side = side(from, to, point);
                side > 0.0 || side == 0.0 && (point == last || (point < last) == (from < to))
            }
        })
    }
}

impl Describe for HalfPlane {
    fn describe(&self, names: &[&str]) -> String {
        let (from, to, last) = match self.0 {
            Shape::Constant(value) => return always(value),
            Shape::Edge { from, to, last } => (from, to, last),
        };
        let (a, b) = (from[1] - to[1], to[0] - from[0]);
        let along = usize::from(b == 0.0);
        one_if(&format!(
            "{} {} {} {} {} > {} (or equal, with {} {} {})",
            number(a),
            name(names, 0),
            if b < 0.0 { '-' } else { '+' },
            number(b.abs()),
            name(names, 1),
            number(a * from[0] + b * from[1]),
            name(names, along),
            if from < to { "<=" } else { ">=" },
            number(last[along]),
        ))
    }
}

display_by_describing!(HalfPlane);
