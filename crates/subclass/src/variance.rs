//! Faster tails from a small variance (Philips 2005, section 4.3.5).
//!
//! F_t is the set of members with P f² ≤ t, and `average_abs` bounds its expected Rademacher average
//! with the absolute value inside. Both depend on the distribution, so these results serve
//! simulations on a known population. Functions lie between −1 and 1 unless a magnitude is given.

use std::num::NonZeroU64;

use rademacher_concentration::{Delta, Guarantee, IID, Inequality, Result, Theorem, check, round};

const SQUARES: Theorem = Theorem {
    name: "small-variance-squares",
    source: "Philips (2005), Theorem 4.14; Bartlett, Bousquet and Mendelson (2005), Corollary 2.2",
    assumptions: &[IID, "the members have at most the stated mean square, magnitude and expected average"],
};

/// A bound on the probability that some member has a mean of at most t on the sample and at least 2t
/// in truth, for a star-shaped class with P f² ≤ `bernstein` P f.
///
/// Inequality (4.31), corrected, reduces this to a deviation of t over the members with
/// P f² ≤ 2 `bernstein` t, whose average is `average_abs`. Talagrand's inequality bounds that.
///
/// # Errors
/// Unless t and `bernstein` are above 0 and the average is at least 0.
pub fn ratio_tail(n: NonZeroU64, t: f64, bernstein: f64, average_abs: f64) -> Result<f64> {
    let variance = 2.0 * check::positive("the Bernstein constant", bernstein)? * check::positive("t", t)?;
    let mean = 2.0 * check::non_negative("the average", average_abs)?;
    let ln_tail =
        Inequality::talagrand_above(mean, variance, 2.0)?.ln_tail(n, round::down(t - mean).max(0.0))?;
    Ok(round::up(libm::exp(ln_tail)).min(1.0))
}

/// Theorem 4.13: `|(1/n) Σ εᵢ f(Xᵢ)|` reaches t/4 on F_t with probability at most exp(−9nt/608).
///
/// # Errors
/// Unless `0 ≤ average_abs ≤ t/16`.
///
/// ```
/// let tail = rademacher_subclass::variance::process_tail(6_080.try_into()?, 0.1, 0.006)?;
/// assert!((tail.ln() + 9.0).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn process_tail(n: NonZeroU64, t: f64, average_abs: f64) -> Result<f64> {
    Ok(decay(9.0 / 608.0 * mass(n, t, average_abs)?))
}

/// Corollary 4.15: except with probability exp(−3nt/128) + exp(−3nt/88), the average of F_t on the
/// sample is at most t/8 and every member has a mean square of at most 2t there.
///
/// # Errors
/// Unless `0 ≤ average_abs ≤ t/16`.
pub fn large_projection_tail(n: NonZeroU64, t: f64, average_abs: f64) -> Result<f64> {
    let mass = mass(n, t, average_abs)?;
    Ok((decay(3.0 / 128.0 * mass) + decay(3.0 / 88.0 * mass)).min(1.0))
}

/// The largest mean square on the sample over F_t.
///
/// # Statement
/// If t ≥ 10 b `average_abs` + 11 b² ln(1/δ)/n, then with probability at least 1 − δ every member of
/// F_t has a mean square of at most 2t on the sample. Here b is the `magnitude`.
///
/// # Conditions
/// The examples are i.i.d., and the class and t were fixed in advance.
///
/// # Source
/// Philips (2005), Theorem 4.14, after Bartlett, Bousquet and Mendelson (2005), Corollary 2.2.
///
/// # Errors
/// If t is too small for the condition, the average is negative or the magnitude is not above 0.
///
/// # Example
/// ```
/// # use rademacher_concentration::Delta;
/// # use rademacher_subclass::variance::mean_square;
/// let (n, delta) = (1_000.try_into()?, Delta::new(0.05)?);
/// assert_eq!(mean_square(n, 0.133, 0.01, 1.0, delta)?.value(), 0.266);
/// assert!(mean_square(n, 0.132, 0.01, 1.0, delta).is_err());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn mean_square(
    n: NonZeroU64,
    t: f64,
    average_abs: f64,
    magnitude: f64,
    delta: Delta,
) -> Result<Guarantee> {
    let b = check::positive("the magnitude", magnitude)?;
    let average = check::non_negative("the average", average_abs)?;
    let least = round::up(10.0 * b * average + 11.0 * b * b * delta.ln_inverse() / n.get() as f64);
    check::parameter("t", t, t >= least, "at least 10 b average + 11 b^2 ln(1/delta)/n")?;
    Ok(Guarantee::upper(2.0 * t, delta, &SQUARES))
}

/// n t, if the average is small enough.
fn mass(n: NonZeroU64, t: f64, average_abs: f64) -> Result<f64> {
    let holds = (0.0..=check::positive("t", t)? / 16.0).contains(&average_abs);
    check::parameter("the average", average_abs, holds, "between 0 and t/16").map(|_| n.get() as f64 * t)
}

fn decay(exponent: f64) -> f64 {
    round::up(libm::exp(-round::down(exponent))).min(1.0)
}
