//! The hard-margin support vector machine.

use rademacher_concentration::check;

use super::active::{Active, INSEPARABLE, METHOD};
use super::expansion::consistent_signs;
use super::{Kernel, KernelClassifier, in_pool};
use crate::{Labelled, Learner, Points, Predictor, Result, Sample};

/// The hard-margin support vector machine: the function of least norm with `y f(x) ≥ 1` on every row.
/// Any bias belongs in the kernel.
///
/// The dual active-set method of Goldfarb and Idnani (1983) solves it up to rounding, however badly
/// the kernel is conditioned, and proves when there is no solution. Rows enter in batches wherever
/// that works. With k support rows it needs no Gram matrix, memory of order k², and time of order
/// k³ + n k d. A margin below 1e-6 of the largest `sqrt k(x, x)` counts as none, and gives
/// [`Error::NoSolution`](crate::Error::NoSolution).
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
    pub(super) kernel: Kernel,
    pub(super) max_support: usize,
}

impl Svm {
    /// The machine that gives up, with [`Error::TooLarge`](crate::Error::TooLarge), once it holds over 4,000 support rows.
    #[must_use]
    pub fn new(kernel: Kernel) -> Self {
        Self { kernel, max_support: 4_000 }
    }

    /// Each round scores every row, then brings in a batch of the worst.
    fn solve(&self, points: &Points, signs: &[f64]) -> Result<KernelClassifier> {
        let mut active = Active::new(self.kernel, points, signs)?;
        let mut margins = vec![0.0; signs.len()];
        for _ in 0..1_000 {
            let enough = 1.0 - active.tolerance();
            active.rows.iter().for_each(|&row| margins[row] = 1.0);
            let mut fresh: Vec<usize> = (0..signs.len()).filter(|&row| margins[row] < enough).collect();
            fresh.sort_by(|&a, &b| margins[a].total_cmp(&margins[b]));
            fresh.truncate(32 + active.rows.len() / 2);
            let changed = match fresh.last() {
                // A row that the earlier ones of its batch have mostly repaired is likely to leave again.
                Some(&last) => active.leap(&fresh)? || active.walk(&fresh, 0.9 * (1.0 - margins[last]))?,
                None => false,
            };
            check::at_most("support rows", active.rows.len() as u64, self.max_support as u64)?;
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
        let solve = |points: &Points, signs: &[f64]| in_pool(signs.len() > 256, || self.solve(points, signs));
        let (mut classifier, mut given) = (solve(points, &signs)?, signs.len());
        // Solve again on the support until it keeps every row. Learning from the support alone then
        // repeats the last computation exactly.
        while classifier.support().len() < given {
            let rows = classifier.support();
            let kept: Vec<f64> = rows.iter().map(|&row| signs[row]).collect();
            (given, classifier) = (rows.len(), solve(&points.select(rows)?, &kept)?.renumbered(rows));
        }
        let scores = classifier.score().predict_all(points)?;
        if scores.iter().zip(&signs).all(|(score, sign)| score * sign > 0.99) {
            Ok(classifier)
        } else {
            Err(INSEPARABLE)
        }
    }
}
