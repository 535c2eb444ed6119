//! A ball of a kernel's Hilbert space, cut by a limit on the sample second moment.
//!
//! In the eigenbasis of the Gram matrix the set is the intersection of two ellipsoids. Every
//! weighted average of the two constraints gives an ellipsoid that contains it, and the best of
//! those has the same supremum.

use std::iter::repeat_n;
use std::num::NonZeroU64;

use rademacher_classes::real::{Gram, Spectrum};
use rademacher_complexity::ellipsoid::{Decay, kernel_local_rademacher_abs};
use rademacher_concentration::vector::dot;
use rademacher_concentration::{Result, check, round, search};

/// The sets {g : ‖g‖ ≤ radius, Pₙg² ≤ second moment} on one sample.
///
/// ```
/// # use rademacher_classes::{Points, real::{Gram, Kernel}};
/// # use rademacher_localization::shell::BallShells;
/// let gram = Gram::new(Kernel::LINEAR, &Points::line(vec![1.0; 100])?)?;
/// // One direction, cut at a norm of 0.1.
/// assert!((BallShells::new(&gram, 10)?.average(1.0, 0.01)? - 0.01).abs() < 1e-6);
/// # Ok::<(), rademacher_localization::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct BallShells {
    n: NonZeroU64,
    /// They serve in place of the eigenvalues of the Gram matrix over n.
    eigenvalues: Vec<f64>,
}

impl BallShells {
    /// From `count` leading eigenvalues, at a cost of n `count`². What they leave of the trace is
    /// spread evenly over n more, which can only raise the average (see `docs/math/localization.md`).
    ///
    /// # Errors
    /// As [`Gram::leading_eigenvalues`].
    pub fn new(gram: &Gram, count: usize) -> Result<Self> {
        let (n, rows) = (check::non_empty("rows", gram.rows())?, gram.rows() as f64);
        let leading = gram.leading_eigenvalues(count)?;
        let rest = (gram.trace() - leading.iter().sum::<f64>()).max(0.0) + 1e-12 * gram.trace();
        let eigenvalues = leading.into_iter().chain(repeat_n(rest / rows, gram.rows()));
        Ok(Self { n, eigenvalues: eigenvalues.map(|value| value / rows).collect() })
    }

    /// The same sets with any constant added to g, which costs one more direction.
    #[must_use]
    pub fn with_constants(mut self) -> Self {
        self.eigenvalues.push(f64::MAX);
        self
    }

    /// An upper bound on the Rademacher average of one set, with no Monte-Carlo error. The set is
    /// symmetric, so an absolute value inside changes nothing.
    ///
    /// # Errors
    /// Unless both numbers are above 0.
    pub fn average(&self, radius: f64, second_moment: f64) -> Result<f64> {
        kernel_local_rademacher_abs(&Decay::list(&self.eigenvalues)?, self.n, second_moment, radius)
    }
}

/// The exact sup (1/n) Σ wᵢ g(xᵢ) over {g : ‖g‖ ≤ `radius`, Pₙg² ≤ `second_moment`}, from the
/// spectrum of the Gram matrix.
///
/// # Errors
/// Unless both numbers are above 0 and there is one finite weight for each row.
pub fn ball_supremum(spectrum: &Spectrum, weights: &[f64], radius: f64, second_moment: f64) -> Result<f64> {
    check::length("weights", spectrum.values().len(), weights.len())?;
    check::finite("weights", weights)?;
    let rows = weights.len() as f64;
    let unit =
        check::positive("the second moment", second_moment)? / check::positive("the radius", radius)?.powi(2);
    // Each direction has a squared weight, and the ratio of the two squared semi-axes along it.
    let direction = |(value, vector): (&f64, &[f64])| {
        let weight = dot(vector, weights);
        (weight * weight, (unit * rows / value).clamp(1e-140, 1e140))
    };
    let directions: Vec<_> = spectrum.values().iter().zip(spectrum.vectors()).map(direction).collect();
    let total = |share: f64, term: fn(f64, f64) -> f64| -> f64 {
        directions.iter().map(|&(square, ratio)| square * term(ratio, share + (1.0 - share) * ratio)).sum()
    };
    // The sum is convex in the share. At a share of 1 the ball would not count at all.
    let share = search::bisect(0.0, 1.0 - 1e-12, |share| {
        total(share, |ratio, mix| (ratio - 1.0) / (mix * mix)) <= 0.0
    });
    Ok(round::up((second_moment * total(share, |_, mix| mix.recip()) / rows).sqrt()))
}
