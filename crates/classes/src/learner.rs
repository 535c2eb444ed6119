//! Learning rules, and the functions they return.

use std::fmt::Display;

use rademacher_concentration::check;
use rayon::prelude::*;

use crate::{Labelled, Points, Result};

/// One function, which can be applied to new points. It displays as a description for people.
///
/// A classifier returns 0 or 1.
pub trait Predictor: Display + Send + Sync {
    /// The number of features in a point.
    fn features(&self) -> usize;

    /// The value at one point, which has [`features`](Self::features) finite entries.
    fn predict(&self, point: &[f64]) -> f64;

    /// The value at every point.
    ///
    /// # Errors
    /// [`Error::Length`](crate::Error::Length) if the points have another number of features.
    fn predict_all(&self, points: &Points) -> Result<Vec<f64>> {
        check::length("features", self.features(), points.features())?;
        Ok(points
            .as_slice()
            .par_chunks(points.features())
            .with_min_len(64)
            .map(|point| self.predict(point))
            .collect())
    }
}

/// A deterministic rule that turns a labelled sample into a predictor.
pub trait Learner: Send + Sync {
    /// What it returns.
    type Predictor: Predictor;

    /// Learns from `sample`.
    ///
    /// # Errors
    /// If the sample is outside the rule's domain, or the rule has no solution on it.
    fn fit(&self, sample: &Labelled) -> Result<Self::Predictor>;
}
