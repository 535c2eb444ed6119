//! Grids and summaries that the experiments share.

use std::num::NonZeroU64;

use anyhow::Result;
use rademacher_concentration::{Delta, binomial, check};

/// `count` evenly spaced values from `low` to `high`.
pub(crate) fn even(low: f64, high: f64, count: usize) -> Vec<f64> {
    (0..count).map(|index| low + (high - low) * index as f64 / (count - 1) as f64).collect()
}

/// `count` values in a constant ratio from `low` to `high`.
pub(crate) fn geometric(low: f64, high: f64, count: usize) -> Vec<f64> {
    even(0.0, 1.0, count).into_iter().map(|share| low * libm::pow(high / low, share)).collect()
}

/// The points of a function on a grid.
pub(crate) fn curve(grid: &[f64], mut function: impl FnMut(f64) -> Result<f64>) -> Result<Vec<(f64, f64)>> {
    grid.iter().map(|&x| Ok((x, function(x)?))).collect()
}

/// One curve divided by another on the same grid.
pub(crate) fn quotient(top: &[(f64, f64)], bottom: &[(f64, f64)]) -> Vec<(f64, f64)> {
    top.iter().zip(bottom).map(|(top, bottom)| (top.0, top.1 / bottom.1)).collect()
}

pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

/// The least value that a share `level` of the values do not exceed.
pub(crate) fn quantile(values: impl IntoIterator<Item = f64>, level: f64) -> f64 {
    let mut values: Vec<f64> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[((level * values.len() as f64).ceil() as usize).clamp(1, values.len()) - 1]
}

/// The least-squares slope of ln y against ln x.
pub(crate) fn log_slope(points: &[(f64, f64)]) -> f64 {
    let logs = || points.iter().map(|&(x, y)| (libm::log(x), libm::log(y)));
    let centre = mean(logs().map(|(x, _)| x));
    mean(logs().map(|(x, y)| (x - centre) * y)) / mean(logs().map(|(x, _)| (x - centre).powi(2)))
}

/// The share of trials in which an event happened, with its exact 99.9% interval.
#[derive(Clone, Copy)]
pub(crate) struct Frequency {
    pub(crate) share: f64,
    pub(crate) interval: [f64; 2],
}

impl Frequency {
    pub(crate) fn of(events: impl IntoIterator<Item = bool>) -> Result<Self> {
        let (count, trials) =
            events.into_iter().fold((0, 0), |(count, trials), event| (count + u64::from(event), trials + 1));
        Self::counted(count, check::non_empty("trials", trials)?, Delta::new(0.001)?)
    }

    /// With an interval that misses the probability with chance `miss`.
    pub(crate) fn counted(count: u64, trials: NonZeroU64, miss: Delta) -> Result<Self> {
        let each = miss.half();
        let limits = [
            binomial::clopper_pearson_lower(trials, count, each)?,
            binomial::clopper_pearson_upper(trials, count, each)?,
        ];
        Ok(Self { share: count as f64 / trials.get() as f64, interval: limits.map(|limit| limit.value()) })
    }

    /// Whether the trials show that the event's probability is above `probability`.
    pub(crate) fn exceeds(self, probability: f64) -> bool {
        self.interval[0] > probability
    }

    /// A point of a chart, with its error bar.
    pub(crate) fn at(self, x: f64) -> (f64, f64, [f64; 2]) {
        (x, self.share, self.interval)
    }
}

impl std::fmt::Display for Frequency {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "{:.3} ({:.3} to {:.3})", self.share, self.interval[0], self.interval[1])
    }
}
