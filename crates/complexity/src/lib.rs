#![doc = include_str!("../README.md")]

pub mod averages;
pub mod cover;
pub mod ellipsoid;
pub mod entropy;
pub mod links;
pub mod rates;
pub mod shattering;
pub mod uniform;
pub mod variance;

mod decay;
mod listed;

pub use rademacher_concentration::{Error, Result};

// The crates below this one, so that one dependency is enough.
pub use rademacher_classes as classes;
pub use rademacher_concentration as concentration;
