//! Random walks along sorted features, for 64 draws of signs at once.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i8x64, mask8x64};

use crate::SignBlock;
use crate::line::Step;

const LANES: usize = 64;

/// The most steps whose sum fits a byte.
const STRIDE: usize = 127;

/// Some neighbouring rows of a line, and the numbers of the two records that the prefixes ending
/// at its groups count towards: that of the least, and that of the greatest.
pub(super) struct Leg<'a> {
    pub(super) steps: &'a [Step],
    pub(super) starts_line: bool,
    pub(super) records: [usize; 2],
}

/// For each of some records and each draw in turn, the least and the greatest prefix sum of signs
/// that count towards it. With none, they are `i32::MAX` and `i32::MIN`.
pub(super) fn extremes(legs: &[Leg], records: usize, signs: &SignBlock) -> Vec<(i32, i32)> {
    let mut extremes = vec![(0, 0); records * signs.draws()];
    let mut by_row = vec![[0; LANES]; signs.rows().div_ceil(64)];
    for first in (0..signs.draws()).step_by(LANES) {
        let draws = (signs.draws() - first).min(LANES);
        for (word, square) in by_row.iter_mut().enumerate() {
            (0..draws).for_each(|lane| square[lane] = signs.words(first + lane)[word]);
            transpose(square);
        }
        let (mut least, mut most) = (vec![[i32::MAX; LANES]; records], vec![[i32::MIN; LANES]; records]);
        let mut start = [0; LANES];
        dispatch!(Level::new(), simd => for &Leg { steps, starts_line, records: [low, high] } in legs {
            if starts_line {
                start = [0; LANES];
            }
            walk(simd, steps, by_row.as_flattened(), &mut start, &mut least[low], &mut most[high]);
        });
        for ((out, least), most) in extremes.chunks_exact_mut(signs.draws()).zip(least).zip(most) {
            (0..draws).for_each(|lane| out[first + lane] = (least[lane], most[lane]));
        }
    }
    extremes
}

/// Transposes a square of bits by swapping ever smaller blocks.
fn transpose(square: &mut [u64; 64]) {
    let mut mask = u64::MAX;
    for size in [32, 16, 8, 4, 2, 1] {
        mask ^= mask << size;
        for block in square.chunks_exact_mut(2 * size) {
            let (top, bottom) = block.split_at_mut(size);
            for (top, bottom) in top.iter_mut().zip(bottom) {
                let swapped = (*top >> size ^ *bottom) & mask;
                *top ^= swapped << size;
                *bottom ^= swapped;
            }
        }
    }
}

/// Walks in bytes, one lane a draw, and widens only once a stride.
#[inline(always)]
fn walk<S: Simd>(
    simd: S,
    steps: &[Step],
    by_row: &[u64],
    start: &mut [i32; LANES],
    least: &mut [i32; LANES],
    most: &mut [i32; LANES],
) {
    let (up, down) = (i8x64::splat(simd, 1), i8x64::splat(simd, -1));
    for steps in steps.chunks(STRIDE) {
        let mut sum = i8x64::splat(simd, 0);
        let (mut low, mut high) = (i8x64::splat(simd, i8::MAX), i8x64::splat(simd, i8::MIN));
        let mut any_end = false;
        for step in steps {
            sum += mask8x64::from_bitmask(simd, by_row[step.row()]).select(up, down);
            if step.ends_group() {
                (low, high, any_end) = (low.min(sum), high.max(sum), true);
            }
        }
        let (sum, low, high): ([i8; LANES], [i8; LANES], [i8; LANES]) = (sum.into(), low.into(), high.into());
        if any_end {
            for lane in 0..LANES {
                least[lane] = least[lane].min(start[lane] + i32::from(low[lane]));
                most[lane] = most[lane].max(start[lane] + i32::from(high[lane]));
            }
        }
        for lane in 0..LANES {
            start[lane] += i32::from(sum[lane]);
        }
    }
}
