#![doc = include_str!("../README.md")]

pub mod choice;
pub mod compression;
pub mod count;
pub mod fixed;
pub mod luckiness;
pub mod margin;
pub mod paired;
pub mod simulate;
pub mod sparse;
pub mod thesis;
pub mod variance;
pub mod votes;

mod certified;
mod framework;

pub use certified::Certified;
pub use framework::{Declared, RandomSubclass, Size, share};
pub use rademacher_concentration::{Error, Result};

// The crates below this one, so that one dependency is enough.
pub use rademacher_classes as classes;
pub use rademacher_complexity as complexity;
pub use rademacher_concentration as concentration;
