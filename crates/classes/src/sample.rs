//! Samples: points, with or without labels.

use std::cmp::Ordering;

use rademacher_concentration::check;

use crate::{Range, Result};

/// Rows that can be counted and drawn from. A sample is never empty.
pub trait Sample: Sized + Send + Sync {
    /// The number of rows.
    fn rows(&self) -> usize;

    /// The sample made of the given rows, in that order. A row may be named more than once.
    ///
    /// # Errors
    /// If no row is named, or one that does not exist.
    fn select(&self, rows: &[usize]) -> Result<Self>;
}

/// Checks the argument of [`Sample::select`] against a sample with `available` rows.
pub(crate) fn check_selection(rows: &[usize], available: usize) -> Result<()> {
    check::non_empty("rows", rows.len())?;
    let last = rows.iter().copied().max().unwrap_or(0);
    check::parameter("a row number", last as f64, last < available, "below the number of rows").map(drop)
}

/// Points with a fixed number of finite features. Points on a line have one.
///
/// ```
/// # use rademacher_classes::{Points, Sample};
/// let points = Points::new(2, vec![0.0, 1.0, 2.0, 3.0, 4.0, 5.0])?;
/// assert_eq!(points.rows(), 3);
/// assert_eq!(points.row(1), [2.0, 3.0]);
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Points {
    features: usize,
    values: Vec<f64>,
}

impl Points {
    /// Points from their `values`, one row after another.
    ///
    /// # Errors
    /// If there are no features or no rows, a value is not finite, or the last row is short.
    pub fn new(features: usize, values: Vec<f64>) -> Result<Self> {
        check::non_empty("features", features)?;
        check::non_empty("points", values.len())?;
        check::length("feature values", values.len().next_multiple_of(features), values.len())?;
        check::finite("feature values", &values)?;
        Ok(Self { features, values })
    }

    /// Points on a line.
    ///
    /// # Errors
    /// If there are none, or one is not finite.
    pub fn line(values: Vec<f64>) -> Result<Self> {
        Self::new(1, values)
    }

    /// The number of features.
    #[must_use]
    #[inline]
    pub fn features(&self) -> usize {
        self.features
    }

    /// One point. Panics if there is no such row.
    #[must_use]
    #[inline]
    pub fn row(&self, row: usize) -> &[f64] {
        &self.values[row * self.features..][..self.features]
    }

    /// Every point in turn.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &[f64]> + Clone {
        self.values.chunks_exact(self.features)
    }

    /// One feature of every point in turn. Panics if there is no such feature.
    pub fn feature(&self, feature: usize) -> impl ExactSizeIterator<Item = f64> + Clone {
        self.iter().map(move |point| point[feature])
    }

    /// The rows that hold each distinct point, with the points in lexicographic order.
    #[must_use]
    pub fn repeats(&self) -> Vec<Vec<usize>> {
        let mut rows: Vec<usize> = (0..self.rows()).collect();
        // Points are finite, so every two are ordered.
        rows.sort_by(|&left, &right| self.row(left).partial_cmp(self.row(right)).unwrap_or(Ordering::Equal));
        rows.chunk_by(|&left, &right| self.row(left) == self.row(right)).map(<[usize]>::to_vec).collect()
    }

    /// All the values, one row after another.
    #[must_use]
    #[inline]
    pub fn as_slice(&self) -> &[f64] {
        &self.values
    }
}

impl Sample for Points {
    fn rows(&self) -> usize {
        self.values.len() / self.features
    }

    fn select(&self, rows: &[usize]) -> Result<Self> {
        check_selection(rows, self.rows())?;
        let values = rows.iter().flat_map(|&row| self.row(row)).copied().collect();
        Ok(Self { features: self.features, values })
    }
}

/// Points with one finite label each. Labels for classification are 0 and 1.
#[derive(Clone, Debug, PartialEq)]
pub struct Labelled {
    points: Points,
    labels: Vec<f64>,
}

impl Labelled {
    /// Pairs each point with its label.
    ///
    /// # Errors
    /// If the lengths differ or a label is not finite.
    pub fn new(points: Points, labels: Vec<f64>) -> Result<Self> {
        check::length("labels", points.rows(), labels.len())?;
        check::finite("labels", &labels)?;
        Ok(Self { points, labels })
    }

    /// The points.
    #[must_use]
    pub fn points(&self) -> &Points {
        &self.points
    }

    /// The labels.
    #[must_use]
    pub fn labels(&self) -> &[f64] {
        &self.labels
    }

    /// The labels, checked against a range.
    ///
    /// # Errors
    /// [`Error::OutOfRange`](crate::Error::OutOfRange) for the first label outside it.
    pub fn labels_within(&self, range: Range) -> Result<&[f64]> {
        range.check("labels", 0, &self.labels).map(|()| self.labels())
    }

    /// The labels 0 and 1 as the signs −1 and 1.
    ///
    /// # Errors
    /// [`Error::Parameter`](crate::Error::Parameter) for any other label.
    pub fn label_signs(&self) -> Result<Vec<f64>> {
        let sign = |&label: &f64| {
            check::parameter("a label", label, label == 0.0 || label == 1.0, "0 or 1")
                .map(|label| 2.0 * label - 1.0)
        };
        self.labels.iter().map(sign).collect()
    }
}

impl Sample for Labelled {
    fn rows(&self) -> usize {
        self.labels.len()
    }

    fn select(&self, rows: &[usize]) -> Result<Self> {
        let points = self.points.select(rows)?;
        Ok(Self { points, labels: rows.iter().map(|&row| self.labels[row]).collect() })
    }
}
