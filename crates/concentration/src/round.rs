//! Outward rounding of a formula that was evaluated in plain floats.

/// Moves a value up by 16 ε of its size, which covers 32 roundings in a formula with no
/// cancellation. NaN becomes infinity, the upper bound that says nothing.
///
/// ```
/// # use rademacher_concentration::round;
/// assert!(round::up(1.0 / 3.0) * 3.0 > 1.0);
/// assert_eq!(round::up(f64::NAN), f64::INFINITY);
/// ```
#[must_use]
#[inline]
pub fn up(value: f64) -> f64 {
    if value.is_nan() { f64::INFINITY } else { value * (1.0 + (16.0 * f64::EPSILON).copysign(value)) }
}

/// Moves a value down as [`up`] moves it up. NaN becomes minus infinity.
#[must_use]
#[inline]
pub fn down(value: f64) -> f64 {
    -up(-value)
}
