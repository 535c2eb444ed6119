//! The command, run as a user runs it.

mod browser;
mod certify;
mod complexity;
mod docs;
mod fit;
mod html;
mod input;
mod plan;
mod support;
