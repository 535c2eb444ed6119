//! Classes with the values 0 and 1, and their learners.

mod cuts;
mod erm;
mod stumps;
mod walk;

pub use erm::{Argmax, Describe, Erm};
pub use stumps::{Stump, Stumps, Thresholds};

/// The logarithm of a count of patterns on `n` points, rounded up, and at most that of them all.
fn ln_patterns(n: u64, count: f64) -> f64 {
    libm::log(count).min(n as f64 * std::f64::consts::LN_2) * (1.0 + 8.0 * f64::EPSILON)
}
