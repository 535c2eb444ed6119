#![doc = include_str!("../README.md")]

pub mod choice;

pub use rademacher_concentration::{Error, Result};
