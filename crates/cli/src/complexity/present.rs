//! The measures and bounds as text and as a page.

use anyhow::Result;
use maud::html;
use rademacher_charts::{Axis, Chart};
use rademacher_concentration::{Range, Side};

use super::Report;
use super::bounds::{Bound, Comparison};
use super::measures::{Average, Dimension};
use crate::html::{HtmlArg, Page, figure, table};
use crate::input::Loaded;
use crate::options::Confidence;
use crate::output::{columns, count, counted, paragraph};
use crate::units::{Units, at, is_binary};

const ONE_AT_A_TIME: &str = "Each bound is valid on its own. The best of them, picked after looking, is not: choose the method first.";

/// How the table's values are spoken of.
pub(super) struct Style {
    measure: &'static str,
    percent: bool,
    range: Range,
    confidence: Confidence,
    assumptions: Vec<String>,
}

impl Style {
    pub(super) fn new(input: &Loaded, confidence: Confidence) -> Self {
        let fixed = "The candidates were fixed before these examples were seen: none was trained, tuned or dropped on them.";
        let assumptions = vec![input.sampling_assumption(), fixed.to_owned()];
        Self {
            measure: input.measure(),
            percent: is_binary(&input.table),
            range: input.table.range(),
            confidence,
            assumptions,
        }
    }

    /// Plain numbers with three digits of `value`.
    fn fine(&self, value: f64) -> Units {
        Units::new(false, self.range, (value / 10.0).max(1e-5 * self.range.width()))
    }
}

fn headline(report: &Report, style: &Style) -> String {
    let size =
        format!("{} on {}.", counted(report.candidates, "candidate"), counted(report.examples, "example"));
    report.winner.as_ref().map_or_else(
        || size.clone(),
        |comparison| {
            let observed = units(comparison, style).observed(comparison.winner.observed);
            format!(
                "{size} The winner is {}, with a mean {} of {observed}.",
                comparison.winner.name, style.measure
            )
        },
    )
}

fn units(comparison: &Comparison, style: &Style) -> Units {
    Units::new(style.percent, style.range, comparison.bounds[0].bound - comparison.winner.observed)
}

fn between(low: usize, high: usize) -> String {
    if low == high { count(low) } else { format!("{} to {}", count(low), count(high)) }
}

/// Each measure's name and value.
fn measures(report: &Report, style: &Style) -> Vec<Vec<String>> {
    let average = |average: &Average| {
        let units = style.fine(average.upper);
        let [estimate, error] = [average.estimate, average.standard_error].map(|value| units.observed(value));
        let upper = units.limit(average.upper, Side::Upper);
        format!("about {estimate} ± {error} from {} draws; at most {upper}", count(average.draws))
    };
    let dimension = |dimension: &Dimension| {
        let name =
            dimension.scale.map_or("VC dimension".to_owned(), |scale| format!("fat-shattering at {scale}"));
        vec![name, between(dimension.lower, dimension.upper)]
    };
    let mut rows = Vec::new();
    rows.extend(report.rademacher.iter().map(|found| vec!["Rademacher average".to_owned(), average(found)]));
    rows.extend(report.gaussian.iter().map(|found| vec!["Gaussian average".to_owned(), average(found)]));
    rows.extend(report.patterns.map(|patterns| vec!["distinct candidates".to_owned(), count(patterns)]));
    rows.extend(report.vc_dimension.iter().chain(&report.fat_dimensions).map(dimension));
    for cover in &report.covers {
        let shown = [2, 4, 8]
            .map(|step| &cover.curve[step])
            .map(|at| format!("{} at {}", between(at.count.lower, at.count.upper), at.scale));
        rows.push(vec![format!("balls to cover in {}", cover.norm), shown.join("; ")]);
    }
    if let Some(local) = &report.local {
        let level = local.fixed_point.map(|level| style.fine(level).limit(level, Side::Upper));
        rows.push(vec![
            "RSTAR's fixed point".to_owned(),
            level.unwrap_or("none: it needs more examples".to_owned()),
        ]);
    }
    rows
}

/// The tables of bounds and of regrets, each with its heading.
fn comparisons(comparison: &Comparison, style: &Style) -> [(String, Vec<Vec<String>>); 2] {
    let units = units(comparison, style);
    let rows = |bounds: &[Bound], write: fn(Units, f64, Side) -> String| {
        let row = |bound: &Bound| {
            let remarks = bound
                .vacuous
                .then(|| " (vacuous)".to_owned())
                .into_iter()
                .chain(bound.also_assumes.map(|more| format!(", if {more}")));
            vec![
                write(units, bound.bound, bound.side),
                format!("{}{}", bound.method, remarks.collect::<String>()),
            ]
        };
        bounds.iter().map(row).collect()
    };
    [
        (
            format!("The winner's true {} is {}", style.measure, at(comparison.bounds[0].side)),
            rows(&comparison.bounds, Units::limit),
        ),
        ("Its distance from the best candidate is at most".to_owned(), rows(&comparison.regrets, Units::gap)),
    ]
}

pub(super) fn text(report: &Report, style: &Style) -> String {
    let mut parts = vec![
        paragraph("", &headline(report, style)),
        format!(
            "Measures on these examples, with {} confidence where they are drawn:\n{}",
            style.confidence,
            columns(measures(report, style), 0)
        ),
    ];
    if let Some(comparison) = &report.winner {
        parts.extend(comparisons(comparison, style).map(|(heading, rows)| {
            format!("{heading}, with {} confidence:\n{}", style.confidence, columns(rows, 1))
        }));
        parts.push(paragraph("", &format!("{ONE_AT_A_TIME} {}", style.assumptions.join(" "))));
    }
    parts.push(
        [&report.reading]
            .into_iter()
            .chain(&report.notes)
            .map(|note| paragraph("", note))
            .collect::<Vec<_>>()
            .join("\n"),
    );
    parts.join("\n\n")
}

pub(super) fn write_page(report: &Report, style: &Style, destination: &HtmlArg) -> Result<()> {
    let headed = |header: [&str; 2], rows: Vec<Vec<String>>| {
        table(&[vec![header.map(str::to_owned).to_vec()], rows].concat())
    };
    let covers = report.covers.iter().fold(
        Chart::new(Axis::log("radius"), Axis::log("balls, at most")),
        |chart, cover| {
            chart.joined(cover.norm, cover.curve.iter().map(|at| (at.scale, at.count.upper as f64)))
        },
    );
    let body = html! {
        @if let Some(comparison) = &report.winner {
            p.aside { (ONE_AT_A_TIME) }
            @for (heading, rows) in comparisons(comparison, style) { h2 { (heading) } (headed(["Bound", "Method"], rows)) }
        }
        h2 { "Measures on these examples" }
        (headed(["Measure", "Value"], measures(report, style)))
        @if !report.covers.is_empty() {
            h2 { "Covering numbers" }
            p.aside { "How many balls it takes to cover the candidates. Near-copies share a ball." }
            (figure(covers))
        }
        @if let Some(local) = &report.local {
            h2 { "Local complexity" }
            p.aside { "How far below its true loss a candidate's observed loss can fall, as a share of it. The fixed point is where that reaches one half." }
            (figure(Chart::new(Axis::log("true loss"), Axis::log("share"))
                .line("largest shortfall", local.curve.iter().map(|level| (level.level, level.lambda)))
                .dashed("one half", local.curve.iter().map(|level| (level.level, 0.5)))))
        }
    };
    let statements = report.winner.as_ref().map_or_else(
        || measures(report, style).iter().map(|row| row.join(": ")).collect(),
        |comparison| {
            let by_certificate = |(heading, rows): (String, Vec<Vec<String>>)| {
                rows.into_iter()
                    .find(|row| row[1].starts_with("certificate"))
                    .map(|row| format!("{heading} {}, by the certificate.", row[0]))
            };
            comparisons(comparison, style).into_iter().filter_map(by_certificate).collect::<Vec<_>>()
        },
    );
    destination.write(&Page {
        headline: &headline(report, style),
        preamble: &format!("With {} confidence, each on its own:", style.confidence),
        statements: &statements,
        body,
        assumptions: &style.assumptions,
        notes: [&report.reading].into_iter().chain(&report.notes).collect(),
    })
}
