//! Bentkus's comparison of a sum of values between 0 and 1 with a binomial count.

use std::num::NonZeroU64;

use crate::{Delta, Guarantee, IID, Range, Result, Theorem, binomial, check};

pub(crate) const BENTKUS: Theorem = Theorem {
    name: "bentkus",
    source: "Bentkus (2004), Theorem 1.2",
    assumptions: &[IID, "the values lie between 0 and 1"],
};

/// An upper bound on ln P(S ≤ `sum`), for a sum S of `n` independent values between 0 and 1
/// whose means average `mean`: it is 1 + ln P(Bin(n, mean) ≤ ⌈sum⌉), or 0 if that is less.
///
/// # Errors
/// Unless `0 ≤ sum ≤ n ≤` [`binomial::MAX_TRIALS`] and `0 ≤ mean ≤ 1`.
pub fn ln_cdf(n: NonZeroU64, sum: f64, mean: f64) -> Result<f64> {
    Ok((1.0 + binomial::round_ln_up(binomial::ln_cdf(n.get(), count(n, sum)?, mean)?)).min(0.0))
}

/// An upper limit for the mean of values between 0 and 1, from their sum.
///
/// # Statement
/// With probability at least 1 − δ, the mean is at most the Clopper–Pearson limit for ⌈sum⌉
/// events at level δ/e.
///
/// # Conditions
/// The values are independent, and `n` was fixed before any was seen.
///
/// # Source
/// Bentkus (2004), Annals of Probability 32, Theorem 1.2.
///
/// # Errors
/// Unless `0 ≤ sum ≤ n ≤` [`binomial::MAX_TRIALS`].
///
/// # Example
/// ```
/// # use rademacher_concentration::{Delta, bentkus};
/// let limit = bentkus::mean_upper(100.try_into()?, 4.5, Delta::new(0.05)?)?;
/// assert!((limit.value() - 0.117_301_247_7).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn mean_upper(n: NonZeroU64, sum: f64, delta: Delta) -> Result<Guarantee> {
    let limit = binomial::clopper_pearson_upper(n, count(n, sum)?, delta.split_ln(1.0))?;
    Ok(Guarantee::upper(limit.value(), delta, &BENTKUS).within(Range::UNIT))
}

fn count(n: NonZeroU64, sum: f64) -> Result<u64> {
    let holds = (0.0..=n.get() as f64).contains(&sum);
    Ok(check::parameter("the sum", sum, holds, "between 0 and the number of values")?.ceil() as u64)
}
