//! The bound from a Rademacher average of the partner, where no count is known.

use std::num::NonZeroU64;

use rademacher_complexity::links::massart;
use rademacher_concentration::{Delta, Guarantee, IID, Inequality, Range, Result, Theorem, check, round};

use crate::count::{ghost_slack, spare};

const PAIRED: Theorem = Theorem {
    name: "subclass-paired-average",
    source: "docs/math/subclass.md, after Philips (2005), Theorem 4.7",
    assumptions: &[
        IID,
        "the partner's differences have the declared average and norm, but for the declared chance",
    ],
};

/// What is known of the differences f(X′ᵢ) − f(Xᵢ) between a ghost sample and the sample, both of
/// `n` points, over the members f of the partner.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Differences {
    /// An upper bound on their Rademacher average, with no absolute value. The sum of the partner's
    /// averages on the two samples is one.
    pub average: f64,
    /// An upper bound on their root mean square. The width of the range is one.
    pub norm: f64,
    /// The probability that the subclass escapes its partner or one of the two bounds fails.
    pub escape: f64,
}

impl Differences {
    /// For a partner that always holds the subclass and has at most `exp(ln_size)` loss vectors.
    ///
    /// # Errors
    /// Unless `ln_size` and `norm` are finite and at least 0.
    pub fn from_count(n: NonZeroU64, ln_size: f64, norm: f64) -> Result<Self> {
        Ok(Self { average: massart(n, ln_size, norm)?, norm, escape: 0.0 })
    }
}

/// The most by which any member's risk exceeds its mean loss on the sample.
///
/// # Statement
/// With probability at least 1 − δ no member's deviation exceeds
/// `average + min(L√2, 2 norm) sqrt(ln(1/δ)/n)`, for a range of width L. If `escape` is not 0, put
/// δ/2 − `escape` for δ and add L/(2√n).
///
/// # Conditions
/// The examples are i.i.d., and the range and the `differences` are true and were fixed in advance.
///
/// # Source
/// Proved in `docs/math/subclass.md`. Philips (2005), Theorem 4.7, has eight times one average.
///
/// # Errors
/// If the average or the norm is negative or not finite, or `escape` is not below δ/2.
///
/// # Example
/// ```
/// # use rademacher_concentration::{Delta, Range};
/// # use rademacher_subclass::paired::{Differences, deviation};
/// let differences = Differences { average: 0.05, norm: 0.3, escape: 0.0 };
/// let bound = deviation(1_000.try_into()?, Range::UNIT, differences, Delta::new(0.05)?)?;
/// assert!((bound.value() - 0.082_840).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn deviation(n: NonZeroU64, range: Range, differences: Differences, delta: Delta) -> Result<Guarantee> {
    let Differences { average, norm, escape } = differences;
    check::non_negative("the average", average)?;
    let (level, slack) =
        if escape == 0.0 { (delta, 0.0) } else { (spare(delta.half(), escape)?, ghost_slack(n, range)) };
    let spread = Inequality::rademacher_process(norm, range.width())?.radius(n, level).value();
    Ok(Guarantee::upper(round::up(average + slack + spread), delta, &PAIRED).up_to(range.width()))
}
