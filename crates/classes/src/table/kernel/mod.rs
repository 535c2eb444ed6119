//! Sums of a table's columns under many draws of signs: the hot loop of the whole stack.
//!
//! The columns are repacked, on first use, in panels of [`LANES`], so that one vector holds one
//! row of a panel. Both kernels add integers, so every instruction set gives the same bits.

mod bits;
mod reals;
#[cfg(test)]
mod tests;

use std::sync::OnceLock;

use fearless_simd::{Level, Simd, dispatch};

use super::Column;
use crate::{Bracket, SignBlock};

/// The number of columns in a panel.
const LANES: usize = 16;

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
    pub(super) fn maximize(&self, level: Level, columns: &[Column], signs: &SignBlock, out: &mut [Bracket]) {
        let mut best = vec![Lanes([f64::NEG_INFINITY; LANES]); signs.draws()];
        let error = dispatch!(level, simd => self.each_panel(simd, columns, signs, #[inline(always)] |_, sums| {
            for (best, sums) in best.iter_mut().zip(sums) {
                best.0 = std::array::from_fn(|lane| if sums.0[lane] > best.0[lane] { sums.0[lane] } else { best.0[lane] });
            }
        }));
        for (out, best) in out.iter_mut().zip(best) {
            *out = Bracket::around(best.0.into_iter().fold(f64::NEG_INFINITY, f64::max), error);
        }
    }

    /// Writes every sum, one draw after another, and returns a bound on their errors.
    pub(super) fn sums(&self, level: Level, columns: &[Column], signs: &SignBlock, out: &mut [f64]) -> f64 {
        dispatch!(level, simd => self.each_panel(simd, columns, signs, #[inline(always)] |first, sums| {
            for (out, sums) in out.chunks_exact_mut(columns.len()).zip(sums) {
                match out[first..].first_chunk_mut() {
                    Some(whole) => *whole = sums.0,
                    None => out[first..].copy_from_slice(&sums.0[..columns.len() - first]),
                }
            }
        }))
    }

    /// Hands `take` the number of each panel's first column, and its sums under every draw.
    #[inline(always)]
    fn each_panel<S: Simd>(
        &self,
        simd: S,
        columns: &[Column],
        signs: &SignBlock,
        mut take: impl FnMut(usize, &[Lanes<f64>]),
    ) -> f64 {
        let mut sums = vec![Lanes::default(); signs.draws()];
        let (mut error, mut workspace) = (0.0_f64, None);
        // Threads start at different panels, so that they share the work of packing them.
        let start = rayon::current_thread_index()
            .map_or(0, |thread| thread * self.0.len() / rayon::current_num_threads());
        for index in (start..self.0.len()).chain(0..start) {
            let panel = self.0[index].get_or_init(|| Box::new(pack(&columns[index * LANES..])));
            match &**panel {
                Panel::Bits(panel) => panel.sums(simd, signs, &mut sums),
                Panel::Reals(panel) => {
                    panel.sums(
                        simd,
                        workspace.get_or_insert_with(|| reals::Workspace::new(signs)),
                        &mut sums,
                    );
                    error = error.max(panel.error);
                }
            }
            take(index * LANES, &sums);
        }
        error
    }
}

/// Packs the first columns. A short panel repeats its last column, which changes no maximum.
fn pack(columns: &[Column]) -> Panel {
    let columns: [&Column; LANES] = std::array::from_fn(|lane| &columns[lane.min(columns.len() - 1)]);
    bits::Panel::new(columns).map_or_else(|| Panel::Reals(reals::Panel::new(columns)), Panel::Bits)
}
