//! The fit as text for a terminal.

use std::io::Write;

use super::Report;
use crate::output::{columns, count, paragraph};

/// The most parts of a predictor that are listed, so that the result stays on one screen.
const LISTED: usize = 16;

pub(super) fn page(report: &Report) -> String {
    let rule = &report.learned.rule;
    let mut lines = vec![paragraph("", &report.headline()), paragraph("", &rule.summary)];
    if !rule.parts.is_empty() {
        lines.push(columns(rule.parts.iter().take(1 + LISTED).cloned(), 1));
    }
    if let more @ 1.. = rule.parts.len().saturating_sub(1 + LISTED) {
        lines.push(format!("  and {} more: --json or --html lists them", count(more)));
    }
    for (title, items) in
        [(report.preamble(), report.statements()), ("This assumes:".to_owned(), report.assumptions())]
    {
        lines.extend([String::new(), title]);
        lines.extend(items.iter().map(|item| paragraph("- ", item)));
    }
    lines.push(String::new());
    lines.extend(report.notes().iter().map(|note| paragraph("", note)));
    lines.join("\n")
}

/// Writes the page to standard error, which leaves standard output to the predictions.
pub(super) fn aside(report: &Report) {
    // The predictions matter more than a failure to write here.
    let _ = writeln!(std::io::stderr(), "{}", page(report));
}
