//! The two sides of each symmetrization inequality.

use std::collections::BTreeSet;

use rademacher_classes::Stream;
use rademacher_concentration::vector::{dot, mean, squares_about};
use rademacher_concentration::{Estimate, Result, check};

use super::{Simulation, losses};
use crate::RandomSubclass;
use crate::thesis::Symmetrization;

/// The draws of signs behind each estimate of the partner's Rademacher average.
const DRAWS: usize = 32;

/// An inequality `left ≤ right`, as observed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparison {
    /// The side that should be smaller.
    pub left: Estimate,
    /// The side that should be larger.
    pub right: Estimate,
}

/// The inequalities of Philips (2005), section 4.2, at one deviation t.
///
/// A *gap* is a difference of t/2 or more between a function's means on the two samples. The notation
/// is that of [`Symmetrization`], whose variance, magnitude and norm are the largest that were seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Comparisons {
    /// Lemma 4.1: the factor times P(a deviation in the subclass) ≤ P(a gap in the subclass).
    pub ghost: Comparison,
    /// Definition 4.4: P(a gap in the subclass) ≤ P(a gap in the partner) + P(an escape).
    pub containment: Comparison,
    /// Lemma 4.3: P(a gap in the partner) ≤ 2 P(Z ≥ t/4).
    pub signs: Comparison,
    /// Theorem 4.5: the first left side ≤ 2 P(Z ≥ t/4) + P(an escape).
    pub symmetrization: Comparison,
    /// Corollary 4.6: the same, with Z bounded through its average and the magnitude.
    pub by_range: Comparison,
    /// Theorem 4.7: the same, with Z bounded through its average and the norm.
    pub by_norm: Comparison,
}

/// What happened on one double sample. Each event is 0 or 1.
#[derive(Default)]
struct Trial {
    deviation: f64,
    subclass_gap: f64,
    partner_gap: f64,
    escape: f64,
    large_process: f64,
    large_average: f64,
    variance: f64,
    magnitude: f64,
    norm: f64,
}

impl<P: Clone + Sync> Simulation<'_, P> {
    /// Estimates both sides of each inequality for `algorithm`, at this `deviation`.
    ///
    /// # Errors
    /// Unless the deviation is above 0 and every loss is finite.
    pub fn compare(&self, algorithm: &impl RandomSubclass<Point = P>, deviation: f64) -> Result<Comparisons> {
        check::positive("the deviation", deviation)?;
        let trials = self.run(|points, stream| self.trial(algorithm, deviation, points, stream))?;
        let largest = |of: fn(&Trial) -> f64| trials.iter().map(of).fold(0.0, f64::max);
        let mean = |of: &dyn Fn(&Trial) -> f64| Estimate::mean_of(&trials.iter().map(of).collect::<Vec<_>>());
        let theorem = Symmetrization::new(self.n, deviation, largest(|trial| trial.variance), 0.0)?;
        let left = mean(&|trial| theorem.factor() * trial.deviation)?;
        let concentrated = |norm: f64, magnitude: f64| {
            let tail = theorem.process_tail(0.0, norm, magnitude)?;
            mean(&|trial| 2.0 * (trial.large_average + tail) + trial.escape)
                .map(|right| Comparison { left, right })
        };
        let (magnitude, norm) = (largest(|trial| trial.magnitude), largest(|trial| trial.norm));
        let subclass_gap = mean(&|trial| trial.subclass_gap)?;
        Ok(Comparisons {
            ghost: Comparison { left, right: subclass_gap },
            containment: Comparison {
                left: subclass_gap,
                right: mean(&|trial| trial.partner_gap + trial.escape)?,
            },
            signs: Comparison {
                left: mean(&|trial| trial.partner_gap)?,
                right: mean(&|trial| 2.0 * trial.large_process)?,
            },
            symmetrization: Comparison {
                left,
                right: mean(&|trial| 2.0 * trial.large_process + trial.escape)?,
            },
            by_range: concentrated(magnitude, magnitude)?,
            by_norm: concentrated(norm, 2.0 * norm)?,
        })
    }

    fn trial<A: RandomSubclass<Point = P>>(
        &self,
        algorithm: &A,
        t: f64,
        points: &[P],
        stream: &mut Stream,
    ) -> Result<Trial> {
        let (n, mut trial) = (self.rows(), Trial::default());
        let has_gap = |values: &[f64]| f64::from((mean(&values[..n]) - mean(&values[n..])).abs() >= t / 2.0);
        let partner: BTreeSet<A::Member> = algorithm.partner(points).into_iter().collect();
        for member in algorithm.subclass(&points[..n]) {
            let values = losses(points, |point| algorithm.loss(&member, point))?;
            let everywhere = losses(self.population, |point| algorithm.loss(&member, point))?;
            let risk = mean(&everywhere);
            trial.variance = trial.variance.max(mean_square(&everywhere, risk));
            trial.deviation = trial.deviation.max(f64::from((risk - mean(&values[..n])).abs() >= t));
            trial.subclass_gap = trial.subclass_gap.max(has_gap(&values));
            trial.escape = trial.escape.max(f64::from(!partner.contains(&member)));
        }
        let signs: Vec<f64> = (0..DRAWS * n).map(|_| 2.0 * stream.below(2) as f64 - 1.0).collect();
        let mut suprema = [0.0_f64; DRAWS];
        for member in &partner {
            let values = losses(points, |point| algorithm.loss(member, point))?;
            trial.partner_gap = trial.partner_gap.max(has_gap(&values));
            trial.magnitude = values.iter().fold(trial.magnitude, |most, value| most.max(value.abs()));
            trial.norm = trial.norm.max(mean_square(&values[..n], 0.0).sqrt());
            for (supremum, signs) in suprema.iter_mut().zip(signs.chunks_exact(n)) {
                *supremum = supremum.max(dot(signs, &values).abs() / n as f64);
            }
        }
        trial.large_process = f64::from(suprema[0] >= t / 4.0);
        trial.large_average = f64::from(mean(&suprema) > t / 8.0);
        Ok(trial)
    }
}

fn mean_square(values: &[f64], centre: f64) -> f64 {
    squares_about(values, centre) / values.len() as f64
}
