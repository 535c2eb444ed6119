//! Falling sequences, finite or not, read in blocks.

use rademacher_concentration::check;

use crate::Result;

/// An upper bound on a falling sequence: the semi-axes of an ellipsoid, or the eigenvalues of a kernel.
#[derive(Clone, Debug, PartialEq)]
pub struct Decay(Law);

#[derive(Clone, Debug, PartialEq)]
enum Law {
    Power {
        ln_scale: f64,
        exponent: f64,
    },
    Exponential {
        ln_scale: f64,
        rate: f64,
        power: f64,
    },
    /// Positive and falling.
    List(Vec<f64>),
}

/// `count` terms from number `first` on, none above exp(`ln_term`). Terms are numbered from 1.
#[derive(Clone, Copy)]
pub(crate) struct Block {
    pub(crate) first: f64,
    pub(crate) count: f64,
    pub(crate) ln_term: f64,
}

impl Decay {
    /// Blocks end at this term, 2⁵³.
    pub(crate) const LONGEST: f64 = (1_u64 << 53) as f64;

    /// Blocks end at a term that is too small to matter at any scale that a float can hold.
    const LN_NEGLIGIBLE: f64 = -3_000.0;

    /// Term j is `scale` j^−`exponent`.
    ///
    /// # Errors
    /// Unless `scale` is above 0 and `exponent` is at least 0.
    pub fn power(scale: f64, exponent: f64) -> Result<Self> {
        let ln_scale = libm::log(check::positive("the scale", scale)?);
        Ok(Self(Law::Power { ln_scale, exponent: check::non_negative("the exponent", exponent)? }))
    }

    /// Term j is `scale` exp(−`rate` j^`power`).
    ///
    /// # Errors
    /// Unless all three are above 0.
    pub fn exponential(scale: f64, rate: f64, power: f64) -> Result<Self> {
        let ln_scale = libm::log(check::positive("the scale", scale)?);
        let (rate, power) = (check::positive("the rate", rate)?, check::positive("the power", power)?);
        Ok(Self(Law::Exponential { ln_scale, rate, power }))
    }

    /// These terms, in any order, and then zeros.
    ///
    /// # Errors
    /// If one is negative or not finite.
    pub fn list(terms: &[f64]) -> Result<Self> {
        check::finite("terms", terms)?;
        check::non_negative("the least term", terms.iter().copied().fold(0.0, f64::min))?;
        let mut terms: Vec<f64> = terms.iter().copied().filter(|&term| term > 0.0).collect();
        terms.sort_by(|left, right| right.total_cmp(left));
        Ok(Self(Law::List(terms)))
    }

    fn ln_term(&self, j: f64) -> Option<f64> {
        let ln_term = match self.0 {
            Law::Power { ln_scale, exponent } => ln_scale - exponent * libm::log(j),
            Law::Exponential { ln_scale, rate, power } => ln_scale - rate * libm::pow(j, power),
            Law::List(ref terms) => libm::log(*terms.get(j as usize - 1)?),
        };
        Some(ln_term.max(Self::LN_NEGLIGIBLE))
    }

    /// The terms in order. An endless sequence is read one by one up to term 2^(`fineness` + 1),
    /// and then in blocks of a share 2^−`fineness` of the number reached. Its last block is one term.
    pub(crate) fn blocks(&self, fineness: i32) -> impl Iterator<Item = Block> {
        let share = if matches!(self.0, Law::List(_)) { 0.0 } else { 0.5_f64.powi(fineness) };
        let is_last = |block: &Block| block.first >= Self::LONGEST || block.ln_term <= Self::LN_NEGLIGIBLE;
        let from = move |first: f64| {
            let single = Block { first, count: 1.0, ln_term: self.ln_term(first)? };
            let count = (first * share).floor().max(1.0).min(Self::LONGEST - first);
            Some(if is_last(&single) { single } else { Block { count, ..single } })
        };
        std::iter::successors(
            from(1.0),
            move |block| if is_last(block) { None } else { from(block.first + block.count) },
        )
    }

    /// A bound on the sum of the terms after the last block's, number `last`, divided by that one.
    pub(crate) fn remainder(&self, last: f64) -> f64 {
        // From there on the terms fall at least as fast as this power of j.
        let exponent = match self.0 {
            Law::Power { exponent, .. } => exponent,
            Law::Exponential { rate, power, .. } => rate * power * libm::pow(last, power),
            Law::List(_) => return 0.0,
        };
        if exponent > 1.0 { last / (exponent - 1.0) } else { f64::INFINITY }
    }
}
