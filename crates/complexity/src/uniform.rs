//! Bounds on the uniform deviation D = sup (Pf − Pₙf) of a class, and the sample sizes they ask for.
//!
//! Each bounds sup (Pₙf − Pf) as well. For both sides at once use [`Delta::half`]. Below, c is the
//! width of the range and x = ln(1/δ). Choose among the bounds that look at the sample before you
//! see it, or split δ.

use std::f64::consts::LN_2;
use std::num::NonZeroU64;

use rademacher_classes::{Class, Projection, ln_sauer_sum};
use rademacher_concentration::round::up;
use rademacher_concentration::{
    Delta, Guarantee, IID, Inequality, Range, Theorem, check, least_sample_size, talagrand,
};

use crate::averages::{Average, FIXED_CLASS, FIXED_DRAWS};
use crate::entropy::{Chain, Entropy, scales};
use crate::{Result, links, variance};

const TRUE_BOUNDS: &str = "what is stated about the complexity of the class is true";

const EMPIRICAL: Theorem = Theorem {
    name: "uniform-empirical-rademacher",
    source: "Philips (2005), Theorem 2.28, with Lemma 3.15",
    assumptions: &[IID, FIXED_CLASS, FIXED_DRAWS],
};
const EMPIRICAL_VARIANCE: Theorem = Theorem {
    name: "uniform-empirical-variance",
    source: "Bartlett, Bousquet and Mendelson (2005), Theorem 2.1; Philips (2005), Corollary 3.16",
    assumptions: &[IID, FIXED_CLASS, FIXED_DRAWS],
};
const EXPECTED: Theorem = Theorem {
    name: "uniform-rademacher",
    source: "Philips (2005), Theorem 2.28, from Corollaries 3.8 and 3.20",
    assumptions: &[IID, FIXED_CLASS, TRUE_BOUNDS],
};
const EXPECTED_VARIANCE: Theorem = Theorem {
    name: "uniform-variance",
    source: "Bartlett, Bousquet and Mendelson (2005), Theorem 2.1; Mendelson (2002), Theorems 2.1 and 2.7",
    assumptions: &[IID, FIXED_CLASS, TRUE_BOUNDS, "no variance in the class exceeds the one stated"],
};
const CONSISTENT: Theorem = Theorem {
    name: "vc-consistent",
    source: "Blumer, Ehrenfeucht, Haussler and Warmuth (1989); Mendelson (2002), Theorem 5.1",
    assumptions: &[IID, FIXED_CLASS, TRUE_BOUNDS, "the hypothesis makes no error on the sample"],
};

/// The bound from a Rademacher average measured on the sample.
///
/// # Statement
/// With probability at least 1 − δ over the sample and the K draws together, D is at most twice
/// the mean of the draws plus c sqrt((2x/n)(1 + 1/K)). An enumerated average has no term 1/K.
///
/// # Conditions
/// The sample is i.i.d. The class, the seed and K were fixed before it.
///
/// # Source
/// Philips (2005), Theorem 2.28. The constants are proved in `docs/math/complexity.md`.
///
/// # Errors
/// If the average is a Gaussian one.
///
/// # Example
/// ```
/// # use rademacher_classes::{Range, Table};
/// # use rademacher_complexity::{averages, uniform};
/// # use rademacher_concentration::Delta;
/// let zero = Table::from_rows(1, &[0.0; 800], Range::UNIT)?;
/// let average = averages::rademacher(&zero, 8.try_into()?, 1)?;
/// assert!((uniform::from_average(&average, Delta::from_ln(-2.0)?)?.value() - 0.075).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn from_average(average: &Average, delta: Delta) -> Result<Guarantee> {
    let (n, range, mean) = average.rademacher_parts()?;
    let widening = average.draws().map_or(1.0, |draws| (1.0 + 1.0 / draws.get() as f64).sqrt());
    let radius = Inequality::bounded_differences(2.0 * range.width() * widening)?.radius(n, delta);
    Ok(Guarantee::upper(up(2.0 * mean + radius.value()), delta, &EMPIRICAL).up_to(range.width()))
}

/// The bound from the Rademacher average and the largest variance, both measured on the sample.
/// It beats [`from_average`] when every variance is small.
///
/// # Statement
/// With probability at least 1 − δ, D is at most [`from_expected_and_variance`] with
/// [`Average::expected_upper`] and [`variance::largest_upper`], each of the three at δ/3.
///
/// # Conditions
/// Those of [`from_average`], and `average` is that of `class`.
///
/// # Source
/// Bartlett, Bousquet and Mendelson (2005), Theorem 2.1; Philips (2005), Corollary 3.16.
///
/// # Errors
/// If the average is a Gaussian one, or has another number of rows than the class.
///
/// # Example
/// ```
/// # use rademacher_classes::{Range, Table};
/// # use rademacher_complexity::{averages, uniform};
/// # use rademacher_concentration::Delta;
/// let zero = Table::from_rows(1, &[0.0; 800], Range::UNIT)?;
/// let average = averages::rademacher(&zero, 8.try_into()?, 1)?;
/// let bound = uniform::from_average_and_variance(&zero, &average, Delta::new(0.05)?)?;
/// assert!((bound.value() - 0.030_91).abs() < 1e-5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn from_average_and_variance(
    class: &dyn Projection,
    average: &Average,
    delta: Delta,
) -> Result<Guarantee> {
    let (n, range, _) = average.rademacher_parts()?;
    check::length("rows in the class", n.get() as usize, class.rows())?;
    let third = delta.split(NonZeroU64::MIN.saturating_add(2));
    let (expected, variance) = (average.expected_upper(third)?, variance::largest_upper(class, third)?);
    let bound = from_expected_and_variance(n, range, expected.value(), variance.value(), third)?;
    Ok(Guarantee::upper(bound.value(), delta, &EMPIRICAL_VARIANCE).up_to(range.width()))
}

/// The bound from the expected Rademacher average R, or from any upper bound on it.
///
/// # Statement
/// With probability at least 1 − δ, D ≤ 2R + c sqrt(x/(2n)). If R has the absolute value inside,
/// this bounds sup |Pf − Pₙf|.
///
/// # Conditions
/// The sample is i.i.d., and neither the class nor R depends on it.
///
/// # Source
/// Philips (2005), Theorem 2.28, from Corollaries 3.8 and 3.20.
///
/// # Errors
/// If the average is negative or not finite.
///
/// # Example
/// ```
/// # use rademacher_complexity::uniform;
/// # use rademacher_concentration::{Delta, Range};
/// let bound = uniform::from_expected(100.try_into()?, Range::UNIT, 0.05, Delta::from_ln(-2.0)?)?;
/// assert!((bound.value() - 0.2).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn from_expected(n: NonZeroU64, range: Range, rademacher: f64, delta: Delta) -> Result<Guarantee> {
    let radius = Inequality::bounded_differences(range.width())?.radius(n, delta).value();
    Ok(Guarantee::upper(up(links::expected_deviation(rademacher)? + radius), delta, &EXPECTED)
        .up_to(range.width()))
}

/// The bound from the expected Rademacher average R and the largest variance v.
///
/// # Statement
/// With probability at least 1 − δ, D ≤ 2R + sqrt(2x (v + 4cR)/n) + c x/(3n). If R has the
/// absolute value inside, this bounds sup |Pf − Pₙf|.
///
/// # Conditions
/// The sample is i.i.d., and the class does not depend on it. R and v may be upper bounds.
///
/// # Source
/// Bartlett, Bousquet and Mendelson (2005), Theorem 2.1; Mendelson (2002), Theorem 2.1.
///
/// # Errors
/// If the average or the variance is negative or not finite.
///
/// # Example
/// ```
/// # use rademacher_complexity::uniform::from_expected_and_variance;
/// # use rademacher_concentration::{Delta, Range};
/// let bound = from_expected_and_variance(600.try_into()?, Range::UNIT, 0.01, 0.05, Delta::from_ln(-3.0)?)?;
/// assert!((bound.value() - 0.051_666_667).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn from_expected_and_variance(
    n: NonZeroU64,
    range: Range,
    rademacher: f64,
    variance: f64,
    delta: Delta,
) -> Result<Guarantee> {
    let (mean, variance) =
        (links::expected_deviation(rademacher)?, check::non_negative("the variance", variance)?);
    let bound = talagrand::upper(n, mean, variance, range.width(), delta);
    Ok(Guarantee::upper(bound, delta, &EXPECTED_VARIANCE).up_to(range.width()))
}

/// [`from_expected`], with the average bounded by chaining through `entropy`.
///
/// # Errors
/// None for a valid range; the result is that of [`from_expected`].
pub fn from_entropy(entropy: &Entropy, n: NonZeroU64, range: Range, delta: Delta) -> Result<Guarantee> {
    let radius = range.width() / 2.0;
    from_expected(n, range, Chain::new(entropy, n, radius)?.average(radius), delta)
}

/// [`from_expected`], with the average bounded through one L1 cover: R ≤ u + (c/2) sqrt(2 H(u)/n)
/// at the best u, where `ln_cover` is a bound H on the logarithm of the L1 covering number on
/// every sample. It is far sharper than Philips (2005), Theorem 2.22 to Corollary 2.24.
///
/// # Errors
/// None for a valid range; the result is that of [`from_expected`].
pub fn from_l1_cover(
    ln_cover: impl Fn(f64) -> f64,
    n: NonZeroU64,
    range: Range,
    delta: Delta,
) -> Result<Guarantee> {
    let radius = range.width() / 2.0;
    let through = |scale: f64| Some(scale + links::massart(n, ln_cover(scale), radius).ok()?);
    from_expected(n, range, scales(n, radius).filter_map(through).fold(radius, f64::min), delta)
}

/// [`from_expected`] for a 0/1 class of this VC dimension, with [`links::vc_average`]
/// (Philips 2005, Corollary 2.26).
///
/// # Errors
/// None; the result is that of [`from_expected`].
///
/// ```
/// # use rademacher_complexity::uniform;
/// # use rademacher_concentration::Delta;
/// let bound = uniform::from_vc_dimension(1_000.try_into()?, 1, Delta::new(0.05)?)?;
/// assert!((bound.value() - 0.156_25).abs() < 1e-5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn from_vc_dimension(n: NonZeroU64, dimension: u64, delta: Delta) -> Result<Guarantee> {
    from_expected(n, Range::UNIT, links::vc_average(n, dimension), delta)
}

/// [`from_entropy`] with all that `class` declares. It needs no sample.
///
/// # Errors
/// As [`Entropy::declared`].
pub fn from_class<X: ?Sized, C: Class<X> + ?Sized>(
    class: &C,
    n: NonZeroU64,
    delta: Delta,
) -> Result<Guarantee> {
    from_entropy(&Entropy::declared(class, n)?, n, class.values().range(), delta)
}

/// A bound on sup |Pf − Pₙf| for a class in which every Pf² is at most `second_moment`:
/// [`from_expected_and_variance`] with [`Chain::local_rademacher`] (Mendelson 2002, Theorem 2.7).
///
/// # Errors
/// If `second_moment` is negative or not finite.
pub fn from_local_entropy_abs(
    entropy: &Entropy,
    n: NonZeroU64,
    range: Range,
    second_moment: f64,
    delta: Delta,
) -> Result<Guarantee> {
    check::non_negative("the second moment", second_moment)?;
    let average = Chain::new(&entropy.symmetric(), n, range.magnitude())?.local_rademacher(second_moment);
    from_expected_and_variance(n, range, average, second_moment, delta)
}

/// A bound on the risk of every hypothesis that makes no error on the sample.
///
/// # Statement
/// With probability at least 1 − δ, each has risk at most max(8/n, (2/n) log₂(2 Φ/δ)), where Φ is
/// the Sauer–Shelah count for 2n points.
///
/// # Conditions
/// The sample is i.i.d., and the class has this VC dimension and was fixed before it.
///
/// # Source
/// Blumer, Ehrenfeucht, Haussler and Warmuth (1989), JACM 36; for Mendelson (2002), Theorem 5.1.
///
/// # Example
/// ```
/// # use rademacher_complexity::uniform::consistent_risk;
/// # use rademacher_concentration::Delta;
/// let bound = consistent_risk(1_000_000.try_into()?, 10, Delta::new(0.05)?);
/// assert!((bound.value() - 0.000_385_7).abs() < 1e-7);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn consistent_risk(n: NonZeroU64, dimension: u64, delta: Delta) -> Guarantee {
    let ln_patterns = n.get().checked_mul(2).map_or(f64::INFINITY, |points| ln_sauer_sum(points, dimension));
    let bits = 1.0 + (ln_patterns + delta.ln_inverse()) / LN_2;
    Guarantee::upper(up(2.0 * bits.max(4.0) / n.get() as f64), delta, &CONSISTENT).within(Range::UNIT)
}

/// The Glivenko–Cantelli sample size: the least `n` at which `bound` is below `deviation`. The
/// result has been checked, so it is valid even for a bound that does not fall steadily.
///
/// # Errors
/// Unless `deviation` is above 0, if `bound` fails, or if no `n` up to 2⁵³ is enough.
///
/// ```
/// # use rademacher_complexity::uniform;
/// # use rademacher_concentration::Delta;
/// let delta = Delta::new(0.05)?;
/// let n = uniform::sample_size(0.156_26, |n| uniform::from_vc_dimension(n, 1, delta))?;
/// assert_eq!(n.get(), 1_000);
/// # Ok::<(), rademacher_complexity::Error>(())
/// ```
pub fn sample_size(
    deviation: f64,
    mut bound: impl FnMut(NonZeroU64) -> Result<Guarantee>,
) -> Result<NonZeroU64> {
    check::positive("the deviation", deviation)?;
    let mut failure = None;
    let found = least_sample_size(|n| match bound(n) {
        Ok(bound) => bound.value() < deviation,
        Err(error) => {
            failure.get_or_insert(error);
            true
        }
    });
    failure.map_or(found, Err)
}
