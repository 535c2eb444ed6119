//! Vectors of random signs, packed as bits.

use std::ops::Range;

use rayon::prelude::*;

use crate::Stream;

/// Some draws of one sign for each row. A set bit is +1 and a clear bit is −1.
///
/// Row `i` is bit `i % 64` of word `i / 64`. Bits past the last row are clear.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SignBlock {
    rows: usize,
    words: Vec<u64>,
}

impl SignBlock {
    /// The draws with the given numbers. Draw `k` is stream `k` of `seed`, whichever block it is in.
    #[must_use]
    pub fn random(rows: usize, draws: Range<u64>, seed: u64) -> Self {
        Self::build(rows, draws, |draw, words| Stream::new(seed, draw).fill_bits(words))
    }

    /// The sign vectors whose bits spell the given numbers: `0..1 << rows` lists them all.
    #[must_use]
    pub fn enumerated(rows: usize, patterns: Range<u64>) -> Self {
        Self::build(rows, patterns, |pattern, words| words[0] = pattern)
    }

    fn build(rows: usize, draws: Range<u64>, fill: impl Fn(u64, &mut [u64])) -> Self {
        let rows = rows.max(1);
        let stride = rows.div_ceil(64);
        let mut words = vec![0; stride * draws.end.saturating_sub(draws.start) as usize];
        for (draw, words) in draws.zip(words.chunks_exact_mut(stride)) {
            fill(draw, words);
            words[stride - 1] &= u64::MAX >> (stride * 64 - rows);
        }
        Self { rows, words }
    }

    /// Applies `job` to the given draws, block by block on all threads, and returns the results
    /// in order. The blocks do not depend on the number of threads, and each has at most 256
    /// draws and, up to 2^26 rows, 8 MB.
    ///
    /// ```
    /// # use rademacher_classes::SignBlock;
    /// let sizes = SignBlock::map_random(100, 0..5_000, 7, |block| block.draws());
    /// assert_eq!(sizes.iter().sum::<usize>(), 5_000);
    /// ```
    pub fn map_random<T: Send>(
        rows: usize,
        draws: Range<u64>,
        seed: u64,
        job: impl Fn(&Self) -> T + Sync,
    ) -> Vec<T> {
        let count = draws.end.saturating_sub(draws.start);
        let fitting = 1 << ((1 << 26) / rows.max(1)).clamp(1, 256).ilog2();
        let size = count.div_ceil(8).next_power_of_two().min(fitting);
        (0..count.div_ceil(size) as usize)
            .into_par_iter()
            .with_max_len(1)
            .map(|block| {
                let first = draws.start + block as u64 * size;
                job(&Self::random(rows, first..draws.end.min(first + size), seed))
            })
            .collect()
    }

    /// The number of signs in a draw.
    #[must_use]
    #[inline]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The number of draws.
    #[must_use]
    #[inline]
    pub fn draws(&self) -> usize {
        self.words.len() / self.rows.div_ceil(64)
    }

    /// The bits of one draw. Panics if there is no such draw.
    #[must_use]
    #[inline]
    pub fn words(&self, draw: usize) -> &[u64] {
        let stride = self.rows.div_ceil(64);
        &self.words[draw * stride..][..stride]
    }

    /// The sum of the signs of one draw.
    #[must_use]
    #[inline]
    pub fn total(&self, draw: usize) -> f64 {
        let ones: u64 = self.words(draw).iter().map(|word| u64::from(word.count_ones())).sum();
        2.0 * ones as f64 - self.rows as f64
    }

    /// Writes one draw as the numbers −1 and 1, one for each row.
    pub fn unpack(&self, draw: usize, out: &mut [f64]) {
        unpack(self.words(draw), [-1.0, 1.0], out);
    }

    /// Some of the draws as weights, one draw after another. Panics if there are no such draws.
    #[must_use]
    pub fn weights(&self, draws: Range<usize>) -> Vec<f64> {
        let mut weights = vec![0.0; draws.len() * self.rows];
        draws.zip(weights.chunks_exact_mut(self.rows)).for_each(|(draw, out)| self.unpack(draw, out));
        weights
    }

    /// The same draws with every sign reversed.
    #[must_use]
    pub fn negated(&self) -> Self {
        Self::build(self.rows, 0..self.draws() as u64, |draw, words| {
            words.iter_mut().zip(self.words(draw as usize)).for_each(|(out, word)| *out = !word);
        })
    }

    /// The same draws with the sign reversed in each row whose bit is set in `mask`.
    pub(crate) fn flipped(&self, mask: &[u64]) -> Self {
        Self::build(self.rows, 0..self.draws() as u64, |draw, words| {
            words.copy_from_slice(self.words(draw as usize));
            words.iter_mut().zip(mask).for_each(|(word, mask)| *word ^= mask);
        })
    }
}

/// Writes `values[bit]` for as many bits as `out` has room for.
#[inline(always)]
pub(crate) fn unpack(words: &[u64], values: [f64; 2], out: &mut [f64]) {
    for (out, word) in out.chunks_mut(64).zip(words) {
        for (bit, out) in out.iter_mut().enumerate() {
            *out = if word >> bit & 1 == 1 { values[1] } else { values[0] };
        }
    }
}
