//! The one self-contained page of every figure, claim and verdict.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::Run;

pub(super) fn render(runs: &[Run], quick: bool) -> String {
    let parts = || runs.chunk_by(|left, right| left.part == right.part);
    let checks = || runs.iter().flat_map(|run| &run.notebook.checks);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                link rel="icon" href="data:,";
                title { "Philips (2005) and Mendelson (2002), redrawn from computation" }
                style { (PreEscaped(include_str!("page.css"))) }
            }
            body {
                h1 { "Two papers, redrawn from computation" }
                p {
                    "Each section takes a claim of Petra Philips, " cite { "Data-Dependent Analysis of Learning Algorithms" }
                    " (2005), or Shahar Mendelson, " cite { "Improving the Sample Complexity Using Global Data" }
                    " (2002), and puts it to a check that can fail. Where the printed statement is false, the section says so"
                    " and checks the corrected one. Error bars on frequencies are exact 99.9% intervals."
                }
                p {
                    strong { (checks().filter(|check| check.holds).count()) " of " (checks().count()) " checks hold" }
                    ", in " (runs.len()) " experiments with " (runs.iter().map(|run| run.drawings.len()).sum::<usize>()) " figures. "
                    @if quick { "This is the quick run, at small sizes. " }
                    "The seeds, parameters, versions and checksums are in manifest.json, and each figure's points are in a CSV file."
                }
                nav {
                    @for part in parts() {
                        h2 { (part[0].part) }
                        ul { @for run in part {
                            li { a href={ "#" (run.experiment.name) } { (run.experiment.title) } @if !run.holds() { " " (verdict(false)) } }
                        } }
                    }
                }
                @for part in parts() {
                    h2 { (part[0].part) }
                    @for run in part { (section(run)) }
                }
            }
        }
    };
    page.into_string()
}

fn section(run: &Run) -> Markup {
    let (experiment, notebook) = (run.experiment, &run.notebook);
    html! {
        section id=(experiment.name) {
            h3 { (experiment.title) }
            p.aside { (experiment.source) }
            p { (experiment.claim) }
            @for (figure, (stem, svg)) in notebook.figures.iter().zip(&run.drawings) {
                figure { (PreEscaped(svg)) figcaption { (figure.caption) " " span.aside { (stem) ".csv" } } }
            }
            table {
                tr { th { "Claim" } th { "Measured" } th { "Verdict" } }
                @for check in &notebook.checks { tr { td { (check.claim) } td { (check.measured) } td { (verdict(check.holds)) } } }
            }
            @for finding in &notebook.findings { p.finding { (finding) } }
            p.aside {
                code { "cargo xtask reproduce " (experiment.name) } "; seed " (experiment.seed)
                @for (name, value) in &notebook.parameters { "; " (name) " " (value) }
            }
        }
    }
}

fn verdict(holds: bool) -> Markup {
    html! { @if holds { span.holds { "holds" } } @else { span.fails { "FAILS" } } }
}
