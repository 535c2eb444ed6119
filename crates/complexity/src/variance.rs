//! The largest variance in a class.

use rademacher_classes::{Column, Finite, Projection, Values};
use rademacher_concentration::{Delta, Guarantee, IID, Theorem, check, kl, round};
use rayon::prelude::*;

use crate::Result;
use crate::averages::{Centring, FIXED_CLASS};
use crate::listed::MAX_VALUES;

const LARGEST_VARIANCE: Theorem = Theorem {
    name: "largest-variance",
    source: "Hoeffding (1963), section 5a",
    assumptions: &[IID, FIXED_CLASS],
};

/// An upper bound on sup (1/n) Σ (f(xᵢ) − mean of f)² on this sample. It is exact, up to rounding,
/// for a table, for a two-valued class that can be listed, and for any listed class of moderate size.
#[must_use]
pub fn largest(class: &dyn Projection) -> f64 {
    let range = class.values().range();
    let Some(share) = class.as_finite().and_then(|listed| largest_share(listed, class.values())) else {
        let [middle, near] = Centring::candidates(class);
        return round::up(middle.norm.min(near.norm).powi(2));
    };
    let slack = 8.0 * f64::EPSILON * (1.0 + range.magnitude() / range.width());
    round::up(range.width().powi(2) * (share + slack).min(0.25))
}

/// The largest variance, in units of the squared width.
fn largest_share(class: &dyn Finite, values: Values) -> Option<f64> {
    let (rows, range) = (class.rows() as f64, values.range());
    // Halved, so that the terms stay inside the grid of exact sums whatever the rounding.
    let half = |value: f64| 0.5 * (value - range.low()) / range.width();
    let of = |column: &Column| {
        let mean = column.sum(half).get() / rows;
        4.0 * column.sum(|value| (half(value) - mean).powi(2)).get() / rows
    };
    let shares: Vec<f64> = if let Some(table) = class.as_table() {
        table.columns().par_iter().map(of).collect()
    } else if values.are_two() {
        let mut sums = vec![0.0; class.members()];
        class.sums(&vec![1.0; class.rows()], &mut sums);
        let share = |sum: f64| (2.0 * half(sum / rows) * rows).round() / rows;
        sums.into_iter().map(share).map(|share| share * (1.0 - share)).collect()
    } else if (class.members() as u64).saturating_mul(class.rows() as u64) <= MAX_VALUES {
        (0..class.members()).into_par_iter().map(|index| of(&crate::listed::member(class, index))).collect()
    } else {
        return None;
    };
    shares.into_iter().reduce(f64::max)
}

/// An upper bound on the largest true variance in a class.
///
/// # Statement
/// With probability at least 1 − δ, every variance is at most (c²/2) p, where c is the width of
/// the range and p is the largest number with kl(2V/c², p) ≤ ln(1/δ)/⌊n/2⌋. V is [`largest`]
/// times n/(n − 1). No union over the class is needed.
///
/// # Conditions
/// The sample is i.i.d., and the class was fixed before it.
///
/// # Source
/// Hoeffding (1963), JASA 58, section 5a, applied to the one member of largest variance.
///
/// # Errors
/// If the class has no rows.
///
/// # Example
/// ```
/// # use rademacher_classes::{Range, Table};
/// # use rademacher_complexity::variance;
/// # use rademacher_concentration::Delta;
/// let constant = Table::from_rows(1, &[0.5; 50], Range::UNIT)?;
/// assert!((variance::largest_upper(&constant, Delta::new(0.05)?)?.value() - 0.056_464).abs() < 1e-6);
/// # Ok::<(), rademacher_complexity::Error>(())
/// ```
pub fn largest_upper(class: &dyn Projection, delta: Delta) -> Result<Guarantee> {
    let (n, range) = (check::non_empty("rows", class.rows())?.get(), class.values().range());
    let most = range.width().powi(2) / 2.0;
    let share = if n < 2 {
        1.0
    } else {
        let unbiased = round::up(largest(class) / most * n as f64 / (n - 1) as f64);
        kl::inverse_upper(unbiased.min(1.0), delta.ln_inverse() / (n / 2) as f64)?
    };
    Ok(Guarantee::upper(round::up(most * share), delta, &LARGEST_VARIANCE).up_to(most / 2.0))
}
