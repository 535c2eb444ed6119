//! The search for the best tree of depth 2, by branch and bound.
//!
//! Histograms on a coarse grid bound every pair of features, and a finer grid bounds what is left.
//! The few roots and stumps that can still win are then swept exactly, with segment trees.
//! `docs/math/combinatorial.md` proves the bounds.

use std::sync::OnceLock;

use fearless_simd::{Level, dispatch};
use rayon::prelude::*;

use super::grid::{Cell, Grid};
use super::histogram::{self, Block, LANES};
use super::prefixes::Prefixes;
use super::shape::Shape;
use super::survey::{Branch, Contest, Survey};
use crate::combinatorial::segments::{Ranks, Segments, max};
use crate::combinatorial::{Tree, better};
use crate::line::Line;
use crate::{Points, Result, Sample};

/// The most rows, so that whole-number weights cannot overflow.
pub(super) const MAX_ROWS: u64 = 1 << 29;

/// The number of fine cells in a coarse one.
const REFINEMENT: usize = 8;

/// The number of trees that are tried on each grid, to have a good one to beat.
const TRIALS: usize = 2;

/// Roots are searched a few features at a time, so that about this many bounds are held at most.
const MAX_BOUNDS: usize = 1 << 24;

pub(super) struct Search<'a> {
    lines: Vec<Line<'a>>,
    /// The number of rows in a fine cell.
    width: usize,
    /// The coarse and the fine grid of each feature.
    grids: Vec<[Grid; 2]>,
    blocks: Vec<Block>,
    ranks: Vec<OnceLock<Ranks>>,
}

impl<'a> Search<'a> {
    pub(super) fn new(points: &'a Points) -> Result<Self> {
        let (lines, rows, features) = (Line::each_feature(points)?, points.rows(), points.features());
        // With √n cells, reading the histograms costs about as much as filling them.
        let coarse_width = rows.div_ceil(rows.isqrt().clamp(64, 1_000));
        let width = coarse_width.div_ceil(REFINEMENT);
        let grids = |line| {
            let coarse = Grid::new(line, &[Cell::whole(line)], coarse_width);
            let fine = Grid::new(line, &coarse.cells, width);
            [coarse, fine]
        };
        let grids: Vec<_> = lines.par_iter().with_min_len(1 + 4_096 / rows).map(grids).collect();
        let coarse: Vec<&Grid> = grids.iter().map(|grids| &grids[0]).collect();
        let lanes = features.div_ceil(features.div_ceil(LANES)).next_multiple_of(4);
        let blocks = coarse.par_chunks(lanes).with_min_len(1 + 1_024 / rows).map(Block::new).collect();
        Ok(Self { lines, width, grids, blocks, ranks: (0..features).map(|_| OnceLock::new()).collect() })
    }

    /// The largest sum of a tree, and a tree that attains it: a stump, if one does.
    pub(super) fn best(&self, weights: &[f64]) -> (f64, Tree) {
        // Inside the pool, the many short parallel steps do not each have to wake it.
        let search = || self.best_shape(weights);
        let (sum, shape) =
            if self.grain() < self.lines.len() { rayon::scope(|_| search()) } else { search() };
        (sum, shape.tree(&self.lines, weights))
    }

    /// The fewest features that are worth a parallel job.
    fn grain(&self) -> usize {
        1 + 16_384 / (self.lines[0].rows() * self.lines.len())
    }

    fn best_shape(&self, weights: &[f64]) -> (f64, Shape) {
        let (lines, features) = (&self.lines, self.lines.len());
        let (scale, whole) = dispatch!(Level::new(), _ => rounded_up(weights));
        let floor = |best: (f64, Shape)| (scale * best.0) as i32;
        let grain = self.grain();
        let totals = |block: &Block| dispatch!(Level::new(), simd => block.totals(simd, &whole));
        let (totals, stumps): (Vec<_>, Vec<_>) =
            self.blocks.par_iter().with_min_len(grain).map(totals).unzip();
        let mut stumps: Vec<_> = stumps.into_iter().flatten().zip(0..).collect();
        stumps.sort_by_key(|&(bound, _)| -bound);
        let mut best = (0.0, Shape::of_stump(0));
        for (bound, feature) in stumps {
            if bound > floor(best) {
                best = better(best, Shape::of_stump(feature).with_sum(lines, weights));
            }
        }
        let cells = self.grids.iter().map(|grids| grids[0].cells.len()).fold(0, usize::max);
        let batch = (MAX_BOUNDS / (2 * REFINEMENT * cells * features)).max(TRIALS);
        for first in (0..features).step_by(batch) {
            let roots = (first..features.min(first + batch)).into_par_iter().with_min_len(grain);
            let coarse: Vec<Survey> = roots.map(|root| self.coarse(root, &totals, &whole)).collect();
            best = self.try_promising(&coarse, weights, best);
            let refine = |survey: Survey| {
                let contest = survey.contest(floor(best), lines[survey.root].steps(), self.width)?;
                Some(self.fine(survey.root, contest, &whole))
            };
            let fine: Vec<Survey> = coarse.into_par_iter().with_min_len(grain).filter_map(refine).collect();
            best = self.try_promising(&fine, weights, best);
            let finish = |survey: Survey| {
                let contest = survey.contest(floor(best), lines[survey.root].steps(), 1)?;
                self.exact(survey.root, &contest, weights)
            };
            let found: Vec<_> = fine.into_par_iter().with_min_len(grain).filter_map(finish).collect();
            best = found.into_iter().fold(best, better);
        }
        best
    }

    fn coarse(&self, root: usize, totals: &[Vec<i32>], whole: &[i32]) -> Survey {
        let (steps, cells) = (self.lines[root].steps(), &self.grids[root][0].cells);
        let features = self.grids.len();
        let (mut stumps, mut first) = (vec![0; 2 * cells.len() * features], 0);
        for (block, totals) in self.blocks.iter().zip(totals) {
            let sides = dispatch!(Level::new(), simd => block.sides(simd, steps, cells, whole, totals));
            for (stumps, lanes) in stumps.chunks_exact_mut(features).zip(sides.as_flattened()) {
                stumps[first..][..block.features].copy_from_slice(&lanes[..block.features]);
            }
            first += block.features;
        }
        dispatch!(Level::new(), _ => Survey::new(root, steps, cells.clone(), stumps, whole))
    }

    fn fine(&self, root: usize, Contest { cells, branches }: Contest, whole: &[i32]) -> Survey {
        let (steps, features) = (self.lines[root].steps(), self.grids.len());
        // A stump that has lost counts as the constant 0.
        let mut stumps = vec![0; 2 * cells.len() * features];
        for branch in branches {
            let additions = branch.additions(&cells, steps);
            // On few rows, the coarse cells are small enough.
            let is_long = REFINEMENT * additions.iter().map(|rows| rows.len()).sum::<usize>() > steps.len();
            let grid = &self.grids[branch.feature][usize::from(is_long)];
            let bounds = dispatch!(Level::new(), simd => histogram::growing(simd, grid, &additions, whole));
            for (cell, bound) in branch.cells.iter().zip(bounds) {
                stumps[(2 * cell + branch.side) * features + branch.feature] = bound;
            }
        }
        dispatch!(Level::new(), _ => Survey::new(root, steps, cells, stumps, whole))
    }

    /// The best shape in a contest whose cells have one root each.
    fn exact(&self, root: usize, contest: &Contest, weights: &[f64]) -> Option<(f64, Shape)> {
        let (lines, Contest { cells, branches }) = (&self.lines, contest);
        let sweep = |segments: &mut Segments<Prefixes>, branch: &Branch| -> Vec<f64> {
            let ranks = self.ranks[branch.feature].get_or_init(|| Ranks::new(&lines[branch.feature]));
            segments.reset(ranks);
            let additions = branch.additions(cells, lines[root].steps());
            additions.iter().map(|rows| segments.add(rows, ranks, weights).best_stump()).collect()
        };
        let sums: Vec<_> =
            branches.par_iter().with_min_len(self.grain()).map_init(Segments::default, sweep).collect();
        let mut sides = vec![[(0.0, 0); 2]; cells.len()];
        for (branch, sums) in branches.iter().zip(sums) {
            for (&cell, sum) in branch.cells.iter().zip(sums) {
                sides[cell][branch.side] = better(sides[cell][branch.side], (sum, branch.feature));
            }
        }
        let shape = |(cell, [low, high]): (&Cell, [(f64, usize); 2])| {
            (low.0 + high.0, Shape { root, place: cell.start, branches: [low.1, high.1] })
        };
        cells.iter().zip(sides).map(shape).reduce(better)
    }

    /// The better of `best` and a few trees with high bounds.
    fn try_promising(&self, surveys: &[Survey], weights: &[f64], best: (f64, Shape)) -> (f64, Shape) {
        let mut shapes: Vec<_> = surveys.iter().map(Survey::promising).collect();
        shapes.sort_by_key(|&(bound, _)| -bound);
        let trials = shapes.par_iter().take(TRIALS).with_min_len(1 + 4_096 / weights.len());
        let trees: Vec<_> = trials.map(|(_, shape)| shape.with_sum(&self.lines, weights)).collect();
        trees.into_iter().fold(best, better)
    }
}

/// A power of two, and the weights times it, rounded up. No sum of those overflows.
#[inline(always)]
fn rounded_up(weights: &[f64]) -> (f64, Vec<i32>) {
    let add = |[gain, loss]: [f64; 2], &weight: &f64| [gain + max(weight, 0.0), loss + max(-weight, 0.0)];
    let [gain, loss] = weights.iter().fold([0.0; 2], add);
    let room = (0.999 * f64::from(i32::MAX) - weights.len() as f64) / gain.max(loss);
    let scale = libm::scalbn(1.0, libm::ilogb(room).clamp(-1_100, 1_000));
    (scale, weights.iter().map(|weight| (scale * weight).ceil() as i32).collect())
}
