use std::f64::consts::LN_2;

use anyhow::{Context, Result};
use rademacher_charts::{Axis, Chart};
use rademacher_classes::simulate::Population;
use rademacher_classes::{Column, Range, Sample, Stream, Table};
use rademacher_complexity::{averages, shattering};
use rademacher_concentration::{Delta, self_bounding};

use crate::reproduce::summary::{mean, quantile};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "empirical-complexity",
    title: "One sample is enough to measure a class",
    source: "Philips (2005), Theorem 3.13, Lemmas 3.14 and 3.15 and Corollary 3.16",
    claim: "The empirical VC dimension, log₂ of the number of patterns and 2n times the Rademacher average \
            of a 0/1 class are all self-bounding. So each has a variance below its mean, and doubling the \
            sample at most doubles its mean. That is why a complexity measured on the sample can stand in \
            for the one on a ghost sample. The class is 64 random sets, which hold 1% of the points each, \
            or 30% on a few rare points.",
    seed: 24,
    run,
};

const NAMES: [&str; 3] = ["VC dimension", "log₂ patterns", "2n × Rademacher average"];

fn measure(sample: &Table, draws: u64, seed: u64) -> Result<[f64; 3]> {
    let dimension = shattering::vc_dimension(sample, shattering::DEFAULT_BUDGET)?;
    Ok([
        dimension.exact().context("the search for a shattered set did not finish")? as f64,
        shattering::vc_entropy(sample)? / LN_2,
        2.0 * sample.rows() as f64 * averages::rademacher(sample, draws.try_into()?, seed)?.estimate().value,
    ])
}

fn run(book: &mut Notebook) -> Result<()> {
    let (runs, draws) = (book.size("runs", 150, 4_000), book.size("draws", 128, 1_024));
    let (delta, sizes) =
        (Delta::new(book.parameter("delta", 0.05))?, book.parameter("rows", [2, 4, 8, 16, 32, 64, 128]));
    let mut stream = Stream::new(book.seed, 0);
    let column = |_| {
        Column::new(
            (0..1_000).map(|row| f64::from(stream.uniform() < if row < 50 { 0.3 } else { 0.01 })).collect(),
        )
    };
    let population = Population::uniform(Table::new((0..64).map(column).collect(), Range::UNIT)?);
    // Each run measures the beginnings of one sample.
    let found = book.replicate(1, runs, |seed| {
        let rows =
            population.draw_rows((sizes[sizes.len() - 1] as u64).try_into()?, &mut Stream::new(seed, 0))?;
        let first = |&n: &usize| measure(&population.support().select(&rows[..n])?, draws, seed ^ 1);
        sizes.iter().map(first).collect::<Result<Vec<_>>>()
    })?;
    let values = |at: usize, which: usize| found.iter().map(move |run| run[at][which]);
    let centre = |at, which| mean(values(at, which));
    let spread = |at, which| {
        let centre = centre(at, which);
        mean(values(at, which).map(|value| (value - centre) * (value - centre))) / centre
    };
    let across = || Axis::log("sample size n");
    let mut spreads = Chart::new(across(), Axis::log("variance ÷ mean"));
    let mut growths = Chart::new(across(), Axis::linear("mean on 2n rows ÷ mean on n"));
    let (mut widest, mut fastest) = (0.0_f64, 0.0_f64);
    for (which, name) in NAMES.into_iter().enumerate() {
        let spread: Vec<_> = (0..sizes.len()).map(|at| (sizes[at] as f64, spread(at, which))).collect();
        let growth = |at: usize| (sizes[at - 1] as f64, centre(at, which) / centre(at - 1, which));
        let growth: Vec<_> = (1..sizes.len()).map(growth).collect();
        widest = spread.iter().fold(widest, |most, point| most.max(point.1));
        fastest = growth.iter().fold(fastest, |most, point| most.max(point.1));
        (spreads, growths) = (spreads.joined(name, spread), growths.joined(name, growth));
    }
    book.check("Every variance is below its mean.", format!("at most {widest:.2} times it"), widest < 1.0);
    book.check(
        "Doubling the sample at most doubles each mean, and on the smallest samples multiplies one by over \
         1.6.",
        format!("at most {fastest:.2} times"),
        (1.6..2.0).contains(&fastest),
    );
    let most = |value: f64| [(sizes[0] as f64, value), (sizes[sizes.len() - 1] as f64, value)];
    book.figure(
        "The spread of each complexity from sample to sample.",
        spreads.dashed("most allowed", most(1.0)),
    );
    book.figure(
        "The growth of each complexity when the sample is doubled.",
        growths.dashed("most allowed", most(2.0)),
    );

    let (top, twice) = (sizes.len() - 1, 2.0 * sizes[sizes.len() - 1] as f64);
    let (n, expected) = ((sizes[top] as u64).try_into()?, centre(top, 2) / twice);
    let limit = |value: f64| self_bounding::rademacher_mean_upper(n, value / twice, 1.0, delta) / expected;
    let [low, middle] = [delta.get(), 0.5].map(|level| quantile(values(top, 2).map(limit), level));
    book.check(
        "One sample of 128 rows bounds the expected Rademacher average 95% of the time, within a factor of \
         3.",
        format!("the bound's 5% quantile is {low:.2} times it, and its median {middle:.2}"),
        low >= 1.0 && middle < 3.0,
    );

    let (mut seen, mut doubled, mut bounds, mut failures) = (Vec::new(), Vec::new(), Vec::new(), 0);
    for (at, n) in sizes[..sizes.len() - 1].iter().map(|&n| n as f64).enumerate() {
        let bound = |value| Ok(self_bounding::doubled_upper(value, delta)?.value());
        let limits = values(at, 2).map(bound).collect::<Result<Vec<_>>>()?;
        failures += values(at + 1, 2).zip(&limits).filter(|(value, limit)| value > limit).count();
        seen.push((n, centre(at, 2)));
        doubled.push((n, quantile(values(at + 1, 2), 1.0 - delta.get())));
        bounds.push((n, mean(limits)));
    }
    let last = bounds.len() - 1;
    book.check(
        "The bound on the double sample, computed from its first half, fails at most 5% of the time.",
        format!("{failures} failures in {} trials", runs * bounds.len()),
        failures as f64 <= delta.get() * runs as f64,
    );
    book.finding(format!(
        "The doubling bound is loose for complexities this small: from {} rows it is {:.1} times the true \
         quantile.",
        bounds[last].0,
        bounds[last].1 / doubled[last].1
    ));
    if let Some(((n, _), _)) = seen.iter().zip(&bounds).rfind(|((n, seen), bound)| seen + n < bound.1) {
        book.finding(format!(
            "Up to {n} rows the doubling bound loses to the fact that a row adds at most 1."
        ));
    }
    let chart = Chart::new(across(), Axis::log(NAMES[2]))
        .joined("on n rows, mean", seen)
        .joined("on 2n rows, 95% quantile", doubled)
        .line("bound from the first n, mean", bounds);
    book.figure("Lemma 3.14: predicting the double sample from its first half.", chart);
    Ok(())
}
