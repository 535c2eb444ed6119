//! Finite populations, on which every true mean is a plain sum.

use std::num::NonZeroU64;

use anyhow::Result;
use rademacher_classes::simulate::Population;
use rademacher_classes::{Column, Labelled, Points, Range, Stream, Table};

use crate::reproduce::summary::mean;

/// The rows of a hostile table. Every chance in one is a multiple of its inverse.
const ROWS: usize = 2_000;

/// Equally likely rows of losses from 0 to 1, with a column for each member of a class.
pub(super) struct Losses {
    pub(super) name: String,
    pub(super) population: Population<Table>,
    pub(super) means: Vec<f64>,
    pub(super) largest_variance: f64,
    pub(super) is_binary: bool,
}

/// A sample of losses.
pub(super) struct Drawn {
    pub(super) table: Table,
    pub(super) means: Vec<f64>,
    /// The first column with the least mean on the sample.
    pub(super) winner: usize,
    /// The column whose true mean is furthest above that on the sample.
    pub(super) luckiest: usize,
    /// sup (Pf − Pₙf).
    pub(super) deviation: f64,
    /// sup |Pf − Pₙf|.
    pub(super) deviation_abs: f64,
}

pub(super) fn least(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::INFINITY, f64::min)
}

pub(super) fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::NEG_INFINITY, f64::max)
}

pub(super) fn variance(values: &[f64]) -> f64 {
    let centre = mean(values.iter().copied());
    mean(values.iter().map(|value| (value - centre).powi(2)))
}

pub(super) fn values(column: &Column) -> Vec<f64> {
    (0..column.rows()).map(|row| column.get(row)).collect()
}

/// The indices of the `values`, from that of the least to that of the largest.
pub(super) fn rising(values: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&left, &right| values[left].total_cmp(&values[right]));
    order
}

impl Losses {
    pub(super) fn new(name: &str, columns: Vec<Vec<f64>>) -> Result<Self> {
        Ok(Self {
            name: name.to_owned(),
            means: columns.iter().map(|column| mean(column.iter().copied())).collect(),
            largest_variance: largest(columns.iter().map(|column| variance(column))),
            is_binary: columns.iter().flatten().all(|&value| value == 0.0 || value == 1.0),
            population: Population::uniform(Table::new(
                columns.into_iter().map(Column::new).collect(),
                Range::UNIT,
            )?),
        })
    }

    /// Nearly independent columns. Column j has the value `quantile(j, u)` for u uniform from 0 to 1.
    fn shuffled(name: &str, columns: usize, quantile: impl Fn(usize, f64) -> f64) -> Result<Self> {
        let column = |column: usize| {
            let mut values: Vec<f64> = grid(ROWS).map(|u| quantile(column, u)).collect();
            Stream::new(1, column as u64).shuffle(&mut values);
            values
        };
        Self::new(name, (0..columns).map(column).collect())
    }

    /// The errors of 100 thresholds, when labels change at the middle one and `flipped` in ten are wrong.
    pub(super) fn thresholds(flipped: usize) -> Result<Self> {
        let column = |threshold: usize| {
            let errs = |row: usize| ((row / 10 >= threshold) != (row / 10 >= 50)) != (row % 10 < flipped);
            (0..1_000).map(|row| f64::from(errs(row))).collect()
        };
        Self::new(&format!("thresholds, {}% noise", 10 * flipped), (0..100).map(column).collect())
    }

    /// How far a column's true mean is above the least.
    pub(super) fn excess(&self, column: usize) -> f64 {
        self.means[column] - least(self.means.iter().copied())
    }

    pub(super) fn draw(&self, n: NonZeroU64, stream: &mut Stream) -> Result<Drawn> {
        let table = self.population.draw(n, stream)?;
        let means = table.means();
        let gaps: Vec<f64> = means.iter().zip(&self.means).map(|(seen, truth)| seen - truth).collect();
        let (winner, luckiest) = (rising(&means)[0], rising(&gaps)[0]);
        let deviation_abs = largest(gaps.iter().map(|gap| gap.abs()));
        Ok(Drawn { table, means, winner, luckiest, deviation: -gaps[luckiest], deviation_abs })
    }
}

/// Equally likely points with features from 0 to 1, and labels 0 or 1.
pub(super) struct Examples {
    pub(super) name: String,
    pub(super) population: Population<Labelled>,
}

impl Examples {
    pub(super) fn new(name: &str, points: Points, labels: Vec<f64>) -> Result<Self> {
        Ok(Self { name: name.to_owned(), population: Population::uniform(Labelled::new(points, labels)?) })
    }

    /// Random points whose features take `levels` values, labelled 1 with a `chance` of the first.
    fn random(name: &str, features: usize, levels: usize, chance: impl Fn(f64) -> f64) -> Result<Self> {
        let mut stream = Stream::new(2, 0);
        let values = (0..500 * features).map(|_| stream.below(levels) as f64 / levels as f64);
        let points = Points::new(features, values.collect())?;
        let labels = points.feature(0).map(|first| f64::from(stream.uniform() < chance(first))).collect();
        Self::new(name, points, labels)
    }
}

/// The middles of equal cells from 0 to 1.
pub(super) fn grid(cells: usize) -> impl Iterator<Item = f64> {
    (0..cells).map(move |cell| (cell as f64 + 0.5) / cells as f64)
}

#[derive(Default)]
pub(super) struct Laws {
    /// The name and the equally likely values of one variable from 0 to 1.
    pub(super) variables: Vec<(String, Vec<f64>)>,
    pub(super) losses: Vec<Losses>,
    pub(super) examples: Vec<Examples>,
}

impl Laws {
    pub(super) fn hostile() -> Result<Self> {
        let spike = |u: f64| if u < 0.02 { 1.0 } else { 0.09 };
        let variable =
            |name: &str, value: &dyn Fn(f64) -> f64| (name.to_owned(), grid(ROWS).map(value).collect());
        let variables = vec![
            variable("a fair coin", &|u| f64::from(u < 0.5)),
            variable("a rare event", &|u| f64::from(u < 0.042)),
            variable("a rare miss", &|u| f64::from(u > 0.042)),
            variable("nearly constant", &spike),
            variable("heavily skewed", &|u| u.powi(10)),
            variable("three tied values", &|u| (3.0 * u * u).floor() / 2.0),
        ];
        let losses = vec![
            Losses::shuffled("one coin", 1, |_, u| f64::from(u < 0.3))?,
            Losses::shuffled("50 tied coins", 50, |_, u| f64::from(u < 0.3))?,
            Losses::shuffled("50 tied rare events", 50, |_, u| f64::from(u < 0.01))?,
            Losses::shuffled("one good, 49 hopeless", 50, |j, u| {
                f64::from(u < if j == 7 { 0.2 } else { 0.9 })
            })?,
            Losses::shuffled("one just ahead of 29", 30, |j, u| {
                f64::from(u < if j == 7 { 0.45 } else { 0.5 })
            })?,
            Losses::shuffled("20 skewed", 20, |_, u| u.powi(10))?,
            Losses::shuffled("a constant, 29 spikes", 30, |j, u| if j == 7 { 0.1 } else { spike(u) })?,
            Losses::thresholds(0)?,
        ];
        let examples = vec![
            Examples::random("labels of pure noise", 8, 1_000, |_| 0.5)?,
            Examples::random("rare positives", 2, 1_000, |_| 0.03)?,
            Examples::random("a clean threshold", 1, 1_000, |first| f64::from(first > 0.4))?,
            Examples::random("tied inputs", 2, 3, |first| 0.2 + first)?,
        ];
        Ok(Self { variables, losses, examples })
    }

    pub(super) fn and(mut self, other: Self) -> Self {
        self.variables.extend(other.variables);
        self.losses.extend(other.losses);
        self.examples.extend(other.examples);
        self
    }
}
