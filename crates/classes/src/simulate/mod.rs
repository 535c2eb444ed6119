//! Populations with known risks, and a check of a class against its own claims.

mod check;
mod known;
mod population;

pub use check::check_class;
pub use known::NoisyThreshold;
pub use population::Population;
