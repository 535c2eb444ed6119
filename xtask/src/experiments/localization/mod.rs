//! Experiments on localization.

mod added_peak;
mod fixed_points;
mod gap;
mod indistinguishable;
mod local_rates;
mod peak;
mod phase_transition;
mod profiles;
mod rstar_trace;
mod star_hull;
mod sub_linear;

use crate::reproduce::Experiment;

pub(super) const ALL: &[Experiment] = &[
    star_hull::EXPERIMENT,
    sub_linear::EXPERIMENT,
    phase_transition::EXPERIMENT,
    fixed_points::EXPERIMENT,
    rstar_trace::EXPERIMENT,
    local_rates::EXPERIMENT,
    peak::EXPERIMENT,
    gap::EXPERIMENT,
    added_peak::EXPERIMENT,
    indistinguishable::EXPERIMENT,
];
