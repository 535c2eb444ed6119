//! Laws with finitely many values, and the figure that sets inequalities beside their exact tails.

use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_concentration::{Inequality, binomial};

use crate::reproduce::Notebook;
use crate::reproduce::summary::quotient;

/// Tails below this are neither drawn nor checked.
const SMALLEST_TAIL: f64 = 1e-12;
/// Taken off a deviation, so that rounding cannot carry it past the value that attains it.
const SLACK: f64 = 1e-12;

/// Distinct values in rising order, each with its probability.
#[derive(Clone)]
pub(super) struct Law(Vec<(f64, f64)>);

impl Law {
    pub(super) fn new(masses: impl IntoIterator<Item = (f64, f64)>) -> Self {
        let mut masses: Vec<_> = masses.into_iter().filter(|&(_, mass)| mass > 0.0).collect();
        masses.sort_by(|left, right| left.0.total_cmp(&right.0));
        let equal = masses.chunk_by(|left, right| left.0 == right.0);
        Self(equal.map(|equal| (equal[0].0, equal.iter().map(|(_, mass)| mass).sum())).collect())
    }

    pub(super) fn binomial(n: u64, chance: f64) -> Result<Self> {
        let mass = |count| Ok((count as f64, libm::exp(binomial::ln_pmf(n, count, chance)?)));
        Ok(Self::new((0..=n).map(mass).collect::<Result<Vec<_>>>()?))
    }

    pub(super) fn map(&self, function: impl Fn(f64) -> f64) -> Self {
        Self::new(self.0.iter().map(|&(value, mass)| (function(value), mass)))
    }

    /// The law of the sum of two independent variables.
    pub(super) fn plus(&self, other: &Self) -> Self {
        Self::new(self.0.iter().flat_map(|&(x, p)| other.0.iter().map(move |&(y, q)| (x + y, p * q))))
    }

    /// The law of the mean of independent copies.
    pub(super) fn mean_of(&self, copies: u64) -> Self {
        (1..copies).fold(self.clone(), |sum, _| sum.plus(self)).map(|sum| sum / copies as f64)
    }

    /// The law of the largest of independent copies.
    pub(super) fn largest_of(&self, copies: u64) -> Self {
        let (copies, mut so_far) = (copies as f64, 0.0);
        Self::new(self.0.iter().map(|&(value, mass)| {
            so_far += mass;
            (value, -libm::pow(so_far, copies) * libm::expm1(copies * libm::log1p(-mass / so_far)))
        }))
    }

    pub(super) fn mean(&self) -> f64 {
        self.0.iter().map(|(value, mass)| value * mass).sum()
    }

    pub(super) fn variance(&self) -> f64 {
        let mean = self.mean();
        self.map(|value| (value - mean) * (value - mean)).mean()
    }

    pub(super) fn median(&self) -> f64 {
        let halfway = self.0.iter().find(|&&(value, _)| self.chance(|other| other <= value) >= 0.5);
        halfway.map_or(f64::NAN, |&(value, _)| value)
    }

    pub(super) fn chance(&self, event: impl Fn(f64) -> bool) -> f64 {
        self.0.iter().filter(|&&(value, _)| event(value)).fold(0.0, |sum, (_, mass)| sum + mass)
    }

    /// P(Z ≥ t) at each positive t that Z can take, which is where a bound is hardest pressed.
    pub(super) fn tail(&self) -> Vec<(f64, f64)> {
        let positive = self.0.iter().filter(|&&(value, _)| value > SLACK);
        let tail = positive.map(|&(value, _)| (value - SLACK, self.chance(|other| other >= value)));
        tail.filter(|&(_, chance)| chance >= SMALLEST_TAIL).collect()
    }

    /// The tail of Z − E Z.
    pub(super) fn above_mean(&self) -> Vec<(f64, f64)> {
        let mean = self.mean();
        self.map(|value| value - mean).tail()
    }

    /// The tail of E Z − Z.
    pub(super) fn below_mean(&self) -> Vec<(f64, f64)> {
        self.map(|value| -value).above_mean()
    }
}

/// What `inequality` allows at the deviations of an exact tail.
pub(super) fn allowed(inequality: &Inequality, n: u64, exact: &[(f64, f64)]) -> Result<Vec<(f64, f64)>> {
    exact.iter().map(|&(t, _)| Ok((t, libm::exp(inequality.ln_tail(n.try_into()?, t)?)))).collect()
}

/// The least and the greatest ratio of two curves on one grid.
pub(super) fn ratios(top: &[(f64, f64)], bottom: &[(f64, f64)]) -> [f64; 2] {
    let ratios = quotient(top, bottom).into_iter().map(|(_, ratio)| ratio);
    ratios.fold([f64::INFINITY, 0.0], |[least, most], ratio| [least.min(ratio), most.max(ratio)])
}

pub(super) fn tail_chart() -> Chart {
    Chart::new(Axis::linear("deviation t"), Axis::log("probability of t or more"))
}

/// Draws the bounds beside the exact tail and checks that none is below it. Returns the share of the
/// exact exponent that each has at the last deviation.
pub(super) fn compare<const N: usize>(
    book: &mut Notebook,
    subject: &str,
    n: u64,
    exact: &[(f64, f64)],
    bounds: [(&str, Inequality); N],
) -> Result<[f64; N]> {
    let mut chart = tail_chart().points("exact", exact.to_vec());
    let (mut shares, mut closest) = ([0.0; N], f64::INFINITY);
    for (index, (name, inequality)) in bounds.into_iter().enumerate() {
        let bound = allowed(&inequality, n, exact)?;
        closest = closest.min(ratios(&bound, exact)[0]);
        shares[index] = (libm::log(bound[bound.len() - 1].1) / libm::log(exact[exact.len() - 1].1)).abs();
        chart = if index % 2 == 0 { chart.line(name, bound) } else { chart.dashed(name, bound) };
    }
    book.check(
        format!("{subject}: no bound is below the exact tail."),
        format!("at least {closest:.2} times it, over {} deviations", exact.len()),
        closest >= 1.0 - 1e-9,
    );
    book.figure(format!("{subject}."), chart);
    Ok(shares)
}
