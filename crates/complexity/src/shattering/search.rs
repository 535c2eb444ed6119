//! A depth-first search for a set of splits that leaves a member in every cell.

use fearless_simd::{Level, dispatch};

use super::splits::Splits;

/// The most words that the cells of one node may take.
const MAX_WORDS: usize = 1 << 24;

/// The budget ran out.
struct Exhausted;

/// The largest shattered set found, and a size that none exceeds.
pub(super) fn largest_shattered(splits: &Splits, budget: u64) -> (Vec<usize>, usize) {
    let (mut found, mut upper) = (Vec::new(), splits.by_counting);
    let (all, most_even) = splits.all_and_most_even();
    let mut search = Search { splits, budget: 0, level: Level::new() };
    // First grow the set from the likeliest splits, then from all. What is left rules out sizes
    // from the top, where the demand for large cells prunes hardest.
    let likeliest = if most_even.len() < all.len() { 2 } else { 0 };
    for (candidates, quarters, growing) in
        [(&most_even, likeliest, true), (&all, 3 - likeliest, true), (&all, 1, false)]
    {
        let exhaustive = splits.complete && candidates.len() == all.len();
        search.budget += budget / 4 * quarters;
        while found.len() < upper && quarters > 0 && (growing || exhaustive) {
            let size = if growing { found.len() + 1 } else { upper };
            match search.extend(&vec![u64::MAX; splits.members.div_ceil(64)], candidates, size) {
                Ok(Some(set)) => found = set,
                Ok(None) if exhaustive => upper = size - 1,
                Ok(None) | Err(Exhausted) => break,
            }
        }
    }
    (found, upper)
}

struct Search<'a> {
    splits: &'a Splits,
    budget: u64,
    level: Level,
}

impl Search<'_> {
    /// Looks among the `candidates` for `wanted` splits that shatter each of the `cells`: the sets
    /// of members that show each pattern on the splits chosen so far.
    fn extend(
        &mut self,
        cells: &[u64],
        candidates: &[usize],
        wanted: usize,
    ) -> Result<Option<Vec<usize>>, Exhausted> {
        let fitting = self.fitting(cells, candidates, wanted)?;
        if wanted == 1 {
            return Ok(fitting.first().map(|&split| vec![split]));
        }
        for (tried, &split) in fitting.iter().enumerate().take((fitting.len() + 1).saturating_sub(wanted)) {
            let halves = self.halve(cells, split)?;
            if let Some(mut set) = self.extend(&halves, &fitting[tried + 1..], wanted - 1)? {
                set.push(split);
                return Ok(Some(set));
            }
        }
        Ok(None)
    }

    /// The candidates that leave enough members on both sides of every cell, the most even first.
    /// If only one is wanted, the first will do.
    fn fitting(
        &mut self,
        cells: &[u64],
        candidates: &[usize],
        wanted: usize,
    ) -> Result<Vec<usize>, Exhausted> {
        let (splits, needed) = (self.splits, 1_u64 << (wanted - 1));
        let words = splits.members.div_ceil(64);
        let (mut scored, mut spent, budget) = (Vec::new(), 0, self.budget);
        dispatch!(self.level, _ => {
            'candidates: for &split in candidates {
                if spent > budget || wanted == 1 && !scored.is_empty() {
                    break;
                }
                let (one, other) = splits.sides(split);
                let mut unevenness = 0.0;
                for cell in cells.chunks_exact(words) {
                    spent += 2 * words as u64 + 16;
                    let (mut left, mut right) = (0_u64, 0_u64);
                    for ((cell, one), other) in cell.iter().zip(one).zip(other) {
                        left = left.wrapping_add((cell & one).count_ones().into());
                        right = right.wrapping_add((cell & other).count_ones().into());
                    }
                    if left.min(right) < needed {
                        continue 'candidates;
                    }
                    unevenness += (left as f64).powi(-2) + (right as f64).powi(-2);
                }
                scored.push((unevenness, split));
            }
        });
        self.spend(spent + 64 * scored.len() as u64)?;
        scored.sort_by(|left: &(f64, usize), right| left.0.total_cmp(&right.0));
        Ok(scored.into_iter().map(|(_, split)| split).collect())
    }

    /// Cuts every cell in two. The smallest come first, since they reject a candidate soonest.
    fn halve(&mut self, cells: &[u64], split: usize) -> Result<Vec<u64>, Exhausted> {
        if cells.len() > MAX_WORDS / 2 {
            return Err(Exhausted);
        }
        self.spend(16 * cells.len() as u64 + 512)?;
        let (one, other) = self.splits.sides(split);
        let mut halves = Vec::with_capacity(2 * cells.len());
        for (cell, side) in cells.chunks_exact(one.len()).flat_map(|cell| [(cell, one), (cell, other)]) {
            halves.extend(cell.iter().zip(side).map(|(cell, side)| cell & side));
        }
        let mut sorted: Vec<&[u64]> = halves.chunks_exact(one.len()).collect();
        sorted.sort_by_cached_key(|cell| cell.iter().map(|word| word.count_ones()).sum::<u32>());
        Ok(sorted.concat())
    }

    fn spend(&mut self, work: u64) -> Result<(), Exhausted> {
        let left = self.budget.checked_sub(work);
        self.budget = left.unwrap_or(0);
        left.map(drop).ok_or(Exhausted)
    }
}
