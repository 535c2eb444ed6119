//! Thresholds and stumps on a sample: suprema by prefix sums.

use rayon::prelude::*;

use super::walk::{self, Leg};
use super::{Stump, better};
use crate::line::Line;
use crate::{Bracket, Finite, Points, Projection, Result, SignBlock, Values};

/// The ways to cut the sorted features of a sample in two.
///
/// The members are the constant 1, the upper side of each inner cut, feature by feature, the
/// constant 0, and then, for stumps, the lower side of each inner cut.
pub(super) struct Cuts<'a> {
    pub(super) lines: Vec<Line<'a>>,
    both_ways: bool,
}

/// The function that is `above` on the groups from `group` on, and the opposite before.
#[derive(Clone, Copy)]
pub(super) struct Cut {
    pub(super) feature: usize,
    pub(super) group: usize,
    pub(super) above: bool,
}

impl<'a> Cuts<'a> {
    pub(super) fn upward(points: &'a Points) -> Result<Self> {
        Ok(Self { lines: vec![Line::new(points)?], both_ways: false })
    }

    pub(super) fn both_ways(points: &'a Points) -> Result<Self> {
        Ok(Self { lines: Line::each_feature(points)?, both_ways: true })
    }

    fn inner_cuts(&self) -> usize {
        self.lines.iter().map(|line| line.groups() - 1).sum()
    }

    /// The largest sum, and a cut that attains it: a constant if one does.
    pub(super) fn best(&self, weights: &[f64]) -> (f64, Cut) {
        let total: f64 = weights.iter().sum();
        let best_on = |(feature, line): (usize, &Line)| {
            let (mut least, mut most) = ((f64::INFINITY, 0), (f64::NEG_INFINITY, 0));
            let (mut prefix, mut group) = (0.0, 0);
            for step in &line.steps()[..line.rows() - 1] {
                prefix += weights[step.row()];
                group += usize::from(step.ends_group());
                if (prefix < least.0 || prefix > most.0) && step.ends_group() {
                    least = if prefix < least.0 { (prefix, group) } else { least };
                    most = if prefix > most.0 { (prefix, group) } else { most };
                }
            }
            let upper = (total - least.0, Cut { feature, group: least.1, above: true });
            let lower = (most.0, Cut { feature, group: most.1, above: false });
            if self.both_ways { better(upper, lower) } else { upper }
        };
        let lines = self.lines.par_iter().enumerate().with_min_len(1 + 32_768 / weights.len());
        let candidates: Vec<_> = lines.map(best_on).collect();
        let group = if total > 0.0 { 0 } else { self.lines[0].groups() };
        let constant = (total.max(0.0), Cut { feature: 0, group, above: true });
        candidates.into_iter().fold(constant, better)
    }

    pub(super) fn stump(&self, Cut { feature, group, above }: Cut) -> Stump {
        Stump { features: self.lines.len(), feature, threshold: self.lines[feature].cut(group), above }
    }

    pub(super) fn best_stump(&self, weights: &[f64]) -> Stump {
        self.stump(self.best(weights).1)
    }

    pub(super) fn write(&self, cut: Cut, out: &mut [f64]) {
        self.lines[cut.feature].spread(out, |group| f64::from((group >= cut.group) == cut.above));
    }
}

impl Projection for Cuts<'_> {
    fn rows(&self) -> usize {
        self.lines[0].rows()
    }

    fn values(&self) -> Values {
        Values::BINARY
    }

    fn maximize(&self, weights: &[f64], witness: Option<&mut [f64]>) -> Bracket {
        let (sum, cut) = self.best(weights);
        if let Some(witness) = witness {
            self.write(cut, witness);
        }
        Bracket::exact(sum)
    }

    fn maximize_signs(&self, signs: &SignBlock, out: &mut [Bracket]) {
        let whole =
            self.lines.iter().map(|line| Leg { steps: line.steps(), starts_line: true, records: [0; 2] });
        let extremes = walk::extremes(&whole.collect::<Vec<_>>(), 1, signs);
        for (draw, (out, (least, most))) in out.iter_mut().zip(extremes).enumerate() {
            let upper = signs.total(draw) - f64::from(least.min(0));
            *out = Bracket::exact(if self.both_ways { upper.max(most.into()) } else { upper });
        }
    }

    fn as_finite(&self) -> Option<&dyn Finite> {
        Some(self)
    }
}

impl Finite for Cuts<'_> {
    fn members(&self) -> usize {
        2 + self.inner_cuts() * if self.both_ways { 2 } else { 1 }
    }

    fn member(&self, index: usize, out: &mut [f64]) {
        let zero = self.inner_cuts() + 1;
        if index == 0 || index == zero {
            return out.fill(f64::from(index == 0));
        }
        let mut cut = Cut { feature: 0, group: index % zero, above: index < zero };
        while cut.group >= self.lines[cut.feature].groups() {
            cut.group -= self.lines[cut.feature].groups() - 1;
            cut.feature += 1;
        }
        self.write(cut, out);
    }

    fn sums(&self, weights: &[f64], out: &mut [f64]) {
        let (zero, total) = (self.inner_cuts() + 1, weights.iter().sum::<f64>());
        let (upper, lower) = out.split_at_mut(zero + 1);
        let mut next = 1;
        for line in &self.lines {
            let mut suffix = total;
            for step in &line.steps()[..line.rows() - 1] {
                suffix -= weights[step.row()];
                // A sum inside a group is overwritten by the next.
                upper[next] = suffix;
                next += usize::from(step.ends_group());
            }
        }
        (upper[0], upper[zero]) = (total, 0.0);
        lower.iter_mut().zip(&upper[1..]).for_each(|(lower, upper)| *lower = total - upper);
    }

    /// Neighbouring cuts mostly share their bands, and are then one leg of a walk.
    fn signed_maxima(&self, signs: &SignBlock, band_of: &[u32], bands: usize) -> Option<Vec<f64>> {
        let zero = self.inner_cuts() + 1;
        // The lower sides of thresholds go to a spare record.
        let records = |cut: usize| {
            [band_of[cut] as usize, band_of.get(zero + cut).map_or(bands, |&band| band as usize)]
        };
        let (mut legs, mut cut) = (Vec::new(), 1);
        for line in &self.lines {
            let (steps, mut first) = (&line.steps()[..line.rows() - 1], 0);
            let last = cut + line.groups() - 2;
            for (_, end) in steps.iter().zip(1..).filter(|(step, _)| step.ends_group()) {
                if cut == last || records(cut) != records(cut + 1) {
                    legs.push(Leg {
                        steps: &steps[first..end],
                        starts_line: first == 0,
                        records: records(cut),
                    });
                    first = end;
                }
                cut += 1;
            }
        }
        let totals: Vec<f64> = (0..signs.draws()).map(|draw| signs.total(draw)).collect();
        let extremes = walk::extremes(&legs, bands + 1, signs);
        let mut maxima = Vec::with_capacity(bands * totals.len());
        for (band, extremes) in (0..bands as u32).zip(extremes.chunks_exact(totals.len().max(1))) {
            // Both constants have an empty prefix.
            let low = if band == band_of[0] { 0 } else { i32::MAX };
            let high = if band == band_of[zero] { 0 } else { i32::MIN };
            let sum = |(&(least, most), total): (&(i32, i32), &f64)| {
                let upper =
                    if least.min(low) == i32::MAX { f64::MIN } else { total - f64::from(least.min(low)) };
                upper.max(most.max(high).into())
            };
            maxima.extend(extremes.iter().zip(&totals).map(sum));
        }
        Some(maxima)
    }
}
