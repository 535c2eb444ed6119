//! The fit as a page to share.

use anyhow::Result;
use maud::html;

use super::Report;
use crate::html::{Bar, Page, bars, table};
use crate::output::plain;

pub(super) fn write(report: &Report) -> Result<()> {
    let Report { learned, constant, units, .. } = report;
    let class = report.arguments.class.to_string();
    let compared = [
        Bar {
            name: &class,
            text: format!(
                "{} in training; at most {}",
                units.observed(learned.training_loss),
                units.bound(&learned.risk)
            ),
            ends: [0.0, learned.risk.value()],
            point: learned.training_loss,
            highlighted: true,
        },
        Bar {
            name: "the best constant",
            text: format!("{} in training", units.observed(constant.loss)),
            ends: [constant.loss; 2],
            point: constant.loss,
            highlighted: false,
        },
    ];
    let body = html! {
        h2 { "Beside the best constant" }
        p.aside {
            "The bar holds the predictor's true " (report.measure()) ", with " (report.arguments.confidence) " confidence. "
            "The dots are training losses, and the line is the constant's."
        }
        (bars(&compared, constant.loss))
        h2 { "The predictor" }
        p { (plain(&learned.rule.summary)) }
        @if !learned.rule.parts.is_empty() { (table(&learned.rule.parts)) }
    };
    report.arguments.html.write(&Page {
        headline: &report.headline(),
        preamble: &report.preamble(),
        statements: &report.statements(),
        body,
        assumptions: &report.assumptions(),
        notes: report.notes().iter().collect(),
    })
}
