//! The certificate as JSON, in the table's own units and direction.

use rademacher_localization::certificate::{Direction, SearchSpace};
use serde::Serialize;

use super::Report;

#[derive(Serialize)]
pub(super) struct Document<'a> {
    examples: usize,
    candidates: usize,
    confidence: f64,
    direction: Direction,
    range: [f64; 2],
    effective_candidates: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    search_space: Option<f64>,
    winner: Winner<'a>,
    best_possible: f64,
    contenders: Vec<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<Baseline<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    intervals: Option<Vec<Interval<'a>>>,
    unmet_gates: &'a [String],
    assumptions: Vec<String>,
    reading: &'a str,
    notes: &'a [String],
}

#[derive(Serialize)]
struct Winner<'a> {
    name: &'a str,
    observed: f64,
    bound: f64,
    regret: f64,
    vacuous: bool,
    tied_with: Vec<&'a str>,
}

#[derive(Serialize)]
struct Baseline<'a> {
    name: &'a str,
    observed: f64,
    lead: f64,
}

#[derive(Serialize)]
struct Interval<'a> {
    name: &'a str,
    observed: f64,
    lower: f64,
    upper: f64,
}

pub(super) fn document<'a>(report: &'a Report, all: bool, unmet_gates: &'a [String]) -> Document<'a> {
    let Report { input, request, certificate, .. } = report;
    let names = |columns: &[usize]| columns.iter().map(|&column| report.name(column)).collect();
    let observed = &certificate.observed;
    Document {
        examples: input.table.rows(),
        candidates: input.names.len(),
        confidence: report.confidence.value,
        direction: request.direction,
        range: [input.table.range().low(), input.table.range().high()],
        effective_candidates: certificate.effective_candidates,
        search_space: request.search_space.map(SearchSpace::size),
        winner: Winner {
            name: report.name(certificate.winner),
            observed: observed[certificate.winner],
            bound: certificate.bound.value(),
            regret: certificate.regret.value(),
            vacuous: certificate.bound.is_vacuous(),
            tied_with: names(&certificate.ties),
        },
        best_possible: certificate.best_possible.value(),
        contenders: names(&certificate.contenders),
        baseline: request.baseline.zip(certificate.lead).map(|(column, lead)| Baseline {
            name: report.name(column),
            observed: observed[column],
            lead: lead.value(),
        }),
        intervals: certificate.intervals.as_ref().filter(|_| all).map(|intervals| {
            let rows = intervals.iter().zip(&input.names).zip(observed);
            rows.map(|((interval, name), &observed)| Interval {
                name,
                observed,
                lower: interval.lower.value(),
                upper: interval.upper.value(),
            })
            .collect()
        }),
        unmet_gates,
        assumptions: report.assumptions(),
        reading: &input.reading,
        notes: &input.notes,
    }
}
