//! One member of a fixed class, chosen after seeing the data.
//!
//! Suppose the bound for each fixed member fails with probability at most α, and member j is the
//! one chosen with probability qⱼ. Then the bound for the chosen member fails with probability at
//! most Σ min(qⱼ, α), however the choice and the failures depend on each other. Members that are
//! rarely chosen therefore cost almost nothing. The proofs are in `docs/math/certificate.md`.

use rademacher_concentration::{Delta, Result, check};

/// The share of δ spent on learning from the sample which members could have been chosen.
const EVIDENCE_SHARE: f64 = 1.0 / 50.0;

/// Σ min(qⱼ, α): the most that the bound for the chosen member can fail, when each member's own
/// bound is at `level` α and `chances` holds the qⱼ.
///
/// # Errors
/// If a chance is not between 0 and 1.
///
/// ```
/// # use rademacher_concentration::Delta;
/// # use rademacher_subclass::choice::failure_probability;
/// let failure = failure_probability(&[0.9, 0.099, 0.001], Delta::new(0.01)?)?;
/// assert!((failure - 0.021).abs() < 1e-15);
/// # Ok::<(), rademacher_subclass::Error>(())
/// ```
pub fn failure_probability(chances: &[f64], level: Delta) -> Result<f64> {
    chances.iter().map(|&chance| Ok(check::probability("a chance", chance)?.min(level.get()))).sum()
}

/// The logarithm of the effective number of members δ/α, from evidence that most cannot be chosen.
///
/// # Statement
/// Let each Aⱼ ≥ 0 satisfy qⱼ·E Aⱼ ≤ 1, and put ν = δ/50 and B = δ − ν. With the Aⱼ in rising
/// order, let α be the largest over i of `(B − sqrt((B/ν) Σ_{j>i} 1/Aⱼ))/i`. Then the chosen
/// member's bound at level α fails with probability at most δ. One member has α = δ.
///
/// # Conditions
/// The class is fixed in advance, and each member's bound only grows as its level falls.
///
/// # Source
/// Proved in `docs/math/certificate.md`, after Philips (2005), chapters 4 and 5.
///
/// # Errors
/// If `ln_evidence`, which holds the ln Aⱼ, is empty or not finite.
///
/// # Example
/// ```
/// # use rademacher_concentration::Delta;
/// # use rademacher_subclass::choice::ln_effective_members;
/// // Two members could have been chosen, and two plainly could not.
/// let ln_members = ln_effective_members(&[0.0, 0.0, 80.0, 80.0], Delta::new(0.05)?)?;
/// assert!((ln_members.exp() - 2.0 / 0.98).abs() < 1e-9);
/// # Ok::<(), rademacher_subclass::Error>(())
/// ```
pub fn ln_effective_members(ln_evidence: &[f64], delta: Delta) -> Result<f64> {
    check::finite("evidence", ln_evidence)?;
    if check::non_empty("members", ln_evidence.len())?.get() == 1 {
        return Ok(0.0);
    }
    let mut sorted = ln_evidence.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    // Everything is in units of δ, which may underflow.
    let budget = 1.0 - EVIDENCE_SHARE;
    let (mut level, mut dismissed) = (0.0_f64, 0.0);
    for (index, ln_evidence) in sorted.iter().enumerate().rev() {
        let cost = (budget / EVIDENCE_SHARE * dismissed).sqrt() * (1.0 + 1e-9);
        level = level.max((budget - cost) / (index + 1) as f64);
        dismissed += libm::exp(2.0 * delta.ln_inverse() - ln_evidence);
    }
    Ok(4.0 * f64::EPSILON - libm::log(level))
}

/// A set of N candidates fixed in advance, from which the ones tried were picked by looking at
/// the data. Those are then a random subclass, and each statement pays for all that it could
/// have been about.
///
/// ```
/// # use rademacher_concentration::Delta;
/// # use rademacher_subclass::choice::SearchSpace;
/// let (space, delta) = (SearchSpace::new(1_000.0)?, Delta::new(0.05)?);
/// assert!((space.for_each_member(delta).get() - 5e-5).abs() < 1e-18);
/// assert!((space.for_each_pair(delta).get() - 0.05 / 499_500.0).abs() < 1e-20);
/// # Ok::<(), rademacher_subclass::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct SearchSpace(f64);

impl SearchSpace {
    /// A search space with `size` members.
    ///
    /// # Errors
    /// Unless the size is a whole number, at least 2.
    pub fn new(size: f64) -> Result<Self> {
        let holds = size >= 2.0 && size.fract() == 0.0;
        check::parameter("the size of the search space", size, holds, "a whole number, at least 2").map(Self)
    }

    /// The number of members.
    #[must_use]
    pub fn size(self) -> f64 {
        self.0
    }

    /// δ/N: the level for a statement about one member, or about its gap to a fixed one.
    #[must_use]
    pub fn for_each_member(self, delta: Delta) -> Delta {
        delta.split_ln(libm::log(self.0))
    }

    /// δ/(N(N − 1)/2): the level for a statement about the gap from a worse member to a better.
    #[must_use]
    pub fn for_each_pair(self, delta: Delta) -> Delta {
        delta.split_ln(libm::log(self.0) + libm::log((self.0 - 1.0) / 2.0))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lemma_is_attained_when_failures_follow_the_choice() {
        // On 1,000 equally likely outcomes each member fails on the first 20 from where it is chosen.
        let starts = [0, 700, 985, 995, 1_000];
        let chances: Vec<f64> = starts.windows(2).map(|ends| f64::from(ends[1] - ends[0]) / 1e3).collect();
        let fails = |outcome: &i32| {
            starts.windows(2).any(|ends| (ends[0]..ends[1]).contains(outcome) && outcome - ends[0] < 20)
        };
        let exact = (0..1_000).filter(fails).count() as f64 / 1e3;
        assert!((failure_probability(&chances, Delta::new(0.02).unwrap()).unwrap() - exact).abs() < 1e-15);
    }

    #[test]
    fn dismissing_a_member_costs_the_root_of_its_evidence() {
        let members = ln_effective_members(&[1e6_f64.ln(), 0.0], Delta::new(0.05).unwrap()).unwrap().exp();
        assert!((members - 0.05 / (0.049 - 0.007)).abs() < 1e-8);
    }

    #[test]
    fn the_levels_of_all_pairs_add_up_to_delta() {
        let level = SearchSpace::new(5.0).unwrap().for_each_pair(Delta::new(0.05).unwrap());
        assert!((10.0 * level.get() - 0.05).abs() < 1e-15);
    }
}
