//! The fit as JSON, in the label's own units.

use serde::Serialize;
use serde_json::Value;

use super::Report;
use super::target::Target;

#[derive(Serialize)]
pub(super) struct Document<'a> {
    class: String,
    label: &'a str,
    #[serde(flatten)]
    task: Task<'a>,
    examples: usize,
    set_aside: usize,
    features: &'a [String],
    confidence: f64,
    seed: u64,
    training_loss: f64,
    bound: f64,
    vacuous: bool,
    theorem: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    excess: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    description_bits: Option<f64>,
    constant: Constant,
    rule: &'a str,
    predictor: &'a Value,
    unmet_gates: &'a [String],
    assumptions: Vec<String>,
    reading: &'a str,
    notes: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    predictions: Option<Vec<Value>>,
}

#[derive(Serialize)]
#[serde(tag = "loss", rename_all = "snake_case")]
enum Task<'a> {
    ZeroOne { classes: &'a [Value; 2] },
    Squared { range: [f64; 2] },
}

#[derive(Serialize)]
struct Constant {
    prediction: Value,
    loss: f64,
}

pub(super) fn document<'a>(
    report: &'a Report,
    predictions: Option<&[f64]>,
    unmet_gates: &'a [String],
) -> Document<'a> {
    let Report { arguments, training, learned, constant, .. } = report;
    let target = &training.target;
    Document {
        class: arguments.class.to_string(),
        label: &arguments.label,
        task: match target {
            Target::Classes(classes) => Task::ZeroOne { classes },
            Target::Number(range) => Task::Squared { range: [range.low(), range.high()] },
        },
        examples: report.rows(),
        set_aside: learned.set_aside,
        features: &training.names,
        confidence: arguments.confidence.value,
        seed: arguments.seed,
        training_loss: learned.training_loss,
        bound: learned.risk.value(),
        vacuous: learned.risk.is_vacuous(),
        theorem: learned.risk.theorem().name,
        excess: learned.excess.as_ref().map(|excess| excess.bound.value()),
        description_bits: learned.bits,
        constant: Constant { prediction: target.label(constant.prediction), loss: constant.loss },
        rule: &learned.rule.summary,
        predictor: &learned.rule.json,
        unmet_gates,
        assumptions: report.assumptions(),
        reading: &training.reading,
        notes: &training.notes,
        predictions: predictions
            .map(|predictions| predictions.iter().map(|&value| target.label(value)).collect()),
    }
}
