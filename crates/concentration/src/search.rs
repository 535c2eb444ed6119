//! Root searches that return the safe end of their bracket.

/// Narrows a bracket to two neighbouring floats and returns the one where `holds` is true.
///
/// `holds` is taken to be true at `safe` and false at `other`; neither end is evaluated, and
/// either may be the larger. The result is `safe` or a point where `holds` returned true, so it
/// is valid even if `holds` is not monotone. It takes at most 64 steps at any scale.
///
/// ```
/// # use rademacher_concentration::search::bisect;
/// assert_eq!(bisect(2.0, 0.0, |x| x * x >= 2.0), std::f64::consts::SQRT_2);
/// ```
pub fn bisect(safe: f64, other: f64, mut holds: impl FnMut(f64) -> bool) -> f64 {
    let (mut safe, mut other) = (rank(safe), rank(other));
    while safe.abs_diff(other) > 1 {
        let middle = safe.midpoint(other);
        *(if holds(unrank(middle)) { &mut safe } else { &mut other }) = middle;
    }
    unrank(safe)
}

/// The place of a float among all floats: neighbours have neighbouring ranks.
#[inline(always)]
pub(crate) fn rank(value: f64) -> i64 {
    let bits = value.to_bits() as i64;
    bits ^ ((bits >> 63) & i64::MAX)
}

/// The float with this [`rank`].
pub(crate) fn unrank(place: i64) -> f64 {
    f64::from_bits(rank(f64::from_bits(place as u64)) as u64)
}

/// The least integer from `low` to `high` where `holds` is true, if it is true from some point on.
///
/// The steps double from `low`, so a small answer is found quickly however large `high` is. The
/// result is always a point where `holds` returned true.
///
/// ```
/// # use rademacher_concentration::search::least;
/// assert_eq!(least(1, u64::MAX, |n| n >= 1_000), Some(1_000));
/// assert_eq!(least(1, 999, |n| n >= 1_000), None);
/// ```
pub fn least(mut low: u64, high: u64, mut holds: impl FnMut(u64) -> bool) -> Option<u64> {
    if low > high {
        return None;
    }
    let (mut found, mut step) = (low, 1_u64);
    while !holds(found) {
        if found == high {
            return None;
        }
        low = found + 1;
        found = found.saturating_add(step).min(high);
        step = step.saturating_mul(2);
    }
    while low < found {
        let middle = low.midpoint(found);
        if holds(middle) { found = middle } else { low = middle + 1 }
    }
    Some(found)
}
