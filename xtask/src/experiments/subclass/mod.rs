//! Experiments on subclass.

use crate::reproduce::Experiment;

pub(super) const ALL: &[Experiment] = &[];
