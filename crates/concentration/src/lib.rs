#![doc = include_str!("../README.md")]

pub mod bentkus;
pub mod binomial;
pub mod bounded_mean;
pub mod check;
pub mod grid;
pub mod hypergeometric;
pub mod kl;
pub mod round;
pub mod search;
pub mod self_bounding;
pub mod talagrand;
pub mod vector;

mod delta;
mod error;
mod inequality;
mod outcome;
mod range;

pub use delta::Delta;
pub use error::{Error, Result};
pub use inequality::{Inequality, least_sample_size};
pub use outcome::{Estimate, Guarantee, IID, Rate, Side, Theorem};
pub use range::Range;
