//! The active set of the hard-margin support vector machine, and the steps that improve it.

use rayon::prelude::*;

use super::Kernel;
use super::cholesky::Cholesky;
use super::kernel::{Strips, four_rows};
use super::simd::{LANES, Lanes, add_scaled, dot};
use crate::{Error, Points, Result, Sample};

pub(super) const METHOD: &str = "the hard-margin SVM";

pub(super) const INSEPARABLE: Error = Error::NoSolution {
    method: METHOD,
    reason: "the kernel does not separate the labels by any usable margin: \
             scale the features, or use a narrower kernel, a bias or a learner that allows errors",
};

/// The largest `‖f‖² max k(x, x)`. Past it, rounding would decide the margins.
const MAX_SQUARED_NORM: f64 = 1e12;

/// The optimum under the constraints of some rows, each of which has margin 1.
#[derive(Clone)]
pub(super) struct Active<'a> {
    kernel: Kernel,
    points: &'a Points,
    signs: &'a [f64],
    /// The largest `k(x, x)`.
    largest: f64,
    pub(super) rows: Vec<usize>,
    /// The multipliers, all positive.
    pub(super) weights: Vec<f64>,
    /// Of the matrix `yᵢ yⱼ k(xᵢ, xⱼ)` on those rows.
    factor: Cholesky,
    /// The dual objective: at most half the squared norm of any solution.
    objective: f64,
}

impl<'a> Active<'a> {
    /// The set of no rows.
    pub(super) fn new(kernel: Kernel, points: &'a Points, signs: &'a [f64]) -> Result<Self> {
        let largest = kernel.diagonal(points)?.into_iter().fold(0.0, f64::max);
        let (rows, weights, factor) = Default::default();
        Ok(Self { kernel, points, signs, largest, rows, weights, factor, objective: 0.0 })
    }

    /// How far below 1 a margin may be through rounding.
    pub(super) fn tolerance(&self) -> f64 {
        (8.0 * f64::EPSILON * self.objective * self.largest).max(1e-9)
    }

    /// Takes in all the `fresh` rows at once, and drops rows until every multiplier is positive. That is
    /// quick, but it counts only if the rows are far from dependent and the objective rises.
    pub(super) fn leap(&mut self, fresh: &[usize]) -> Result<bool> {
        let mut next = self.clone();
        next.extend(fresh)?;
        if 2 * (next.rows.len() - self.rows.len()) <= fresh.len() {
            return Ok(false);
        }
        loop {
            next.weights = vec![1.0; next.rows.len()];
            next.factor.solve(&mut next.weights);
            let gone: Vec<usize> = (0..next.rows.len()).filter(|&index| next.weights[index] <= 0.0).collect();
            if gone.is_empty() {
                break;
            }
            next.release(&gone);
        }
        next.objective = 0.5 * next.weights.iter().sum::<f64>();
        // Only single steps may come near the limit on the norm, and so decide that there is no solution.
        let sound = next.objective > (1.0 + 1e-12) * self.objective
            && next.objective * self.largest < 1e-3 * MAX_SQUARED_NORM;
        if sound {
            *self = next;
        }
        Ok(sound)
    }

    /// Adds `fresh` rows with multipliers of 0, but for those that nearly depend on the ones before.
    fn extend(&mut self, fresh: &[usize]) -> Result<()> {
        let held = self.rows.len();
        let reduced = |chunk| {
            let mut strip = self.products(chunk, &self.rows)?;
            self.factor.forward_strip(&mut strip, 0);
            Ok(strip)
        };
        let strips: Result<Vec<_>> =
            fresh.par_chunks(LANES).with_min_len(64 / (held + 1) + 1).map(reduced).collect();
        for (chunk, mut strip) in fresh.chunks(LANES).zip(strips?) {
            strip.extend(self.products(chunk, &self.rows[held..])?);
            self.factor.forward_strip(&mut strip, held);
            for (lane, (&row, own)) in chunk.iter().zip(self.products(chunk, chunk)?).enumerate() {
                let reduced: Vec<f64> = strip.iter().map(|lanes| lanes.0[lane]).collect();
                let pivot = own.0[lane] - dot(&reduced, &reduced);
                if pivot > 1e-8 * own.0[lane] {
                    self.hold(row, 0.0, &reduced, pivot);
                    strip.push(own);
                    self.factor.forward_strip(&mut strip, reduced.len());
                }
            }
        }
        Ok(())
    }

    /// `y yⱼ k(x, xⱼ)` for each of `rows`, with one lane for each row j of `chunk`.
    fn products(&self, chunk: &[usize], rows: &[usize]) -> Result<Vec<Lanes>> {
        let strips = Strips::new(&self.points.select(chunk)?);
        let signs: [f64; LANES] =
            std::array::from_fn(|lane| chunk.get(lane).map_or(0.0, |&row| self.signs[row]));
        let mut out = Vec::with_capacity(rows.len());
        for rows in rows.chunks(4) {
            let mut values = [[0.0; LANES]; 4];
            let four = four_rows(rows, 1, 0).map(|row| self.points.row(row[0]));
            self.kernel.fill(four, &strips, values.as_flattened_mut());
            for (&row, values) in rows.iter().zip(values) {
                out.push(Lanes(std::array::from_fn(|lane| self.signs[row] * signs[lane] * values[lane])));
            }
        }
        Ok(out)
    }

    /// Takes in the `fresh` rows one at a time, which always raises the objective, and tells whether any
    /// was short of its margin. After the first, a row must be over `least` short.
    pub(super) fn walk(&mut self, fresh: &[usize], least: f64) -> Result<bool> {
        let (pool, tolerance) = ([&self.rows, fresh].concat(), self.tolerance());
        let strips = Strips::new(&self.points.select(&pool)?);
        let (mut by_row, mut changed) = (vec![0.0; self.points.rows()], false);
        for &row in fresh {
            for (&other, value) in pool.iter().zip(self.kernel.row(self.points.row(row), &strips)) {
                by_row[other] = self.signs[row] * self.signs[other] * value;
            }
            changed |= self.admit(row, &by_row, if changed { least.max(tolerance) } else { tolerance })?;
        }
        Ok(changed)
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
                self.hold(row, weight, &reduced, pivot);
                return Ok(true);
            };
            self.release(&[index]);
        }
    }

    fn hold(&mut self, row: usize, weight: f64, reduced: &[f64], pivot: f64) {
        self.rows.push(row);
        self.weights.push(weight);
        self.factor.push(reduced, pivot);
    }

    /// Drops the rows at the places in `gone`, which rises.
    fn release(&mut self, gone: &[usize]) {
        for &index in gone.iter().rev() {
            self.rows.remove(index);
            self.weights.remove(index);
        }
        self.factor.remove(gone);
    }

    /// Corrects the drift of the active margins from 1, if that keeps every multiplier positive.
    pub(super) fn refine(&mut self, margins: &[f64]) {
        let mut weights: Vec<f64> = self.rows.iter().map(|&row| 1.0 - margins[row]).collect();
        self.factor.solve(&mut weights);
        add_scaled(&mut weights, 1.0, &self.weights);
        if weights.iter().all(|&weight| weight > 0.0) {
            self.weights = weights;
        }
    }
}
