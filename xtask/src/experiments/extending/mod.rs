//! The worked example of `docs/extending.md`.

#[path = "../../../../crates/classes/examples/discs.rs"]
#[expect(dead_code, reason = "its `main` is for running it as an example")]
mod discs;
mod new_class;

use crate::reproduce::Experiment;

pub(super) const ALL: &[Experiment] = &[new_class::EXPERIMENT];
