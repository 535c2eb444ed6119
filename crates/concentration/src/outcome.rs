//! The three kinds of answer: a guarantee, an estimate and a rate.

use std::fmt;

use serde::Serialize;

use crate::{Delta, Range, vector};

/// The assumption that nearly every [`Theorem`] makes.
pub const IID: &str = "the examples are independent draws from one distribution";

/// The result that a [`Guarantee`] rests on. Each is one `const` beside the function that uses it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Theorem {
    /// A short name in kebab case, unique in the stack.
    pub name: &'static str,
    /// Where it is proved: author, year and result number.
    pub source: &'static str,
    /// The conditions that no type can check.
    pub assumptions: &'static [&'static str],
}

/// The side from which a number bounds a quantity.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// The quantity is at most the number.
    Upper,
    /// The quantity is at least the number.
    Lower,
}

/// A bound that holds with probability at least 1 − δ, at the sample size it was computed for.
///
/// ```
/// # use rademacher_concentration::{Delta, IID, Guarantee, Range, Theorem};
/// const MINE: Theorem = Theorem { name: "mine", source: "my notes", assumptions: &[IID] };
/// let bound = Guarantee::upper(1.3, Delta::new(0.05)?, &MINE).within(Range::UNIT);
/// assert_eq!(bound.value(), 1.0);
/// assert!(bound.is_vacuous());
/// # Ok::<(), rademacher_concentration::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[must_use]
pub struct Guarantee {
    value: f64,
    side: Side,
    delta: f64,
    vacuous: bool,
    theorem: &'static Theorem,
}

impl Guarantee {
    /// The quantity is at most `value`, except with probability `delta`.
    pub fn upper(value: f64, delta: Delta, theorem: &'static Theorem) -> Self {
        Self { delta: delta.get(), ..Self::certain(value, Side::Upper, theorem) }
    }

    /// The quantity is at least `value`, except with probability `delta`.
    pub fn lower(value: f64, delta: Delta, theorem: &'static Theorem) -> Self {
        Self { delta: delta.get(), ..Self::certain(value, Side::Lower, theorem) }
    }

    /// A bound that cannot fail: its δ is 0. NaN becomes the vacuous, infinite bound.
    pub fn certain(value: f64, side: Side, theorem: &'static Theorem) -> Self {
        let nothing = match side {
            Side::Upper => f64::INFINITY,
            Side::Lower => f64::NEG_INFINITY,
        };
        let value = if value.is_nan() { nothing } else { value };
        Self { value, side, delta: 0.0, vacuous: value == nothing, theorem }
    }

    /// Clips the bound to a range that the quantity is known to lie in. A bound that says no
    /// more than the range does is marked vacuous.
    pub fn within(self, range: Range) -> Self {
        let value = self.value.clamp(range.low(), range.high());
        let nothing = match self.side {
            Side::Upper => range.high(),
            Side::Lower => range.low(),
        };
        Self { value, vacuous: self.vacuous || value == nothing, ..self }
    }

    /// [`within`](Self::within) for a quantity from 0 to `most`. If those two make no [`Range`], the
    /// bound stays as it is.
    pub fn up_to(self, most: f64) -> Self {
        Range::new(0.0, most).map_or(self, |range| self.within(range))
    }

    /// The bound.
    #[must_use]
    pub fn value(&self) -> f64 {
        self.value
    }

    /// Whether it is an upper or a lower bound.
    #[must_use]
    pub fn side(&self) -> Side {
        self.side
    }

    /// The probability that it fails, at most.
    #[must_use]
    pub fn delta(&self) -> f64 {
        self.delta
    }

    /// Whether it says nothing that was not known beforehand.
    #[must_use]
    pub fn is_vacuous(&self) -> bool {
        self.vacuous
    }

    /// The result it rests on, with its assumptions.
    #[must_use]
    pub fn theorem(&self) -> &'static Theorem {
        self.theorem
    }

    /// Whether the bound holds for a quantity whose true value is `truth`.
    #[must_use]
    pub fn covers(&self, truth: f64) -> bool {
        match self.side {
            Side::Upper => truth <= self.value,
            Side::Lower => truth >= self.value,
        }
    }
}

/// A best guess, which promises nothing.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Estimate {
    /// The guess.
    pub value: f64,
    /// Its standard error, where one can be computed.
    pub standard_error: Option<f64>,
}

impl Estimate {
    /// The mean of independent replicates. One replicate has no standard error.
    ///
    /// # Errors
    /// [`Error::Empty`](crate::Error::Empty) or [`Error::NotFinite`](crate::Error::NotFinite).
    pub fn mean_of(replicates: &[f64]) -> crate::Result<Self> {
        let count = crate::check::non_empty("replicates", replicates.len())?.get() as f64;
        crate::check::finite("replicates", replicates)?;
        let value = vector::mean(replicates);
        let squares = vector::squares_about(replicates, value);
        let standard_error = (count > 1.0).then(|| (squares / (count - 1.0) / count).sqrt());
        Ok(Self { value, standard_error })
    }
}

/// An order of growth, `x^exponent · ln(x)^log_exponent`, whose constant nobody knows.
///
/// It has no value at any `x`, on purpose.
///
/// ```
/// # use rademacher_concentration::Rate;
/// let rate = Rate { variable: "1/eps", exponent: 1.5, log_exponent: 2.0, source: "" };
/// assert_eq!(rate.to_string(), "of order (1/eps)^1.5 ln(1/eps)^2");
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Rate {
    /// The variable `x` that grows, such as `n` or `1/eps`.
    pub variable: &'static str,
    /// The power of `x`.
    pub exponent: f64,
    /// The power of `ln x`.
    pub log_exponent: f64,
    /// Where it is proved: author, year and result number.
    pub source: &'static str,
}

impl fmt::Display for Rate {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let short = |power: f64| (power * 1e4).round() / 1e4;
        write!(out, "of order ({})^{}", self.variable, short(self.exponent))?;
        if self.log_exponent != 0.0 {
            write!(out, " ln({})^{}", self.variable, short(self.log_exponent))?;
        }
        Ok(())
    }
}
