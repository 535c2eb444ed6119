//! Tests through the public interface.

mod certificate;
mod constants;
mod constructions;
mod errata;
mod evidence;
mod excess;
mod population;
mod rstar;
mod sample_complexity;
mod shells;
mod support;
