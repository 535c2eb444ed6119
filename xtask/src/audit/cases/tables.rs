//! Bounds for a whole finite class: from its count, and from averages measured on the sample.

use std::num::NonZeroU64;

use anyhow::Result;
use rademacher_classes::{Class, Columns, Range, Values};
use rademacher_complexity::entropy::Entropy;
use rademacher_complexity::{averages, links, uniform, variance};
use rademacher_localization::excess::{self, ErrorExcess};
use rademacher_localization::rstar;
use rademacher_localization::sample_complexity::{Hypotheses, Problem};
use rademacher_subclass::count::{DeviationBound, ErrorBound, LossBound};
use rademacher_subclass::luckiness::{self, Kind};
use rademacher_subclass::paired::{self, Differences};
use rademacher_subclass::thesis;

use super::{Case, delta};
use crate::audit::laws::{Losses, largest, values};

/// The luckiness of a member is its place in the table, so the lucky set of column j has j + 1 members.
fn ln_lucky(column: usize) -> f64 {
    libm::log(column as f64 + 1.0)
}

pub(super) fn counted(law: &Losses, n: NonZeroU64) -> Result<Case<'_>> {
    let (delta, unit, members) = (delta()?, Range::UNIT, law.means.len());
    let ln_count = libm::log(members as f64);
    let size = move |_: u64| ln_count;
    let dimension = u64::from(members.ilog2());
    let one_side = [
        ("DeviationBound", DeviationBound::new(n, unit, &size, delta)?.deviation()),
        ("paired::deviation", paired::deviation(n, unit, Differences::from_count(n, ln_count, 1.0)?, delta)?),
        ("uniform::from_class", uniform::from_class(&Columns::of(law.population.support()), n, delta)?),
    ];
    let bits = NonZeroU64::MIN.saturating_add(dimension);
    let both_sides = [
        ("thesis::deviation", thesis::deviation(n, links::massart_abs(n, ln_count, 1.0)?, 1.0, delta)?),
        ("thesis::luckiness_deviation", thesis::luckiness_deviation(n, unit, bits, delta)?),
    ];
    let agnostic =
        Problem::agnostic(1.0, 1.0)?.excess(&Hypotheses::Entropy(Entropy::finite(ln_count)?), n, delta)?;
    let (by_loss, by_errors) = (LossBound::new(n, unit, &size, delta)?, ErrorBound::new(n, &size, delta)?);
    let consistent = uniform::consistent_risk(n, dimension, delta);
    let levels: Vec<f64> = (0..10).map(|level| 0.5_f64.powi(level)).collect();
    Ok(Case::new(&law.name, n, (100_000 / members as u64).clamp(500, 10_000), move |stream, claims| {
        let sample = law.draw(n, stream)?;
        one_side.iter().for_each(|&(statement, bound)| claims.check(statement, bound, sample.deviation));
        both_sides
            .iter()
            .for_each(|&(statement, bound)| claims.check(statement, bound, sample.deviation_abs));
        claims.check("Problem::agnostic", agnostic, law.excess(sample.winner));
        // These hold for every member at once. The two most likely to break them are tried.
        let suspects = [sample.winner, sample.luckiest];
        let mut each = |statement, of_risk: bool, bound: &dyn Fn(usize) -> rademacher_classes::Result<_>| {
            suspects.iter().try_for_each(|&j| {
                let truth = law.means[j] - if of_risk { 0.0 } else { sample.means[j] };
                bound(j).map(|bound| claims.check(statement, bound, truth))
            })
        };
        each("LossBound", true, &|j| by_loss.risk(sample.means[j]))?;
        each("luckiness::deviation", false, &|j| {
            luckiness::deviation(Kind::Class, n, unit, |_| ln_lucky(j), delta)
        })?;
        each("luckiness::rademacher_deviation", false, &|j| {
            let average = links::massart(n, ln_lucky(j), 1.0)?;
            luckiness::rademacher_deviation(n, unit, &levels, |_| average, delta)
        })?;
        if law.is_binary {
            let errors = |j: usize| (sample.means[j] * n.get() as f64).round() as u64;
            each("ErrorBound", true, &|j| by_errors.risk(errors(j)))?;
            each("thesis::relative_risk", true, &|j| {
                thesis::relative_risk(n, sample.means[j], &size, delta)
            })?;
            each("luckiness::risk", true, &|j| luckiness::risk(n, errors(j), |_| ln_lucky(j), delta))?;
            each("luckiness::empirical_vc_risk", true, &|j| {
                luckiness::empirical_vc_risk(n, dimension.min(n.get()), errors(j), delta)
            })?;
            let flawless = (0..members).filter(|&j| errors(j) == 0).map(|j| law.means[j]);
            claims.check("uniform::consistent_risk", consistent, largest(flawless));
        }
        Ok(())
    }))
}

pub(super) fn measured(law: &Losses, n: NonZeroU64) -> Result<Case<'_>> {
    let (delta, draws, members) = (delta()?, NonZeroU64::try_from(16)?, law.means.len());
    let exact = ErrorExcess::new(n, &|_: u64| libm::log(members as f64), delta)?;
    let binary = Columns::new(members, Values::BINARY)?;
    Ok(Case::new(&law.name, n, if members > 100 { 300 } else { 1_000 }, move |stream, claims| {
        let sample = law.draw(n, stream)?;
        let (table, seed) = (&sample.table, stream.bits());
        let average = averages::rademacher(table, draws, seed)?;
        claims.check("uniform::from_average", uniform::from_average(&average, delta)?, sample.deviation);
        let with_variance = uniform::from_average_and_variance(table, &average, delta)?;
        claims.check("uniform::from_average_and_variance", with_variance, sample.deviation);
        claims.check("variance::largest_upper", variance::largest_upper(table, delta)?, law.largest_variance);
        let local = rstar(table, delta, draws, seed)?;
        for (&seen, &truth) in sample.means.iter().zip(&law.means) {
            claims.check("rstar", local.bound(seen)?, truth);
        }
        let (chosen, regret) = (values(&table.columns()[sample.winner]), law.excess(sample.winner));
        claims.check("excess::of_member", excess::of_member(table, &chosen, delta, draws, seed)?, regret);
        if law.is_binary {
            claims.check("ErrorExcess", exact.bound(&*binary.project(table)?, &chosen)?, regret);
        }
        Ok(())
    }))
}
