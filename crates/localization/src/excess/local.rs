//! The excess risk of any bounded loss, by shrinking the set of near-minimisers.

use std::num::NonZeroU64;

use rademacher_classes::{Column, Projection};
use rademacher_concentration::{
    Delta, Guarantee, IID, Range, Result, Theorem, check, kl, round, self_bounding, talagrand, vector,
};

use super::MEMBER;
use crate::FIXED_CLASS;
use crate::levels::{MAX_ROUNDS, levels, settled};
use crate::shell::{Near, Signs};

const LOCAL: Theorem = Theorem {
    name: "local-excess",
    source: "docs/math/localization.md, after Philips (2005), section 5.4, and Koltchinskii (2006)",
    assumptions: &[IID, FIXED_CLASS, MEMBER],
};

/// Upper bounds on the size of a set of losses on the sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    /// Its empirical Rademacher average, with no absolute value.
    pub average: f64,
    /// The largest Pₙ(f − g)² between two of its members.
    pub square_diameter: f64,
}

/// The excess risk of a member with the least mean loss.
///
/// If several tie, the guarantee is for the one that [`Projection::maximize`] names. Use
/// [`of_member`] for a member of your own.
///
/// # Errors
/// Past [`MAX_DRAWS`](crate::shell::MAX_DRAWS).
pub fn of_minimizer(
    losses: &dyn Projection,
    delta: Delta,
    draws: NonZeroU64,
    seed: u64,
) -> Result<Guarantee> {
    let (mut chosen, range) = (vec![0.0; losses.rows()], losses.values().range());
    losses.maximize(&vec![-1.0; losses.rows()], Some(&mut chosen));
    chosen.iter_mut().for_each(|loss| *loss = loss.clamp(range.low(), range.high()));
    of_member(losses, &chosen, delta, draws, seed)
}

/// The excess risk of the member h whose losses on the sample are `chosen`.
///
/// # Statement
/// With probability at least 1 − δ, Ph − inf Pf is at most the bound. h may be any member, and its
/// distance from the empirical minimum is measured and paid for.
///
/// # Conditions
/// The examples are i.i.d., and the class and the seed do not depend on them. h may depend on the
/// examples, but not on the seed.
///
/// # Source
/// Proved in `docs/math/localization.md`. It replaces running RSTAR on the excess losses (Philips
/// 2005, section 5.4), which nobody can observe.
///
/// # Errors
/// Unless `chosen` has one loss in the range for each row, or past
/// [`MAX_DRAWS`](crate::shell::MAX_DRAWS).
///
/// # Example
/// ```
/// # use rademacher_classes::{Range, Table};
/// # use rademacher_concentration::Delta;
/// # use rademacher_localization::excess;
/// let table = Table::from_rows(2, &[0.25, 0.5].repeat(10_000), Range::UNIT)?;
/// let bound = excess::of_member(&table, &[0.25; 10_000], Delta::new(0.05)?, 200.try_into()?, 7)?;
/// assert!((0.004..0.006).contains(&bound.value()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn of_member(
    losses: &dyn Projection,
    chosen: &[f64],
    delta: Delta,
    draws: NonZeroU64,
    seed: u64,
) -> Result<Guarantee> {
    let (n, range) = (check::non_empty("rows", losses.rows())?, losses.values().range());
    check::length("losses of the chosen member", losses.rows(), chosen.len())?;
    range.check("losses of the chosen member", 0, chosen)?;
    let near = Near::new(losses, chosen, Signs::new(draws, seed)?)?;
    let mean = vector::mean(chosen);
    let gap = mean + losses.maximize(&vec![-1.0; chosen.len()], None).upper / chosen.len() as f64;
    // Between vectors of two values the square distance is itself a metric.
    let table = losses.as_finite().and_then(|losses| losses.as_table());
    let is_packed =
        table.is_some_and(|table| table.columns().iter().map(Column::bits).all(|bits| bits.is_some()));
    let across = if is_packed || losses.values().are_two() { 2.0 } else { 4.0 };
    from_spreads(n, range, gap.max(0.0), delta, |slack, each| {
        let local = near.upper(slack);
        let by_mean = 2.0 * range.width() * (mean + slack - range.low());
        Spread {
            average: local.paid(n, draws, range.width(), each),
            square_diameter: (across * local.square).min(by_mean),
        }
    })
}

/// The bound of [`of_member`] from your own `spread(s, share)` of the set {f : Pₙf − Pₙh ≤ s}.
///
/// h is within `gap` of the least mean loss. At each level one event of probability `share` may
/// excuse the average. A NaN counts as no bound.
///
/// # Errors
/// Unless `gap` is finite and at least 0.
pub fn from_spreads(
    n: NonZeroU64,
    range: Range,
    gap: f64,
    delta: Delta,
    spread: impl Fn(f64, Delta) -> Spread,
) -> Result<Guarantee> {
    check::non_negative("the gap to the least mean loss", gap)?;
    let b = range.width();
    let (grid, each) = levels(n, b, 5, delta);
    // No difference of two losses strays from its mean by more than 2b.
    let (mut excess, mut deviation) = (b, 2.0 * b);
    for _ in 0..MAX_ROUNDS {
        let r = grid.iter().copied().rfind(|&level| level >= excess).unwrap_or(b);
        let Spread { average, square_diameter } = spread(r + 2.0 * deviation, each);
        let observed = if square_diameter < b * b { square_diameter.max(0.0) / (b * b) } else { 1.0 };
        let variance = b * b * kl::inverse_upper(observed, each.ln_inverse() / n.get() as f64)?;
        let expected = self_bounding::rademacher_mean_upper(n, average, b, each);
        let before = deviation;
        deviation = deviation.min(talagrand::upper(n, 2.0 * expected, variance, b + r, each));
        excess = excess.min(round::up(gap + deviation));
        if settled(before, deviation) {
            break;
        }
    }
    Ok(Guarantee::upper(excess, delta, &LOCAL).up_to(b))
}
