//! Inequalities between the measures of complexity. None can fail, so each is a plain number,
//! rounded to its safe side. For chaining see [`Chain`].
//!
//! Averages are divided by n. A norm is sqrt((1/n) Σ fᵢ²).

use std::f64::consts::{E, FRAC_2_PI, LN_2, TAU};
use std::num::NonZeroU64;

use rademacher_classes::{Bracket, ln_sauer_sum};
use rademacher_concentration::check;
use rademacher_concentration::round::{down, up};

use crate::Result;
use crate::entropy::{Chain, Entropy};

/// Massart's bound, `radius` sqrt(2 `ln_count`/n), on the Rademacher and the Gaussian average of a
/// finite class whose members lie within `radius` of any one vector, in norm. Half the width of
/// the range always serves (Philips 2005, Corollary A.4).
///
/// # Errors
/// If an argument is negative or not finite.
///
/// ```
/// # use rademacher_complexity::links::massart;
/// assert!((massart(100.try_into()?, 2.0, 0.5)? - 0.1).abs() < 1e-15);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn massart(n: NonZeroU64, ln_count: f64, radius: f64) -> Result<f64> {
    let ln_count = check::non_negative("the logarithm of the count", ln_count)?;
    Ok(up(check::non_negative("the radius", radius)? * (2.0 * ln_count / n.get() as f64).sqrt()))
}

/// [`massart`] with the absolute value inside: the count is doubled, and `norm` is measured from 0.
///
/// # Errors
/// If an argument is negative or not finite.
pub fn massart_abs(n: NonZeroU64, ln_count: f64, norm: f64) -> Result<f64> {
    massart(n, check::non_negative("the logarithm of the count", ln_count)? + LN_2, norm)
}

/// A bound on the Rademacher or Gaussian average of a class after each coordinate has passed
/// through a `lipschitz`-Lipschitz map: `lipschitz` times its `average` (Philips 2005, Theorem A.2).
/// It holds for averages, not for single draws.
///
/// # Errors
/// If an argument is negative or not finite.
pub fn contraction(average: f64, lipschitz: f64) -> Result<f64> {
    Ok(up(check::non_negative("the average", average)?
        * check::non_negative("the Lipschitz constant", lipschitz)?))
}

/// [`contraction`] with the absolute value inside, for maps that send 0 to 0. It costs a factor of 2.
///
/// # Errors
/// If an argument is negative or not finite.
pub fn contraction_abs(average_abs: f64, lipschitz: f64) -> Result<f64> {
    Ok(2.0 * contraction(average_abs, lipschitz)?)
}

/// Brackets the Rademacher average with the absolute value inside, from the one without and the
/// norm of any one member: it lies between R and 2R + `norm`/√n.
///
/// # Errors
/// If an argument is negative or not finite.
pub fn absolute_from_plain(n: NonZeroU64, rademacher: f64, norm: f64) -> Result<Bracket> {
    let single = check::non_negative("the norm", norm)? / (n.get() as f64).sqrt();
    Ok(Bracket {
        lower: check::non_negative("the average", rademacher)?,
        upper: up(2.0 * rademacher + single),
    })
}

/// Brackets the Gaussian average between sqrt(2/π) and sqrt(2 ln 2n) times the Rademacher one,
/// with or without the absolute value (Philips 2005, Theorem A.1).
///
/// # Errors
/// If the average is negative or not finite.
pub fn gaussian_from_rademacher(n: NonZeroU64, rademacher: f64) -> Result<Bracket> {
    let average = check::non_negative("the average", rademacher)?;
    let (least, most) = (FRAC_2_PI.sqrt(), (2.0 * libm::log(2.0 * n.get() as f64)).sqrt());
    Ok(Bracket { lower: down(average * least), upper: up(average * most) })
}

/// Sudakov's lower bound, `separation` sqrt(`ln_count`/(2π ln(2) n)), on the Gaussian average of a
/// class with so many members that are pairwise `separation` or more apart in norm (Philips 2005,
/// Theorem A.5). It is not a bound on the Rademacher average.
///
/// # Errors
/// If an argument is negative or not finite.
pub fn sudakov(n: NonZeroU64, ln_count: f64, separation: f64) -> Result<f64> {
    let ln_count = check::non_negative("the logarithm of the count", ln_count)?;
    Ok(down(
        check::non_negative("the separation", separation)?
            * (ln_count / (TAU * LN_2 * n.get() as f64)).sqrt(),
    ))
}

/// Haussler's (1995) bound, ln(e (d + 1) (2e/`scale`^p)^d), on the logarithm of the Lp packing
/// number of a 0/1 class of VC dimension d, under any measure (Philips 2005, Theorem 2.25). It
/// bounds the covering number too.
///
/// # Errors
/// Unless `p` is at least 1 and `scale` is above 0.
///
/// ```
/// # use rademacher_complexity::links::haussler;
/// assert!((haussler(1, 1.0, 0.5)? - (2.0 + 8_f64.ln())).abs() < 1e-13);
/// # Ok::<(), rademacher_complexity::Error>(())
/// ```
pub fn haussler(dimension: u64, p: f64, scale: f64) -> Result<f64> {
    check::parameter("p", p, p >= 1.0, "finite and at least 1")?;
    let d = dimension as f64;
    let single = check::positive("the scale", scale)? > 1.0 || dimension == 0;
    Ok(if single { 0.0 } else { up(1.0 + libm::log1p(d) + d * (libm::log(2.0 * E) - p * libm::log(scale))) })
}

/// A bound on the Rademacher and the Gaussian average of a 0/1 class of VC dimension d on any `n`
/// points: the better of Massart's bound on the Sauer–Shelah count and chaining on Haussler's
/// bound. It is below 2.5 sqrt(d/n) (Philips 2005, Theorem 2.30), and it holds for the convex hull
/// of the class too.
///
/// ```
/// # use rademacher_complexity::links::vc_average;
/// assert!((vc_average(1_000.try_into()?, 1) - (1_001_f64.ln() / 2_000.0).sqrt()).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub fn vc_average(n: NonZeroU64, dimension: u64) -> f64 {
    vc_chain(n, dimension, 0.0, 0.5)
}

/// [`vc_average`] with the absolute value inside. For d ≥ 1 it is below 6 sqrt(d/n).
#[must_use]
pub fn vc_average_abs(n: NonZeroU64, dimension: u64) -> f64 {
    let by_plain = absolute_from_plain(n, vc_average(n, dimension), 1.0).map_or(1.0, |bracket| bracket.upper);
    vc_chain(n, dimension, LN_2, 1.0).min(by_plain)
}

fn vc_chain(n: NonZeroU64, dimension: u64, extra: f64, radius: f64) -> f64 {
    let (haussler, sauer) = (Entropy::vc(dimension), ln_sauer_sum(n.get(), dimension));
    let entropy = Entropy::packing(|scale| haussler.at(scale).min(sauer) + extra);
    Chain::new(&entropy, n, radius).map_or(radius, |chain| chain.average(radius))
}

/// Symmetrization in expectation: E sup (Pf − Pₙf) is at most twice the expected Rademacher
/// average, and likewise with absolute values on both sides (Philips 2005, Corollary 3.20).
///
/// # Errors
/// If the average is negative or not finite.
pub fn expected_deviation(expected_rademacher: f64) -> Result<f64> {
    Ok(2.0 * check::non_negative("the average", expected_rademacher)?)
}

/// Symmetrization in probability: the factor F = 2/(1 − 4 `variance`/(n t²)) with
/// P(sup |Pf − Pₙf| ≥ t) ≤ F P(sup |(1/n) Σ εᵢ f(Xᵢ)| ≥ t/4), at t = `deviation`. It is at most 4
/// once n ≥ 8 `variance`/t², and infinite where the argument gives nothing (Philips 2005,
/// Theorems 3.17 and 3.18 and Corollary 3.19).
///
/// # Errors
/// Unless `variance` is at least 0 and `deviation` is above 0.
pub fn symmetrization_factor(n: NonZeroU64, variance: f64, deviation: f64) -> Result<f64> {
    let t = check::positive("the deviation", deviation)?;
    let lost = up(4.0 * check::non_negative("the variance", variance)? / t / t / n.get() as f64);
    Ok(if lost < 1.0 { up(2.0 / (1.0 - lost)) } else { f64::INFINITY })
}
