//! Every statement of the certificate, for losses, for scores, and with the losers dropped.

use std::num::NonZeroU64;

use anyhow::Result;
use rademacher_classes::{Range, Table};
use rademacher_localization::certificate::{Direction, Request, SearchSpace, certify};

use super::{Case, delta};
use crate::audit::case::Claims;
use crate::audit::laws::{Losses, least, rising};

/// The names of the statements about the bound, the regret, the contenders, the lead, the best
/// possible mean and the intervals.
macro_rules! statements {
    ($mode:literal) => {
        statements!($mode: "bound", "regret", "contenders", "lead", "best possible", "intervals")
    };
    ($mode:literal: $($statement:literal),*) => {
        [$(concat!("certify ", $mode, ": ", $statement)),*]
    };
}

pub(super) fn case(law: &Losses, n: NonZeroU64) -> Result<Case<'_>> {
    let (delta, columns) = (delta()?, law.means.len());
    // The hardest baseline to be said to lead is a best candidate.
    let best = rising(&law.means)[0];
    let mut losses = Request::new(Direction::Losses, delta);
    let mut scores = Request::new(Direction::Scores, delta);
    (losses.baseline, scores.baseline) = (Some(best), Some(best));
    // An interval for each of hundreds of real columns would take most of the audit's time.
    losses.intervals = law.is_binary || n.get() < 100;
    let mut searched = losses;
    searched.search_space = Some(SearchSpace::new(columns.max(2) as f64)?);
    (searched.baseline, searched.intervals) = (Some(0), true);
    let trials = (100_000 / columns as u64).clamp(300, 20_000);
    Ok(Case::new(&law.name, n, if law.is_binary { trials } else { trials / 2 }, move |stream, claims| {
        let sample = law.draw(n, stream)?;
        check(statements!("losses"), &sample.table, &law.means, &losses, claims)?;
        check(statements!("scores"), &sample.table, &law.means, &scores, claims)?;
        let kept: Vec<usize> = [best].into_iter().chain(rising(&sample.means)).take(columns.min(3)).collect();
        let table =
            Table::new(kept.iter().map(|&j| sample.table.columns()[j].clone()).collect(), Range::UNIT)?;
        let means: Vec<f64> = kept.iter().map(|&j| law.means[j]).collect();
        check(statements!("a search"), &table, &means, &searched, claims)
    }))
}

fn check(
    [bound, regret, contenders, lead, best_possible, intervals]: [&'static str; 6],
    table: &Table,
    means: &[f64],
    request: &Request,
    claims: &mut Claims,
) -> Result<()> {
    let certificate = certify(table, request)?;
    let sign = if request.direction == Direction::Losses { 1.0 } else { -1.0 };
    let best = least(means.iter().map(|mean| sign * mean));
    let behind = |column: usize| sign * means[column] - best;
    claims.check(bound, certificate.bound, means[certificate.winner]);
    claims.check(regret, certificate.regret, behind(certificate.winner));
    // The contenders rest on the guarantee for the regret.
    let is_missed = certificate.contenders.iter().all(|&column| behind(column) > 1e-12);
    claims.check(contenders, certificate.regret, if is_missed { f64::INFINITY } else { 0.0 });
    if let Some((guarantee, baseline)) = certificate.lead.zip(request.baseline) {
        claims.check(lead, guarantee, behind(baseline) - behind(certificate.winner));
    }
    claims.check(best_possible, certificate.best_possible, sign * best);
    for (interval, &mean) in certificate.intervals.iter().flatten().zip(means) {
        claims.check(intervals, interval.lower, mean);
        claims.check(intervals, interval.upper, mean);
    }
    Ok(())
}
