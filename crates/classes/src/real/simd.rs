//! The vector arithmetic under kernels and linear classes. Instructions are chosen at run time.

use std::f64::consts::LOG2_E;
use std::ops::Range;

use fearless_simd::{Level, dispatch, f64x8, prelude::*};

use crate::SignBlock;

/// The number of vectors that are worked on side by side.
pub(super) const LANES: usize = 16;

/// One coordinate of [`LANES`] vectors. A slice of these is a strip.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[repr(align(64))]
pub(super) struct Lanes(pub(super) [f64; LANES]);

/// [`LANES`] values in registers.
#[derive(Clone, Copy)]
pub(super) struct Wide<S: Simd>(pub(super) [f64x8<S>; 2]);

impl<S: Simd> Wide<S> {
    #[inline(always)]
    pub(super) fn zero(simd: S) -> Self {
        Self([f64x8::splat(simd, 0.0); 2])
    }

    #[inline(always)]
    pub(super) fn load(simd: S, values: &[f64; LANES]) -> Self {
        Self([f64x8::from_slice(simd, &values[..8]), f64x8::from_slice(simd, &values[8..])])
    }

    #[inline(always)]
    pub(super) fn to_array(self) -> [f64; LANES] {
        let mut out = [0.0; LANES];
        self.0[0].store_slice(&mut out[..8]);
        self.0[1].store_slice(&mut out[8..]);
        out
    }

    #[inline(always)]
    pub(super) fn times(self, factor: f64) -> Self {
        Self([self.0[0] * factor, self.0[1] * factor])
    }

    #[inline(always)]
    pub(super) fn add(self, other: Self) -> Self {
        Self([self.0[0] + other.0[0], self.0[1] + other.0[1]])
    }

    /// `self + factor · other`.
    #[inline(always)]
    pub(super) fn plus(self, factor: f64, other: Self) -> Self {
        Self([other.0[0].mul_add(factor, self.0[0]), other.0[1].mul_add(factor, self.0[1])])
    }

    #[inline(always)]
    pub(super) fn dot(self, other: Self) -> f64 {
        self.0[0].mul_add(other.0[0], self.0[1] * other.0[1]).reduce_sum()
    }
}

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
) -> [[f64; LANES]; ROWS] {
    for row in &mut rows {
        *row = &row[..strip.len()];
    }
    let width = S::f64s::LEN;
    let mut out = [[0.0; LANES]; ROWS];
    for part in 0..LANES / (2 * width) {
        let starts = [2 * part * width, (2 * part + 1) * width];
        let mut sums = [[S::f64s::splat(simd, 0.0); 2]; ROWS];
        for coordinate in 0..strip.len() {
            let lanes = &strip[coordinate].0;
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
    // Each term of the series waits for the last, so several vectors go together.
    let mut groups = values.chunks_exact_mut(4 * S::f64s::LEN);
    for values in &mut groups {
        decay_vectors::<S, 4>(simd, rate, values);
    }
    for values in groups.into_remainder().chunks_exact_mut(2 * S::f64s::LEN) {
        decay_vectors::<S, 2>(simd, rate, values);
    }
}

#[inline(always)]
fn decay_vectors<S: Simd, const COUNT: usize>(simd: S, rate: f64, values: &mut [f64]) {
    // Adding this rounds to an integer, and leaves its biased exponent in the lowest bits.
    const SHIFT: f64 = (3_u64 << 51) as f64 + 1023.0;
    const LN_2_HIGH: f64 = 0.693_147_180_369_123_8;
    const LN_2_LOW: f64 = 1.908_214_929_270_587_7e-10;
    let (width, zero) = (S::f64s::LEN, S::f64s::splat(simd, 0.0));
    let (mut rests, mut powers) = ([zero; COUNT], [zero; COUNT]);
    for index in 0..COUNT {
        let exponent = S::f64s::from_slice(simd, &values[index * width..][..width]) * -rate;
        let clamped = exponent.max(-700.0);
        let shifted = clamped.mul_add(LOG2_E, SHIFT);
        let twos = shifted - SHIFT;
        rests[index] = twos.mul_add(-LN_2_LOW, twos.mul_add(-LN_2_HIGH, clamped));
        powers[index] = exponent.simd_lt(-700.0).select(zero, S::f64s::from_bits(shifted.to_bits() << 52));
    }
    let mut series = [S::f64s::splat(simd, TAYLOR[0]); COUNT];
    for &term in &TAYLOR[1..] {
        for index in 0..COUNT {
            series[index] = series[index].mul_add(rests[index], term);
        }
    }
    for index in 0..COUNT {
        (series[index] * powers[index]).store_slice(&mut values[index * width..][..width]);
    }
}

/// The inner product of two slices, as far as the shorter goes.
pub(super) fn dot(left: &[f64], right: &[f64]) -> f64 {
    dispatch!(Level::new(), simd => dot_with(simd, left, right))
}

/// [`dot`], for a loop that has already chosen its instructions.
#[inline(always)]
pub(super) fn dot_with<S: Simd>(simd: S, left: &[f64], right: &[f64]) -> f64 {
    let length = left.len().min(right.len());
    let ((left, left_rest), (right, right_rest)) = (left[..length].as_chunks(), right[..length].as_chunks());
    let mut sums = [f64x8::splat(simd, 0.0); 2];
    for (left, right) in left.iter().zip(right) {
        let sum = f64x8::load_array(simd, *left).mul_add(f64x8::load_array(simd, *right), sums[0]);
        sums = [sums[1], sum];
    }
    let mut rest = 0.0;
    for (left, right) in left_rest.iter().zip(right_rest) {
        rest += left * right;
    }
    (sums[0] + sums[1]).reduce_sum() + rest
}

/// Adds `factor · values` to `out`, as far as the shorter goes.
pub(super) fn add_scaled(out: &mut [f64], factor: f64, values: &[f64]) {
    dispatch!(Level::new(), simd => add_scaled_with(simd, out, factor, values));
}

/// [`add_scaled`], for a loop that has already chosen its instructions. It does not fuse the
/// multiplication, so the bits of an entry do not depend on its place.
#[inline(always)]
pub(super) fn add_scaled_with<S: Simd>(simd: S, out: &mut [f64], factor: f64, values: &[f64]) {
    let length = out.len().min(values.len());
    let ((out, out_rest), (values, rest)) = (out[..length].as_chunks_mut(), values[..length].as_chunks());
    for (out, values) in out.iter_mut().zip(values) {
        *out = (f64x8::load_array(simd, *values) * factor + f64x8::load_array(simd, *out)).to_array();
    }
    for (out, value) in out_rest.iter_mut().zip(rest) {
        *out += factor * value;
    }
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
            for (out, word) in out.0.iter_mut().zip(&words) {
                *out = f64::from_bits((word >> bit << 63) ^ (-1.0_f64).to_bits());
            }
        }
    }
}
