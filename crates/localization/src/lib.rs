#![doc = include_str!("../README.md")]

pub mod certificate;

pub use certificate::certify;
pub use rademacher_concentration::{Error, Result};
