//! The kernel for 0/1 columns: a signed sum is twice a population count, less the column's total.

use fearless_simd::{prelude::*, u64x8};

use super::{Column, LANES, Lanes, SignBlock};

/// The number of draws whose counts stay in registers together.
const TILE: usize = 8;

#[derive(Clone, Debug)]
pub(super) struct Panel {
    /// 64 rows to an entry.
    words: Vec<Lanes<u64>>,
    totals: [f64; LANES],
}

impl Panel {
    /// `None` unless every column is packed.
    pub(super) fn new(columns: [&Column; LANES]) -> Option<Self> {
        let bits: Vec<&[u64]> = columns.iter().map(|column| column.bits()).collect::<Option<_>>()?;
        let words =
            (0..bits[0].len()).map(|word| Lanes(std::array::from_fn(|lane| bits[lane][word]))).collect();
        Some(Self { words, totals: columns.map(|column| column.common_ones(column).unwrap_or(0) as f64) })
    }

    #[inline(always)]
    pub(super) fn sums<S: Simd>(&self, simd: S, signs: &SignBlock, out: &mut [Lanes<f64>]) {
        for (tile, out) in out.chunks_mut(TILE).enumerate() {
            let mut draws = [&[][..]; TILE];
            for (draw, words) in draws.iter_mut().enumerate() {
                *words = &signs.words(tile * TILE + draw.min(out.len() - 1))[..self.words.len()];
            }
            let mut counts = [[u64x8::splat(simd, 0); 2]; TILE];
            for (word, lanes) in self.words.iter().enumerate() {
                let halves = [u64x8::from_slice(simd, &lanes.0[..8]), u64x8::from_slice(simd, &lanes.0[8..])];
                for draw in 0..TILE {
                    let positive = u64x8::splat(simd, draws[draw][word]);
                    counts[draw][0] += (halves[0] & positive).count_ones();
                    counts[draw][1] += (halves[1] & positive).count_ones();
                }
            }
            let mut stored = [Lanes::<u64>::default(); TILE];
            for (stored, counts) in stored.iter_mut().zip(counts) {
                counts[0].store_slice(&mut stored.0[..8]);
                counts[1].store_slice(&mut stored.0[8..]);
            }
            for (out, counts) in out.iter_mut().zip(&stored) {
                out.0 = std::array::from_fn(|lane| 2.0 * counts.0[lane] as i64 as f64 - self.totals[lane]);
            }
        }
    }
}
