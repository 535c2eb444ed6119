//! Rounding real values to whole steps.

use fearless_simd::{Level, dispatch};
use rademacher_classes::{Bracket, Column, Range};
use rademacher_concentration::round::{down, up};
use rayon::prelude::*;

use super::Norm;

/// One cache line of steps, and the widest vector.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Line<T, const N: usize>(pub(super) [T; N]);

/// The steps of one member, padded with zeros.
pub(super) struct Member<T, const N: usize> {
    pub(super) lines: Vec<Line<T, N>>,
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
    pub(super) sum: i64,
    pub(super) squares: i64,
}

/// A scale of steps from −`most` at `low` to `most`. A value is within half a step of its rounding.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    low: f64,
    step: f64,
    most: f64,
}

impl Steps {
    fn new((low, high): (f64, f64), most: f64) -> Self {
        Self { low, step: up((high - low) / (2.0 * most)).max(f64::MIN_POSITIVE), most }
    }

    /// Steps across `range` that fit in a byte.
    pub(super) fn coarse(range: Range) -> Self {
        Self::new((range.low(), range.high()), 127.0)
    }

    /// Steps across the values themselves. In L2 their products can be added 512 times in 32 bits,
    /// and otherwise their differences fit in 16.
    pub(super) fn fine(columns: &[Column], norm: Norm) -> Self {
        let wider = |a: (f64, f64), b: (f64, f64)| (a.0.min(b.0), a.1.max(b.1));
        let extent = |column: &Column| {
            column.reals().map_or((0.0, 1.0), |values| dispatch!(Level::new(), _ => extent(values)))
        };
        let most = if norm == Norm::L2 { 2_047.0 } else { 16_383.0 };
        Self::new(columns.par_iter().map(extent).reduce_with(wider).unwrap_or_default(), most)
    }

    /// The true distances that one of so many `steps` can stand for.
    pub(super) fn distance(self, steps: f64) -> Bracket {
        // Two roundings of half a step each, and a little for the floats that computed them.
        let error = 1.0 + 1e-9;
        Bracket { lower: down((steps - error).max(0.0) * self.step), upper: up((steps + error) * self.step) }
    }

    /// Rounds a column. `narrow` keeps the low bits of a number of steps.
    #[inline(always)]
    pub(super) fn round<T: Copy, const N: usize>(
        self,
        column: &Column,
        narrow: impl Fn(u64) -> T,
    ) -> Member<T, N> {
        // Adding this rounds a small float to a whole number, and leaves that in its low bits.
        const SHIFT: f64 = 1.5 * (1_u64 << 52) as f64;
        let mut lines = vec![Line([narrow(0); N]); column.rows().div_ceil(N)];
        let (per_step, mut shifted, mut sum, mut squares) = (self.step.recip(), [SHIFT; 512], 0, 0);
        for (block, lines) in lines.chunks_mut(512 / N).enumerate() {
            let count = (column.rows() - 512 * block).min(512);
            column.read(512 * block, &mut shifted[..count], |value| {
                (value - self.low) * per_step + (SHIFT - self.most)
            });
            shifted[count..].fill(SHIFT);
            for (line, shifted) in lines.iter_mut().zip(shifted.as_chunks::<N>().0) {
                for (out, shifted) in line.0.iter_mut().zip(shifted) {
                    *out = narrow(shifted.to_bits());
                }
            }
            // The squares overflow only outside L2, where they are not used.
            let (mut block_sum, mut block_squares) = (0_i32, 0_i32);
            for shifted in &shifted {
                let steps = shifted.to_bits() as i32;
                block_sum = block_sum.wrapping_add(steps);
                block_squares = block_squares.wrapping_add(steps.wrapping_mul(steps));
            }
            (sum, squares) = (sum + i64::from(block_sum), squares + i64::from(block_squares));
        }
        Member { lines, sum, squares }
    }
}

/// The least and the greatest value.
#[inline(always)]
fn extent(values: &[f64]) -> (f64, f64) {
    let (mut low, mut high) = ([values[0]; 16], [values[0]; 16]);
    let (chunks, rest) = values.as_chunks::<16>();
    for chunk in chunks {
        for lane in 0..16 {
            low[lane] = if chunk[lane] < low[lane] { chunk[lane] } else { low[lane] };
            high[lane] = if chunk[lane] > high[lane] { chunk[lane] } else { high[lane] };
        }
    }
    low.iter()
        .chain(&high)
        .chain(rest)
        .fold((values[0], values[0]), |(low, high), &value| (low.min(value), high.max(value)))
}
