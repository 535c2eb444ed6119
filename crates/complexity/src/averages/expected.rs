//! Averages in expectation over the samples of a population.

use std::num::NonZeroU64;

use rademacher_classes::simulate::Population;
use rademacher_classes::{Projection, Sample, Stream};
use rademacher_concentration::{Estimate, check};
use rayon::prelude::*;

use crate::Result;

/// The expected Rademacher average over samples of `n` rows, for a class projected onto the
/// support of `population`. Each draw takes a new sample and new signs.
///
/// # Errors
/// If the projection has another number of rows than the support, past 2²⁴ draws, or past 2³² rows.
///
/// ```
/// # use rademacher_classes::{Class, Points, combinatorial::Thresholds, simulate::Population};
/// # use rademacher_complexity::averages::expected_rademacher;
/// let population = Population::uniform(Points::line((0..1_000).map(f64::from).collect())?);
/// let class = Thresholds.project(population.support())?;
/// let average = expected_rademacher(&*class, &population, 400.try_into()?, 2_000.try_into()?, 1)?;
/// assert!((average.value - 0.038).abs() < 0.003);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn expected_rademacher<X: Sample>(
    class: &dyn Projection,
    population: &Population<X>,
    n: NonZeroU64,
    draws: NonZeroU64,
    seed: u64,
) -> Result<Estimate> {
    check::at_most("rows in a sample", n.get(), 1 << 32)?;
    expected(class, population, n, draws, seed, |count, stream| {
        let word = |first: u64| u64::from((stream.bits() >> (64 - (count - first).min(64))).count_ones());
        2.0 * (0..count).step_by(64).map(word).sum::<u64>() as f64 - count as f64
    })
}

/// [`expected_rademacher`] with standard normals for the signs.
///
/// # Errors
/// If the projection has another number of rows than the support, or past 2²⁴ draws.
pub fn expected_gaussian<X: Sample>(
    class: &dyn Projection,
    population: &Population<X>,
    n: NonZeroU64,
    draws: NonZeroU64,
    seed: u64,
) -> Result<Estimate> {
    expected(class, population, n, draws, seed, |count, stream| (count as f64).sqrt() * stream.normal())
}

/// `weight` draws the total weight of a row that occurs so many times.
fn expected<X: Sample>(
    class: &dyn Projection,
    population: &Population<X>,
    n: NonZeroU64,
    draws: NonZeroU64,
    seed: u64,
    weight: impl Fn(u64, &mut Stream) -> f64 + Sync,
) -> Result<Estimate> {
    check::length("rows in the projection", population.support().rows(), class.rows())?;
    check::at_most("draws", draws.get(), 1 << 24)?;
    let supremum = |draw| {
        let mut stream = Stream::new(seed, draw);
        let counts = population.draw_counts(n, &mut stream);
        let weights: Vec<f64> = counts.into_iter().map(|count| weight(count, &mut stream)).collect();
        class.maximize(&weights, None).middle() / n.get() as f64
    };
    Estimate::mean_of(&(0..draws.get()).into_par_iter().map(supremum).collect::<Vec<_>>())
}
