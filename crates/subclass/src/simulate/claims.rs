//! Attempts to refute a declared size, or a claim of ω-smallness.

use std::collections::BTreeSet;
use std::num::NonZeroU64;

use rademacher_concentration::binomial::clopper_pearson_lower;
use rademacher_concentration::{Delta, Guarantee, Result, check};

use super::{Simulation, losses, symmetric_extension};
use crate::RandomSubclass;
use crate::luckiness::Kind;

/// A count is called larger than a claim only if it is so by more than rounding.
const ROUNDING: f64 = 1e-9;

/// A luckiness function on a finite class, and the ω for which it is claimed to be small.
pub trait Luckiness: Sync {
    /// One example.
    type Point;

    /// The number of functions in the class.
    fn members(&self) -> usize;

    /// The loss of one of them on `point`.
    fn loss(&self, member: usize, point: &Self::Point) -> f64;

    /// Its luckiness on a sample of any size. It must not depend on the order of the points.
    fn luckiness(&self, member: usize, sample: &[Self::Point]) -> f64;

    /// ln ω, for this luckiness on `n` points and this `chance` of falling short.
    fn ln_omega(&self, luckiness: f64, n: NonZeroU64, chance: Delta) -> f64;
}

/// A learning algorithm that ignores the order of its sample, the luckiness of its outputs, and the
/// ω for which that is claimed to be small.
pub trait AlgorithmicLuckiness: Sync {
    /// One example.
    type Point;

    /// The name of one output.
    type Output: Ord;

    /// What it learns from `sample`.
    fn learn(&self, sample: &[Self::Point]) -> Self::Output;

    /// The loss of `output` on `point`.
    fn loss(&self, output: &Self::Output, point: &Self::Point) -> f64;

    /// The luckiness of `output`.
    fn luckiness(&self, output: &Self::Output) -> f64;

    /// ln ω, for this luckiness on `n` points and this `chance` of falling short.
    fn ln_omega(&self, luckiness: f64, n: NonZeroU64, chance: Delta) -> f64;
}

/// How a claim fared.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Verdict {
    /// The number of trials in which it failed.
    pub failures: u64,
    /// A lower limit on its probability of failing, at the δ of the check.
    pub failure_probability: Guarantee,
    /// Whether that is more than it allows. A true claim is refuted with probability at most that δ.
    pub is_refuted: bool,
}

impl<P: Clone + Sync> Simulation<'_, P> {
    /// Checks a subclass against what it declares. A trial fails if the subclass escapes. One
    /// partner that is too large, or changes when the points are shuffled, refutes it outright.
    ///
    /// # Errors
    /// If a loss is not finite.
    pub fn check_size<A: RandomSubclass<Point = P>>(&self, algorithm: &A, delta: Delta) -> Result<Verdict> {
        let outcomes = self.run(|points, stream| {
            let partner: BTreeSet<A::Member> = algorithm.partner(points).into_iter().collect();
            let mut shuffled = points.to_vec();
            stream.shuffle(&mut shuffled);
            let mut packing = Packing::new(f64::MIN_POSITIVE);
            for member in &partner {
                packing.offer(losses(points, |point| algorithm.loss(member, point))?);
            }
            let fits = packing.ln_size() <= algorithm.ln_size(points.len() as u64) + ROUNDING;
            let is_broken = !fits || partner != algorithm.partner(&shuffled).into_iter().collect();
            let escapes =
                algorithm.subclass(&points[..self.rows()]).iter().any(|member| !partner.contains(member));
            Ok((is_broken, is_broken || escapes))
        })?;
        let (broken, failed): (Vec<bool>, Vec<bool>) = outcomes.into_iter().unzip();
        self.verdict(&failed, if broken.contains(&true) { -1.0 } else { algorithm.escape() }, delta)
    }

    /// Checks condition (4.17): with probability at least 1 − `chance`, no lucky set on the double
    /// sample packs more than ω. A greedy packing is used, which is never too large.
    ///
    /// # Errors
    /// If a loss or a luckiness is not finite.
    pub fn check_smallness(
        &self,
        claim: &impl Luckiness<Point = P>,
        chance: Delta,
        delta: Delta,
    ) -> Result<Verdict> {
        let failed = self.run(|points, _| {
            let luck: Vec<f64> = (0..claim.members()).map(|member| claim.luckiness(member, points)).collect();
            check::finite("luckiness values", &luck)?;
            let mut order: Vec<usize> = (0..luck.len()).collect();
            order.sort_by(|&left, &right| luck[right].total_cmp(&luck[left]));
            let (mut packing, mut fails) = (Packing::new(Kind::Class.scale()), false);
            // The lucky sets are nested, so one packing grows through them all.
            for tied in order.chunk_by(|&left, &right| luck[left] == luck[right]) {
                for &member in tied {
                    packing.offer(losses(points, |point| claim.loss(member, point))?);
                }
                let ln_omega = |&member: &usize| {
                    claim.ln_omega(claim.luckiness(member, &points[..self.rows()]), self.n, chance)
                };
                fails |= !tied.iter().map(ln_omega).all(|ln_omega| packing.ln_size() <= ln_omega + ROUNDING);
            }
            Ok(fails)
        })?;
        self.verdict(&failed, chance.get(), delta)
    }

    /// Checks condition (4.30): with probability at least 1 − `chance`, the outputs on reordered
    /// samples that are as lucky as the real one pack fewer than ω.
    ///
    /// # Errors
    /// If a loss is not finite, or `n` is past 6, where the reorderings are too many.
    pub fn check_algorithmic_smallness(
        &self,
        claim: &impl AlgorithmicLuckiness<Point = P>,
        chance: Delta,
        delta: Delta,
    ) -> Result<Verdict> {
        let failed = self.run(|points, _| {
            let outputs = symmetric_extension(points, self.rows(), |sample| vec![claim.learn(sample)])?;
            let luckiness = claim.luckiness(&claim.learn(&points[..self.rows()]));
            let mut packing = Packing::new(Kind::Algorithm.scale());
            for output in outputs.iter().filter(|output| claim.luckiness(output) >= luckiness) {
                packing.offer(losses(points, |point| claim.loss(output, point))?);
            }
            let holds = packing.ln_size() < claim.ln_omega(luckiness, self.n, chance) - ROUNDING;
            Ok(!holds)
        })?;
        self.verdict(&failed, chance.get(), delta)
    }

    fn verdict(&self, failed: &[bool], allowed: f64, delta: Delta) -> Result<Verdict> {
        let failures = failed.iter().filter(|&&failed| failed).count() as u64;
        let failure_probability = clopper_pearson_lower(self.draws, failures, delta)?;
        Ok(Verdict { failures, failure_probability, is_refuted: failure_probability.value() > allowed })
    }
}

/// Loss vectors whose summed absolute differences are all at least `scale`.
struct Packing {
    scale: f64,
    vectors: Vec<Vec<f64>>,
}

impl Packing {
    fn new(scale: f64) -> Self {
        Self { scale, vectors: Vec::new() }
    }

    fn offer(&mut self, vector: Vec<f64>) {
        let is_far = |other: &Vec<f64>| {
            let mut distance = 0.0;
            other.iter().zip(&vector).any(|(left, right)| {
                distance += (left - right).abs();
                distance >= self.scale
            })
        };
        if self.vectors.iter().all(is_far) {
            self.vectors.push(vector);
        }
    }

    fn ln_size(&self) -> f64 {
        libm::log(self.vectors.len() as f64)
    }
}
