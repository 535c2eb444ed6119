//! Sums of a table's columns under many draws of signs: the hot loop of the whole stack.
//!
//! The columns are repacked, on first use, in panels of [`LANES`], so that one vector holds one
//! row of a panel. Both kernels add integers, so every instruction set gives the same bits.

mod bits;
mod reals;
mod subsets;
#[cfg(test)]
mod tests;
#[cfg(target_arch = "x86_64")]
mod wide;

use std::borrow::Borrow;
use std::sync::OnceLock;

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use rayon::prelude::*;

use super::{Column, items_per_task};
use crate::{Bracket, SignBlock};

/// The number of columns in a panel.
const LANES: usize = 16;

/// The number of draws whose sums are in registers together.
const TILE: usize = 4;
/// Adding this to a number leaves the nearest whole one in the low bits.
const WHOLE: f64 = (1_u64 << 52) as f64;

/// The sums of a panel's columns under one draw.
type Sums<S> = [f64x8<S>; 2];

/// One value for each column of a panel, aligned to a cache line.
#[derive(Clone, Copy, Debug, Default)]
#[repr(align(64))]
struct Lanes<T>([T; LANES]);

#[derive(Clone, Debug)]
enum Panel {
    Bits(bits::Panel),
    Reals(reals::Panel),
}

/// The panels of one table.
#[derive(Clone, Debug)]
pub(super) struct Kernel(Vec<OnceLock<Box<Panel>>>);

impl Kernel {
    pub(super) fn new(columns: usize) -> Self {
        Self(vec![OnceLock::new(); columns.div_ceil(LANES)])
    }

    /// Brackets the largest sum under each draw.
    pub(super) fn maximize(
        &self,
        level: Level,
        columns: &[impl Borrow<Column> + Sync],
        signs: &SignBlock,
        out: &mut [Bracket],
    ) {
        dispatch!(level, simd => {
            let mut best = vec![f64x8::splat(simd, f64::NEG_INFINITY); signs.draws()];
            let error = self.each_sum(simd, columns, signs, #[inline(always)] |_, draw, sums| {
                best[draw] = best[draw].max(sums[0].max(sums[1]));
            });
            for (out, best) in out.iter_mut().zip(best) {
                *out = Bracket::around(best.as_slice().iter().copied().fold(f64::NEG_INFINITY, f64::max), error);
            }
        });
    }

    /// Writes every sum, one draw after another, and returns a bound on their errors.
    pub(super) fn sums(&self, level: Level, columns: &[Column], signs: &SignBlock, out: &mut [f64]) -> f64 {
        dispatch!(level, simd => self.each_sum(simd, columns, signs, #[inline(always)] |first, draw, sums| {
            let (out, mut lanes) = (&mut out[draw * columns.len()..][first..columns.len()], [0.0; LANES]);
            sums[0].store_slice(&mut lanes[..8]);
            sums[1].store_slice(&mut lanes[8..]);
            match out.first_chunk_mut() {
                Some(whole) => *whole = lanes,
                None => out.copy_from_slice(&lanes[..columns.len() - first]),
            }
        }))
    }

    /// For each panel and draw, hands `take` the number of the first column, that of the draw, and
    /// the sums. Returns a bound on their errors.
    #[inline(always)]
    fn each_sum<S: Simd>(
        &self,
        simd: S,
        columns: &[impl Borrow<Column> + Sync],
        signs: &SignBlock,
        mut take: impl FnMut(usize, usize, Sums<S>),
    ) -> f64 {
        let mut sign_totals = vec![0.0; signs.draws()];
        for (draw, total) in sign_totals.iter_mut().enumerate() {
            *total = signs.total(draw);
        }
        let panel = |index: usize| &**self.0[index].get_or_init(|| Box::new(pack(&columns[index * LANES..])));
        if self.0.iter().any(|panel| panel.get().is_none()) {
            let panels = (0..self.0.len()).into_par_iter().with_min_len(items_per_task(LANES * signs.rows()));
            panels.for_each(|index| _ = panel(index));
        }
        let (mut error, mut for_bits, mut for_reals) = (0.0_f64, None, None);
        for index in 0..self.0.len() {
            match panel(index) {
                Panel::Bits(panel) => {
                    let workspace = for_bits.get_or_insert_with(|| bits::Workspace::new(signs));
                    panel.sums(
                        simd,
                        workspace,
                        signs.rows() as f64,
                        &sign_totals,
                        #[inline(always)]
                        |draw, sums| take(index * LANES, draw, sums),
                    );
                }
                Panel::Reals(panel) => {
                    let workspace = for_reals.get_or_insert_with(|| reals::Workspace::new(signs));
                    panel.sums(
                        simd,
                        workspace,
                        &sign_totals,
                        #[inline(always)]
                        |draw, sums| take(index * LANES, draw, sums),
                    );
                    error = error.max(panel.error);
                }
            }
        }
        error
    }
}

/// Packs the first columns. A short panel repeats its last column, which changes no maximum.
fn pack(columns: &[impl Borrow<Column>]) -> Panel {
    let columns: [&Column; LANES] = std::array::from_fn(|lane| columns[lane.min(columns.len() - 1)].borrow());
    bits::Panel::new(columns).map_or_else(|| Panel::Reals(reals::Panel::new(columns)), Panel::Bits)
}

#[inline(always)]
pub(crate) fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has the instruction, and it faults on no address.
    unsafe {
        std::arch::x86_64::_mm_prefetch::<{ std::arch::x86_64::_MM_HINT_T1 }>(_address.cast());
    }
}
