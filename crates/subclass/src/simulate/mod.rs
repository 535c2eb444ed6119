//! Both samples drawn from a known population, where the partner can be listed and claims tested.
//!
//! Nothing here proves a claim, but it can refute one.

mod claims;
mod extension;
mod sides;

pub use claims::{AlgorithmicLuckiness, Luckiness, Verdict};
pub use extension::symmetric_extension;
pub use sides::{Comparison, Comparisons};

use std::num::NonZeroU64;

use rademacher_classes::Stream;
use rademacher_concentration::{Result, check};
use rayon::prelude::*;

/// Repeated draws of a sample and a ghost sample, each of `n` points.
#[derive(Clone, Copy, Debug)]
pub struct Simulation<'a, P> {
    population: &'a [P],
    n: NonZeroU64,
    draws: NonZeroU64,
    seed: u64,
}

impl<'a, P: Clone + Sync> Simulation<'a, P> {
    /// Draws from the equally likely points of `population`. Repeat a point to make it likelier.
    ///
    /// # Errors
    /// If there are no points, or `n` or `draws` is past 1,000,000.
    pub fn new(population: &'a [P], n: NonZeroU64, draws: NonZeroU64, seed: u64) -> Result<Self> {
        check::non_empty("points in the population", population.len())?;
        check::at_most("rows in a simulation", n.get(), 1_000_000)?;
        check::at_most("draws", draws.get(), 1_000_000)?;
        Ok(Self { population, n, draws, seed })
    }

    fn rows(&self) -> usize {
        self.n.get() as usize
    }

    /// The outcome of `trial` on each double sample, whose first half is the sample.
    fn run<T: Send>(&self, trial: impl Fn(&[P], &mut Stream) -> Result<T> + Sync) -> Result<Vec<T>> {
        let outcome = |index: u64| {
            let mut stream = Stream::new(self.seed, index);
            let draw = |_| self.population[stream.below(self.population.len())].clone();
            let points: Vec<P> = (0..2 * self.rows()).map(draw).collect();
            trial(&points, &mut stream)
        };
        (0..self.draws.get()).into_par_iter().map(outcome).collect::<Vec<_>>().into_iter().collect()
    }
}

/// The loss of one function on each point.
fn losses<P>(points: &[P], loss: impl Fn(&P) -> f64) -> Result<Vec<f64>> {
    let losses: Vec<f64> = points.iter().map(loss).collect();
    check::finite("losses", &losses).map(|()| losses)
}
