//! The functions ξ and ξ′ of a star hull, their fixed points, and the peak of ξ′(r) − r.

use std::num::NonZeroU64;

use rademacher_classes::simulate::Population;
use rademacher_classes::{Bracket, Projection, Sample, Stream};
use rademacher_concentration::{Estimate, Result, check};
use rayon::prelude::*;
use serde::Serialize;

/// Means and heights that differ by less than this share are taken as equal.
const TIE: f64 = 1e-9;

/// The draws are added up in this many parts, whatever the number of threads.
const PARTS: u64 = 16;

/// Monte-Carlo estimates of ξ and ξ′ at every level, from shared samples.
///
/// In a star hull ξ′(r) = r E max (1 − Pₙf/Pf) over the f with Pf ≥ r (Philips 2005, Lemmas 5.3 and
/// 5.4). So ξ′(r)/r is a falling step function, with a step at each mean. Members whose mean is not
/// positive are in no F_r, and are ignored.
///
/// ```
/// # use rademacher_classes::{Range, Table, simulate::Population};
/// # use rademacher_localization::population::Profile;
/// let coin = Table::from_rows(1, &[0.0, 1.0], Range::UNIT)?;
/// let profile = Profile::new(&coin, &Population::uniform(coin.clone()), 100.try_into()?, 2_000.try_into()?, 7)?;
/// assert!((profile.xi_abs(0.5).value - 0.0398).abs() < 0.003);
/// assert_eq!(profile.xi_abs(0.6).value, 0.0);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Profile {
    means: Vec<f64>,
    /// At each mean: ξ′(r)/r, ξ(r)/r, and the deviation over the means up to r, divided by r.
    ratios: Vec<[Moments; 3]>,
    draws: f64,
    magnitude: f64,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
struct Moments {
    sum: f64,
    squares: f64,
}

/// The peak of ξ′(r) − r, near which the empirical minimiser's true mean lies.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Peak {
    /// s*, the largest level at which the peak is reached.
    pub level: f64,
    /// The height of the peak, at least 0.
    pub height: f64,
}

impl Profile {
    /// The profile at sample size `n` of a class projected onto the support of `population`.
    ///
    /// # Errors
    /// If the members cannot be listed or number over 2¹⁹, the numbers of rows differ, or past 2²⁴
    /// draws.
    pub fn new<X: Sample>(
        class: &dyn Projection,
        population: &Population<X>,
        n: NonZeroU64,
        draws: NonZeroU64,
        seed: u64,
    ) -> Result<Self> {
        check::length("rows in the projection", population.probabilities().len(), class.rows())?;
        let class = crate::listed(class, "a profile")?;
        check::at_most("members in a profile", class.members() as u64, 1 << 19)?;
        let averages = |weights: &[f64]| {
            let mut averages = vec![0.0; class.members()];
            class.sums(weights, &mut averages);
            averages
        };
        let magnitude = class.values().range().magnitude();
        Self::simulate(&averages(population.probabilities()), magnitude, draws, seed, |stream| {
            let shares =
                population.draw_counts(n, stream).into_iter().map(|count| count as f64 / n.get() as f64);
            averages(&shares.collect::<Vec<_>>()).into_iter().map(Bracket::exact).collect()
        })
    }

    /// `draw` gives, for each of the `means`, the least and greatest Pₙf of the members that have it.
    pub(crate) fn simulate(
        means: &[f64],
        magnitude: f64,
        draws: NonZeroU64,
        seed: u64,
        draw: impl Fn(&mut Stream) -> Vec<Bracket> + Sync,
    ) -> Result<Self> {
        check::at_most("draws", draws.get(), 1 << 24)?;
        let mut order: Vec<usize> =
            (0..means.len()).filter(|&index| means[index] > 1e-12 * magnitude).collect();
        order.sort_by(|&left, &right| means[left].total_cmp(&means[right]));
        let part = |part: u64| {
            let (mut totals, mut below) =
                (vec![[Moments::default(); 3]; order.len()], vec![0.0; order.len()]);
            for index in (part..draws.get()).step_by(PARTS as usize) {
                let observed = draw(&mut Stream::new(seed, index));
                let mut deviation = 0.0_f64;
                for (below, &index) in below.iter_mut().zip(&order) {
                    deviation = deviation.max(means[index] - observed[index].lower);
                    *below = deviation / means[index];
                }
                let (mut down, mut up) = (f64::NEG_INFINITY, f64::NEG_INFINITY);
                for ((totals, &index), below) in totals.iter_mut().zip(&order).zip(&below).rev() {
                    down = down.max(1.0 - observed[index].lower / means[index]);
                    up = up.max(observed[index].upper / means[index] - 1.0);
                    for (total, ratio) in totals.iter_mut().zip([down, down.max(up), down.max(*below)]) {
                        total.add(Moments { sum: ratio, squares: ratio * ratio });
                    }
                }
            }
            totals
        };
        let mut ratios = vec![[Moments::default(); 3]; order.len()];
        for part in (0..PARTS).into_par_iter().map(part).collect::<Vec<_>>() {
            ratios
                .as_flattened_mut()
                .iter_mut()
                .zip(part.as_flattened())
                .for_each(|(total, &more)| total.add(more));
        }
        let means = order.into_iter().map(|index| means[index]).collect();
        Ok(Self { means, ratios, draws: draws.get() as f64, magnitude })
    }

    /// The positive means of the members, in increasing order. ξ and ξ′ are linear between them.
    #[must_use]
    pub fn means(&self) -> &[f64] {
        &self.means
    }

    /// ξ′(`r`), which is 0 where F_r is empty.
    #[must_use]
    pub fn xi(&self, r: f64) -> Estimate {
        self.estimate(self.step(r), 0, r)
    }

    /// ξ(`r`), with the absolute value inside.
    #[must_use]
    pub fn xi_abs(&self, r: f64) -> Estimate {
        self.estimate(self.step(r), 1, r)
    }

    /// E sup (Pf − Pₙf) over the members with Pf ≤ `r`. Between two means, it is that of the larger.
    #[must_use]
    pub fn xi_up_to(&self, r: f64) -> Estimate {
        let step = self.step(r).min(self.means.len().saturating_sub(1));
        let mean = self.means.get(step).copied().unwrap_or(0.0);
        self.estimate(step, 2, if step == 0 { r.min(mean) } else { mean })
    }

    /// r′* = inf {r : ξ′(r) ≤ r/4}.
    #[must_use]
    pub fn fixed_point(&self) -> f64 {
        self.last_above_a_quarter(0)
    }

    /// r* = inf {r : ξ(r) ≤ r/4}.
    #[must_use]
    pub fn fixed_point_abs(&self) -> f64 {
        self.last_above_a_quarter(1)
    }

    /// s* and the height of ξ′(r) − r there.
    #[must_use]
    pub fn peak(&self) -> Peak {
        let height = self.pieces().map(|(_, right, slope)| slope * right).fold(0.0, f64::max);
        let tops = self.pieces().filter(|(_, right, slope)| slope * right >= height - TIE * (height + right));
        Peak { level: tops.map(|(_, right, _)| right).fold(0.0, f64::max), height }
    }

    /// r_(ε,−) and r_(ε,+): the least and the greatest level at which ξ′(r) − r is within `epsilon`
    /// of its peak.
    ///
    /// # Errors
    /// Unless `epsilon` is above 0.
    pub fn near_peak(&self, epsilon: f64) -> Result<Bracket> {
        let target = self.peak().height - check::positive("epsilon", epsilon)?;
        let mut near = Bracket { lower: if target <= 0.0 { 0.0 } else { f64::INFINITY }, upper: 0.0 };
        for (left, right, slope) in self.pieces() {
            if slope * right >= target {
                near = Bracket { lower: near.lower.min(left.max(target / slope)), upper: right };
            } else if slope * left > target {
                near.upper = target / slope;
            }
        }
        Ok(near)
    }

    /// The ends of each piece on which ξ′(r) − r is linear, and its slope.
    fn pieces(&self) -> impl Iterator<Item = (f64, f64, f64)> {
        let rights = self.means.iter().copied().chain([self.magnitude]);
        let slopes = self.ratios.iter().map(|ratios| ratios[0].sum / self.draws - 1.0).chain([-1.0]);
        let ends = [0.0].into_iter().chain(self.means.iter().copied()).zip(rights);
        ends.zip(slopes).map(|((left, right), slope)| (left, right, slope))
    }

    fn step(&self, r: f64) -> usize {
        self.means.partition_point(|&mean| mean * (1.0 + TIE) < r)
    }

    fn estimate(&self, step: usize, kind: usize, scale: f64) -> Estimate {
        let Moments { sum, squares } =
            self.ratios.get(step).map_or_else(Moments::default, |ratios| ratios[kind]);
        let (count, scale) = (self.draws, scale.max(0.0).min(self.magnitude));
        let variance = (squares - sum * sum / count).max(0.0) / (count - 1.0);
        Estimate {
            value: scale * sum / count,
            standard_error: (count > 1.0).then(|| scale * (variance / count).sqrt()),
        }
    }

    fn last_above_a_quarter(&self, kind: usize) -> f64 {
        let step = self.ratios.iter().rposition(|ratios| ratios[kind].sum > 0.25 * self.draws);
        step.map_or(0.0, |step| self.means[step])
    }
}

impl Moments {
    fn add(&mut self, other: Self) {
        self.sum += other.sum;
        self.squares += other.squares;
    }
}
