//! The cost of one prediction.

use rademacher_concentration::{check, vector};

use crate::{Labelled, Predictor, Range, Result};

/// The cost of predicting g when the label is y.
///
/// ```
/// # use rademacher_classes::{Range, compose::Loss};
/// assert_eq!(Loss::ZERO_ONE.value(1.0, 0.0), 1.0);
/// assert_eq!(Loss::ramp(0.5)?.value(-0.125, 0.0), 0.75);
/// assert_eq!(Loss::power(3.0)?.value(0.5, 1.0), 0.125);
/// assert_eq!(Loss::SQUARE.lipschitz(Range::SIGNED_UNIT, Range::SIGNED_UNIT), Some(4.0));
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Loss(Kind);

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    ZeroOne,
    Ramp { margin: f64 },
    Power { q: f64 },
}

impl Loss {
    /// 1 if g ≠ y, else 0. Labels are 0 or 1.
    pub const ZERO_ONE: Self = Self(Kind::ZeroOne);

    /// (g − y)².
    pub const SQUARE: Self = Self(Kind::Power { q: 2.0 });

    /// For a real score g and a label 0 or 1: it falls linearly from 1 to 0 as (2y − 1) g rises
    /// from 0 to `margin`. It is at least the 0/1 loss of the sign of g.
    ///
    /// # Errors
    /// Unless `margin` is finite and at least 1e-150.
    pub fn ramp(margin: f64) -> Result<Self> {
        check::parameter("the margin", margin, margin >= 1e-150, "finite and at least 1e-150")?;
        Ok(Self(Kind::Ramp { margin }))
    }

    /// |g − y| to the power `q`.
    ///
    /// # Errors
    /// Unless `q` is finite and at least 1.
    pub fn power(q: f64) -> Result<Self> {
        check::parameter("the exponent q", q, q >= 1.0, "finite and at least 1")?;
        Ok(Self(Kind::Power { q }))
    }

    /// The q of a loss |g − y|^q.
    #[must_use]
    pub fn exponent(self) -> Option<f64> {
        if let Kind::Power { q } = self.0 { Some(q) } else { None }
    }

    /// The loss of one prediction.
    #[must_use]
    #[inline]
    pub fn value(self, prediction: f64, label: f64) -> f64 {
        match self.0 {
            Kind::ZeroOne => f64::from(prediction != label),
            Kind::Ramp { margin } => (1.0 - (2.0 * label - 1.0) * prediction / margin).clamp(0.0, 1.0),
            Kind::Power { q } => power((prediction - label).abs(), q),
        }
    }

    /// The loss of `predictor` on each row of `sample`.
    ///
    /// # Errors
    /// If the numbers of features differ, a loss for classification meets a label other than 0
    /// or 1, or a loss overflows.
    pub fn of(self, predictor: &dyn Predictor, sample: &Labelled) -> Result<Vec<f64>> {
        self.check_labels(sample)?;
        let mut losses = predictor.predict_all(sample.points())?;
        losses.iter_mut().zip(sample.labels()).for_each(|(loss, &label)| *loss = self.value(*loss, label));
        check::finite("losses", &losses).map(|()| losses)
    }

    /// The mean loss of `predictor` on `sample`: its empirical risk.
    ///
    /// # Errors
    /// As [`of`](Self::of).
    pub fn mean(self, predictor: &dyn Predictor, sample: &Labelled) -> Result<f64> {
        Ok(vector::mean(&self.of(predictor, sample)?))
    }

    /// The Lipschitz constant in the prediction, over these ranges. The 0/1 loss has none.
    #[must_use]
    pub fn lipschitz(self, predictions: Range, labels: Range) -> Option<f64> {
        match self.0 {
            Kind::ZeroOne => None,
            Kind::Ramp { margin } => Some(margin.recip()),
            Kind::Power { q } => Some(q * power(largest_gap(predictions, labels), q - 1.0)),
        }
    }

    /// A range that holds the loss.
    ///
    /// # Errors
    /// If the largest loss is too large or too small for a [`Range`].
    pub fn range(self, predictions: Range, labels: Range) -> Result<Range> {
        self.exponent()
            .map_or(Ok(Range::UNIT), |q| Range::new(0.0, power(largest_gap(predictions, labels), q)))
    }

    pub(super) fn check_labels(self, sample: &Labelled) -> Result<()> {
        if self.exponent().is_some() { Ok(()) } else { sample.label_signs().map(drop) }
    }
}

fn largest_gap(predictions: Range, labels: Range) -> f64 {
    (predictions.high() - labels.low()).max(labels.high() - predictions.low())
}

#[inline]
fn power(gap: f64, q: f64) -> f64 {
    match q {
        1.0 => gap,
        2.0 => gap * gap,
        _ => libm::pow(gap, q),
    }
}
