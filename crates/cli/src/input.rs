//! The flags that name a table of results and say how to read it.

use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use indicatif::{ProgressBar, ProgressStyle};
use rademacher_classes::{Column, Range, Table};
use rademacher_localization::certificate::Direction;
use rademacher_tables::{Decimal, Dialect, Entries, Missing, Options, Progress};

const READING: &str = "Reading the file (ordinary files need none of these)";

/// A table of results, and how to read it.
#[derive(Clone, Debug, clap::Args)]
pub(crate) struct TableArgs {
    /// Results where lower is better: CSV, TSV, JSON Lines, Parquet, .npy or an evaluation log; - is standard input
    #[arg(long, value_name = "FILE", num_args = 1.., conflicts_with = "scores")]
    losses: Vec<PathBuf>,

    /// Results where higher is better, in the same formats
    #[arg(long, value_name = "FILE", num_args = 1..)]
    scores: Vec<PathBuf>,

    /// The least and greatest values that were possible, known before seeing the data
    #[arg(long, num_args = 2, value_names = ["LOW", "HIGH"], default_values = ["0", "1"])]
    #[arg(allow_hyphen_values = true, action = clap::ArgAction::Set)]
    range: Vec<f64>,

    /// What to do about missing values, which are otherwise an error
    #[arg(long, value_name = "HOW", help_heading = READING)]
    missing: Option<MissingArg>,

    /// Average the examples that share a value in this column, and count each such group once
    #[arg(long, value_name = "COLUMN", help_heading = READING)]
    group: Option<String>,

    /// Each row is a candidate and each column an example
    #[arg(long, help_heading = READING)]
    transpose: bool,

    /// The column that identifies the example
    #[arg(long, value_name = "COLUMN", help_heading = READING)]
    example: Option<String>,

    /// The column that names the candidate
    #[arg(long, value_name = "COLUMN", help_heading = READING)]
    candidate: Option<String>,

    /// The one column that holds the values
    #[arg(long, value_name = "COLUMN", help_heading = READING)]
    value: Option<String>,

    /// The metric or scorer to take from a log that has several
    #[arg(long, value_name = "NAME", help_heading = READING)]
    metric: Option<String>,

    /// The filter to take from a log that has several
    #[arg(long, value_name = "NAME", help_heading = READING)]
    filter: Option<String>,

    /// Read only this task from a folder of logs; NAME* takes all that start so (may be repeated)
    #[arg(long, value_name = "NAME", help_heading = READING)]
    task: Vec<String>,

    #[command(flatten)]
    dialect: DialectArgs,
}

/// How a file's columns are written.
#[derive(Clone, Debug, clap::Args)]
pub(crate) struct DialectArgs {
    /// The first row holds names, even if they are numbers
    #[arg(long, conflicts_with = "no_header", help_heading = READING)]
    header: bool,

    /// The first row holds values; columns are called 0, 1, 2, ...
    #[arg(long, help_heading = READING)]
    no_header: bool,

    /// The character between cells, or "tab" or "space"
    #[arg(long, value_name = "CHARACTER", value_parser = delimiter, help_heading = READING)]
    delimiter: Option<u8>,

    /// The decimal mark; the other mark may then separate thousands
    #[arg(long, value_name = "MARK", help_heading = READING)]
    decimal: Option<DecimalArg>,

    /// Leave this column out (may be repeated)
    #[arg(long, value_name = "COLUMN", help_heading = READING)]
    ignore: Vec<String>,

    /// This column holds values, though it is named like an id or a weight (may be repeated)
    #[arg(long, value_name = "COLUMN", help_heading = READING)]
    keep: Vec<String>,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum MissingArg {
    /// Count each as the worst value in the range
    Worst,
    /// Leave out every example that has one
    DropRows,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum DecimalArg {
    Point,
    Comma,
}

/// A table that was read, in the user's own units.
pub(crate) struct Loaded {
    pub table: Table,
    /// One for each column: all different, and free of control characters.
    pub names: Vec<String>,
    /// Whether higher is better.
    pub scores: bool,
    /// One line that says how the file was read.
    pub reading: String,
    /// Warnings, and what was left out, filled in or averaged.
    pub notes: Vec<String>,
}

impl Loaded {
    /// Which end of the range is good.
    pub(crate) fn direction(&self) -> Direction {
        if self.scores { Direction::Scores } else { Direction::Losses }
    }

    /// "score" or "loss".
    pub(crate) fn measure(&self) -> &'static str {
        if self.scores { "score" } else { "loss" }
    }

    /// What every guarantee about the table assumes of its rows.
    pub(crate) fn sampling_assumption(&self) -> String {
        format!(
            "The examples are independent draws from the population you care about, their number was fixed in \
             advance, and every {} lies from {} to {}.",
            self.measure(),
            self.table.range().low(),
            self.table.range().high()
        )
    }
}

impl TableArgs {
    pub(crate) fn is_given(&self) -> bool {
        !self.paths().is_empty()
    }

    pub(crate) fn paths(&self) -> &[PathBuf] {
        if self.scores.is_empty() { &self.losses } else { &self.scores }
    }

    pub(crate) fn range(&self) -> Result<Range> {
        Range::new(self.range[0], self.range[1]).context("--range LOW HIGH")
    }

    pub(crate) fn load(&self) -> Result<Loaded> {
        if !self.is_given() {
            bail!(
                "name the results with --losses FILE if lower is better, or --scores FILE if higher is better"
            );
        }
        let range = self.range()?;
        let options = Options {
            range: [range.low(), range.high()],
            scores: !self.scores.is_empty(),
            missing: match self.missing {
                None => Missing::Error,
                Some(MissingArg::Worst) => Missing::Worst,
                Some(MissingArg::DropRows) => Missing::DropRows,
            },
            transpose: self.transpose,
            example: self.example.clone(),
            candidate: self.candidate.clone(),
            value: self.value.clone(),
            group: self.group.clone(),
            metric: self.metric.clone(),
            filter: self.filter.clone(),
            tasks: self.task.clone(),
            dialect: self.dialect.dialect(),
        };
        let read = with_progress(|progress| rademacher_tables::read(self.paths(), &options, progress))?;
        let columns = read.columns.into_iter().map(|values| match values {
            Entries::Bits { rows, words } => Column::from_bits(rows, words),
            Entries::Reals(values) => Ok(Column::new(values)),
        });
        let table = Table::new(columns.collect::<Result<_, _>>()?, range)?;
        Ok(Loaded {
            table,
            names: read.names,
            scores: options.scores,
            reading: format!("Read as {}.", read.reading),
            notes: read.notes,
        })
    }
}

impl DialectArgs {
    pub(crate) fn dialect(&self) -> Dialect {
        Dialect {
            header: (self.header || self.no_header).then_some(self.header),
            delimiter: self.delimiter,
            decimal: self.decimal.map(|mark| match mark {
                DecimalArg::Point => Decimal::Point,
                DecimalArg::Comma => Decimal::Comma,
            }),
            ignore: self.ignore.clone(),
            keep: self.keep.clone(),
        }
    }
}

fn delimiter(text: &str) -> Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" | b"\t" => Ok(b'\t'),
        b"space" | b" " => Ok(b' '),
        &[byte] if byte.is_ascii_punctuation() && !b"\".+-".contains(&byte) => Ok(byte),
        _ => Err("give \"tab\", \"space\" or one punctuation mark that is not part of a number"),
    }
}

/// Runs `read` with a bar that appears on a terminal's standard error once half a second has passed.
pub(crate) fn with_progress<T>(read: impl FnOnce(Progress<'_>) -> T) -> T {
    quiet_parquet_assertions();
    let (start, bar) = (Instant::now(), std::sync::OnceLock::new());
    let result = read(&|done, total| {
        if start.elapsed() > Duration::from_millis(500) {
            bar.get_or_init(|| new_bar(total)).set_position(done);
        }
    });
    bar.get().inspect(|bar| bar.finish_and_clear());
    result
}

/// A damaged Parquet page can fail an assertion in its decoder. The reader turns that into an error
/// of its own, so the assertion's report would only be noise.
fn quiet_parquet_assertions() {
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        let file = panic.location().map_or("", |location| location.file());
        if !file
            .split(['/', '\\'])
            .any(|folder| folder.starts_with("parquet-") || folder.starts_with("bytes-"))
        {
            report(panic);
        }
    }));
}

fn new_bar(total: Option<u64>) -> ProgressBar {
    let (bar, template) = match total {
        Some(total) => (ProgressBar::new(total), "Reading {bar:30} {bytes} of {total_bytes}, {eta} left"),
        None => (ProgressBar::no_length(), "Reading {spinner} {bytes}"),
    };
    bar.with_style(ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar()))
}
