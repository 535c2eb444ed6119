//! The symmetric eigenproblem, by Householder reflections and then the implicit QL method.
//!
//! It is written here, with run-time vector instructions and threads, because nalgebra's takes
//! several times as long on the thousands of rows that a Gram matrix has.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use rayon::prelude::*;

use super::simd::{LANES, Lanes, add_scaled, dot};
use crate::{Error, Result};

/// The eigenvalues of a matrix, in no order, and the transformations that led to them.
pub(super) struct Eigen {
    pub(super) values: Vec<f64>,
    /// The `v` of each reflection `I − v v'` of the leading coordinates, in the order applied.
    reflections: Vec<Vec<f64>>,
    /// Runs of plane rotations `[cos, sin]`, each going up from the given coordinate.
    sweeps: Vec<(usize, Vec<[f64; 2]>)>,
}

impl Eigen {
    /// From the lower triangle of a matrix whose largest entry is about 1. Row `i` has `i + 1` entries.
    /// [`vectors`](Self::vectors) may be called only if they were asked for here.
    pub(super) fn new(mut rows: Vec<Vec<f64>>, with_vectors: bool) -> Result<Self> {
        let size = rows.len();
        let mut eigen = Self { values: vec![0.0; size], reflections: Vec::new(), sweeps: Vec::new() };
        let mut couplings = vec![0.0; size];
        // The matrix still owes the update `− v w' − w v'`, which is folded into the next pass.
        let (mut v, mut w) = (vec![0.0; size], vec![0.0; size]);
        while let Some(mut next) = rows.pop() {
            let last = rows.len();
            add_scaled(&mut next, -v[last], &w);
            add_scaled(&mut next, -w[last], &v);
            eigen.values[last] = next[last];
            next.truncate(last);
            let length = dot(&next, &next).sqrt();
            let mut scale = 0.0;
            if length > 1e-100 {
                couplings[last - 1] = -length.copysign(next[last - 1]);
                scale = (length * (length + next[last - 1].abs())).sqrt().recip();
                next[last - 1] -= couplings[last - 1];
            }
            next.iter_mut().for_each(|entry| *entry *= scale);
            w = update_and_multiply(&mut rows, &v, &w, &next);
            let along = 0.5 * dot(&w, &next);
            add_scaled(&mut w, -along, &next);
            eigen.reflections.extend(with_vectors.then(|| next.clone()));
            v = next;
        }
        eigen.diagonalize(&mut couplings, with_vectors).map(|()| eigen)
    }

    /// Rotates away the `couplings` between each coordinate and the next.
    fn diagonalize(&mut self, couplings: &mut [f64], with_vectors: bool) -> Result<()> {
        let values = &mut self.values;
        let negligible = f64::EPSILON * values.iter().chain(&*couplings).fold(1e-100, |a, b| b.abs().max(a));
        let mut sweeps_left = 30 * values.len();
        for top in 0..values.len() {
            while couplings[top].abs() > negligible {
                sweeps_left = sweeps_left.checked_sub(1).ok_or(Error::NoSolution {
                    method: "the eigendecomposition",
                    reason: "it did not converge: scale the features",
                })?;
                let bottom = top + couplings[top..].iter().take_while(|c| c.abs() > negligible).count();
                // Wilkinson's shift.
                let spread = (values[top + 1] - values[top]) / (2.0 * couplings[top]);
                let shift =
                    values[top] - couplings[top] / (spread + libm::hypot(spread, 1.0).copysign(spread));
                let (mut carried, mut moved, mut cos, mut sin) = (values[bottom] - shift, 0.0, 1.0, 1.0);
                let mut rotations = Vec::with_capacity(bottom - top);
                for index in (top..bottom).rev() {
                    let (bulge, coupling) = (sin * couplings[index], cos * couplings[index]);
                    let length = (bulge * bulge + carried * carried).sqrt();
                    (cos, sin) =
                        if length > 1e-150 { (carried / length, bulge / length) } else { (1.0, 0.0) };
                    couplings[index + 1] = length;
                    let lower = values[index + 1] - moved;
                    let mixed = (values[index] - lower) * sin + 2.0 * cos * coupling;
                    moved = sin * mixed;
                    values[index + 1] = lower + moved;
                    carried = cos * mixed - coupling;
                    rotations.push([cos, sin]);
                }
                values[top] -= moved;
                (couplings[top], couplings[bottom]) = (carried, 0.0);
                self.sweeps.extend(with_vectors.then_some((bottom, rotations)));
            }
        }
        Ok(())
    }

    /// The unit eigenvectors with the given numbers, one after another.
    pub(super) fn vectors(&self, order: &[usize]) -> Vec<f64> {
        let size = self.values.len();
        let strips: Vec<_> =
            (0..size).into_par_iter().step_by(LANES).map(|first| self.strip(first)).collect();
        let vector = |&index: &usize| strips.iter().flat_map(move |strip| strip[index].0).take(size);
        order.iter().flat_map(vector).collect()
    }

    /// The coordinates from `first` on of every eigenvector: the transformations of a strip of the identity.
    fn strip(&self, first: usize) -> Vec<Lanes> {
        let unit = |row| Lanes(std::array::from_fn(|lane| f64::from(row == first + lane)));
        let mut strip: Vec<Lanes> = (0..self.values.len()).map(unit).collect();
        dispatch!(Level::new(), simd => {
            for v in &self.reflections {
                let mut along = [f64x8::splat(simd, 0.0); 2];
                for (lanes, &entry) in strip.iter().zip(v) {
                    let [low, high] = lanes.load(simd);
                    along = [low.mul_add(entry, along[0]), high.mul_add(entry, along[1])];
                }
                for (lanes, &entry) in strip.iter_mut().zip(v) {
                    let [low, high] = lanes.load(simd);
                    lanes.store([along[0].mul_add(-entry, low), along[1].mul_add(-entry, high)]);
                }
            }
            for &(bottom, ref rotations) in &self.sweeps {
                let mut lower = strip[bottom].load(simd);
                for (index, &[cos, sin]) in (0..bottom).rev().zip(rotations) {
                    let mut upper = strip[index].load(simd);
                    for (upper, lower) in upper.iter_mut().zip(&mut lower) {
                        (*upper, *lower) = (lower.mul_add(cos, *upper * sin), lower.mul_add(-sin, *upper * cos));
                    }
                    strip[index + 1].store(upper);
                }
                strip[bottom - rotations.len()].store(lower);
            }
        });
        strip
    }
}

/// Subtracts `v w' + w v'` from the matrix and returns its product with `x`, in one pass.
fn update_and_multiply(rows: &mut [Vec<f64>], v: &[f64], w: &[f64], x: &[f64]) -> Vec<f64> {
    const BAND: usize = 128;
    let band = |(band, rows): (usize, &mut [Vec<f64>])| {
        let mut out = vec![0.0; band * BAND + rows.len()];
        dispatch!(Level::new(), simd => {
            for row in rows {
                let (i, whole) = (row.len() - 1, (row.len() - 1) / 8);
                let (mut sum, mut rest) = (f64x8::splat(simd, 0.0), 0.0);
                let (vi, wi, xi) = (v[i], w[i], x[i]);
                let (vs, ws, xs) = (&v.as_chunks().0[..whole], &w.as_chunks().0[..whole], &x.as_chunks().0[..whole]);
                let (entries, outs) = (&mut row.as_chunks_mut().0[..whole], &mut out.as_chunks_mut().0[..whole]);
                for j in 0..whole {
                    let entry = f64x8::load_array(simd, ws[j]).mul_add(-vi, f64x8::load_array(simd, entries[j]));
                    let entry = f64x8::load_array(simd, vs[j]).mul_add(-wi, entry);
                    sum = entry.mul_add(f64x8::load_array(simd, xs[j]), sum);
                    outs[j] = entry.mul_add(xi, f64x8::load_array(simd, outs[j])).to_array();
                    entries[j] = entry.to_array();
                }
                for j in 8 * whole..i {
                    row[j] -= vi * w[j] + wi * v[j];
                    rest += row[j] * x[j];
                    out[j] += row[j] * xi;
                }
                row[i] -= 2.0 * vi * wi;
                out[i] += sum.reduce_sum() + rest + row[i] * xi;
            }
        });
        out
    };
    let mut product = vec![0.0; rows.len()];
    let together = if rows.len() < 4 * BAND { 4 } else { 1 };
    for part in rows.par_chunks_mut(BAND).enumerate().with_min_len(together).map(band).collect::<Vec<_>>() {
        add_scaled(&mut product, 1.0, &part);
    }
    product
}
