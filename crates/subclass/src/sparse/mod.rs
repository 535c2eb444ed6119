//! Learners that minimise their own bound, by keeping the predictor short to describe.
//!
//! Each predictor is rebuilt from a few rows and a few whole numbers, and a [`Description`] pays
//! for exactly those. Since that bound holds for all descriptions at once, the number of terms, the
//! bandwidth and the rounding are all chosen on the sample at no further cost.
//!
//! | learner | predictor |
//! |---|---|
//! | [`scorecard`] | boosted stumps with whole-number weights |
//! | [`prototypes`] | the label of the nearest of a few rows |
//! | [`kernel_classifier`], [`kernel_regression`] | a few Gaussian bumps with whole-number heights |
//!
//! All of them shuffle the rows by a seed, search on at most the first 20,000, and count the loss on
//! all. Those that measure distances first set a few rows aside to fix the [`Ranks`] of the features.

mod bumps;
mod card;
mod code;
mod distances;
mod groups;
mod nearest;
mod path;
mod pool;
mod ranks;

pub use bumps::{BANDWIDTHS, Regression, kernel_classifier, kernel_regression};
pub use card::{Scorecard, scorecard};
pub use code::Description;
pub use nearest::prototypes;
pub use ranks::{Ranked, Ranks};

use rademacher_classes::compose::Loss;
use rademacher_classes::{Labelled, Points, Predictor, Sample, Stream};
use rademacher_concentration::{Delta, Guarantee, Range, Result, check, vector};

use crate::Certified;

/// The most features. A search takes time in proportion to them.
pub const MAX_FEATURES: usize = 2_000;

/// The most rows that a search looks at.
const SEARCHED: usize = 20_000;

/// A certified predictor, and the rows that it was made from.
#[derive(Clone, Debug)]
pub struct Sparse<P> {
    /// The predictor, its loss on the whole sample and its bound.
    pub certified: Certified<P>,
    /// The rows of the sample that its terms are built on, term by term.
    pub kept: Vec<usize>,
    /// The rows of the sample that fixed the scales of the features. The bound leaves them out.
    pub set_aside: Vec<usize>,
    /// What the bound pays for.
    pub description: Description,
    /// The losses on the rows that are neither kept nor set aside, and their range unless it is 0/1.
    tested: (Vec<f64>, Option<Range>),
}

impl<P> Sparse<P> {
    /// The bound at another `delta`, to share one δ between this statement and another.
    ///
    /// # Errors
    /// None that the learner would not have met.
    pub fn risk(&self, delta: Delta) -> Result<Guarantee> {
        risk(self.description, &self.tested, delta)
    }
}

fn risk(
    description: Description,
    (losses, range): &(Vec<f64>, Option<Range>),
    delta: Delta,
) -> Result<Guarantee> {
    match *range {
        Some(range) => description.loss_risk(losses, range, delta),
        None => description.risk(losses.len() as u64, losses.iter().sum::<f64>() as u64, delta),
    }
}

/// The rows of a sample in a seeded order, of which the first few may be set aside.
struct Shuffled<'a> {
    sample: &'a Labelled,
    set_aside: Vec<usize>,
    rest: Vec<usize>,
}

impl<'a> Shuffled<'a> {
    fn new(sample: &'a Labelled, seed: u64) -> Result<Self> {
        check::at_most("features", sample.points().features() as u64, MAX_FEATURES as u64)?;
        let mut rest: Vec<usize> = (0..sample.rows()).collect();
        Stream::new(seed, 0).shuffle(&mut rest);
        Ok(Self { sample, set_aside: Vec::new(), rest })
    }

    /// Sets aside a tenth of the rows, but at most 128, and fixes the ranks on them.
    fn ranked(sample: &'a Labelled, seed: u64) -> Result<(Self, Ranks)> {
        let rows = sample.rows();
        check::parameter("the number of rows", rows as f64, rows >= 2, "at least 2")?;
        let mut this = Self::new(sample, seed)?;
        this.set_aside = this.rest.drain(..rows.div_ceil(10).min(128)).collect();
        let ranks = Ranks::new(&sample.points().select(&this.set_aside)?);
        Ok((this, ranks))
    }

    /// The first `most` rows that were not set aside.
    fn first(&self, most: usize) -> Result<Labelled> {
        self.sample.select(&self.rest[..most.min(self.rest.len())])
    }

    /// The points at these places in the order.
    fn points(&self, places: &[usize]) -> Result<Points> {
        self.sample.points().select(&places.iter().map(|&place| self.rest[place]).collect::<Vec<_>>())
    }

    /// The losses of all rows, less those set aside and those at the `kept` places.
    fn tested(&self, losses: &[f64], kept: &[usize]) -> Vec<f64> {
        let mut is_kept = vec![false; self.rest.len()];
        kept.iter().for_each(|&place| is_kept[place] = true);
        self.rest.iter().zip(is_kept).filter(|(_, is_kept)| !is_kept).map(|(&row, _)| losses[row]).collect()
    }

    /// Bounds the risk of a predictor that is rebuilt from the rows at the `kept` places: the square
    /// loss if that has a `range`, and otherwise the 0/1 loss.
    fn certify<P: Predictor>(
        &self,
        predictor: P,
        (kept, description): (&[usize], Description),
        range: Option<Range>,
        delta: Delta,
    ) -> Result<Sparse<P>> {
        let losses = range.map_or(Loss::ZERO_ONE, |_| Loss::SQUARE).of(&predictor, self.sample)?;
        let training_loss = vector::mean(&losses);
        let tested = (self.tested(&losses, kept), range);
        Ok(Sparse {
            certified: Certified { predictor, training_loss, risk: risk(description, &tested, delta)? },
            kept: kept.iter().map(|&place| self.rest[place]).collect(),
            set_aside: self.set_aside.clone(),
            description,
            tested,
        })
    }
}
