//! Least squares over a ball of a reproducing kernel Hilbert space.

use std::sync::Arc;

use rademacher_concentration::{check, search};

use super::extent::norm;
use super::kernel::Strips;
use super::lanczos::Lanczos;
use super::simd::{add_scaled, dot};
use super::{Gram, KernelBall, KernelFunction, Minimizer};
use crate::{Labelled, Learner, Range, Result};

/// The most products with the Gram matrix in one search.
const MAX_STEPS: usize = 1_000;

/// The gap aimed at, as a share of the mean squared label.
const TOLERANCE: f64 = 1e-12;

/// Minimises the mean of `(f(x) − y)²` over a [`KernelBall`], offset included.
///
/// It stores one Gram matrix and multiplies by it at most 1,000 times, fewer for a smaller radius.
/// The gap aimed at is 1e-12 of the mean squared label. Read the gap that is reported: it can be far
/// larger when the radius is so large that the fit nearly interpolates, or is not constrained at all.
///
/// ```
/// # use rademacher_classes::{Labelled, Learner, Points, Predictor};
/// # use rademacher_classes::real::{Kernel, KernelBall, KernelLeastSquares};
/// // The labels have slope 3, but the ball allows only 2.
/// let sample = Labelled::new(Points::line(vec![-1.0, 1.0])?, vec![-3.0, 3.0])?;
/// let fit = KernelLeastSquares::new(KernelBall::on_inputs(Kernel::LINEAR, 2.0, 1.0)?).fit(&sample)?;
/// assert!((fit.predict(&[0.5]) - 1.0).abs() < 1e-12 && fit.gap < 1e-12);
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KernelLeastSquares {
    ball: KernelBall,
}

impl KernelLeastSquares {
    /// The learner for `ball`.
    #[must_use]
    pub fn new(ball: KernelBall) -> Self {
        Self { ball }
    }

    /// The minimiser with each of `radii` in place of the ball's own. All of them share one Gram
    /// matrix and one search, so together they cost little more than the largest alone.
    ///
    /// # Errors
    /// If there are no radii, one is not between 1e-100 and 1e100, a label is past 1e100 in size, a
    /// point is past the ball's bound on the inputs, or as for [`Gram::new`].
    pub fn fit_radii(&self, sample: &Labelled, radii: &[f64]) -> Result<Vec<Minimizer<KernelFunction>>> {
        check::non_empty("radii", radii.len())?;
        for &radius in radii {
            check::parameter(
                "a radius",
                radius,
                (1e-100..=1e100).contains(&radius),
                "between 1e-100 and 1e100",
            )?;
        }
        let labels = sample.labels_within(Range::new(-1e100, 1e100)?)?;
        let gram = self.ball.gram(sample.points())?;
        // The search works in units of the largest label.
        let unit = norm(f64::INFINITY, labels.iter().copied()).max(1e-100);
        let mut search =
            Search::new(&gram, labels.iter().map(|y| y / unit).collect(), self.ball.offset() / unit);
        let centres = Arc::new(Strips::new(sample.points()));
        let fit = |&radius: &f64| {
            let (coefficients, offset) = search.solve(radius / unit);
            let Minimizer { function: (coefficients, length), loss, gap } =
                search.certify(coefficients, offset, radius / unit);
            let function = KernelFunction {
                kernel: self.ball.kernel(),
                centres: Arc::clone(&centres),
                coefficients: coefficients.iter().map(|coefficient| unit * coefficient).collect(),
                offset: (unit * offset).clamp(-self.ball.offset(), self.ball.offset()),
                norm: radius.min(unit * length),
            };
            Minimizer { function, loss: unit * unit * loss, gap: unit * unit * gap }
        };
        Ok(radii.iter().map(fit).collect())
    }
}

impl Learner for KernelLeastSquares {
    type Predictor = Minimizer<KernelFunction>;

    fn fit(&self, sample: &Labelled) -> Result<Self::Predictor> {
        Ok(self.fit_radii(sample, &[self.ball.radius()])?.swap_remove(0))
    }
}

/// Ridge regression in a Krylov space, which is the same for every ridge.
struct Search<'a> {
    gram: &'a Gram,
    labels: Vec<f64>,
    largest_offset: f64,
    space: Lanczos<'a>,
}

impl<'a> Search<'a> {
    fn new(gram: &'a Gram, labels: Vec<f64>, largest_offset: f64) -> Self {
        let ones = (largest_offset > 0.0).then(|| vec![1.0; labels.len()]);
        let space = Lanczos::new(gram, ones.into_iter().chain([labels.clone()]));
        Self { gram, labels, largest_offset, space }
    }

    /// The coefficients and the offset for one radius, in a space grown as far as that needs.
    fn solve(&mut self, radius: f64) -> (Vec<f64>, f64) {
        let (rows, trace, squares) = (self.labels.len(), self.gram.trace(), dot(&self.labels, &self.labels));
        if squares == 0.0 {
            return (vec![0.0; rows], 0.0);
        }
        // Past `heaviest` the norm is within the radius. Below `lightest` rounding would swamp it.
        let heaviest = (trace * squares).sqrt() / radius;
        let lightest = (1e-6 * heaviest / (rows as f64).sqrt()).max(1e-14 * trace).max(1e-140);
        loop {
            let labels = self.space.coordinates(&self.labels);
            let ones = self.space.coordinates(&vec![1.0; rows]);
            let penalized = |ridge: f64| {
                let (mut solution, mut offset) = (self.space.solve(ridge, &labels), 0.0);
                if self.largest_offset > 0.0 {
                    let constant = self.space.solve(ridge, &ones);
                    let free = dot(&ones, &solution) / dot(&ones, &constant);
                    offset = free.clamp(-self.largest_offset, self.largest_offset);
                    add_scaled(&mut solution, -offset, &constant);
                }
                (solution, offset)
            };
            let ridge = search::bisect(heaviest.max(lightest), lightest, |ridge| {
                let (solution, _) = penalized(ridge);
                dot(&solution, &self.space.image(&solution)) <= radius * radius
            });
            let (solution, offset) = penalized(ridge);
            let outside = &self.space.image(&solution)[solution.len()..];
            let converged = dot(outside, outside) <= TOLERANCE * squares;
            if converged || !self.space.grow(MAX_STEPS) {
                return (self.space.vector(&solution), offset);
            }
        }
    }

    /// Shrinks the coefficients into the ball if rounding left them outside, and measures their norm,
    /// loss and gap with the Gram matrix itself.
    fn certify(&self, mut coefficients: Vec<f64>, offset: f64, radius: f64) -> Minimizer<(Vec<f64>, f64)> {
        let image = self.gram.times(&coefficients);
        let form = dot(&coefficients, &image).max(0.0);
        let shrink = (radius / form.sqrt()).min(1.0);
        let residuals: Vec<f64> =
            self.labels.iter().zip(&image).map(|(y, g)| y - shrink * g - offset).collect();
        let loss = dot(&residuals, &residuals) / residuals.len() as f64;
        // At the optimum these two directions agree. Short of it, either may give the better floor.
        let residual_form = dot(&residuals, &self.gram.times(&residuals)).max(0.0);
        let floor =
            self.floor(&coefficients, form, radius).max(self.floor(&residuals, residual_form, radius));
        coefficients.iter_mut().for_each(|coefficient| *coefficient *= shrink);
        Minimizer { function: (coefficients, shrink * form.sqrt()), loss, gap: (loss - floor).max(0.0) }
    }

    /// A lower bound on every member's mean loss: along the `direction` u, whose `form` is `u'Ku`, the
    /// labels lie at least this far beyond the whole class.
    fn floor(&self, direction: &[f64], form: f64, radius: f64) -> f64 {
        let supremum = radius * (form + self.gram.form_rounding(direction.iter().copied())).sqrt()
            + self.largest_offset * direction.iter().sum::<f64>().abs();
        let beyond = dot(direction, &self.labels) - supremum;
        if beyond > 0.0 {
            (beyond / norm(2.0, direction.iter().copied())).powi(2) / direction.len() as f64
        } else {
            0.0
        }
    }
}
