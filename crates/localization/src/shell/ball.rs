//! A ball of a kernel's Hilbert space, cut by a limit on the sample second moment.
//!
//! In the eigenbasis of the Gram matrix the set is the intersection of two ellipsoids. Every
//! weighted average of the two constraints gives an ellipsoid that contains it, and the best of
//! those has the same supremum.

use std::iter::repeat_n;
use std::num::NonZeroU64;

use rademacher_classes::real::{Gram, KernelBall, Spectrum};
use rademacher_classes::{Points, Sample};
use rademacher_complexity::ellipsoid::{Decay, kernel_local_rademacher_abs};
use rademacher_concentration::{Result, check, round};

/// The sets {g : ‖g‖ ≤ radius, Pₙg² ≤ second moment} on one sample.
///
/// ```
/// # use rademacher_classes::{Points, real::{Kernel, KernelBall}};
/// # use rademacher_localization::shell::BallShells;
/// let (ball, points) = (KernelBall::on_inputs(Kernel::LINEAR, 1.0, 1.0)?, Points::line(vec![1.0; 100])?);
/// // One direction, cut at a norm of 0.1.
/// assert!((BallShells::new(ball, &points, 10)?.average(1.0, 0.01)? - 0.01).abs() < 1e-6);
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
    /// As [`KernelBall::spectrum`].
    pub fn new(ball: KernelBall, points: &Points, count: usize) -> Result<Self> {
        let (n, rows) = (check::non_empty("rows", points.rows())?, points.rows() as f64);
        let Spectrum { leading, trace } = ball.spectrum(points, count)?;
        let rest = (trace - leading.iter().sum::<f64>()).max(0.0) + 1e-12 * trace;
        let eigenvalues = leading.into_iter().chain(repeat_n(rest / rows, points.rows()));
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

/// The exact sup (1/n) Σ wᵢ g(xᵢ) over {g : ‖g‖ ≤ `radius`, Pₙg² ≤ `second_moment`}, for `weights`
/// given one vector after another.
///
/// # Errors
/// Unless the second moment is above 0, or as [`Gram::cut_suprema`].
pub fn ball_suprema(gram: &Gram, weights: &[f64], radius: f64, second_moment: f64) -> Result<Vec<f64>> {
    let rows = gram.rows() as f64;
    let length = rows.sqrt() * check::positive("the second moment", second_moment)?.sqrt();
    Ok(gram.cut_suprema(weights, radius, length)?.into_iter().map(|sum| round::up(sum / rows)).collect())
}
