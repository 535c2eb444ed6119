//! Newton's method for the best mixture of a few functions under a power loss.

use rayon::prelude::*;

use super::cholesky::Cholesky;
use super::simd::{add_scaled, dot};
use super::{Gram, Kernel};
use crate::{Points, Result};

/// The fewest values that are worth a thread.
pub(super) const GRAIN: usize = 1 << 15;

/// The inner product of each of `columns` with `weights`.
pub(super) fn weighted_sums(columns: &[Vec<f64>], weights: &[f64]) -> Vec<f64> {
    columns.par_iter().with_min_len(GRAIN / weights.len() + 1).map(|column| dot(column, weights)).collect()
}

/// The loss `(r² + smoothing²)^(q/2)` of a residual `r`. Smoothing keeps its curvature finite.
#[derive(Clone, Copy)]
pub(super) struct Smoothed {
    pub(super) q: f64,
    pub(super) smoothing: f64,
}

impl Smoothed {
    /// The first two derivatives.
    pub(super) fn derivatives(self, residual: f64) -> (f64, f64) {
        if self.q == 2.0 {
            return (2.0 * residual, 2.0);
        }
        let square = (residual * residual + self.smoothing * self.smoothing).max(1e-200);
        let factor =
            if self.q == 1.0 { square.sqrt().recip() } else { self.q * square.powf(0.5 * self.q - 1.0) };
        (factor * residual, factor * (1.0 + (self.q - 2.0) * residual * residual / square).max(0.0))
    }

    /// The step up to `longest` that minimises the loss along `direction`, or nearly.
    fn line_search(self, residuals: &[f64], direction: &[f64], longest: f64) -> f64 {
        let slopes = |step: f64| {
            residuals.iter().zip(direction).fold((0.0, 0.0), |(first, second), (residual, rate)| {
                let (slope, curvature) = self.derivatives(residual + step * rate);
                (first + slope * rate, second + curvature * rate * rate)
            })
        };
        let (initial, mut curvature) = slopes(0.0);
        let (mut low, mut high, mut step, mut slope) = (0.0, None, 0.0, initial);
        for _ in 0..if initial < 0.0 { 60 } else { 0 } {
            let newton = step - slope / curvature;
            step = match high {
                None => newton.min(longest),
                Some(high) if low < newton && newton < high => newton,
                Some(high) => f64::midpoint(low, high),
            };
            (slope, curvature) = slopes(step);
            if slope.abs() <= -0.01 * initial || (slope < 0.0 && step == longest) {
                return step;
            }
            if slope < 0.0 { low = step } else { high = Some(step) }
        }
        low
    }
}

/// A mixture of functions, each known by its residuals and a tag.
pub(super) struct Simplex<T> {
    pub(super) loss: Smoothed,
    pub(super) tags: Vec<T>,
    pub(super) shares: Vec<f64>,
    /// Those of the mixture.
    pub(super) residuals: Vec<f64>,
    corners: Vec<Vec<f64>>,
    /// The curvature at each row, as it was when `factor` was last rebuilt.
    curvature: Vec<f64>,
    /// Added to every entry of the Hessian. It changes no step that keeps the shares' sum.
    lift: f64,
    factor: Cholesky,
}

impl<T> Simplex<T> {
    pub(super) fn new(loss: Smoothed, tag: T, residuals: Vec<f64>) -> Result<Self> {
        let (tags, shares, corners) = (vec![tag], vec![1.0], vec![residuals.clone()]);
        let (curvature, factor) = (Vec::new(), Cholesky::default());
        let mut simplex = Self { loss, tags, shares, residuals, corners, curvature, lift: 0.0, factor };
        simplex.rebuild()?;
        Ok(simplex)
    }

    /// The derivative of the loss at each row.
    pub(super) fn slopes(&self) -> Vec<f64> {
        self.residuals.iter().map(|&residual| self.loss.derivatives(residual).0).collect()
    }

    /// Moves towards one more function as far as that helps.
    pub(super) fn add(&mut self, tag: T, corner: Vec<f64>) {
        let direction: Vec<f64> = corner.iter().zip(&self.residuals).map(|(to, from)| to - from).collect();
        let step = self.loss.line_search(&self.residuals, &direction, 1.0);
        self.shares.iter_mut().for_each(|share| *share *= 1.0 - step);
        add_scaled(&mut self.residuals, step, &direction);
        if let Some(known) = self.corners.iter().position(|known| *known == corner) {
            self.shares[known] += step;
        } else {
            let weighted: Vec<f64> = corner.iter().zip(&self.curvature).map(|(a, b)| a * b).collect();
            self.corners.push(corner);
            self.extend_factor(weighted_sums(&self.corners, &weighted));
            self.tags.push(tag);
            self.shares.push(step);
        }
        self.prune();
    }

    /// Takes the last row of the Hessian into the factor.
    fn extend_factor(&mut self, mut row: Vec<f64>) {
        row.iter_mut().for_each(|entry| *entry += self.lift);
        if let Some((&mut diagonal, reduced)) = row.split_last_mut() {
            self.factor.forward(reduced);
            self.factor.push(reduced, (diagonal - dot(reduced, reduced)).max(1e-13 * diagonal));
        }
    }

    fn rebuild(&mut self) -> Result<()> {
        self.curvature = self.residuals.iter().map(|&residual| self.loss.derivatives(residual).1).collect();
        let roots: Vec<f64> = self.curvature.iter().map(|curvature| curvature.sqrt()).collect();
        let mut weighted = Vec::with_capacity(roots.len() * self.corners.len());
        for corner in &self.corners {
            weighted.extend(corner.iter().zip(&roots).map(|(a, b)| a * b));
        }
        let hessian = Gram::new(Kernel::LINEAR, &Points::new(roots.len(), weighted)?)?;
        self.lift = (hessian.trace() / hessian.rows() as f64).max(1e-200);
        self.factor = Cholesky::default();
        for row in 0..hessian.rows() {
            self.extend_factor((0..=row).map(|column| hessian.entry(row, column)).collect());
        }
        Ok(())
    }

    fn prune(&mut self) {
        while let Some(index) = self.shares.iter().rposition(|&share| share <= 0.0) {
            self.tags.remove(index);
            self.shares.remove(index);
            self.corners.remove(index);
            self.factor.remove(&[index]);
        }
    }

    fn mix(&self, shares: &[f64]) -> Vec<f64> {
        const STRETCH: usize = 512;
        let (corners, mut out) = (&self.corners, vec![0.0; self.residuals.len()]);
        let together = GRAIN / (STRETCH * corners.len() + 1) + 1;
        out.par_chunks_mut(STRETCH).enumerate().with_min_len(together).for_each(|(stretch, out)| {
            for (corner, &share) in corners.iter().zip(shares) {
                add_scaled(out, share, &corner[stretch * STRETCH..]);
            }
        });
        out
    }

    /// Rebalances the shares until no function's derivative is more than `slack` below the mixture's.
    /// Functions whose share reaches 0 are dropped.
    pub(super) fn rebalance(&mut self, slack: f64) -> Result<()> {
        for attempt in 0..30 {
            let slopes = self.slopes();
            let level = dot(&slopes, &self.residuals);
            let mut change = weighted_sums(&self.corners, &slopes);
            change.iter_mut().for_each(|sum| *sum = level - *sum);
            if change.iter().all(|&descent| descent <= slack) {
                break;
            }
            // The old curvature often serves for a step or two.
            if self.loss.q != 2.0 && attempt % 3 == 2 {
                self.rebuild()?;
            }
            let mut ones = vec![1.0; change.len()];
            self.factor.solve(&mut change);
            self.factor.solve(&mut ones);
            let multiplier = change.iter().sum::<f64>() / ones.iter().sum::<f64>();
            add_scaled(&mut change, -multiplier, &ones);
            let room =
                |index: usize| (change[index] < 0.0).then(|| (-self.shares[index] / change[index], index));
            let Some((longest, first)) =
                (0..change.len()).filter_map(room).min_by(|a, b| a.0.total_cmp(&b.0))
            else {
                break;
            };
            let step = self.loss.line_search(&self.residuals, &self.mix(&change), longest);
            add_scaled(&mut self.shares, step, &change);
            if step == longest {
                self.shares[first] = 0.0;
            }
            self.prune();
            let total: f64 = self.shares.iter().sum();
            self.shares.iter_mut().for_each(|share| *share /= total);
            self.residuals = self.mix(&self.shares);
        }
        Ok(())
    }
}
