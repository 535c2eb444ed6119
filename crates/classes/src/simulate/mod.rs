//! Populations with known risks, and a check of a class against its own claims.

mod population;

pub use population::Population;
