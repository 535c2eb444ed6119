//! The largest weighted sum of a table's columns, by products in single precision.

use std::hint::black_box;

use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;

use super::kernel::prefetch;
use super::{Column, Table};
use crate::Bracket;

/// The number of weight vectors that are worked on side by side.
const LANES: usize = 32;
/// The number of columns whose sums are in registers together.
const TILE: usize = 6;
/// The number of rows that are added in single precision.
const RUN: usize = 256;
/// The number of rows that are converted at once, for the columns of one task.
const BLOCK: usize = 2 * RUN;

/// One row of [`LANES`] weight vectors.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct Lanes([f32; LANES]);

impl Table {
    /// Brackets the largest sum under each weight vector, to within 1e-5 of the width of the range
    /// times the sum of the absolute weights.
    pub(super) fn maximize_roughly(&self, weights: &[f64], out: &mut [Bracket]) {
        let (rows, middle) = (self.rows, self.range.low().midpoint(self.range.high()));
        // Both factors are scaled to at most 1, so nothing overflows and underflow costs next to nothing.
        let width = self.range.width().max(f64::MIN_POSITIVE);
        let totals = |weights: &[f64]| {
            weights.iter().fold((0.0, f64::MIN_POSITIVE), |(sum, size), w| (sum + w, size + w.abs()))
        };
        let totals: Vec<(f64, f64)> = weights.par_chunks_exact(rows).map(totals).collect();
        let strip = |(weights, totals): (&[f64], &[(f64, f64)])| {
            let mut strip = vec![Lanes::default(); rows.next_multiple_of(RUN)];
            for (first, strip) in (0..).step_by(RUN).zip(strip.chunks_mut(RUN)) {
                for (lane, (weights, (_, size))) in weights.chunks_exact(rows).zip(totals).enumerate() {
                    let scale = size.recip();
                    for (out, weight) in strip.iter_mut().zip(&weights[first..]) {
                        out.0[lane] = (weight * scale) as f32;
                    }
                }
            }
            strip
        };
        let strips: Vec<_> =
            weights.par_chunks(LANES * rows).zip(totals.par_chunks(LANES)).map(strip).collect();
        let scale = width.recip();
        let of_columns = |columns: &[Column]| dispatch!(Level::new(), simd => largest(simd, columns, &strips, #[inline(always)] |value| (value - middle) * scale));
        let larger = |a: Vec<f64>, b: Vec<f64>| a.iter().zip(b).map(|(a, b)| a.max(b)).collect();
        let best = self.columns.par_chunks(8 * TILE).map(of_columns).reduce_with(larger).unwrap_or_default();
        // A term is at most half its weight, and is rounded at most RUN + 3 times in single precision.
        let single = (RUN + 4) as f64 * f64::from(f32::EPSILON) / 4.0 * width;
        let error = single + 2.0 * (rows + 4) as f64 * f64::EPSILON * self.range.magnitude();
        for ((out, best), (sum, size)) in out.iter_mut().zip(best).zip(totals) {
            *out = Bracket::around(best * width * size + middle * sum, error * size);
        }
    }
}

/// The largest sum of `scaled` values under each lane of each strip.
#[inline(always)]
fn largest<S: Simd>(
    simd: S,
    columns: &[Column],
    strips: &[Vec<Lanes>],
    scaled: impl Fn(f64) -> f64,
) -> Vec<f64> {
    let (rows, padded) = (columns[0].rows(), columns.len().next_multiple_of(TILE));
    // The extra line keeps the columns of a tile in different sets of the cache.
    let (mut wide, mut block) = ([0.0; BLOCK], vec![[0.0_f32; BLOCK + 16]; padded]);
    let mut sums = vec![[0.0; LANES]; strips.len() * padded];
    for top in (0..rows).step_by(BLOCK) {
        let count = BLOCK.min(rows - top);
        for (column, out) in columns.iter().zip(&mut block) {
            column.read(top, &mut wide[..count], &scaled);
            for (out, &value) in out.iter_mut().zip(&wide[..count]) {
                *out = value as f32;
            }
        }
        // The next block arrives while this one is multiplied.
        let next = rows.min(top + BLOCK)..rows.min(top + 2 * BLOCK);
        let mut coming = columns.iter().filter_map(Column::reals).map(|values| &values[next.clone()]);
        for (strip, sums) in strips.iter().zip(sums.chunks_exact_mut(padded)) {
            for (run, strip) in strip[top..].as_chunks().0.iter().take(BLOCK / RUN).enumerate() {
                for (values, sums) in block.as_chunks::<TILE>().0.iter().zip(sums.as_chunks_mut().0) {
                    add_tile(
                        simd,
                        values,
                        run * RUN,
                        strip,
                        coming.next().map_or(wide.as_ptr(), <[f64]>::as_ptr),
                        sums,
                    );
                }
            }
        }
    }
    let best = |sums: &[[f64; LANES]], lane: usize| {
        sums[..columns.len()].iter().fold(f64::NEG_INFINITY, |best, sums| best.max(sums[lane]))
    };
    sums.chunks_exact(padded).flat_map(|sums| (0..LANES).map(move |lane| best(sums, lane))).collect()
}

/// Adds the products of `strip` with each of `columns` from row `first` on, and asks memory for `coming`.
#[inline(always)]
fn add_tile<S: Simd>(
    simd: S,
    columns: &[[f32; BLOCK + 16]; TILE],
    first: usize,
    strip: &[Lanes; RUN],
    coming: *const f64,
    out: &mut [[f64; LANES]; TILE],
) {
    assert!(first <= BLOCK - RUN);
    let (width, mut products) = (S::f32s::LEN, [[0.0; LANES]; TILE]);
    for part in 0..LANES / (2 * width) {
        let starts = [2 * part * width, (2 * part + 1) * width];
        let mut sums = [[S::f32s::splat(simd, 0.0); 2]; TILE];
        for (row, lanes) in strip.iter().enumerate() {
            prefetch(coming.wrapping_add(2 * row));
            for column in 0..TILE {
                let value = S::f32s::splat(simd, columns[column][first + row]);
                for half in 0..2 {
                    let weights = S::f32s::from_slice(simd, &lanes.0[starts[half]..][..width]);
                    sums[column][half] = value.mul_add(weights, sums[column][half]);
                }
            }
        }
        for column in 0..TILE {
            for half in 0..2 {
                sums[column][half].store_slice(&mut products[column][starts[half]..][..width]);
            }
        }
    }
    // Fused with the widening below, the loop above would run out of registers on AVX2.
    for (out, &product) in out.as_flattened_mut().iter_mut().zip(black_box(&products).as_flattened()) {
        *out += f64::from(product);
    }
}

#[cfg(test)]
mod tests {
    use crate::{Bracket, Column, Projection, Range, Stream, Table};

    #[test]
    fn rough_maxima_bracket_the_plain_ones() {
        for (rows, low, width, size) in
            [(257, 0.0, 1.0, 1.0), (2_100, 1e6, 3.0, 1e60), (300, -1e50, 1e50, 1e-60)]
        {
            let mut stream = Stream::new(rows as u64, 0);
            let mut column = |_| Column::new((0..rows).map(|_| low + width * stream.uniform()).collect());
            let table = Table::new((0..53).map(&mut column).collect(), Range::new(low, low + width).unwrap());
            let table = table.unwrap();
            let weights: Vec<f64> = (0..35 * rows).map(|_| size * stream.normal()).collect();
            let mut rough = [Bracket::default(); 35];
            table.maximize_roughly(&weights, &mut rough);
            for (rough, weights) in rough.iter().zip(weights.chunks(rows)) {
                let (plain, total) = (table.maximize(weights, None).upper, size * rows as f64);
                assert!(rough.lower <= plain && plain <= rough.upper, "{rough:?} misses {plain}");
                assert!(rough.upper - rough.lower < 2e-5 * width * total);
            }
        }
    }
}
