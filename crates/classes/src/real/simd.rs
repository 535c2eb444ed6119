//! The vector arithmetic under kernels and linear classes. Instructions are chosen at run time.

use std::f64::consts::LOG2_E;
use std::ops::Range;

use fearless_simd::{Level, dispatch, f64x8, prelude::*};

use crate::SignBlock;

/// The number of vectors that are worked on side by side.
pub(super) const LANES: usize = 16;

/// One coordinate of [`LANES`] vectors. A slice of these is a strip.
pub(super) type Lanes = [f64; LANES];

/// A [`tile`] of inner products.
pub(super) const INNER: u8 = 0;
/// A [`tile`] of squared Euclidean distances.
pub(super) const SQUARED: u8 = 1;
/// A [`tile`] of l1 distances.
pub(super) const ABSOLUTE: u8 = 2;

/// Pairs each of `rows` with each vector of `strip`. An entry is summed in the order of the
/// coordinates, so its bits do not depend on its place in the tile.
#[inline(always)]
pub(super) fn tile<S: Simd, const PAIRING: u8, const ROWS: usize>(
    simd: S,
    mut rows: [&[f64]; ROWS],
    strip: &[Lanes],
) -> [Lanes; ROWS] {
    for row in &mut rows {
        *row = &row[..strip.len()];
    }
    let width = S::f64s::LEN;
    let mut out = [[0.0; LANES]; ROWS];
    for part in 0..LANES / (2 * width) {
        let starts = [2 * part * width, (2 * part + 1) * width];
        let mut sums = [[S::f64s::splat(simd, 0.0); 2]; ROWS];
        for coordinate in 0..strip.len() {
            let lanes = &strip[coordinate];
            for row in 0..ROWS {
                let left = S::f64s::splat(simd, rows[row][coordinate]);
                for half in 0..2 {
                    let right = S::f64s::from_slice(simd, &lanes[starts[half]..][..width]);
                    let sum = sums[row][half];
                    sums[row][half] = match PAIRING {
                        INNER => left.mul_add(right, sum),
                        SQUARED => (left - right).mul_add(left - right, sum),
                        _ => (left - right).abs() + sum,
                    };
                }
            }
        }
        for row in 0..ROWS {
            for half in 0..2 {
                sums[row][half].store_slice(&mut out[row][starts[half]..][..width]);
            }
        }
    }
    out
}

/// 1/13!, 1/12!, …, 1/0!.
const TAYLOR: [f64; 14] = {
    let (mut terms, mut power) = ([1.0; 14], 1);
    while power < 14 {
        terms[13 - power] = terms[14 - power] / power as f64;
        power += 1;
    }
    terms
};

/// Replaces each `value ≥ 0` by `exp(−rate · value)`, or by 0 if that is below 1e-304. The length
/// is a multiple of [`LANES`].
#[inline(always)]
pub(super) fn decay<S: Simd>(simd: S, rate: f64, values: &mut [f64]) {
    // Adding this rounds to an integer, and leaves its biased exponent in the lowest bits.
    const SHIFT: f64 = (3_u64 << 51) as f64 + 1023.0;
    const LN_2_HIGH: f64 = 0.693_147_180_369_123_8;
    const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;
    for values in values.chunks_exact_mut(S::f64s::LEN) {
        let exponent = S::f64s::from_slice(simd, values) * -rate;
        let clamped = exponent.max(-700.0);
        let shifted = clamped.mul_add(LOG2_E, SHIFT);
        let twos = shifted - SHIFT;
        let rest = twos.mul_add(-LN_2_LOW, twos.mul_add(-LN_2_HIGH, clamped));
        let mut series = S::f64s::splat(simd, TAYLOR[0]);
        for &term in &TAYLOR[1..] {
            series = series.mul_add(rest, term);
        }
        let result = series * S::f64s::from_bits(shifted.to_bits() << 52);
        exponent.simd_lt(-700.0).select(S::f64s::splat(simd, 0.0), result).store_slice(values);
    }
}

/// The inner product of two slices, as far as the shorter goes.
pub(super) fn dot(left: &[f64], right: &[f64]) -> f64 {
    let length = left.len().min(right.len());
    let ((left, left_rest), (right, right_rest)) =
        (left[..length].as_chunks::<32>(), right[..length].as_chunks::<32>());
    let rest: f64 = left_rest.iter().zip(right_rest).map(|(left, right)| left * right).sum();
    rest + dispatch!(Level::new(), simd => {
        let mut sums = [f64x8::splat(simd, 0.0); 4];
        for (left, right) in left.iter().zip(right) {
            for (part, sum) in sums.iter_mut().enumerate() {
                let left = f64x8::from_slice(simd, &left[8 * part..][..8]);
                *sum = left.mul_add(f64x8::from_slice(simd, &right[8 * part..][..8]), *sum);
            }
        }
        ((sums[0] + sums[1]) + (sums[2] + sums[3])).reduce_sum()
    })
}

/// Adds `factor · values` to `out`, as far as the shorter goes.
pub(super) fn add_scaled(out: &mut [f64], factor: f64, values: &[f64]) {
    dispatch!(Level::new(), _ => {
        for (out, value) in out.iter_mut().zip(values) {
            *out += factor * value;
        }
    });
}

/// Writes the signs of [`LANES`] draws from `first_draw` on, for `rows` that start at a multiple of
/// 64. Past the last draw or row they are −1.
#[inline(always)]
pub(super) fn sign_strip(signs: &SignBlock, first_draw: usize, rows: Range<usize>, out: &mut [Lanes]) {
    for (word, out) in out[..rows.len()].chunks_mut(64).enumerate() {
        let mut words = [0_u64; LANES];
        for (draw, bits) in (first_draw..signs.draws()).zip(&mut words) {
            *bits = signs.words(draw)[rows.start / 64 + word];
        }
        for (bit, out) in out.iter_mut().enumerate() {
            for lane in 0..LANES {
                out[lane] = f64::from_bits((words[lane] >> bit << 63) ^ (-1.0_f64).to_bits());
            }
        }
    }
}
