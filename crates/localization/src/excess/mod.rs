//! How far a learned predictor's risk is above the least in its class, from the training sample.
//!
//! You need no Bernstein constant and no noise level. The localized bounds are as fast as the
//! sample shows the problem to be: of order 1/n if the near-minimisers resemble each other, and
//! 1/√n if they do not.
//!
//! | losses | bound |
//! |---|---|
//! | 0 or 1, with a growth function | [`zero_one`] or [`ErrorExcess`]: ten times tighter than the next |
//! | any in a range | [`of_minimizer`] or [`of_member`] |
//! | square, over a ball of a kernel | [`least_squares`], or [`least_squares_local`] from the eigenvalues |
//! | square, of a few Gaussian bumps against such a ball | [`sparse_regression`] |

mod errors;
mod frontier;
mod kernel;
mod local;
mod sparse;

pub use errors::{ErrorExcess, zero_one};
pub use kernel::{least_squares, least_squares_local};
pub use local::{Spread, from_spreads, of_member, of_minimizer};
pub use sparse::sparse_regression;

const MEMBER: &str = "the chosen predictor belongs to the class, and some member has the least risk";
