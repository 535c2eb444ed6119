//! The result of a convex minimisation.

use std::fmt;

use crate::{Points, Predictor, Result};

/// A function that minimises a mean loss over a class, to within a certified gap.
#[derive(Clone, Debug, PartialEq)]
pub struct Minimizer<F> {
    /// The function.
    pub function: F,
    /// Its mean loss on the sample.
    pub loss: f64,
    /// No function of the class has a mean loss below `loss − gap`. This follows from duality, so
    /// it holds even where the solver stopped early.
    pub gap: f64,
}

impl<F: Predictor> Predictor for Minimizer<F> {
    fn features(&self) -> usize {
        self.function.features()
    }

    fn predict(&self, point: &[f64]) -> f64 {
        self.function.predict(point)
    }

    fn predict_all(&self, points: &Points) -> Result<Vec<f64>> {
        self.function.predict_all(points)
    }
}

impl<F: fmt::Display> fmt::Display for Minimizer<F> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.function.fmt(f)
    }
}
