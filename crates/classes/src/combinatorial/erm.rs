//! Empirical risk minimisation under the 0/1 loss, as one weighted supremum.

use rademacher_concentration::check;

use crate::{Class, Labelled, Learner, Points, Predictor, Result, Sample};

/// A class of classifiers that can name the member attaining a weighted supremum.
pub trait Argmax: Class<Points> {
    /// A member, as a function of new points too.
    type Member: Predictor;

    /// A member with the largest `Σ wᵢ f(xᵢ)`.
    ///
    /// # Errors
    /// If the points are not in the domain of the class, or there is not one finite weight each.
    fn argmax(&self, points: &Points, weights: &[f64]) -> Result<Self::Member>;
}

/// Checks the weights given to [`Argmax::argmax`].
pub(super) fn check_weights(points: &Points, weights: &[f64]) -> Result<()> {
    check::length("weights", points.rows(), weights.len())?;
    check::finite("weights", weights)?;
    let total: f64 = weights.iter().map(|weight| weight.abs()).sum();
    check::parameter("the sum of the absolute weights", total, total <= 1e300, "at most 1e300").map(drop)
}

/// The learner that returns a member of a class with the fewest mistakes on the sample.
///
/// The mistakes of f number `Σ yᵢ − Σ (2yᵢ − 1) f(xᵢ)`, so the labels as signs are the weights.
///
/// ```
/// # use rademacher_classes::{Labelled, Learner, Points, combinatorial::{Erm, Thresholds}};
/// let sample = Labelled::new(Points::line(vec![1.0, 2.0, 3.0, 4.0])?, vec![0.0, 0.0, 1.0, 1.0])?;
/// assert_eq!(Erm(Thresholds).fit(&sample)?.to_string(), "1 if x0 > 2.5, else 0");
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Erm<C>(pub C);

impl<C: Argmax> Learner for Erm<C> {
    type Predictor = C::Member;

    fn fit(&self, sample: &Labelled) -> Result<C::Member> {
        self.0.argmax(sample.points(), &sample.label_signs()?)
    }
}

/// A predictor that can describe itself in the user's own terms. It displays as it describes
/// itself with no names.
pub trait Describe {
    /// A description that calls feature `j` by `names[j]`, or by `xj` if there is no such name.
    fn describe(&self, names: &[&str]) -> String;
}

pub(super) fn name(names: &[&str], feature: usize) -> String {
    names.get(feature).map_or_else(|| format!("x{feature}"), |&name| name.to_owned())
}

/// A parameter for people: twelve digits, which hides the rounding of a midpoint.
pub(super) fn number(value: f64) -> String {
    let rounded = format!("{value:.11e}").parse().unwrap_or(value) + 0.0;
    let is_plain = rounded == 0.0 || (1e-6..1e15).contains(&rounded.abs());
    if is_plain { format!("{rounded}") } else { format!("{rounded:e}") }
}

/// The condition that a feature is above `low` and at most `high`, unless it always holds.
pub(super) fn span(name: &str, [low, high]: [f64; 2]) -> Option<String> {
    match (low.is_finite(), high.is_finite()) {
        (true, true) => Some(format!("{} < {name} <= {}", number(low), number(high))),
        (true, false) => Some(format!("{name} > {}", number(low))),
        (false, true) => Some(format!("{name} <= {}", number(high))),
        (false, false) => None,
    }
}

pub(super) fn always(value: bool) -> String {
    format!("always {}", u8::from(value))
}

pub(super) fn one_if(condition: &str) -> String {
    format!("1 if {condition}, else 0")
}

macro_rules! display_by_describing {
    ($predictor:ty) => {
        impl std::fmt::Display for $predictor {
            fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                formatter.write_str(&self.describe(&[]))
            }
        }
    };
}
pub(super) use display_by_describing;
