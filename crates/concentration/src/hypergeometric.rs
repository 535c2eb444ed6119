//! Hypergeometric tails in logarithms, and their inversion.
//!
//! A population is split at random into a sample of `n` points and `rest` others. Of the whole
//! population `marked` points are marked, and X of those fall in the sample.

use std::num::NonZeroU64;

use crate::binomial::Binomial;
use crate::{Delta, Result, check};

/// The largest population, about 1.1e12. A tail costs about its square root in steps, at worst.
pub const MAX_POPULATION: u64 = 1 << 40;

/// ln P(X = `k`).
///
/// # Errors
/// Unless `marked ≤ n + rest ≤` [`MAX_POPULATION`].
pub fn ln_pmf(n: u64, rest: u64, marked: u64, k: u64) -> Result<f64> {
    Ok(Split::new(n, rest, marked)?.ln_mass(k as f64))
}

/// ln P(X ≤ `k`).
///
/// # Errors
/// Unless `marked ≤ n + rest ≤` [`MAX_POPULATION`].
///
/// ```
/// # use rademacher_concentration::hypergeometric::ln_cdf;
/// // Neither of 2 marked points is among 3 drawn from 6: 4 ways in 20.
/// assert!((ln_cdf(3, 3, 2, 0)? - 0.2_f64.ln()).abs() < 1e-14);
/// # Ok::<(), rademacher_concentration::Error>(())
/// ```
pub fn ln_cdf(n: u64, rest: u64, marked: u64, k: u64) -> Result<f64> {
    Ok(Split::new(n, rest, marked)?.ln_at_most(k as f64, None))
}

/// ln P(X ≥ `k`), with `k` included.
///
/// # Errors
/// Unless `marked ≤ n + rest ≤` [`MAX_POPULATION`].
pub fn ln_sf(n: u64, rest: u64, marked: u64, k: u64) -> Result<f64> {
    Ok(Split::new(n, rest, marked)?.mirrored().ln_at_most(marked as f64 - k as f64, None))
}

/// The inversion K*: the least number of marked points for which P(X ≤ `k`) ≤ `level`, or
/// `rest + k + 1` if there is none.
///
/// A tail within rounding of `level` counts as above it, so the result is never too small. For
/// a fixed population, K* exceeds its number of marked points with probability at least
/// 1 − `level`.
///
/// # Errors
/// Unless `k ≤ n` and `n + rest ≤` [`MAX_POPULATION`].
///
/// ```
/// # use rademacher_concentration::{Delta, hypergeometric::least_marked};
/// let level = Delta::new(0.05 / 4_002.0)?;
/// assert_eq!(least_marked(1_000.try_into()?, 1_000, 100, level)?, 265);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn least_marked(n: NonZeroU64, rest: u64, k: u64, level: Delta) -> Result<u64> {
    let split = Split::new(n.get(), rest, 0)?;
    check::parameter("the count", k as f64, k <= n.get(), "at most the sample size")?;
    let target = level.ln() - rounding(level.ln());
    let (mut too_few, mut enough) = (k, rest + k + 1);
    while enough - too_few > 1 {
        let marked = too_few.midpoint(enough);
        let ln_tail = Split { marked: marked as f64, ..split }.ln_at_most(k as f64, Some(target));
        *(if ln_tail <= target { &mut enough } else { &mut too_few }) = marked;
    }
    Ok(enough)
}

/// More than the error of a computed logarithm of a tail.
pub(crate) fn rounding(ln_tail: f64) -> f64 {
    2e-10 + 1e-13 * ln_tail.abs()
}

#[derive(Clone, Copy)]
struct Split {
    n: f64,
    rest: f64,
    marked: f64,
}

impl Split {
    fn new(n: u64, rest: u64, marked: u64) -> Result<Self> {
        let all = n.saturating_add(rest);
        check::at_most("points in the population", all, MAX_POPULATION)?;
        check::parameter("the number marked", marked as f64, marked <= all, "at most the population")?;
        Ok(Self { n: n as f64, rest: rest as f64, marked: marked as f64 })
    }

    /// The law of the number of marked points outside the sample.
    fn mirrored(self) -> Self {
        Self { n: self.rest, rest: self.n, ..self }
    }

    /// The least and the greatest value of X.
    fn support(self) -> (f64, f64) {
        ((self.marked - self.rest).max(0.0), self.marked.min(self.n))
    }

    fn ln_mass(self, k: f64) -> f64 {
        let Self { n, rest, marked } = self;
        let (least, most) = self.support();
        if k < least || k > most {
            return f64::NEG_INFINITY;
        } else if least == most {
            return 0.0;
        } else if n > rest {
            return self.mirrored().ln_mass(marked - k);
        }
        // The powers of p cancel for any p. This one keeps every term as small as it can be.
        let (all, p) = (n + rest, n / (n + rest));
        let mass = |trials: f64, count: f64| Binomial::with(trials, p).ln_mass(count);
        (mass(marked, k) + mass(all - marked, n - k) - mass(all, n)).min(0.0)
    }

    /// ln P(X ≤ k). With a `target`, any number on the same side of it will do.
    fn ln_at_most(self, k: f64, target: Option<f64>) -> f64 {
        let (least, most) = self.support();
        if k < least {
            f64::NEG_INFINITY
        } else if k >= most {
            0.0
        } else if (k + 0.5) * (self.n + self.rest) <= self.n * self.marked {
            self.ln_small_tail(k, target)
        } else {
            let target = target.map(|target| libm::log(-libm::expm1(target)));
            libm::log1p(-libm::exp(self.mirrored().ln_small_tail(self.marked - k - 1.0, target)))
        }
    }

    /// Adds the masses from `k` downwards. Their ratios fall, so a geometric series bounds the rest.
    fn ln_small_tail(self, k: f64, target: Option<f64>) -> f64 {
        let Self { n, rest, marked } = self;
        let ln_mass = self.ln_mass(k);
        let goal = target.map(|target| libm::exp(target - ln_mass));
        let (mut sum, mut term, mut count) = (1.0, 1.0, k);
        loop {
            let ratio = count * (rest - marked + count) / ((n - count + 1.0) * (marked - count + 1.0));
            term *= ratio;
            let room = 1.0 - ratio;
            if term <= 0.25 * f64::EPSILON * sum * room {
                break;
            }
            // The factors keep an early answer clear of the rounding in the goal.
            if goal.is_some_and(|goal| sum > 1.001 * goal || room > 0.0 && term < (0.999 * goal - sum) * room)
            {
                break;
            }
            sum += term;
            count -= 1.0;
        }
        (ln_mass + libm::log(sum)).min(0.0)
    }
}
