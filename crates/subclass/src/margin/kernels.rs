//! A kernel classifier, chosen by its margin bound.

use std::fmt;

use rademacher_classes::real::{Kernel, KernelBall, KernelFunction, KernelLeastSquares};
use rademacher_classes::{Labelled, Points, Predictor, Sample};
use rademacher_concentration::{Delta, Error, Guarantee, Range, Result, check};

use super::{KNOWN, MarginBound};
use crate::Certified;

/// Covers the rounding in a computed norm.
const NORM_SLACK: f64 = 1.0 + 1e-6;

/// The classifier that returns 1 where a score is above 0, and 0 elsewhere.
#[derive(Clone, Debug, PartialEq)]
pub struct Sign<P>(pub P);

impl<P: Predictor> Predictor for Sign<P> {
    fn features(&self) -> usize {
        self.0.features()
    }

    fn predict(&self, point: &[f64]) -> f64 {
        f64::from(self.0.predict(point) > 0.0)
    }

    fn predict_all(&self, points: &Points) -> Result<Vec<f64>> {
        Ok(self.0.predict_all(points)?.iter().map(|&score| f64::from(score > 0.0)).collect())
    }
}

impl<P: fmt::Display> fmt::Display for Sign<P> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "1 where this score is positive: {}", self.0)
    }
}

/// Fits least squares to the labels as signs, with each of the `kernels` and with norms 1, 2, 4, …, and
/// returns the classifier with the best [`MarginBound::kernel`].
///
/// The kernels must be Gaussian or Laplacian, and fixed before the data are seen, as must any scaling
/// of the features. They share δ equally. The norms cost nothing, since one bound covers them all.
/// One Gram matrix is held at a time.
///
/// # Errors
/// If there are no kernels, one is unbounded, a label is not 0 or 1, or as
/// [`KernelLeastSquares::fit_radii`].
///
/// ```
/// # use rademacher_classes::{Labelled, Points, real::Kernel};
/// # use rademacher_concentration::Delta;
/// let labels: Vec<f64> = (0..400).map(|row| f64::from(row % 2)).collect();
/// let sample = Labelled::new(Points::line(labels.clone())?, labels)?;
/// let kernels = [Kernel::gaussian(0.1)?, Kernel::gaussian(10.0)?];
/// let fit = rademacher_subclass::margin::kernel_classifier(&kernels, &sample, Delta::new(0.05)?)?;
/// // Both clusters have margin 1/√2.
/// assert!((fit.risk.value() - 0.224_19).abs() < 1e-5);
/// # Ok::<(), rademacher_subclass::Error>(())
/// ```
pub fn kernel_classifier(
    kernels: &[Kernel],
    sample: &Labelled,
    delta: Delta,
) -> Result<Certified<Sign<KernelFunction>>> {
    let (n, each) =
        (check::non_empty("rows", sample.rows())?, delta.split(check::non_empty("kernels", kernels.len())?));
    let signed = Labelled::new(sample.points().clone(), sample.label_signs()?)?;
    // Past a norm of √n/2 the penalty at margin 1 is already vacuous.
    let radii: Vec<f64> = (0..(n.ilog2() / 2).max(1)).map(|step| f64::from(1 << step.min(30))).collect();
    let mut best: Option<Certified<_>> = None;
    for &kernel in kernels {
        let learner = KernelLeastSquares::new(KernelBall::new(kernel, 1.0)?);
        let bound = MarginBound::kernel(n, kernel.largest_diagonal(f64::INFINITY), each)?;
        for fit in learner.fit_radii(&signed, &radii)? {
            let scores = fit.function.predict_all(sample.points())?;
            let norm = (fit.function.norm() * NORM_SLACK).max(1e-100);
            let rows = || scores.iter().zip(signed.labels());
            let margins: Vec<f64> = rows().map(|(score, sign)| score * sign / norm).collect();
            let errors = rows().filter(|&(&score, &sign)| (score > 0.0) != (sign > 0.0)).count();
            let (risk, training_loss) = (bound.risk(&margins)?.value(), errors as f64 / n.get() as f64);
            if best
                .as_ref()
                .is_none_or(|best| (risk, training_loss) < (best.risk.value(), best.training_loss))
            {
                let risk = Guarantee::upper(risk, delta, &KNOWN).within(Range::UNIT);
                best = Some(Certified { predictor: Sign(fit.function), training_loss, risk });
            }
        }
    }
    best.ok_or(Error::Empty { what: "kernels" })
}
