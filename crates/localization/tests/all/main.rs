//! Tests through the public interface.

mod certificate;
mod constructions;
mod errata;
mod excess;
mod population;
mod rstar;
mod sample_complexity;
mod shells;
mod support;
