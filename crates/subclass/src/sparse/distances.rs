//! Squared distances in single precision, which is enough for a search.

use rademacher_classes::{Points, Sample};
use rayon::prelude::*;

/// The number of partial sums in a loop that is to be vectorised.
const LANES: usize = 16;

/// For each of the first `pool` points, its squared distance to every point.
pub(super) fn from_first(pool: usize, points: &Points) -> Vec<Vec<f32>> {
    let columns: Vec<Vec<f32>> = (0..points.features())
        .map(|feature| points.feature(feature).map(|value| value as f32).collect())
        .collect();
    let mut distances = vec![vec![0.0; points.rows()]; pool];
    // Several rows at a time, so that each feature is read from memory less often.
    distances.par_chunks_mut(8).enumerate().for_each(|(group, rows)| {
        for column in &columns {
            for (out, &centre) in rows.iter_mut().zip(&column[8 * group..]) {
                out.iter_mut()
                    .zip(column)
                    .for_each(|(out, value)| *out += (value - centre) * (value - centre));
            }
        }
    });
    distances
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
