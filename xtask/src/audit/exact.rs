//! Expectations under a binomial law, by direct summation and with none of the code under audit.

use std::num::NonZeroU64;

/// P(Bin(n, p) = k) for every k, with 0 < p ≤ 1.
fn masses(n: NonZeroU64, p: f64) -> impl Iterator<Item = f64> {
    let (n, ln_factorial) = (n.get(), |k: u64| libm::lgamma(k as f64 + 1.0));
    (0..=n).map(move |k| {
        let failures = if k == n { 0.0 } else { (n - k) as f64 * libm::log1p(-p) };
        libm::exp(
            ln_factorial(n) - ln_factorial(k) - ln_factorial(n - k) + k as f64 * libm::log(p) + failures,
        )
    })
}

/// E max(0, p − the share of `n` rows that fall in a cell of probability `p`).
pub(super) fn shortfall(n: NonZeroU64, p: f64) -> f64 {
    masses(n, p).enumerate().map(|(k, mass)| mass * (p - k as f64 / n.get() as f64).max(0.0)).sum()
}

/// E |the sum of fair signs on the rows that fall in a cell of probability `p`|, over `n`.
pub(super) fn imbalance(n: NonZeroU64, p: f64) -> f64 {
    // A step moves a walk outward on average only if the walk stands at 0.
    let (mut total, mut distance, mut at_zero) = (0.0, 0.0, 1.0);
    for (steps, mass) in masses(n, p).enumerate() {
        total += mass * distance;
        if steps % 2 == 0 {
            distance += at_zero;
            at_zero *= (steps + 1) as f64 / (steps + 2) as f64;
        }
    }
    total / n.get() as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expectations_match_sums_by_hand() -> anyhow::Result<()> {
        assert!((shortfall(2.try_into()?, 0.5) - 0.125).abs() < 1e-14);
        assert!((imbalance(3.try_into()?, 1.0) - 0.5).abs() < 1e-14);
        assert!((imbalance(2.try_into()?, 0.5) - 0.375).abs() < 1e-14);
        Ok(())
    }
}
