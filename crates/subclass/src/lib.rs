#![doc = include_str!("../README.md")]

pub mod choice;
pub mod count;
pub mod fixed;

mod certified;
mod framework;

pub use certified::Certified;
pub use framework::{Declared, RandomSubclass, Size, share};
pub use rademacher_concentration::{Error, Result};
