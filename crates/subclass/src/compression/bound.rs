//! The bounds for a predictor rebuilt from some of the rows.

use std::num::NonZeroU64;

use rademacher_concentration::binomial::{clopper_pearson_upper, ln_choose};
use rademacher_concentration::{Delta, Guarantee, IID, Inequality, Range, Result, Theorem, check, kl, round};

use crate::count::MAX_ROWS;
use crate::share;

const REBUILT: &str = "a rule fixed in advance rebuilds the predictor from the kept rows and the message";

const GENERAL: Theorem = Theorem {
    name: "compression",
    source: "docs/math/subclass.md, after Philips (2005), section 4.3.3",
    assumptions: &[IID, REBUILT],
};

const STABLE: Theorem = Theorem {
    name: "compression-stable",
    source: "docs/math/subclass.md, after Bousquet, Hanneke, Moran and Zhivotovskiy (2020)",
    assumptions: &[
        IID,
        "the scheme was fixed in advance, and deleting rows that it did not keep changes nothing",
    ],
};

/// The risk of a predictor that was rebuilt from k of the n rows, from its loss on the others.
///
/// # Statement
/// Let wₖ = 1/((k + 1)(k + 2)). With probability at least 1 − δ, for every k, every k rows and each of
/// M messages, the risk is at most the limit that a test set of n − k rows gives at the level
/// δ wₖ/(M C(n, k)). For a stable scheme and q blocks, the test set has (q − k)⌊n/q⌋ rows and the level
/// is δ wₖ/C(q, k). Since it holds for all choices at once, the rows may be chosen to make it small.
///
/// # Conditions
/// The examples are i.i.d. The rebuilding rule was fixed in advance, and gets the rows in sample order.
///
/// # Source
/// Philips (2005), inequality (4.16), as sharpened in `docs/math/subclass.md`.
///
/// # Example
/// ```
/// # use rademacher_concentration::Delta;
/// # use rademacher_subclass::compression::CompressionBound;
/// let (n, delta) = (1_000.try_into()?, Delta::new(0.05)?);
/// assert!((CompressionBound::new(n, 10, 0.0, delta)?.risk(50)?.value() - 0.162_163).abs() < 1e-6);
/// assert!((CompressionBound::stable(n, 10, delta)?.risk(0)?.value() - 0.037_083).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CompressionBound {
    others: u64,
    test_rows: u64,
    level: Delta,
    pub(super) delta: Delta,
    theorem: &'static Theorem,
}

pub(crate) fn check_kept(n: NonZeroU64, kept: u64) -> Result<()> {
    check::at_most("rows", n.get(), MAX_ROWS)?;
    check::parameter("the number of kept rows", kept as f64, kept <= n.get(), "at most the number of rows")
        .map(drop)
}

impl CompressionBound {
    /// For any scheme, with `exp(ln_messages)` messages for this number of rows. If it also chooses
    /// their order, that is one of k! messages.
    ///
    /// # Errors
    /// Unless `kept ≤ n ≤` [`MAX_ROWS`] and `ln_messages` is finite and at least 0.
    pub fn new(n: NonZeroU64, kept: u64, ln_messages: f64, delta: Delta) -> Result<Self> {
        Ok(Self { delta, ..Self::of_fixed_size(n, kept, ln_messages, share(delta, kept))? })
    }

    /// For a scheme that always keeps exactly this many rows, so that wₖ is 1.
    ///
    /// # Errors
    /// As [`new`](Self::new).
    pub fn of_fixed_size(n: NonZeroU64, kept: u64, ln_messages: f64, delta: Delta) -> Result<Self> {
        check_kept(n, kept)?;
        let ln_messages = check::non_negative("the logarithm of the number of messages", ln_messages)?;
        let (others, level) =
            (n.get() - kept, delta.split_ln(round::up(ln_messages + ln_choose(n.get(), kept))));
        Ok(Self { others, test_rows: others, level, delta, theorem: &GENERAL })
    }

    /// For a stable scheme, whose messages are free. The blocks are those that are best with no errors.
    ///
    /// # Errors
    /// Unless `kept ≤ n ≤` [`MAX_ROWS`].
    pub fn stable(n: NonZeroU64, kept: u64, delta: Delta) -> Result<Self> {
        let mut best = Self { theorem: &STABLE, ..Self::new(n, kept, 0.0, delta)? };
        let cost = |bound: &Self| bound.level.ln_inverse() / bound.test_rows as f64;
        let (n, budget, mut blocks) = (n.get(), share(delta, kept), kept);
        while blocks < n {
            // Of all the cuts into blocks of one length, that with the most blocks is best.
            let length = n / (blocks + 1);
            blocks = n / length;
            let level = budget.split_ln(round::up(ln_choose(blocks, kept)));
            let other = Self { test_rows: (blocks - kept) * length, level, ..best };
            if cost(&other) < cost(&best) {
                best = other;
            }
        }
        Ok(best)
    }

    /// The 0/1 risk, from the `errors` on the rows that were not kept, by the exact binomial tail.
    ///
    /// # Errors
    /// If there are more errors than such rows.
    pub fn risk(&self, errors: u64) -> Result<Guarantee> {
        let holds = errors <= self.others;
        check::parameter(
            "the number of errors",
            errors as f64,
            holds,
            "at most the number of rows not kept",
        )?;
        self.limit(|rows| Ok(clopper_pearson_upper(rows, errors.min(rows.get()), self.level)?.value()))
    }

    /// The risk under a loss from 0 to 1, from its `total` on the rows that were not kept, by the
    /// relative entropy.
    ///
    /// # Errors
    /// Unless the total is finite and at least 0.
    pub fn loss_risk(&self, total: f64) -> Result<Guarantee> {
        let mean = self.mean(total)?;
        self.limit(|rows| Ok(kl::mean_upper(rows, mean, self.level)?.value()))
    }

    /// The same by Hoeffding's inequality, which is weaker. This is inequality (4.16).
    ///
    /// # Errors
    /// Unless the total is finite and at least 0.
    pub fn additive_risk(&self, total: f64) -> Result<Guarantee> {
        let mean = self.mean(total)?;
        self.limit(|rows| {
            Ok(round::up(mean + Inequality::hoeffding(Range::UNIT).radius(rows, self.level).value()))
        })
    }

    fn mean(&self, total: f64) -> Result<f64> {
        Ok(round::up(check::non_negative("the total loss", total)? / self.test_rows as f64).min(1.0))
    }

    fn limit(&self, on_test_set: impl FnOnce(NonZeroU64) -> Result<f64>) -> Result<Guarantee> {
        let limit = NonZeroU64::new(self.test_rows).map_or(Ok(1.0), on_test_set)?;
        Ok(Guarantee::upper(limit, self.delta, self.theorem).within(Range::UNIT))
    }
}
