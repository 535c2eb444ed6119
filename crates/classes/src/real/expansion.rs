//! The functions that kernel learners return.

use std::fmt;
use std::sync::Arc;

use rademacher_concentration::check;
use rayon::prelude::*;

use super::kernel::{Kernel, Strips, four_rows};
use super::simd::dot;
use crate::{Error, Labelled, Points, Predictor, Result, Sample};

/// The real-valued function `Σ cᵢ k(xᵢ, ·) + b`.
#[derive(Clone, Debug, PartialEq)]
pub struct KernelFunction {
    pub(super) kernel: Kernel,
    pub(super) centres: Arc<Strips>,
    pub(super) coefficients: Vec<f64>,
    pub(super) offset: f64,
    pub(super) norm: f64,
}

impl KernelFunction {
    /// The function with one of the `coefficients` for each of the `centres`.
    ///
    /// # Errors
    /// Unless there is one finite coefficient for each centre and the offset is finite.
    pub fn new(kernel: Kernel, centres: &Points, coefficients: Vec<f64>, offset: f64) -> Result<Self> {
        check::length("coefficients", centres.rows(), coefficients.len())?;
        check::finite("coefficients", &coefficients)?;
        check::parameter("the offset", offset, true, "finite")?;
        let strips = Arc::new(Strips::new(centres));
        let plain = Self { kernel, centres: strips, coefficients, offset: 0.0, norm: 0.0 };
        let norm = dot(&plain.predict_all(centres)?, &plain.coefficients).max(0.0).sqrt();
        Ok(Self { offset, norm, ..plain })
    }

    /// The kernel.
    #[must_use]
    pub fn kernel(&self) -> Kernel {
        self.kernel
    }

    /// The `cᵢ`, in sample order.
    #[must_use]
    pub fn coefficients(&self) -> &[f64] {
        &self.coefficients
    }

    /// The offset `b`.
    #[must_use]
    pub fn offset(&self) -> f64 {
        self.offset
    }

    /// The norm of the function, less its offset, in the kernel's Hilbert space.
    #[must_use]
    pub fn norm(&self) -> f64 {
        self.norm
    }
}

impl Predictor for KernelFunction {
    fn features(&self) -> usize {
        self.centres.features()
    }

    fn predict(&self, point: &[f64]) -> f64 {
        dot(&self.kernel.row(point, &self.centres), &self.coefficients) + self.offset
    }

    fn predict_all(&self, points: &Points) -> Result<Vec<f64>> {
        check::length("features", self.features(), points.features())?;
        self.kernel.diagonal(points)?;
        let width = self.centres.padded();
        let mut values = vec![0.0; points.rows()];
        values.par_chunks_mut(4).enumerate().with_min_len(64).for_each_init(
            || vec![0.0; 4 * width],
            |rows, (group, values)| {
                self.kernel.fill(
                    four_rows(points.as_slice(), points.features(), 4 * group),
                    &self.centres,
                    rows,
                );
                for (value, row) in values.iter_mut().zip(rows.chunks_exact(width)) {
                    *value = dot(row, &self.coefficients) + self.offset;
                }
            },
        );
        Ok(values)
    }
}

impl fmt::Display for KernelFunction {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, on {} rows, with norm {:.4}", self.kernel, self.coefficients.len(), self.norm)?;
        if self.offset == 0.0 { Ok(()) } else { write!(f, " and offset {:.4}", self.offset) }
    }
}

/// The classifier that returns 1 where a kernel function is above 0, and 0 elsewhere.
#[derive(Clone, Debug, PartialEq)]
pub struct KernelClassifier {
    score: KernelFunction,
    support: Vec<usize>,
}

impl KernelClassifier {
    /// From the coefficients of some rows of `points`, in any order.
    pub(super) fn new(
        kernel: Kernel,
        points: &Points,
        mut terms: Vec<(usize, f64)>,
        norm: f64,
    ) -> Result<Self> {
        terms.sort_unstable_by_key(|&(row, _)| row);
        let (support, coefficients): (Vec<usize>, Vec<f64>) = terms.into_iter().unzip();
        let centres = Arc::new(Strips::new(&points.select(&support)?));
        Ok(Self { score: KernelFunction { kernel, centres, coefficients, offset: 0.0, norm }, support })
    }

    /// The same classifier, learned from the given rows of a larger sample.
    pub(super) fn renumbered(self, rows: &[usize]) -> Self {
        Self { support: self.support.iter().map(|&index| rows[index]).collect(), ..self }
    }

    /// The real-valued function, with its norm and one coefficient for each support row.
    #[must_use]
    pub fn score(&self) -> &KernelFunction {
        &self.score
    }

    /// The rows that the classifier is built from, in sample order. Learning from these alone gives
    /// the same [`score`](Self::score), bit for bit.
    #[must_use]
    pub fn support(&self) -> &[usize] {
        &self.support
    }
}

impl Predictor for KernelClassifier {
    fn features(&self) -> usize {
        self.score.features()
    }

    fn predict(&self, point: &[f64]) -> f64 {
        f64::from(self.score.predict(point) > 0.0)
    }

    fn predict_all(&self, points: &Points) -> Result<Vec<f64>> {
        Ok(self.score.predict_all(points)?.into_iter().map(|score| f64::from(score > 0.0)).collect())
    }
}

impl fmt::Display for KernelClassifier {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the sign of a score: {}", self.score)
    }
}

/// The labels as signs, unless two equal points differ in label, which no function can separate.
pub(super) fn consistent_signs(sample: &Labelled, method: &'static str) -> Result<Vec<f64>> {
    let (signs, points) = (sample.label_signs()?, sample.points());
    let mut order: Vec<usize> = (0..sample.rows()).collect();
    // Points are finite, so every two are ordered.
    order.sort_unstable_by(|&a, &b| points.row(a).partial_cmp(points.row(b)).unwrap_or(a.cmp(&b)));
    if order.array_windows().any(|&[a, b]| signs[a] != signs[b] && points.row(a) == points.row(b)) {
        let reason = "two equal points have different labels: use a learner that allows errors";
        return Err(Error::NoSolution { method, reason });
    }
    Ok(signs)
}
