//! Runs the experiments and writes their figures, data, page and manifest.

mod experiment;
mod page;
pub(crate) mod summary;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use rademacher_charts::Chart;
use serde_json::{Map, Value, json};

use crate::checksum::sha256;
use crate::experiments::PARTS;
use crate::shell;
pub(crate) use experiment::{Experiment, Notebook};

#[derive(clap::Args, Default)]
pub(crate) struct Arguments {
    /// The experiments to run [default: all].
    names: Vec<String>,
    /// Run at small sizes.
    #[arg(long)]
    quick: bool,
    /// Where to write [default: target/reproduce].
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// List the experiments and stop.
    #[arg(long)]
    list: bool,
}

impl Arguments {
    /// Every experiment at its small size.
    pub(crate) fn quick() -> Self {
        Self { quick: true, ..Self::default() }
    }
}

/// One experiment, run and written.
struct Run {
    part: &'static str,
    experiment: &'static Experiment,
    notebook: Notebook,
    /// For each figure, the stem of its files and its SVG.
    drawings: Vec<(String, String)>,
    checksums: Map<String, Value>,
}

impl Run {
    fn holds(&self) -> bool {
        self.notebook.checks.iter().all(|check| check.holds)
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<()> {
    let all = || {
        PARTS
            .iter()
            .flat_map(|&(part, experiments)| experiments.iter().map(move |experiment| (part, experiment)))
    };
    for name in &arguments.names {
        ensure!(
            all().any(|(_, experiment)| experiment.name == name),
            "there is no experiment called {name:?}: --list names them"
        );
    }
    let chosen: Vec<_> = all()
        .filter(|(_, experiment)| {
            arguments.names.is_empty() || arguments.names.iter().any(|name| name == experiment.name)
        })
        .collect();
    if arguments.list {
        chosen.iter().for_each(|(_, experiment)| println!("{:28}{}", experiment.name, experiment.title));
        return Ok(());
    }
    let out = arguments.out.clone().unwrap_or_else(|| shell::target().join("reproduce"));
    std::fs::create_dir_all(&out).with_context(|| format!("cannot create {}", out.display()))?;
    let bar = ProgressBar::new(chosen.len() as u64)
        .with_style(ProgressStyle::with_template("{bar:30} {pos}/{len} {msg}")?);
    let mut runs = Vec::new();
    for (part, experiment) in chosen {
        bar.set_message(experiment.name);
        let start = Instant::now();
        let run = run_one(part, experiment, arguments.quick, &out)
            .with_context(|| format!("in {}", experiment.name))?;
        bar.suspend(|| {
            eprintln!(
                "{:28}{:8}{:6.1} s",
                experiment.name,
                if run.holds() { "holds" } else { "FAILS" },
                start.elapsed().as_secs_f64()
            );
            for check in run.notebook.checks.iter().filter(|check| !check.holds) {
                eprintln!("  {} Measured: {}", check.claim, check.measured);
            }
        });
        bar.inc(1);
        runs.push(run);
    }
    bar.finish_and_clear();
    std::fs::write(
        out.join("manifest.json"),
        serde_json::to_string_pretty(&manifest(&runs, arguments.quick))? + "\n",
    )?;
    std::fs::write(out.join("index.html"), page::render(&runs, arguments.quick))?;
    let failed = runs.iter().filter(|run| !run.holds()).count();
    println!(
        "{}\nreproduce: {} passed, {failed} failed",
        out.join("index.html").display(),
        runs.len() - failed
    );
    ensure!(failed == 0, "a check failed");
    Ok(())
}

fn run_one(part: &'static str, experiment: &'static Experiment, quick: bool, out: &Path) -> Result<Run> {
    let mut notebook = Notebook::new(experiment.seed, quick);
    (experiment.run)(&mut notebook)?;
    ensure!(
        !notebook.checks.is_empty() && !notebook.figures.is_empty(),
        "an experiment needs a check and a figure"
    );
    let (mut drawings, mut checksums) = (Vec::new(), Map::new());
    for (index, figure) in notebook.figures.iter().enumerate() {
        let stem = if index == 0 {
            experiment.name.to_owned()
        } else {
            format!("{}-{}", experiment.name, index + 1)
        };
        let svg = figure.chart.svg()?;
        for (extension, bytes) in [("csv", csv(&figure.chart)?.as_slice()), ("svg", svg.as_bytes())] {
            let name = format!("{stem}.{extension}");
            std::fs::write(out.join(&name), bytes).with_context(|| format!("cannot write {name}"))?;
            checksums.insert(name, sha256(bytes).into());
        }
        drawings.push((stem, svg));
    }
    Ok(Run { part, experiment, notebook, drawings, checksums })
}

fn csv(chart: &Chart) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let [x, y] = chart.labels();
    writer.write_record(["series", x, y, "low", "high"])?;
    for (series, point) in chart.data() {
        writer.serialize((
            series,
            point.x,
            point.y,
            point.bar.map(|bar| bar[0]),
            point.bar.map(|bar| bar[1]),
        ))?;
    }
    Ok(writer.into_inner()?)
}

fn manifest(runs: &[Run], quick: bool) -> Value {
    let ask = |program: &str, arguments: &[&str]| {
        let output = Command::new(program).args(arguments).current_dir(shell::root()).output().ok()?;
        output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().to_owned())
    };
    let entry = |run: &Run| {
        json!({
            "name": run.experiment.name, "seed": run.experiment.seed, "parameters": run.notebook.parameters,
            "checks": run.notebook.checks, "sha256": run.checksums,
        })
    };
    json!({
        "versions": {
            "rademacher": env!("CARGO_PKG_VERSION"),
            "commit": ask("git", &["describe", "--always", "--dirty"]),
            "rustc": ask("rustc", &["--version"]),
            "lock_sha256": sha256(include_bytes!("../../../Cargo.lock")),
        },
        "quick": quick,
        "experiments": runs.iter().map(entry).collect::<Vec<_>>(),
    })
}
