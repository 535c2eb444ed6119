//! The inequalities for a function Z of independent points, about its mean or its median.

use std::f64::consts::{FRAC_1_SQRT_2, LN_2, SQRT_2};

use super::Inequality;
use super::shape::Shape;
use crate::{IID, Result, Theorem, check};

const INDEPENDENT: &str = "the coordinates are independent";
const CONVEX: &str = "the function is convex on the unit cube and has the stated Lipschitz constant";
const CLASS: &str =
    "the class was fixed before the data were seen and has the stated mean, variance and reach";
const SELF_BOUNDING: &str = "the function is self-bounding and has the stated mean";

const MCDIARMID: Theorem = Theorem {
    name: "mcdiarmid",
    source: "McDiarmid (1989); Philips (2005), Theorem 3.7",
    assumptions: &[INDEPENDENT, "changing one coordinate moves the function by at most the stated amount"],
};
const CONVEX_MEAN: Theorem = Theorem {
    name: "convex-lipschitz",
    source: "Boucheron, Lugosi and Massart (2013), Theorems 6.10 and 8.6",
    assumptions: &[INDEPENDENT, CONVEX],
};
const CONVEX_MEDIAN: Theorem = Theorem {
    name: "convex-lipschitz-median",
    source: "Talagrand (1995); Philips (2005), Theorem 3.10, corrected",
    assumptions: &[INDEPENDENT, CONVEX],
};
const RADEMACHER_PROCESS: Theorem = Theorem {
    name: "rademacher-process",
    source: "Philips (2005), Corollary 3.9 and Theorem 3.11, corrected",
    assumptions: &["the signs are fair and independent, and the vectors do not depend on them"],
};
const BOUSQUET: Theorem = Theorem {
    name: "talagrand-bousquet",
    source: "Bousquet (2002); Philips (2005), Theorem 3.12",
    assumptions: &[IID, CLASS],
};
const KLEIN_RIO: Theorem = Theorem {
    name: "talagrand-klein-rio",
    source: "Klein and Rio (2005); Philips (2005), Theorem 3.12",
    assumptions: &[IID, CLASS],
};
const SELF_BOUNDING_ABOVE: Theorem = Theorem {
    name: "self-bounding-above",
    source: "Boucheron, Lugosi and Massart (2000); Philips (2005), Theorem 3.13, corrected",
    assumptions: &[INDEPENDENT, SELF_BOUNDING],
};
const SELF_BOUNDING_BELOW: Theorem = Theorem {
    name: "self-bounding-below",
    source: "Boucheron, Lugosi and Massart (2000); Philips (2005), Theorem 3.13",
    assumptions: &[INDEPENDENT, SELF_BOUNDING],
};

impl Inequality {
    /// McDiarmid's inequality. The uniform deviation of a class satisfies it, with the width of the range
    /// as `difference`.
    ///
    /// # Statement
    /// Each tail of Z − E Z is at most exp(−2 n t²/difference²).
    ///
    /// # Conditions
    /// The `n` coordinates are independent, and changing one moves Z by at most `difference`/n.
    ///
    /// # Source
    /// McDiarmid (1989); Philips (2005), Theorem 3.7 and Corollary 3.8.
    ///
    /// # Errors
    /// Unless `difference` is finite and at least 0.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality};
    /// let bound = Inequality::bounded_differences(2.0)?;
    /// let radius = bound.radius(1_000.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 0.077_405).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bounded_differences(difference: f64) -> Result<Self> {
        Ok(Self::gaussian(check::non_negative("the difference", difference)? * FRAC_1_SQRT_2, &MCDIARMID))
    }

    /// McDiarmid's inequality with one bound cᵢ for each coordinate. Read it at `n = differences.len()`.
    /// Other sizes stand for the same mix of coordinates.
    ///
    /// # Statement
    /// Each tail of Z − E Z is at most exp(−2 n² t²/Σ cᵢ²).
    ///
    /// # Conditions
    /// The coordinates are independent, and changing number i moves Z by at most cᵢ/n.
    ///
    /// # Source
    /// McDiarmid (1989); Philips (2005), Theorems 3.3 and 3.7.
    ///
    /// # Errors
    /// If there are no differences, or one is negative or not finite.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality};
    /// let bound = Inequality::bounded_differences_of(&[1.0, 7.0])?;
    /// let radius = bound.radius(2.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 4.327_046).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn bounded_differences_of(differences: &[f64]) -> Result<Self> {
        let count = check::non_empty("differences", differences.len())?.get() as f64;
        let mut norm = 0.0;
        for &difference in differences {
            norm = libm::hypot(norm, check::non_negative("a difference", difference)?);
        }
        Self::bounded_differences(norm / count.sqrt() * (1.0 + count * f64::EPSILON))
    }

    /// Concentration of a convex Lipschitz function about its mean.
    ///
    /// # Statement
    /// Each tail of Z − E Z is at most exp(−n t²/(2 lipschitz²)).
    ///
    /// # Conditions
    /// The `n` coordinates are independent and lie between 0 and 1. Z is convex, with Lipschitz constant
    /// `lipschitz`/√n in the Euclidean norm.
    ///
    /// # Source
    /// Boucheron, Lugosi and Massart (2013), Theorems 6.10 and 8.6.
    ///
    /// # Errors
    /// Unless `lipschitz` is finite and at least 0.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality};
    /// let bound = Inequality::convex_lipschitz(1.0)?;
    /// let radius = bound.radius(1_000.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 0.077_405).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn convex_lipschitz(lipschitz: f64) -> Result<Self> {
        Ok(Self::gaussian(check::non_negative("the Lipschitz constant", lipschitz)? * SQRT_2, &CONVEX_MEAN))
    }

    /// Concentration of a convex Lipschitz function about its median, for both sides at once.
    ///
    /// # Statement
    /// P(|Z − median| ≥ t) ≤ 4 exp(−n t²/(4 lipschitz²)).
    ///
    /// # Conditions
    /// Those of [`convex_lipschitz`](Self::convex_lipschitz).
    ///
    /// # Source
    /// Talagrand (1995); Philips (2005), Theorem 3.10, for independent coordinates.
    ///
    /// # Errors
    /// Unless `lipschitz` is finite and at least 0.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality};
    /// let bound = Inequality::convex_lipschitz_median(1.0)?;
    /// let radius = bound.radius(1_000.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 0.132_394).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn convex_lipschitz_median(lipschitz: f64) -> Result<Self> {
        let unit = 2.0 * check::non_negative("the Lipschitz constant", lipschitz)?;
        Ok(Self::new(Shape::Gaussian { ln_factor: 2.0 * LN_2 }, unit, &CONVEX_MEDIAN))
    }

    /// Concentration of Z = sup (1/n) Σ εᵢ fᵢ over a set of vectors f, with or without an absolute value.
    /// The mean of K independent copies of Z obeys the same bound with n K for n.
    ///
    /// # Statement
    /// Each tail of Z − E Z is at most exp(−n t²/min(4 norm², 2 magnitude²)).
    ///
    /// # Conditions
    /// The signs εᵢ are fair and independent. Every vector has (1/n) Σ fᵢ² ≤ `norm`² and every |fᵢ| ≤
    /// `magnitude`.
    ///
    /// # Source
    /// Philips (2005), Corollary 3.9 and Theorem 3.11, corrected. The proof is in
    /// `docs/math/concentration.md`.
    ///
    /// # Errors
    /// Unless both are finite and at least 0.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality};
    /// let bound = Inequality::rademacher_process(0.3, 1.0)?;
    /// let radius = bound.radius(1_000.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 0.032_840).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn rademacher_process(norm: f64, magnitude: f64) -> Result<Self> {
        let by_norm = 2.0 * check::non_negative("the norm", norm)?;
        let by_magnitude = SQRT_2 * check::non_negative("the magnitude", magnitude)?;
        Ok(Self::gaussian(by_norm.min(by_magnitude), &RADEMACHER_PROCESS))
    }

    /// Talagrand's inequality above the mean, for the supremum Z of the sample means of centred functions
    /// g. [`talagrand::upper`](crate::talagrand::upper) is its closed, slightly weaker form.
    ///
    /// # Statement
    /// Z − E Z obeys [`bennett`](Self::bennett)'s bound with the variance v = `variance` + 2 `reach`
    /// `mean`.
    ///
    /// # Conditions
    /// The points are i.i.d. Every g has mean 0, variance at most `variance`, and g ≤ `reach`. E Z is at
    /// most `mean` at the sample size in question.
    ///
    /// # Source
    /// Bousquet (2002), Theorem 2.3; Philips (2005), Theorem 3.12.
    ///
    /// # Errors
    /// Unless `mean` and `variance` are at least 0 and `reach` is above 0.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality};
    /// let bound = Inequality::talagrand_above(0.05, 0.1, 1.0)?;
    /// let radius = bound.radius(1_000.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 0.035_601).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn talagrand_above(mean: f64, variance: f64, reach: f64) -> Result<Self> {
        Self::with_variance(
            |variance| Shape::Poisson { variance },
            widened(mean, variance, reach)?,
            reach,
            &BOUSQUET,
        )
    }

    /// Talagrand's inequality below the mean.
    ///
    /// # Statement
    /// With probability at least 1 − δ, E Z − Z ≤ sqrt(2 v y) + `reach` y, where y = ln(1/δ)/n and v =
    /// `variance` + 2 `reach` `mean`.
    ///
    /// # Conditions
    /// Those of [`talagrand_above`](Self::talagrand_above), with |g| ≤ `reach`.
    ///
    /// # Source
    /// Klein and Rio (2005), Theorem 1.2; Philips (2005), Theorem 3.12.
    ///
    /// # Errors
    /// Unless `mean` and `variance` are at least 0 and `reach` is above 0.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality};
    /// let bound = Inequality::talagrand_below(0.05, 0.1, 1.0)?;
    /// let radius = bound.radius(1_000.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 0.037_612).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn talagrand_below(mean: f64, variance: f64, reach: f64) -> Result<Self> {
        Self::with_variance(
            |variance| Shape::Gamma { variance },
            widened(mean, variance, reach)?,
            reach,
            &KLEIN_RIO,
        )
    }

    /// The upper tail of a Z for which n Z is [self-bounding](crate::self_bounding). Read it at `n = 1`
    /// for a Z that is self-bounding itself.
    ///
    /// # Statement
    /// P(Z − E Z ≥ t) ≤ exp(−n mean h(t/mean)), where h(u) = (1 + u) ln(1 + u) − u.
    ///
    /// # Conditions
    /// The points are independent, and E Z is at most `mean`.
    ///
    /// # Source
    /// Boucheron, Lugosi and Massart (2000); Philips (2005), Theorem 3.13, corrected.
    ///
    /// # Errors
    /// Unless `mean` is finite and at least 0.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality};
    /// let bound = Inequality::self_bounding_above(0.1)?;
    /// let radius = bound.radius(1_000.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 0.025_457).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn self_bounding_above(mean: f64) -> Result<Self> {
        let mean = check::non_negative("the mean", mean)?;
        Self::with_variance(|variance| Shape::Poisson { variance }, mean, 1.0, &SELF_BOUNDING_ABOVE)
    }

    /// The lower tail of a Z for which n Z is [self-bounding](crate::self_bounding).
    ///
    /// # Statement
    /// P(E Z − Z ≥ t) ≤ exp(−n t²/(2 mean)).
    ///
    /// # Conditions
    /// Those of [`self_bounding_above`](Self::self_bounding_above).
    ///
    /// # Source
    /// Boucheron, Lugosi and Massart (2000); Philips (2005), Theorem 3.13.
    ///
    /// # Errors
    /// Unless `mean` is finite and at least 0.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Inequality};
    /// let bound = Inequality::self_bounding_below(0.1)?;
    /// let radius = bound.radius(1_000.try_into()?, Delta::new(0.05)?);
    /// assert!((radius.value() - 0.024_477).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn self_bounding_below(mean: f64) -> Result<Self> {
        Ok(Self::gaussian(SQRT_2 * check::non_negative("the mean", mean)?.sqrt(), &SELF_BOUNDING_BELOW)
            .at_most(mean))
    }
}

/// The variance that Talagrand's inequality assigns to a supremum.
fn widened(mean: f64, variance: f64, reach: f64) -> Result<f64> {
    let spread = 2.0 * check::positive("the reach", reach)? * check::non_negative("the mean", mean)?;
    Ok(check::non_negative("the variance", variance)? + spread)
}
