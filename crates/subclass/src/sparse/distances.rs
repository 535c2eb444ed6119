//! Squared distances in single precision, which is enough for a search.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use rademacher_classes::{Points, Sample};
use rayon::prelude::*;

/// The number of partial sums in a loop that is to be vectorised.
const LANES: usize = 16;

/// The number of distances that are computed together.
pub(super) const BLOCK: usize = 64;

/// Some points in blocks, one feature of a block after another. The last block is padded.
pub(super) struct Blocks(Vec<[f32; BLOCK]>);

impl Blocks {
    pub(super) fn new(points: &Points, rows: impl Iterator<Item = usize>) -> Self {
        let (mut blocks, features) = (Vec::new(), points.features());
        for (index, row) in rows.enumerate() {
            let first = index / BLOCK * features;
            blocks.resize(first + features, [0.0; BLOCK]);
            let lanes = blocks[first..].iter_mut().zip(points.row(row));
            lanes.for_each(|(lanes, &value)| lanes[index % BLOCK] = value as f32);
        }
        Self(blocks)
    }

    /// The squared distances from `point` to the block with this `index`. A distance is summed in the
    /// order of the features, so it is the same from either end.
    #[inline(always)]
    pub(super) fn distances<S: Simd>(&self, simd: S, point: &[f64], index: usize) -> [f32; BLOCK] {
        let mut sums = [f32x16::splat(simd, 0.0); BLOCK / 16];
        for (lanes, &value) in self.0[index * point.len()..].iter().zip(point) {
            for (sum, lanes) in sums.iter_mut().zip(lanes.as_chunks::<16>().0) {
                let gap = f32x16::from_slice(simd, lanes) - f32x16::splat(simd, value as f32);
                *sum += gap * gap;
            }
        }
        let mut distances = [0.0; BLOCK];
        for (out, sum) in distances.as_chunks_mut::<16>().0.iter_mut().zip(sums) {
            *out = sum.into();
        }
        distances
    }
}

/// For each of the first `pool` points, its squared distance to every point.
pub(super) fn from_first(pool: usize, points: &Points) -> Vec<Vec<f32>> {
    let all = Blocks::new(points, 0..points.rows());
    let from = |row: usize| {
        let mut out = Vec::with_capacity(points.rows().next_multiple_of(BLOCK));
        dispatch!(Level::new(), simd => for block in 0..points.rows().div_ceil(BLOCK) {
            out.extend(all.distances(simd, points.row(row), block));
        });
        out.truncate(points.rows());
        out
    };
    (0..pool).into_par_iter().map(from).collect()
}

/// Σ `term(left, right)` over two lists of one length.
#[inline(always)]
pub(super) fn sum_over(left: &[f32], right: &[f32], term: impl Fn(f32, f32) -> f32) -> f64 {
    let ((left, left_over), (right, right_over)) = (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
    let mut sums = [0.0; LANES];
    for (left, right) in left.iter().zip(right) {
        (0..LANES).for_each(|lane| sums[lane] += term(left[lane], right[lane]));
    }
    let over = left_over.iter().zip(right_over).map(|(&left, &right)| term(left, right));
    sums.into_iter().chain(over).map(f64::from).sum()
}
