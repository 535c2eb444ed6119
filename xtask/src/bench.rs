//! Runs the suites in `benches/src/bin` and tabulates their rows.

use std::fmt::Write;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use crate::shell::{self, cargo, python_tools, root, target};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The suites to run, named after the files in benches/src/bin [default: all].
    suites: Vec<String>,
    /// Run only the cases whose name contains this text.
    #[arg(long, value_name = "TEXT")]
    only: Option<String>,
    /// A folder of real tables, for the suites that measure tightness.
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

/// One comparison, as `rademacher_benches::report` prints it.
#[derive(serde::Deserialize)]
struct Row {
    job: String,
    seconds: f64,
    peak_bytes: f64,
    against: String,
    their_seconds: f64,
}

impl Row {
    fn ratio(&self) -> f64 {
        self.their_seconds / self.seconds
    }

    fn line(&self) -> String {
        let (ours, theirs) = (duration(self.seconds), duration(self.their_seconds));
        let (megabytes, ratio) = (self.peak_bytes / 1e6, self.ratio());
        let places = usize::from(ratio < 100.0) + usize::from(ratio < 2.0);
        format!("| {} | {ours} | {megabytes:.0} | {} | {theirs} | {ratio:.places$} |", self.job, self.against)
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let suites = if arguments.suites.is_empty() { every_suite()? } else { arguments.suites.clone() };
    python_tools("benches/requirements.txt")?;
    shell::run(&mut cargo("build --release --package rademacher"))?;
    shell::run(
        cargo("build --release --package rademacher-benches")
            .args(suites.iter().map(|suite| format!("--bin={suite}"))),
    )?;
    let mut rows = Vec::new();
    for suite in &suites {
        rows.extend(run_suite(suite, arguments)?);
    }
    rows.sort_by(|left, right| left.ratio().total_cmp(&right.ratio()));
    let mut table =
        "| job | time | peak MB | against | its time | times faster |\n|---|--:|--:|---|--:|--:|\n"
            .to_owned();
    for row in &rows {
        writeln!(table, "{}", row.line())?;
    }
    print!("\n{table}");
    Ok(())
}

fn every_suite() -> Result<Vec<String>> {
    let mut suites = Vec::new();
    for entry in root().join("benches/src/bin").read_dir()? {
        suites.extend(entry?.path().file_stem().map(|stem| stem.to_string_lossy().into_owned()));
    }
    suites.sort();
    Ok(suites)
}

/// Runs one suite. Its rows are shown as progress, and whatever else it prints is passed on.
fn run_suite(suite: &str, arguments: &Arguments) -> Result<Vec<Row>> {
    let mut command = Command::new(target().join("release").join(suite));
    command.envs(arguments.only.iter().map(|text| ("RADEMACHER_ONLY", text)));
    command.envs(arguments.data.iter().map(|folder| ("RADEMACHER_DATA", folder)));
    let mut child = command.stdout(Stdio::piped()).spawn()?;
    let mut rows = Vec::new();
    for line in BufReader::new(child.stdout.take().expect("it was piped")).lines() {
        let line = line?;
        if let Ok(row) = serde_json::from_str::<Row>(&line) {
            eprintln!("{}", row.line());
            rows.push(row);
        } else {
            println!("{line}");
        }
    }
    ensure!(child.wait()?.success(), "the suite {suite} failed");
    Ok(rows)
}

fn duration(seconds: f64) -> String {
    let units = [(1.0, "s"), (1e-3, "ms"), (1e-6, "µs")];
    let (scale, unit) = units.into_iter().find(|&(scale, _)| seconds >= scale).unwrap_or((1e-9, "ns"));
    let value = seconds / scale;
    format!("{value:.*} {unit}", usize::from(value < 100.0) + usize::from(value < 10.0))
}
