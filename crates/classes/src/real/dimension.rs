//! Fat-shattering dimensions of smooth functions and of functions of bounded variation.

use rademacher_concentration::check;

use crate::{Range, Result};

/// An upper bound on the fat-shattering dimension, with a margin of `scale` on each side, of the
/// functions with `|g(s) − g(t)| ≤ constant · ‖s − t‖^exponent` on the unit ball of `dimension`
/// dimensions: `(1 + 2 (constant / (2 scale))^(1/exponent))^dimension`, as a whole number that may
/// be infinite.
///
/// # Source
/// Mendelson (2002), Example 5.7, whose printed bound lacks the 1 that the constants need.
///
/// # Errors
/// Unless every argument is above 0.
///
/// ```
/// # use rademacher_classes::real::hoelder_fat_dimension;
/// assert_eq!(hoelder_fat_dimension(1.0, 1.0, 2, 0.125)?, 81.0);
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
pub fn hoelder_fat_dimension(constant: f64, exponent: f64, dimension: u32, scale: f64) -> Result<f64> {
    check::positive("the Hoelder constant", constant)?;
    check::positive("the Hoelder exponent", exponent)?;
    check::positive("the dimension", dimension.into())?;
    check::positive("the scale", scale)?;
    let across = 1.0 + 2.0 * libm::pow(constant / (2.0 * scale), 1.0 / exponent);
    Ok(whole(libm::pow(across, dimension.into())))
}

/// The fat-shattering dimension, with a margin of `scale` on each side, of the functions on a line
/// with `Σ |g(tᵢ) − g(tᵢ₋₁)|^alpha ≤ variation` along every increasing sequence:
/// `floor(variation / (2 scale)^alpha) + 1`, which may be infinite.
///
/// # Source
/// Mendelson (2002), Example 5.9.
///
/// # Errors
/// Unless `alpha` is at least 1, the variation at least 0 and the scale above 0.
///
/// ```
/// # use rademacher_classes::real::variation_fat_dimension;
/// assert_eq!(variation_fat_dimension(1.0, 2.0, 0.125)?, 17.0);
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
pub fn variation_fat_dimension(variation: f64, alpha: f64, scale: f64) -> Result<f64> {
    check_variation(variation, alpha)?;
    check::positive("the scale", scale)?;
    let jumps = if variation > 0.0 { variation / libm::pow(2.0 * scale, alpha) } else { 0.0 };
    Ok(whole(jumps) + 1.0)
}

pub(super) fn check_variation(variation: f64, alpha: f64) -> Result<()> {
    check::non_negative("the variation", variation)?;
    check::parameter("alpha", alpha, alpha >= 1.0, "finite and at least 1").map(drop)
}

/// The whole part of a bound, which rounding must not push below an integer that it equals.
fn whole(bound: f64) -> f64 {
    (bound * (1.0 + 1e-12)).floor()
}

/// The whole part of a bound, if it fits.
pub(super) fn count(bound: f64) -> Option<u64> {
    (bound < 1e19).then(|| whole(bound) as u64)
}

/// The dimension from `bound`, or 0 if the range has no room for the margin.
pub(super) fn within_range(range: Range, scale: f64, bound: impl FnOnce() -> Option<u64>) -> Option<u64> {
    check::positive("the scale", scale).ok()?;
    if count(range.width() / (2.0 * scale)) == Some(0) { Some(0) } else { bound() }
}
