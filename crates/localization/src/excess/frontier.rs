//! The most errors that a rival can fix, for each number that it adds, and the worst such rival.

use std::collections::{BinaryHeap, HashMap};

use rademacher_classes::{Finite, Projection};
use rademacher_concentration::{Result, vector};
use rademacher_subclass::count::ErrorBound;

/// The largest class, and the largest sample, whose members are listed.
const MAX_LISTED: usize = 1 << 22;

/// The most weighted suprema that are taken of a class that is not listed.
const MAX_LINES: usize = 7;

/// A search stops when it is within this share of the maximum, or has used its splits.
const TOLERANCE: f64 = 1e-3;
const ROUGH_SPLITS: usize = 100;
const FINE_SPLITS: usize = 2_000;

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
                Ok(self.worst(self.rows - errors, FINE_SPLITS, |added| frontier[added as usize])?.upper)
            }
            None => self.under_lines(losses, chosen, errors),
        }
    }

    /// Each weighted supremum gives a line, fixed ≤ height + slope · added, above every pattern. The
    /// slopes are bisected towards the line that touches the patterns where the advantage is largest.
    fn under_lines(&mut self, losses: &dyn Projection, chosen: &[f64], errors: u64) -> Result<f64> {
        let frontier = |lines: &[(f64, f64)], added: u64| {
            let heights = lines.iter().map(|(height, slope)| height + slope * added as f64);
            heights.fold(errors as f64, f64::min) as u64
        };
        let (mut lines, mut witness) = (Vec::new(), vec![0.0; chosen.len()]);
        let (mut flat, mut steep) = (-4.0, 2.0 + 0.5 * libm::log(self.rows as f64));
        let (mut log_odds, mut attained) = (0.0, self.at(0, 0)?);
        while lines.len() < MAX_LINES {
            // With few bits in the slope, the sums are exact.
            let slope = (65_536.0 / (1.0 + libm::exp(-log_odds))).round() / 65_536.0;
            let weights: Vec<f64> = chosen.iter().map(|loss| -slope - (1.0 - slope) * loss).collect();
            lines.push((errors as f64 + losses.maximize(&weights, Some(&mut witness)).upper + 1e-6, slope));
            let shared = vector::dot(&witness, chosen) as u64;
            let added = witness.iter().sum::<f64>() as u64 - shared;
            attained = attained.max(self.at(errors - shared, added)?);
            let worst = self.worst(self.rows - errors, ROUGH_SPLITS, |added| frontier(&lines, added))?;
            if worst.upper <= attained * (1.0 + 10.0 * TOLERANCE) {
                break;
            }
            *(if worst.added > added { &mut steep } else { &mut flat }) = log_odds;
            log_odds = f64::midpoint(flat, steep);
        }
        Ok(self.worst(self.rows - errors, FINE_SPLITS, |added| frontier(&lines, added))?.upper)
    }

    /// Branch and bound under a rising `frontier`: over a span of added errors, the advantage is at
    /// most that of the span's first count with the frontier at its last.
    fn worst(&mut self, most: u64, splits: usize, frontier: impl Fn(u64) -> u64) -> Result<Worst> {
        // The bits of floats that are not negative order as they do.
        let span = |this: &mut Self, first: u64, last: u64| -> Result<_> {
            Ok((this.at(frontier(last), first)?.max(0.0).to_bits(), first, last))
        };
        let mut spans = BinaryHeap::from([span(self, 0, most)?]);
        let (mut seen, mut added) = (self.at(frontier(0), 0)?, 0);
        for _ in 0..splits {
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
