//! The members of a finite class in bands of nearly equal mean, and each band's best signed sums.
//!
//! A shell never needs more of a band than its largest sum under each draw. So the sums are
//! computed once, and memory is that of bands × draws, however many members there are.

use rademacher_classes::{Finite, SignBlock, Table};
use rademacher_concentration::{Result, check, vector};
use rayon::prelude::*;

use super::moments::Moments;
use super::{Signs, larger};

/// The most signed sums that one thread holds at a time, and the most that are kept.
const MAX_HELD: usize = 1 << 22;
const MAX_KEPT: u64 = 1 << 26;

/// Dropping this many bits of a float leaves 256 bands in each octave.
const FINEST_SHIFT: u32 = 44;

/// Members whose means are neighbours.
#[derive(Clone, Copy, Debug)]
pub(super) struct Band {
    pub(super) least: f64,
    pub(super) most: f64,
    /// The largest mean square distance from the centre.
    pub(super) square: f64,
}

/// The bands, in increasing order of mean.
pub(super) struct Bands {
    pub(super) each: Vec<Band>,
    /// For each band in turn, the largest (1/n) Σ εᵢ f(xᵢ) under each draw.
    pub(super) maxima: Vec<f64>,
    /// Every maximum is within this of its true value.
    pub(super) error: f64,
}

impl Bands {
    /// The bands are narrow in proportion to their distance from the mean of the centre. If
    /// `exact`, each has a single mean.
    pub(super) fn new(class: &dyn Finite, centre: Option<&[f64]>, signs: Signs, exact: bool) -> Result<Self> {
        let Moments { means, squares } = Moments::new(class, centre);
        let floor = class.values().range().width() / class.rows() as f64;
        let origin = centre.map_or(0.0, vector::mean);
        let key = |mean: f64| {
            let bits = ((mean - origin).abs() + floor).to_bits() as i64;
            if mean < origin { -bits } else { bits }
        };
        let (mut shift, most) = match exact {
            true => (0, usize::MAX),
            false => (FINEST_SHIFT, (means.len() / 32).min((1 << 20) / signs.draws).clamp(128, 4_096)),
        };
        let mut keys: Vec<i64> = means.iter().map(|&mean| key(mean) >> shift).collect();
        keys.dedup();
        keys.par_sort_unstable();
        keys.dedup();
        while keys.len() > most {
            shift += 1;
            keys.iter_mut().for_each(|key| *key >>= 1);
            keys.dedup();
        }
        check::at_most("pairs of a mean and a draw", keys.len() as u64 * signs.draws as u64, MAX_KEPT)?;
        let band = |&mean: &f64| keys.partition_point(|&other| other < key(mean) >> shift) as u32;
        let band_of: Vec<u32> = means.par_iter().with_min_len(4_096).map(band).collect();
        let mut each = vec![Band { least: f64::INFINITY, most: f64::NEG_INFINITY, square: 0.0 }; keys.len()];
        for ((&band, mean), square) in band_of.iter().zip(means).zip(squares) {
            let band = &mut each[band as usize];
            *band = Band {
                least: band.least.min(mean),
                most: band.most.max(mean),
                square: band.square.max(square),
            };
        }
        let is_wide = class.members() > (8 * class.rows()).clamp(1 << 10, 1 << 14);
        let (mut maxima, error) = match class.as_table() {
            Some(table) if is_wide => by_band(table, &band_of, each.len(), signs),
            Some(_) => by_draw(class, &band_of, each.len(), signs),
            None => by_class(class, &band_of, each.len(), signs)
                .unwrap_or_else(|| by_draw(class, &band_of, each.len(), signs)),
        };
        let inverse = (class.rows() as f64).recip();
        maxima.iter_mut().for_each(|maximum| *maximum *= inverse);
        Ok(Self { each, maxima, error: error * inverse })
    }
}

/// Asks a class that has its own way to the maxima.
fn by_class(class: &dyn Finite, band_of: &[u32], bands: usize, signs: Signs) -> Option<(Vec<f64>, f64)> {
    // The walks along a line take 64 draws at the price of one.
    let size = ((1 << 28) / class.rows()).clamp(1, 64);
    let block = |first: usize| {
        let draws = first as u64..signs.draws.min(first + size) as u64;
        class.signed_maxima(&SignBlock::random(class.rows(), draws, signs.seed), band_of, bands)
    };
    let blocks: Vec<_> = (0..signs.draws).into_par_iter().step_by(size).map(block).collect::<Option<_>>()?;
    let mut maxima = Vec::with_capacity(bands * signs.draws);
    for band in 0..bands {
        blocks
            .iter()
            .for_each(|block| maxima.extend(&block[band * (block.len() / bands)..][..block.len() / bands]));
    }
    Some((maxima, 0.0))
}

/// Lists the sums of a few draws at a time.
fn by_draw(class: &dyn Finite, band_of: &[u32], bands: usize, signs: Signs) -> (Vec<f64>, f64) {
    let members = band_of.len();
    // Only a table's kernel gains from many draws at once. For the rest, the sums should stay in cache.
    let held = if class.as_table().is_some() { MAX_HELD } else { MAX_HELD / 16 };
    let fitting = (held / members).min((1 << 26) / class.rows()).clamp(1, 256);
    let block = (1 << fitting.ilog2()).min(signs.draws.div_ceil(2).next_power_of_two());
    let share = signs.draws.div_ceil(block).div_ceil(rayon::current_num_threads()) * block;
    let mut best = vec![f64::NEG_INFINITY; signs.draws * bands];
    let run = |(part, best): (usize, &mut [f64])| {
        let (mut sums, mut error) = (vec![0.0; block * members], 0.0_f64);
        for (first, best) in (part * share..).step_by(block).zip(best.chunks_mut(block * bands)) {
            let draws = best.len() / bands;
            let block = SignBlock::random(class.rows(), first as u64..(first + draws) as u64, signs.seed);
            error = error.max(class.signed_sums(&block, &mut sums[..draws * members]));
            for (best, sums) in best.chunks_exact_mut(bands).zip(sums.chunks_exact(members)) {
                for (&band, &sum) in band_of.iter().zip(sums) {
                    best[band as usize] = larger(best[band as usize], sum);
                }
            }
        }
        error
    };
    let error = best.par_chunks_mut(share * bands).enumerate().map(run).reduce(|| 0.0, f64::max);
    let mut maxima = vec![0.0; best.len()];
    maxima.par_chunks_mut(signs.draws).enumerate().for_each(|(band, out)| {
        out.iter_mut().zip(best.chunks_exact(bands)).for_each(|(out, best)| *out = best[band]);
    });
    (maxima, error)
}

/// Copies a piece of a band at a time, so that the table's kernel takes the maxima in registers.
/// With short columns, that is far cheaper than writing every sum out.
fn by_band(table: &Table, band_of: &[u32], bands: usize, signs: Signs) -> (Vec<f64>, f64) {
    let blocks = signs.map(table.rows(), SignBlock::clone);
    let mut members = vec![Vec::new(); bands];
    band_of.iter().enumerate().for_each(|(column, &band)| members[band as usize].push(column));
    let width = ((1 << 18) / table.rows()).clamp(128, 1_024).next_multiple_of(16);
    let pieces: Vec<_> =
        (0..bands).flat_map(|band| members[band].chunks(width).map(move |piece| (band, piece))).collect();
    let (mut maxima, mut error) = (vec![f64::NEG_INFINITY; bands * signs.draws], 0.0_f64);
    // Only a batch of results is held at once.
    for batch in pieces.chunks(32.max(4 * rayon::current_num_threads())) {
        let suprema = |&(_, piece): &(usize, &[usize])| table.maximize_signs_among(piece, &blocks);
        let results: Vec<_> = batch.par_iter().with_max_len(1).map(suprema).collect();
        for ((band, _), out) in batch.iter().zip(results) {
            for (best, sum) in maxima[band * signs.draws..].iter_mut().zip(out) {
                *best = larger(*best, sum.middle());
                error = larger(error, 0.5 * (sum.upper - sum.lower));
            }
        }
    }
    (maxima, error)
}
