//! The quadratic forms of a Gram matrix under many draws of signs.
//!
//! The signed sums of four rows are tabulated and shared by the draws, so one addition does the work
//! of four multiplications. A set bit negates here, which changes no form.

use fearless_simd::{Level, dispatch, f64x8, prelude::*, u64x8};
use rayon::prelude::*;

use super::Gram;
use super::simd::{LANES, Lanes, Wide, add_scaled};
use crate::SignBlock;
use crate::table::prefetch;

/// The rows or columns under one word of signs.
const WORD: usize = 64;

/// The sum of four rows on a [`WORD`] of columns, under each pattern of signs that keeps the last
/// row's. The other patterns give the negatives of these.
type Table = [[Lanes; WORD / LANES]; 8];

impl Gram {
    /// `s'Ks` for each draw of signs.
    pub(super) fn signed_forms(&self, signs: &SignBlock) -> Vec<f64> {
        let bands = (0..self.rows().div_ceil(WORD)).into_par_iter().with_max_len(1);
        let mut forms = vec![self.trace(); signs.draws()];
        let band = |band| dispatch!(Level::new(), simd => self.band_forms(simd, signs, band));
        for sums in bands.map(band).collect::<Vec<_>>() {
            add_scaled(&mut forms, 2.0, &sums);
        }
        forms
    }

    /// The terms of each form that lie in one band of rows, below the diagonal.
    #[inline(always)]
    fn band_forms<S: Simd>(&self, simd: S, signs: &SignBlock, band: usize) -> Vec<f64> {
        let words: Vec<&[u64]> = (0..signs.draws()).map(|draw| signs.words(draw)).collect();
        let mut sums = vec![Lanes::default(); signs.draws()];
        // These take 16 kB, and so stay in the first cache.
        let mut tables = [Table::default(); LANES / 4];
        for top in (band * WORD..self.rows().min((band + 1) * WORD)).step_by(LANES) {
            let rows: [_; LANES] = std::array::from_fn(|row| match top + row {
                row if row < self.rows() => self.row(row).as_chunks().0,
                _ => &[],
            });
            // The next rows are fetched meanwhile, a few cache lines with each draw.
            let mut ahead = self.rows_from(top + LANES).iter().step_by(8);
            let each = (LANES * WORD / 8).div_ceil(signs.draws().max(1));
            for word in 0..=band {
                for (table, rows) in tables.iter_mut().zip(rows.as_chunks().0) {
                    tabulate(simd, rows, word, table);
                }
                for (sum, words) in sums.iter_mut().zip(&words) {
                    ahead.by_ref().take(each).for_each(|value| prefetch(value));
                    let patterns = words[band] >> (top % WORD);
                    // All ones where a table's last row is negated.
                    let flip = |table: usize| (patterns >> (4 * table + 3) & 1).wrapping_neg();
                    let pick =
                        |table: usize| &tables[table][((patterns >> (4 * table)) ^ flip(table)) as usize % 8];
                    let relative = |to: usize, table: usize| {
                        f64::from_bits(1.0_f64.to_bits() | (flip(to) ^ flip(table)) << 63)
                    };
                    let [a, b, c, d] = [pick(0), pick(1), pick(2), pick(3)];
                    let (mut total, bits) =
                        (Wide::load(simd, &sum.0), u64x8::splat(simd, words[word] ^ flip(0)));
                    for strip in 0..WORD / LANES {
                        let first =
                            Wide::load(simd, &a[strip].0).plus(relative(0, 1), Wide::load(simd, &b[strip].0));
                        let second =
                            Wide::load(simd, &c[strip].0).plus(relative(2, 3), Wide::load(simd, &d[strip].0));
                        let Wide([low, high]) = first.plus(relative(0, 2), second);
                        total = total.add(Wide([
                            signed(simd, low, bits, strip * LANES),
                            signed(simd, high, bits, strip * LANES + 8),
                        ]));
                    }
                    sum.0 = total.to_array();
                }
            }
        }
        sums.iter().map(|sum| sum.0.iter().sum()).collect()
    }
}

/// Fills `table` from one word of the columns of four rows. A set bit negates its row.
#[inline(always)]
fn tabulate<S: Simd>(simd: S, rows: &[&[[f64; LANES]]; 4], word: usize, table: &mut Table) {
    for strip in 0..WORD / LANES {
        let mut pairs = [[Wide::zero(simd); 4]; 2];
        for (sums, rows) in pairs.iter_mut().zip(rows.as_chunks::<2>().0) {
            let entries = |row: usize| rows[row].get(word * WORD / LANES + strip).unwrap_or(&[0.0; LANES]);
            let (first, second) = (Wide::load(simd, entries(0)), Wide::load(simd, entries(1)));
            let (sum, difference) = (first.add(second), first.plus(-1.0, second));
            *sums = [sum, difference.times(-1.0), difference, sum.times(-1.0)];
        }
        for (pattern, entry) in table.iter_mut().enumerate() {
            entry[strip].0 = pairs[0][pattern % 4].add(pairs[1][pattern / 4]).to_array();
        }
    }
}

/// Negates the lanes whose bits are set, counting from bit `first`.
#[inline(always)]
fn signed<S: Simd>(simd: S, values: f64x8<S>, bits: u64x8<S>, first: usize) -> f64x8<S> {
    let flips = bits << (u64x8::load_array(simd, [63, 62, 61, 60, 59, 58, 57, 56]) - first as u64);
    f64x8::from_bits(values.to_bits() ^ (flips & (1 << 63)))
}
