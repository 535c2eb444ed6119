//! The harness of the benchmark suites in `src/bin`.
//!
//! A suite times our library or our command, then a peer or a stated baseline, and reports the
//! two as one row. `cargo xtask bench` builds the command, sets up the peers and runs the suites.

pub mod limit;

use std::ffi::OsStr;
use std::hint::black_box;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use peak_alloc::PeakAlloc;
use rademacher_classes::{Column, Range, Stream, Table};
use rayon::prelude::*;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

/// The cost of one run of a job.
#[derive(Clone, Copy, Debug, serde::Deserialize)]
pub struct Cost {
    /// The least wall time over the repeats.
    pub seconds: f64,
    /// Peak resident memory of a command, or the peak heap that a library call adds.
    #[serde(default)]
    pub peak_bytes: f64,
}

impl Cost {
    /// The cost of one of `count` values computed in the run.
    #[must_use]
    pub fn per(self, count: usize) -> Self {
        Self { seconds: self.seconds / count as f64, ..self }
    }
}

/// Times a library call: the best of as many runs as fit in a third of a second, and of at
/// least three unless two take over two seconds.
pub fn library<T>(mut job: impl FnMut() -> T) -> Cost {
    HEAP.reset_peak_usage();
    let (before, start) = (HEAP.current_usage(), Instant::now());
    let (mut seconds, mut runs) = (f64::INFINITY, 0);
    while runs < 2 || start.elapsed().as_secs_f64() < if runs < 3 { 2.0 } else { 0.33 } {
        let run = Instant::now();
        black_box(job());
        seconds = seconds.min(run.elapsed().as_secs_f64());
        runs += 1;
    }
    Cost { seconds, peak_bytes: HEAP.peak_usage().saturating_sub(before) as f64 }
}

/// Times the whole `rademacher` command, from its start to its exit.
///
/// # Errors
/// If the command fails.
pub fn command<S: AsRef<OsStr>>(arguments: impl IntoIterator<Item = S>) -> Result<Cost> {
    let mut stopwatch = python("stopwatch.py");
    stopwatch.arg(executable()).args(arguments);
    Ok(serde_json::from_str(&output(stopwatch)?)?)
}

/// Runs the `rademacher` command and returns what it prints.
///
/// # Errors
/// If the command fails.
pub fn printed<S: AsRef<OsStr>>(arguments: impl IntoIterator<Item = S>) -> Result<String> {
    let mut command = Command::new(executable());
    command.args(arguments);
    output(command)
}

/// Times a peer: a script in `peers/` that calls `stopwatch.report`. Starting Python and
/// importing the peer are not counted.
///
/// # Errors
/// If the script fails.
pub fn peer<S: AsRef<OsStr>>(script: &str, arguments: impl IntoIterator<Item = S>) -> Result<Cost> {
    let printed = run_script(script, arguments)?;
    serde_json::from_str(printed.lines().last().unwrap_or_default())
        .with_context(|| format!("{script} printed {printed}"))
}

/// Runs a script in `peers/` and returns what it prints.
///
/// # Errors
/// If the script fails.
pub fn run_script<S: AsRef<OsStr>>(script: &str, arguments: impl IntoIterator<Item = S>) -> Result<String> {
    let mut command = python(script);
    command.args(arguments);
    output(command)
}

/// The path of a generated input. Unless it exists, `script PATH ARGUMENTS…` writes it.
///
/// # Errors
/// If the script fails.
pub fn input(name: &str, script: &str, arguments: &[&str]) -> Result<String> {
    let folder = target().join("bench/inputs");
    let path = folder.join(name);
    if !path.exists() {
        std::fs::create_dir_all(&folder)?;
        let partial = folder.join(format!("partial-{name}"));
        run_script(script, [partial.as_os_str()].into_iter().chain(arguments.iter().map(OsStr::new)))?;
        std::fs::rename(partial, &path)?;
    }
    Ok(path.to_string_lossy().into_owned())
}

/// The path of a generated table of correlated losses. `kind` is `binary` or `real`.
///
/// # Errors
/// If the script fails.
pub fn table_file(kind: &str, rows: usize, columns: usize, dtype: &str, extension: &str) -> Result<String> {
    let name = format!("{kind}-{rows}x{columns}-{dtype}.{extension}");
    input(&name, "make_table.py", &[&rows.to_string(), &columns.to_string(), kind, dtype])
}

/// A table in memory of independent, uniform values. `kind` is `binary` or `real`.
///
/// # Errors
/// If it has no rows or no columns.
pub fn uniform_table(kind: &str, rows: usize, columns: usize) -> Result<Table> {
    let column = |index: usize| {
        let mut stream = Stream::new(1, index as u64);
        Column::new(
            (0..rows)
                .map(|_| if kind == "real" { stream.uniform() } else { stream.uniform().round() })
                .collect(),
        )
    };
    Ok(Table::new((0..columns).into_par_iter().map(column).collect(), Range::UNIT)?)
}

/// The folder of real tables given to `cargo xtask bench --data`.
#[must_use]
pub fn data() -> Option<PathBuf> {
    std::env::var_os("RADEMACHER_DATA").map(PathBuf::from)
}

/// Whether to run the case called `name`: every case runs unless `--only TEXT` chose some.
#[must_use]
pub fn wanted(name: &str) -> bool {
    std::env::var("RADEMACHER_ONLY").map_or(true, |text| name.contains(&text))
}

/// Reports our cost beside a peer's or a baseline's, as one line of JSON for `cargo xtask bench`.
pub fn report(job: &str, ours: Cost, against: &str, theirs: Cost) {
    let row = serde_json::json!({
        "job": job, "seconds": ours.seconds, "peak_bytes": ours.peak_bytes,
        "against": against, "their_seconds": theirs.seconds,
    });
    println!("{row}");
}

/// The path of the `rademacher` command.
#[must_use]
pub fn executable() -> PathBuf {
    target().join("release/rademacher")
}

fn target() -> PathBuf {
    let inside = || Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("target");
    std::env::var_os("CARGO_TARGET_DIR").map_or_else(inside, PathBuf::from)
}

fn python(script: &str) -> Command {
    let mut command = Command::new(target().join("venv/bin/python"));
    command.arg(Path::new(env!("CARGO_MANIFEST_DIR")).join("peers").join(script));
    // These would pin NumPy to an older, slower kernel.
    command.env_remove("OPENBLAS_CORETYPE").env_remove("OPENBLAS_L2_SIZE");
    command
}

fn output(mut command: Command) -> Result<String> {
    let output =
        command.stderr(Stdio::inherit()).output().context("run the suites through `cargo xtask bench`")?;
    ensure!(output.status.success(), "{command:?} failed");
    Ok(String::from_utf8(output.stdout)?)
}
