//! The certificate as text for a terminal.

use super::Report;
use crate::output::{columns, count, paragraph};

/// The most contenders listed, so that the result stays on one screen.
const LISTED: usize = 15;

pub(super) fn page(report: &Report, all: bool) -> String {
    let mut lines = vec![paragraph("", &report.headline()), String::new(), report.preamble()];
    lines.extend(report.statements().iter().map(|statement| paragraph("- ", statement)));
    if all {
        lines.push(intervals(report));
    } else if report.certificate.contenders.len() > 1 {
        lines.push(contenders(report));
    }
    lines.extend([String::new(), "This assumes:".to_owned()]);
    lines.extend(report.assumptions().iter().map(|assumption| paragraph("- ", assumption)));
    lines.push(String::new());
    lines.extend(
        report
            .price()
            .iter()
            .chain([&report.input.reading])
            .chain(&report.input.notes)
            .map(|note| paragraph("", note)),
    );
    lines.join("\n")
}

fn contenders(report: &Report) -> String {
    let ranked = report.ranked(report.certificate.contenders.iter().copied());
    let row = |&column: &usize| {
        vec![
            format!("  {}", report.units.observed(report.certificate.observed[column])),
            report.name(column).to_owned(),
        ]
    };
    let list = columns(ranked.iter().take(LISTED).map(row), 1);
    match ranked.len().saturating_sub(LISTED) {
        0 => list,
        more => format!("{list}\n    and {} more: --all or --json lists them", count(more)),
    }
}

fn intervals(report: &Report) -> String {
    let (units, intervals) = (report.units, report.certificate.intervals.as_deref().unwrap_or_default());
    let row = |column: usize| {
        vec![
            units.observed(report.certificate.observed[column]),
            units.bound(&intervals[column].lower),
            units.bound(&intervals[column].upper),
            if report.is_contender(column) { "yes" } else { "" }.to_owned(),
            report.name(column).to_owned(),
        ]
    };
    let header = ["observed", "at least", "at most", "contender", "candidate"].map(str::to_owned).to_vec();
    let table =
        columns([header].into_iter().chain(report.ranked(0..intervals.len()).into_iter().map(row)), 4);
    format!("- Every true {} lies in its interval, all at once.\n{table}", report.input.measure())
}
