//! Localization when the law of the examples is known, as it is in a simulation (Philips 2005,
//! sections 5.3 and 5.5.1).
//!
//! F is the star hull of a class, and F_r holds its members with the true mean r. Then
//! ξ′(r) = E sup over F_r of (Pf − Pₙf), and ξ(r) is the same with the absolute value inside.
//! A [`Profile`] estimates both, and [`KnownLaw`] turns them into statements about a sample.

mod profile;
mod theorems;

pub use profile::{Peak, Profile};
pub use theorems::KnownLaw;
