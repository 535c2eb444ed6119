//! AdaBoost over stumps.

use rademacher_concentration::check;

use super::cuts::Cuts;
use super::erm::display_by_describing;
use super::{Describe, Stump};
use crate::{Labelled, Learner, Points, Predictor, Result};

const MAX_ROUNDS: u64 = 100_000;

/// AdaBoost (Freund and Schapire 1997) with the exactly best stump in each round.
///
/// It stops early if one stump fits the sample, or none beats a coin. The features are sorted
/// once, and a round costs O(n d).
///
/// ```
/// # use rademacher_classes::{Labelled, Learner, Points, combinatorial::Boosting};
/// let sample = Labelled::new(Points::line(vec![1.0, 2.0, 3.0])?, vec![0.0, 1.0, 0.0])?;
/// let vote = Boosting::new(300)?.fit(&sample)?;
/// // No vote of stumps has a margin above 1/3 on all three.
/// assert!(vote.margins(&sample)?.iter().all(|margin| (margin - 1.0 / 3.0).abs() < 0.01));
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Boosting {
    rounds: usize,
}

impl Boosting {
    /// Boosting for at most this many rounds.
    ///
    /// # Errors
    /// Unless they number 1 to 100,000.
    pub fn new(rounds: usize) -> Result<Self> {
        check::non_empty("rounds", rounds)?;
        check::at_most("rounds", rounds as u64, MAX_ROUNDS).map(|()| Self { rounds })
    }
}

impl Learner for Boosting {
    type Predictor = Vote;

    fn fit(&self, sample: &Labelled) -> Result<Vote> {
        // Each row's share of the attention, with the sign of its label.
        let mut weights = sample.label_signs()?;
        let cuts = Cuts::both_ways(sample.points())?;
        let (mut terms, mut predictions) = (Vec::new(), vec![0.0; weights.len()]);
        while terms.len() < self.rounds {
            let cut = cuts.best(&weights).1;
            cuts.write(cut, &mut predictions);
            let is_wrong = |row: usize| usize::from(predictions[row] != sample.labels()[row]);
            let mut masses = [0.0; 2];
            weights.iter().enumerate().for_each(|(row, weight)| masses[is_wrong(row)] += weight.abs());
            let [right, wrong] = masses;
            let has_edge = right > wrong * (1.0 + 1e-9);
            if wrong == 0.0 || !has_edge && terms.is_empty() {
                return Ok(Vote { terms: vec![(1.0, cuts.stump(cut))] });
            }
            if !has_edge {
                break;
            }
            terms.push((libm::log(right / wrong), cuts.stump(cut)));
            let factors = masses.map(|mass| 0.5 / mass);
            for (row, weight) in weights.iter_mut().enumerate() {
                // The floor keeps an easy row from vanishing, and so a mistake on it from being free.
                *weight = (weight.abs() * factors[is_wrong(row)]).max(1e-200).copysign(*weight);
            }
        }
        let total: f64 = terms.iter().map(|(weight, _)| weight).sum();
        terms.iter_mut().for_each(|(weight, _)| *weight /= total);
        Ok(Vote { terms })
    }
}

/// A convex combination of stumps, each read as −1 or 1. It predicts 1 where that is positive.
#[derive(Clone, Debug, PartialEq)]
pub struct Vote {
    terms: Vec<(f64, Stump)>,
}

impl Vote {
    /// The weight and the stump of each round. The weights are positive and add up to 1.
    #[must_use]
    pub fn terms(&self) -> &[(f64, Stump)] {
        &self.terms
    }

    /// The number of rounds that were run, at least 1.
    #[must_use]
    pub fn rounds(&self) -> usize {
        self.terms.len()
    }

    fn score(&self, point: &[f64]) -> f64 {
        let votes = self.terms.iter().map(|(weight, stump)| weight * (2.0 * stump.predict(point) - 1.0));
        votes.sum::<f64>().clamp(-1.0, 1.0)
    }

    /// The combination at each point, from −1 to 1.
    ///
    /// # Errors
    /// If the points have another number of features.
    pub fn scores(&self, points: &Points) -> Result<Vec<f64>> {
        check::length("features", self.features(), points.features())?;
        Ok(points.iter().map(|point| self.score(point)).collect())
    }

    /// The score of each row times its label as a sign, from −1 to 1. A mistake has a margin of
    /// at most 0.
    ///
    /// # Errors
    /// If the points have another number of features, or a label is not 0 or 1.
    pub fn margins(&self, sample: &Labelled) -> Result<Vec<f64>> {
        let scores = self.scores(sample.points())?;
        Ok(sample.label_signs()?.iter().zip(scores).map(|(sign, score)| sign * score).collect())
    }
}

impl Predictor for Vote {
    fn features(&self) -> usize {
        self.terms[0].1.features
    }

    fn predict(&self, point: &[f64]) -> f64 {
        f64::from(self.score(point) > 0.0)
    }
}

impl Describe for Vote {
    fn describe(&self, names: &[&str]) -> String {
        const SHOWN: usize = 3;
        if let [(_, stump)] = self.terms[..] {
            return stump.describe(names);
        }
        let mut terms = self.terms.clone();
        terms.sort_by(|left, right| right.0.total_cmp(&left.0));
        let term = |(weight, stump): &(f64, Stump)| format!("{weight:.3} for \"{}\"", stump.describe(names));
        let heaviest: Vec<String> = terms.iter().take(SHOWN).map(term).collect();
        let more = if terms.len() > SHOWN { "; ..." } else { "" };
        format!("a weighted vote of {} stumps: {}{more}", terms.len(), heaviest.join("; "))
    }
}

display_by_describing!(Vote);
