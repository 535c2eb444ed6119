//! The relative entropy of two coins, its inverses, and the confidence limits they give.

use std::num::NonZeroU64;

use crate::binomial::deviance;
use crate::{Delta, Guarantee, IID, Range, Result, Theorem, check, search};

pub(crate) const KL: Theorem = Theorem {
    name: "hoeffding-kl",
    source: "Hoeffding (1963), Theorem 1",
    assumptions: &[IID, "the values lie between 0 and 1"],
};

/// kl(q, p) = q ln(q/p) + (1 − q) ln((1 − q)/(1 − p)), accurate also where `q` is close to `p`.
///
/// # Errors
/// Unless both lie between 0 and 1.
pub fn divergence(q: f64, p: f64) -> Result<f64> {
    Ok(divergence_at(check::probability("q", q)?, check::probability("p", p)?, q - p))
}

/// kl(q, p), given `gap = q − p`.
pub(crate) fn divergence_at(q: f64, p: f64, gap: f64) -> f64 {
    let term = |x: f64, mean: f64, gap: f64| if x <= 0.0 { mean } else { deviance(x, mean, gap) };
    term(q, p, gap) + term((1.0 - p) - gap, 1.0 - p, -gap)
}

/// The largest `p` with kl(`q`, p) ≤ `level`, rounded up.
///
/// # Errors
/// Unless `0 ≤ q ≤ 1` and `level` is finite and at least 0.
///
/// ```
/// # use rademacher_concentration::kl;
/// assert!((kl::inverse_upper(0.1, 0.05)? - 0.220_078_601_106_925).abs() < 1e-14);
/// # Ok::<(), rademacher_concentration::Error>(())
/// ```
pub fn inverse_upper(q: f64, level: f64) -> Result<f64> {
    inverse(q, level, 1.0)
}

/// The least `p` with kl(`q`, p) ≤ `level`, rounded down. Small values keep their relative accuracy.
///
/// # Errors
/// Unless `0 ≤ q ≤ 1` and `level` is finite and at least 0.
pub fn inverse_lower(q: f64, level: f64) -> Result<f64> {
    inverse(q, level, 0.0)
}

fn inverse(q: f64, level: f64, end: f64) -> Result<f64> {
    check::probability("the sample mean", q)?;
    if check::non_negative("the relative entropy", level)? == 0.0 {
        return Ok(q);
    }
    let level = level * (1.0 + 32.0 * f64::EPSILON);
    let excess = |p: f64| divergence_at(q, p, q - p) - level;
    // kl is convex in the log odds of p, so Newton's method converges there from any start.
    let (side, mut p) = (2.0 * end - 1.0, q);
    let mut step = side * (2.0 * level / (q * (1.0 - q))).sqrt().min(2.0);
    for _ in 0..12 {
        let odds = p * libm::exp(step);
        p = odds / (1.0 - p + odds);
        if step * step <= 1e-15 * (p - q).abs() {
            let nudged = p * (1.0 + side * 8.0 * f64::EPSILON);
            if nudged <= 1.0 && side * (nudged - q) > 0.0 && excess(nudged) >= 0.0 {
                return Ok(nudged);
            }
        }
        step = excess(p) / (q - p);
        if !step.is_finite() {
            break;
        }
    }
    Ok(search::bisect(end, q, |p| excess(p) >= 0.0))
}

/// An upper limit for the mean of values between 0 and 1, from their sample mean.
///
/// # Statement
/// With probability at least 1 − δ, the mean is at most the largest `p` with
/// kl(sample mean, p) ≤ ln(1/δ)/n.
///
/// # Conditions
/// The values are independent, and `n` was fixed before any was seen.
///
/// # Source
/// Hoeffding (1963), JASA 58, Theorem 1.
///
/// # Errors
/// Unless `0 ≤ sample_mean ≤ 1`.
///
/// # Example
/// ```
/// # use rademacher_concentration::{Delta, kl};
/// let limit = kl::mean_upper(25.try_into()?, 0.0, Delta::new(0.05)?)?;
/// assert!((limit.value() - 0.112_928_145).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn mean_upper(n: NonZeroU64, sample_mean: f64, delta: Delta) -> Result<Guarantee> {
    let limit = inverse_upper(sample_mean, delta.ln_inverse() / n.get() as f64)?;
    Ok(Guarantee::upper(limit, delta, &KL).within(Range::UNIT))
}

/// The lower limit that mirrors [`mean_upper`], under the same conditions.
///
/// # Errors
/// Unless `0 ≤ sample_mean ≤ 1`.
///
/// # Example
/// ```
/// # use rademacher_concentration::{Delta, kl};
/// let limit = kl::mean_lower(25.try_into()?, 1.0, Delta::new(0.05)?)?;
/// assert!((limit.value() - 0.887_071_855).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn mean_lower(n: NonZeroU64, sample_mean: f64, delta: Delta) -> Result<Guarantee> {
    let limit = inverse_lower(sample_mean, delta.ln_inverse() / n.get() as f64)?;
    Ok(Guarantee::lower(limit, delta, &KL).within(Range::UNIT))
}
