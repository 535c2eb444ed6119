//! Suprema under a limit on the sample mean, from the weighted supremum alone.
//!
//! For every λ ≥ 0, a sum t over the members with mean m ≤ `most` is at most
//! sup (t − λ m) + λ `most`. The suprema are computed once, on a grid of λ.

use rademacher_classes::Projection;
use rademacher_concentration::vector;
use rayon::prelude::*;

use super::{Signs, scaling};

/// One supporting line of the pairs (m, t) of a class.
#[derive(Clone, Copy)]
struct Line {
    slope: f64,
    /// t − `slope` m is at most this.
    height: f64,
    /// The m and t of a member that touches the line, or nearly.
    mean: f64,
    sum: f64,
}

/// Supporting lines for the averages t = (1/n) Σ wᵢ f(xᵢ) under one vector of weights.
pub(super) struct Envelope(Vec<Line>);

impl Envelope {
    /// The slopes are 0, and the halvings of `steepest` down to `steepest`/(4 √n).
    pub(super) fn new(class: &dyn Projection, weights: &[f64], steepest: f64) -> Self {
        let rows = class.rows() as f64;
        let halvings =
            (0..=class.rows().ilog2() / 2 + 2).map(|halvings| steepest / (1_u64 << halvings) as f64);
        let mut witness = vec![0.0; weights.len()];
        let line = |slope: f64| {
            let tilted: Vec<f64> = weights.iter().map(|weight| weight - slope).collect();
            let supremum = class.maximize(&tilted, Some(&mut witness));
            let mean = vector::mean(&witness);
            Line { slope, height: supremum.upper / rows, mean, sum: supremum.lower / rows + slope * mean }
        };
        Self(halvings.chain([0.0]).map(line).collect())
    }

    /// One envelope for each draw of signs.
    pub(super) fn each_draw(class: &dyn Projection, signs: Signs) -> Vec<Self> {
        let envelope = |draw| Self::new(class, &signs.weights(class.rows(), draw), 1.0);
        (0..signs.draws).into_par_iter().map(envelope).collect()
    }

    /// An upper bound on t over the members with a mean of at most `most`.
    pub(super) fn upper(&self, most: f64) -> f64 {
        self.0.iter().map(|line| line.height + line.slope * most).fold(f64::INFINITY, f64::min)
    }

    /// The same over the star hull.
    pub(super) fn star_upper(&self, most: f64) -> f64 {
        self.0.iter().map(|line| line.height.max(0.0) + line.slope * most).fold(f64::INFINITY, f64::min)
    }

    /// The largest t of a witness scaled into a shell, or 0.
    pub(super) fn star_lower(&self, low: f64, high: f64) -> f64 {
        self.0.iter().map(|line| scaling(line.mean, low, high) * line.sum).fold(0.0, f64::max)
    }
}
