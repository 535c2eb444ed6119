//! The search for the best root of a tree of depth 2.
//!
//! The best stump on one side of a root gains at most the positive weights of the rows that join
//! that side. So a few probed roots bound all those between them, and only the stretches that
//! can still win are swept, with a segment tree for each feature.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};
use rayon::prelude::*;

use super::better;
use super::segments::{Ranks, Segments, Summary, max};
use crate::line::{Line, Step};
use crate::{Points, Result};

/// The number of roots probed on each feature.
const PROBES: usize = 16;

/// A root that has the groups of `feature` before `group` on its low side.
#[derive(Clone, Copy)]
pub(super) struct Root {
    pub(super) feature: usize,
    pub(super) group: usize,
}

/// The least and the greatest sum of a prefix of a stretch of weights, from none to all.
#[derive(Clone, Copy, Default)]
struct Prefixes {
    total: f64,
    least: f64,
    most: f64,
}

impl Prefixes {
    fn best_stump(self) -> f64 {
        max(self.most, self.total - self.least)
    }
}

impl Summary for Prefixes {
    #[inline(always)]
    fn leaf(weight: f64) -> Self {
        let most = max(weight, 0.0);
        Self { total: weight, least: weight - most, most }
    }

    #[inline(always)]
    fn total(self) -> f64 {
        self.total
    }

    #[inline(always)]
    fn then(self, next: Self) -> Self {
        let least = self.total + next.least;
        Self {
            total: self.total + next.total,
            least: if self.least < least { self.least } else { least },
            most: max(self.most, self.total + next.most),
        }
    }
}

/// One feature as a root.
struct Probed {
    /// Where each group starts among the sorted rows, and where the last one ends.
    starts: Vec<u32>,
    /// The groups of the probed roots, from 0 up, and then the number of groups.
    probes: [usize; PROBES + 1],
    /// For each row, the last probe that has it on the high side.
    stretch: Vec<u8>,
}

impl Probed {
    fn new(line: &Line) -> Self {
        let ends = line.steps().iter().zip(1..).filter(|(step, _)| step.ends_group()).map(|(_, end)| end);
        let starts: Vec<u32> = [0].into_iter().chain(ends).collect();
        // Each probe takes an equal share of the rows that are left, as ties allow.
        let mut probes = [0; PROBES + 1];
        for probe in 1..=PROBES {
            let done = starts[probes[probe - 1]] as usize;
            let target = done + (line.rows() - done).div_ceil(PROBES + 1 - probe);
            probes[probe] = starts.partition_point(|&start| (start as usize) < target);
        }
        let (mut stretch, mut probe) = (vec![0; line.rows()], 0);
        line.spread(&mut stretch, |group| {
            probe += u8::from(group == probes[usize::from(probe) + 1]);
            probe
        });
        Self { starts, probes, stretch }
    }
}

pub(super) struct Search<'a> {
    pub(super) lines: Vec<Line<'a>>,
    ranks: Vec<Ranks>,
    probed: Vec<Probed>,
}

impl<'a> Search<'a> {
    pub(super) fn new(points: &'a Points) -> Result<Self> {
        let lines = Line::each_feature(points)?;
        let (ranks, probed) = lines.par_iter().map(|line| (Ranks::new(line), Probed::new(line))).unzip();
        Ok(Self { lines, ranks, probed })
    }

    /// The largest sum of a tree, and its root. That has rows on its high side.
    pub(super) fn best(&self, weights: &[f64]) -> (f64, Root) {
        let grain = 1 + 4_096 / (weights.len() * self.lines.len());
        let features = || (0..self.lines.len()).into_par_iter().with_min_len(grain);
        let sides = self.probe(weights, grain);
        let mut best = (f64::NEG_INFINITY, Root { feature: 0, group: 0 });
        for (feature, (sides, probed)) in sides.iter().zip(&self.probed).enumerate() {
            for ([low, high], &group) in sides.iter().zip(&probed.probes) {
                if group < probed.probes[PROBES] {
                    best = better(best, (low + high, Root { feature, group }));
                }
            }
        }
        let refine = |feature: usize| {
            let Probed { probes, stretch, .. } = &self.probed[feature];
            let mut gains = [0.0; PROBES];
            stretch
                .iter()
                .zip(weights)
                .for_each(|(&probe, &weight)| gains[usize::from(probe)] += max(weight, 0.0));
            let may_win = |&probe: &usize| {
                let high = sides[feature].get(probe + 1).map_or(0.0, |sides| sides[1]);
                probes[probe + 1] > probes[probe] + 1
                    && sides[feature][probe][0] + gains[probe] + high > best.0
            };
            let (first, last) = ((0..PROBES).find(may_win)?, (0..PROBES).rfind(may_win)?);
            Some(self.sweep(feature, probes[first] + 1..probes[last + 1], weights, grain))
        };
        features().filter_map(refine).reduce(|| best, better)
    }

    /// The sums of the best stumps on the low and the high side of each probe of each feature.
    fn probe(&self, weights: &[f64], grain: usize) -> Vec<[[f64; 2]; PROBES]> {
        let with_stumps_on = |line: &Line| -> Vec<_> {
            let sorted: Vec<f64> = line.steps().iter().map(|step| weights[step.row()]).collect();
            let walk = |root: &Probed| dispatch!(Level::new(), simd => walk(simd, line.steps(), &sorted, &root.stretch));
            self.probed.iter().map(walk).collect()
        };
        let lines = self.lines.par_iter().with_min_len(grain);
        let larger = |mut best: Vec<[[f64; 2]; PROBES]>, next: Vec<[[f64; 2]; PROBES]>| {
            raise(best.as_flattened_mut(), next.as_flattened());
            best
        };
        lines.map(with_stumps_on).reduce_with(larger).unwrap_or_default()
    }

    /// The best of the roots of `feature` at the given groups.
    fn sweep(
        &self,
        feature: usize,
        groups: std::ops::Range<usize>,
        weights: &[f64],
        grain: usize,
    ) -> (f64, Root) {
        let (steps, starts) = (self.lines[feature].steps(), &self.probed[feature].starts[groups.clone()]);
        let start = || (vec![[0.0; 2]; starts.len()], Segments::<Prefixes>::default());
        let with_stumps_on = |(mut sides, mut segments): (Vec<[f64; 2]>, Segments<Prefixes>),
                              ranks: &Ranks| {
            segments.reset(ranks);
            let mut done = 0;
            for (&start, [low, _]) in starts.iter().zip(&mut sides) {
                *low = max(*low, segments.add(&steps[done..start as usize], ranks, weights).best_stump());
                done = start as usize;
            }
            segments.reset(ranks);
            done = steps.len();
            for (&start, [_, high]) in starts.iter().zip(&mut sides).rev() {
                *high = max(*high, segments.add(&steps[start as usize..done], ranks, weights).best_stump());
                done = start as usize;
            }
            (sides, segments)
        };
        let larger = |mut best: Vec<[f64; 2]>, next: Vec<[f64; 2]>| {
            raise(&mut best, &next);
            best
        };
        let ranks = self.ranks.par_iter().with_min_len(grain);
        let sides = ranks.fold(start, with_stumps_on).map(|(sides, _)| sides).reduce_with(larger);
        let roots = sides.into_iter().flatten().zip(groups);
        let worst = (f64::NEG_INFINITY, Root { feature, group: 0 });
        roots.map(|([low, high], group)| (low + high, Root { feature, group })).fold(worst, better)
    }
}

fn raise(best: &mut [[f64; 2]], next: &[[f64; 2]]) {
    best.as_flattened_mut()
        .iter_mut()
        .zip(next.as_flattened())
        .for_each(|(best, &next)| *best = max(*best, next));
}

/// The best stumps of one line on both sides of every probe, which has one lane.
#[inline(always)]
fn walk<S: Simd>(simd: S, steps: &[Step], sorted: &[f64], stretch: &[u8]) -> [[f64; 2]; PROBES] {
    const VECTORS: usize = PROBES / 8;
    /// The slice from `PROBES - 1 - stretch` on is 1 for the probes that have the row on the low side.
    static IS_LOW: [[f64; PROBES]; 2] = [[0.0; PROBES], [1.0; PROBES]];
    let zero = [[f64x8::splat(simd, 0.0); 2]; VECTORS];
    let (mut totals, mut least, mut most) = (zero, zero, zero);
    for (step, &weight) in steps.iter().zip(sorted) {
        let is_low = &IS_LOW.as_flattened()[PROBES - 1 - usize::from(stretch[step.row()]) % PROBES..];
        let weight = f64x8::splat(simd, weight);
        for vector in 0..VECTORS {
            let low = weight * f64x8::from_slice(simd, &is_low[8 * vector..][..8]);
            totals[vector][0] += low;
            totals[vector][1] += weight - low;
        }
        if step.ends_group() {
            for vector in 0..VECTORS {
                for side in 0..2 {
                    least[vector][side] = least[vector][side].min(totals[vector][side]);
                    most[vector][side] = most[vector][side].max(totals[vector][side]);
                }
            }
        }
    }
    let mut sides = [[0.0; 2]; PROBES];
    for vector in 0..VECTORS {
        for side in 0..2 {
            let best: [f64; 8] = most[vector][side].max(totals[vector][side] - least[vector][side]).into();
            (0..8).for_each(|lane| sides[8 * vector + lane][side] = best[lane]);
        }
    }
    sides
}
