#![doc = include_str!("../README.md")]

pub mod binomial;
pub mod bounded_mean;
pub mod check;
pub mod grid;
pub mod search;

mod delta;
mod error;
mod outcome;
mod range;

pub use delta::Delta;
pub use error::{Error, Result};
pub use outcome::{Estimate, Guarantee, IID, Rate, Side, Theorem};
pub use range::Range;
