//! The ghost sample: what it leaves of δ, and how large to make it.

use std::num::NonZeroU64;

use rademacher_concentration::hypergeometric::MAX_POPULATION;
use rademacher_concentration::{Delta, Result, check, round};

use crate::Size;

/// The largest sample, about 2.7e11 rows.
pub const MAX_ROWS: u64 = MAX_POPULATION / 4;

/// The training losses that a default is tuned for, as shares of the range.
pub(super) const USUAL_LOSSES: [f64; 3] = [0.0, 0.1, 0.5];

/// What is left of `budget` after the chance of an escape.
pub(crate) fn spare(budget: Delta, escape: f64) -> Result<Delta> {
    const NAME: &str = "the chance that the subclass escapes its partner";
    if check::probability(NAME, escape)? == 0.0 {
        return Ok(budget);
    }
    check::parameter(NAME, escape, escape < budget.get(), "below half of delta")?;
    Delta::new(round::down(round::down(budget.get()) - escape))
}

/// The declared logarithm of the size, checked.
pub(super) fn ln_size(n: NonZeroU64, ghost: NonZeroU64, size: &(impl Size + ?Sized)) -> Result<f64> {
    check::at_most("rows", n.get(), MAX_ROWS)?;
    check::at_most("ghost rows", ghost.get(), MAX_POPULATION - n.get())?;
    let ln_size = size.ln_size(n.get() + ghost.get());
    check::non_negative(
        "the logarithm of the size",
        if ln_size == f64::INFINITY { f64::MAX } else { ln_size },
    )
}

/// The level for each loss vector, if the ghost sample may fail all of them with `budget`.
pub(super) fn level(budget: Delta, ln_size: f64, escape: f64) -> Result<Delta> {
    Ok(spare(budget, escape)?.split_ln(round::up(ln_size)))
}

/// Of the plans that `plan` makes for ghost samples from n/4 to 4,096 n, the one with the least
/// cost. Any of them gives a true bound, so the search need not be exact.
pub(super) fn cheapest<T>(n: NonZeroU64, plan: impl Fn(NonZeroU64) -> Result<(f64, T)>) -> Result<T> {
    let at = |log_ratio: f64| {
        let ghost = (n.get() as f64 * libm::exp2(log_ratio)) as u64;
        let ghost = ghost.min(MAX_POPULATION.saturating_sub(n.get()));
        plan(NonZeroU64::new(ghost).unwrap_or(NonZeroU64::MIN)).map(|(cost, plan)| (cost, log_ratio, plan))
    };
    let mut best = at(0.0)?;
    let keep = |best: &mut (f64, f64, T), log_ratio: f64| {
        at(log_ratio).map(|other| {
            if other.0 < best.0 {
                *best = other;
            }
        })
    };
    for log_ratio in [-1.0, 2.0, 4.0, 7.0, 11.0] {
        keep(&mut best, log_ratio)?;
    }
    for step in [1.0, 0.5, 0.25] {
        let centre = best.1;
        keep(&mut best, (centre - step).max(-2.0))?;
        keep(&mut best, (centre + step).min(12.0))?;
    }
    Ok(best.2)
}
