//! The Bernstein condition, which ties the variance of a function to its mean.

use rademacher_classes::Projection;
use rademacher_classes::Sample;
use rademacher_classes::simulate::Population;
use rademacher_concentration::{Error, Range, Result, check, round};
use serde::Serialize;

/// The claim that Pf² ≤ B (Pf)^β for every f in a class (Philips 2005, Definition 5.1).
///
/// It passes to the star hull of the class.
///
/// ```
/// # use rademacher_localization::Bernstein;
/// assert_eq!(Bernstein::convex(2.0, 2.0)?.constant(), 16.0);
/// assert_eq!(Bernstein::low_noise(0.8)?.constant(), 1.25);
/// # Ok::<(), rademacher_localization::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Bernstein {
    exponent: f64,
    constant: f64,
}

impl Bernstein {
    /// The condition with β = `exponent` and B = `constant`.
    ///
    /// # Errors
    /// Unless `0 < exponent ≤ 1` and `constant` is above 0.
    pub fn new(exponent: f64, constant: f64) -> Result<Self> {
        let holds = exponent > 0.0 && exponent <= 1.0;
        check::parameter("the Bernstein exponent", exponent, holds, "above 0 and at most 1")?;
        Ok(Self { exponent, constant: check::positive("the Bernstein constant", constant)? })
    }

    /// Losses that are never negative: β = 1, and B is the top of their range.
    ///
    /// # Errors
    /// If the range reaches below 0.
    pub fn non_negative(range: Range) -> Result<Self> {
        let requirement = "at least 0: shift the losses, or give a Bernstein condition";
        check::parameter("the low end of the range", range.low(), range.low() >= 0.0, requirement)?;
        Self::new(1.0, range.high())
    }

    /// The excess of the loss |g − y|^q over a convex class in which |g − y| ≤ `reach`: β = 1 and
    /// B = `reach`^q · 2q/(q − 1). This sharpens Mendelson (2002), Corollary 3.4.
    ///
    /// # Errors
    /// Unless `q > 1`, `reach > 0` and B is finite.
    pub fn convex(q: f64, reach: f64) -> Result<Self> {
        check::parameter("the exponent q", q, q > 1.0, "finite and above 1 for a convex class")?;
        let scale = libm::pow(check::positive("the largest |g - y|", reach)?, q);
        Self::new(1.0, scale * 2.0 * q / (q - 1.0))
    }

    /// The excess 0/1 loss of a class that holds the Bayes rule, when |2 P(y = 1 | x) − 1| is at
    /// least `margin` everywhere: β = 1 and B = 1/`margin`.
    ///
    /// # Errors
    /// Unless `0 < margin ≤ 1`.
    pub fn low_noise(margin: f64) -> Result<Self> {
        check::parameter("the noise margin", margin, margin > 0.0 && margin <= 1.0, "above 0 and at most 1")?;
        Self::new(1.0, margin.recip())
    }

    /// The least constant for this `exponent`, on a class projected onto the support of a population.
    ///
    /// # Errors
    /// If the members cannot be listed, they have over 2³² values in all, all of them are 0, or one
    /// that is not 0 has no positive mean, so that no constant will do.
    pub fn measure<X: Sample>(
        class: &dyn Projection,
        population: &Population<X>,
        exponent: f64,
    ) -> Result<Self> {
        const METHOD: &str = "measuring a Bernstein constant";
        Self::new(exponent, 1.0)?;
        let class = crate::listed(class, METHOD)?;
        let entries = (class.members() as u64).saturating_mul(class.rows() as u64);
        check::at_most("values to measure", entries, 1 << 32)?;
        let (mut values, mut constant) = (vec![0.0; class.rows()], 0.0_f64);
        for index in 0..class.members() {
            class.member(index, &mut values);
            let mean = population.mean(&values)?;
            values.iter_mut().for_each(|value| *value *= *value);
            let square = population.mean(&values)?;
            if square > 0.0 && mean <= 0.0 {
                let reason =
                    "a member other than 0 has no positive mean: subtract the loss of a unique minimiser";
                return Err(Error::NoSolution { method: METHOD, reason });
            }
            constant = constant.max(square / libm::pow(mean, exponent));
        }
        Self::new(exponent, round::up(constant))
    }

    /// β.
    #[must_use]
    pub fn exponent(self) -> f64 {
        self.exponent
    }

    /// B.
    #[must_use]
    pub fn constant(self) -> f64 {
        self.constant
    }

    /// B `mean`^β: the largest Pf², and so the largest variance, of a member with this mean.
    #[must_use]
    pub fn variance(self, mean: f64) -> f64 {
        round::up(self.constant * libm::pow(mean.max(0.0), self.exponent))
    }
}
