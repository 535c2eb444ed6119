//! Classes with the values 0 and 1, and their learners.
//!
//! Every class here has exact suprema, with tied and repeated points, and [`Erm`] turns it into a
//! learner. [`Boosting`] and [`CondensedNeighbour`] learn outside any one of them.

mod boosting;
mod boxes;
mod cuts;
mod erm;
mod half_planes;
mod intervals;
mod neighbour;
mod segments;
mod stumps;
mod trees;
mod walk;

pub use boosting::{Boosting, Vote};
pub use boxes::{Boxes, Rectangle};
pub use erm::{Argmax, Describe, Erm};
pub use half_planes::{HalfPlane, HalfPlanes};
pub use intervals::{IntervalUnion, Intervals};
pub use neighbour::{CondensedNeighbour, NearestNeighbour};
pub use stumps::{Stump, Stumps, Thresholds};
pub use trees::{Tree, Trees};

use crate::{Points, Predictor};

/// The logarithm of a count of patterns on `n` points, rounded up, and at most that of them all.
fn ln_patterns(n: u64, count: f64) -> f64 {
    libm::log(count).min(n as f64 * std::f64::consts::LN_2) * (1.0 + 8.0 * f64::EPSILON)
}

/// Writes the values of a member on a sample.
fn write_member(member: &impl Predictor, points: &Points, out: &mut [f64]) {
    out.iter_mut().zip(points.iter()).for_each(|(out, point)| *out = member.predict(point));
}

/// The candidate with the larger sum, or the first if they tie.
fn better<T>(first: (f64, T), second: (f64, T)) -> (f64, T) {
    if second.0 > first.0 { second } else { first }
}
