//! Experiments on concentration.

use crate::reproduce::Experiment;

pub(super) const ALL: &[Experiment] = &[];
