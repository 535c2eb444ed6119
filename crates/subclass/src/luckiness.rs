//! Luckiness: bounds that shrink when the sample turns out to be kind (Philips 2005, section 4.3.4).
//!
//! A luckiness function ranks hypotheses on a sample. It is ω-small if ω, computed on the sample,
//! rarely falls short of the packing number of the hypotheses that are as lucky on a double sample.
//! That has to be proved, though a [`Simulation`](crate::simulate::Simulation) can refute it.
//!
//! Each bound takes ω as a function of the chance that it falls short, and calls it with δ/4.

use std::f64::consts::LN_2;
use std::num::NonZeroU64;

use rademacher_classes::ln_sauer_sum;
use rademacher_concentration::{
    Delta, Guarantee, IID, Inequality, Range, Result, Theorem, check, hypergeometric, round,
};

use crate::count::{ErrorBound, ghost_slack, risk_at_level, split_deviation};
use crate::share;

const SMALL: &str = "the luckiness is omega-small, and both were fixed in advance";

const DEVIATION: Theorem = Theorem {
    name: "luckiness-deviation",
    source: "docs/math/subclass.md, after Philips (2005), Theorems 4.8 and 4.12",
    assumptions: &[IID, SMALL],
};

const ERRORS: Theorem = Theorem {
    name: "luckiness-errors",
    source: "docs/math/subclass.md, after Philips (2005), Theorem 4.8",
    assumptions: &[IID, SMALL, "the loss is 0 or 1, and omega counts distinct loss vectors"],
};

const AVERAGE: Theorem = Theorem {
    name: "luckiness-rademacher",
    source: "docs/math/subclass.md, after Philips (2005), condition (4.24)",
    assumptions: &[IID, SMALL, "the levels were fixed in advance"],
};

const EMPIRICAL_VC: Theorem = Theorem {
    name: "empirical-vc-dimension",
    source: "docs/math/subclass.md, after Philips (2005), section 4.3.4",
    assumptions: &[IID, "the class was fixed in advance and shatters no more of the sample than stated"],
};

const SPARSITY: Theorem = Theorem {
    name: "sparsity-luckiness",
    source: "docs/math/subclass.md, after Philips (2005), Theorem 4.12",
    assumptions: &[IID, "a rule fixed in advance rebuilds the predictor from the kept rows, in any order"],
};

/// Whose luckiness it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// That of every function in a class: condition (4.17), which packs at scale 1/(2n).
    Class,
    /// That of an algorithm's output: condition (4.30), which packs at scale 1/n.
    Algorithm,
}

impl Kind {
    /// The scale of the packing, as a sum of absolute differences over the 2n points.
    pub(crate) fn scale(self) -> f64 {
        match self {
            Self::Class => 1.0,
            Self::Algorithm => 2.0,
        }
    }
}

/// The level of each of 2^d loss vectors, for the least d with ω ≤ 2^d.
fn level(ln_omega: impl FnOnce(Delta) -> f64, delta: Delta) -> Result<Delta> {
    let quarter = delta.half().half();
    let ln_omega = ln_omega(quarter);
    check::parameter("ln omega", ln_omega, (0.0..=1e15).contains(&ln_omega), "between 0 and 1e15")?;
    let bits = (ln_omega / LN_2).ceil();
    Ok(share(quarter, bits as u64).split_ln(bits * LN_2))
}

/// The most by which a function's risk exceeds its mean loss, from ln ω at its own luckiness.
///
/// # Statement
/// With probability at least 1 − δ, every function has a deviation of at most
/// `L/(2√n) + s/n + (L/n) sqrt((n + 1)(d ln 2 + ln(4(d + 1)(d + 2)/δ)))`. Here d = ⌈log₂ ω⌉, L is the
/// width of the range, and s is 1. For [`Kind::Algorithm`] s is 2, and only the output is covered.
///
/// # Conditions
/// The examples are i.i.d., and the luckiness is ω-small. An algorithm ignores the order of its sample.
///
/// # Source
/// Philips (2005), Theorems 4.8 and 4.12, as sharpened in `docs/math/subclass.md`.
///
/// # Errors
/// Unless ln ω is between 0 and 1e15.
///
/// # Example
/// ```
/// # use rademacher_concentration::{Delta, Range};
/// # use rademacher_subclass::luckiness::{Kind, deviation};
/// let bound = deviation(Kind::Class, 10_000.try_into()?, Range::UNIT, |_| 1_000_f64.ln(), Delta::new(0.05)?)?;
/// assert!((bound.value() - 0.045_347).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn deviation(
    kind: Kind,
    n: NonZeroU64,
    range: Range,
    ln_omega: impl FnOnce(Delta) -> f64,
    delta: Delta,
) -> Result<Guarantee> {
    let spread = split_deviation(n, n, range, level(ln_omega, delta)?);
    let value = round::up(ghost_slack(n, range) + kind.scale() / n.get() as f64 + spread);
    Ok(Guarantee::upper(value, delta, &DEVIATION).up_to(range.width()))
}

/// The 0/1 risk of a function with this many `errors`, from ln ω at its own luckiness.
///
/// # Statement
/// With probability at least 1 − δ, every function's risk is at most [`risk_at_level`] with a ghost
/// sample of n points, at the level δ/(4(d + 1)(d + 2) 2^d), where d = ⌈log₂ ω⌉.
///
/// # Conditions
/// As for [`deviation`]. The loss is 0 or 1, and ω counts distinct loss vectors, as it does under (4.17).
///
/// # Source
/// Philips (2005), Theorem 4.8, as sharpened in `docs/math/subclass.md`.
///
/// # Errors
/// Unless ln ω is between 0 and 1e15 and `errors ≤ n`.
///
/// # Example
/// ```
/// # use rademacher_concentration::Delta;
/// let bound = rademacher_subclass::luckiness::risk(1_000.try_into()?, 0, |_| 1_000_f64.ln(), Delta::new(0.05)?)?;
/// assert!((bound.value() - 0.024).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn risk(
    n: NonZeroU64,
    errors: u64,
    ln_omega: impl FnOnce(Delta) -> f64,
    delta: Delta,
) -> Result<Guarantee> {
    Ok(Guarantee::upper(risk_at_level(n, n, errors, level(ln_omega, delta)?)?, delta, &ERRORS)
        .within(Range::UNIT))
}

/// The deviation of a function whose lucky set has a small Rademacher average.
///
/// # Statement
/// With probability at least 1 − δ, every function with ω ≤ γⱼ, entry j of the `levels`, has a
/// deviation of at most `γⱼ + L/(2√n) + L sqrt(2 ln(4(j + 1)(j + 2)/δ)/n)`, for a range of width L.
///
/// # Conditions
/// The examples are i.i.d. and the levels were fixed in advance. Except with the chance that it is
/// given, ω bounds the average of the [`Differences`](crate::paired::Differences) of each lucky set.
///
/// # Source
/// Philips (2005), condition (4.24), as corrected in `docs/math/subclass.md`.
///
/// # Errors
/// If there are no levels, or one of them or ω is negative or not finite.
///
/// # Example
/// ```
/// # use rademacher_concentration::{Delta, Range};
/// # use rademacher_subclass::luckiness::rademacher_deviation;
/// let (n, levels) = (10_000.try_into()?, [0.01, 0.02, 0.04]);
/// let bound = rademacher_deviation(n, Range::UNIT, &levels, |_| 0.015, Delta::new(0.05)?)?;
/// assert!((bound.value() - 0.060_139).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn rademacher_deviation(
    n: NonZeroU64,
    range: Range,
    levels: &[f64],
    omega: impl FnOnce(Delta) -> f64,
    delta: Delta,
) -> Result<Guarantee> {
    check::non_empty("levels", levels.len())?;
    let quarter = delta.half().half();
    let omega = check::non_negative("omega", omega(quarter))?;
    let (process, mut best) = (Inequality::rademacher_process(range.width(), range.width())?, f64::INFINITY);
    for (index, &level) in (0..).zip(levels) {
        if omega <= check::non_negative("a level", level)? {
            best = best.min(level + process.radius(n, share(quarter, index)).value());
        }
    }
    Ok(Guarantee::upper(round::up(best + ghost_slack(n, range)), delta, &AVERAGE).up_to(range.width()))
}

/// The VC dimension on a double sample, which is exceeded with probability at most `chance`, for a
/// class that has this `dimension` on the first `n` points.
///
/// # Errors
/// Unless `dimension ≤ n ≤` 2^39.
///
/// ```
/// # use rademacher_concentration::Delta;
/// # use rademacher_subclass::luckiness::doubled_dimension;
/// assert_eq!(doubled_dimension(1_000.try_into()?, 3, Delta::new(0.0125)?)?, 15);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn doubled_dimension(n: NonZeroU64, dimension: u64, chance: Delta) -> Result<u64> {
    check::parameter("the dimension", dimension as f64, dimension <= n.get(), "at most the number of rows")?;
    Ok(hypergeometric::least_marked(n, n.get(), dimension, chance)? - 1)
}

/// The 0/1 risk of a member of a class, from the class's VC dimension on the sample alone.
///
/// # Statement
/// Let ω be Sauer's sum for 2n points and the [`doubled_dimension`] at δ/4. With probability at least
/// 1 − δ, every member's risk is at most [`risk_at_level`] with a ghost sample of n points, at the
/// level δ/(4(d + 1)(d + 2) ω), where d is the `dimension`.
///
/// # Conditions
/// The examples are i.i.d., the class was fixed in advance, and it shatters no d + 1 of the inputs.
/// The upper end of [`vc_dimension`](rademacher_complexity::shattering::vc_dimension) is such a d.
///
/// # Source
/// Proved in `docs/math/subclass.md`, after Philips (2005), section 4.3.4.
///
/// # Errors
/// Unless the dimension and the errors are at most `n`, and that at most 2^39.
///
/// # Example
/// ```
/// # use rademacher_concentration::Delta;
/// let bound = rademacher_subclass::luckiness::empirical_vc_risk(1_000.try_into()?, 3, 0, Delta::new(0.05)?)?;
/// assert!((bound.value() - 0.129).abs() < 1e-12);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn empirical_vc_risk(n: NonZeroU64, dimension: u64, errors: u64, delta: Delta) -> Result<Guarantee> {
    let quarter = delta.half().half();
    let doubled = doubled_dimension(n, dimension, quarter)?;
    let level = share(quarter, dimension).split_ln(ln_sauer_sum(2 * n.get(), doubled));
    Ok(Guarantee::upper(risk_at_level(n, n, errors, level)?, delta, &EMPIRICAL_VC).within(Range::UNIT))
}

/// The 0/1 risk of a predictor that is rebuilt from `kept` rows and has `errors` on the whole sample.
///
/// This is sparsity read as algorithmic luckiness. [`compression`](crate::compression) is tighter.
///
/// # Statement
/// With probability at least 1 − δ, for every k, each predictor rebuilt from k rows has a risk of at
/// most the [`ErrorBound`] at δ/((k + 1)(k + 2)) whose size counts the sets of at most k points.
///
/// # Conditions
/// The examples are i.i.d. The rebuilding rule was fixed in advance, and ignores the order of the rows.
///
/// # Source
/// Philips (2005), sections 4.3.3 and 4.3.4, as sharpened in `docs/math/subclass.md`.
///
/// # Errors
/// If more rows are kept or wrong than there are, or as [`ErrorBound::new`].
///
/// # Example
/// ```
/// # use rademacher_concentration::Delta;
/// let bound = rademacher_subclass::luckiness::sparsity_risk(1_000.try_into()?, 10, 0, Delta::new(0.05)?)?;
/// assert!((0.0605..0.075).contains(&bound.value()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn sparsity_risk(n: NonZeroU64, kept: u64, errors: u64, delta: Delta) -> Result<Guarantee> {
    crate::compression::check_kept(n, kept)?;
    let risk = ErrorBound::new(n, &|points| ln_sauer_sum(points, kept), share(delta, kept))?.risk(errors)?;
    Ok(Guarantee::upper(risk.value(), delta, &SPARSITY).within(Range::UNIT))
}
