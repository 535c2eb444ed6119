//! Experiments on localization.

use crate::reproduce::Experiment;

pub(super) const ALL: &[Experiment] = &[];
