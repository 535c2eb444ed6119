//! Dudley's chaining as a sum over scales, with the scales chosen by a shortest path.

use std::num::NonZeroU64;

use rademacher_concentration::check;
use rademacher_concentration::round::up;

use super::Entropy;
use crate::Result;

/// Scales to try in each halving.
const SCALES_PER_OCTAVE: f64 = 6.0;

/// The best chains through an entropy bound, at one sample size.
///
/// For any scales u₁ > … > uₘ, with wⱼ = sqrt(2 H(uⱼ)/n), the Rademacher and the Gaussian average
/// of a class that lies within u₀ of some vector are at most
///
/// ```text
/// u₀ w₁ + C,    C = uₘ + Σ_{j ≥ 2} (uⱼ₋₁ + k uⱼ) wⱼ,
/// ```
///
/// where k is 0 if H bounds packings and 1 otherwise (Philips 2005, Theorem A.3; Mendelson 2002,
/// Theorem 1.7). Building a chain finds the least C for each u₁, in some tens of microseconds.
/// Each bound then takes one pass over the scales. For the absolute value inside the average,
/// build it on [`Entropy::symmetric`] and measure u₀ from 0.
///
/// ```
/// # use rademacher_complexity::entropy::{Chain, Entropy};
/// let chain = Chain::new(&Entropy::polynomial(2.0, 1.0)?, 1_000_000.try_into()?, 1.0)?;
/// assert!((chain.local_rademacher(0.04) - 0.004_276).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Chain {
    magnitude: f64,
    /// w₁ and the least C, for each choice of u₁.
    starts: Vec<(f64, f64)>,
}

impl Chain {
    /// Chains a class whose values are at most `magnitude` in size.
    ///
    /// # Errors
    /// Unless `magnitude` is above 0.
    pub fn new(entropy: &Entropy, n: NonZeroU64, magnitude: f64) -> Result<Self> {
        check::positive("the magnitude", magnitude)?;
        let levels = scales(n, magnitude).map(|scale| (scale, entropy.at(scale)));
        Ok(Self::through(levels, entropy.packs, n, magnitude))
    }

    /// Chains through some of the `levels`: falling scales, each with its entropy.
    pub(crate) fn through(
        levels: impl Iterator<Item = (f64, f64)>,
        packs: bool,
        n: NonZeroU64,
        magnitude: f64,
    ) -> Self {
        let weigh = |(scale, entropy): (f64, f64)| (scale, (2.0 * entropy / n.get() as f64).sqrt());
        // A link of weight 1 or more costs more than stopping does.
        let levels: Vec<(f64, f64)> = levels.map(weigh).filter(|&(_, weight)| weight < 1.0).collect();
        let mut starts: Vec<(f64, f64)> = Vec::with_capacity(levels.len());
        // What a link to each finer level costs, apart from the term in the scale it starts from.
        let mut onward: Vec<(f64, f64)> = Vec::with_capacity(levels.len());
        for &(scale, weight) in levels.iter().rev() {
            let link = |least: f64, &(weight, rest): &(f64, f64)| {
                let cost = scale * weight + rest;
                if cost < least { cost } else { least }
            };
            let cost = up(onward.iter().fold(scale, link));
            starts.push((weight, cost));
            onward.push((weight, if packs { cost } else { cost + scale * weight }));
        }
        Self { magnitude, starts }
    }

    /// A bound on the Rademacher and the Gaussian average of any part of the class that lies within
    /// `radius` of one vector, in L2 of the sample. Half the width of the range always serves. A
    /// `radius` that is negative or NaN gives infinity.
    #[must_use]
    pub fn average(&self, radius: f64) -> f64 {
        if radius >= 0.0 {
            self.least(|first, rest| radius * first + rest).min(radius)
        } else {
            f64::INFINITY
        }
    }

    /// A bound on the expected Rademacher average of any part of the class in which every true
    /// second moment is at most `second_moment`. One that is negative or NaN gives infinity.
    ///
    /// With A = w₁, M the magnitude and τ² the second moment, it is the least over the chains of
    /// C + 2 M A² + A sqrt(τ² + 4 M C + 4 M² A²). This one formula gives Lemmas 2.3, 2.5 and 2.6 of
    /// Mendelson (2002) with constants.
    #[must_use]
    pub fn local_rademacher(&self, second_moment: f64) -> f64 {
        if second_moment.is_nan() || second_moment < 0.0 {
            return f64::INFINITY;
        }
        let m = self.magnitude;
        let root =
            |a: f64, c: f64| c + 2.0 * m * a * a + a * (second_moment + 4.0 * m * (c + m * a * a)).sqrt();
        self.least(root).min(self.average(m))
    }

    fn least(&self, bound: impl Fn(f64, f64) -> f64) -> f64 {
        up(self.starts.iter().map(|&(first, rest)| bound(first, rest)).fold(f64::INFINITY, f64::min))
    }
}

/// Falling scales from 4 `magnitude` to `magnitude`/(1024 n), and then 0.
pub(crate) fn scales(n: NonZeroU64, magnitude: f64) -> impl Iterator<Item = f64> {
    let steps = (n.ilog2() + 13) * SCALES_PER_OCTAVE as u32;
    (0..=steps)
        .map(move |step| magnitude * libm::exp2(2.0 - f64::from(step) / SCALES_PER_OCTAVE))
        .chain([0.0])
}
