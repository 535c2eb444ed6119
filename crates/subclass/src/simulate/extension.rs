//! The smallest partner that always holds the subclass.

use std::collections::BTreeSet;

use rademacher_concentration::{Result, check};

const MAX_SUBSAMPLES: u64 = 1_000_000;

/// The union of `subclass` over every ordered choice of `n` of the `points`, in rising order: the
/// symmetric extension (Philips 2005, equation 4.6).
///
/// # Errors
/// Unless `1 ≤ n ≤` the number of points, or if there are over 1,000,000 choices. Six of 12 points fit.
///
/// ```
/// # use rademacher_subclass::simulate::symmetric_extension;
/// let largest = |sample: &[u8]| sample.iter().copied().max().into_iter().collect();
/// assert_eq!(symmetric_extension(&[4, 1, 3, 2], 2, largest)?, [2, 3, 4]);
/// # Ok::<(), rademacher_subclass::Error>(())
/// ```
pub fn symmetric_extension<P: Clone, M: Ord>(
    points: &[P],
    n: usize,
    subclass: impl Fn(&[P]) -> Vec<M>,
) -> Result<Vec<M>> {
    check::parameter(
        "the sample size",
        n as f64,
        (1..=points.len()).contains(&n),
        "from 1 to the number of points",
    )?;
    let choices =
        (points.len() - n + 1..=points.len()).fold(1_u64, |count, left| count.saturating_mul(left as u64));
    check::at_most("ordered subsamples", choices, MAX_SUBSAMPLES)?;
    let mut union = BTreeSet::new();
    arrange(&mut points.to_vec(), 0, n, &mut |sample| union.extend(subclass(sample)));
    Ok(union.into_iter().collect())
}

/// Visits every way to fill the places from `placed` up to `n`.
fn arrange<P>(points: &mut [P], placed: usize, n: usize, visit: &mut impl FnMut(&[P])) {
    if placed == n {
        return visit(&points[..n]);
    }
    for next in placed..points.len() {
        points.swap(placed, next);
        arrange(points, placed + 1, n, visit);
        points.swap(placed, next);
    }
}
