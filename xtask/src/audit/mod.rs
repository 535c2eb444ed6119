//! Counts how often each guarantee fails on laws where the truth is known. See `docs/audit.md`.

mod case;
mod cases;
mod data;
mod exact;
mod laws;
mod report;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};

use case::{Case, Tally};
use laws::Laws;
use report::Report;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Also treat every table in this folder, and below it, as a population.
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Run a fiftieth of the trials.
    #[arg(long)]
    quick: bool,
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let real = arguments.data.as_deref().map(data::read).transpose()?.unwrap_or_default();
    let laws = Laws::hostile()?.and(real);
    let tallies = count(&cases::all(&laws)?, arguments.quick)?;
    let report = Report::new(&tallies)?;
    print!("{report}");
    ensure!(report.broken() == 0, "a guarantee fails more often than its delta allows");
    Ok(())
}

fn count(cases: &[Case], quick: bool) -> Result<Vec<Tally>> {
    let bar = ProgressBar::new(cases.len() as u64)
        .with_style(ProgressStyle::with_template("{bar:30} {pos}/{len} {wide_msg}")?);
    let mut tallies = Vec::new();
    for case in cases {
        bar.set_message(case.name());
        tallies.extend(case.run(quick).with_context(|| format!("on {}", case.name()))?);
        bar.inc(1);
    }
    bar.finish_and_clear();
    Ok(tallies)
}
