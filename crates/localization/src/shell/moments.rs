//! The sample mean of every member of a finite class, and its distance from a centre.

use rademacher_classes::{Column, Finite, Range, Table};
use rademacher_concentration::grid;
use rayon::prelude::*;

/// The most values that are listed to find the distances of a class that is not a table.
const MAX_LISTED: usize = 1 << 28;

/// Pₙf and an upper bound on Pₙ(f − centre)², for every member.
pub(super) struct Moments {
    pub(super) means: Vec<f64>,
    pub(super) squares: Vec<f64>,
}

impl Moments {
    /// With no centre, the distances are from 0.
    pub(super) fn new(class: &dyn Finite, centre: Option<&[f64]>) -> Self {
        if let Some(table) = class.as_table() {
            return Self::of_table(table, centre);
        }
        let (rows, range) = (class.rows(), class.values().range());
        let averages = |weights: &[f64], constant: f64| {
            let mut sums = vec![0.0; class.members()];
            class.sums(weights, &mut sums);
            sums.iter_mut().for_each(|sum| *sum = (*sum + constant) / rows as f64);
            sums
        };
        let zero = vec![0.0; rows];
        let centre = centre.unwrap_or(&zero);
        let squares = if class.values().are_two() || class.members().saturating_mul(rows) > MAX_LISTED {
            let (weights, constant) = chord(range, centre);
            averages(&weights, constant)
        } else {
            let square = |values: &mut Vec<f64>, index| {
                class.member(index, values);
                distance(values, centre)
            };
            (0..class.members()).into_par_iter().map_init(|| vec![0.0; rows], square).collect()
        };
        Self { means: averages(&vec![1.0; rows], 0.0), squares }
    }

    fn of_table(table: &Table, centre: Option<&[f64]>) -> Self {
        let scale = grid::scale(table.range());
        let (inverse, rows) = (scale.recip(), table.rows() as f64);
        let packed = centre.map(|centre| Column::new(centre.to_vec()));
        let ones = |column: &Column| column.common_ones(column).map(|ones| ones as f64);
        let centre_ones = packed.as_ref().map_or(Some(0.0), ones);
        let moments = |values: &mut Vec<f64>, column: &Column| {
            let own = ones(column);
            if let (Some(own), Some(theirs)) = (own, centre_ones) {
                let shared = packed.as_ref().and_then(|packed| packed.common_ones(column)).unwrap_or(0);
                return (own / rows, (own + theirs - 2.0 * shared as f64) / rows);
            }
            let mean = column.sum(|value| value * inverse).get() * scale / rows;
            let Some(centre) = centre else {
                let square = column.sum(|value| (value * inverse).powi(2)).get() / rows;
                return (mean, (square + f64::EPSILON) * scale * scale);
            };
            values.resize(centre.len(), 0.0);
            column.read(0, values, |value| value);
            (mean, distance(values, centre))
        };
        let (means, squares) = table.columns().par_iter().map_init(Vec::new, moments).unzip();
        Self { means, squares }
    }
}

/// Weights w and a constant c with Σ (fᵢ − centreᵢ)² ≤ Σ wᵢ fᵢ + c for values in `range`. They are
/// equal when f takes only the two ends.
pub(super) fn chord(range: Range, centre: &[f64]) -> (Vec<f64>, f64) {
    let (low, high) = (range.low(), range.high());
    let weights = centre.iter().map(|centre| low + high - 2.0 * centre).collect();
    (weights, centre.iter().map(|centre| centre * centre - low * high).sum())
}

fn distance(values: &[f64], centre: &[f64]) -> f64 {
    values.iter().zip(centre).map(|(value, centre)| (value - centre).powi(2)).sum::<f64>()
        / values.len() as f64
}
