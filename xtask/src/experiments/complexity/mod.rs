//! Experiments on complexity.

use crate::reproduce::Experiment;

pub(super) const ALL: &[Experiment] = &[];
