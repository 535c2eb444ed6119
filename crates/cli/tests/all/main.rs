//! The command, run as a user runs it.

mod browser;
mod certify;
mod html;
mod input;
mod support;
