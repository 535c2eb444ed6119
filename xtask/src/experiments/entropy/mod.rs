//! Experiments on entropy.

use crate::reproduce::Experiment;

pub(super) const ALL: &[Experiment] = &[];
