//! What is known of the trees with their root on one feature, and which of them can still win.

use super::grid::Cell;
use super::shape::Shape;
use crate::line::Step;

/// Upper bounds, in whole-number weights, for some cells of roots on one feature.
pub(super) struct Survey {
    pub(super) root: usize,
    cells: Vec<Cell>,
    /// For each cell and side, a bound on each feature's stumps over the rows that are sure to be there.
    stumps: Vec<i32>,
    /// For each cell, the largest of those on each side, and the positive weights of the other rows.
    parts: Vec<[i32; 3]>,
}

/// The cells of roots that can still win, and the stumps that they can win with.
pub(super) struct Contest {
    pub(super) cells: Vec<Cell>,
    pub(super) branches: Vec<Branch>,
}

/// The stumps of one feature on one side of the root: 0 for the low side, and 1 for the high.
pub(super) struct Branch {
    pub(super) side: usize,
    pub(super) feature: usize,
    /// The numbers of the cells where they can win, in the order in which that side grows.
    pub(super) cells: Vec<usize>,
}

impl Survey {
    #[inline(always)]
    pub(super) fn new(
        root: usize,
        steps: &[Step],
        cells: Vec<Cell>,
        stumps: Vec<i32>,
        weights: &[i32],
    ) -> Self {
        let features = stumps.len() / cells.len() / 2;
        let mut parts = Vec::with_capacity(cells.len());
        for (cell, stumps) in cells.iter().zip(stumps.chunks_exact(2 * features)) {
            let largest = |stumps: &[i32]| stumps.iter().copied().fold(0, i32::max);
            let open = steps[cell.undecided()].iter().map(|step| weights[step.row()].max(0)).sum();
            parts.push([largest(&stumps[..features]), largest(&stumps[features..]), open]);
        }
        Self { root, cells, stumps, parts }
    }

    fn stumps(&self, cell: usize, side: usize) -> &[i32] {
        let features = self.stumps.len() / self.cells.len() / 2;
        &self.stumps[(2 * cell + side) * features..][..features]
    }

    /// The highest bound, and a shape whose best tree may be near it.
    pub(super) fn promising(&self) -> (i32, Shape) {
        let bounds = self.parts.iter().map(|parts| parts.iter().sum::<i32>());
        let (cell, bound) = bounds.enumerate().max_by_key(|&(_, bound)| bound).unwrap_or_default();
        let best = |side| self.stumps(cell, side).iter().position(|&sum| sum == self.parts[cell][side]);
        let branches = [0, 1].map(|side| best(side).unwrap_or(0));
        (bound, Shape { root: self.root, place: self.cells[cell].start, branches })
    }

    /// Whatever can exceed `floor`, with its cells split to `width` rows.
    pub(super) fn contest(&self, floor: i32, steps: &[Step], width: usize) -> Option<Contest> {
        let features = self.stumps(0, 0).len();
        let (mut cells, mut lists) = (Vec::new(), vec![Vec::new(); 2 * features]);
        for (index, (cell, parts)) in self.cells.iter().zip(&self.parts).enumerate() {
            let (lead, first) = (parts.iter().sum::<i32>() - floor, cells.len());
            if lead > 0 {
                cells.extend(cell.split(steps, width));
                for (side, lists) in lists.chunks_exact_mut(features).enumerate() {
                    let bounds = lists.iter_mut().zip(self.stumps(index, side));
                    bounds
                        .filter(|&(_, &bound)| bound > parts[side] - lead)
                        .for_each(|(list, _)| list.extend(first..cells.len()));
                }
            }
        }
        lists[features..].iter_mut().for_each(|list| list.reverse());
        let branch = |(index, cells)| Branch { side: index / features, feature: index % features, cells };
        let branches = lists.into_iter().enumerate().filter(|(_, list)| !list.is_empty()).map(branch);
        (!cells.is_empty()).then(|| Contest { cells, branches: branches.collect() })
    }
}

impl Branch {
    /// For each of its cells in turn, the rows that become sure to be on its side.
    pub(super) fn additions<'a>(&self, cells: &[Cell], mut steps: &'a [Step]) -> Vec<&'a [Step]> {
        let mut done = 0;
        let addition = |&cell: &usize| {
            let (undecided, added) = (cells[cell].undecided(), done);
            if self.side == 0 {
                done = undecided.start;
                return &steps[added..done];
            }
            let added;
            (steps, added) = steps.split_at(undecided.end);
            added
        };
        self.cells.iter().map(addition).collect()
    }
}
