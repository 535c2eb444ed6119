//! The losses of a class of predictors, and their excess over a fixed centre.

use rademacher_concentration::check;
use rayon::prelude::*;

use super::affine::Affine;
use super::{Base, Loss};
use crate::{
    Class, Column, Error, Finite, Labelled, Points, Predictor, Projection, Range, Result, Table, Values,
};

/// The most losses that are tabulated for a finite class with more than two values.
const MAX_ENTRIES: u64 = 1 << 28;

/// The functions `(x, y) ↦ loss(g(x), y)` for `g` in a class of predictors.
///
/// Its suprema are exact if the predictors have two values, at the cost of theirs, or if they can
/// be listed (up to 2²⁸ losses). For any other class [`project`](Class::project) is an error:
/// bound the average by contraction, with [`Loss::lipschitz`].
///
/// ```
/// # use rademacher_classes::{Class, Labelled, Points, combinatorial::Thresholds, compose::LossClass};
/// let sample = Labelled::new(Points::line(vec![1.0, 2.0, 3.0, 4.0])?, vec![0.0, 1.0, 0.0, 1.0])?;
/// let losses = LossClass::zero_one(Thresholds)?;
/// // The best threshold makes one mistake.
/// assert_eq!(losses.project(&sample)?.maximize(&[-1.0; 4], None).upper, -1.0);
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LossClass<C> {
    class: C,
    loss: Loss,
    labels: Range,
    values: Values,
}

impl<C: Class<Points>> LossClass<C> {
    /// The losses of `class` when the labels lie in `labels`. The 0/1 and ramp losses take only
    /// the labels 0 and 1.
    ///
    /// # Errors
    /// If the loss is 0/1 and the class has other values than 0 and 1, or the loss is too large
    /// for a [`Range`].
    pub fn new(class: C, loss: Loss, labels: Range) -> Result<Self> {
        let values = if loss != Loss::ZERO_ONE {
            Values::Within(loss.range(class.values().range(), labels)?)
        } else if class.values() == Values::BINARY {
            Values::BINARY
        } else {
            return Err(Error::Unsupported {
                method: "the 0/1 loss",
                needs: "a class with only the values 0 and 1: use the ramp loss for real scores",
            });
        };
        Ok(Self { class, loss, labels, values })
    }

    /// The mistakes of a class of classifiers.
    ///
    /// # Errors
    /// If the class has other values than 0 and 1.
    pub fn zero_one(class: C) -> Result<Self> {
        Self::new(class, Loss::ZERO_ONE, Range::UNIT)
    }

    fn tabulate(&self, predictors: &dyn Finite, labels: &[f64]) -> Result<Table> {
        let entries = (predictors.members() as u64).saturating_mul(labels.len() as u64);
        check::at_most("losses to tabulate", entries, MAX_ENTRIES)?;
        let column = |index| {
            let mut values = vec![0.0; labels.len()];
            predictors.member(index, &mut values);
            values.iter_mut().zip(labels).for_each(|(value, &label)| *value = self.loss.value(*value, label));
            Column::new(values)
        };
        Table::new((0..predictors.members()).into_par_iter().map(column).collect(), self.values.range())
    }
}

impl<C: Class<Points>> Class<Labelled> for LossClass<C> {
    fn values(&self) -> Values {
        self.values
    }

    fn project<'a>(&'a self, sample: &'a Labelled) -> Result<Box<dyn Projection + 'a>> {
        self.loss.check_labels(sample)?;
        let labels = sample.labels_within(self.labels)?;
        let base = self.class.project(sample.points())?;
        if let Values::Two(range) = base.values() {
            let images =
                |&label: &f64| [range.low(), range.high()].map(|value| self.loss.value(value, label));
            return Ok(Box::new(Affine::relabelled(
                Base::Owned(base),
                labels.iter().map(images).collect(),
                self.values,
            )));
        }
        let predictors = base.as_finite().ok_or(Error::Unsupported {
            method: "an exact loss class",
            needs: "predictors that have two values or can be listed: for others, bound the \
                    Rademacher average by contraction with the Lipschitz constant of the loss",
        })?;
        Ok(Box::new(self.tabulate(predictors, labels)?))
    }

    fn vc_dimension(&self) -> Option<u64> {
        self.class.vc_dimension().filter(|_| self.values == Values::BINARY)
    }

    fn ln_growth(&self, n: u64) -> Option<f64> {
        self.class.ln_growth(n)
    }

    fn fat_dimension(&self, _scale: f64) -> Option<u64> {
        // Losses that shatter a set come from two-valued predictors that shatter it.
        self.class.vc_dimension()
    }

    fn entropy(&self, scale: f64) -> Option<f64> {
        // On the values 0 and 1, the 0/1 loss keeps distances.
        let lipschitz = self.loss.lipschitz(self.class.values().range(), self.labels).unwrap_or(1.0);
        self.class.entropy(scale / lipschitz)
    }
}

/// The functions `loss(g(x), y) − loss(centre(x), y)` for `g` in a class of predictors.
///
/// The centre must be fixed before the sample is seen, as the risk minimiser is in a simulation.
/// Around a fitted predictor the class is random, and no bound for a fixed class applies.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ExcessLoss<C, P> {
    losses: LossClass<C>,
    centre: P,
    values: Values,
}

impl<C: Class<Points>, P: Predictor> ExcessLoss<C, P> {
    /// The excess of `losses` over those of `centre`, which must lie in the same range.
    ///
    /// # Errors
    /// If the differences are too large for a [`Range`].
    pub fn new(losses: LossClass<C>, centre: P) -> Result<Self> {
        Ok(Self { values: differences(losses.values)?, losses, centre })
    }
}

impl<C: Class<Points>, P: Predictor> Class<Labelled> for ExcessLoss<C, P> {
    fn values(&self) -> Values {
        self.values
    }

    fn project<'a>(&'a self, sample: &'a Labelled) -> Result<Box<dyn Projection + 'a>> {
        let base = self.losses.project(sample)?;
        let offsets = offsets(&*base, &self.losses.loss.of(&self.centre, sample)?)?;
        Ok(Box::new(Affine::shifted(Base::Owned(base), offsets, self.values)))
    }

    fn ln_growth(&self, n: u64) -> Option<f64> {
        self.losses.ln_growth(n)
    }

    fn fat_dimension(&self, scale: f64) -> Option<u64> {
        self.losses.fat_dimension(scale)
    }

    fn entropy(&self, scale: f64) -> Option<f64> {
        self.losses.entropy(scale)
    }
}

/// Every member of a projection, less one fixed vector in the same range: [`ExcessLoss`] for
/// losses that are already on a sample, such as a [`Table`].
///
/// # Errors
/// If `centre` has another number of rows or leaves the range of `losses`.
pub fn excess<'a>(losses: &'a dyn Projection, centre: &[f64]) -> Result<impl Projection + use<'a>> {
    Ok(Affine::shifted(Base::Borrowed(losses), offsets(losses, centre)?, differences(losses.values())?))
}

fn offsets(losses: &dyn Projection, centre: &[f64]) -> Result<Vec<f64>> {
    check::length("rows in the centre", losses.rows(), centre.len())?;
    losses.values().range().check("centre", 0, centre)?;
    Ok(centre.iter().map(|value| -value).collect())
}

fn differences(values: Values) -> Result<Values> {
    let width = values.range().width();
    Range::new(-width, width).map(Values::Within)
}
