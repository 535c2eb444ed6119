//! A union of rearrangement classes, as a class and as a population.

use std::num::NonZeroU64;

use rademacher_classes::{Bracket, Class, Points, Projection, Range, Values};
use rademacher_concentration::{Result, check};

use super::Rearrangements;
use super::rearrangements::check_k;
use crate::population::Profile;

/// The members of several [`Rearrangements`]. A weighted supremum is exact, and costs O(n log n)
/// for each part.
#[derive(Clone, Debug, PartialEq)]
pub struct Union {
    parts: Vec<Rearrangements>,
}

impl Union {
    /// The union of these parts.
    ///
    /// # Errors
    /// If there are none.
    pub fn new(parts: Vec<Rearrangements>) -> Result<Self> {
        check::non_empty("parts", parts.len()).map(|_| Self { parts })
    }

    /// The gap example (5.2): for each k from 5 to `largest`, G with the mean 1/k and H with the
    /// mean 1/4. It has r* = 1/4 and s* = 1/n (Theorem 5.12).
    ///
    /// # Errors
    /// Unless 5 ≤ `largest` ≤ 2²⁰.
    pub fn gap(largest: u64) -> Result<Self> {
        check_k(largest, 5)?;
        let mut parts = Vec::new();
        for k in 5..=largest {
            let ([dipping, _], [_, vanishing]) =
                (Rearrangements::gap_pair(k, (k as f64).recip())?, Rearrangements::gap_pair(k, 0.25)?);
            parts.extend([dipping, vanishing]);
        }
        Self::new(parts)
    }

    /// The pair (5.4) as printed, over the powers of 2 up to the first that is at least `largest`.
    /// Their minimisers have means above 1/2 and of order 1/n (Theorem 5.16), but a sample can tell
    /// them apart.
    ///
    /// # Errors
    /// Unless 1 ≤ `largest` ≤ 2²⁰.
    pub fn printed_pair(largest: u64) -> Result<[Self; 2]> {
        Self::over_powers(largest, Rearrangements::printed_pair)
    }

    /// The repaired pair, over the same powers. The star hulls of the endless unions have the same
    /// projection on every sample, yet their minimisers have the means 1/4 and at most 1/(2n).
    ///
    /// # Errors
    /// Unless 1 ≤ `largest` ≤ 2²⁰.
    pub fn repaired_pair(largest: u64) -> Result<[Self; 2]> {
        Self::over_powers(largest, Rearrangements::repaired_pair)
    }

    fn over_powers(largest: u64, pair: fn(u64) -> Result<[Rearrangements; 2]>) -> Result<[Self; 2]> {
        check_k(largest, 1)?;
        let pairs =
            (0..=largest.next_power_of_two().ilog2()).map(|power| pair(1 << power).map(<(_, _)>::from));
        let (first, second) = pairs.collect::<Result<(Vec<_>, Vec<_>)>>()?;
        Ok([Self::new(first)?, Self::new(second)?])
    }

    /// The parts.
    #[must_use]
    pub fn parts(&self) -> &[Rearrangements] {
        &self.parts
    }

    /// ξ and ξ′ of the star hull, on samples of `n` uniform points.
    ///
    /// # Errors
    /// Past 2²⁴ rows or draws.
    pub fn profile(&self, n: NonZeroU64, draws: NonZeroU64, seed: u64) -> Result<Profile> {
        check::at_most("rows", n.get(), 1 << 24)?;
        let means: Vec<f64> = self.parts.iter().map(Rearrangements::mean).collect();
        Profile::simulate(&means, 1.0, draws, seed, |stream| {
            self.sample_means((0..n.get()).map(|_| 1.0 - stream.uniform()))
        })
    }

    /// The largest true mean among the empirical minimisers of the star hull on these points.
    ///
    /// # Errors
    /// Unless the points lie on a line, from 0 to 1.
    pub fn largest_minimizer_mean(&self, points: &Points) -> Result<f64> {
        let observed = self.sample_means(on_unit_line(points)?.iter().copied());
        let least = observed.iter().map(|observed| observed.lower).fold(0.0, f64::min);
        let minimizers =
            self.parts.iter().zip(observed).filter(|(_, observed)| observed.lower <= least + 1e-12);
        Ok(minimizers.map(|(part, _)| part.mean()).fold(0.0, f64::max))
    }

    /// The least and the greatest Pₙf in each part.
    fn sample_means(&self, points: impl Iterator<Item = f64>) -> Vec<Bracket> {
        let mut line: Vec<(f64, f64)> = points.map(|point| (point, 1.0)).collect();
        line.sort_unstable_by(|left, right| left.0.total_cmp(&right.0));
        let extremes = |part: &Rearrangements| {
            let occupied = part.occupied(&line);
            let mean = |values: &mut dyn Iterator<Item = f64>| {
                occupied.iter().rev().zip(values).map(|((count, _), value)| count * value).sum::<f64>()
                    / line.len() as f64
            };
            Bracket { lower: mean(&mut part.ascending()), upper: mean(&mut part.ascending().rev()) }
        };
        self.parts.iter().map(extremes).collect()
    }
}

fn on_unit_line(points: &Points) -> Result<&[f64]> {
    check::length("features", 1, points.features())?;
    Range::UNIT.check("points", 0, points.as_slice()).map(|()| points.as_slice())
}

impl Class<Points> for Union {
    fn values(&self) -> Values {
        Values::Within(Range::SIGNED_UNIT)
    }

    fn project<'a>(&'a self, sample: &'a Points) -> Result<Box<dyn Projection + 'a>> {
        let points = on_unit_line(sample)?;
        let mut order: Vec<usize> = (0..points.len()).collect();
        order.sort_by(|&left, &right| points[left].total_cmp(&points[right]));
        Ok(Box::new(OnSample { union: self, points, order }))
    }
}

struct OnSample<'a> {
    union: &'a Union,
    points: &'a [f64],
    order: Vec<usize>,
}

impl Projection for OnSample<'_> {
    fn rows(&self) -> usize {
        self.points.len()
    }

    fn values(&self) -> Values {
        self.union.values()
    }

    fn maximize(&self, weights: &[f64], mut witness: Option<&mut [f64]>) -> Bracket {
        let line: Vec<(f64, f64)> = self.order.iter().map(|&row| (self.points[row], weights[row])).collect();
        let mut best = f64::NEG_INFINITY;
        for part in &self.union.parts {
            // Negative weights take the least values, positive ones the greatest, empty cells the rest.
            let occupied = part.occupied(&line);
            let (negative, positive) =
                occupied.split_at(occupied.partition_point(|(weight, _)| *weight < 0.0));
            let pairs = || {
                negative.iter().zip(part.ascending()).chain(positive.iter().rev().zip(part.ascending().rev()))
            };
            let sum: f64 = pairs().map(|((weight, _), value)| weight * value).sum();
            if let Some(witness) = witness.as_deref_mut().filter(|_| sum > best) {
                for ((_, entries), value) in pairs() {
                    self.order[entries.clone()].iter().for_each(|&row| witness[row] = value);
                }
            }
            best = best.max(sum);
        }
        Bracket::exact(best)
    }
}
