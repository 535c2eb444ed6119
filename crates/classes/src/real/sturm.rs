//! The eigenvalues of a tridiagonal matrix, by bisection on Sturm sequences.

use fearless_simd::{Level, dispatch, f64x8, prelude::*, u64x8};
use rayon::prelude::*;

/// The vectors of eigenvalues that are sought side by side.
const VECTORS: usize = 4;

/// The eigenvalues, largest first, with 0 for any that is negative. Each of `rows` is a diagonal entry
/// and the one below it. The error is of the order of the rounding of the largest.
pub(super) fn eigenvalues(rows: &[[f64; 2]]) -> Vec<f64> {
    let above = || [0.0].into_iter().chain(rows.iter().map(|row| row[1]));
    let reach = rows.iter().zip(above()).map(|(row, above)| row[0].abs() + row[1].abs() + above.abs());
    // A power of 2 above Gershgorin's bound.
    let unit = libm::ldexp(1.0, libm::frexp(reach.fold(0.0, f64::max)).1);
    // With no coupling below 1e-18, two minors in a row are never 0, and eight steps cannot underflow.
    let scaled = |(row, above): (&[f64; 2], f64)| [row[0] / unit, (above / unit).powi(2).max(1e-36)];
    let rows: Vec<[f64; 2]> = rows.iter().zip(above()).map(scaled).collect();
    let mut values = vec![0.0; rows.len()];
    let together = (1 << 9) / rows.len().max(1) + 1;
    values.par_chunks_mut(8 * VECTORS).enumerate().with_min_len(together).for_each(|(chunk, values)| {
        let mut step = 1.0;
        while step > f64::EPSILON / 16.0 {
            step /= 2.0;
            let mut trials = [[0.0; 8]; VECTORS];
            trials.as_flattened_mut().iter_mut().zip(&*values).for_each(|(trial, low)| *trial = low + step);
            let counts = dispatch!(Level::new(), simd => count_below(simd, &rows, trials));
            for ((index, low), &below) in (8 * VECTORS * chunk..).zip(&mut *values).zip(counts.as_flattened())
            {
                *low += if below as usize + index < rows.len() { step } else { 0.0 };
            }
        }
        values.iter_mut().for_each(|value| *value *= unit);
    });
    values
}

/// The number of eigenvalues below each trial: the changes of sign along the leading minors of the
/// matrix less the trial. Each of `rows` is a diagonal entry and the square of the one above it.
#[inline(always)]
fn count_below<S: Simd>(simd: S, rows: &[[f64; 2]], trials: [[f64; 8]; VECTORS]) -> [[u64; 8]; VECTORS] {
    let mut minors = [[f64x8::splat(simd, 0.0), f64x8::splat(simd, 1.0)]; VECTORS];
    let mut counts = [u64x8::splat(simd, 0); VECTORS];
    for rows in rows.chunks(8) {
        for &[diagonal, square] in rows {
            for vector in 0..VECTORS {
                let [before, last] = minors[vector];
                let shifted = f64x8::splat(simd, diagonal) - f64x8::load_array(simd, trials[vector]);
                let next = shifted.mul_add(last, before * -square);
                counts[vector] += (next.to_bits() ^ last.to_bits()) >> 63;
                minors[vector] = [last, next];
            }
        }
        for [before, last] in &mut minors {
            let scale = f64x8::splat(simd, 1.0) / (before.abs() + last.abs());
            (*before, *last) = (*before * scale, *last * scale);
        }
    }
    let mut out = [[0; 8]; VECTORS];
    for vector in 0..VECTORS {
        out[vector] = counts[vector].to_array();
    }
    out
}
