//! `rademacher certify`: the certificate for the best of M candidates.

mod json;
mod page;
mod text;
mod verdict;

use anyhow::{Context, Result, bail, ensure};
use rademacher_concentration::{Guarantee, Side};
use rademacher_localization::certificate::{Certificate, Request, SearchSpace, certify};

use crate::html::HtmlArg;
use crate::input::{Loaded, TableArgs};
use crate::options::{Confidence, number};
use crate::units::{Units, at};
use crate::{Unmet, output};

const EXAMPLES: &str = "\
Examples:
  rademacher certify --scores results.csv
  rademacher certify --scores grades.csv --range 1 10 --baseline production --html report.html
  rademacher certify --losses errors.npy --json --require-bound 0.15";

/// Say how good the winner really is, how far from the best it can be, and who is still in the race.
///
/// The table has one row for each example and one column for each candidate.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    #[command(flatten)]
    table: TableArgs,
    /// The probability with which each statement holds.
    #[arg(long, value_name = "P", default_value = "0.95")]
    confidence: Confidence,
    /// Compare the winner with this candidate, which was named before the results were seen.
    #[arg(long, value_name = "NAME")]
    baseline: Option<String>,
    /// The candidates were proposed after looking at these examples, or losers were dropped: pay
    /// for all N that could have been tried.
    #[arg(long, value_name = "N", value_parser = search_space)]
    search_space: Option<SearchSpace>,
    /// Give an interval for every candidate. They all hold at once.
    #[arg(long)]
    all: bool,
    /// Write JSON in place of text.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    html: HtmlArg,
    /// Exit with 1 unless the winner's true score is certified at least X, or its loss at most X.
    #[arg(long, value_name = "X", value_parser = number, allow_negative_numbers = true, help_heading = "Gates")]
    require_bound: Option<f64>,
    /// Exit with 1 unless the winner is certified within X of the best.
    #[arg(long, value_name = "X", value_parser = number, allow_negative_numbers = true, help_heading = "Gates")]
    require_regret: Option<f64>,
    /// Exit with 1 unless the winner is certified better than the baseline by more than X.
    #[arg(long, value_name = "X", value_parser = number, allow_negative_numbers = true, requires = "baseline", help_heading = "Gates")]
    require_lead: Option<f64>,
}

fn search_space(text: &str) -> Result<SearchSpace> {
    let size = number(&text.replace('_', "")).ok().context("give a whole number, such as 5000 or 1e12")?;
    Ok(SearchSpace::new(size)?)
}

/// A certificate with all that is needed to present it.
struct Report {
    input: Loaded,
    request: Request,
    confidence: Confidence,
    certificate: Certificate,
    units: Units,
}

impl Report {
    fn name(&self, column: usize) -> &str {
        &self.input.names[column]
    }

    /// The given columns from the best observed mean to the worst, with the winner first.
    fn ranked(&self, columns: impl IntoIterator<Item = usize>) -> Vec<usize> {
        let sign = if self.input.scores { -1.0 } else { 1.0 };
        let key = |&column: &usize| {
            if column == self.certificate.winner {
                f64::NEG_INFINITY
            } else {
                sign * self.certificate.observed[column]
            }
        };
        let mut columns: Vec<usize> = columns.into_iter().collect();
        columns.sort_by(|left, right| key(left).total_cmp(&key(right)));
        columns
    }

    fn is_contender(&self, column: usize) -> bool {
        self.certificate.contenders.binary_search(&column).is_ok()
    }
}

pub(crate) fn run(arguments: &Arguments) -> Result<Unmet> {
    arguments.html.check(arguments.table.paths())?;
    let input = arguments.table.load()?;
    let mut request = Request::new(input.direction(), arguments.confidence.delta);
    request.baseline =
        arguments.baseline.as_deref().map(|name| find_baseline(name, &input.names)).transpose()?;
    request.search_space = arguments.search_space;
    request.gaps = arguments.html.is_given();
    request.intervals = arguments.all || request.gaps;
    if let Some(size) = request.search_space.map(SearchSpace::size) {
        let tried = input.names.len();
        ensure!(
            size >= tried as f64,
            "--search-space is {size}, but the table has {tried} candidates: count every candidate that could have been tried"
        );
    }
    let certificate = certify(&input.table, &request)?;
    let units = Units::of(&input.table, certificate.bound.value() - certificate.observed[certificate.winner]);
    let report = Report { input, request, confidence: arguments.confidence, certificate, units };
    let unmet = unmet_gates(arguments, &report)?;
    if arguments.html.is_given() {
        page::write(&report, &arguments.html)?;
    }
    if arguments.json {
        output::print_json(&json::document(&report, arguments.all, &unmet))?;
    } else {
        output::print(&text::page(&report, arguments.all))?;
    }
    Ok(unmet)
}

fn find_baseline(name: &str, names: &[String]) -> Result<usize> {
    if let Some(column) = names.iter().position(|candidate| candidate == name) {
        return Ok(column);
    }
    let likeness = |candidate: &&String| strsim::jaro(&candidate.to_lowercase(), &name.to_lowercase());
    let nearest = names.iter().max_by(|left, right| likeness(left).total_cmp(&likeness(right)));
    bail!(
        "--baseline {name:?} is not a candidate. The nearest name is {:?}; --all lists every name",
        nearest.map_or("", String::as_str)
    )
}

fn unmet_gates(arguments: &Arguments, report: &Report) -> Result<Unmet> {
    let (certificate, range) = (&report.certificate, report.input.table.range());
    let (low, high, width) = (range.low(), range.high(), range.width());
    let mut unmet = Unmet::new();
    let mut gate = |flag: &str, required: Option<f64>, allowed: [f64; 2], bound: &Guarantee, strict: bool| {
        let Some(required) = required else { return Ok(()) };
        // A threshold in percent against a table in shares would always pass, or never.
        let [least, most] = allowed;
        ensure!(
            (least..=most).contains(&required),
            "--{flag} is {required}: give it in the table's own units, from {least} to {most}"
        );
        let spare =
            if bound.side() == Side::Upper { required - bound.value() } else { bound.value() - required };
        if spare < 0.0 || strict && spare == 0.0 {
            unmet.push(format!(
                "--{flag} {required}: the certificate shows only {} {}",
                at(bound.side()),
                bound.value()
            ));
        }
        Ok(())
    };
    gate("require-bound", arguments.require_bound, [low, high], &certificate.bound, false)?;
    gate("require-regret", arguments.require_regret, [0.0, width], &certificate.regret, false)?;
    if let Some(lead) = &certificate.lead {
        gate("require-lead", arguments.require_lead, [-width, width], lead, true)?;
    }
    Ok(unmet)
}
