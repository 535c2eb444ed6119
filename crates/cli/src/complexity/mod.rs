//! `rademacher complexity`: a table's complexity measures, and every bound on its winner.

mod bounds;
mod measures;
mod present;

use std::num::NonZeroU64;
use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use rademacher_classes::Table;
use rademacher_complexity::averages::{Average, Sampler};
use rademacher_concentration::Delta;
use serde::Serialize;

use crate::html::HtmlArg;
use crate::input::TableArgs;
use crate::options::Confidence;
use crate::{Unmet, output};

const EXAMPLES: &str = "\
Examples:
  rademacher complexity --losses errors.csv
  rademacher complexity --scores results.csv --only rademacher,covers --draws 8192 --json";

/// The Gaussian average has no tuned kernel, so it gets at most this many draws.
const GAUSSIAN_DRAWS: NonZeroU64 = NonZeroU64::new(256).unwrap();

/// Measure how rich a table's set of candidates is, and compare every bound on its winner.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    table: TableArgs,
    /// Compute only these parts, separated by commas [default: all]
    #[arg(long, value_name = "PART", value_delimiter = ',', ignore_case = true)]
    only: Vec<Part>,
    /// The number of draws of random signs
    #[arg(long, value_name = "K", default_value = "1024", value_parser = clap::value_parser!(u64).range(2..=10_000_000))]
    draws: u64,
    /// The seed of the draws, which must not be chosen by its result
    #[arg(long, default_value = "0")]
    seed: u64,
    /// The probability with which each bound holds
    #[arg(long, value_name = "P", default_value = "0.95")]
    confidence: Confidence,
    /// Write JSON in place of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    html: HtmlArg,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    /// The Rademacher average
    Rademacher,
    /// The Gaussian average
    Gaussian,
    /// The number of distinct columns
    Patterns,
    /// The VC dimension of a 0/1 table, or the fat-shattering dimensions of any other
    Dimension,
    /// Covering numbers in L1, L2 and L-infinity
    Covers,
    /// The local complexity curve of RSTAR
    Local,
    /// Every bound on the winner, side by side
    Bounds,
}

/// What every part needs to know.
struct Settings {
    draws: NonZeroU64,
    seed: u64,
    delta: Delta,
    progress: ProgressBar,
}

impl Settings {
    /// Shows which part is running.
    fn announce(&self, part: &'static str) {
        self.progress.set_message(part);
    }

    fn rademacher(&self, table: &Table) -> Result<Average> {
        self.announce("Rademacher average");
        let mut sampler = Sampler::rademacher(table, self.seed)?;
        // Enough to keep every thread busy. The result does not depend on it.
        let instalment =
            1_024 * std::thread::available_parallelism().map_or(2, |threads| threads.get().max(2) as u64);
        let mut left = self.draws.get();
        loop {
            let draws = left.min(instalment);
            let average = sampler.draw(draws.try_into()?)?;
            self.progress.inc(draws);
            left -= draws;
            if left == 0 {
                return Ok(average);
            }
        }
    }
}

/// All that was computed, as it is written in JSON. Parts that were not asked for are left out.
#[derive(Serialize)]
struct Report {
    examples: usize,
    candidates: usize,
    confidence: f64,
    seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    rademacher: Option<measures::Average>,
    #[serde(skip_serializing_if = "Option::is_none")]
    gaussian: Option<measures::Average>,
    #[serde(skip_serializing_if = "Option::is_none")]
    patterns: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    vc_dimension: Option<measures::Dimension>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    fat_dimensions: Vec<measures::Dimension>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    covers: Vec<measures::Cover>,
    #[serde(skip_serializing_if = "Option::is_none")]
    local: Option<measures::Local>,
    #[serde(flatten)]
    winner: Option<bounds::Comparison>,
    reading: String,
    notes: Vec<String>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Unmet> {
    arguments.html.check(arguments.table.paths())?;
    let input = arguments.table.load()?;
    let wants = |part| arguments.only.is_empty() || arguments.only.contains(&part);
    let style = ProgressStyle::with_template("{spinner} {msg:20} {bar:30} {human_pos} of {human_len} draws")?;
    let progress =
        ProgressBar::new(arguments.draws).with_style(style).with_finish(indicatif::ProgressFinish::AndClear);
    if !progress.is_hidden() {
        progress.enable_steady_tick(Duration::from_millis(200));
    }
    let settings = Settings {
        draws: arguments.draws.try_into()?,
        seed: arguments.seed,
        delta: arguments.confidence.delta,
        progress,
    };

    let (table, compare) = (&input.table, wants(Part::Bounds));
    let style = present::Style::new(&input, arguments.confidence);
    let average = (wants(Part::Rademacher) || compare).then(|| settings.rademacher(table)).transpose()?;
    let (vc_dimension, fat_dimensions) = if wants(Part::Dimension) || compare {
        measures::dimensions(table, wants(Part::Dimension), &settings)?
    } else {
        (None, Vec::new())
    };
    let mut report = Report {
        examples: table.rows(),
        candidates: input.names.len(),
        confidence: arguments.confidence.value,
        seed: arguments.seed,
        rademacher: average.as_ref().map(|average| measures::Average::new(average, settings.delta)),
        gaussian: wants(Part::Gaussian).then(|| measures::gaussian(table, &settings)).transpose()?,
        patterns: wants(Part::Patterns)
            .then(|| rademacher_complexity::shattering::patterns(table))
            .transpose()?,
        vc_dimension,
        fat_dimensions,
        covers: if wants(Part::Covers) { measures::covers(table, &settings)? } else { Vec::new() },
        local: None,
        winner: None,
        reading: input.reading.clone(),
        notes: input.notes.clone(),
    };
    if wants(Part::Local) || compare {
        let losses = bounds::Losses::new(input)?;
        let local = losses.rstar(&settings)?;
        report.local = Some(measures::Local::new(&local));
        if let Some(average) = average.filter(|_| compare) {
            report.winner =
                Some(losses.compare(&average, &local, report.vc_dimension.as_ref(), &settings)?);
        }
    }
    drop(settings);

    if arguments.html.is_given() {
        present::write_page(&report, &style, &arguments.html)?;
    }
    if arguments.json {
        output::print_json(&report)
    } else {
        output::print(&present::text(&report, &style))
    }?;
    Ok(Unmet::new())
}
