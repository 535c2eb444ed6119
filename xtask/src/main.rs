//! The project's own tasks: `cargo xtask --help` lists them.

mod bench;
mod ci;
mod shell;

use clap::Parser;

/// Tasks for working on rademacher.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check formatting and lints, run every test and build the docs.
    Ci,
    /// Time each feature beside its peer or baseline.
    Bench(bench::Arguments),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Ci => ci::run(),
        Task::Bench(arguments) => bench::run(&arguments),
    }
}
