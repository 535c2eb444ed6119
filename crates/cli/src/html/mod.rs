//! Reports as self-contained pages.

mod destination;

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use rademacher_charts::Chart;

pub(crate) use destination::HtmlArg;

use crate::output::plain;

/// The parts that every report has.
pub(crate) struct Page<'a> {
    /// What the reader most needs, in a sentence or two.
    pub(crate) headline: &'a str,
    /// The line that introduces the statements, with their confidence.
    pub(crate) preamble: &'a str,
    pub(crate) statements: &'a [String],
    /// The report's own sections.
    pub(crate) body: Markup,
    pub(crate) assumptions: &'a [String],
    /// How the input was read.
    pub(crate) notes: Vec<&'a String>,
}

impl Page<'_> {
    fn render(&self) -> Result<String> {
        let arguments: Vec<String> =
            std::env::args_os().skip(1).map(|argument| plain(&argument.to_string_lossy())).collect();
        let command =
            shlex::try_join(["rademacher"].into_iter().chain(arguments.iter().map(String::as_str)))?;
        let page = html! {
            (DOCTYPE)
            html lang="en" {
                head {
                    meta charset="utf-8";
                    meta name="viewport" content="width=device-width, initial-scale=1";
                    meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; img-src data:";
                    link rel="icon" href="data:,";
                    title { (plain(self.headline)) }
                    style { (PreEscaped(include_str!("page.css"))) }
                }
                body {
                    h1 { (plain(self.headline)) }
                    section.verdict { p { (self.preamble) } (list(self.statements)) }
                    (self.body)
                    h2 { "What this assumes" }
                    (list(self.assumptions))
                    h2 { "How it was made" }
                    pre { (command) }
                    @for note in &self.notes { p.aside { (plain(note)) } }
                    p.aside { "rademacher " (env!("CARGO_PKG_VERSION")) ". Printed bounds are rounded to their safe side." }
                }
            }
        };
        Ok(page.into_string())
    }
}

fn list(items: &[String]) -> Markup {
    html! { ul { @for item in items { li { (plain(item)) } } } }
}

/// A table whose first row is its header.
pub(crate) fn table(rows: &[Vec<String>]) -> Markup {
    html! {
        table {
            @for (index, row) in rows.iter().enumerate() {
                tr { @for cell in row { @if index == 0 { th { (plain(cell)) } } @else { td { (plain(cell)) } } } }
            }
        }
    }
}

/// A chart, laid out to be readable on a phone, or nothing if it has no point to show.
pub(crate) fn figure(chart: Chart) -> Markup {
    html! { @if let Ok(svg) = chart.narrow().svg() { figure { (PreEscaped(svg)) } } }
}

/// A named stretch of a scale, with one point marked.
pub(crate) struct Bar<'a> {
    pub(crate) name: &'a str,
    /// The figures, as they should be read.
    pub(crate) text: String,
    pub(crate) ends: [f64; 2],
    pub(crate) point: f64,
    pub(crate) highlighted: bool,
}

/// Bars on one scale, with a line across it at `mark`. Past the first twenty they are folded away.
pub(crate) fn bars(bars: &[Bar], mark: f64) -> Markup {
    let values = || bars.iter().flat_map(|bar| bar.ends.into_iter().chain([bar.point])).chain([mark]);
    let (low, high) = (values().fold(mark, f64::min), values().fold(mark, f64::max));
    let place = |value: f64| if high > low { 2.0 + 96.0 * (value - low) / (high - low) } else { 50.0 };
    let row = |bar: &Bar| {
        let [from, to] = bar.ends.map(place);
        html! {
            div.bar.highlighted[bar.highlighted] {
                bdi { (plain(bar.name)) }
                span { (bar.text) }
                div { i style={ (format!("left:{from:.1}%;width:{:.1}%", to - from)) } {} b style={ (format!("left:{:.1}%", place(bar.point))) } {} }
            }
        }
    };
    let (shown, folded) = bars.split_at(bars.len().min(20));
    html! {
        div style={ (format!("--mark:{:.1}%", place(mark))) } {
            @for bar in shown { (row(bar)) }
            @if !folded.is_empty() {
                details { summary { "Show " (crate::output::count(folded.len())) " more" } @for bar in folded { (row(bar)) } }
            }
        }
    }
}
