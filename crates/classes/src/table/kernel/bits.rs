//! The kernel for 0/1 columns. A signed sum is the number of positive signs, less the number of
//! rows where the sign bit and the value differ.
//!
//! Those rows are counted two words at a time by a carry-save adder. Its state is the XOR of all
//! the differences so far, so both sides are stored as running XORs and the state costs nothing.

use fearless_simd::{f64x8, prelude::*, u64x8};

use super::{Column, LANES, Lanes, SignBlock, Sums, TILE, WHOLE};

/// Running XORs of the columns' words, in pairs.
#[derive(Clone, Debug)]
pub(super) struct Panel(Vec<[Lanes<u64>; 2]>);

/// Running XORs of the words of a block of draws: for each tile and pair of words, its draws.
pub(super) struct Workspace(Vec<[[u64; 2]; TILE]>);

/// The running XORs of `words`, in pairs. A missing last word is 0.
fn running(words: &[u64]) -> impl Iterator<Item = [u64; 2]> {
    words.chunks(2).scan(0, |state, pair| {
        let first = *state ^ pair[0];
        *state = first ^ pair.get(1).unwrap_or(&0);
        Some([first, *state])
    })
}

impl Workspace {
    pub(super) fn new(signs: &SignBlock) -> Self {
        let pairs = signs.rows().div_ceil(128);
        let mut tiles = vec![[[0; 2]; TILE]; pairs * signs.draws().div_ceil(TILE)];
        for draw in 0..signs.draws() {
            for (tile, pair) in tiles[draw / TILE * pairs..].iter_mut().zip(running(signs.words(draw))) {
                tile[draw % TILE] = pair;
            }
        }
        Self(tiles)
    }
}

impl Panel {
    /// `None` unless every column is packed.
    pub(super) fn new(columns: [&Column; LANES]) -> Option<Self> {
        let mut bits = [&[][..]; LANES];
        for (bits, column) in bits.iter_mut().zip(columns) {
            *bits = column.bits()?;
        }
        let mut pairs = vec![[Lanes::default(); 2]; bits[0].len().div_ceil(2)];
        for (lane, words) in bits.into_iter().enumerate() {
            for ([first, second], pair) in pairs.iter_mut().zip(running(words)) {
                [first.0[lane], second.0[lane]] = pair;
            }
        }
        Some(Self(pairs))
    }

    /// `sign_totals` holds the sum of each draw's signs.
    #[inline(always)]
    pub(super) fn sums<S: Simd>(
        &self,
        simd: S,
        workspace: &Workspace,
        rows: f64,
        sign_totals: &[f64],
        mut take: impl FnMut(usize, Sums<S>),
    ) {
        let zero = u64x8::splat(simd, 0);
        for (tile, signs) in workspace.0.chunks_exact(self.0.len()).enumerate() {
            let (mut ones, mut twos) = ([[zero; 2]; TILE], [[zero; 2]; TILE]);
            for ([first, second], signs) in self.0.iter().zip(signs) {
                for draw in 0..TILE {
                    for half in 0..2 {
                        let before = ones[draw][half];
                        let between = u64x8::from_slice(simd, &first.0[8 * half..][..8]) ^ signs[draw][0];
                        let after = u64x8::from_slice(simd, &second.0[8 * half..][..8]) ^ signs[draw][1];
                        // A bit of the state that falls from 1 to 0 has carried.
                        twos[draw][half] += ((before & !between) | (between & !after)).count_ones();
                        ones[draw][half] = after;
                    }
                }
            }
            for draw in 0..TILE {
                if let Some(total) = sign_totals.get(tile * TILE + draw) {
                    let mut sums = [f64x8::splat(simd, 0.5 * (total + rows) + WHOLE); 2];
                    for half in 0..2 {
                        let differing = twos[draw][half] + twos[draw][half] + ones[draw][half].count_ones();
                        sums[half] -= (differing | WHOLE.to_bits()).bitcast::<f64x8<S>>();
                    }
                    take(tile * TILE + draw, sums);
                }
            }
        }
    }
}
