//! Compression schemes: predictors that a few rows determine (Philips 2005, section 4.3.3).
//!
//! The rows that were not kept serve as a test set. [`certify`] takes a [`Scheme`] and a sample to a
//! predictor with its bound, and [`Greedy`] makes a scheme of any learner.

mod bound;
mod greedy;
mod schemes;

pub use bound::CompressionBound;
pub(crate) use bound::check_kept;
pub use greedy::Greedy;

use std::num::NonZeroU64;

use rademacher_classes::compose::Loss;
use rademacher_classes::{Labelled, Predictor, Sample};
use rademacher_concentration::{Delta, Guarantee, Range, Result, check, round, vector};

use crate::Certified;

/// What a scheme hands to its rebuilding step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Kept {
    /// The numbers of the rows that it keeps, rising. There is at least one.
    pub rows: Vec<usize>,
    /// The side information, below [`Scheme::messages`].
    pub message: u64,
}

/// Whether deleting rows that were not kept always leaves a scheme's predictor unchanged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stability {
    /// It may not, or only up to the tolerance of a solver.
    None,
    /// It does on a sample in which no point is repeated.
    OnDistinctPoints,
    /// It does on every sample.
    Always,
}

/// A learner in two steps, the second of which sees only the kept rows and a message.
///
/// The scheme, with all its settings, must be fixed before the sample is seen.
pub trait Scheme {
    /// What it returns.
    type Predictor: Predictor;

    /// Chooses what to keep, in any way at all.
    ///
    /// # Errors
    /// If the sample is outside the scheme's domain.
    fn compress(&self, sample: &Labelled) -> Result<Kept>;

    /// The predictor for the `kept` rows, in sample order. It must be deterministic.
    ///
    /// # Errors
    /// If these rows and this message give none.
    fn rebuild(&self, kept: &Labelled, message: u64) -> Result<Self::Predictor>;

    /// How many messages can go with this many rows.
    fn messages(&self, _kept: usize) -> NonZeroU64 {
        NonZeroU64::MIN
    }

    /// A stable scheme gets a bound with no ln n. This has to be proved.
    fn stability(&self) -> Stability {
        Stability::None
    }
}

/// A scheme's certified predictor, and what it was rebuilt from.
#[derive(Clone, Debug, PartialEq)]
pub struct Compressed<P> {
    /// The rebuilt predictor and its bound.
    pub certified: Certified<P>,
    /// The rows and the message.
    pub kept: Kept,
}

/// Runs `scheme` on `sample`, and bounds the 0/1 risk of the predictor that it rebuilds.
///
/// The bound is the [`CompressionBound`] that the scheme's [`Stability`] allows. One that is stable
/// only on distinct points gets half of δ for each case. To choose among several schemes, split δ.
///
/// # Errors
/// If the scheme fails or keeps what it may not, or a label is not 0 or 1.
///
/// ```
/// # use rademacher_classes::{Labelled, Points, combinatorial::CondensedNeighbour};
/// # use rademacher_concentration::Delta;
/// let inputs: Vec<f64> = (0..1_000).map(|row| f64::from(row % 2 * 5_000 + row)).collect();
/// let labels = inputs.iter().map(|&x| f64::from(x > 2_500.0)).collect();
/// let sample = Labelled::new(Points::line(inputs)?, labels)?;
/// let fit = rademacher_subclass::compression::certify(&CondensedNeighbour, &sample, Delta::new(0.05)?)?;
/// assert_eq!(fit.kept.rows, [0, 1]);
/// assert!((0.012..0.013).contains(&fit.certified.risk.value()));
/// # Ok::<(), rademacher_subclass::Error>(())
/// ```
pub fn certify<S: Scheme>(scheme: &S, sample: &Labelled, delta: Delta) -> Result<Compressed<S::Predictor>> {
    certify_loss(scheme, sample, Loss::ZERO_ONE, 1.0, delta)
}

/// The same for any `loss` that is known in advance never to exceed `largest`.
///
/// # Errors
/// As [`certify`], or if a loss on the sample exceeds `largest`.
pub fn certify_loss<S: Scheme>(
    scheme: &S,
    sample: &Labelled,
    loss: Loss,
    largest: f64,
    delta: Delta,
) -> Result<Compressed<S::Predictor>> {
    let (n, range) = (check::non_empty("rows", sample.rows())?, Range::new(0.0, largest)?);
    let kept = scheme.compress(sample)?;
    if let Some(&[_, row]) = kept.rows.array_windows().find(|[before, row]| before >= row) {
        check::parameter("a kept row", row as f64, false, "above the one before it")?;
    }
    let (size, messages) = (kept.rows.len() as u64, scheme.messages(kept.rows.len()).get());
    check::parameter(
        "the message",
        kept.message as f64,
        kept.message < messages,
        "below the number of messages",
    )?;
    let predictor = scheme.rebuild(&sample.select(&kept.rows)?, kept.message)?;
    let general = |delta| CompressionBound::new(n, size, libm::log(messages as f64), delta);
    let bound = match scheme.stability() {
        Stability::None => general(delta),
        Stability::Always => CompressionBound::stable(n, size, delta),
        Stability::OnDistinctPoints if sample.points().repeats().len() == sample.rows() => {
            CompressionBound::stable(n, size, delta.half())
        }
        Stability::OnDistinctPoints => general(delta.half()),
    }?;
    let mut losses = loss.of(&predictor, sample)?;
    let training_loss = vector::mean(&losses);
    let risk = risk_outside(&bound, &kept.rows, &mut losses, loss, range)?;
    let risk = Guarantee::upper(risk.value(), delta, risk.theorem()).within(range);
    Ok(Compressed { certified: Certified { predictor, training_loss, risk }, kept })
}

/// The bound from the `losses` of all rows, of which those of the `kept` rows are set to 0.
fn risk_outside(
    bound: &CompressionBound,
    kept: &[usize],
    losses: &mut [f64],
    loss: Loss,
    range: Range,
) -> Result<Guarantee> {
    range.check("losses", 0, losses)?;
    kept.iter().for_each(|&row| losses[row] = 0.0);
    let total: f64 = losses.iter().sum();
    if loss == Loss::ZERO_ONE {
        return bound.risk(total as u64);
    }
    let rounding = 1.0 + losses.len() as f64 * f64::EPSILON;
    let scaled = bound.loss_risk(total * rounding / range.high())?;
    Ok(Guarantee::upper(round::up(scaled.value() * range.high()), bound.delta, scaled.theorem()))
}
