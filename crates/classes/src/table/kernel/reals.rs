//! The kernel for real columns, by tables of subset sums.
//!
//! Values are rounded to whole steps, at least 2^20 to the panel's span.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};

use super::subsets::{self, PASS, Subsets, TABLES, THIRD};
use super::{Column, LANES, Lanes, SignBlock, Sums, TILE, WHOLE};

/// The number of rows whose sums are held in 32 bits.
const STRETCH: usize = 64 * PASS;

#[derive(Clone, Debug)]
pub(super) struct Panel {
    /// Each value as a number of steps above `least`, with rows of zeros to fill the last pass.
    steps: Vec<Lanes<u32>>,
    /// Minus the sum of each column's distances above `least`.
    offsets: [f64; LANES],
    least: f64,
    step: f64,
    /// The most that rounding can move a signed sum.
    pub(super) error: f64,
}

/// One block of draws in the order that the kernel reads it, and the kernel's scratch space.
pub(super) struct Workspace {
    /// For each pass and draw, the bits of the rows whose sign is +1, times [`LANES`].
    subsets: Vec<u64>,
    sums: Vec<Lanes<u32>>,
    /// Each draw's signed sums over the earlier stretches.
    carried: Vec<Lanes<f64>>,
    tables: Box<[Subsets; TABLES]>,
}

impl Workspace {
    pub(super) fn new(signs: &SignBlock) -> Self {
        let draws = signs.draws();
        let mut subsets = Vec::with_capacity(signs.rows().div_ceil(PASS) * draws.next_multiple_of(TILE));
        let words: Vec<&[u64]> = (0..draws).map(|draw| signs.words(draw)).collect();
        for first in (0..signs.rows()).step_by(PASS) {
            let next = (first / 64 + 1).min((signs.rows() - 1) / 64);
            // Bits past the last row may be anything, since they select rows of zeros.
            let pair = |words: &[u64]| u128::from(words[next]) << 64 | u128::from(words[first / 64]);
            subsets.extend(
                words
                    .iter()
                    .map(|words| (pair(words) >> (first % 64)) as u64)
                    .map(|bits| bits << LANES.ilog2()),
            );
            subsets.resize(subsets.len().next_multiple_of(TILE), 0);
        }
        Self {
            subsets,
            sums: vec![Lanes::default(); draws.next_multiple_of(TILE)],
            carried: vec![Lanes::default(); draws],
            tables: Box::new([Subsets([0; _]); TABLES]),
        }
    }
}

impl Panel {
    pub(super) fn new(columns: [&Column; LANES]) -> Self {
        dispatch!(Level::new(), _ => Self::pack(columns))
    }

    #[inline(always)]
    fn pack(columns: [&Column; LANES]) -> Self {
        let rows = columns[0].rows();
        let (mut least, mut greatest) = (f64::INFINITY, f64::NEG_INFINITY);
        for column in columns {
            let (low, high) = column.extent();
            (least, greatest) = (least.min(low), greatest.max(high));
        }
        let most_steps = f64::from(u32::MAX / rows.min(STRETCH) as u32);
        let step = ((greatest - least) / most_steps).max(f64::MIN_POSITIVE);
        let scale = step.recip();

        let mut steps = Vec::with_capacity(rows.next_multiple_of(THIRD));
        let (mut totals, mut block) = ([0_u64; LANES], [[0.0; 256]; LANES]);
        for first in (0..rows).step_by(256) {
            let length = 256.min(rows - first);
            for (lane, column) in columns.iter().enumerate() {
                column.read(first, &mut block[lane][..length], |value| (value - least) * scale + WHOLE);
                totals[lane] += block[lane][..length]
                    .iter()
                    .map(|shifted| u64::from(shifted.to_bits() as u32))
                    .sum::<u64>();
            }
            steps.extend(
                (0..length).map(|row| Lanes(std::array::from_fn(|lane| block[lane][row].to_bits() as u32))),
            );
        }
        steps.resize(rows.next_multiple_of(THIRD), Lanes::default());
        let roundings = (16 + 2 * rows.div_ceil(STRETCH)) as f64;
        let error = rows as f64 * (0.5 * step + roundings * f64::EPSILON * least.abs().max(greatest.abs()));
        Self { steps, offsets: totals.map(|total| -step * total as f64), least, step, error }
    }

    #[inline(always)]
    pub(super) fn sums<S: Simd>(
        &self,
        simd: S,
        workspace: &mut Workspace,
        sign_totals: &[f64],
        mut take: impl FnMut(usize, Sums<S>),
    ) {
        let Workspace { subsets, sums, carried, tables } = workspace;
        for (index, stretch) in self.steps.chunks(STRETCH).enumerate() {
            subsets::add_up(simd, stretch, &subsets[index * STRETCH / PASS * sums.len()..], tables, sums);
            let is_last = (index + 1) * STRETCH >= self.steps.len();
            for (draw, ((carried, sum), signs)) in carried.iter_mut().zip(&*sums).zip(sign_totals).enumerate()
            {
                let (before, shift) =
                    if index == 0 { (&self.offsets, self.least * signs) } else { (&carried.0, 0.0) };
                let mut after = [f64x8::splat(simd, shift); 2];
                for half in 0..2 {
                    let mut wide = [0.0; 8];
                    for (wide, &sum) in wide.iter_mut().zip(&sum.0[8 * half..]) {
                        *wide = f64::from(sum);
                    }
                    after[half] += f64x8::from_slice(simd, &before[8 * half..][..8])
                        + f64x8::from_slice(simd, &wide) * (2.0 * self.step);
                }
                if is_last {
                    take(draw, after);
                } else {
                    after[0].store_slice(&mut carried.0[..8]);
                    after[1].store_slice(&mut carried.0[8..]);
                }
            }
        }
    }
}
