//! Theorems 5.5 to 5.8 and 5.10 of Philips (2005), with their constants.

use std::num::NonZeroU64;

use rademacher_concentration::{
    Delta, Guarantee, IID, Range, Result, Theorem, check, round, search, talagrand,
};

use crate::rstar::isomorphic;
use crate::{Bernstein, FIXED_CLASS};

const KNOWN: &[&str] = &[
    IID,
    FIXED_CLASS,
    "the class is star-shaped around 0 and meets the stated Bernstein condition",
    "the given expectations and fixed points are the true ones",
];
const fn known(name: &'static str, source: &'static str) -> Theorem {
    Theorem { name, source, assumptions: KNOWN }
}
const ABOVE: Theorem = known("phase-above", "Philips (2005), Theorems 5.5 and 5.6, part 1");
const BELOW: Theorem = known("phase-below", "Philips (2005), Theorems 5.5 and 5.6, part 2");
const MINIMIZER: Theorem = known("fixed-point-minimizer", "Philips (2005), Theorem 5.7");
const ISOMORPHIC: Theorem =
    known("isomorphic-mean", "docs/math/localization.md, after Philips (2005), Theorem 5.7");
const SHELL: Theorem = known("empirical-shell", "Philips (2005), Lemma 5.8");
const PEAK_UPPER: Theorem =
    known("peak-upper", "docs/math/localization.md, after Philips (2005), Theorem 5.10");
const PEAK_LOWER: Theorem =
    known("peak-lower", "docs/math/localization.md, after Philips (2005), Theorem 5.10");

/// The most levels that are peeled off around a peak.
const MAX_LEVELS: u64 = 1 << 14;

/// What the true ξ and ξ′ of a star-shaped Bernstein class imply about a sample.
///
/// # Conditions
/// Every statement here is for i.i.d. examples and a fixed class. The values of ξ and the fixed
/// points must be the true ones: the Monte-Carlo error of a [`Profile`](super::Profile) is not paid for.
///
/// # Example
/// ```
/// # use rademacher_concentration::{Delta, Range};
/// # use rademacher_localization::{Bernstein, population::KnownLaw};
/// let theorems = KnownLaw::new(1_000.try_into()?, Range::UNIT, Bernstein::new(1.0, 1.0)?, Delta::from_ln(-2.0)?);
/// assert!((theorems.minimizer_mean(0.009)?.value() - 9.0 * 2.0 / 1_000.0).abs() < 1e-12);
/// assert_eq!(theorems.minimizer_mean(0.1)?.value(), 0.1);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KnownLaw {
    n: NonZeroU64,
    range: Range,
    bernstein: Bernstein,
    delta: Delta,
}

impl KnownLaw {
    /// For samples of `n` rows, and a class with values in `range`. Below, b is its magnitude.
    #[must_use]
    pub fn new(n: NonZeroU64, range: Range, bernstein: Bernstein, delta: Delta) -> Self {
        Self { n, range, bernstein, delta }
    }

    /// The least level that condition (5.1) allows with the constant `c`.
    fn floor(&self, c: f64, alpha: f64, lambda: f64) -> f64 {
        let y = self.delta.ln_inverse() / (self.n.get() as f64 * alpha * alpha * lambda);
        let by_variance =
            libm::pow(self.bernstein.constant() * y / lambda, (2.0 - self.bernstein.exponent()).recip());
        round::up(c * by_variance.max(self.range.magnitude() * y))
    }

    /// The phase transition at one level (Theorems 5.5 and 5.6).
    ///
    /// # Statement
    /// Let Z be the supremum over F_r whose mean is `xi`, with or without the absolute value, and let
    /// r ≥ c max(b x/(n α² λ), (B x/(n α² λ²))^(1/(2 − β))), where x = ln(1/δ). With probability at
    /// least 1 − δ, Z ≥ λr if `xi` ≥ (1 + α) λr and c = 22, and Z ≤ λr if `xi` ≤ (1 − α) λr and c = 12.
    /// If neither applies, there is no guarantee.
    ///
    /// # Source
    /// Philips (2005), Theorems 5.5 and 5.6, with the constants of `docs/math/localization.md`.
    ///
    /// # Errors
    /// Unless `r` is above 0, `xi` is finite, and α and λ are strictly between 0 and 1.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Range};
    /// # use rademacher_localization::{Bernstein, population::KnownLaw};
    /// let theorems = KnownLaw::new(1_000.try_into()?, Range::UNIT, Bernstein::new(1.0, 1.0)?, Delta::from_ln(-2.0)?);
    /// assert_eq!(theorems.phase(0.39, 0.05, 0.5, 0.5)?.map(|edge| edge.value()), Some(0.195));
    /// assert_eq!(theorems.phase(0.38, 0.05, 0.5, 0.5)?, None);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn phase(&self, r: f64, xi: f64, alpha: f64, lambda: f64) -> Result<Option<Guarantee>> {
        for (name, value) in [("alpha", alpha), ("lambda", lambda)] {
            check::parameter(name, value, value > 0.0 && value < 1.0, "strictly between 0 and 1")?;
        }
        let edge = lambda * check::positive("the level", r)?;
        check::parameter("xi", xi, true, "finite")?;
        Ok(if xi >= (1.0 + alpha) * edge && r >= self.floor(22.0, alpha, lambda) {
            Some(Guarantee::lower(edge, self.delta, &ABOVE))
        } else if xi <= (1.0 - alpha) * edge && r >= self.floor(12.0, alpha, lambda) {
            Some(Guarantee::upper(edge, self.delta, &BELOW))
        } else {
            None
        })
    }

    /// The true mean of an empirical minimiser, from r′* or r* (Theorem 5.7).
    ///
    /// # Statement
    /// With probability at least 1 − δ, it is at most max(`fixed_point`, 9 b x/n, 9 (B x/n)^(1/(2 − β))).
    ///
    /// # Source
    /// Philips (2005), Theorem 5.7, with the constants of `docs/math/localization.md`.
    ///
    /// # Errors
    /// If `fixed_point` is negative or not finite.
    pub fn minimizer_mean(&self, fixed_point: f64) -> Result<Guarantee> {
        self.past(fixed_point, 9.0, &MINIMIZER)
    }

    /// The level from which true and sample means are within a factor of 2, from r* (Lemma 5.8).
    ///
    /// # Statement
    /// Let r = max(`fixed_point_abs`, 70 b x/n, 70 (B x/n)^(1/(2 − β))). With probability at least
    /// 1 − δ, every f with |Pf − Pₙf| > Pf/2 has Pf ≤ r.
    ///
    /// # Source
    /// Philips (2005), Lemma 5.8, with the constants of `docs/math/localization.md`.
    ///
    /// # Errors
    /// If `fixed_point_abs` is negative or not finite.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Range};
    /// # use rademacher_localization::{Bernstein, population::KnownLaw};
    /// let theorems = KnownLaw::new(1_000.try_into()?, Range::UNIT, Bernstein::new(1.0, 1.0)?, Delta::from_ln(-2.0)?);
    /// assert!((theorems.shell_level(0.01)?.value() - 0.14).abs() < 1e-12);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn shell_level(&self, fixed_point_abs: f64) -> Result<Guarantee> {
        self.past(fixed_point_abs, 70.0, &SHELL)
    }

    fn past(&self, fixed_point: f64, c: f64, theorem: &'static Theorem) -> Result<Guarantee> {
        let level = check::non_negative("the fixed point", fixed_point)?.max(self.floor(c, 1.0, 1.0));
        Ok(Guarantee::upper(level, self.delta, theorem).within(self.range))
    }

    /// The true mean of every member with at most this sample mean: the sharp form of Theorem 5.7.
    ///
    /// # Statement
    /// Let λr be Talagrand's upper bound at the level `r`, where ξ′(r) ≤ `xi`. If λ < 1, then with
    /// probability at least 1 − δ every f has Pf ≤ max(r, Pₙf/(1 − λ)).
    ///
    /// # Source
    /// Proved in `docs/math/localization.md`, after Philips (2005), Theorem 5.7.
    ///
    /// # Errors
    /// Unless `r` is above 0 and the other two are finite.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Range};
    /// # use rademacher_localization::{Bernstein, population::KnownLaw};
    /// let theorems = KnownLaw::new(1_000.try_into()?, Range::UNIT, Bernstein::new(1.0, 1.0)?, Delta::from_ln(-2.0)?);
    /// assert!((theorems.mean_bound(0.1, 0.01, 0.2)?.value() - 0.286_803).abs() < 1e-6);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn mean_bound(&self, r: f64, xi: f64, sample_mean: f64) -> Result<Guarantee> {
        check::finite("values of xi and the sample mean", &[xi, sample_mean])?;
        let reach = check::positive("the level", r)? + (-self.range.low()).max(0.0);
        let lambda =
            round::up(talagrand::upper(self.n, xi, self.bernstein.variance(r), reach, self.delta) / r);
        Ok(Guarantee::upper(isomorphic(r, lambda, sample_mean), self.delta, &ISOMORPHIC).within(self.range))
    }

    /// Whether the members near the level `peak` beat, on the sample, all with a mean from `r` to
    /// `ratio · r`.
    fn is_beaten(&self, xi: &impl Fn(f64) -> f64, r: f64, ratio: f64, peak: f64, each: Delta) -> bool {
        ratio * (self.most(xi(r), r, each) - r).max(0.0) < self.gain(xi, peak, each)
    }

    fn most(&self, mean: f64, r: f64, each: Delta) -> f64 {
        talagrand::upper(self.n, mean, self.bernstein.variance(r), 2.0 * self.range.magnitude(), each)
    }

    /// Some member of F_peak has a sample mean of at most minus this.
    fn gain(&self, xi: &impl Fn(f64) -> f64, peak: f64, each: Delta) -> f64 {
        talagrand::lower(self.n, xi(peak), self.bernstein.variance(peak), 2.0 * self.range.magnitude(), each)
            - peak
    }

    /// The true mean of every empirical minimiser, from the peak of ξ′(r) − r (Theorem 5.10, part 1).
    ///
    /// # Statement
    /// Take the levels b, b/`ratio`, b/`ratio`², …, for as long as Talagrand's inequality shows each
    /// to be beaten by the level `peak`. With probability at least 1 − δ, every minimiser has a mean
    /// below the last of them. `xi` is ξ′, and `peak` is any level, best s*.
    ///
    /// # Source
    /// Proved in `docs/math/localization.md`, after Philips (2005), Theorem 5.10.
    ///
    /// # Errors
    /// Unless `peak` is above 0 and `ratio` is above 1.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Range};
    /// # use rademacher_localization::{Bernstein, population::KnownLaw};
    /// let theorems = KnownLaw::new(1_000.try_into()?, Range::UNIT, Bernstein::new(1.0, 1.0)?, Delta::from_ln(-2.0)?);
    /// let xi = |r: f64| if r <= 0.01 { 51.0 * r } else if r <= 0.25 { r } else { 0.0 };
    /// assert_eq!(theorems.peak_upper(xi, 0.01, 2.0)?.value(), 1.0 / 64.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn peak_upper(&self, xi: impl Fn(f64) -> f64, peak: f64, ratio: f64) -> Result<Guarantee> {
        check_peeling(peak, ratio)?;
        let level = |j: u64| self.range.magnitude() * libm::pow(ratio, -(j as f64));
        let count = self.most_levels(1, |count, each| {
            (0..count).all(|j| self.is_beaten(&xi, level(j), ratio, peak, each))
        });
        let bound = count.map_or(f64::INFINITY, |count| level(count.saturating_sub(1)));
        Ok(Guarantee::upper(bound, self.delta, &PEAK_UPPER).within(self.range))
    }

    /// A lower bound on the same mean (Theorem 5.10, part 2). It is vacuous if the class is rich near 0.
    ///
    /// # Statement
    /// Let `xi_up_to` be at least E sup (Pf − Pₙf) over the members with Pf ≤ `floor`. If `peak`
    /// beats those members, and the levels `floor` · `ratio`^j for j < J, then with probability at
    /// least 1 − δ every minimiser has a mean of at least `floor` · `ratio`^J.
    ///
    /// # Source
    /// Proved in `docs/math/localization.md`, after Philips (2005), Theorem 5.10.
    ///
    /// # Errors
    /// Unless `peak` and `floor` are above 0, `ratio` is above 1, and `xi_up_to` is at least 0.
    ///
    /// # Example
    /// ```
    /// # use rademacher_concentration::{Delta, Range};
    /// # use rademacher_localization::{Bernstein, population::KnownLaw};
    /// let theorems = KnownLaw::new(1_000.try_into()?, Range::UNIT, Bernstein::new(1.0, 1.0)?, Delta::from_ln(-2.0)?);
    /// let xi = |r: f64| if r <= 0.01 { 51.0 * r } else if r <= 0.25 { r } else { 0.0 };
    /// assert_eq!(theorems.peak_lower(xi, 0.01, 2.0, 0.000_5, xi(0.000_5))?.value(), 0.004);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn peak_lower(
        &self,
        xi: impl Fn(f64) -> f64,
        peak: f64,
        ratio: f64,
        floor: f64,
        xi_up_to: f64,
    ) -> Result<Guarantee> {
        check_peeling(peak, ratio)?;
        check::positive("the floor", floor)?;
        check::non_negative("the deviation up to the floor", xi_up_to)?;
        let level = |j: u64| floor * libm::pow(ratio, j as f64);
        let count = self.most_levels(2, |count, each| {
            self.most(xi_up_to, floor, each) < self.gain(&xi, peak, each)
                && (0..count).all(|j| self.is_beaten(&xi, level(j), ratio, peak, each))
        });
        Ok(Guarantee::lower(count.map_or(f64::NEG_INFINITY, level), self.delta, &PEAK_LOWER))
    }

    /// The most levels for which `holds`, when they share δ with `others` more events.
    fn most_levels(&self, others: u64, holds: impl Fn(u64, Delta) -> bool) -> Option<u64> {
        let holds =
            |count: u64| holds(count, self.delta.split(NonZeroU64::MIN.saturating_add(count + others - 1)));
        let count = search::least(0, MAX_LEVELS, |count| !holds(count))
            .map_or(Some(MAX_LEVELS), |first| first.checked_sub(1));
        count.filter(|&count| holds(count))
    }
}

fn check_peeling(peak: f64, ratio: f64) -> Result<()> {
    check::positive("the level of the peak", peak)?;
    check::parameter("the ratio of the levels", ratio, ratio > 1.0, "finite and above 1").map(drop)
}
