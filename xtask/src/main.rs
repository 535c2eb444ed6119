//! The project's own tasks: `cargo xtask --help` lists them.

mod audit;
mod bench;
mod checksum;
mod ci;
mod experiments;
mod package;
mod reproduce;
mod shell;

use clap::Parser;

/// Tasks for working on rademacher.
#[derive(Parser)]
#[command(bin_name = "cargo xtask")]
enum Task {
    /// Check formatting and lints, run every test and build the docs.
    Ci,
    /// Redraw the claims of both papers from computation, and check each.
    Reproduce(reproduce::Arguments),
    /// Package the crates, and use each as a stranger would from a registry.
    Package,
    /// Count how often each guarantee fails, beside the delta that it may spend.
    Audit(audit::Arguments),
    /// Time each feature beside its peer or baseline.
    Bench(bench::Arguments),
}

fn main() -> anyhow::Result<()> {
    match Task::parse() {
        Task::Ci => ci::run(),
        Task::Reproduce(arguments) => reproduce::run(&arguments),
        Task::Package => package::run(),
        Task::Audit(arguments) => audit::run(&arguments),
        Task::Bench(arguments) => bench::run(&arguments),
    }
}
