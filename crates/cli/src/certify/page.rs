//! The certificate as a page to share.

use anyhow::Result;
use maud::{Markup, html};
use rademacher_charts::{Axis, Chart};
use rademacher_concentration::Side;
use rademacher_localization::certificate::{Forecast, forecast};

use super::Report;
use crate::html::{Bar, HtmlArg, Page, bars, figure, table};
use crate::output::count;
use crate::units::Units;

pub(super) fn write(report: &Report, destination: &HtmlArg) -> Result<()> {
    let ranked = report.ranked(report.certificate.contenders.iter().copied());
    let others = report.ranked((0..report.input.names.len()).filter(|&column| !report.is_contender(column)));
    let measure = report.input.measure();
    let body = html! {
        h2 { "The contenders" }
        p.aside {
            "Each bar holds a candidate's true " (measure) ", and with " (report.confidence) " confidence they all do at once. "
            "The dot is the observed mean, and the line is the winner's."
        }
        (intervals(report, &ranked))
        @if ranked.len() > 1 {
            h2 { "Paired gaps to the winner" }
            p.aside {
                "Comparing example by example is sharper than comparing the bars above. The dot is the observed gap, and the line is "
                "the winner. If a contender is a best candidate, it is ahead of the winner by no more than the end of its bar."
            }
            (gaps(report, &ranked[1..]))
        }
        @if !others.is_empty() {
            details { summary { "The other " (count(others.len())) " of " (count(report.input.names.len())) } (intervals(report, &others)) }
        }
        h2 { "What more examples would buy" }
        p.aside {
            "These are estimates, from repeating the examples in hand. Fix the number before you collect them: "
            "a certificate recomputed until it looks good is not valid."
        }
        (more_rows(report)?)
    };
    let price = report.price();
    destination.write(&Page {
        headline: &report.headline(),
        preamble: &report.preamble(),
        statements: &report.statements(),
        body,
        assumptions: &report.assumptions(),
        notes: price.iter().chain([&report.input.reading]).chain(&report.input.notes).collect(),
    })
}

fn intervals(report: &Report, columns: &[usize]) -> Markup {
    let (certificate, units) = (&report.certificate, report.units);
    let intervals = certificate.intervals.as_deref().unwrap_or_default();
    let bar = |&column: &usize| {
        let (point, interval) = (certificate.observed[column], &intervals[column]);
        Bar {
            name: report.name(column),
            text: format!(
                "{} ({} to {})",
                units.observed(point),
                units.bound(&interval.lower),
                units.bound(&interval.upper)
            ),
            ends: [interval.lower.value(), interval.upper.value()],
            point,
            highlighted: column == certificate.winner,
        }
    };
    bars(&columns.iter().map(bar).collect::<Vec<_>>(), certificate.observed[certificate.winner])
}

fn gaps(report: &Report, rivals: &[usize]) -> Markup {
    let (certificate, units) = (&report.certificate, report.units);
    let gaps = certificate.gaps.as_deref().unwrap_or_default();
    let bar = |&column: &usize| {
        let ahead = gaps[certificate.contenders.partition_point(|&contender| contender < column)];
        let behind = (certificate.observed[column] - certificate.observed[certificate.winner]).abs();
        Bar {
            name: report.name(column),
            text: format!(
                "{} behind; at most {} ahead",
                units.observed_gap(behind),
                units.gap(ahead, Side::Upper)
            ),
            ends: [-behind, ahead],
            point: -behind,
            highlighted: false,
        }
    };
    bars(&rivals.iter().map(bar).collect::<Vec<_>>(), 0.0)
}

fn more_rows(report: &Report) -> Result<Markup> {
    let copies = [1_u64, 2, 4, 10, 30]
        .into_iter()
        .map(|copies| Ok(forecast(&report.input.table, &report.request, copies.try_into()?)?));
    let forecasts: Vec<Forecast> = copies.collect::<Result<_>>()?;
    let units = Units::of(&report.input.table, forecasts[forecasts.len() - 1].margin.value);
    let row = |forecast: &Forecast| {
        let [margin, regret] =
            [forecast.margin, forecast.regret].map(|estimate| units.gap(estimate.value, Side::Upper));
        vec![count(forecast.rows), margin, regret, count(forecast.contenders)]
    };
    let header = ["Examples", "Margin", "Regret", "Contenders"].map(str::to_owned).to_vec();
    let rows: Vec<_> = [header].into_iter().chain(forecasts.iter().map(row)).collect();
    let chart =
        Chart::new(Axis::log("examples"), Axis::log(format!("difference in {}", report.input.measure())))
            .joined(
                "margin of the winner's bound",
                forecasts.iter().map(|forecast| (forecast.rows as f64, forecast.margin.value)),
            )
            .joined("regret", forecasts.iter().map(|forecast| (forecast.rows as f64, forecast.regret.value)));
    Ok(html! { (table(&rows)) (figure(chart)) })
}
