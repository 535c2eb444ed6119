//! Simulated tables, and five ways to bound the winner's true loss.

use anyhow::Result;
use rademacher_classes::{Column, Finite, Range, Stream, Table};
use rademacher_complexity::{averages, uniform};
use rademacher_concentration::{Delta, bounded_mean, check};
use rademacher_localization::certificate::{Direction, Request, certify};

use crate::reproduce::summary::quantile;

pub(super) const METHODS: [&str; 5] =
    ["certificate", "naive interval", "exact Bonferroni", "Rademacher bound", "multiplier bootstrap"];

/// A table whose cells are `cell(column, own, shared)`: a uniform number of the cell's own, and one
/// that its row shares.
pub(super) fn simulate(
    rows: usize,
    columns: usize,
    seed: u64,
    cell: impl Fn(usize, f64, f64) -> f64,
) -> Result<Table> {
    let mut stream = Stream::new(seed, 0);
    let shared: Vec<f64> = (0..rows).map(|_| stream.uniform()).collect();
    let column =
        |column| Column::new(shared.iter().map(|&shared| cell(column, stream.uniform(), shared)).collect());
    Ok(Table::new((0..columns).map(column).collect(), Range::UNIT)?)
}

/// The winner, its observed loss, and the upper bound of each of the [`METHODS`].
pub(super) fn bounds(table: &Table, delta: Delta, seed: u64) -> Result<(usize, f64, [f64; 5])> {
    let found = certify(table, &Request::new(Direction::Losses, delta))?;
    let (winner, observed) = (found.winner, found.observed[found.winner]);
    let mut losses = vec![0.0; table.rows()];
    table.member(winner, &mut losses);
    let alone = |level| bounded_mean::upper(&losses, Range::UNIT, level).map(|bound| bound.value());
    let each = delta.split(check::non_empty("candidates", table.members())?);
    let uniform =
        uniform::from_average(&averages::rademacher(table, 256.try_into()?, !seed)?, delta)?.value();
    let resampled = bootstrap(table, &found.observed, winner, delta, seed);
    Ok((
        winner,
        observed,
        [found.bound.value(), alone(delta)?, alone(each)?, observed + uniform, observed + resampled],
    ))
}

/// The margin of the studentised Gaussian multiplier bootstrap of the largest deviation.
fn bootstrap(table: &Table, means: &[f64], winner: usize, delta: Delta, seed: u64) -> f64 {
    const RESAMPLES: usize = 300;
    let rows = table.rows() as f64;
    let deviation = |(column, mean): (&Column, &f64)| column.sum(|loss| (loss - mean).powi(2)).get().sqrt();
    let deviations: Vec<f64> = table.columns().iter().zip(means).map(deviation).collect();
    let (mut stream, mut sums) = (Stream::new(seed, 1), vec![0.0; means.len()]);
    let largest = (0..RESAMPLES).map(|_| {
        let weights: Vec<f64> = (0..table.rows()).map(|_| stream.normal()).collect();
        table.sums(&weights, &mut sums);
        let total: f64 = weights.iter().sum();
        let varying = sums.iter().zip(means).zip(&deviations).filter(|(_, deviation)| **deviation > 0.0);
        varying.map(|((sum, mean), deviation)| (sum - mean * total) / deviation).fold(0.0, f64::max)
    });
    quantile(largest, 1.0 - delta.get()) * deviations[winner] / rows
}
