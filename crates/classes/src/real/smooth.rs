//! Bounded Lipschitz and Hoelder functions on an interval.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rademacher_concentration::check;

use super::dimension::{count, within_range};
use super::on_line::{OnLine, Programme, settle};
use super::simd::{add_scaled, dot};
use super::{chain, hoelder_fat_dimension};
use crate::line::Line;
use crate::{Class, Points, Projection, Range, Result, Values};

/// The functions from a `domain` into a `range` with `|g(s) − g(t)| ≤ constant · |s − t|^exponent`.
///
/// ```
/// # use rademacher_classes::{Class, Points, Range, real::Smooth};
/// let (class, points) = (Smooth::lipschitz(2.0, Range::UNIT, Range::UNIT)?, Points::line(vec![0.25, 0.5])?);
/// assert_eq!(class.project(&points)?.maximize(&[1.0, -1.0], None).upper, 0.5);
/// assert_eq!(class.fat_dimension(0.125), Some(9));
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Smooth {
    constant: f64,
    exponent: f64,
    domain: Range,
    range: Range,
}

impl Smooth {
    /// The exponent 1. The supremum is exact, at a cost of n for a draw of signs. For real weights it
    /// is at most n², and about n^1.5 when they are random.
    ///
    /// # Errors
    /// Unless the constant is above 0.
    pub fn lipschitz(constant: f64, domain: Range, range: Range) -> Result<Self> {
        Self::hoelder(constant, 1.0, domain, range)
    }

    /// An exponent up to 1. Below 1 the supremum is bracketed, by a transport plan above and a sum of
    /// Lipschitz functions below, at about log n times the cost of [`lipschitz`](Self::lipschitz).
    ///
    /// # Errors
    /// Unless the constant is above 0 and `0 < exponent ≤ 1`.
    pub fn hoelder(constant: f64, exponent: f64, domain: Range, range: Range) -> Result<Self> {
        check::positive("the smoothness constant", constant)?;
        check::parameter(
            "the exponent",
            exponent,
            exponent > 0.0 && exponent <= 1.0,
            "above 0 and at most 1",
        )?;
        Ok(Self { constant, exponent, domain, range })
    }

    /// The most that a function changes over `distance > 0`, as a share of the range.
    fn modulus(&self, distance: f64) -> f64 {
        let power = if self.exponent == 1.0 { distance } else { distance.powf(self.exponent) };
        (self.constant * power / self.range.width()).min(1.0)
    }

    /// Pairs of a knee and a height, such that `Σ height · min(1, d / knee)` is the broken line through
    /// the modulus at the knees. The modulus is concave, so that line lies below it.
    fn layers(&self, shortest: f64, span: f64) -> Vec<(f64, f64)> {
        let saturated = (self.range.width() / self.constant).powf(1.0 / self.exponent);
        let longest = saturated.min(span).max(shortest);
        let shortest = shortest.max(1e-15 * longest);
        let steps = ((longest / shortest).ln() / 4_f64.ln()).ceil();
        let knee = |step: usize| longest * (shortest / longest).powf(step as f64 / steps.max(1.0));
        let mut outer_slope = 0.0;
        let layer = |step: usize| {
            let (here, inner) = (knee(step), if step < steps as usize { knee(step + 1) } else { 0.0 });
            let slope = (self.modulus(here) - self.modulus(inner)) / (here - inner).max(f64::MIN_POSITIVE);
            (here, (slope - std::mem::replace(&mut outer_slope, slope)).max(0.0) * here)
        };
        (0..=steps as usize).map(layer).collect()
    }
}

impl Class<Points> for Smooth {
    fn values(&self) -> Values {
        Values::Within(self.range)
    }

    fn project<'a>(&'a self, sample: &'a Points) -> Result<Box<dyn Projection + 'a>> {
        let line = Line::new(sample)?;
        self.domain.check("points", 0, sample.as_slice())?;
        let places = line.values();
        let gaps = places.array_windows().map(|[left, right]| right - left);
        let limits = gaps.clone().map(|gap| self.modulus(gap)).collect();
        let span = places[places.len() - 1] - places[0];
        let shortest = gaps.reduce(f64::min).filter(|_| self.exponent < 1.0);
        let layers = shortest.map(|shortest| self.layers(shortest, span)).unwrap_or_default();
        Ok(Box::new(OnLine {
            line,
            range: self.range,
            programme: Pairs { class: self, places, limits, layers },
        }))
    }

    fn fat_dimension(&self, scale: f64) -> Option<u64> {
        let on_unit_ball = self.constant * libm::pow(self.domain.width() / 2.0, self.exponent);
        within_range(self.range, scale, || {
            count(hoelder_fat_dimension(on_unit_ball, self.exponent, 1, scale).ok()?)
        })
    }
}

/// The programme with one constraint for each pair of points.
struct Pairs<'a> {
    class: &'a Smooth,
    places: Vec<f64>,
    /// The modulus of each gap between neighbours.
    limits: Vec<f64>,
    /// Empty if the constraints between neighbours imply the rest.
    layers: Vec<(f64, f64)>,
}

impl Pairs<'_> {
    /// The cost of cancelling positive weights against negative ones, nearest first. A unit of weight
    /// costs the modulus of the distance moved, and 1 if it is positive and left over.
    fn transport(&self, weights: &[f64]) -> f64 {
        let mut left = weights.to_vec();
        let order: Vec<usize> = (0..left.len()).filter(|&index| left[index] != 0.0).collect();
        let (mut before, mut after) = (vec![None; left.len()], vec![None; left.len()]);
        // Distances are positive, so their bits sort as they do.
        let offer = |a: usize, b: usize| {
            let distance = self.places[b] - self.places[a];
            ((weights[a] > 0.0) != (weights[b] > 0.0)).then_some(Reverse((
                distance.to_bits(),
                a as u32,
                b as u32,
            )))
        };
        for &[a, b] in order.array_windows() {
            (after[a], before[b]) = (Some(b as u32), Some(a as u32));
        }
        let mut offers: BinaryHeap<_> = order.array_windows().filter_map(|&[a, b]| offer(a, b)).collect();
        let mut cost = 0.0;
        while let Some(Reverse((distance, a, b))) = offers.pop() {
            let moved = left[a as usize].abs().min(left[b as usize].abs());
            if moved == 0.0 {
                continue;
            }
            cost += moved * self.class.modulus(f64::from_bits(distance));
            let mut survivor = |index: u32, neighbours: &[Option<u32>]| {
                let weight = &mut left[index as usize];
                *weight -= moved.copysign(*weight);
                if *weight == 0.0 { neighbours[index as usize] } else { Some(index) }
            };
            let (a, b) = (survivor(a, &before), survivor(b, &after));
            if let Some(a) = a {
                after[a as usize] = b;
            }
            if let Some(b) = b {
                before[b as usize] = a;
            }
            offers.extend(a.zip(b).and_then(|(a, b)| offer(a as usize, b as usize)));
        }
        cost + left.iter().map(|weight| weight.max(0.0)).sum::<f64>()
    }
}

impl Programme for Pairs<'_> {
    fn solve(&self, weights: &[f64], member: &mut [f64]) -> Option<f64> {
        chain::solve(weights, |gap| self.limits[gap], member);
        if self.layers.is_empty() {
            return None;
        }
        let upper = dot(weights, member).min(self.transport(weights));
        let mut layer = vec![0.0; weights.len()];
        member.fill(0.0);
        for &(knee, height) in &self.layers {
            chain::solve(weights, |gap| (self.places[gap + 1] - self.places[gap]) / knee, &mut layer);
            add_scaled(member, height, &layer);
        }
        settle(weights.iter().sum(), member);
        Some(upper)
    }
}
