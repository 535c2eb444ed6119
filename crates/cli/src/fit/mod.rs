//! `rademacher fit`: learn from raw features, and bound the predictor's risk with no held-out set.

mod json;
mod learn;
mod page;
mod progress;
mod rows;
mod rule;
mod target;
mod text;
mod verdict;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rademacher_classes::Sample;
use rademacher_concentration::Range;

use self::learn::{Class, Learned};
use self::progress::Stages;
use self::rows::Training;
use self::target::{Constant, Target};
use crate::html::HtmlArg;
use crate::input::DialectArgs;
use crate::options::{Confidence, number};
use crate::units::Units;
use crate::{Unmet, output};

const EXAMPLES: &str = "\
Examples:
  rademacher fit mail.csv --label spam --class boosted-stumps
  rademacher fit mail.csv --label spam --class trees --predict new.csv > predictions.csv
  rademacher fit wine.csv --label quality --class kernel --range 0 10 --html report.html";

/// Learn a predictor from raw features, and guarantee its risk with no held-out set.
///
/// The file has one row for each example, a column of labels, and columns of numbers.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Arguments {
    /// The examples: CSV, TSV, JSON Lines, Parquet or .npy; - is standard input
    file: PathBuf,
    /// The column to predict. Columns with no name are called 0, 1, 2, ...
    #[arg(long, value_name = "COLUMN")]
    label: String,
    /// The kind of predictor
    #[arg(long, value_name = "NAME")]
    class: Class,
    /// Predict a number, with --class kernel: the least and greatest labels that were possible
    #[arg(long, visible_alias = "label-range", num_args = 2, value_names = ["LOW", "HIGH"])]
    #[arg(value_parser = number, allow_hyphen_values = true, action = clap::ArgAction::Set)]
    range: Vec<f64>,
    /// Predict the rows of this file: one line each on standard output, with the report on standard error
    #[arg(long, value_name = "FILE")]
    predict: Option<PathBuf>,
    /// The probability with which each statement holds
    #[arg(long, value_name = "P", default_value = "0.95")]
    confidence: Confidence,
    /// The seed of the shuffle of the rows. Fix it in advance: the best of several is not certified
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Write JSON in place of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    html: HtmlArg,
    /// Exit with 1 unless the true error rate, or mean squared error, is certified at most X
    #[arg(long, value_name = "X", value_parser = number, allow_negative_numbers = true, help_heading = "Gates")]
    require_bound: Option<f64>,
    #[command(flatten)]
    dialect: DialectArgs,
}

impl Arguments {
    /// The range of the labels, after checking the flags against each other.
    fn checked_range(&self) -> Result<Option<Range>> {
        let stdin = Path::new("-");
        ensure!(
            self.file != stdin || self.predict.as_deref() != Some(stdin),
            "standard input can be read only once: name a file for the examples or for --predict"
        );
        let [low, high] = self.range[..] else {
            if let Some(required) = self.require_bound {
                ensure!(
                    (0.0..=1.0).contains(&required),
                    "--require-bound is {required}: give an error rate from 0 to 1, such as 0.2"
                );
            }
            return Ok(None);
        };
        ensure!(
            self.class == Class::Kernel,
            "--range asks for regression, which --class {} cannot do: use --class kernel, or leave out --range",
            self.class
        );
        let range = Range::new(low, high).context("--range LOW HIGH")?;
        ensure!(
            (1e-70..=1e70).contains(&range.width()),
            "--range must be between 1e-70 and 1e70 wide: give the labels in other units"
        );
        if let Some(required) = self.require_bound {
            ensure!(
                required >= 0.0,
                "--require-bound is {required}: give a mean squared error, which is at least 0"
            );
        }
        Ok(Some(range))
    }
}

/// A learned predictor with all that is needed to present it.
struct Report<'a> {
    arguments: &'a Arguments,
    training: Training,
    learned: Learned,
    constant: Constant,
    units: Units,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Unmet> {
    let range = arguments.checked_range()?;
    arguments.html.check([&arguments.file].into_iter().chain(&arguments.predict))?;
    let mut training = Training::read(arguments, range)?;
    // A fault in the second file should not wait for the fit.
    let new =
        arguments.predict.as_deref().map(|path| training.read_new(path, &arguments.dialect)).transpose()?;

    let stages = Stages::new();
    let learned = learn::learn(arguments, &training, &stages)?;
    let predictions =
        new.map(|points| stages.run("Predicting", || learned.predictor.predict_all(&points))).transpose()?;
    drop(stages);

    let constant = training.target.best_constant(training.sample.labels());
    let units = training.target.units(learned.risk.value(), learned.training_loss)?;
    let bound = learned.risk.value();
    let unmet = arguments.require_bound.filter(|&required| bound > required);
    let unmet: Unmet = unmet
        .iter()
        .map(|required| format!("--require-bound {required}: the fit shows only at most {bound}"))
        .collect();
    let report = Report { arguments, training, learned, constant, units };
    if arguments.html.is_given() {
        page::write(&report)?;
    }
    match predictions {
        _ if arguments.json => output::print_json(&json::document(&report, predictions.as_deref(), &unmet))?,
        Some(predictions) => {
            text::aside(&report);
            output::print(&report.training.target.lines(&predictions))?;
        }
        None => output::print(&text::page(&report))?,
    }
    Ok(unmet)
}

impl Report<'_> {
    fn rows(&self) -> usize {
        self.training.sample.rows()
    }

    /// The name of the loss.
    fn measure(&self) -> &'static str {
        match self.training.target {
            Target::Classes(_) => "error rate",
            Target::Number(_) => "mean squared error",
        }
    }
}
