//! Statements of Philips (2005) that fail as printed, each beside the version that holds.

use approx::assert_relative_eq;
use rademacher_concentration::{Inequality, Result};

use crate::laws::{Law, size};

#[test]
fn printed_bennett_is_trivial_for_large_samples() -> Result<()> {
    let (n, variance, t) = (1_000.0, 0.0099, 0.02);
    let u: f64 = t / (n * variance);
    let printed = 2.0 * f64::exp(-n * variance * ((1.0 + u) * u.ln_1p() - u));
    let corrected = 2.0 * Inequality::bennett(variance, 1.0)?.ln_tail(size(1_000), t)?.exp();
    let exact = Law::sample_mean(&[0.99, 0.01], 1_000).chance(|mean| mean > 0.0299);
    assert_relative_eq!(printed, 1.99996, max_relative = 1e-5);
    assert_relative_eq!(corrected, 4.30e-6, max_relative = 2e-3);
    assert_relative_eq!(exact, 2.06e-7, max_relative = 2e-3);
    Ok(())
}

#[test]
fn printed_corollary_3_9_lacks_a_factor_of_two() -> Result<()> {
    let law = Law::of(&[0.5, 0.5], 2, |bits| f64::from(bits[0] == bits[1]));
    let exact = law.above().chance(|z| z.abs() >= 0.5);
    let one_side = Inequality::rademacher_process(1.0, 1.0)?.ln_tail(size(2), 0.5)?.exp();
    assert_relative_eq!(one_side, f64::exp(-0.25), max_relative = 1e-13);
    assert!(one_side < exact && exact <= 2.0 * one_side);
    Ok(())
}

#[test]
fn printed_theorem_3_10_needs_independence() -> Result<()> {
    // All 36 coordinates are one fair bit, and Z is their sum over 6.
    let law = Law::of(&[0.5, 0.5], 1, |bit| 36.0 * bit[0] as f64 / 6.0);
    let claimed = Inequality::convex_lipschitz_median(6.0)?.ln_tail(size(36), 3.0)?.exp();
    assert_relative_eq!(claimed, 0.4216, max_relative = 1e-4);
    for median in [0.0, 3.0, 6.0] {
        assert!(law.chance(|z| (z - median).abs() >= 3.0) > claimed);
    }
    Ok(())
}

#[test]
fn printed_theorem_3_13_is_below_a_binomial_tail() -> Result<()> {
    let exact = Law::sample_mean(&[0.9, 0.1], 200).chance(|mean| mean > 0.199);
    let printed = f64::exp(-400.0 / (20.0 + 40.0 / 3.0));
    let corrected = Inequality::self_bounding_above(20.0)?.ln_tail(size(1), 20.0)?.exp();
    assert_relative_eq!(exact, 1.70e-5, max_relative = 1e-3);
    assert!(printed < exact && exact < corrected && corrected < 5.54e-4);
    Ok(())
}
