//! Experiments on classes that depend on the sample.

mod compression_bounds;
mod data_dependent_class;
mod false_subclass;
mod luckiness_bounds;
mod margin_bounds;
mod subclass_symmetrization;
mod variance_tails;

use crate::reproduce::Experiment;

pub(super) const ALL: &[Experiment] = &[
    data_dependent_class::EXPERIMENT,
    subclass_symmetrization::EXPERIMENT,
    compression_bounds::EXPERIMENT,
    luckiness_bounds::EXPERIMENT,
    margin_bounds::EXPERIMENT,
    variance_tails::EXPERIMENT,
    false_subclass::EXPERIMENT,
];
