//! Kernel machines with a few centres and whole-number weights.

use std::fmt;

use rademacher_classes::compose::Loss;
use rademacher_classes::real::{Kernel, KernelFunction};
use rademacher_classes::{Labelled, Points, Predictor, Sample};
use rademacher_concentration::{Delta, Range, Result};
use rayon::prelude::*;

use super::code::{self, Guess};
use super::distances::{self, sum_over};
use super::path::{self, Goal, Rounded, Terms};
use super::{Description, Ranked, Ranks, SEARCHED, Shuffled, Sparse};
use crate::margin::Sign;

/// The bandwidths that are tried, as multiples of `sqrt(d/12)`: the spread of d uniform ranks.
pub const BANDWIDTHS: [f64; 6] = [0.15, 0.3, 0.45, 0.7, 1.1, 2.0];

/// Every centre is one of this many first rows.
const POOL: usize = 512;

/// Predictions are cut off at one of this many distances from the middle of the range.
const CUT_OFFS: u32 = 16;

/// A sum of Gaussian bumps, on the ranks of the features, whose sign is the label.
///
/// The centres are rows, picked one by one under the logistic loss. Of all the [`BANDWIDTHS`], numbers
/// of centres up to 96 and roundings of the weights, it returns the one with the best bound.
///
/// # Errors
/// If a label is not 0 or 1, there is only one row, or past [`MAX_FEATURES`](super::MAX_FEATURES).
///
/// ```
/// # use rademacher_classes::{Labelled, Points};
/// # use rademacher_concentration::Delta;
/// let inputs: Vec<f64> = (0..3_000).map(|row| f64::from(row % 3)).collect();
/// let labels = inputs.iter().map(|&x| f64::from(x == 1.0)).collect();
/// let sample = Labelled::new(Points::line(inputs)?, labels)?;
/// let fit = rademacher_subclass::sparse::kernel_classifier(&sample, Delta::new(0.05)?, 0)?;
/// assert_eq!((fit.kept.len(), fit.certified.training_loss), (1, 0.0));
/// assert!((0.005..0.008).contains(&fit.certified.risk.value()));
/// # Ok::<(), rademacher_subclass::Error>(())
/// ```
pub fn kernel_classifier(
    sample: &Labelled,
    delta: Delta,
    seed: u64,
) -> Result<Sparse<Ranked<Sign<KernelFunction>>>> {
    sample.label_signs()?;
    let (shuffled, ranks) = Shuffled::ranked(sample, seed)?;
    let (inner, kept, nats) = fit(&shuffled, &ranks, None, delta)?;
    shuffled.certify(Ranked { ranks, inner: Sign(inner) }, (&kept, Description::new(nats)?), None, delta)
}

/// The same for `labels` in a range that is known in advance, under the square loss in their own units.
///
/// Predictions are also cut off short of the ends of the range, where that lowers the bound.
///
/// # Errors
/// If a label is out of range, the range is not 1e-70 to 1e70 wide, there is only one row, or past
/// [`MAX_FEATURES`](super::MAX_FEATURES).
pub fn kernel_regression(
    sample: &Labelled,
    labels: Range,
    delta: Delta,
    seed: u64,
) -> Result<Sparse<Ranked<Regression>>> {
    sample.labels_within(labels)?;
    let (shuffled, ranks) = Shuffled::ranked(sample, seed)?;
    let (function, kept, nats) = fit(&shuffled, &ranks, Some(labels), delta)?;
    let description = Description::new(nats + libm::log(CUT_OFFS.into()))?;
    let searched = shuffled.first(SEARCHED)?;
    let values = function.predict_all(&ranks.apply(searched.points())?)?;
    let guess = Guess { rows: shuffled.rest.len(), delta };
    let mut best = (f64::INFINITY, labels, Loss::SQUARE.range(labels, labels)?);
    for step in 0..CUT_OFFS {
        let inset = 0.5 * labels.width() * f64::from(step) / f64::from(CUT_OFFS);
        let Ok(allowed) = Range::new(labels.low() + inset, labels.high() - inset) else { break };
        let range = Loss::SQUARE.range(allowed, labels)?;
        let loss = |(value, label): (&f64, &f64)| {
            (value.clamp(allowed.low(), allowed.high()) - label).powi(2) / range.high()
        };
        let losses: Vec<f64> = values.iter().zip(searched.labels()).map(loss).collect();
        let moment =
            |power: i32| losses.iter().map(|loss| loss.powi(power)).sum::<f64>() / losses.len() as f64;
        let bound = range.high() * guess.losses(moment(1), moment(2), 1.0, description.nats()).min(1.0);
        best = if bound < best.0 { (bound, allowed, range) } else { best };
    }
    let inner = Regression { function, allowed: best.1 };
    shuffled.certify(Ranked { ranks, inner }, (&kept, description), Some(best.2), delta)
}

/// A kernel function, cut off at two values.
#[derive(Clone, Debug, PartialEq)]
pub struct Regression {
    /// The function, in the labels' units.
    pub function: KernelFunction,
    /// The least and the greatest prediction.
    pub allowed: Range,
}

impl Predictor for Regression {
    fn features(&self) -> usize {
        self.function.features()
    }

    fn predict(&self, point: &[f64]) -> f64 {
        self.function.predict(point).clamp(self.allowed.low(), self.allowed.high())
    }
}

impl fmt::Display for Regression {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}, kept from {} to {}", self.function, self.allowed.low(), self.allowed.high())
    }
}

/// The best function over all bandwidths, the places of its centres, and its length.
fn fit(
    shuffled: &Shuffled,
    ranks: &Ranks,
    labels: Option<Range>,
    delta: Delta,
) -> Result<(KernelFunction, Vec<usize>, f64)> {
    let searched = shuffled.first(SEARCHED)?;
    let points = ranks.apply(searched.points())?;
    let distances = distances::from_first(points.rows().min(POOL), &points);
    let (goal, middle, width) = labels.map_or((Goal::Sign, 0.0, 1.0), |range| {
        (Goal::Value, range.low().midpoint(range.high()), range.width())
    });
    let targets: Vec<f64> = searched.labels().iter().map(|label| (label - middle) / width).collect();
    let with = |multiple: &f64| -> (f64, Rounded, Vec<usize>) {
        let bandwidth = multiple * (points.features() as f64 / 12.0).sqrt();
        let mut bumps = Bumps::new(&distances, bandwidth);
        let sum = path::search(&mut bumps, &targets, goal, Guess { rows: shuffled.rest.len(), delta });
        (bandwidth, sum, bumps.picked)
    };
    let fits: Vec<_> = BANDWIDTHS.par_iter().with_max_len(1).map(with).collect();
    let (bandwidth, sum, picked) =
        fits.iter().fold(&fits[0], |best, other| if other.1.guess < best.1.guess { other } else { best });
    let unit = if goal == Goal::Sign { 1.0 } else { width * sum.unit() };
    let (kept, mut weights): (Vec<usize>, Vec<f64>) =
        sum.terms().map(|(turn, weight)| (picked[turn], unit * weight as f64)).unzip();
    let centres = if kept.is_empty() {
        weights.push(0.0);
        Points::new(points.features(), vec![0.0; points.features()])
    } else {
        points.select(&kept)
    };
    let half = if goal == Goal::Sign { 0.5 } else { 0.0 };
    let offset = middle + unit * Bumps::CONSTANT * (sum.offset() as f64 - half);
    let function = KernelFunction::new(Kernel::gaussian(*bandwidth)?, &centres?, weights, offset)?;
    Ok((function, kept, sum.nats + libm::log(BANDWIDTHS.len() as f64)))
}

/// The bumps of one bandwidth, picked by orthogonal least squares.
struct Bumps {
    /// Each bump less its mean, which keeps single precision accurate for wide ones.
    centred: Vec<Vec<f32>>,
    means: Vec<f64>,
    /// The squared length of each, and of its part outside the span of those picked.
    squares: Vec<[f64; 2]>,
    /// An orthonormal basis of that span.
    basis: Vec<Vec<f32>>,
    picked: Vec<usize>,
}

fn dot(left: &[f32], right: &[f32]) -> f64 {
    sum_over(left, right, |left, right| left * right)
}

impl Bumps {
    fn new(distances: &[Vec<f32>], bandwidth: f64) -> Self {
        let rate = (-0.5 / (bandwidth * bandwidth)) as f32;
        let centred = |distances: &Vec<f32>| {
            // The floor keeps clear of subnormal numbers, which are slow.
            let mut values: Vec<f32> =
                distances.iter().map(|distance| libm::expf((rate * distance).max(-30.0))).collect();
            let mean = sum_over(&values, &values, |value, _| value) / values.len() as f64;
            values.iter_mut().for_each(|value| *value -= mean as f32);
            (values, mean)
        };
        let (centred, means): (Vec<_>, _) = distances.iter().map(centred).unzip();
        let squares = centred.iter().map(|values| [dot(values, values); 2]).collect();
        Self { centred, means, squares, basis: Vec::new(), picked: Vec::new() }
    }
}

impl Terms for Bumps {
    const CONSTANT: f64 = 1.0 / 16.0;

    fn next(&mut self, slopes: &[[f64; 2]]) -> Option<Vec<f64>> {
        let outside = |mut values: Vec<f32>| {
            for direction in &self.basis {
                let along = dot(&values, direction) as f32;
                values.iter_mut().zip(direction).for_each(|(value, direction)| *value -= along * direction);
            }
            values
        };
        let residuals = outside(
            slopes.iter().map(|&[value, _]| if value.abs() < 1e-15 { 0.0 } else { value as f32 }).collect(),
        );
        let mut best = None;
        for (row, (values, [whole, left])) in self.centred.iter().zip(&mut self.squares).enumerate() {
            *left -= self.basis.last().map_or(0.0, |direction| dot(values, direction).powi(2));
            // A bump that is nearly in the span would need long weights.
            let gain = dot(values, &residuals).powi(2) / (*left + 1e-3 * *whole);
            if *left > 1e-4 * *whole + 1e-6
                && !self.picked.contains(&row)
                && best.is_none_or(|(most, _)| gain > most)
            {
                best = Some((gain, row));
            }
        }
        let (_, row) = best?;
        let direction = outside(self.centred[row].clone());
        let length = dot(&direction, &direction).sqrt().max(1e-9) as f32;
        self.basis.push(direction.iter().map(|value| value / length).collect());
        self.picked.push(row);
        Some(self.centred[row].iter().map(|&value| f64::from(value) + self.means[row]).collect())
    }

    fn nats(&self, turns: &[usize]) -> f64 {
        code::of_rows(self.centred.len(), turns.len())
    }
}
