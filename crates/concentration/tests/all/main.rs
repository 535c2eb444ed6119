//! The crate against reference values, exact laws and enumeration.

mod constants;
mod domination;
mod errata;
mod exact_tails;
mod interface;
mod laws;
mod reference;
mod suprema;
