//! Minimising a power loss over a convex hull.

use std::fmt;

use rademacher_concentration::check;
use rayon::prelude::*;

use super::extent::{conjugate, norm};
use super::simd::{add_scaled, dot};
use super::simplex::{GRAIN, Simplex, Smoothed, weighted_sums};
use super::{Minimizer, in_pool};
use crate::{Labelled, Learner, Points, Predictor, Projection, Range, Result, Sample};

/// Minimises the mean of `|f(x) − y|^q` over the convex hull of a class, by the fully corrective
/// Frank–Wolfe method: each round asks the class for one function, and rebalances all that it holds.
///
/// It stops when the duality gap is within the tolerance, when it can do no better, or after 2,000
/// rounds, and reports the gap reached. With k functions in the mixture it needs 8nk bytes.
///
/// ```
/// # use rademacher_classes::{Class, Points, Range, real::{HullSolver, Monotone}};
/// // Isotonic regression pools the two labels that are out of order.
/// let (class, points) = (Monotone::new(Range::UNIT), Points::line(vec![1.0, 2.0, 3.0])?);
/// let fit = HullSolver::new(2.0, 1e-12)?.on_projection(&*class.project(&points)?, &[0.1, 0.8, 0.4])?;
/// assert!((fit.function[1] - 0.6).abs() < 1e-9 && fit.gap <= 1e-12);
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct HullSolver {
    pub(super) q: f64,
    pub(super) tolerance: f64,
    pub(super) max_rounds: usize,
}

impl HullSolver {
    /// The solver that aims at a gap of `tolerance` in the mean loss, in at most 2,000 rounds.
    ///
    /// # Errors
    /// Unless `q` is from 1 to 16 and the tolerance is above 0.
    pub fn new(q: f64, tolerance: f64) -> Result<Self> {
        check::parameter("the power q of the loss", q, (1.0..=16.0).contains(&q), "from 1 to 16")?;
        Ok(Self { q, tolerance: check::positive("the tolerance", tolerance)?, max_rounds: 2_000 })
    }

    /// The values on the sample of the best mixture of any class. If its suprema are only bracketed,
    /// the gap includes their width.
    ///
    /// # Errors
    /// Unless there is one finite label for each row, and the loss stays below 1e100.
    pub fn on_projection(&self, class: &dyn Projection, labels: &[f64]) -> Result<Minimizer<Vec<f64>>> {
        check::length("labels", class.rows(), labels.len())?;
        check::finite("labels", labels)?;
        let Minimizer { function: mut simplex, loss, gap } = self.run(labels, |weights| {
            let mut values = vec![0.0; labels.len()];
            let bracket = class.maximize(weights, Some(&mut values));
            Ok(((), values, bracket.upper - bracket.lower))
        })?;
        add_scaled(&mut simplex.residuals, 1.0, labels);
        Ok(Minimizer { function: simplex.residuals, loss, gap })
    }

    /// The best mixture of a class given by its `oracle`, which takes one weight for each row and
    /// returns a member that maximises `Σ wᵢ f(xᵢ)`. The gap is valid only if it does.
    ///
    /// # Errors
    /// If the oracle fails, a prediction is not finite, or the loss reaches 1e100.
    pub fn with_oracle<P: Predictor>(
        &self,
        sample: &Labelled,
        mut oracle: impl FnMut(&[f64]) -> Result<P>,
    ) -> Result<Minimizer<Mixture<P>>> {
        let solution = self.run(sample.labels(), |weights| {
            let member = oracle(weights)?;
            let values = member.predict_all(sample.points())?;
            Ok((member, values, 0.0))
        })?;
        Ok(mixture(solution))
    }

    /// `oracle` returns a tag, a member's values, and how far that member may be from the best.
    fn run<T>(
        &self,
        labels: &[f64],
        mut oracle: impl FnMut(&[f64]) -> Result<(T, Vec<f64>, f64)>,
    ) -> Result<Minimizer<Simplex<T>>> {
        let (q, rows) = (self.q, labels.len() as f64);
        let allowed = Range::new(-1e100_f64.powf(1.0 / q), 1e100_f64.powf(1.0 / q))?;
        let mut corner = |weights: &[f64]| {
            let (tag, mut values, width) = oracle(weights)?;
            add_scaled(&mut values, -1.0, labels);
            allowed.check("predictions less their labels", 0, &values).map(|()| (tag, values, width))
        };
        let (tag, residuals, _) = corner(labels)?;
        let smoothing = if q < 2.0 { norm(1.0, residuals.iter().copied()) / rows } else { 0.0 };
        let mut simplex = Simplex::new(Smoothed { q, smoothing }, tag, residuals)?;
        let (mut floor, mut best_gap, mut stalled, mut round) = (0.0_f64, f64::INFINITY, 0, 0);
        loop {
            let loss = norm(q, simplex.residuals.iter().copied()).powf(q) / rows;
            let weights: Vec<f64> = simplex.slopes().iter().map(|slope| -slope).collect();
            let (tag, residuals, width) = corner(&weights)?;
            // Young's inequality: |r|^q ≥ −w r − (q − 1) |w/q|^(q/(q−1)), and |w| ≤ 1 if q = 1.
            let dual = conjugate(q);
            let penalty =
                if q > 1.0 { (q - 1.0) * (norm(dual, weights.iter().copied()) / q).powf(dual) } else { 0.0 };
            let (here, there) = (dot(&weights, &simplex.residuals), dot(&weights, &residuals));
            floor = floor.max(-(there + width + penalty) / rows);
            let gap = (loss - floor).max(0.0);
            (best_gap, stalled) = if gap < best_gap { (gap, 0) } else { (best_gap, stalled + 1) };
            if gap <= self.tolerance || round == self.max_rounds || stalled == 50 {
                return Ok(Minimizer { function: simplex, loss, gap });
            }
            let (descent, cost_of_smoothing) = (there - here, rows * loss + here + penalty);
            simplex.add(tag, residuals);
            if descent < cost_of_smoothing && cost_of_smoothing > 0.25 * rows * self.tolerance {
                simplex.loss.smoothing *= 0.25;
            }
            simplex.rebalance(0.25 * descent.max(rows * self.tolerance))?;
            round += 1;
        }
    }
}

fn mixture<P>(solution: Minimizer<Simplex<P>>) -> Minimizer<Mixture<P>> {
    let Minimizer { function: simplex, loss, gap } = solution;
    Minimizer {
        function: Mixture { terms: simplex.shares.into_iter().zip(simplex.tags).collect() },
        loss,
        gap,
    }
}

/// A convex combination of predictors.
#[derive(Clone, Debug, PartialEq)]
pub struct Mixture<P> {
    terms: Vec<(f64, P)>,
}

impl<P> Mixture<P> {
    /// Each share with its predictor. The shares are above 0 and add up to 1.
    #[must_use]
    pub fn terms(&self) -> &[(f64, P)] {
        &self.terms
    }
}

impl<P: Predictor> Predictor for Mixture<P> {
    fn features(&self) -> usize {
        self.terms[0].1.features()
    }

    fn predict(&self, point: &[f64]) -> f64 {
        self.terms.iter().map(|(share, member)| share * member.predict(point)).sum()
    }

    fn predict_all(&self, points: &Points) -> Result<Vec<f64>> {
        let mut values = vec![0.0; points.rows()];
        for (share, member) in &self.terms {
            add_scaled(&mut values, *share, &member.predict_all(points)?);
        }
        Ok(values)
    }
}

impl<P: fmt::Display> fmt::Display for Mixture<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, (share, member)) in self.terms.iter().enumerate() {
            write!(f, "{}{share:.4} × ({member})", if index > 0 { " + " } else { "" })?;
        }
        Ok(())
    }
}

/// Learns the best mixture of some predictors fixed in advance, with a [`HullSolver`].
#[derive(Clone, Debug, PartialEq)]
pub struct HullLearner<P> {
    members: Vec<P>,
    solver: HullSolver,
}

impl<P> HullLearner<P> {
    /// The learner over the convex hull of `members`.
    ///
    /// # Errors
    /// If there are none.
    pub fn new(members: Vec<P>, solver: HullSolver) -> Result<Self> {
        check::non_empty("predictors", members.len())?;
        Ok(Self { members, solver })
    }
}

impl<P: Predictor + Clone> Learner for HullLearner<P> {
    type Predictor = Minimizer<Mixture<P>>;

    fn fit(&self, sample: &Labelled) -> Result<Self::Predictor> {
        let column = |member: &P| {
            let values = member.predict_all(sample.points())?;
            check::finite("predictions", &values).map(|()| values)
        };
        let solution = in_pool(self.members.len() * sample.rows() > GRAIN, || {
            let members = self.members.par_iter().with_min_len(GRAIN / 8 / sample.rows() + 1);
            let columns: Vec<_> = members.map(column).collect();
            let columns = columns.into_iter().collect::<Result<Vec<_>>>()?;
            self.solver.run(sample.labels(), |weights| {
                let sums = weighted_sums(&columns, weights);
                let best = (0..sums.len()).max_by(|&a, &b| sums[a].total_cmp(&sums[b])).unwrap_or(0);
                Ok((self.members[best].clone(), columns[best].clone(), 0.0))
            })
        })?;
        Ok(mixture(solution))
    }
}
