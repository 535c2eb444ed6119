//! What the certificate would say with more rows like the ones in hand. These are estimates.

use std::num::NonZeroU64;

use rademacher_classes::Table;
use rademacher_concentration::{Error, Estimate, Result, check, search};
use serde::Serialize;

use super::Request;
use super::losses::Variable;
use super::race::Race;

/// Forecasts stop at this many rows.
const MAX_ROWS: u64 = 10_000_000_000;

/// The certificate of a table that holds every row several times.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Forecast {
    /// The number of rows in that table.
    pub rows: u64,
    /// The distance from the winner's observed mean to its bound.
    pub margin: Estimate,
    /// The bound on the regret.
    pub regret: Estimate,
    /// The number of contenders.
    pub contenders: usize,
}

/// What a certificate should achieve, in the table's units.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Target {
    /// The winner's bound is within this of its observed mean.
    Margin(f64),
    /// The bound on the regret is at most this.
    Regret(f64),
}

/// Estimates the certificate for `copies` times as many rows, by repeating the observed ones.
///
/// # Errors
/// As [`certify`](super::certify), or past 10^10 rows.
///
/// ```
/// # use rademacher_classes::{Range, Table};
/// # use rademacher_concentration::Delta;
/// # use rademacher_localization::certificate::{Direction, Request, forecast};
/// let table = Table::from_rows(1, &[0.0; 25], Range::UNIT)?;
/// let request = Request::new(Direction::Losses, Delta::new(0.05)?);
/// assert!((forecast(&table, &request, 200.try_into()?)?.margin.value - 0.000_599).abs() < 1e-6);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn forecast(table: &Table, request: &Request, copies: NonZeroU64) -> Result<Forecast> {
    let rows = copies.get().saturating_mul(table.rows() as u64);
    check::at_most("rows", rows, MAX_ROWS)?;
    let mut race = Race::new(table, request)?;
    race.copies = copies;
    let (regret, contenders) = regret(&race)?;
    Ok(Forecast { rows, margin: estimate(margin(&race)?), regret: estimate(regret), contenders })
}

/// Estimates the number of rows at which the certificate meets a target.
///
/// The observed rows are repeated until it does, with a power law between two whole numbers of
/// copies. A table that already meets the target gives its own number of rows. Fix the number of
/// rows before collecting them: a certificate recomputed until it looks good is not valid.
///
/// # Errors
/// As [`certify`](super::certify), if the target is not positive, or if 10^10 rows are too few.
///
/// ```
/// # use rademacher_classes::{Range, Table};
/// # use rademacher_concentration::Delta;
/// # use rademacher_localization::certificate::{Direction, Request, Target, rows_needed};
/// let table = Table::from_rows(1, &[0.0; 25], Range::UNIT)?;
/// let request = Request::new(Direction::Losses, Delta::new(0.05)?);
/// assert_eq!(rows_needed(&table, &request, Target::Margin(0.01))?.value, 299.0);
/// # Ok::<(), rademacher_localization::Error>(())
/// ```
pub fn rows_needed(table: &Table, request: &Request, target: Target) -> Result<Estimate> {
    let (Target::Margin(goal) | Target::Regret(goal)) = target;
    check::positive("the target", goal)?;
    let mut race = Race::new(table, request)?;
    let mut achieved = |copies: u64| {
        race.copies = NonZeroU64::new(copies).unwrap_or(NonZeroU64::MIN);
        match target {
            Target::Margin(_) => margin(&race),
            Target::Regret(_) => regret(&race).map(|(regret, _)| regret),
        }
    };
    let rows = table.rows() as u64;
    let copies = search::least(1, (MAX_ROWS / rows).max(1), |copies| {
        achieved(copies).is_ok_and(|value| value <= goal)
    })
    .ok_or(Error::NoSolution {
        method: "the forecast",
        reason: "10^10 rows are too few: choose a larger target",
    })?;
    let (before, after) = (achieved(copies - 1)?, achieved(copies)?);
    let (fewer, more) = ((copies - 1) as f64, copies as f64);
    let interpolated = if copies > 1 && after > 0.0 {
        fewer * libm::pow(more / fewer, libm::log(before / goal) / libm::log(before / after))
    } else {
        more
    };
    Ok(estimate((interpolated * rows as f64).ceil()))
}

fn margin(race: &Race) -> Result<f64> {
    let bound = race.upper(Variable::Loss(race.winner), race.levels()?.winner)?;
    Ok(race.losses.distance(bound.min(1.0) - race.observed()))
}

fn regret(race: &Race) -> Result<(f64, usize)> {
    let (contenders, regret) = race.contenders(race.levels()?.pair)?;
    Ok((race.losses.distance(regret.min(1.0)), contenders.len()))
}

fn estimate(value: f64) -> Estimate {
    Estimate { value, standard_error: None }
}
