//! Classes of real-valued functions, and their learners.
//!
//! | class | functions | supremum | cost of a draw |
//! |---|---|---|---|
//! | [`Linear`] | linear, with coefficients in an l_p ball or an ellipsoid | exact | n d |
//! | [`KernelBall`] | a ball of the Hilbert space of a [`Kernel`] | exact | n² |
//! | [`Monotone`] | non-decreasing on a line | exact | n |
//! | [`Smooth::lipschitz`] | bounded and Lipschitz on an interval | exact | n |
//! | [`Smooth::hoelder`] | bounded and Hoelder on an interval | a bracket | n log n |
//! | [`Variation::total`] | of bounded variation on a line | exact | n |
//! | [`Variation::alpha`] | of bounded alpha-variation on a line | a bracket | n log n |
//!
//! The learners are [`KernelLeastSquares`], [`HullLearner`], [`Svm`] and [`Perceptron`].

mod active;
mod band;
mod chain;
mod cholesky;
mod cut;
mod dimension;
mod expansion;
mod extent;
mod forms;
mod gram;
mod hull;
mod kernel;
mod kernel_ball;
mod lanczos;
mod least_squares;
mod linear;
mod minimizer;
mod monotone;
mod on_line;
mod pages;
mod perceptron;
mod simd;
mod simplex;
mod smooth;
mod spectrum;
mod sturm;
mod svm;
#[cfg(test)]
mod tests;
mod variation;

pub use dimension::{hoelder_fat_dimension, variation_fat_dimension};
pub use expansion::{KernelClassifier, KernelFunction};
pub use gram::Gram;
pub use hull::{HullLearner, HullSolver, Mixture};
pub use kernel::Kernel;
pub use kernel_ball::KernelBall;
pub use least_squares::KernelLeastSquares;
pub use linear::Linear;
pub use minimizer::Minimizer;
pub use monotone::Monotone;
pub use perceptron::Perceptron;
pub use smooth::Smooth;
pub use spectrum::Spectrum;
pub use svm::Svm;
pub use variation::Variation;

/// Runs a job of many short parallel steps. If it is `large`, it moves to one of the pool's threads:
/// from outside, every step would put the caller to sleep and wake it again.
fn in_pool<T: Send>(large: bool, job: impl FnOnce() -> T + Send) -> T {
    if large { rayon::scope(|_| job()) } else { job() }
}
