//! The hard-margin support vector machine.

use rademacher_concentration::check;

use super::cholesky::Cholesky;
use super::expansion::consistent_signs;
use super::kernel::Strips;
use super::simd::{add_scaled, dot};
use super::{Kernel, KernelClassifier};
use crate::{Error, Labelled, Learner, Points, Predictor, Result, Sample};

const METHOD: &str = "the hard-margin SVM";

const INSEPARABLE: Error = Error::NoSolution {
    method: METHOD,
    reason: "the kernel does not separate the labels by any usable margin: \
             scale the features, or use a narrower kernel, a bias or a learner that allows errors",
};

/// The largest `‖f‖² max k(x, x)`. Past it, rounding would decide the margins.
const MAX_SQUARED_NORM: f64 = 1e12;

/// The hard-margin support vector machine: the function of least norm with `y f(x) ≥ 1` on every row.
/// Any bias belongs in the kernel.
///
/// The dual active-set method of Goldfarb and Idnani (1983) solves it up to rounding, however badly
/// the kernel is conditioned, and proves when there is no solution. With k support rows it needs
/// 4k² bytes and no Gram matrix, and time of order k³ + n k d. A margin below 1e-6 of the largest
/// `sqrt k(x, x)` counts as none, and gives [`Error::NoSolution`].
///
/// ```
/// # use rademacher_classes::{Labelled, Learner, Points, Predictor, real::{Kernel, Svm}};
/// let sample = Labelled::new(Points::line(vec![0.0, 1.0, 3.0, 7.0])?, vec![0.0, 0.0, 1.0, 1.0])?;
/// let classifier = Svm::new(Kernel::LINEAR.with_bias(1.0)?).fit(&sample)?;
/// assert_eq!(classifier.support(), [1, 2]);
/// assert!((classifier.score().predict(&[5.0]) - 3.0).abs() < 1e-12); // x − 2
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Svm {
    kernel: Kernel,
    max_support: usize,
}

impl Svm {
    /// The machine that gives up, with [`Error::TooLarge`], once it holds over 4,000 support rows.
    #[must_use]
    pub fn new(kernel: Kernel) -> Self {
        Self { kernel, max_support: 4_000 }
    }

    /// The same with another limit. A low one quickly ends a fit that would not compress.
    #[must_use]
    pub fn with_max_support(self, max_support: usize) -> Self {
        Self { max_support, ..self }
    }

    /// Each round scores every row, then brings in a batch of the worst.
    fn solve(&self, points: &Points, signs: &[f64]) -> Result<KernelClassifier> {
        let diagonal = self.kernel.diagonal(points)?;
        let largest = diagonal.iter().copied().fold(0.0, f64::max);
        let mut active = Active { largest, ..Active::default() };
        let mut margins = vec![0.0; signs.len()];
        for _ in 0..1_000 {
            let tolerance = active.tolerance();
            let mut worst: Vec<usize> =
                (0..signs.len()).filter(|&row| margins[row] < 1.0 - tolerance).collect();
            worst.sort_by(|&a, &b| margins[a].total_cmp(&margins[b]));
            let mut held = vec![false; signs.len()];
            active.rows.iter().for_each(|&row| held[row] = true);
            let fresh = worst.into_iter().filter(|&row| !held[row]).take(32 + active.rows.len() / 4);
            let pool: Vec<usize> = active.rows.iter().copied().chain(fresh).collect();
            let strips = Strips::new(&points.select(&pool)?);
            // The kernel between one row and the pool, first in the pool's order and then by row.
            let (mut values, mut by_row) = (vec![0.0; strips.padded()], vec![0.0; signs.len()]);
            // A row that the earlier ones of its batch have mostly repaired is likely to leave again.
            let least = tolerance.max(0.9 * (1.0 - margins[pool[pool.len() - 1]]));
            let mut changed = false;
            for &row in &pool[active.rows.len()..] {
                self.kernel.fill([points.row(row)], &strips, &mut values);
                for (&other, value) in pool.iter().zip(&values) {
                    by_row[other] = signs[row] * signs[other] * value;
                }
                changed |= active.admit(row, &by_row, if changed { least } else { tolerance })?;
                check::at_most("support rows", active.rows.len() as u64, self.max_support as u64)?;
            }
            let terms =
                active.rows.iter().zip(&active.weights).map(|(&row, weight)| (row, signs[row] * weight));
            let norm = active.weights.iter().sum::<f64>().sqrt();
            let classifier = KernelClassifier::new(self.kernel, points, terms.collect(), norm)?;
            if !changed {
                return Ok(classifier);
            }
            margins = classifier.score().predict_all(points)?;
            margins.iter_mut().zip(signs).for_each(|(margin, sign)| *margin *= sign);
            active.refine(&margins);
        }
        Err(INSEPARABLE)
    }
}

impl Learner for Svm {
    type Predictor = KernelClassifier;

    fn fit(&self, sample: &Labelled) -> Result<KernelClassifier> {
        let (points, signs) = (sample.points(), consistent_signs(sample, METHOD)?);
        let (mut classifier, mut given) = (self.solve(points, &signs)?, signs.len());
        // Solve again on the support until it keeps every row. Learning from the support alone then
        // repeats the last computation exactly.
        while classifier.support().len() < given {
            let rows = classifier.support();
            let kept: Vec<f64> = rows.iter().map(|&row| signs[row]).collect();
            (given, classifier) = (rows.len(), self.solve(&points.select(rows)?, &kept)?.renumbered(rows));
        }
        let scores = classifier.score().predict_all(points)?;
        if scores.iter().zip(&signs).all(|(score, sign)| score * sign > 0.99) {
            Ok(classifier)
        } else {
            Err(INSEPARABLE)
        }
    }
}

/// The optimum under the constraints of some rows, each of which has margin 1.
#[derive(Default)]
struct Active {
    rows: Vec<usize>,
    /// The multipliers, all positive.
    weights: Vec<f64>,
    /// Of the matrix `yᵢ yⱼ k(xᵢ, xⱼ)` on those rows.
    factor: Cholesky,
    /// The dual objective: at most half the squared norm of any solution.
    objective: f64,
    /// The largest `k(x, x)`.
    largest: f64,
}

impl Active {
    /// How far below 1 a margin may be through rounding.
    fn tolerance(&self) -> f64 {
        (8.0 * f64::EPSILON * self.objective * self.largest).max(1e-9)
    }

    /// Raises the margin of `row` to 1 if it is over `least` below, releasing rows whose multipliers reach 0.
    /// `products` holds `y yⱼ k(x, xⱼ)` for `row` and every active row j.
    fn admit(&mut self, row: usize, products: &[f64], least: f64) -> Result<bool> {
        let column = |rows: &[usize]| rows.iter().map(|&other| products[other]).collect::<Vec<_>>();
        let mut shortfall = 1.0 - dot(&column(&self.rows), &self.weights);
        if shortfall <= least {
            return Ok(false);
        }
        let mut weight = 0.0;
        loop {
            let mut reduced = column(&self.rows);
            self.factor.forward(&mut reduced);
            let pivot = products[row] - dot(&reduced, &reduced);
            let pivot = if pivot > 1e-14 * products[row] { pivot } else { 0.0 };
            let mut direction = reduced.clone();
            self.factor.backward(&mut direction);
            let (mut step, mut released) = (shortfall / pivot, None);
            for (index, (weight, &rate)) in self.weights.iter().zip(&direction).enumerate() {
                if rate > 0.0 && weight / rate < step {
                    (step, released) = (weight.max(0.0) / rate, Some(index));
                }
            }
            self.objective += step * (shortfall - 0.5 * step * pivot);
            if !step.is_finite() || 2.0 * self.objective * self.largest > MAX_SQUARED_NORM {
                return Err(INSEPARABLE);
            }
            add_scaled(&mut self.weights, -step, &direction);
            weight += step;
            shortfall = (shortfall - step * pivot).max(f64::MIN_POSITIVE);
            let Some(index) = released else {
                self.rows.push(row);
                self.weights.push(weight);
                self.factor.push(&reduced, pivot);
                return Ok(true);
            };
            self.rows.remove(index);
            self.weights.remove(index);
            self.factor.remove(index);
        }
    }

    /// Corrects the drift of the active margins from 1, if that keeps every multiplier positive.
    fn refine(&mut self, margins: &[f64]) {
        let mut weights: Vec<f64> = self.rows.iter().map(|&row| 1.0 - margins[row]).collect();
        self.factor.solve(&mut weights);
        add_scaled(&mut weights, 1.0, &self.weights);
        if weights.iter().all(|&weight| weight > 0.0) {
            self.weights = weights;
        }
    }
}
