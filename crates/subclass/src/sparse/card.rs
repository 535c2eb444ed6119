//! Boosted stumps with whole-number weights.

use std::fmt;

use rademacher_classes::combinatorial::{Describe, Stump};
use rademacher_classes::{Labelled, Points, Predictor, Sample};
use rademacher_concentration::{Delta, Result};
use rayon::prelude::*;

use super::code::{self, Guess};
use super::path::{self, Goal, Terms};
use super::{Description, SEARCHED, Shuffled, Sparse};

/// Every threshold is a value in one of this many first rows.
const POOL: usize = 4_096;

/// Points for each test that a row passes. It predicts 1 if they add up to more than a threshold.
#[derive(Clone, Debug, PartialEq)]
pub struct Scorecard {
    features: usize,
    terms: Vec<(i64, Stump)>,
    threshold: i64,
}

impl Scorecard {
    /// The points of each test, which are not 0. Each test asks if a feature is above a value.
    #[must_use]
    pub fn terms(&self) -> &[(i64, Stump)] {
        &self.terms
    }

    /// The largest total that predicts 0.
    #[must_use]
    pub fn threshold(&self) -> i64 {
        self.threshold
    }
}

impl Predictor for Scorecard {
    fn features(&self) -> usize {
        self.features
    }

    fn predict(&self, point: &[f64]) -> f64 {
        let total: i64 = self.terms.iter().map(|(points, test)| points * test.predict(point) as i64).sum();
        f64::from(total > self.threshold)
    }
}

impl Describe for Scorecard {
    fn describe(&self, names: &[&str]) -> String {
        let term = |(points, test): &(i64, Stump)| format!("{points:+} if {}", test.condition(names));
        let terms: Vec<String> = self.terms.iter().map(term).collect();
        format!("1 if these add up to more than {}: {}", self.threshold, terms.join(", "))
    }
}

impl fmt::Display for Scorecard {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.describe(&[]))
    }
}

/// Boosts stumps under the logistic loss, refitting every weight in each round, and returns the
/// round and the rounding with the best bound. It has at most 96 stumps, and sets no rows aside.
///
/// # Errors
/// If a label is not 0 or 1, or past [`MAX_FEATURES`](super::MAX_FEATURES).
///
/// ```
/// # use rademacher_classes::{Labelled, Points};
/// # use rademacher_concentration::Delta;
/// let inputs: Vec<f64> = (0..3_000).map(|row| f64::from(row % 3)).collect();
/// let labels = inputs.iter().map(|&x| f64::from(x == 1.0)).collect();
/// let sample = Labelled::new(Points::line(inputs)?, labels)?;
/// let fit = rademacher_subclass::sparse::scorecard(&sample, Delta::new(0.05)?, 0)?.certified;
/// assert_eq!((fit.predictor.terms().len(), fit.training_loss), (2, 0.0));
/// assert!((0.004..0.006).contains(&fit.risk.value()));
/// # Ok::<(), rademacher_subclass::Error>(())
/// ```
pub fn scorecard(sample: &Labelled, delta: Delta, seed: u64) -> Result<Sparse<Scorecard>> {
    sample.label_signs()?;
    let shuffled = Shuffled::new(sample, seed)?;
    let searched = shuffled.first(SEARCHED)?;
    let (points, guess) = (searched.points(), Guess { rows: sample.rows(), delta });
    let mut cuts = Cuts::new(points, sample.rows());
    let sum = path::search(&mut cuts, searched.labels(), Goal::Sign, guess);
    let (mut terms, mut kept, features) = (Vec::new(), Vec::new(), points.features());
    for (turn, weight) in sum.terms() {
        let (feature, cut) = cuts.picked[turn];
        let row = cuts.features[feature].rows[cut];
        terms.push((weight, Stump::new(features, feature, points.row(row)[feature], true)?));
        kept.push(row);
    }
    let card = Scorecard { features, terms, threshold: -sum.offset() };
    shuffled.certify(card, (&kept, Description::new(sum.nats)?), None, delta)
}

/// The thresholds on one feature, rising.
struct Binned {
    /// The first row with each threshold as its value, and the length of naming that cell.
    rows: Vec<usize>,
    nats: Vec<f64>,
    /// For each row, the number of thresholds that it is above.
    bins: Vec<u16>,
}

struct Cuts {
    features: Vec<Binned>,
    /// The feature and the number of the threshold of each turn.
    picked: Vec<(usize, usize)>,
    /// The gain in likelihood that one more nat of description must bring.
    price: f64,
}

impl Cuts {
    fn new(points: &Points, all_rows: usize) -> Self {
        let pool = points.rows().min(POOL);
        let nats: Vec<f64> = (0..pool).map(|row| code::of_cell(pool, points.features(), row)).collect();
        let binned = |feature: usize| {
            // Whole numbers that order as the values do are quicker to compare.
            let key = |value: f64| {
                let bits = (value + 0.0).to_bits() as i64;
                bits ^ ((bits >> 63) & i64::MAX)
            };
            let values: Vec<i64> = points.feature(feature).map(key).collect();
            let mut cuts: Vec<(i64, usize)> = values.iter().copied().zip(0..pool).collect();
            cuts.sort_by_key(|cut| cut.0);
            cuts.dedup_by_key(|cut| cut.0);
            let (thresholds, rows): (Vec<i64>, Vec<usize>) = cuts.into_iter().unzip();
            let bins =
                values.iter().map(|value| thresholds.partition_point(|cut| cut < value) as u16).collect();
            let nats = rows.iter().map(|&row| nats[row]).collect();
            Binned { rows, nats, bins }
        };
        // A nat adds about 1/(50 √n) to the bound, and a unit of likelihood takes a third of an error off.
        let price = points.rows() as f64 / (16.0 * (all_rows as f64).sqrt());
        Self {
            features: (0..points.features()).into_par_iter().map(binned).collect(),
            picked: Vec::new(),
            price,
        }
    }
}

impl Terms for Cuts {
    const CONSTANT: f64 = 1.0;

    fn next(&mut self, slopes: &[[f64; 2]]) -> Option<Vec<f64>> {
        let add = |sum: [f64; 2], slope: &[f64; 2]| [sum[0] + slope[0], sum[1] + slope[1]];
        let [residual, curvature] = slopes.iter().fold([0.0; 2], add);
        let (mean, inverse) = (residual / curvature, curvature.recip());
        let best_on = |(feature, binned): (usize, &Binned)| {
            let mut sums = vec![[0.0; 2]; binned.rows.len() + 1];
            for (&bin, slope) in binned.bins.iter().zip(slopes) {
                sums[usize::from(bin)] = add(sums[usize::from(bin)], slope);
            }
            let (mut pull, mut mass, mut best) = (0.0, 0.0, None);
            for (cut, (sum, nats)) in sums.iter().zip(&binned.nats).enumerate() {
                (pull, mass) = (pull + sum[0], mass + sum[1]);
                let spread = mass * (1.0 - mass * inverse);
                let gain = 0.5 * (pull - mean * mass).powi(2) / (spread + 0.25) - self.price * nats;
                if spread > 1e-9
                    && best.is_none_or(|(most, _)| gain > most)
                    && !self.picked.contains(&(feature, cut))
                {
                    best = Some((gain, (feature, cut)));
                }
            }
            best
        };
        let bests: Vec<_> = self.features.par_iter().enumerate().filter_map(best_on).collect();
        let (_, (feature, cut)) = bests.into_iter().rev().max_by(|left, right| left.0.total_cmp(&right.0))?;
        self.picked.push((feature, cut));
        Some(self.features[feature].bins.iter().map(|&bin| f64::from(usize::from(bin) > cut)).collect())
    }

    fn nats(&self, turns: &[usize]) -> f64 {
        code::of_set(
            turns
                .iter()
                .map(|&turn| self.picked[turn])
                .map(|(feature, cut)| self.features[feature].nats[cut]),
        )
    }
}
