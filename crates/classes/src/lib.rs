#![doc = include_str!("../README.md")]

pub mod combinatorial;
pub mod compose;
pub mod real;
pub mod simulate;

mod class;
mod learner;
mod line;
mod random;
mod sample;
mod signs;
mod table;

pub use class::{Bracket, Class, Finite, Projection, Values, ln_sauer_sum};
pub use learner::{Learner, Predictor};
pub use rademacher_concentration::{Error, Range, Result};
pub use random::Stream;
pub use sample::{Labelled, Points, Sample};
pub use signs::SignBlock;
pub use table::{Column, Columns, Table};

// The crates below this one, so that one dependency is enough.
pub use rademacher_concentration as concentration;
