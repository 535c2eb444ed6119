//! The best tree with a given root, and a given feature on each side of it.

use super::prefixes::Prefixes;
use crate::combinatorial::{Stump, Tree};
use crate::line::{Line, Step, between};

/// A root, and the feature of the stump on each side of it.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    pub(super) root: usize,
    /// The number of rows on the low side. A group starts there.
    pub(super) place: usize,
    pub(super) branches: [usize; 2],
}

impl Shape {
    /// The shape with no rows on the low side.
    pub(super) fn of_stump(feature: usize) -> Self {
        Self { root: 0, place: 0, branches: [feature; 2] }
    }

    /// The largest sum of a tree of this shape.
    pub(super) fn with_sum(self, lines: &[Line], weights: &[f64]) -> (f64, Self) {
        let is_low = self.is_low(lines);
        (self.sides(lines, weights, &is_low).iter().map(|side| side.prefixes().best_stump()).sum(), self)
    }

    /// A tree with that sum.
    pub(super) fn tree(self, lines: &[Line], weights: &[f64]) -> Tree {
        let (line, is_low) = (&lines[self.root], self.is_low(lines));
        let [low, high] = self.sides(lines, weights, &is_low).map(|side| side.best_stump());
        let (threshold, low) = match line.steps().split_at(self.place) {
            ([.., last], [next, ..]) => (between(line.value(*last), line.value(*next)), low),
            _ => (f64::NEG_INFINITY, high),
        };
        Tree { root: Stump { features: lines.len(), feature: self.root, threshold, above: false }, low, high }
    }

    fn is_low(self, lines: &[Line]) -> Vec<bool> {
        let mut is_low = vec![false; lines[0].rows()];
        lines[self.root].steps()[..self.place].iter().for_each(|step| is_low[step.row()] = true);
        is_low
    }

    fn sides<'a>(self, lines: &'a [Line], weights: &'a [f64], is_low: &'a [bool]) -> [Side<'a>; 2] {
        [0, 1].map(|side| Side { lines, weights, is_low, low: side == 0, feature: self.branches[side] })
    }
}

/// The rows on one side of a root, along one feature.
struct Side<'a> {
    lines: &'a [Line<'a>],
    weights: &'a [f64],
    is_low: &'a [bool],
    low: bool,
    feature: usize,
}

impl Side<'_> {
    fn has(&self, step: Step) -> bool {
        self.is_low[step.row()] == self.low
    }

    /// The sum up to each row of the line if a group ends there, and otherwise 0.
    fn sums(&self) -> impl Iterator<Item = f64> {
        let kept = |value: f64, is_kept: bool| f64::from_bits(value.to_bits() * u64::from(is_kept));
        self.lines[self.feature].steps().iter().scan(0.0, move |total, &step| {
            *total += kept(self.weights[step.row()], self.has(step));
            Some(kept(*total, step.ends_group()))
        })
    }

    fn prefixes(&self) -> Prefixes {
        self.sums().fold(Prefixes::default(), Prefixes::ending_at)
    }

    /// The stump with the largest sum: a constant, if one attains it.
    fn best_stump(&self) -> Stump {
        let (line, Prefixes { total, least, most }) = (&self.lines[self.feature], self.prefixes());
        let stump =
            |feature, threshold, above| Stump { features: self.lines.len(), feature, threshold, above };
        let (sum, prefix, above) =
            if most > total - least { (most, most, false) } else { (total - least, least, true) };
        let split = || {
            let (before, after) = line.steps().split_at(1 + self.sums().position(|sum| sum == prefix)?);
            let last = before.iter().rfind(|&&step| self.has(step))?;
            let next = after.iter().find(|&&step| self.has(step))?;
            Some(stump(self.feature, between(line.value(*last), line.value(*next)), above))
        };
        let constant = stump(0, if total > 0.0 { f64::NEG_INFINITY } else { f64::INFINITY }, true);
        (sum > total.max(0.0)).then(split).flatten().unwrap_or(constant)
    }
}
