#![doc = include_str!("../README.md")]

pub mod certificate;
pub mod constructions;
pub mod excess;
pub mod population;
pub mod sample_complexity;
pub mod shell;

mod bernstein;
mod levels;
mod rstar;

use rademacher_classes::{Finite, Projection};

pub use bernstein::Bernstein;
pub use certificate::certify;
pub use rademacher_concentration::{Error, Result};
pub use rstar::{Level, RStar, Round, rstar};

const FIXED_CLASS: &str = "the class and the number of examples were fixed before the examples were seen";

fn listed<'a>(class: &'a dyn Projection, method: &'static str) -> Result<&'a dyn Finite> {
    class.as_finite().ok_or(Error::Unsupported { method, needs: "a class whose members can be listed" })
}

// The crates below this one, so that one dependency is enough.
pub use rademacher_classes as classes;
pub use rademacher_complexity as complexity;
pub use rademacher_concentration as concentration;
pub use rademacher_subclass as subclass;
