//! Experiments on sample complexity from global entropy.

mod ellipsoid_fat;
mod kernel_rates;
mod local_averages;
mod monotone_erm;
mod problems;
mod sample_exponent;
mod variance_bound;
mod without_convexity;

use crate::reproduce::Experiment;

pub(super) const ALL: &[Experiment] = &[
    local_averages::EXPERIMENT,
    variance_bound::EXPERIMENT,
    without_convexity::EXPERIMENT,
    sample_exponent::EXPERIMENT,
    monotone_erm::EXPERIMENT,
    ellipsoid_fat::EXPERIMENT,
    kernel_rates::EXPERIMENT,
];
