//! Experiments on picking the best of M candidates.

mod coverage;
mod rivals;
mod width;
mod winners_curse;

use crate::reproduce::Experiment;

pub(super) const ALL: &[Experiment] = &[winners_curse::EXPERIMENT, width::EXPERIMENT, coverage::EXPERIMENT];
