//! Every bound on the winner of a table that the stack can give.

use std::num::NonZeroU64;

use anyhow::Result;
use rademacher_classes::{Class, Columns, Finite, Range, Table, Values};
use rademacher_complexity::averages::Average;
use rademacher_complexity::uniform;
use rademacher_concentration::{Guarantee, Inequality, Side, bounded_mean, check, round};
use rademacher_localization::certificate::{Direction, Request, certify};
use rademacher_localization::excess::{self, ErrorExcess};
use rademacher_localization::{RStar, rstar, shell};
use rademacher_subclass::count::{DeviationBound, ErrorBound, LossBound};
use rademacher_subclass::luckiness;
use serde::Serialize;

use super::Settings;
use super::measures::Dimension;
use crate::input::Loaded;

const BINARY: &str = "every value that could occur is 0 or 1";

/// One method's bound, in the table's own units.
#[derive(Serialize)]
pub(super) struct Bound {
    pub(super) method: &'static str,
    pub(super) bound: f64,
    pub(super) side: Side,
    pub(super) vacuous: bool,
    /// Each holds on its own: the best of them, picked after looking, does not.
    valid: &'static str,
    /// What it assumes beyond the certificate.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(super) also_assumes: Option<&'static str>,
    source: &'static str,
}

#[derive(Serialize)]
pub(super) struct Winner {
    pub(super) name: String,
    pub(super) observed: f64,
}

#[derive(Serialize)]
pub(super) struct Comparison {
    pub(super) winner: Winner,
    /// On the winner's true mean.
    pub(super) bounds: Vec<Bound>,
    /// On its distance from the best candidate's.
    pub(super) regrets: Vec<Bound>,
}

/// A table whose values are distances from the best end of the user's range.
pub(super) struct Losses {
    table: Table,
    names: Vec<String>,
    scores: bool,
    range: Range,
}

/// The draws for the localized bounds, which keep something of each and so take fewer.
fn local_draws(settings: &Settings) -> Result<NonZeroU64> {
    Ok(settings.draws.min(shell::MAX_DRAWS.try_into()?))
}

impl Losses {
    pub(super) fn new(input: Loaded) -> Result<Self> {
        let Loaded { mut table, names, scores, .. } = input;
        let range = table.range();
        if scores || range.low() != 0.0 {
            table = table.map(Range::new(0.0, range.width())?, |value| {
                if scores { range.high() - value } else { value - range.low() }
            })?;
        }
        Ok(Self { table, names, scores, range })
    }

    pub(super) fn rstar(&self, settings: &Settings) -> Result<RStar> {
        settings.announce("local complexity");
        Ok(rstar(&self.table, settings.delta, local_draws(settings)?, settings.seed)?)
    }

    fn in_user_units(&self, loss: f64) -> f64 {
        if self.scores { self.range.high() - loss } else { self.range.low() + loss }
    }

    /// A row for a bound that is `offset` plus a guarantee.
    fn row(
        &self,
        method: &'static str,
        offset: f64,
        guarantee: Guarantee,
        also_assumes: Option<&'static str>,
    ) -> Bound {
        let loss = round::up(offset + guarantee.value()).min(self.range.width());
        let (vacuous, source) = (loss == self.range.width(), guarantee.theorem().source);
        Bound { method, bound: loss, side: Side::Upper, vacuous, valid: "on its own", also_assumes, source }
    }

    pub(super) fn compare(
        &self,
        average: &Average,
        local: &RStar,
        dimension: Option<&Dimension>,
        settings: &Settings,
    ) -> Result<Comparison> {
        settings.announce("bounds");
        let (table, delta, range) = (&self.table, settings.delta, self.table.range());
        let (n, class) = (check::non_empty("rows", table.rows())?, Columns::of(table));
        let certificate = certify(table, &Request::new(Direction::Losses, delta))?;
        let observed = certificate.observed[certificate.winner];
        let mut losses = vec![0.0; table.rows()];
        table.member(certificate.winner, &mut losses);
        let each = delta.split(check::non_empty("candidates", table.members())?);
        let size = |points| class.ln_growth(points).unwrap_or(f64::INFINITY);
        let draws = local_draws(settings)?;

        let mut bounds = vec![
            self.row("certificate", 0.0, certificate.bound, None),
            self.row("exact tail, union bound", 0.0, bounded_mean::upper(&losses, range, each)?, None),
            self.row("Hoeffding, union bound", observed, Inequality::hoeffding(range).radius(n, each), None),
            self.row(
                "random subclass, relative entropy",
                0.0,
                LossBound::new(n, range, &size, delta)?.risk(observed)?,
                None,
            ),
            self.row(
                "random subclass, additive",
                observed,
                DeviationBound::new(n, range, &size, delta)?.deviation(),
                None,
            ),
            self.row("Rademacher average", observed, uniform::from_average(average, delta)?, None),
            self.row(
                "Rademacher average and variance",
                observed,
                uniform::from_average_and_variance(table, average, delta)?,
                None,
            ),
            self.row("entropy of a finite class", observed, uniform::from_class(&class, n, delta)?, None),
            self.row("local Rademacher average (RSTAR)", 0.0, local.bound(observed)?, None),
        ];
        let mut regrets = vec![
            self.row("certificate", 0.0, certificate.regret, None),
            self.row(
                "local Rademacher average",
                0.0,
                excess::of_member(table, &losses, delta, draws, settings.seed)?,
                None,
            ),
        ];
        if let Some(dimension) = dimension.filter(|_| self.range == Range::UNIT) {
            let errors = losses.iter().sum::<f64>() as u64;
            let lucky = luckiness::empirical_vc_risk(n, dimension.upper as u64, errors, delta)?;
            bounds.push(self.row(
                "random subclass, hypergeometric",
                0.0,
                ErrorBound::new(n, &size, delta)?.risk(errors)?,
                Some(BINARY),
            ));
            bounds.push(self.row("empirical VC dimension", 0.0, lucky, Some(BINARY)));
            let binary = Columns::new(table.members(), Values::BINARY)?;
            let exact = ErrorExcess::new(n, &size, delta)?.bound(&*binary.project(table)?, &losses)?;
            regrets.push(self.row("random subclass, hypergeometric", 0.0, exact, Some(BINARY)));
        }
        for rows in [&mut bounds, &mut regrets] {
            rows.sort_by(|left, right| left.bound.total_cmp(&right.bound));
        }
        for row in &mut bounds {
            // Far from 0 the sum rounds by more than the loss was rounded up.
            let value = self.in_user_units(row.bound);
            let outward = if self.scores { value.next_down() } else { value.next_up() };
            row.bound = outward.clamp(self.range.low(), self.range.high());
            row.side = if self.scores { Side::Lower } else { Side::Upper };
        }
        let winner =
            Winner { name: self.names[certificate.winner].clone(), observed: self.in_user_units(observed) };
        Ok(Comparison { winner, bounds, regrets })
    }
}
