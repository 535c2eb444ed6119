//! RSTAR, and the bound that it gives from one sample (Philips 2005, section 5.4, corrected).

use std::num::NonZeroU64;

use rademacher_classes::Projection;
use rademacher_concentration::{
    Delta, Guarantee, IID, Range, Result, Theorem, check, round, search, self_bounding, talagrand,
};
use rayon::prelude::*;
use serde::Serialize;

use crate::levels::{MAX_ROUNDS, levels, settled};
use crate::shell::Shells;
use crate::{Bernstein, FIXED_CLASS};

const RSTAR: Theorem = Theorem {
    name: "rstar",
    source: "docs/math/localization.md, after Philips (2005), Theorem 5.9",
    assumptions: &[IID, FIXED_CLASS, "the values are never negative, or meet the stated Bernstein condition"],
};

/// One round of the iteration at a level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Round {
    /// The low edge of the empirical shell that holds the members of the star hull with Pf = r.
    pub low: f64,
    /// Its high edge.
    pub high: f64,
    /// The bound on the shell's empirical Rademacher average, Monte-Carlo error included.
    pub average: f64,
}

/// What the sample shows about the members of the star hull whose true mean is `r`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Level {
    /// The true mean.
    pub r: f64,
    /// A bound ρ on their expected Rademacher average. So ξ′(r) ≤ 2ρ and ξ(r) ≤ 4ρ.
    pub local_average: f64,
    /// Every f with Pf ≥ r has Pₙf ≥ (1 − `lambda`) Pf. From 1 on, it is of no use.
    pub lambda: f64,
    /// The trace: ever narrower shells, starting from one that holds everything.
    pub rounds: Vec<Round>,
}

/// The local complexity of a class at every level, all true at once with probability 1 − δ.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct RStar {
    levels: Vec<Level>,
    #[serde(skip)]
    range: Range,
    #[serde(skip)]
    delta: Delta,
}

/// RSTAR on a class of losses that are never negative. Nothing else has to be known about it.
///
/// # Statement
/// With probability at least 1 − δ, every member f and every level r with λ(r) < 1 have
/// Pf ≤ max(r, Pₙf/(1 − λ(r))). [`RStar::bound`] takes the best level.
///
/// # Conditions
/// The examples are i.i.d., and the class and the seed do not depend on them.
///
/// # Source
/// Philips (2005), Figure 5.9 and Theorem 5.9, corrected and proved in `docs/math/localization.md`.
///
/// # Errors
/// If the range reaches below 0, or past [`MAX_DRAWS`](crate::shell::MAX_DRAWS).
///
/// # Example
/// ```
/// # use rademacher_classes::{Class, Stream, combinatorial::Thresholds, compose::LossClass};
/// # use rademacher_classes::simulate::NoisyThreshold;
/// # use rademacher_concentration::Delta;
/// let sample = NoisyThreshold::new(0.5, 0.0)?.draw(10_000.try_into()?, &mut Stream::new(1, 0))?;
/// let losses = LossClass::zero_one(Thresholds)?;
/// let local = rademacher_localization::rstar(&*losses.project(&sample)?, Delta::new(0.05)?, 200.try_into()?, 7)?;
/// // A threshold with no training errors has a risk below 2%.
/// assert!((0.01..0.02).contains(&local.bound(0.0)?.value()));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn rstar(losses: &dyn Projection, delta: Delta, draws: NonZeroU64, seed: u64) -> Result<RStar> {
    RStar::new(losses, Bernstein::non_negative(losses.values().range())?, delta, draws, seed)
}

impl RStar {
    /// As [`rstar()`], for values of either sign that meet a known Bernstein condition.
    ///
    /// # Errors
    /// Past [`MAX_DRAWS`](crate::shell::MAX_DRAWS).
    pub fn new(
        class: &dyn Projection,
        bernstein: Bernstein,
        delta: Delta,
        draws: NonZeroU64,
        seed: u64,
    ) -> Result<Self> {
        let n = check::non_empty("rows", class.rows())?;
        let shells = Shells::new(class, draws, seed)?;
        let range = class.values().range();
        let average = |low, high, each| shells.upper(low, high).paid(n, draws, range.magnitude(), each);
        Ok(Self::from_averages(n, range, bernstein, delta, average))
    }

    /// RSTAR from your own `average(low, high, share)`: an upper bound on the empirical Rademacher
    /// average of a shell of the star hull. At each level one event of probability `share` may
    /// excuse it. A NaN counts as no bound.
    pub fn from_averages(
        n: NonZeroU64,
        range: Range,
        bernstein: Bernstein,
        delta: Delta,
        average: impl Fn(f64, f64, Delta) -> f64 + Sync,
    ) -> Self {
        // The star hull has its values from −`below` to `above`.
        let (below, above) = ((-range.low()).max(0.0), range.high().max(0.0));
        let (grid, each) = levels(n, range.magnitude(), 4, delta);
        let level = |&r: &f64| {
            let deviation =
                |rho: f64, reach| talagrand::upper(n, 2.0 * rho, bernstein.variance(r), reach, each);
            let (mut rho, mut rounds) = (range.magnitude(), Vec::new());
            while rounds.len() < MAX_ROUNDS {
                let (low, high) = (r - deviation(rho, below + r), r + deviation(rho, above));
                let (before, average) = (rho, average(low, high, each));
                rounds.push(Round { low, high, average });
                rho = rho.min(self_bounding::rademacher_mean_upper(n, average, below + above, each));
                if settled(before, rho) {
                    break;
                }
            }
            Level { r, local_average: rho, lambda: round::up(deviation(rho, below + r) / r), rounds }
        };
        Self { levels: grid.par_iter().map(level).collect(), range, delta }
    }

    /// The curve: every level, from the largest down to about 1/n of it.
    #[must_use]
    pub fn levels(&self) -> &[Level] {
        &self.levels
    }

    /// RSTAR's output r̄: the least level with λ ≤ 1/2, so that every Pf ≤ max(r̄, 2 Pₙf).
    /// There is none if the sample is too small.
    #[must_use]
    pub fn fixed_point(&self) -> Option<f64> {
        self.levels.iter().rfind(|level| level.lambda <= 0.5).map(|level| level.r)
    }

    /// The levels that a search for [`fixed_point`](Self::fixed_point) visits, in order: it doubles
    /// its step down from the top, and then bisects.
    #[must_use]
    pub fn search(&self) -> Vec<&Level> {
        let mut visited = Vec::new();
        search::least(0, self.levels.len() as u64 - 1, |index| {
            visited.push(&self.levels[index as usize]);
            self.levels[index as usize].lambda > 0.5
        });
        visited
    }

    /// A bound on the true mean of every member with at most this sample mean.
    ///
    /// If the class holds 0, a member within η of the empirical minimum has a sample mean of at
    /// most η. So `bound(η)` covers approximate minimisers, and it is at most max(r̄, 2η).
    ///
    /// # Errors
    /// Unless `sample_mean` is finite.
    pub fn bound(&self, sample_mean: f64) -> Result<Guarantee> {
        check::parameter("the sample mean", sample_mean, true, "finite")?;
        let bounds = self.levels.iter().map(|level| isomorphic(level.r, level.lambda, sample_mean));
        Ok(Guarantee::upper(bounds.fold(f64::INFINITY, f64::min), self.delta, &RSTAR).within(self.range))
    }
}

/// max(r, Pₙf/(1 − λ)), or infinity unless λ < 1.
pub(crate) fn isomorphic(r: f64, lambda: f64, sample_mean: f64) -> f64 {
    if lambda < 1.0 { r.max(round::up(sample_mean / (1.0 - lambda))) } else { f64::INFINITY }
}
