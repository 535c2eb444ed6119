//! Rounding real values to whole steps.

use fearless_simd::{f64x8, prelude::*};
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
    /// The sum of the squares of what was rounded away, in steps.
    lost: f64,
}

/// A scale of steps from −`most` at `low` to `most`. A value is within half a step of its rounding.
#[derive(Clone, Copy)]
pub(super) struct Steps {
    low: f64,
    step: f64,
    most: f64,
    /// The most steps by which rounding moves a distance.
    pub(super) error: f64,
}

impl Steps {
    fn new((low, high): (f64, f64), most: f64) -> Self {
        Self { low, step: up((high - low) / (2.0 * most)).max(f64::MIN_POSITIVE), most, error: 1.0 }
    }

    /// Steps across `range` that fit in a byte.
    pub(super) fn coarse(range: Range) -> Self {
        Self::new((range.low(), range.high()), 127.0)
    }

    /// Steps across the values themselves. In L2 their products can be added 512 times in 32 bits,
    /// and otherwise their differences fit in 16.
    pub(super) fn fine(columns: &[Column], norm: Norm) -> Self {
        let wider = |a: (f64, f64), b: (f64, f64)| (a.0.min(b.0), a.1.max(b.1));
        let most = if norm == Norm::L2 { 2_047.0 } else { 16_383.0 };
        Self::new(columns.par_iter().map(Column::extent).reduce_with(wider).unwrap_or_default(), most)
    }

    /// The same steps with the error that the rounding of `members` really makes in L2, by the triangle
    /// inequality. It is usually 0.58.
    pub(super) fn measured<T, const N: usize>(self, members: &[Member<T, N>], rows: usize) -> Self {
        let lost = members.iter().map(|member| member.lost).fold(0.0, f64::max);
        Self { error: (2.0 * (lost / rows as f64).sqrt() + 1e-6).min(1.0), ..self }
    }

    /// The true distances that one of so many `steps` can stand for.
    pub(super) fn distance(self, steps: f64) -> Bracket {
        // A little more for the floats that did the rounding.
        let error = self.error + 1e-9;
        Bracket { lower: down((steps - error).max(0.0) * self.step), upper: up((steps + error) * self.step) }
    }

    /// Rounds a column. `narrow` keeps the low bits of a number of steps.
    #[inline(always)]
    pub(super) fn round<S: Simd, T: Copy, const N: usize>(
        self,
        simd: S,
        column: &Column,
        narrow: impl Fn(u64) -> T,
    ) -> Member<T, N> {
        // Adding this rounds a small float to a whole number, and leaves that in its low bits.
        const SHIFT: f64 = 1.5 * (1_u64 << 52) as f64;
        let mut lines = vec![Line([narrow(0); N]); column.rows().div_ceil(N)];
        let (per_step, mut shifted, mut sum, mut squares) = (self.step.recip(), [SHIFT; 512], 0, 0);
        let (mut lost, mut narrowed) = (f64x8::splat(simd, 0.0), [narrow(0); 512]);
        for (block, lines) in lines.chunks_mut(512 / N).enumerate() {
            let count = (column.rows() - 512 * block).min(512);
            column
                .read(512 * block, &mut shifted[..count], |value| (value - self.low) * per_step - self.most);
            shifted[count..].fill(0.0);
            for values in shifted.as_chunks_mut::<8>().0 {
                let exact = f64x8::load_array(simd, *values);
                let gap = (exact + SHIFT) - SHIFT - exact;
                lost += gap * gap;
                *values = (exact + SHIFT).to_array();
            }
            // The squares overflow only outside L2, where they are not used.
            let (mut block_sum, mut block_squares) = (0_i32, 0_i32);
            for (out, shifted) in narrowed.iter_mut().zip(&shifted) {
                *out = narrow(shifted.to_bits());
                let steps = shifted.to_bits() as i32;
                block_sum = block_sum.wrapping_add(steps);
                block_squares = block_squares.wrapping_add(steps.wrapping_mul(steps));
            }
            lines.iter_mut().zip(narrowed.as_chunks().0).for_each(|(line, &steps)| *line = Line(steps));
            (sum, squares) = (sum + i64::from(block_sum), squares + i64::from(block_squares));
        }
        Member { lines, sum, squares, lost: lost.reduce_sum() }
    }
}
