//! The command, run as a user runs it.

mod browser;
mod certify;
mod complexity;
mod fit;
mod html;
mod input;
mod plan;
mod support;
