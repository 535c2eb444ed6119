//! The exact confidence bound for the mean of a bounded variable.
//!
//! Add the top of the range to the sample as one more value, and weight the n + 1 values by a
//! point drawn uniformly from the simplex. The 1 − δ quantile of that weighted mean bounds the
//! true mean, for every n and every law. On 0/1 data it is the Clopper–Pearson limit.

mod bulk;
mod integral;
#[cfg(test)]
mod tests;

use std::num::NonZeroU64;

use crate::{Delta, Guarantee, IID, Range, Result, Theorem, binomial, check, search};
use bulk::Bulk;

const GAFFKE: Theorem = Theorem {
    name: "bounded-mean",
    source: "Gaffke (2005); proved by Vlassis and Thomas (2026)",
    assumptions: &[IID, "the variable, its range and the sample size were fixed before the data were seen"],
};

/// The recursion, which is exact but quadratic, is used for up to this many values.
const RECURSION_LIMIT: f64 = 65.0;

/// An upper bound on the mean of a variable that lies in `range`.
///
/// # Statement
/// With probability at least 1 − δ, the mean is at most the 1 − δ quantile of
/// `D₀·high + Σ Dᵢ·yᵢ`, where `(D₀, …, Dₙ)` is uniform on the simplex.
///
/// # Conditions
/// The values are i.i.d., and the variable, its range and n were fixed before any was seen.
///
/// # Source
/// Gaffke (2005); proved by Vlassis and Thomas (2026), arXiv:2607.08415.
///
/// # Errors
/// If there are no values, or one is outside the range.
///
/// # Example
/// ```
/// # use rademacher_concentration::{Delta, Range, bounded_mean};
/// let values = [0.0, 0.0, 0.0, 0.5, 0.5, 0.5, 0.5, 0.5, 1.0, 1.0];
/// let bound = bounded_mean::upper(&values, Range::UNIT, Delta::new(0.05)?)?;
/// assert!((bound.value() - 0.676_362_7).abs() < 1e-7);
/// # Ok::<(), rademacher_concentration::Error>(())
/// ```
pub fn upper(values: &[f64], range: Range, delta: Delta) -> Result<Guarantee> {
    let read = |first: usize, out: &mut [f64]| out.copy_from_slice(&values[first..][..out.len()]);
    Ok(Summary::from_blocks(values.len(), &read, range, delta)?.upper())
}

/// A lower bound on the mean of a variable that lies in `range`: [`upper`] for its negative, with
/// the same statement, conditions and source.
///
/// # Errors
/// If there are no values, or one is outside the range.
///
/// # Example
/// ```
/// # use rademacher_concentration::{Delta, Range, bounded_mean};
/// let bound = bounded_mean::lower(&[0.5; 100], Range::UNIT, Delta::new(0.05)?)?;
/// assert!((bound.value() - 0.485_243_475).abs() < 1e-9);
/// # Ok::<(), rademacher_concentration::Error>(())
/// ```
pub fn lower(values: &[f64], range: Range, delta: Delta) -> Result<Guarantee> {
    range.check("sample", 0, values)?;
    let read = |first: usize, out: &mut [f64]| {
        out.iter_mut().zip(&values[first..]).for_each(|(out, value)| *out = -value);
    };
    let mirrored =
        Summary::from_blocks(values.len(), &read, Range::new(-range.high(), -range.low())?, delta)?;
    Ok(Guarantee::lower(0.0 - mirrored.upper().value(), delta, &GAFFKE).within(range))
}

/// The count, sum and spread of a sample, which bracket [`upper`] at almost no cost.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moments {
    /// The number of values.
    pub count: f64,
    /// Their sum.
    pub sum: f64,
    /// The sum of their squared distances from their mean, or anything larger.
    pub spread: f64,
}

impl Moments {
    /// Whether the upper bound at `delta` is at least `level`, if the moments settle that.
    /// No value exceeds `top`.
    #[must_use]
    pub fn reaches(self, level: f64, top: f64, delta: Delta) -> Option<bool> {
        if level > top {
            return Some(false);
        }
        let (room, offset) = (top - level, self.sum / self.count - level);
        let shortfall = -(self.count * offset + room);
        if shortfall <= 0.0 {
            // A weighted mean exceeds its own expectation with probability at least 1/e.
            return (delta.ln() < -1.0).then_some(true);
        }
        // Chernoff's bound, with -ln(1 - x) - x bounded by its ratio to x² at the top value.
        let squares = self.spread + self.count * offset * offset + room * room;
        let u = room * shortfall / squares;
        let shape = if u < 1e-4 { 0.5 - u / 3.0 } else { (u - libm::log1p(u)) / (u * u) };
        let exponent = shortfall / squares * shortfall * shape;
        (exponent > delta.ln_inverse() * (1.0 + 1e-6)).then_some(false)
    }

    /// The normal approximation to the upper bound. It orders samples; it bounds nothing.
    #[must_use]
    pub fn guess(self, top: f64, delta: Delta) -> f64 {
        let room = top - self.sum / self.count;
        let deviation = (self.spread + room * room).sqrt();
        (self.sum + top + binomial::rough_normal_quantile(delta) * deviation) / (self.count + 1.0)
    }
}

/// Equal values.
#[derive(Clone, Copy, Debug)]
struct Group {
    value: f64,
    count: f64,
}

/// A sample reduced to what its upper bound at one δ needs. Its size barely grows with the
/// sample's, and it does not depend on the order of the values.
#[derive(Clone, Debug)]
pub struct Summary {
    /// The values outside the bulk in rising order, ending with the top of the range, whose
    /// count includes the added one.
    groups: Vec<Group>,
    bulk: Option<Bulk>,
    range: Range,
    delta: Delta,
}

impl Summary {
    /// Summarises a sample given as values with their counts.
    ///
    /// # Errors
    /// If the counts add up to 0 or to more than 2^53, or a value is outside the range.
    pub fn from_counts(counts: &[(f64, u64)], range: Range, delta: Delta) -> Result<Self> {
        let total = counts.iter().fold(0_u64, |total, &(_, count)| total.saturating_add(count));
        check::non_empty("values", usize::from(total > 0))?;
        check::at_most("values", total, binomial::MAX_TRIALS - 1)?;
        range.check("sample", 0, &counts.iter().map(|&(value, _)| value).collect::<Vec<_>>())?;
        let groups = counts.iter().map(|&(value, count)| Group { value, count: count as f64 });
        Ok(Self::new(groups.collect(), None, range, delta))
    }

    /// Summarises `rows` values that need not be in memory. `read(first, out)` fills `out` with
    /// the values from row `first` on, a multiple of 64, and is called for a few passes.
    ///
    /// # Errors
    /// If there are no values, or one is outside the range.
    pub fn from_blocks(
        rows: usize,
        read: &dyn Fn(usize, &mut [f64]),
        range: Range,
        delta: Delta,
    ) -> Result<Self> {
        check::non_empty("values", rows)?;
        let (groups, bulk) = bulk::split(rows, read, range, delta)?;
        Ok(Self::new(groups, bulk, range, delta))
    }

    fn new(mut groups: Vec<Group>, bulk: Option<Bulk>, range: Range, delta: Delta) -> Self {
        groups.retain(|group| group.count > 0.0);
        groups.push(Group { value: range.high(), count: 1.0 });
        groups.sort_by_key(|group| search::rank(group.value));
        groups.dedup_by(|next, kept| {
            let equal = next.value == kept.value;
            kept.count += if equal { next.count } else { 0.0 };
            equal
        });
        Self { groups, bulk, range, delta }
    }

    /// The summary of a sample that holds each value `copies` times as often. Its bound is what
    /// more data would give if they looked like these: no guarantee about the data in hand.
    #[must_use]
    pub fn repeated(mut self, copies: NonZeroU64) -> Self {
        let copies = copies.get() as f64;
        self.groups.iter_mut().for_each(|group| group.count *= copies);
        if let Some(top) = self.groups.last_mut() {
            top.count -= copies - 1.0;
        }
        self.bulk = self.bulk.map(|bulk| bulk.repeated(copies));
        self
    }

    /// The bound of [`upper`].
    pub fn upper(&self) -> Guarantee {
        let value = self.two_valued_quantile().unwrap_or_else(|| self.quantile());
        let rounding = 4.0 * f64::EPSILON * self.groups[0].value.abs().max(value.abs());
        Guarantee::upper(value + rounding, self.delta, &GAFFKE).within(self.range)
    }

    /// Whether the bound is at least `level`. This costs a fraction of computing the bound, and
    /// errs only towards `true`.
    #[must_use]
    pub fn reaches(&self, level: f64) -> bool {
        let settled = self.moments().reaches(level, self.range.high(), self.delta);
        settled.unwrap_or_else(|| self.ln_tail(level) > self.delta.ln())
    }

    fn moments(&self) -> Moments {
        let top = Group { value: self.range.high(), count: -1.0 };
        let centre = self.bulk.as_ref().map(Bulk::as_group);
        let groups = || self.groups.iter().copied().chain(centre).chain([top]);
        let count: f64 = groups().map(|group| group.count).sum();
        let sum: f64 = groups().map(|group| group.count * group.value).sum();
        let between: f64 = groups().map(|group| group.count * (group.value - sum / count).powi(2)).sum();
        Moments { count, sum, spread: between.max(0.0) + self.bulk.as_ref().map_or(0.0, Bulk::spread) }
    }

    /// With one value below the top, the weighted mean has a beta law.
    fn two_valued_quantile(&self) -> Option<f64> {
        match (&self.groups[..], &self.bulk) {
            ([top], None) => Some(top.value),
            ([low, top], None) => {
                let n = NonZeroU64::new((low.count + top.count) as u64 - 1)?;
                let share = binomial::clopper_pearson_upper(n, top.count as u64 - 1, self.delta).ok()?;
                Some(low.value + (top.value - low.value) * share.value())
            }
            _ => None,
        }
    }

    /// The safe end of a bracket around the quantile, narrowed by the Illinois method.
    fn quantile(&self) -> f64 {
        let (moments, top) = (self.moments(), self.range.high());
        let settled = |level| moments.reaches(level, top, self.delta);
        let mut low = search::bisect(self.range.low(), top, |level| settled(level) == Some(true));
        let mut high = search::bisect(top, low, |level| settled(level) == Some(false));
        // On the scale of a normal deviate the tail is nearly a straight line.
        let deviate = |ln_tail: f64| (-2.0 * ln_tail).max(0.0).sqrt();
        let excess = |level| deviate(self.ln_tail(level)) - deviate(self.delta.ln());
        let (mut at_low, mut at_high) = (excess(low), excess(high));
        let mut last_was_safe = None;
        for _ in 0..200 {
            if (0.0..=1e-8).contains(&at_high) && last_was_safe != Some(false) {
                break;
            }
            let secant = low + (high - low) * (at_low - 5e-9) / (at_low - at_high);
            let level = if low < secant && secant < high { secant } else { low.midpoint(high) };
            if high - low <= 1e-9 * (high - moments.sum / moments.count).abs()
                || level == low
                || level == high
            {
                break;
            }
            let at_level = excess(level);
            let safe = at_level > 0.0;
            let damping = if last_was_safe == Some(safe) { 0.5 } else { 1.0 };
            if safe {
                (high, at_high, at_low) = (level, at_level, at_low * damping);
            } else {
                (low, at_low, at_high) = (level, at_level, at_high * damping);
            }
            last_was_safe = Some(safe);
        }
        high
    }

    /// An upper bound, good to about 1e-7, on ln P(the weighted mean is at least `level`).
    fn ln_tail(&self, level: f64) -> f64 {
        let room = self.range.high() - level;
        let shift = |group: &Group| Group { value: group.value - level, ..*group };
        let mut shifted: Vec<Group> = self.groups.iter().map(shift).collect();
        shifted.retain(|group| group.value != 0.0);
        let ln_tail = match (&shifted[..], &self.bulk) {
            ([], None) => 0.0,
            ([least, ..], None) if least.value > 0.0 => 0.0,
            _ if room <= 0.0 => f64::NEG_INFINITY,
            ([low, top], None) => {
                let (n, share) = ((low.count + top.count) as u64 - 1, low.value / (low.value - top.value));
                binomial::ln_cdf(n, top.count as u64 - 1, share).unwrap_or(0.0)
            }
            (_, None) if shifted.iter().map(|group| group.count).sum::<f64>() <= RECURSION_LIMIT => {
                libm::log(tail_by_recursion(&shifted) + f64::MIN_POSITIVE)
            }
            _ => {
                integral::ln_tail(&shifted, self.bulk.as_ref().map(|bulk| bulk.shifted(level)).as_ref(), room)
            }
        };
        ln_tail * (1.0 - 1e-12) + 1e-10
    }
}

/// P(Σ Gamma(count)·value > 0), with no cancellation: the positive and the negative exponentials
/// race in pairs, and by lack of memory the loser of each race starts afresh.
fn tail_by_recursion(groups: &[Group]) -> f64 {
    let sizes = |sign: f64| {
        let side = groups.iter().filter(move |group| group.value * sign > 0.0);
        side.flat_map(|group| std::iter::repeat_n(group.value.abs(), group.count as usize))
    };
    let mut row = Vec::with_capacity(RECURSION_LIMIT as usize);
    row.extend(sizes(-1.0).map(|negative| (0.0, negative)));
    for positive in sizes(1.0) {
        let mut left = 1.0;
        for (above, negative) in &mut row {
            let whole = positive + *negative;
            left = positive / whole * left + *negative / whole * *above;
            *above = left;
        }
    }
    row.last().map_or(1.0, |last| last.0)
}
