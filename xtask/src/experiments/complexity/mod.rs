//! Experiments on the measures of a class's size, and the uniform bounds that follow from them.

mod empirical_complexity;
mod false_complexity;
mod risk_curves;
mod sudakov_dudley;
mod uniform_deviation;

use crate::reproduce::Experiment;

pub(super) const ALL: &[Experiment] = &[
    risk_curves::EXPERIMENT,
    uniform_deviation::EXPERIMENT,
    sudakov_dudley::EXPERIMENT,
    empirical_complexity::EXPERIMENT,
    false_complexity::EXPERIMENT,
];
