//! What the one-call learners return.

use rademacher_classes::compose::Loss;
use rademacher_classes::{Labelled, Predictor};
use rademacher_concentration::{Guarantee, Result};

/// A predictor, with a bound on its risk that needed no held-out rows.
#[derive(Clone, Debug, PartialEq)]
pub struct Certified<P> {
    /// The function that the bound is about.
    pub predictor: P,
    /// Its mean loss on the whole sample.
    pub training_loss: f64,
    /// The bound on its mean loss on new examples.
    pub risk: Guarantee,
}

/// The number of rows that a classifier gets wrong.
pub(crate) fn errors(predictor: &dyn Predictor, sample: &Labelled) -> Result<u64> {
    Ok(Loss::ZERO_ONE.of(predictor, sample)?.iter().sum::<f64>() as u64)
}
