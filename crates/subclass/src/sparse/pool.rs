//! The candidates for prototypes, and the errors that each would fix.
//!
//! A *key* is a distance in 15 bits and then the candidate's label in one. So the least key of a row
//! gives its prediction, and a tie goes to 0.

use std::sync::OnceLock;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, i16x32, u16x32};
use rademacher_classes::{Points, Sample};
use rayon::prelude::*;

use super::distances::{BLOCK, Blocks};

/// The least key of a row while there is no prototype.
const FAR: u16 = u16::MAX - 1;

/// The number of rows in one parallel job.
const STRETCH: usize = 1_024;

/// The number of rows of keys that are read side by side, so that their cache misses overlap.
const TOGETHER: usize = 8;

/// The first few of some points, whose features are from 0 to 1. There are at most 2¹⁵ − 1 in all.
pub(super) struct Pool<'a> {
    points: &'a Points,
    labels: Vec<u16>,
    all: Blocks,
    /// The candidates with each label.
    sides: [Side; 2],
    /// For each candidate, its key in every row, once that is needed.
    columns: Vec<OnceLock<Vec<u16>>>,
}

struct Side {
    candidates: Vec<usize>,
    /// For each row, the keys of the candidates, in whole blocks.
    keys: Vec<u16>,
}

impl<'a> Pool<'a> {
    pub(super) fn new(size: usize, points: &'a Points, labels: &[f64]) -> Self {
        let labels: Vec<u16> = labels.iter().map(|&label| label as u16).collect();
        let side = |label: u16| {
            let candidates: Vec<usize> = (0..size).filter(|&row| labels[row] == label).collect();
            let (blocks, width) =
                (Blocks::new(points, candidates.iter().copied()), candidates.len().div_ceil(BLOCK));
            let mut keys = vec![0; points.rows() * width * BLOCK];
            let rows = keys.par_chunks_mut((width * BLOCK).max(1)).enumerate().with_min_len(64);
            rows.for_each(|(row, out)| write_keys(&blocks, points.row(row), label, out));
            Side { candidates, keys }
        };
        let (sides, all) = ([side(0), side(1)], Blocks::new(points, 0..points.rows()));
        Self { points, labels, all, sides, columns: vec![OnceLock::new(); size] }
    }

    pub(super) fn size(&self) -> usize {
        self.columns.len()
    }

    pub(super) fn rows(&self) -> usize {
        self.labels.len()
    }

    pub(super) fn label(&self, row: usize) -> u16 {
        self.labels[row]
    }

    /// The least key of each row among the `kept` candidates.
    fn nearest(&self, kept: &[usize]) -> Vec<u16> {
        let mut nearest = vec![FAR; self.rows()];
        for &candidate in kept {
            let keys = self.columns[candidate].get_or_init(|| {
                let mut keys = vec![0; self.rows().next_multiple_of(BLOCK)];
                write_keys(&self.all, self.points.row(candidate), self.labels[candidate], &mut keys);
                keys
            });
            dispatch!(Level::new(), _ => nearest.iter_mut().zip(keys).for_each(|(least, &key)| *least = key.min(*least)));
        }
        nearest
    }

    /// The number of rows that the `kept` candidates get wrong.
    pub(super) fn errors(&self, kept: &[usize]) -> u16 {
        self.nearest(kept).iter().zip(&self.labels).map(|(key, label)| (key ^ label) & 1).sum()
    }

    /// Brings the `changes` of some rows from the least keys that were `counted` to the `nearest`.
    #[inline(always)]
    fn recount<S: Simd>(
        &self,
        simd: S,
        first: usize,
        counted: &mut [u16],
        nearest: &[u16],
        changes: &mut [Vec<i16>; 2],
    ) {
        // A candidate turns a row if it has the other label and a lower key.
        let mut turns = [Vec::new(), Vec::new()];
        for ((counted, &nearest), row) in counted.iter_mut().zip(nearest).zip(first..) {
            if *counted != nearest {
                for (key, sign) in [(*counted, -1), (nearest, 1)].into_iter().filter(|&(key, _)| key > 0) {
                    let change = if self.labels[row] == key & 1 { sign } else { -sign };
                    turns[usize::from(!key & 1)].push((row, key, change));
                }
                *counted = nearest;
            }
        }
        for ((side, mut turns), changes) in self.sides.iter().zip(turns).zip(changes) {
            turns.resize(turns.len().next_multiple_of(TOGETHER), (first, 0, 0));
            let width = changes.len();
            for turns in turns.as_chunks::<TOGETHER>().0 {
                let rows = turns.map(|(row, ..)| side.keys[row * width..][..width].as_chunks::<32>().0);
                for (index, changes) in changes.as_chunks_mut::<32>().0.iter_mut().enumerate() {
                    let mut sums = i16x32::from_slice(simd, changes);
                    for (keys, &(_, key, change)) in rows.iter().zip(turns) {
                        let is_lower =
                            u16x32::from_slice(simd, &keys[index]).simd_lt(u16x32::splat(simd, key));
                        sums = is_lower.select(sums + i16x32::splat(simd, change), sums);
                    }
                    *changes = sums.into();
                }
            }
        }
    }
}

fn write_keys(blocks: &Blocks, point: &[f64], label: u16, out: &mut [u16]) {
    let (scale, out) = (32_000.0 / (point.len() as f32).sqrt(), out.as_chunks_mut::<BLOCK>().0);
    dispatch!(Level::new(), simd => for (index, out) in out.iter_mut().enumerate() {
        for (out, square) in out.iter_mut().zip(&blocks.distances(simd, point, index)) {
            // Adding 2²³ leaves the nearest whole number in the last bits.
            *out = ((scale * square.sqrt() + 8_388_608.0).to_bits() as u16) << 1 | label;
        }
    });
}

/// For every candidate, the change in the number of errors if it joined some prototypes.
///
/// One prototype of k is nearest to about one row in k, so only such rows are counted again when it
/// comes or goes.
pub(super) struct Changes<'a> {
    pool: &'a Pool<'a>,
    /// For each stretch of rows, the least keys that were counted, and the changes on each side.
    stretches: Vec<(Vec<u16>, [Vec<i16>; 2])>,
}

impl<'a> Changes<'a> {
    pub(super) fn new(pool: &'a Pool<'a>) -> Self {
        let zeros = pool.sides.each_ref().map(|side| vec![0; side.candidates.len().next_multiple_of(BLOCK)]);
        // No key is below 0, so it counts for nothing.
        Self { pool, stretches: vec![(vec![0; STRETCH], zeros); pool.rows().div_ceil(STRETCH)] }
    }

    /// Each candidate, and the change if it joined those that are `kept`.
    pub(super) fn with(&mut self, kept: &[usize]) -> Vec<(usize, i16)> {
        let (pool, nearest) = (self.pool, self.pool.nearest(kept));
        let stretches = self.stretches.par_iter_mut().zip(nearest.par_chunks(STRETCH)).enumerate();
        stretches.for_each(|(index, ((counted, changes), nearest))| {
            dispatch!(Level::new(), simd => pool.recount(simd, index * STRETCH, counted, nearest, changes));
        });
        let mut all = Vec::with_capacity(pool.size());
        for (index, side) in pool.sides.iter().enumerate() {
            let mut totals = vec![0; side.candidates.len()];
            for (_, changes) in &self.stretches {
                totals.iter_mut().zip(&changes[index]).for_each(|(total, change)| *total += change);
            }
            all.extend(side.candidates.iter().copied().zip(totals));
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use rademacher_classes::Stream;

    use super::*;

    #[test]
    fn the_changes_are_those_of_counting_every_error_again() -> crate::Result<()> {
        let mut stream = Stream::new(1, 0);
        let points = Points::new(3, (0..3 * 1_500).map(|_| stream.below(9) as f64 / 8.0).collect())?;
        let labels: Vec<f64> = points.iter().map(|point| f64::from(point[0] > stream.uniform())).collect();
        let pool = Pool::new(150, &points, &labels);
        let mut changes = Changes::new(&pool);
        for size in [0, 1, 7, 6, 30, 2] {
            let kept: Vec<usize> = (0..size).map(|_| stream.below(150)).collect();
            let found = changes.with(&kept);
            assert_eq!(found.len(), 150);
            for (candidate, change) in found {
                let after = pool.errors(&[&kept[..], &[candidate]].concat());
                assert_eq!(change, after as i16 - pool.errors(&kept) as i16);
            }
        }
        Ok(())
    }
}
