//! Everything that must pass before a change lands.

use std::process::Command;

use anyhow::Result;

use crate::reproduce;
use crate::shell::{self, cargo, python_tools};

pub(crate) fn run() -> Result<()> {
    shell::run(&mut cargo("fmt --all --check"))?;
    shell::run(&mut cargo("clippy --workspace --all-targets --locked -- --deny warnings"))?;
    python()?;
    shell::run(cargo("doc --workspace --no-deps --locked").env("RUSTDOCFLAGS", "--deny warnings"))?;
    reproduce::run(&reproduce::Arguments::quick())?;
    shell::run(&mut cargo("test --workspace --locked"))
}

fn python() -> Result<()> {
    let bin = python_tools("xtask/requirements.txt")?;
    shell::run(Command::new(bin.join("ruff")).arg("check"))?;
    shell::run(Command::new(bin.join("ruff")).args(["format", "--check", "--exclude", "*.md"]))?;
    shell::run(Command::new(bin.join("mypy")).args(["benches/peers", "docs/example"]))
}
