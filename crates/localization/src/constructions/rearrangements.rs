//! All the ways to lay a fixed list of values over equal cells.

use std::iter::repeat_n;

use rademacher_concentration::{Range, Result, check};

/// The largest k of a construction.
const MAX_K: u64 = 1 << 20;

/// The step functions on (0, 1] that take each of a list of values on a given number of equal cells.
///
/// The cells are never stored, so there may be 2⁵⁰ of them.
///
/// ```
/// # use rademacher_localization::constructions::Rearrangements;
/// let [large, small] = Rearrangements::repaired_pair(8)?;
/// assert_eq!((large.mean(), small.mean()), (0.25, 1.0 / 32.0));
/// # Ok::<(), rademacher_localization::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Rearrangements {
    /// In increasing order, each with its number of cells.
    values: Vec<(f64, u64)>,
    cells: u64,
}

impl Rearrangements {
    /// From each value and its number of cells.
    ///
    /// # Errors
    /// Unless the values are between −1 and 1 and there are from 1 to 2⁵⁰ cells.
    pub fn new(values: &[(f64, u64)]) -> Result<Self> {
        Range::SIGNED_UNIT.check("values", 0, &values.iter().map(|&(value, _)| value).collect::<Vec<_>>())?;
        let cells = values.iter().fold(0_u64, |total, &(_, cells)| total.saturating_add(cells));
        check::at_most("cells", cells, 1 << 50)?;
        check::non_empty("cells", cells as usize)?;
        let mut values = values.to_vec();
        values.sort_by(|left, right| left.0.total_cmp(&right.0));
        Ok(Self { values, cells })
    }

    /// G and H of Lemma 5.11. Both have this `mean`. On any k points, some member of G is −1 and
    /// some member of H is 0.
    ///
    /// # Errors
    /// Unless 2 ≤ k ≤ 2²⁰ and 1/k ≤ `mean` ≤ 1/2.
    pub fn gap_pair(k: u64, mean: f64) -> Result<[Self; 2]> {
        check_k(k, 2)?;
        check::parameter(
            "the mean",
            mean,
            ((k as f64).recip()..=0.5).contains(&mean),
            "between 1/k and 1/2",
        )?;
        let cells = 2 * k * (k + 1);
        let part = |low: f64| {
            Self::new(&[(low, k), ((mean * cells as f64 - low * k as f64) / (cells - k) as f64, cells - k)])
        };
        Ok([part(-1.0)?, part(0.0)?])
    }

    /// G₁ and G₂ of Theorem 5.14, which look the same on k points but have means near 1/4 and 5/(4k).
    ///
    /// # Errors
    /// Unless 1 ≤ k ≤ 2²⁰.
    pub fn fixed_size_pair(k: u64) -> Result<[Self; 2]> {
        check_k(k, 1)?;
        let part =
            |ones: u64| Self::new(&[(-1.0, k), ((k as f64).recip(), 4 * k * k - k - ones), (1.0, ones)]);
        Ok([part(k * k)?, part(2 * k)?])
    }

    /// F₁ and F₂ of Lemma 5.15, with means near 1/2 and 1/k.
    ///
    /// # Errors
    /// Unless 1 ≤ k ≤ 2²⁰.
    pub fn printed_pair(k: u64) -> Result<[Self; 2]> {
        check_k(k, 1)?;
        let part = |each: u64, ones: u64| {
            let small = (1..=k).map(|i| (i as f64 / (k * k) as f64, each));
            Self::new(&small.chain([(-1.0, k), (1.0, ones)]).collect::<Vec<_>>())
        };
        Ok([part(k, k * k + 2 * k)?, part(2 * k, 2 * k)?])
    }

    /// A₁ and A₂, with the values −1, 0 and 1 at every k, and the means 1/4 and 1/(4k).
    ///
    /// # Errors
    /// Unless 1 ≤ k ≤ 2²⁰.
    pub fn repaired_pair(k: u64) -> Result<[Self; 2]> {
        check_k(k, 1)?;
        let part = |ones: u64| Self::new(&[(-1.0, k), (0.0, 4 * k * k - k - ones), (1.0, ones)]);
        Ok([part(k * k + k)?, part(2 * k)?])
    }

    /// Pf, which is the same for every member.
    #[must_use]
    pub fn mean(&self) -> f64 {
        self.moment(1)
    }

    /// Pf².
    #[must_use]
    pub fn second_moment(&self) -> f64 {
        self.moment(2)
    }

    fn moment(&self, power: i32) -> f64 {
        self.values.iter().map(|&(value, cells)| value.powi(power) * cells as f64).sum::<f64>()
            / self.cells as f64
    }

    /// The total weight of each occupied cell, with its entries, in increasing order of weight.
    /// `line` holds the points and their weights, in increasing order of the points.
    pub(super) fn occupied(&self, line: &[(f64, f64)]) -> Vec<(f64, std::ops::Range<usize>)> {
        let cell = |point: f64| ((point * self.cells as f64).next_down()) as u64;
        let mut first = 0;
        let pooled = line.chunk_by(|left, right| cell(left.0) == cell(right.0)).map(|run| {
            first += run.len();
            (run.iter().map(|&(_, weight)| weight).sum::<f64>(), first - run.len()..first)
        });
        let mut occupied: Vec<_> = pooled.collect();
        occupied.sort_unstable_by(|left, right| left.0.total_cmp(&right.0));
        occupied
    }

    /// The values from the least up, one for each cell.
    pub(super) fn ascending(&self) -> impl DoubleEndedIterator<Item = f64> {
        self.values.iter().flat_map(|&(value, cells)| repeat_n(value, cells as usize))
    }
}

pub(super) fn check_k(k: u64, least: u64) -> Result<()> {
    check::at_most("steps k in a construction", k, MAX_K)?;
    let requirement = "at least 1, at least 2 in Lemma 5.11, and at least 5 in the gap example";
    check::parameter("k", k as f64, k >= least, requirement).map(drop)
}
