//! The 0/1 loss, by exact tails.

use std::f64::consts::{FRAC_PI_2, LN_2, PI};
use std::num::NonZeroU64;

use rademacher_concentration::{
    Delta, Guarantee, IID, Range, Result, Theorem, binomial, check, hypergeometric, kl,
};

use super::ghost::{self, USUAL_LOSSES};
use crate::Size;
use crate::framework::DECLARED;

const ERRORS: Theorem = Theorem {
    name: "subclass-errors",
    source: "docs/math/subclass.md, after Philips (2005), Theorem 4.5",
    assumptions: &[IID, DECLARED, "the loss is 0 or 1"],
};

/// `(K* − errors)/ghost`, at most 1, where K* is the least number of errors on both samples for
/// which so few fall in the sample with probability at most `level`.
///
/// This is the plain number behind [`ErrorBound::with_ghost_rows`], for use inside other unions. With N
/// loss vectors it fails for some member with probability at most 2 N `level`.
///
/// # Errors
/// Unless `errors ≤ n` and `n + ghost ≤` [`hypergeometric::MAX_POPULATION`].
///
/// ```
/// # use rademacher_concentration::Delta;
/// # use rademacher_subclass::count::risk_at_level;
/// let level = Delta::new(0.05 / (2.0 * 5_001.0))?;
/// assert!((risk_at_level(1_000.try_into()?, 4_000.try_into()?, 100, level)? - 0.1535).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn risk_at_level(n: NonZeroU64, ghost: NonZeroU64, errors: u64, level: Delta) -> Result<f64> {
    Ok(as_risk(ghost_errors(n, ghost, errors, level)?, ghost))
}

/// The fewest errors on the ghost sample that would make `errors` on the sample too few to believe.
fn ghost_errors(n: NonZeroU64, ghost: NonZeroU64, errors: u64, level: Delta) -> Result<u64> {
    Ok(hypergeometric::least_marked(n, ghost.get(), errors, level)? - errors)
}

fn as_risk(ghost_errors: u64, ghost: NonZeroU64) -> f64 {
    (ghost_errors as f64 / ghost.get() as f64).next_up().min(1.0)
}

/// The risk of every member of a random subclass, from its number of errors on the sample.
///
/// # Statement
/// Fix a ghost size m and a chance c ≤ 1/2, and let a = (cδ − escape)/N for the partner's size N on
/// n + m points. For k errors let J = K*(k, a) − k, with K* as in [`risk_at_level`]. With
/// probability at least 1 − δ, every member's risk is at most the p with P(Bin(m, p) ≥ J) = c, and
/// so at most J/m. The default takes the smaller of two such bounds, which share δ.
///
/// # Conditions
/// The examples are i.i.d., the loss is 0 or 1, and the [`Size`] is true and was fixed in advance.
///
/// # Source
/// Proved in `docs/math/subclass.md`. It sharpens Philips (2005), Theorem 4.5, and Leboeuf, LeBlanc
/// and Marchand (2021), Theorem 5, whose c is 1/4. A far smaller c makes the ghost sample almost free.
///
/// # Example
/// ```
/// # use rademacher_concentration::Delta;
/// # use rademacher_subclass::count::ErrorBound;
/// let thresholds = |points: u64| (points as f64 + 1.0).ln();
/// let bound = ErrorBound::new(1_000.try_into()?, &thresholds, Delta::new(0.05)?)?;
/// assert_eq!(format!("{:.4}", bound.risk(100)?.value()), "0.1501");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ErrorBound {
    plan: Plan,
    reserve: Option<Plan>,
    delta: Delta,
}

impl ErrorBound {
    /// The default. One m and c, with 15/16 of δ, are tuned for errors on up to half the rows.
    /// Another pair, with the rest, takes over above that. A subclass that can escape gets only the first.
    ///
    /// # Errors
    /// If `n` is past [`MAX_ROWS`](super::MAX_ROWS), the size is NaN or negative, or its chance of
    /// escape is not below δ/2.
    pub fn new(n: NonZeroU64, size: &(impl Size + ?Sized), delta: Delta) -> Result<Self> {
        if size.escape() != 0.0 {
            return Self::anticipating(n, &USUAL_LOSSES, size, delta);
        }
        let plan = Plan::tuned(&USUAL_LOSSES, n, size, delta.split_ln(libm::log(16.0 / 15.0)))?;
        let reserve = Plan::tuned(&[0.65, 0.85, 0.95], n, size, delta.split_ln(libm::log(16.0)))?;
        Ok(Self { plan, reserve: Some(reserve), delta })
    }

    /// With one m and c, tuned for these shares of errors, which must be named before the data are
    /// seen. The bound holds at every other share too.
    ///
    /// # Errors
    /// As [`new`](Self::new), or if there are no shares or one is not between 0 and 1.
    pub fn anticipating(
        n: NonZeroU64,
        shares: &[f64],
        size: &(impl Size + ?Sized),
        delta: Delta,
    ) -> Result<Self> {
        check::non_empty("anticipated shares of errors", shares.len())?;
        Range::UNIT.check("anticipated shares of errors", 0, shares)?;
        Ok(Self { plan: Plan::tuned(shares, n, size, delta)?, reserve: None, delta })
    }

    /// The plain form J/m, with c = 1/2 and a ghost size chosen before the data are seen.
    ///
    /// # Errors
    /// As [`new`](Self::new), or if both samples have over 2^40 points.
    pub fn with_ghost_rows(
        n: NonZeroU64,
        ghost: NonZeroU64,
        size: &(impl Size + ?Sized),
        delta: Delta,
    ) -> Result<Self> {
        let level = ghost::level(delta.half(), ghost::ln_size(n, ghost, size)?, size.escape())?;
        Ok(Self { plan: Plan { n, ghost, chance: None, level }, reserve: None, delta })
    }

    /// The size m of the ghost sample, or of the first of two.
    #[must_use]
    pub fn ghost(&self) -> NonZeroU64 {
        self.plan.ghost
    }

    /// The bound for a member with this many errors. It holds for all members at once.
    ///
    /// # Errors
    /// If there are more errors than rows.
    pub fn risk(&self, errors: u64) -> Result<Guarantee> {
        let reserve = self.reserve.map_or(Ok(1.0), |plan| plan.risk(errors))?;
        Ok(Guarantee::upper(self.plan.risk(errors)?.min(reserve), self.delta, &ERRORS).within(Range::UNIT))
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct Plan {
    n: NonZeroU64,
    ghost: NonZeroU64,
    /// The chance c, or `None` for the plain J/m at c = 1/2.
    chance: Option<Delta>,
    level: Delta,
}

impl Plan {
    fn tuned(shares: &[f64], n: NonZeroU64, size: &(impl Size + ?Sized), delta: Delta) -> Result<Self> {
        ghost::cheapest(n, |ghost| {
            let ln_size = ghost::ln_size(n, ghost, size)?;
            let (rows, ghost_rows) = (n.get() as f64, ghost.get() as f64);
            let plan = |z: f64| -> Result<(f64, Self)> {
                let ln_chance = ln_normal_tail(z).min(-LN_2);
                let level = ghost::level(delta.split_ln(-ln_chance), ln_size, size.escape())?;
                let margin = |&share: &f64| rough_margin(rows, ghost_rows, share, level.ln_inverse(), z);
                let cost = shares.iter().map(margin).map(libm::log).sum();
                Ok((cost, Self { n, ghost, chance: Some(Delta::from_ln(ln_chance)?), level }))
            };
            // Were the variance known, the best c would lie this many deviations out.
            let ideal = (2.0 * (ln_size.min(rows) + delta.ln_inverse()) * rows / ghost_rows).sqrt();
            let others = [0.5, 0.75, 1.0].into_iter().filter_map(|part| plan(part * ideal).ok());
            Ok(others.fold(plan(0.0)?, |best, other| if other.0 < best.0 { other } else { best }))
        })
    }

    fn risk(self, errors: u64) -> Result<f64> {
        let needed = ghost_errors(self.n, self.ghost, errors, self.level)?;
        let plain = as_risk(needed, self.ghost);
        let Some(chance) = self.chance.filter(|_| needed <= self.ghost.get()) else { return Ok(plain) };
        // This limit is rounded down, so it is moved up and then checked.
        let limit = binomial::clopper_pearson_lower(self.ghost, needed, chance)?.value() * (1.0 + 1e-8);
        let holds =
            limit < plain && binomial::ln_sf(self.ghost.get(), needed, limit)? >= chance.ln() * (1.0 - 1e-11);
        Ok(if holds { limit } else { plain })
    }
}

/// Nearly ln P(Z ≥ z) for a standard normal Z: Abramowitz and Stegun (1964), 7.1.13.
fn ln_normal_tail(z: f64) -> f64 {
    -0.5 * z * z - libm::log(FRAC_PI_2.sqrt() * (z + (z * z + 8.0 / PI).sqrt()))
}

/// Roughly the bound less the `share` of errors, with each tail replaced by its relative entropy.
/// It serves only to compare plans.
fn rough_margin(n: f64, m: f64, share: f64, ln_inverse_level: f64, z: f64) -> f64 {
    let entropy = |q: f64, p: f64| kl::divergence(q, p.min(1.0)).unwrap_or(f64::INFINITY);
    let surprise = |gap: f64| {
        let pooled = share + gap * m / (n + m);
        n * entropy(share, pooled) + m * entropy((share + gap).min(1.0), pooled)
    };
    let room = 1.0 - share;
    if surprise(room) <= ln_inverse_level {
        return room.max(f64::MIN_POSITIVE);
    }
    // The surprise is convex in the gap, so Newton's steps come down to the root.
    let scale = ln_inverse_level * (1.0 / n + 1.0 / m);
    let mut gap = (scale + (2.0 * share * room * scale).sqrt()).min(0.999 * room);
    for _ in 0..4 {
        let (ghost, pooled) = (share + gap, share + gap * m / (n + m));
        let slope = m * libm::log(ghost * (1.0 - pooled) / (pooled * (1.0 - ghost)));
        gap = (gap - (surprise(gap) - ln_inverse_level) / slope).min(0.999 * room);
    }
    let risk = kl::inverse_lower((share + gap).min(1.0), 0.5 * z * z / m).unwrap_or(1.0);
    (risk - share).max(f64::MIN_POSITIVE)
}

#[cfg(test)]
mod tests {
    use rademacher_classes::ln_sauer_sum;

    use super::*;

    #[test]
    fn the_tuned_bound_solves_the_equation_that_it_states() {
        let (n, delta) = (1_000.try_into().unwrap(), Delta::new(0.05).unwrap());
        let bound = ErrorBound::anticipating(n, &[0.1], &|points| ln_sauer_sum(points, 10), delta).unwrap();
        let (m, chance) = (bound.ghost().get(), bound.plan.chance.unwrap().get());
        assert!(chance < 1e-6);
        let ln_level = (0.05 * chance).ln() - ln_sauer_sum(1_000 + m, 10);
        for errors in [0, 100, 200] {
            let exposed =
                |&j: &u64| hypergeometric::ln_cdf(1_000, m, errors + j, errors).unwrap() <= ln_level;
            let needed = (0..=m).find(exposed).unwrap();
            let ratio =
                binomial::ln_sf(m, needed, bound.risk(errors).unwrap().value()).unwrap().exp() / chance;
            assert!((1.0..1.000_1).contains(&ratio), "{ratio}");
        }
    }
}
