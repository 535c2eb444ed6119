//! Plain sums over slices, added in order, that every crate of the stack shares.

/// The mean of `values`, which is NaN if there are none.
#[inline]
#[must_use]
pub fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

/// Σ `left`ᵢ `right`ᵢ, over the length of the shorter.
#[inline]
#[must_use]
pub fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}

/// Σ (`values`ᵢ − `centre`)².
#[inline]
#[must_use]
pub fn squares_about(values: &[f64], centre: f64) -> f64 {
    values.iter().map(|value| (value - centre) * (value - centre)).sum()
}
