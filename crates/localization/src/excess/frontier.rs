//! The most errors that a rival can fix, for each number that it adds, and the worst such rival.

use std::collections::{BinaryHeap, HashMap};

use rademacher_classes::{Finite, Projection};
use rademacher_concentration::{Result, vector};
use rademacher_subclass::count::ErrorBound;

/// The largest class, and the largest sample, whose members are listed.
const MAX_LISTED: usize = 1 << 22;

/// The most weighted suprema that are taken of a class that is not listed.
const MAX_LINES: usize = 12;

/// With so few bits in a slope the weighted sums are exact. The coarse slopes are tried first,
/// since they are exact even in a search that adds 32-bit integers.
const COARSE_BITS: u32 = 8;
const FINE_BITS: u32 = 16;

/// A search stops when it is within this share of the maximum, or has used its splits.
const TOLERANCE: f64 = 1e-3;
const MAX_SPLITS: usize = 2_000;

/// The bound on the advantage of a rival, with each inversion of a tail remembered.
pub(super) struct Advantage<'a> {
    rows: u64,
    bounds: [&'a ErrorBound; 2],
    known: [HashMap<u64, f64>; 2],
}

/// The end of a search over a frontier.
struct Worst {
    /// No pattern under the frontier has a larger advantage.
    upper: f64,
    /// The number of added errors at which the largest advantage was seen.
    added: u64,
}

impl<'a> Advantage<'a> {
    pub(super) fn new(rows: u64, fixed: &'a ErrorBound, kept: &'a ErrorBound) -> Self {
        Self { rows, bounds: [fixed, kept], known: Default::default() }
    }

    /// B(`fixed`) − 1 + B(n − `added`), which rises with `fixed` and falls with `added`.
    pub(super) fn at(&mut self, fixed: u64, added: u64) -> Result<f64> {
        let mut total = -1.0 + 2.0 * f64::EPSILON;
        for ((bound, known), count) in self.bounds.iter().zip(&mut self.known).zip([fixed, self.rows - added])
        {
            let risk = known
                .get(&count)
                .map_or_else(|| bound.risk(count).map(|risk| risk.value()), |&risk| Ok(risk))?;
            known.insert(count, risk);
            total += risk;
        }
        Ok(total)
    }

    /// An upper bound on the advantage of every pattern of `losses` over `chosen`.
    pub(super) fn largest(&mut self, losses: &dyn Projection, chosen: &[f64]) -> Result<f64> {
        let errors = chosen.iter().sum::<f64>() as u64;
        match losses.as_finite().filter(|losses| losses.members().max(losses.rows()) <= MAX_LISTED) {
            Some(losses) => {
                let frontier = listed_frontier(losses, chosen, errors);
                Ok(self.worst(self.rows - errors, |added| frontier[added as usize])?.upper)
            }
            None => self.under_lines(losses, chosen, errors),
        }
    }

    /// Each weighted supremum gives a line, fixed ≤ height + slope · added, above every pattern, and
    /// a pattern on that line. The next line is parallel to the hull of those patterns where the
    /// advantage under the lines is largest, so it finds a new pattern or comes down to the hull.
    fn under_lines(&mut self, losses: &dyn Projection, chosen: &[f64], errors: u64) -> Result<f64> {
        let (mut lines, mut patterns) = (Vec::<(f64, f64)>::new(), vec![(0, 0)]);
        let (most, mut witness) = (self.rows - errors, vec![0.0; chosen.len()]);
        let (mut slope, mut attained) = (self.first_slope(errors)?, self.at(0, 0)?);
        loop {
            let weights: Vec<f64> = chosen.iter().map(|loss| -slope - (1.0 - slope) * loss).collect();
            lines.push((errors as f64 + losses.maximize(&weights, Some(&mut witness)).upper + 1e-6, slope));
            let shared = vector::dot(&witness, chosen) as u64;
            let (added, fixed) = (witness.iter().sum::<f64>() as u64 - shared, errors - shared);
            patterns.push((added, fixed));
            attained = attained.max(self.at(fixed, added)?);
            let frontier = |added: u64| {
                let heights = lines.iter().map(|(height, slope)| height + slope * added as f64);
                heights.fold(errors as f64, f64::min) as u64
            };
            let Worst { upper, added } = self.worst(most, frontier)?;
            let below = hull(&patterns, added);
            attained = attained.max(self.at(below as u64, added)?);
            let edge = rounded(hull(&patterns, added + 1) - below, FINE_BITS);
            let is_known = |slope: f64| lines.iter().any(|line| line.1 == slope);
            if upper <= attained * (1.0 + 3.0 * TOLERANCE) || is_known(edge) || lines.len() == MAX_LINES {
                return Ok(upper);
            }
            // While few patterns are known their hull misleads, so the first steps are short.
            let reach = 0.1 * (lines.len() as f64).powi(2);
            let near = rounded(edge.clamp(slope - reach, slope + reach), COARSE_BITS);
            slope = if is_known(near) { edge } else { near };
        }
    }

    /// A guess: the slope that keeps the advantage level, for a rival that fixes a third of the errors.
    fn first_slope(&mut self, errors: u64) -> Result<f64> {
        let (few, many) = (errors / 5, errors.div_ceil(2));
        let base = self.at(few, few)?;
        let (rise, fall) = (self.at(many, few)? - base, base - self.at(few, many)?);
        Ok(if fall < rise { rounded((fall / rise).max(0.25), COARSE_BITS) } else { 0.5 })
    }

    /// Branch and bound under a rising `frontier`: over a span of added errors, the advantage is at
    /// most that of the span's first count with the frontier at its last.
    fn worst(&mut self, most: u64, frontier: impl Fn(u64) -> u64) -> Result<Worst> {
        // The bits of floats that are not negative order as they do.
        let span = |this: &mut Self, first: u64, last: u64| -> Result<_> {
            Ok((this.at(frontier(last), first)?.max(0.0).to_bits(), first, last))
        };
        let mut spans = BinaryHeap::from([span(self, 0, most)?]);
        let (mut seen, mut added) = (self.at(frontier(0), 0)?, 0);
        for _ in 0..MAX_SPLITS {
            let Some(&(upper, first, last)) = spans.peek() else { break };
            if first == last || f64::from_bits(upper) <= seen * (1.0 + TOLERANCE) {
                break;
            }
            let middle = first.midpoint(last) + 1;
            let value = self.at(frontier(middle), middle)?;
            (seen, added) = if value > seen { (value, middle) } else { (seen, added) };
            spans.pop();
            spans.extend([span(self, first, middle - 1)?, span(self, middle, last)?]);
        }
        Ok(Worst { upper: spans.peek().map_or(1.0, |span| f64::from_bits(span.0)), added })
    }
}

/// The nearest slope from 0 to 1 that has this many `bits`.
fn rounded(slope: f64, bits: u32) -> f64 {
    (f64::from(1 << bits) * slope.clamp(0.0, 1.0)).round() / f64::from(1 << bits)
}

/// The least concave, rising curve above some `patterns`, each a pair of errors added and fixed.
fn hull(patterns: &[(u64, u64)], added: u64) -> f64 {
    let from = |&(left, low): &(u64, u64)| {
        let chord = |&(right, high): &(u64, u64)| {
            low as f64 + (high as f64 - low as f64) * (added - left) as f64 / (right - left) as f64
        };
        patterns.iter().filter(|pattern| pattern.0 > added).map(chord).fold(low as f64, f64::max)
    };
    patterns.iter().filter(|pattern| pattern.0 <= added).map(from).fold(0.0, f64::max)
}

/// For each number of added errors, the most that a member fixes while adding no more.
fn listed_frontier(losses: &dyn Finite, chosen: &[f64], errors: u64) -> Vec<u64> {
    // One sum carries both counts, exactly.
    const SHIFT: u32 = 24;
    let weights: Vec<f64> =
        chosen.iter().map(|&loss| if loss == 1.0 { f64::from(1 << SHIFT) } else { 1.0 }).collect();
    let mut sums = vec![0.0; losses.members()];
    losses.sums(&weights, &mut sums);
    let mut frontier = vec![0; chosen.len() - errors as usize + 1];
    for sum in sums {
        let (shared, added) = (sum as u64 >> SHIFT, sum as usize % (1 << SHIFT));
        frontier[added] = frontier[added].max(errors - shared);
    }
    frontier.iter_mut().fold(0, |most, fixed| {
        *fixed = most.max(*fixed);
        *fixed
    });
    frontier
}
