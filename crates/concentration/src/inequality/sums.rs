//! The inequalities for a mean of independent values.

use std::f64::consts::FRAC_1_SQRT_2;

use super::Inequality;
use super::shape::{Shape, relative_variance};
use crate::bentkus::BENTKUS;
use crate::hypergeometric::MAX_POPULATION;
use crate::kl::KL;
use crate::{IID, Range, Result, Theorem, check};

const VARIANCE: &str = "the variance is at most the one stated";
const REACH: &str = "no value lies further beyond the mean than the stated reach";

const MARKOV: Theorem = Theorem {
    name: "markov",
    source: "Markov; Philips (2005), Theorem 3.1",
    assumptions: &["the values are never negative and have the stated mean"],
};
const CHEBYSHEV: Theorem = Theorem {
    name: "chebyshev",
    source: "Chebyshev; Philips (2005), Theorem 3.2",
    assumptions: &[IID, VARIANCE],
};
const HOEFFDING: Theorem = Theorem {
    name: "hoeffding",
    source: "Hoeffding (1963), Theorem 2; Philips (2005), Theorem 3.3",
    assumptions: &[IID, "the values lie in the stated range"],
};
const BENNETT: Theorem = Theorem {
    name: "bennett",
    source: "Bennett (1962); Philips (2005), Theorem 3.5, corrected",
    assumptions: &[IID, VARIANCE, REACH],
};
const BERNSTEIN: Theorem = Theorem {
    name: "bernstein",
    source: "Bernstein; Philips (2005), Theorem 3.6",
    assumptions: &[IID, VARIANCE, REACH],
};
const EMPIRICAL_BERNSTEIN: Theorem = Theorem {
    name: "empirical-bernstein",
    source: "Maurer and Pontil (2009), Theorem 4",
    assumptions: &[IID, "the values lie in the stated range"],
};
const BENTKUS_VARIANCE: Theorem = Theorem {
    name: "bentkus-variance",
    source: "Bentkus (2004), Theorem 1.1",
    assumptions: &[IID, VARIANCE, REACH],
};
const BINOMIAL: Theorem = Theorem {
    name: "binomial-tail",
    source: "the binomial law",
    assumptions: &[IID, "the values are 0 or 1 and have the stated mean"],
};
const HYPERGEOMETRIC: Theorem = Theorem {
    name: "hypergeometric-tail",
    source: "the hypergeometric law",
    assumptions: &["the sample is drawn uniformly, without replacement"],
};

impl Inequality {
    /// Markov's inequality. It does not improve with `n`.
    ///
    /// # Statement
    /// P(sample mean − mean ≥ t) ≤ mean/(mean + t).
    ///
    /// # Conditions
    /// The values are never negative. They need not be independent.
    ///
    /// # Source
    /// Philips (2005), Theorem 3.1.
    ///
    /// # Errors
    /// Unless `mean` is finite and at least 0.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality};
    /// let bound = Inequality::markov(0.01)?;
    /// let radius = bound.radius(1_000.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 0.19).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn markov(mean: f64) -> Result<Self> {
        Ok(Self::new(Shape::Markov, check::non_negative("the mean", mean)?, &MARKOV))
    }

    /// Chebyshev's inequality, for both sides at once.
    ///
    /// # Statement
    /// P(|sample mean − mean| ≥ t) ≤ variance/(n t²).
    ///
    /// # Conditions
    /// The values are uncorrelated.
    ///
    /// # Source
    /// Philips (2005), Theorem 3.2.
    ///
    /// # Errors
    /// Unless `variance` is finite and at least 0.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality};
    /// let bound = Inequality::chebyshev(0.25)?;
    /// let radius = bound.radius(1_000.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 0.070_711).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn chebyshev(variance: f64) -> Result<Self> {
        Ok(Self::new(Shape::Chebyshev, check::non_negative("the variance", variance)?.sqrt(), &CHEBYSHEV))
    }

    /// Hoeffding's inequality. For ranges that differ, use
    /// [`bounded_differences_of`](Self::bounded_differences_of).
    ///
    /// # Statement
    /// The sample mean exceeds the mean by t or more with probability at most exp(−2 n t²/width²), and
    /// likewise below.
    ///
    /// # Conditions
    /// The values are independent and lie in `range`.
    ///
    /// # Source
    /// Hoeffding (1963), JASA 58, Theorem 2; Philips (2005), Theorem 3.3.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality, Range};
    /// let bound = Inequality::hoeffding(Range::UNIT);
    /// let radius = bound.radius(1_000.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 0.038_702).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    #[must_use]
    pub fn hoeffding(range: Range) -> Self {
        Self::gaussian(range.width() * FRAC_1_SQRT_2, &HOEFFDING).at_most(range.width())
    }

    /// Hoeffding's inequality in its kl form. For the other side, pass 1 − `mean`.
    ///
    /// # Statement
    /// P(mean − sample mean ≥ t) ≤ exp(−n kl(mean − t, mean)).
    ///
    /// # Conditions
    /// The values are independent and lie between 0 and 1.
    ///
    /// # Source
    /// Hoeffding (1963), JASA 58, Theorem 1.
    ///
    /// # Errors
    /// Unless `0 ≤ mean ≤ 1`.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality};
    /// let bound = Inequality::hoeffding_kl(0.1)?;
    /// let radius = bound.radius(1_000.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 0.022_396).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn hoeffding_kl(mean: f64) -> Result<Self> {
        Self::below(Shape::Kl { mean }, mean, &KL)
    }

    /// Bentkus's inequality for bounded values. For the other side, pass 1 − `mean`.
    ///
    /// # Statement
    /// P(mean − sample mean ≥ t) ≤ e P(Bin(n, mean) ≤ ⌈n (mean − t)⌉).
    ///
    /// # Conditions
    /// The values are independent and lie between 0 and 1.
    ///
    /// # Source
    /// Bentkus (2004), Annals of Probability 32, Theorem 1.2.
    ///
    /// # Errors
    /// Unless `0 ≤ mean ≤ 1`.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality};
    /// let bound = Inequality::bentkus(0.1)?;
    /// let radius = bound.radius(1_000.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 0.020_000).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bentkus(mean: f64) -> Result<Self> {
        Self::below(Shape::Bentkus { mean }, mean, &BENTKUS)
    }

    /// The exact tail for values that are 0 or 1. For the other side, pass 1 − `mean`.
    ///
    /// # Statement
    /// P(mean − sample mean ≥ t) = P(Bin(n, mean) ≤ n (mean − t)).
    ///
    /// # Conditions
    /// The values are i.i.d.
    ///
    /// # Source
    /// The binomial law.
    ///
    /// # Errors
    /// Unless `0 ≤ mean ≤ 1`.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality};
    /// let bound = Inequality::binomial(0.1)?;
    /// let radius = bound.radius(1_000.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 0.015_000).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn binomial(mean: f64) -> Result<Self> {
        Self::below(Shape::Binomial { mean }, mean, &BINOMIAL)
    }

    /// The exact tail for sampling without replacement. For the other side, count the points that are not
    /// marked.
    ///
    /// # Statement
    /// The deviation is the share of marked points in the population less their share in the sample. It
    /// is 0 once `n` reaches the population.
    ///
    /// # Conditions
    /// Every subset of `n` points is equally likely.
    ///
    /// # Source
    /// The hypergeometric law.
    ///
    /// # Errors
    /// Unless `marked ≤ population` and `1 ≤ population ≤` [`MAX_POPULATION`].
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality};
    /// let bound = Inequality::hypergeometric(2_000, 200)?;
    /// let radius = bound.radius(1_000.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 0.011_000).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn hypergeometric(population: u64, marked: u64) -> Result<Self> {
        check::positive("the population", population as f64)?;
        check::at_most("points in the population", population, MAX_POPULATION)?;
        let share = check::probability("the share of marked points", marked as f64 / population as f64)?;
        let ceiling = if marked == 0 { 0.0 } else { share.next_up() };
        Ok(Self::new(Shape::Hypergeometric { population, marked }, 1.0, &HYPERGEOMETRIC).at_most(ceiling))
    }

    /// Bennett's inequality.
    ///
    /// # Statement
    /// P(sample mean − mean ≥ t) ≤ exp(−(n variance/reach²) h(reach t/variance)), where h(u) = (1 + u)
    /// ln(1 + u) − u.
    ///
    /// # Conditions
    /// The values are independent, and none exceeds its mean by more than `reach`. For the other side,
    /// none falls short by more. The width of their range always serves.
    ///
    /// # Source
    /// Bennett (1962), JASA 57; Philips (2005), Theorem 3.5, corrected.
    ///
    /// # Errors
    /// Unless `variance` is at least 0 and `reach` is above 0.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality};
    /// let bound = Inequality::bennett(0.0099, 1.0)?;
    /// let radius = bound.radius(1_000.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 0.008_646).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bennett(variance: f64, reach: f64) -> Result<Self> {
        Ok(Self::with_variance(|variance| Shape::Poisson { variance }, variance, reach, &BENNETT)?
            .at_most(reach))
    }

    /// Bernstein's inequality, which is a little weaker than Bennett's and has a closed inverse.
    ///
    /// # Statement
    /// P(sample mean − mean ≥ t) ≤ exp(−n t²/(2 variance + 2 reach t/3)).
    ///
    /// # Conditions
    /// Those of [`bennett`](Self::bennett).
    ///
    /// # Source
    /// Philips (2005), Theorem 3.6.
    ///
    /// # Errors
    /// Unless `variance` is at least 0 and `reach` is above 0.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality};
    /// let bound = Inequality::bernstein(0.0099, 1.0)?;
    /// let radius = bound.radius(1_000.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 0.008_765).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bernstein(variance: f64, reach: f64) -> Result<Self> {
        Ok(Self::with_variance(|variance| Shape::Bernstein { variance }, variance, reach, &BERNSTEIN)?
            .at_most(reach))
    }

    /// Bentkus's inequality with a variance, which is often sharper than Bennett's.
    ///
    /// # Statement
    /// P(sample mean − mean ≥ t) ≤ (e²/2) P(Bin(n, v/(1 + v)) ≥ ⌊n (t/reach + v)/(1 + v)⌋), where v =
    /// variance/reach².
    ///
    /// # Conditions
    /// Those of [`bennett`](Self::bennett).
    ///
    /// # Source
    /// Bentkus (2004), Annals of Probability 32, Theorem 1.1.
    ///
    /// # Errors
    /// Unless `variance` is at least 0 and `reach` is above 0.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality};
    /// let bound = Inequality::bentkus_variance(0.0099, 1.0)?;
    /// let radius = bound.radius(1_000.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 0.008_278).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bentkus_variance(variance: f64, reach: f64) -> Result<Self> {
        let shape = |variance| Shape::BentkusVariance { variance };
        Ok(Self::with_variance(shape, variance, reach, &BENTKUS_VARIANCE)?.at_most(reach))
    }

    /// The empirical Bernstein bound, for an unknown variance. Its radius depends on the data, so its
    /// tail is the δ at which the radius is t, and its sample size supposes that the sample variance
    /// stays as it is.
    ///
    /// # Statement
    /// With probability at least 1 − δ, mean − sample mean ≤ sqrt(2 V L/n) + 7 width L/(3(n − 1)), where
    /// L = ln(2/δ) and V is the sample variance with divisor n − 1. Likewise for the other side.
    ///
    /// # Conditions
    /// The values are i.i.d. and lie in `range`.
    ///
    /// # Source
    /// Maurer and Pontil (2009), COLT, Theorem 4.
    ///
    /// # Errors
    /// Unless `sample_variance` is finite and at least 0.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality, Range};
    /// let bound = Inequality::empirical_bernstein(0.0099, Range::UNIT)?;
    /// let radius = bound.radius(1_000.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 0.017_162).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn empirical_bernstein(sample_variance: f64, range: Range) -> Result<Self> {
        let variance =
            relative_variance(check::non_negative("the sample variance", sample_variance)?, range.width());
        Ok(Self::new(Shape::EmpiricalBernstein { variance }, range.width(), &EMPIRICAL_BERNSTEIN)
            .at_most(range.width()))
    }

    /// A bound on how far a sample mean of values between 0 and 1 falls below `mean`.
    fn below(shape: Shape, mean: f64, theorem: &'static Theorem) -> Result<Self> {
        Ok(Self::new(shape, 1.0, theorem).at_most(check::probability("the mean", mean)?))
    }

    /// The tail exp(−n (t/`unit`)²).
    pub(super) fn gaussian(unit: f64, theorem: &'static Theorem) -> Self {
        Self::new(Shape::Gaussian { ln_factor: 0.0 }, unit, theorem)
    }

    pub(super) fn with_variance(
        shape: fn(f64) -> Shape,
        variance: f64,
        reach: f64,
        theorem: &'static Theorem,
    ) -> Result<Self> {
        check::non_negative("the variance", variance)?;
        check::positive("the reach", reach)?;
        let unit = if variance == 0.0 { 0.0 } else { reach };
        Ok(Self::new(shape(relative_variance(variance, reach)), unit, theorem))
    }
}
