//! Rademacher and Gaussian averages: E sup (1/n) Σ wᵢ f(xᵢ) for random signs or standard normals w.
//!
//! There is no absolute value unless a name ends in `_abs`. Wherever a class is taken, its
//! [`symmetric_hull`] gives the average with the absolute value inside.

mod expected;
mod sampler;

use std::num::NonZeroU64;

use rademacher_classes::compose::symmetric_hull;
use rademacher_classes::{Bracket, Projection, SignBlock};
use rademacher_concentration::{
    Delta, Estimate, Guarantee, IID, Inequality, Range, Side, Theorem, check, round, self_bounding,
};
use rayon::prelude::*;

pub use expected::{expected_gaussian, expected_rademacher};
pub(crate) use sampler::Centring;
pub use sampler::{MAX_DRAWS, Sampler};

use crate::{Error, Result};

/// The most rows whose signs are enumerated.
pub const MAX_EXACT_ROWS: usize = 24;

pub(crate) const FIXED_CLASS: &str = "the class and its range were fixed before the data were seen";
pub(crate) const FIXED_DRAWS: &str =
    "the seed and the number of draws were chosen without looking at the draws";

const RADEMACHER: Theorem = Theorem {
    name: "rademacher-monte-carlo",
    source: "Philips (2005), Corollary 3.9 and Theorem 3.11, corrected",
    assumptions: &[FIXED_DRAWS],
};
const GAUSSIAN: Theorem = Theorem {
    name: "gaussian-monte-carlo",
    source: "Tsirelson, Ibragimov and Sudakov (1976)",
    assumptions: &[FIXED_DRAWS],
};
const EXPECTED: Theorem = Theorem {
    name: "expected-rademacher",
    source: "Bartlett, Bousquet and Mendelson (2005), Lemma A.4; Philips (2005), Corollary 3.16",
    assumptions: &[IID, FIXED_CLASS, FIXED_DRAWS],
};

/// The law of the random weights.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Noise {
    Signs,
    Normals,
}

/// The average of a class on one sample, from which both an estimate and guarantees are read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Average {
    noise: Noise,
    n: NonZeroU64,
    range: Range,
    /// Absent if every sign vector was enumerated.
    sampled: Option<(NonZeroU64, Centring)>,
    /// Brackets the mean over the draws.
    mean: Bracket,
    estimate: Estimate,
}

impl Average {
    /// The best guess, with its Monte-Carlo standard error. Where a class can only bracket its
    /// suprema this is the middle of the brackets, and their width is not in the error.
    #[must_use]
    pub fn estimate(&self) -> Estimate {
        self.estimate
    }

    /// The number of random draws behind it, or `None` if all signs were enumerated.
    #[must_use]
    pub fn draws(&self) -> Option<NonZeroU64> {
        self.sampled.map(|(draws, _)| draws)
    }

    /// An upper bound on the average on this sample.
    ///
    /// # Statement
    /// With probability at least 1 − δ over the K draws, a Rademacher average is at most their
    /// mean plus [`monte_carlo_error`], and a Gaussian one at most their mean plus
    /// s sqrt(2 ln(1/δ)/(n K)), where s is the largest L2 norm in the class. An enumerated
    /// average cannot fail.
    ///
    /// # Conditions
    /// The seed and the number of draws were chosen without looking at the draws.
    ///
    /// # Source
    /// Philips (2005), Corollary 3.9 and Theorem 3.11, corrected; Gaussian concentration.
    ///
    /// # Example
    /// ```
    /// # use rademacher_classes::{Range, Table};
    /// # use rademacher_complexity::averages;
    /// # use rademacher_concentration::Delta;
    /// let constants = Table::from_rows(2, &[0.0, 1.0].repeat(100), Range::UNIT)?;
    /// let average = averages::rademacher(&constants, 1_000.try_into()?, 7)?;
    /// let margin = average.upper(Delta::new(0.05)?).value() - average.estimate().value;
    /// assert!((margin - 0.003_87).abs() < 1e-5);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn upper(&self, delta: Delta) -> Guarantee {
        match self.error(delta) {
            Some(error) => Guarantee::upper((self.mean.upper + error).max(0.0), delta, self.theorem()),
            None => Guarantee::certain(self.mean.upper, Side::Upper, self.theorem()),
        }
    }

    /// The lower bound that mirrors [`upper`](Self::upper), under the same conditions.
    pub fn lower(&self, delta: Delta) -> Guarantee {
        match self.error(delta) {
            Some(error) => Guarantee::lower((self.mean.lower - error).max(0.0), delta, self.theorem()),
            None => Guarantee::certain(self.mean.lower.max(0.0), Side::Lower, self.theorem()),
        }
    }

    /// An upper bound on the Rademacher average in expectation over samples of this size.
    ///
    /// # Statement
    /// With probability at least 1 − δ it is at most R + y/2 + sqrt(y²/4 + y R), where R is
    /// [`upper`](Self::upper) at δ/2 and y = width ln(2/δ)/n. An enumerated average needs no split of δ.
    ///
    /// # Conditions
    /// The sample is i.i.d., the class was fixed before it, and those of [`upper`](Self::upper).
    ///
    /// # Source
    /// Bartlett, Bousquet and Mendelson (2005), Lemma A.4; Philips (2005), Corollary 3.16.
    ///
    /// # Errors
    /// If this is a Gaussian average.
    ///
    /// # Example
    /// ```
    /// # use rademacher_classes::{Range, Table};
    /// # use rademacher_complexity::averages;
    /// # use rademacher_concentration::Delta;
    /// let zero = averages::rademacher_exact(&Table::from_rows(1, &[0.0; 10], Range::UNIT)?)?;
    /// assert!((zero.expected_upper(Delta::new(0.05)?)?.value() - 0.299_573).abs() < 1e-6);
    /// # Ok::<(), rademacher_complexity::Error>(())
    /// ```
    pub fn expected_upper(&self, delta: Delta) -> Result<Guarantee> {
        let (n, range, _) = self.rademacher_parts()?;
        let each = if self.sampled.is_some() { delta.half() } else { delta };
        let bound = self_bounding::rademacher_mean_upper(n, self.upper(each).value(), range.width(), each);
        Ok(Guarantee::upper(bound, delta, &EXPECTED).up_to(range.width() / 2.0))
    }

    /// The sample size, the range of the class, and the mean of the draws rounded up.
    pub(crate) fn rademacher_parts(&self) -> Result<(NonZeroU64, Range, f64)> {
        match self.noise {
            Noise::Signs => Ok((self.n, self.range, self.mean.upper)),
            Noise::Normals => Err(Error::Unsupported { method: "this bound", needs: "a Rademacher average" }),
        }
    }

    fn error(&self, delta: Delta) -> Option<f64> {
        self.sampled.map(|(draws, centring)| centring.error(self.noise, self.n, draws, delta))
    }

    fn theorem(&self) -> &'static Theorem {
        match self.noise {
            Noise::Signs => &RADEMACHER,
            Noise::Normals => &GAUSSIAN,
        }
    }
}

/// How far the mean of sup (1/n) Σ εᵢ fᵢ over `draws` draws of the signs falls short of the
/// Rademacher average, except with probability δ: min(2 `norm`, √2 `magnitude`) sqrt(ln(1/δ)/(n draws)).
/// The same bound holds for the other side.
///
/// Every f must have (1/n) Σ fᵢ² ≤ `norm`² and |fᵢ| ≤ `magnitude`. Arguments that are negative or
/// not finite give infinity.
///
/// ```
/// # use rademacher_complexity::averages::monte_carlo_error;
/// # use rademacher_concentration::Delta;
/// let error = monte_carlo_error(100.try_into()?, 400.try_into()?, 0.5, 1.0, Delta::from_ln(-4.0)?);
/// assert!((error - 0.01).abs() < 1e-15);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[must_use]
pub fn monte_carlo_error(n: NonZeroU64, draws: NonZeroU64, norm: f64, magnitude: f64, delta: Delta) -> f64 {
    Inequality::rademacher_process(norm, magnitude)
        .map_or(f64::INFINITY, |bound| bound.radius(n.saturating_mul(draws), delta).value())
}

/// The Rademacher average from `draws` random draws, or exactly if there are no more sign
/// vectors than that. [`Sampler`] does the same work in instalments.
///
/// # Errors
/// Past [`MAX_DRAWS`].
pub fn rademacher(class: &dyn Projection, draws: NonZeroU64, seed: u64) -> Result<Average> {
    if class.rows() <= MAX_EXACT_ROWS && draws.get() >> class.rows() > 0 {
        return rademacher_exact(class);
    }
    Sampler::rademacher(class, seed)?.draw(draws)
}

/// [`rademacher`] with the absolute value inside the supremum.
///
/// # Errors
/// Past [`MAX_DRAWS`].
pub fn rademacher_abs(class: &dyn Projection, draws: NonZeroU64, seed: u64) -> Result<Average> {
    rademacher(&symmetric_hull(class)?, draws, seed)
}

/// The Gaussian average from `draws` random draws.
///
/// # Errors
/// Past [`MAX_DRAWS`].
pub fn gaussian(class: &dyn Projection, draws: NonZeroU64, seed: u64) -> Result<Average> {
    Sampler::gaussian(class, seed)?.draw(draws)
}

/// [`gaussian`] with the absolute value inside the supremum.
///
/// # Errors
/// Past [`MAX_DRAWS`].
pub fn gaussian_abs(class: &dyn Projection, draws: NonZeroU64, seed: u64) -> Result<Average> {
    gaussian(&symmetric_hull(class)?, draws, seed)
}

/// The Rademacher average over all 2ⁿ sign vectors.
///
/// # Errors
/// Past [`MAX_EXACT_ROWS`].
///
/// ```
/// # use rademacher_classes::{Range, Table};
/// # use rademacher_complexity::averages::rademacher_exact;
/// // The constants 0 and 1 on two points: the supremum is 1 for one draw in four.
/// let constants = Table::from_rows(2, &[0.0, 1.0, 0.0, 1.0], Range::UNIT)?;
/// assert_eq!(rademacher_exact(&constants)?.estimate().value, 0.25);
/// # Ok::<(), rademacher_complexity::Error>(())
/// ```
pub fn rademacher_exact(class: &dyn Projection) -> Result<Average> {
    const BLOCK: u64 = 256;
    let (rows, range) = (class.rows(), class.values().range());
    let n = check::non_empty("rows", rows)?;
    check::at_most("rows to enumerate", n.get(), MAX_EXACT_ROWS as u64)?;
    let patterns = 1_u64 << rows;
    let add =
        |sum: Bracket, one: Bracket| Bracket { lower: sum.lower + one.lower, upper: sum.upper + one.upper };
    // As real weights: a kernel for signs may round, and this result must be exact.
    let block_sum = |block: u64| {
        let signs = SignBlock::enumerated(rows, block * BLOCK..patterns.min((block + 1) * BLOCK));
        let (mut weights, mut suprema) =
            (vec![0.0; signs.draws() * rows], vec![Bracket::default(); signs.draws()]);
        weights.chunks_exact_mut(rows).enumerate().for_each(|(draw, out)| signs.unpack(draw, out));
        class.maximize_each(&weights, &mut suprema);
        suprema.into_iter().fold(Bracket::default(), add)
    };
    let sums: Vec<Bracket> = (0..patterns.div_ceil(BLOCK)).into_par_iter().map(block_sum).collect();
    let slack = rounding(n.get() + patterns.min(BLOCK) + sums.len() as u64, range);
    let (sum, count) = (sums.into_iter().fold(Bracket::default(), add), (patterns * n.get()) as f64);
    Ok(Average {
        noise: Noise::Signs,
        n,
        range,
        sampled: None,
        mean: Bracket { lower: sum.lower / count - slack, upper: sum.upper / count + slack },
        estimate: Estimate { value: sum.middle() / count, standard_error: Some(0.0) },
    })
}

/// More than the rounding error of a mean of values in `range`, taken in `additions` steps.
fn rounding(additions: u64, range: Range) -> f64 {
    round::up((additions as f64 + 8.0) * f64::EPSILON * range.magnitude())
}
