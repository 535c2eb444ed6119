//! `rademacher plan`: the rows needed for a target margin or regret.

mod class;

use anyhow::{Result, ensure};
use rademacher_concentration::check;
use rademacher_localization::certificate::{Request, Target, forecast, rows_needed};
use serde::Serialize;

use crate::input::TableArgs;
use crate::options::{Confidence, number};
use crate::output::{count, paragraph};
use crate::{Unmet, output};

const EXAMPLES: &str = "\
Examples:
  rademacher plan --scores pilot.csv --margin 0.02
  rademacher plan --candidates 100 --regret 0.03
  rademacher plan --vc-dimension 10 --regret 0.01 --noiseless
  rademacher plan --entropy 2 1 --convex --regret 0.05
  rademacher plan --eigenvalues 0.1 2 --regret 0.01";

/// Say how many examples a target needs: an estimate from a pilot table, or a guarantee from the
/// size of a class.
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
#[command(group = clap::ArgGroup::new("target").required(true))]
#[command(group = clap::ArgGroup::new("basis").required(true).args(["losses", "scores", "candidates", "vc_dimension", "entropy", "eigenvalues"]))]
pub(crate) struct Arguments {
    /// The most that the winner's true mean may be worse than its observed mean
    #[arg(long, value_name = "X", group = "target", value_parser = target, allow_negative_numbers = true)]
    margin: Option<f64>,
    /// The most that the winner's true mean may be worse than the best candidate's
    #[arg(long, value_name = "X", group = "target", value_parser = target, allow_negative_numbers = true)]
    regret: Option<f64>,
    /// The probability with which the target is to be met
    #[arg(long, value_name = "P", default_value = "0.95")]
    confidence: Confidence,
    /// Write JSON in place of text
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    table: TableArgs,
    #[command(flatten)]
    class: class::ClassArgs,
}

fn target(text: &str) -> Result<f64> {
    Ok(check::positive("the target", number(text).map_err(anyhow::Error::msg)?)?)
}

/// A number of rows, as it is written in JSON.
#[derive(Serialize)]
struct Plan {
    rows: u64,
    kind: Kind,
    target: &'static str,
    value: f64,
    confidence: f64,
    /// How it was found.
    method: String,
    assumptions: Vec<String>,
}

#[derive(Clone, Copy, Serialize)]
#[serde(rename_all = "snake_case")]
enum Kind {
    Estimate,
    Guarantee,
}

/// A number of rows, how it was found, and what it assumes.
struct Answer {
    rows: u64,
    method: String,
    assumptions: Vec<String>,
}

pub(crate) fn run(arguments: &Arguments) -> Result<Unmet> {
    let (name, value, target) = match (arguments.margin, arguments.regret.unwrap_or_default()) {
        (Some(margin), _) => ("margin", margin, Target::Margin(margin)),
        (None, regret) => ("regret", regret, Target::Regret(regret)),
    };
    let range = arguments.table.range()?;
    let width = arguments.class.loss_range(range)?.width();
    // A target in percent would be met by one row.
    ensure!(
        value < width,
        "--{name} is {value}, which any result meets: give it in the values' own units, below {width}"
    );
    let (kind, Answer { rows, method, assumptions }) = if arguments.table.is_given() {
        (Kind::Estimate, from_pilot(arguments, target)?)
    } else {
        (Kind::Guarantee, arguments.class.rows(target, range, arguments.confidence.delta)?)
    };
    let plan =
        Plan { rows, kind, target: name, value, confidence: arguments.confidence.value, method, assumptions };
    if arguments.json {
        output::print_json(&plan)
    } else {
        output::print(&text(&plan, arguments.confidence))
    }?;
    Ok(Unmet::new())
}

fn from_pilot(arguments: &Arguments, target: Target) -> Result<Answer> {
    let input = arguments.table.load()?;
    let request = Request::new(input.direction(), arguments.confidence.delta);
    let rows = rows_needed(&input.table, &request, target)?.value as u64;
    let now = forecast(&input.table, &request, 1.try_into()?)?;
    let units = crate::units::Units::new(false, input.table.range(), now.margin.value);
    let [margin, regret] = [now.margin, now.regret].map(|estimate| units.observed(estimate.value));
    let enough = if rows == now.rows {
        "They already meet the target"
    } else {
        "They were repeated until the certificate met the target"
    };
    let method = format!(
        "The pilot's {} examples give a margin of {margin} and a regret of {regret}. {enough}. {}",
        count(now.rows),
        input.reading
    );
    let mut assumptions = vec![
        "New examples look just like the pilot's. Gaps that were luck in the pilot will not last, so a regret may need more.".to_owned(),
        "You fix the number now. A certificate recomputed until it looks good is not valid.".to_owned(),
    ];
    assumptions.extend(input.notes);
    Ok(Answer { rows, method, assumptions })
}

fn text(plan: &Plan, confidence: Confidence) -> String {
    let (rows, Plan { target, value, .. }) = (count(plan.rows), plan);
    let verdict = match plan.kind {
        Kind::Estimate => format!(
            "Estimate: about {rows} examples for a {target} of {value} at {confidence} confidence. This is not a guarantee."
        ),
        Kind::Guarantee => format!(
            "Guarantee: {rows} examples are enough for a {target} of {value}, with {confidence} confidence."
        ),
    };
    let assumptions: Vec<String> =
        plan.assumptions.iter().map(|assumption| paragraph("- ", assumption)).collect();
    format!(
        "{}\n\n{}\n\nThis assumes:\n{}",
        paragraph("", &verdict),
        paragraph("", &plan.method),
        assumptions.join("\n")
    )
}
