//! What is predicted, in the user's own labels.

use anyhow::{Result, bail, ensure};
use rademacher_concentration::Range;
use rademacher_tables::Labels;
use serde_json::Value;

use crate::output::count;
use crate::units::Units;

pub(super) enum Target {
    /// The labels that stand behind 0 and 1: two strings or two numbers, rising.
    Classes([Value; 2]),
    /// A number in a stated range.
    Number(Range),
}

/// The one prediction with the least loss on the examples.
pub(super) struct Constant {
    pub(super) prediction: f64,
    pub(super) loss: f64,
}

/// A number as a file would have it: 1, not 1.0.
pub(super) fn figure(value: f64) -> Value {
    if value.fract() == 0.0 && value.abs() < 9e15 { (value as i64).into() } else { value.into() }
}

impl Target {
    /// What the column called `name` asks for, and its labels as the learners take them.
    pub(super) fn of(
        name: &str,
        Labels { values, texts }: Labels,
        range: Option<Range>,
    ) -> Result<(Self, Vec<f64>)> {
        let label =
            |value: f64| texts.get(value as usize).map_or_else(|| figure(value), |text| text.as_str().into());
        if let Some(range) = range {
            ensure!(
                texts.is_empty(),
                "the label column {name:?} holds text, such as {}, but --range asks for numbers: leave out --range to classify",
                label(values[0])
            );
            if let Some(row) = values.iter().position(|&value| !range.contains(value)) {
                bail!(
                    "the label {name:?} is {} in example {}, outside --range {} {}: correct it, or give a range that holds every possible label",
                    label(values[row]),
                    count(row + 1),
                    figure(range.low()),
                    figure(range.high())
                );
            }
            return Ok((Self::Number(range), values));
        }
        let Some(&other) = values.iter().find(|&&value| value != values[0]) else {
            bail!(
                "the label column {name:?} has only one class, {}: give examples of both classes, or name another column with --label",
                label(values[0])
            );
        };
        let [low, high] = [values[0].min(other), values[0].max(other)];
        if values.iter().any(|&value| value != low && value != high) {
            let mut distinct = values.clone();
            distinct.sort_by(f64::total_cmp);
            distinct.dedup();
            let first: Vec<String> = distinct.iter().take(5).map(|&value| label(value).to_string()).collect();
            bail!(
                "the label column {name:?} has {} classes ({}{}), but a classifier takes two: merge them into two{}",
                count(distinct.len()),
                first.join(", "),
                if distinct.len() > first.len() { ", ..." } else { "" },
                if texts.is_empty() {
                    ", or predict the number with --class kernel --range LOW HIGH"
                } else {
                    ""
                }
            );
        }
        Ok((
            Self::Classes([low, high].map(label)),
            values.iter().map(|&value| f64::from(value == high)).collect(),
        ))
    }

    pub(super) fn best_constant(&self, labels: &[f64]) -> Constant {
        let mean = |term: &dyn Fn(f64) -> f64| {
            labels.iter().map(|&label| term(label)).sum::<f64>() / labels.len() as f64
        };
        let prediction = match self {
            Self::Classes(_) => f64::from(mean(&|label| label) > 0.5),
            Self::Number(_) => mean(&|label| label),
        };
        Constant { prediction, loss: mean(&|label| (label - prediction).powi(2)) }
    }

    /// Units that show the gap from the training loss to the bound.
    pub(super) fn units(&self, bound: f64, training_loss: f64) -> Result<Units> {
        Ok(match self {
            Self::Classes(_) => Units::new(true, Range::UNIT, bound - training_loss),
            Self::Number(_) => Units::new(false, Range::new(0.0, bound.max(1e-149))?, bound - training_loss),
        })
    }

    /// A prediction as the user's label.
    pub(super) fn label(&self, prediction: f64) -> Value {
        match self {
            Self::Classes(labels) => labels[prediction as usize].clone(),
            Self::Number(_) => prediction.into(),
        }
    }

    /// A prediction for a sentence: text in quotes, and a number to a thousandth of its range.
    pub(super) fn phrase(&self, prediction: f64) -> String {
        match self {
            Self::Classes(_) => self.label(prediction).to_string(),
            Self::Number(range) => Units::new(false, *range, 0.0).observed(prediction),
        }
    }

    /// Predictions as a CSV file of one column with no header.
    pub(super) fn lines(&self, predictions: &[f64]) -> String {
        let cell = |&prediction: &f64| match self.label(prediction) {
            Value::String(text) => spreadsheet_cell(text),
            number => number.to_string(),
        };
        predictions.iter().map(cell).collect::<Vec<_>>().join("\n")
    }
}

/// Text that a spreadsheet neither runs as a formula nor splits.
fn spreadsheet_cell(mut text: String) -> String {
    if text.trim_start().starts_with(['=', '+', '-', '@']) {
        text.insert(0, '\'');
    }
    if text.contains([',', ';', '"']) { format!("\"{}\"", text.replace('"', "\"\"")) } else { text }
}
