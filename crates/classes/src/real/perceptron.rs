//! The kernel perceptron.

use super::expansion::consistent_signs;
use super::kernel::Strips;
use super::simd::{add_scaled, dot};
use super::{Kernel, KernelClassifier};
use crate::{Error, Labelled, Learner, Result};

/// The most kernel values kept between updates: 256 MB.
const CACHED_VALUES: usize = 1 << 25;

/// The kernel perceptron, cycled through the rows in sample order until it makes no mistake. A score
/// of 0 is a mistake. Any bias belongs in the kernel.
///
/// Its support is the rows that ever caused an update, and deleting any other rows changes nothing:
/// it is a stable compression scheme. An update costs n, or n d for the first on a row.
///
/// ```
/// # use rademacher_classes::{Labelled, Learner, Points, Predictor, real::{Kernel, Perceptron}};
/// let sample = Labelled::new(Points::line(vec![1.0, 2.0, -1.0])?, vec![1.0, 1.0, 0.0])?;
/// let classifier = Perceptron::new(Kernel::LINEAR).fit(&sample)?;
/// assert_eq!((classifier.support(), classifier.predict(&[-3.0])), (&[0][..], 0.0));
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Perceptron {
    pub(super) kernel: Kernel,
    pub(super) max_updates: u64,
}

impl Perceptron {
    /// The perceptron that gives up, with [`Error::NoSolution`], after 200,000 updates. Points of norm
    /// at most R and margin γ need `(R/γ)²` at most.
    #[must_use]
    pub fn new(kernel: Kernel) -> Self {
        Self { kernel, max_updates: 200_000 }
    }
}

impl Learner for Perceptron {
    type Predictor = KernelClassifier;

    fn fit(&self, sample: &Labelled) -> Result<KernelClassifier> {
        let (points, method) = (sample.points(), "the perceptron");
        let signs = consistent_signs(sample, method)?;
        self.kernel.diagonal(points)?;
        let (rows, strips) = (signs.len(), Strips::new(points));
        let (mut scores, mut coefficients) = (vec![0.0; rows], vec![0.0; rows]);
        let (mut cache, mut room) = (vec![Vec::new(); rows], CACHED_VALUES / strips.padded());
        let (mut next, mut updates) = (0, 0);
        while let Some(row) = (next..rows).chain(0..next).find(|&row| signs[row] * scores[row] <= 0.0) {
            if updates == self.max_updates {
                let reason = "it still errs after its last update: use a richer kernel, or the SVM";
                return Err(Error::NoSolution { method, reason });
            }
            let fresh = cache[row].is_empty();
            if fresh {
                cache[row] = self.kernel.row(points.row(row), &strips);
            }
            add_scaled(&mut scores, signs[row], &cache[row]);
            coefficients[row] += signs[row];
            if fresh && room == 0 {
                cache[row] = Vec::new();
            } else if fresh {
                room -= 1;
            }
            (next, updates) = (row + 1, updates + 1);
        }
        let terms: Vec<_> = coefficients.into_iter().enumerate().filter(|&(_, c)| c != 0.0).collect();
        let (kept, scores): (Vec<f64>, Vec<f64>) = terms.iter().map(|&(row, c)| (c, scores[row])).unzip();
        KernelClassifier::new(self.kernel, points, terms, dot(&kept, &scores).sqrt())
    }
}
