//! Bounds from a count of the partner's loss vectors: the sharp forms of Philips (2005),
//! Theorems 4.5 to 4.7.
//!
//! | loss | bound | rate |
//! |---|---|---|
//! | 0 or 1 | [`ErrorBound`] | 1/n at no errors |
//! | in a range | [`LossBound`] | 1/n at no loss |
//! | in a range | [`DeviationBound`] | 1/√n, the same for every member |
//!
//! Each is made from `n`, δ and a [`Size`] alone, so the ghost sample that it picks cannot depend on
//! the data. The proofs are in `docs/math/subclass.md`.

mod deviation;
mod errors;
mod ghost;
mod loss;

pub use deviation::DeviationBound;
pub use errors::{ErrorBound, risk_at_level};
pub use ghost::MAX_ROWS;
pub use loss::LossBound;

pub(crate) use deviation::{ghost_slack, split_deviation};
pub(crate) use ghost::spare;

#[cfg(doc)]
use crate::Size;
