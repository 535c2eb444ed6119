//! The crate against enumeration, brute force and reference values.

mod averages;
mod common;
mod constants;
mod cover;
mod ellipsoid;
mod entropy;
mod errata;
mod links;
mod reference;
mod shattering;
mod uniform;
