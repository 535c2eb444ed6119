//! Experiments on the concentration inequalities, most of them against exact laws.

mod confidence_limits;
mod false_tails;
mod function_tails;
mod law;
mod sampling_tails;
mod sum_tails;
mod symmetrization;
mod talagrand_tails;

use crate::reproduce::Experiment;

pub(super) const ALL: &[Experiment] = &[
    sum_tails::EXPERIMENT,
    sampling_tails::EXPERIMENT,
    confidence_limits::EXPERIMENT,
    function_tails::EXPERIMENT,
    talagrand_tails::EXPERIMENT,
    symmetrization::EXPERIMENT,
    false_tails::EXPERIMENT,
];
