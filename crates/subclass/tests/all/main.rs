//! The crate's integration tests, in one binary.

mod constants;
mod count;
mod framework;
mod learners;
mod rivals;
mod sparse;
mod thesis;

use std::num::NonZeroU64;

use rademacher_concentration::Delta;

fn rows(n: u64) -> NonZeroU64 {
    NonZeroU64::new(n).unwrap()
}

fn delta() -> Delta {
    Delta::new(0.05).unwrap()
}

/// The growth function of thresholds.
fn thresholds(points: u64) -> f64 {
    (points as f64 + 1.0).ln()
}

#[track_caller]
fn close(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance, "found {found}, expected {expected}");
}
