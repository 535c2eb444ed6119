//! The length of a description, and the bound that it buys.

use std::f64::consts::LN_2;
use std::num::NonZeroU64;

use rademacher_concentration::binomial::{clopper_pearson_upper, ln_choose};
use rademacher_concentration::{Delta, Guarantee, IID, Range, Result, Theorem, bounded_mean, check, kl};

// The length of a count k ≥ 0 is the logarithm of its share in a union.
use crate::framework::ln_shares as of_count;

const DESCRIPTION: Theorem = Theorem {
    name: "compression-description",
    source: "docs/math/sparse.md, after Philips (2005), section 4.3.3",
    assumptions: &[IID, "the code, and the rule that rebuilds a predictor from it, were fixed in advance"],
};

/// The risk of a predictor that is rebuilt from a description and the rows that it names.
///
/// # Statement
/// Let description s have ℓ(s) nats, with Σ exp(−ℓ(s)) ≤ 1. With probability at least 1 − δ, for
/// every s, the risk is at most the limit that the rows which s does not name give as a test set
/// at the level δ exp(−ℓ(s)).
///
/// # Conditions
/// The examples are i.i.d. The lengths and the rebuilding rule do not depend on them.
///
/// # Source
/// Proved in `docs/math/sparse.md`. It is Philips (2005), inequality (4.16), with unequal weights.
///
/// # Example
/// ```
/// # use rademacher_concentration::Delta;
/// # use rademacher_subclass::sparse::Description;
/// // With no errors on 1,000 rows the limit is 1 − (δ e^−10)^(1/1000).
/// let risk = Description::new(10.0)?.risk(1_000, 0, Delta::new(0.05)?)?;
/// assert!((risk.value() - 0.012_911_65).abs() < 1e-8);
/// # Ok::<(), rademacher_subclass::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Description {
    nats: f64,
}

impl Description {
    /// A description of this length. One bit is ln 2 nats.
    ///
    /// # Errors
    /// Unless the length is finite and at least 0.
    pub fn new(nats: f64) -> Result<Self> {
        check::non_negative("the length of the description", nats).map(|nats| Self { nats })
    }

    /// Its length.
    #[must_use]
    pub fn nats(self) -> f64 {
        self.nats
    }

    fn level(self, delta: Delta) -> Delta {
        // A length is a sum of a few hundred logarithms.
        delta.split_ln(self.nats * (1.0 + 1e-12))
    }

    /// The 0/1 risk, from the `errors` on the `rows` that it does not name.
    ///
    /// # Errors
    /// If there are more errors than rows.
    pub fn risk(self, rows: u64, errors: u64, delta: Delta) -> Result<Guarantee> {
        check::at_most("errors", errors, rows)?;
        let limit = NonZeroU64::new(rows).map(|rows| clopper_pearson_upper(rows, errors, self.level(delta)));
        let limit = limit.transpose()?.map_or(1.0, |limit| limit.value());
        Ok(Guarantee::upper(limit, delta, &DESCRIPTION).within(Range::UNIT))
    }

    /// The risk under any loss, from its `losses` on the rows that it does not name. The
    /// description must determine their `range`.
    ///
    /// # Errors
    /// If a loss is outside the range.
    pub fn loss_risk(self, losses: &[f64], range: Range, delta: Delta) -> Result<Guarantee> {
        let limit = match losses {
            [] => range.high(),
            _ => bounded_mean::upper(losses, range, self.level(delta))?.value(),
        };
        Ok(Guarantee::upper(limit, delta, &DESCRIPTION).within(range))
    }
}

/// A quick guess at the bound, by which a search compares descriptions.
#[derive(Clone, Copy)]
pub(super) struct Guess {
    pub(super) rows: usize,
    pub(super) delta: Delta,
}

impl Guess {
    fn price(self, nats: f64) -> f64 {
        (nats + self.delta.ln_inverse()) / self.rows as f64
    }

    /// For this `share` of errors.
    pub(super) fn errors(self, share: f64, nats: f64) -> f64 {
        kl::inverse_upper(share, self.price(nats)).unwrap_or(1.0)
    }

    /// For losses from 0 to `top` with this mean and mean square.
    pub(super) fn losses(self, mean: f64, square: f64, top: f64, nats: f64) -> f64 {
        mean + (2.0 * (square - mean * mean).max(0.0) * self.price(nats)).sqrt() + top * self.price(nats)
    }
}

/// The length of any whole number.
pub(super) fn of_integer(value: i64) -> f64 {
    LN_2 + of_count(value.unsigned_abs())
}

/// The length of the entries of a list that are not 0, once their places are known: the total of
/// their sizes, how it is shared, and their signs.
pub(super) fn of_weights(weights: &[i64]) -> f64 {
    let count = weights.iter().filter(|&&weight| weight != 0).count() as u64;
    let total: u64 = weights.iter().map(|weight| weight.unsigned_abs()).sum();
    if count == 0 {
        return 0.0;
    }
    of_count(total - count) + ln_choose(total - 1, count - 1) + count as f64 * LN_2
}

/// The length of a set of `count` of the first `pool` rows.
pub(super) fn of_rows(pool: usize, count: usize) -> f64 {
    of_count(count as u64) + ln_choose(pool as u64, count as u64)
}

/// The length of one of the first `pool` rows and one of the `features`. Early rows are cheap.
pub(super) fn of_cell(pool: usize, features: usize, row: usize) -> f64 {
    libm::log((row + 1) as f64 * (1.0 + libm::log(pool as f64)) * features as f64)
}

/// The length of a set of different things, from the length of each.
pub(super) fn of_set(lengths: impl Iterator<Item = f64>) -> f64 {
    let (count, total) = lengths.fold((0, 0.0), |(count, total), length| (count + 1, total + length));
    of_count(count) + total - libm::lgamma(count as f64 + 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn mass(lengths: impl Iterator<Item = f64>) -> f64 {
        lengths.map(|length| (-length).exp()).sum()
    }

    #[test]
    fn every_code_spends_nearly_all_of_its_weight_and_no_more() {
        let sizes = || (-60..=60_i64).filter(|&size| size != 0);
        let triples = sizes().flat_map(|a| sizes().flat_map(move |b| sizes().map(move |c| [a, 0, b, c])));
        let subsets = || 0..1_u32 << 12;
        let cells =
            |set: u32| (0..12).filter(move |cell| set >> cell & 1 == 1).map(|cell| of_cell(4, 3, cell % 4));
        for (mass, least) in [
            (mass((-1_000..=1_000).map(of_integer)), 0.74),
            (mass(triples.map(|weights| of_weights(&weights))), 0.98),
            (mass(subsets().map(|set| of_rows(12, set.count_ones() as usize))), 0.92),
            (mass((0..1_000).map(|row| 7_f64.ln().mul_add(-1.0, of_cell(1_000, 7, row)))), 0.94),
            (mass(subsets().map(|set| of_set(cells(set)))), 0.7),
        ] {
            assert!((least..=1.0).contains(&mass), "{mass} is not from {least} to 1");
        }
    }
}
