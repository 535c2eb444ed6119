//! The kernel for real columns, by tables of subset sums.
//!
//! Values are rounded to whole steps, at least 2^20 to the panel's span. The sums of all 64
//! subsets of six rows are tabulated once, and each draw then adds six rows with one load.

use fearless_simd::{Level, dispatch, prelude::*, u32x16};

use super::{Column, LANES, Lanes, SignBlock};

/// The number of rows in one table of subset sums.
const GROUP: usize = 6;
/// The number of tables in use together: 20 kB, which fits any first-level cache.
const TABLES: usize = 5;
/// The number of rows in one pass over the draws.
const PASS: usize = GROUP * TABLES;
/// The number of rows whose sums are held in 32 bits.
const STRETCH: usize = 128 * PASS;

#[derive(Clone, Debug)]
pub(super) struct Panel {
    /// Each value as a number of steps above `least`, with rows of zeros to fill the last pass.
    steps: Vec<Lanes<u32>>,
    totals: [f64; LANES],
    least: f64,
    step: f64,
    /// The most that rounding can move a signed sum.
    pub(super) error: f64,
}

/// One block of draws in the order that the kernel reads it, and the kernel's scratch space.
pub(super) struct Workspace {
    /// For each pass and draw, the bits of the rows whose sign is +1.
    subsets: Vec<u32>,
    sign_totals: Vec<f64>,
    sums: Vec<Lanes<u32>>,
    tables: Box<[[Lanes<u32>; 1 << GROUP]; TABLES]>,
}

impl Workspace {
    pub(super) fn new(signs: &SignBlock) -> Self {
        let draws = signs.draws();
        let mut subsets = Vec::with_capacity(signs.rows().div_ceil(PASS) * draws);
        let words: Vec<&[u64]> = (0..draws).map(|draw| signs.words(draw)).collect();
        for first in (0..signs.rows()).step_by(PASS) {
            let next = (first / 64 + 1).min((signs.rows() - 1) / 64);
            // Bits past the last row may be anything, since they select rows of zeros.
            let pair = |words: &[u64]| u128::from(words[next]) << 64 | u128::from(words[first / 64]);
            subsets.extend(words.iter().map(|words| (pair(words) >> (first % 64)) as u32));
        }
        Self {
            subsets,
            sign_totals: dispatch!(Level::new(), _ => {
                let mut totals = vec![0.0; draws];
                for (draw, total) in totals.iter_mut().enumerate() {
                    *total = signs.total(draw);
                }
                totals
            }),
            sums: vec![Lanes::default(); draws],
            tables: Box::new([[Lanes::default(); 1 << GROUP]; TABLES]),
        }
    }
}

impl Panel {
    pub(super) fn new(columns: [&Column; LANES]) -> Self {
        dispatch!(Level::new(), _ => Self::pack(columns))
    }

    #[inline(always)]
    fn pack(columns: [&Column; LANES]) -> Self {
        /// Adding this leaves the nearest whole number in the low bits.
        const WHOLE: f64 = (1_u64 << 52) as f64;
        let rows = columns[0].rows();
        let (mut least, mut greatest) = (f64::INFINITY, f64::NEG_INFINITY);
        for column in columns {
            let (low, high) = column.reals().map_or((0.0, 1.0), extremes);
            (least, greatest) = (least.min(low), greatest.max(high));
        }
        let most_steps = f64::from(u32::MAX / rows.min(STRETCH) as u32);
        let step = ((greatest - least) / most_steps).max(f64::MIN_POSITIVE);
        let scale = step.recip();

        let mut steps = Vec::with_capacity(rows.next_multiple_of(PASS));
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
        steps.resize(rows.next_multiple_of(PASS), Lanes::default());
        let error = rows as f64 * (0.5 * step + 16.0 * f64::EPSILON * least.abs().max(greatest.abs()));
        Self { steps, totals: totals.map(|total| total as f64), least, step, error }
    }

    #[inline(always)]
    pub(super) fn sums<S: Simd>(&self, simd: S, workspace: &mut Workspace, out: &mut [Lanes<f64>]) {
        let Workspace { subsets, sign_totals, sums, tables } = workspace;
        let mut subsets = subsets.chunks_exact(out.len().max(1));
        out.fill(Lanes(self.totals.map(|total| -total)));
        for stretch in self.steps.chunks(STRETCH) {
            sums.fill(Lanes::default());
            for (rows, subsets) in stretch.chunks_exact(PASS).zip(&mut subsets) {
                for (table, rows) in tables.iter_mut().zip(rows.chunks_exact(GROUP)) {
                    tabulate(simd, rows, table);
                }
                // The next pass's rows arrive while this one runs.
                let mut coming = rows.as_ptr_range().end;
                for (sums, subsets) in sums.chunks_mut(8).zip(subsets.chunks(8)) {
                    prefetch(coming);
                    coming = coming.wrapping_add(1);
                    for (sum, &subset) in sums.iter_mut().zip(subsets) {
                        let mut vector = u32x16::from_slice(simd, &sum.0);
                        for (index, table) in tables.iter().enumerate() {
                            vector += u32x16::from_slice(
                                simd,
                                &table[(subset >> (index * GROUP)) as usize % (1 << GROUP)].0,
                            );
                        }
                        vector.store_slice(&mut sum.0);
                    }
                }
            }
            for (out, sum) in out.iter_mut().zip(&*sums) {
                out.0 = std::array::from_fn(|lane| out.0[lane] + 2.0 * f64::from(sum.0[lane]));
            }
        }
        for (out, signs) in out.iter_mut().zip(&*sign_totals) {
            out.0 = std::array::from_fn(|lane| out.0[lane] * self.step + self.least * signs);
        }
    }
}

/// Writes the sum of every subset of six rows.
#[inline(always)]
fn tabulate<S: Simd>(simd: S, rows: &[Lanes<u32>], table: &mut [Lanes<u32>; 1 << GROUP]) {
    let (low, high) = (subsets_of_three(simd, &rows[..3]), subsets_of_three(simd, &rows[3..]));
    for (entries, high) in table.chunks_exact_mut(8).zip(high) {
        for (entry, low) in entries.iter_mut().zip(low) {
            (high + low).store_slice(&mut entry.0);
        }
    }
}

#[inline(always)]
fn subsets_of_three<S: Simd>(simd: S, rows: &[Lanes<u32>]) -> [u32x16<S>; 8] {
    let (a, b, c) = (
        u32x16::from_slice(simd, &rows[0].0),
        u32x16::from_slice(simd, &rows[1].0),
        u32x16::from_slice(simd, &rows[2].0),
    );
    [u32x16::splat(simd, 0), a, b, a + b, c, a + c, b + c, a + b + c]
}

/// The least and the greatest of some finite values.
#[inline(always)]
fn extremes(values: &[f64]) -> (f64, f64) {
    let (mut least, mut greatest) = ([values[0]; LANES], [values[0]; LANES]);
    let (blocks, rest) = values.as_chunks::<LANES>();
    for block in blocks {
        least = std::array::from_fn(|lane| if block[lane] < least[lane] { block[lane] } else { least[lane] });
        greatest =
            std::array::from_fn(
                |lane| if block[lane] > greatest[lane] { block[lane] } else { greatest[lane] },
            );
    }
    let all = least.iter().chain(&greatest).chain(rest);
    all.fold((values[0], values[0]), |(least, greatest), &value| (least.min(value), greatest.max(value)))
}

#[inline(always)]
fn prefetch(_address: *const Lanes<u32>) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it faults on no address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_address.cast());
    }
}
