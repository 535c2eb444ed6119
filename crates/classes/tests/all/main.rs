//! The combinatorial classes, the wrappers and the simulation tools, against enumeration.

mod brute;
mod check_class;
mod compose;
mod declared;
mod errors;
mod extending;
mod learners;
mod populations;
mod suprema;
