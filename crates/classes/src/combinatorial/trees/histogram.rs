//! Upper bounds on the best stump of a set of rows, from whole-number weights pooled into cells.
//!
//! A prefix that ends inside a cell is at most the sum of the cells before, plus the positive
//! weights of that cell, and at least the same sum plus the negative ones.

use fearless_simd::prelude::*;
use fearless_simd::{i32x16, u16x16};

use super::grid::{Cell, Grid};
use crate::line::Step;

pub(super) const LANES: usize = 16;

/// The most rows that are fetched at a time.
const HELD: usize = 128;

/// The extremes of the prefix sums of one histogram in each lane.
#[derive(Clone, Copy)]
struct Prefixes<S: Simd> {
    total: i32x16<S>,
    least: i32x16<S>,
    most: i32x16<S>,
}

impl<S: Simd> Prefixes<S> {
    #[inline(always)]
    fn new(simd: S) -> Self {
        let zero = i32x16::splat(simd, 0);
        Self { total: zero, least: zero, most: zero }
    }

    #[inline(always)]
    fn push(&mut self, positive: i32x16<S>, negative: i32x16<S>) {
        self.most = self.most.max(self.total + positive);
        self.least = self.least.min(self.total + negative);
        self.total += positive + negative;
    }

    #[inline(always)]
    fn best_stump(self) -> [i32; LANES] {
        self.most.max(self.total - self.least).into()
    }
}

/// For one row, the place of its weight in the histogram of each lane.
type Places = [u16; LANES];

type Held = [(Places, i32); HELD];

/// Up to 16 features, whose histograms have one lane each.
pub(super) struct Block {
    pub(super) features: usize,
    /// The places of negative weights.
    places: Vec<Places>,
    cells: usize,
}

impl Block {
    /// For grids of at most 2¹¹ cells.
    pub(super) fn new(grids: &[&Grid]) -> Self {
        let mut places = vec![std::array::from_fn(|lane| lane as u16); grids[0].slots.len()];
        for (first, places) in (0..).step_by(512).zip(places.chunks_mut(512)) {
            for (lane, grid) in grids.iter().enumerate() {
                let slots = places.iter_mut().zip(&grid.slots[first..]);
                slots.for_each(|(places, slot): (&mut Places, _)| places[lane] += slot * LANES as u16);
            }
        }
        Self {
            features: grids.len(),
            places,
            cells: grids.iter().map(|grid| grid.cells.len()).fold(0, usize::max),
        }
    }

    /// Adds the weights of at most [`HELD`] rows to the `histograms`.
    #[inline(always)]
    fn add<S: Simd>(
        &self,
        simd: S,
        rows: impl ExactSizeIterator<Item = usize>,
        weights: &[i32],
        held: &mut Held,
        histograms: &mut [i32],
    ) {
        // Fetching the rows first lets their cache misses overlap.
        let held = &mut held[..rows.len()];
        for (held, row) in held.iter_mut().zip(rows) {
            let mask = u16x16::splat(simd, (weights[row] >> 31) as u16 | !(LANES as u16));
            *held = ((u16x16::from_slice(simd, &self.places[row]) & mask).into(), weights[row]);
        }
        match self.features.div_ceil(4) {
            1 => add_lanes::<4>(held, histograms),
            2 => add_lanes::<8>(held, histograms),
            3 => add_lanes::<12>(held, histograms),
            _ => add_lanes::<16>(held, histograms),
        }
    }

    /// The histograms of all rows, and a bound on the stumps of each feature.
    #[inline(always)]
    pub(super) fn totals<S: Simd>(&self, simd: S, weights: &[i32]) -> (Vec<i32>, Vec<i32>) {
        let (mut totals, mut held) = (vec![0; 2 * LANES * self.cells], [([0; LANES], 0); HELD]);
        for first in (0..weights.len()).step_by(HELD) {
            self.add(simd, first..weights.len().min(first + HELD), weights, &mut held, &mut totals);
        }
        let stumps = both_sides(simd, &totals, &totals)[0][..self.features].to_vec();
        (totals, stumps)
    }

    /// For each of the `cells` of a line, bounds the stumps of every feature on the rows that all
    /// the cell's roots put on the low side, and on the high side.
    #[inline(always)]
    pub(super) fn sides<S: Simd>(
        &self,
        simd: S,
        steps: &[Step],
        cells: &[Cell],
        weights: &[i32],
        totals: &[i32],
    ) -> Vec<[[i32; LANES]; 2]> {
        // Vectors are read faster if they do not straddle cache lines.
        let mut buffer = vec![0; 2 * totals.len() + LANES];
        let aligned = buffer.as_ptr().align_offset(64).min(LANES);
        let (low, all) = buffer[aligned..][..2 * totals.len()].split_at_mut(totals.len());
        all.copy_from_slice(totals);
        let (mut sides, mut held) = (Vec::with_capacity(cells.len()), [([0; LANES], 0); HELD]);
        let mut before = both_sides(simd, low, all);
        for cell in cells {
            for steps in steps[cell.start..cell.end].chunks(HELD) {
                self.add(simd, steps.iter().map(|step| step.row()), weights, &mut held, low);
            }
            let after = both_sides(simd, low, all);
            sides.push([before[0], if cell.is_tied { before[1] } else { after[1] }]);
            before = after;
        }
        sides
    }
}

/// A fixed number of lanes lets the loop be unrolled.
#[inline(never)]
fn add_lanes<const USED: usize>(rows: &[(Places, i32)], histograms: &mut [i32]) {
    for &(places, weight) in rows {
        for &place in &places[..USED] {
            histograms[usize::from(place)] += weight;
        }
    }
}

#[inline(always)]
fn both_sides<S: Simd>(simd: S, low: &[i32], all: &[i32]) -> [[i32; LANES]; 2] {
    let mut sides = [Prefixes::new(simd); 2];
    for (low, all) in low.as_chunks::<{ 2 * LANES }>().0.iter().zip(all.as_chunks::<{ 2 * LANES }>().0) {
        let positive = i32x16::from_slice(simd, &low[..LANES]);
        let negative = i32x16::from_slice(simd, &low[LANES..]);
        sides[0].push(positive, negative);
        sides[1].push(
            i32x16::from_slice(simd, &all[..LANES]) - positive,
            i32x16::from_slice(simd, &all[LANES..]) - negative,
        );
    }
    [sides[0].best_stump(), sides[1].best_stump()]
}

/// Bounds the stumps of one feature on a growing set of rows, after each of the `additions`.
/// Sixteen sets in a row have one lane each.
#[inline(always)]
pub(super) fn growing<S: Simd>(simd: S, grid: &Grid, additions: &[&[Step]], weights: &[i32]) -> Vec<i32> {
    static FROM_LANE: [[i32; LANES]; 2] = [[0; LANES], [-1; LANES]];
    let mut histograms = vec![i32x16::splat(simd, 0); 2 * grid.cells.len()];
    let mut bounds = Vec::with_capacity(additions.len());
    for additions in additions.chunks(LANES) {
        for (lane, steps) in additions.iter().enumerate() {
            let mask = i32x16::from_slice(simd, &FROM_LANE.as_flattened()[LANES - lane..][..LANES]);
            for step in *steps {
                let weight = weights[step.row()];
                let slot = usize::from(grid.slots[step.row()]) & (!1 | usize::from(weight < 0));
                histograms[slot] += mask & i32x16::splat(simd, weight);
            }
        }
        let mut prefixes = Prefixes::new(simd);
        for [positive, negative] in histograms.as_chunks_mut().0 {
            prefixes.push(*positive, *negative);
            *positive = i32x16::splat(simd, positive[LANES - 1]);
            *negative = i32x16::splat(simd, negative[LANES - 1]);
        }
        bounds.extend(&prefixes.best_stump()[..additions.len()]);
    }
    bounds
}
