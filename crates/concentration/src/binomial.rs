//! Binomial tails in logarithms, and the Clopper–Pearson limits that invert them.
//!
//! The mass is Loader's (2000) saddle-point form, and a tail is the mass times a short sum or the
//! continued fraction of DiDonato and Morris (1992). Neither loses accuracy as `n` grows.

use std::f64::consts::{LN_2, TAU};
use std::num::NonZeroU64;

use crate::{Delta, Guarantee, IID, Range, Result, Theorem, check, search};

/// The largest number of trials: every count up to it is exact as a float.
pub const MAX_TRIALS: u64 = 1 << 53;

const CLOPPER_PEARSON: Theorem = Theorem {
    name: "clopper-pearson",
    source: "Clopper and Pearson (1934); Philips (2005), Definition 2.1",
    assumptions: &[IID, "the event and the number of trials were fixed before the data were seen"],
};

/// ln C(`n`, `k`), which is −∞ for `k > n`.
///
/// ```
/// # use rademacher_concentration::binomial::ln_choose;
/// assert!((ln_choose(200, 2) - 19_900_f64.ln()).abs() < 1e-13);
/// ```
#[must_use]
pub fn ln_choose(n: u64, k: u64) -> f64 {
    if k > n {
        return f64::NEG_INFINITY;
    }
    let (few, many) = (k.min(n - k) as f64, k.max(n - k) as f64);
    if few == 0.0 {
        return 0.0;
    }
    let share = few / n as f64;
    ln_peak(few, many) - few * libm::log(share) - many * libm::log1p(-share)
}

/// ln P(Bin(`n`, `p`) = `k`).
///
/// # Errors
/// Unless `0 ≤ p ≤ 1` and `n ≤` [`MAX_TRIALS`].
pub fn ln_pmf(n: u64, k: u64, p: f64) -> Result<f64> {
    let law = Binomial::new(n, p)?;
    Ok(if k > n { f64::NEG_INFINITY } else { law.ln_mass(k as f64) })
}

/// ln P(Bin(`n`, `p`) ≤ `k`).
///
/// # Errors
/// Unless `0 ≤ p ≤ 1` and `n ≤` [`MAX_TRIALS`].
///
/// ```
/// # use rademacher_concentration::binomial::ln_cdf;
/// assert!((ln_cdf(1_000_000_000, 500_000_000, 0.5)? + 0.693_121_949_553).abs() < 1e-11);
/// # Ok::<(), rademacher_concentration::Error>(())
/// ```
pub fn ln_cdf(n: u64, k: u64, p: f64) -> Result<f64> {
    Ok(Binomial::new(n, p)?.ln_at_most(k as f64))
}

/// ln P(Bin(`n`, `p`) ≥ `k`), with `k` included.
///
/// # Errors
/// Unless `0 ≤ p ≤ 1` and `n ≤` [`MAX_TRIALS`].
pub fn ln_sf(n: u64, k: u64, p: f64) -> Result<f64> {
    let law = Binomial::new(n, p)?;
    Ok(if k > n { f64::NEG_INFINITY } else { law.mirrored().ln_at_most((n - k) as f64) })
}

/// The exact upper limit for the probability of an event seen `k` times in `n` trials.
///
/// # Statement
/// With probability at least 1 − δ, the probability is at most the `p` with
/// P(Bin(n, p) ≤ k) = δ. The limit is 1 for `k = n`.
///
/// # Conditions
/// The trials are i.i.d., and the event and `n` were fixed before any was seen.
///
/// # Source
/// Clopper and Pearson (1934), Biometrika 26.
///
/// # Errors
/// Unless `k ≤ n ≤` [`MAX_TRIALS`].
///
/// # Example
/// ```
/// # use rademacher_concentration::{Delta, binomial::clopper_pearson_upper};
/// let limit = clopper_pearson_upper(25.try_into()?, 0, Delta::new(0.05)?)?;
/// assert!((limit.value() - 0.112_928_145).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn clopper_pearson_upper(n: NonZeroU64, k: u64, delta: Delta) -> Result<Guarantee> {
    check_counts(n, k)?;
    let limit = upper_limit(n.get() as f64, k as f64, delta);
    let value = if limit.p <= 0.5 { limit.p } else { (1.0 - limit.q).next_up() };
    Ok(Guarantee::upper(value, delta, &CLOPPER_PEARSON).within(Range::UNIT))
}

/// The exact lower limit for the probability of an event seen `k` times in `n` trials.
///
/// # Statement
/// With probability at least 1 − δ, the probability is at least the `p` with
/// P(Bin(n, p) ≥ k) = δ. The limit is 0 for `k = 0`. Small limits keep their relative accuracy.
///
/// # Conditions
/// The trials are i.i.d., and the event and `n` were fixed before any was seen.
///
/// # Source
/// Clopper and Pearson (1934), Biometrika 26.
///
/// # Errors
/// Unless `k ≤ n ≤` [`MAX_TRIALS`].
///
/// # Example
/// ```
/// # use rademacher_concentration::{Delta, binomial::clopper_pearson_lower};
/// let limit = clopper_pearson_lower(1_000.try_into()?, 300, Delta::new(0.05)?)?;
/// assert!((limit.value() - 0.276_122_771).abs() < 1e-9);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn clopper_pearson_lower(n: NonZeroU64, k: u64, delta: Delta) -> Result<Guarantee> {
    check_counts(n, k)?;
    let limit = upper_limit(n.get() as f64, (n.get() - k) as f64, delta);
    let value = if limit.q <= 0.5 { limit.q } else { (1.0 - limit.p).next_down() };
    Ok(Guarantee::lower(value, delta, &CLOPPER_PEARSON).within(Range::UNIT))
}

/// Moves a computed logarithm of a tail up by more than its error.
pub(crate) fn round_ln_up(ln_tail: f64) -> f64 {
    ln_tail * (1.0 - 1e-11)
}

fn check_counts(n: NonZeroU64, k: u64) -> Result<()> {
    check::at_most("trials", n.get(), MAX_TRIALS)?;
    check::parameter("the count", k as f64, k <= n.get(), "at most the number of trials").map(drop)
}

/// A binomial law. The smaller of `p` and `q = 1 − p` is exact, and the other is rounded.
#[derive(Clone, Copy)]
pub(crate) struct Binomial {
    n: f64,
    p: f64,
    q: f64,
}

impl Binomial {
    fn new(n: u64, p: f64) -> Result<Self> {
        check::at_most("trials", n, MAX_TRIALS)?;
        check::probability("the probability", p)?;
        Ok(Self::with(n as f64, p))
    }

    pub(crate) fn with(n: f64, p: f64) -> Self {
        Self { n, p, q: 1.0 - p }
    }

    fn from_log_odds(n: f64, log_odds: f64) -> Self {
        let odds = libm::exp(-log_odds.abs());
        let small = odds / (1.0 + odds);
        let law = Self { n, p: small, q: 1.0 - small };
        if log_odds > 0.0 { law.mirrored() } else { law }
    }

    /// The law of the number of failures.
    fn mirrored(self) -> Self {
        Self { n: self.n, p: self.q, q: self.p }
    }

    /// `n p − k`, with one rounding.
    fn mean_above(self, k: f64) -> f64 {
        if self.p <= self.q { self.n.mul_add(self.p, -k) } else { self.n.mul_add(-self.q, self.n - k) }
    }

    pub(crate) fn ln_mass(self, k: f64) -> f64 {
        let Self { n, p, q } = self;
        if n == 0.0 {
            0.0
        } else if k == 0.0 {
            n * if p <= q { libm::log1p(-p) } else { libm::log(q) }
        } else if k == n {
            self.mirrored().ln_mass(0.0)
        } else {
            let gap = self.mean_above(k);
            ln_peak(k, n - k) - deviance(k, n * p, -gap) - deviance(n - k, n * q, gap)
        }
    }

    fn ln_at_most(self, k: f64) -> f64 {
        if k >= self.n || self.p == 0.0 { 0.0 } else { self.ln_tail_and_share(k).0 }
    }

    /// ln P(X ≤ k) and P(X = k)/P(X ≤ k), for `k < n`.
    fn ln_tail_and_share(self, k: f64) -> (f64, f64) {
        let ln_mass = self.ln_mass(k);
        if k == 0.0 || self.q == 0.0 {
            (ln_mass, 1.0)
        } else if self.mean_above(k) >= self.q - self.p.min(self.q) {
            let ratio = self.tail_over_mass(k);
            (ln_mass + libm::log(ratio), ratio.recip())
        } else {
            let (other, above) = (self.mirrored(), self.n - k - 1.0);
            let ln_tail = libm::log1p(-libm::exp(other.ln_mass(above)) * other.tail_over_mass(above));
            (ln_tail, libm::exp(ln_mass - ln_tail))
        }
    }

    /// P(X ≤ k)/P(X = k) for a `k` that is not much above the mean.
    fn tail_over_mass(self, k: f64) -> f64 {
        let (a, b, x, y) = (self.n - k, k + 1.0, self.q, self.p);
        if k * x <= 400.0 {
            // With so small a variance, adding the masses is quicker than the fraction.
            let (odds, mut sum, mut term, mut count) = (x / y, 1.0, 1.0, k);
            while count > 0.0 && term > 0.05 * f64::EPSILON * sum {
                term *= odds * count / (self.n - count + 1.0);
                sum += term;
                count -= 1.0;
            }
            return sum;
        }
        let c = 1.0 + self.mean_above(k) - x;
        let (mut numerators, mut denominators) = ([0.0, 1.0], [1.0, c / (1.0 + 1.0 / a)]);
        // The fraction is finite: its term number b is 0. It settles within about n^(1/3) terms.
        let (mut term, mut inverse) = (1.0, (a + 1.0).recip());
        loop {
            // Four terms cannot overflow, so only every fourth has to divide the convergents.
            for _ in 0..4 {
                let (w, rise) = (term * (b - term).max(0.0) * x * inverse, a + term - 1.0);
                let alpha = rise * (rise + b) * inverse * w * x;
                inverse = (a + 2.0 * term + 1.0).recip();
                let beta = term + w + (a + term) * inverse * (c + term * (1.0 + y));
                numerators = [numerators[1], alpha * numerators[0] + beta * numerators[1]];
                denominators = [denominators[1], alpha * denominators[0] + beta * denominators[1]];
                term += 1.0;
            }
            let scale = denominators[1].recip();
            numerators = numerators.map(|numerator| numerator * scale);
            denominators = [denominators[0] * scale, 1.0];
            let before = numerators[1] * denominators[0];
            if (before - numerators[0]).abs() <= 2.0 * f64::EPSILON * before || term >= b {
                return a * y * numerators[1];
            }
        }
    }

    /// The law with the probability p + p q `u`, for a `u` that is at most about 1/2 in size.
    fn moved(self, u: f64) -> Self {
        let (n, p, q) = (self.n, self.p * (1.0 + self.q * u), self.q * (1.0 - self.p * u));
        if p <= q { Self::with(n, p) } else { Self::with(n, q).mirrored() }
    }

    /// The law whose P(X ≤ k) is lower by `drop` times its slope in the log odds, starting from
    /// a `guess` at the change in those that is small against the spread of the law.
    ///
    /// At the probability p + p q u, the slope is in proportion to (1 + q u)^k (1 − p u)^(n−k−1).
    /// Its power series is integrated term by term, which saves evaluating a second tail.
    fn short_step(self, k: f64, drop: f64, guess: f64, tolerance: f64) -> Option<Self> {
        let Self { n, p, q } = self;
        let rise = p - self.mean_above(k);
        let mut u = guess;
        for _ in 0..4 {
            let (mut before, mut term, mut slope, mut area) = (0.0, 1.0, 1.0, 1.0);
            let (mut j, mut share) = (0.0, 1.0);
            while f64::abs(before) + f64::abs(term) > f64::EPSILON && j < 40.0 {
                let (near, far) = ((rise - (q - p) * j) * u * share, p * q * (j - n) * u * u * share);
                (before, term) = (term, near * term + far * before);
                (j, share) = (j + 1.0, 1.0 / (j + 2.0));
                slope += term;
                area += term * share;
            }
            // Halley's step, whose error is of the order of its cube.
            let newton = (drop - area * u) / slope;
            let bend = (rise - (n - 1.0) * p * q * u) / ((1.0 + q * u) * (1.0 - p * u));
            u += newton / (1.0 + 0.5 * newton * bend);
            if newton.abs() <= tolerance && j < 40.0 {
                return Some(self.moved(u));
            }
        }
        None
    }
}

/// The law with P(X ≤ k) = δ, or one with a `p` very slightly larger.
fn upper_limit(n: f64, k: f64, delta: Delta) -> Binomial {
    /// Covers the rounding of the tail and of the log odds, relative to their size.
    const SLACK: f64 = 3e-14;
    /// Log odds past this leave a probability too small for a normal float.
    const EDGE: f64 = 700.0;
    let certain = Binomial { n, p: 1.0, q: 0.0 };
    if k == n {
        return certain;
    }
    let target = delta.ln() * (1.0 + SLACK);
    let outward = |log_odds: f64| {
        if log_odds >= EDGE {
            certain
        } else {
            Binomial::from_log_odds(n, log_odds + SLACK * (1.0 + log_odds.abs()))
        }
    };
    // The tail is log-concave in the log odds, so every Newton step lands on the safe side of
    // the root, and the steps then shrink quadratically.
    let mut log_odds = first_guess(k + 1.0, n - k, delta).min(EDGE);
    for _ in 0..40 {
        let law = Binomial::from_log_odds(n, log_odds);
        let (ln_tail, share) = law.ln_tail_and_share(k);
        let slope = (n - k) * law.p * share;
        let step = (ln_tail - target) / slope;
        if !step.is_finite() {
            break;
        }
        // The slope changes little over this distance.
        let reach = (law.mean_above(k).abs() + 1.0 + (n * law.p * law.q).sqrt()).recip();
        if step.abs() <= 0.5 * reach
            && let Some(root) = law.short_step(k, -libm::expm1(target - ln_tail) / slope, step, 1e-5 * reach)
        {
            return root.moved(SLACK * (1.0 + (log_odds + step).abs()));
        }
        log_odds += step;
        if step.abs() <= 1e-15 * log_odds.abs() || (log_odds >= EDGE && step > 0.0 && law.q < 1e-300) {
            return outward(log_odds);
        }
        log_odds = log_odds.min(EDGE);
    }
    outward(search::bisect(EDGE, -EDGE, |x| Binomial::from_log_odds(n, x).ln_at_most(k) <= target))
}

/// Roughly the log odds of the upper δ-quantile of Beta(a, b): Abramowitz and Stegun (1964), 26.5.22.
fn first_guess(a: f64, b: f64, delta: Delta) -> f64 {
    let z = rough_normal_quantile(delta);
    let (ra, rb) = (1.0 / (2.0 * a - 1.0), 1.0 / (2.0 * b - 1.0));
    let (h, lambda) = (2.0 / (ra + rb), (z * z - 3.0) / 6.0);
    let skew = (ra - rb) * (lambda + 5.0 / 6.0 - 2.0 / (3.0 * h));
    // Far out in the tail the expansion overshoots; the leading term alone does not.
    let shift = if z * z < 4.0 * h { z * (h + lambda).sqrt() / h - skew } else { z / h.sqrt() };
    libm::log(a / b) + 2.0 * shift
}

/// The upper δ-quantile of a standard normal to 3e-3: Abramowitz and Stegun (1964), 26.2.22.
pub(crate) fn rough_normal_quantile(delta: Delta) -> f64 {
    let upper = |ln: f64| {
        let t = (-2.0 * ln).sqrt();
        t - (2.307_53 + 0.270_61 * t) / (1.0 + t * (0.992_29 + 0.044_81 * t))
    };
    if delta.ln() < -LN_2 { upper(delta.ln()) } else { -upper(libm::log(-libm::expm1(delta.ln()))) }
}

/// ln P(X = k) for `k` successes and `rest` failures, both positive, at p = k/(k + rest).
fn ln_peak(k: f64, rest: f64) -> f64 {
    let n = k + rest;
    stirling_error(n) - stirling_error(k) - stirling_error(rest) - 0.5 * libm::log(TAU * k * (rest / n))
}

/// ln n! less Stirling's approximation, for a whole `n ≥ 1`.
fn stirling_error(n: f64) -> f64 {
    if n < 16.0 {
        let factorial: f64 = (2..=n as u32).map(f64::from).product();
        return libm::log(factorial / (n.powi(n as i32) * (TAU * n).sqrt())) + n;
    }
    let r = 1.0 / (n * n);
    (1.0 / 12.0 - r * (1.0 / 360.0 - r * (1.0 / 1260.0 - r * (1.0 / 1680.0 - r / 1188.0)))) / n
}

/// `x ln(x/mean) + mean − x` for `x > 0`, without cancellation, given `gap = x − mean`.
pub(crate) fn deviance(x: f64, mean: f64, gap: f64) -> f64 {
    let v = gap / (x + mean);
    if v.abs() >= 0.2 {
        let ratio = x / mean;
        let ln_ratio = if ratio.is_normal() { libm::log(ratio) } else { libm::log(x) - libm::log(mean) };
        return x * ln_ratio - gap;
    }
    // The odd and the even powers of v² are two chains that do not wait for each other.
    let (square, fourth) = (v * v, v * v * (v * v));
    let chain = |first: i32| (0..6).rev().fold(0.0, |sum, j| sum * fourth + 1.0 / f64::from(first + 4 * j));
    let series = square * chain(3) + fourth * chain(5);
    gap * v + 2.0 * x * v * series
}
