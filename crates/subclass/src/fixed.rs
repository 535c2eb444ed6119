//! A class that does not depend on the data is its own partner (Philips 2005, section 4.3.1).

use std::num::NonZeroU64;

use rademacher_classes::combinatorial::Argmax;
use rademacher_classes::{Class, Labelled, Sample};
use rademacher_concentration::{Delta, Error, Result, check};

use crate::certified::errors;
use crate::count::ErrorBound;
use crate::{Certified, Size};

/// The growth function of a class, as the [`Size`] of its losses.
///
/// A loss is a function of the prediction and the label, so it has no more vectors than the class.
///
/// # Errors
/// [`Error::Unsupported`] if the class declares no growth function.
pub fn growth<X: ?Sized>(class: &(impl Class<X> + ?Sized)) -> Result<impl Size> {
    let needs = "a class that declares its growth function or its VC dimension";
    class.ln_growth(1).ok_or(Error::Unsupported { method: "a bound from a count", needs })?;
    Ok(|points| class.ln_growth(points).unwrap_or(f64::INFINITY))
}

/// The default bound on the 0/1 risk of every member of a class that was fixed in advance.
///
/// # Errors
/// If the class is not two-valued, or as [`growth`] and [`ErrorBound::new`].
pub fn error_bound<X: ?Sized>(
    class: &(impl Class<X> + ?Sized),
    n: NonZeroU64,
    delta: Delta,
) -> Result<ErrorBound> {
    if !class.values().are_two() {
        return Err(Error::Unsupported { method: "a bound on the 0/1 risk", needs: "a two-valued class" });
    }
    ErrorBound::new(n, &growth(class)?, delta)
}

/// The member of `class` with the fewest errors on `sample`, and its [`error_bound`].
///
/// # Errors
/// If a label is not 0 or 1, the points are not in the domain of the class, or as [`error_bound`].
///
/// ```
/// # use rademacher_classes::{Labelled, Points, combinatorial::Thresholds};
/// # use rademacher_concentration::Delta;
/// let inputs: Vec<f64> = (0..1_000).map(f64::from).collect();
/// let labels = inputs.iter().map(|&x| f64::from(x > 600.0)).collect();
/// let sample = Labelled::new(Points::line(inputs)?, labels)?;
/// let fit = rademacher_subclass::fixed::fit(&Thresholds, &sample, Delta::new(0.05)?)?;
/// assert_eq!(fit.training_loss, 0.0);
/// assert!((0.012..0.013).contains(&fit.risk.value()));
/// # Ok::<(), rademacher_subclass::Error>(())
/// ```
pub fn fit<C: Argmax>(class: &C, sample: &Labelled, delta: Delta) -> Result<Certified<C::Member>> {
    let bound = error_bound(class, check::non_empty("rows", sample.rows())?, delta)?;
    let predictor = class.argmax(sample.points(), &sample.label_signs()?)?;
    let errors = errors(&predictor, sample)?;
    Ok(Certified {
        predictor,
        training_loss: errors as f64 / sample.rows() as f64,
        risk: bound.risk(errors)?,
    })
}
