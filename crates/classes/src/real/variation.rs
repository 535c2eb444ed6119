//! Bounded functions of bounded variation on a line.

use super::dimension::{check_variation, count, within_range};
use super::on_line::{OnLine, Programme, settle};
use super::variation_fat_dimension;
use crate::line::Line;
use crate::{Class, Points, Projection, Range, Result, Values};

/// The functions from a line into a range with `Σ |g(tᵢ) − g(tᵢ₋₁)|^alpha ≤ variation` along every
/// increasing sequence (Mendelson 2002, Definition 5.8).
///
/// ```
/// # use rademacher_classes::{Class, Points, Range, real::Variation};
/// // Half a step up and half a step down.
/// let (class, points) = (Variation::total(1.0, Range::UNIT)?, Points::line(vec![1.0, 2.0, 3.0])?);
/// assert_eq!(class.project(&points)?.maximize(&[-5.0, 4.0, -5.0], None).upper, 2.0);
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Variation {
    variation: f64,
    alpha: f64,
    range: Range,
}

impl Variation {
    /// `alpha = 1`. The supremum is exact, at a cost of n for each draw, plus j log j for the
    /// `j = variation / width` jumps that fit.
    ///
    /// # Errors
    /// Unless the variation is at least 0.
    pub fn total(variation: f64, range: Range) -> Result<Self> {
        Self::alpha(variation, 1.0, range)
    }

    /// Any `alpha ≥ 1`. Above 1 the supremum is bracketed, at a cost of n log n for each draw.
    ///
    /// # Errors
    /// Unless the variation is at least 0 and `alpha` at least 1.
    pub fn alpha(variation: f64, alpha: f64, range: Range) -> Result<Self> {
        check_variation(variation, alpha)?;
        Ok(Self { variation, alpha, range })
    }
}

impl Class<Points> for Variation {
    fn values(&self) -> Values {
        Values::Within(self.range)
    }

    fn project<'a>(&'a self, sample: &'a Points) -> Result<Box<dyn Projection + 'a>> {
        let (line, alpha) = (Line::new(sample)?, self.alpha);
        let largest_jump = libm::pow(self.variation, 1.0 / alpha) / self.range.width();
        let budget = libm::pow(largest_jump, alpha).min(line.groups() as f64);
        let programme = Jumps { alpha, largest_jump, budget };
        Ok(Box::new(OnLine { line, range: self.range, programme }))
    }

    fn fat_dimension(&self, scale: f64) -> Option<u64> {
        within_range(self.range, scale, || {
            count(variation_fat_dimension(self.variation, self.alpha, scale).ok()?)
        })
    }
}

/// Consecutive weights, taken together with the sign of their sum.
#[derive(Clone, Copy)]
struct Run {
    start: u32,
    end: u32,
    sum: f64,
    /// The jumps that set the run apart from its neighbours: 2, less 1 at each end of the line.
    jumps: f64,
    /// What each of those jumps gains: `|sum| / jumps`.
    gain: f64,
    /// How many runs were absorbed before this one.
    order: u32,
}

/// Splits the weights into runs of one sign, then lets the run that gains least be absorbed by its
/// neighbours until one is left. Undoing the absorptions, largest gain first, lists the best sets
/// with ever more jumps.
fn absorbed_runs(weights: &[f64]) -> Vec<Run> {
    let length = weights.len() as u32;
    let run = |start: u32, end: u32, sum: f64, least_gain: f64| {
        let jumps = f64::from(u8::from(start > 0) + u8::from(end < length));
        let gain = if jumps == 2.0 { 0.5 * sum.abs() } else { sum.abs() };
        // A merged run gains no less than its parts, and rounding must not say otherwise.
        Run { start, end, sum, jumps, gain: gain.max(least_gain), order: 0 }
    };
    let (mut stack, mut absorbed) = (Vec::<Run>::new(), Vec::with_capacity(weights.len() / 2));
    let mut absorb = |inner: Run, sides: [Option<Run>; 2]| {
        absorbed.push(Run { order: absorbed.len() as u32, ..inner });
        sides.into_iter().flatten().fold(inner, |merged, side| {
            let (start, end) = (merged.start.min(side.start), merged.end.max(side.end));
            Run { start, end, sum: merged.sum + side.sum, gain: merged.gain.max(side.gain), ..merged }
        })
    };
    let (mut chunks, mut next) = (weights.chunk_by(|a, b| (*a > 0.0) == (*b > 0.0)), 0);
    // Gains decrease up the stack, so a run that gains no more than the next one is a local minimum.
    loop {
        let mut top = if let Some(chunk) = chunks.next() {
            let start = next;
            next += chunk.len() as u32;
            run(start, next, chunk.iter().sum(), 0.0)
        } else if let Some(last) = stack.pop().filter(|last| last.start > 0) {
            let merged = absorb(last, [stack.pop(), None]);
            run(merged.start, merged.end, merged.sum, merged.gain)
        } else {
            return absorbed;
        };
        while let Some(inner) = stack.pop_if(|inner| inner.gain <= top.gain) {
            let merged = absorb(inner, [stack.pop(), Some(top)]);
            top = run(merged.start, merged.end, merged.sum, merged.gain);
        }
        stack.push(top);
    }
}

/// The programme, in units of the width of the range.
struct Jumps {
    alpha: f64,
    /// The height of one jump that uses all the variation.
    largest_jump: f64,
    /// Its power `alpha`: how many full jumps fit.
    budget: f64,
}

impl Jumps {
    /// The heights up to 1 that maximise `Σ jumps · gain · height` with `Σ jumps · height^alpha` in the
    /// budget. Those below 1 are proportional to `gain^(1/(alpha − 1))`.
    fn heights(&self, runs: &[Run]) -> Vec<f64> {
        let power = 1.0 / (self.alpha - 1.0);
        let ratio = |[a, b]: &[Run; 2]| {
            if a.gain == b.gain {
                (1.0, 1.0)
            } else {
                let ratio = b.gain / a.gain;
                (ratio, ratio.powf(power))
            }
        };
        let ratios: Vec<(f64, f64)> = runs.array_windows().map(ratio).collect();
        // The budget that the runs from each one on would use if that one had height 1.
        let mut costs: Vec<f64> = runs.iter().map(|run| run.jumps).collect();
        for (index, (ratio, height)) in ratios.iter().enumerate().rev() {
            costs[index] += costs[index + 1] * ratio * height;
        }
        let (mut heights, mut left) = (Vec::with_capacity(runs.len()), self.budget);
        for (run, cost) in runs.iter().zip(costs) {
            if left < cost {
                heights.push((left / cost).powf(1.0 / self.alpha));
                break;
            }
            heights.push(1.0);
            left -= run.jumps;
        }
        for (_, ratio) in ratios.iter().skip(heights.len().saturating_sub(1)) {
            heights.push(heights[heights.len() - 1] * ratio);
        }
        heights
    }

    /// The most that `jumps` changes along an increasing sequence can add up to.
    fn travel(&self, jumps: f64) -> f64 {
        jumps.min(self.largest_jump * jumps.powf(1.0 - 1.0 / self.alpha))
    }
}

impl Programme for Jumps {
    fn solve(&self, weights: &[f64], member: &mut [f64]) -> Option<f64> {
        let mut runs = absorbed_runs(weights);
        runs.retain(|run| run.gain > 0.0);
        let by_gain = |a: &Run, b: &Run| b.gain.total_cmp(&a.gain).then(b.order.cmp(&a.order));
        let needed = self.budget.ceil() as usize;
        if self.alpha == 1.0 && needed < runs.len() {
            runs.select_nth_unstable_by(needed, by_gain);
            runs.truncate(needed);
        }
        runs.sort_unstable_by(by_gain);
        member.fill(0.0);
        for (run, height) in runs.iter().zip(self.heights(&runs)) {
            member[run.start as usize] += height.copysign(run.sum);
            if let Some(after) = member.get_mut(run.end as usize) {
                *after -= height.copysign(run.sum);
            }
        }
        let mut level = 0.0;
        for value in member.iter_mut() {
            level += *value;
            *value = level;
        }
        let total = weights.iter().sum();
        settle(total, member);
        (self.alpha > 1.0).then(|| {
            let (mut jumps, mut upper) = (0.0, f64::max(total, 0.0));
            for level in runs.chunk_by(|a, b| a.gain == b.gain) {
                let before = self.travel(jumps);
                jumps += level.iter().map(|run| run.jumps).sum::<f64>();
                upper += level[0].gain * (self.travel(jumps) - before);
            }
            upper
        })
    }
}
