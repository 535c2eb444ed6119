//! A Krylov space of a Gram matrix, in which the matrix is a narrow band.

use super::Gram;
use super::simd::{add_scaled, dot};

/// The band Lanczos process from one or two vectors, with full reorthogonalisation.
pub(super) struct Lanczos<'a> {
    gram: &'a Gram,
    /// Orthonormal vectors. The first [`steps`](Self::steps) of them span the space.
    basis: Vec<Vec<f64>>,
    /// Entries (j, j), (j + 1, j) and (j + 2, j) of the matrix in that basis.
    band: Vec<[f64; 3]>,
}

impl<'a> Lanczos<'a> {
    /// The space that holds `starts`, of which there are at most two.
    pub(super) fn new(gram: &'a Gram, starts: impl IntoIterator<Item = Vec<f64>>) -> Self {
        let mut lanczos = Self { gram, basis: Vec::new(), band: Vec::new() };
        for start in starts {
            lanczos.extend(start);
        }
        for _ in 0..lanczos.basis.len() {
            lanczos.step();
        }
        lanczos
    }

    /// The dimension of the space.
    pub(super) fn steps(&self) -> usize {
        self.band.len()
    }

    /// Adds what is new in `vector` to the basis, and returns its coordinates.
    fn extend(&mut self, mut vector: Vec<f64>) -> Vec<f64> {
        let mut coordinates = vec![0.0; self.basis.len()];
        let mut lengths = [dot(&vector, &vector).sqrt(); 3];
        for length in &mut lengths[1..] {
            for (unit, coordinate) in self.basis.iter().zip(&mut coordinates).rev() {
                let along = dot(unit, &vector);
                add_scaled(&mut vector, -along, unit);
                *coordinate += along;
            }
            *length = dot(&vector, &vector).sqrt();
        }
        // What a second pass still shrinks was only rounding.
        let [whole, once, twice] = lengths;
        if twice > 1e-14 * whole && twice > 0.5 * once && self.basis.len() < vector.len() {
            vector.iter_mut().for_each(|value| *value /= twice);
            self.basis.push(vector);
            coordinates.push(twice);
        }
        coordinates
    }

    /// Grows the space by a few products, to at most `limit`, and tells whether it grew.
    pub(super) fn grow(&mut self, limit: usize) -> bool {
        // On few rows a product costs less than the search for a ridge that follows, so more are taken.
        let between = (self.gram.rows().pow(2) >> 14).clamp(2, 32);
        let more = (2 + self.steps() / between).min(limit.saturating_sub(self.steps()));
        (0..more).filter(|_| self.step()).count() > 0
    }

    /// Grows the space by one product, unless the matrix already maps it into itself.
    fn step(&mut self) -> bool {
        let column = self.steps();
        let Some(unit) = self.basis.get(column) else { return false };
        let coordinates = self.extend(self.gram.times(unit));
        self.band.push([0, 1, 2].map(|below| coordinates.get(column + below).copied().unwrap_or(0.0)));
        true
    }

    /// The coordinates of one of the starting vectors.
    pub(super) fn coordinates(&self, start: &[f64]) -> Vec<f64> {
        (0..self.steps()).map(|index| if index < 2 { dot(&self.basis[index], start) } else { 0.0 }).collect()
    }

    /// The vector with these coordinates.
    pub(super) fn vector(&self, coordinates: &[f64]) -> Vec<f64> {
        let mut out = vec![0.0; self.gram.rows()];
        for (unit, &coordinate) in self.basis.iter().zip(coordinates) {
            add_scaled(&mut out, coordinate, unit);
        }
        out
    }

    /// The coordinates of the matrix times a vector of the space. The last two lie outside it.
    pub(super) fn image(&self, coordinates: &[f64]) -> Vec<f64> {
        let mut out = vec![0.0; self.steps() + 2];
        for (column, entries) in self.band.iter().enumerate() {
            out[column] += entries.iter().zip(&coordinates[column..]).map(|(a, b)| a * b).sum::<f64>();
            out[column + 1] += entries[1] * coordinates[column];
            out[column + 2] += entries[2] * coordinates[column];
        }
        out
    }

    /// Solves `(K + ridge) x = right` within the space, by elimination down the band.
    pub(super) fn solve(&self, ridge: f64, right: &[f64]) -> Vec<f64> {
        let steps = self.steps();
        let mut band = [&self.band[..], &[[0.0; 3]; 2]].concat();
        let mut x = [right, &[0.0; 2]].concat();
        for row in 0..steps {
            let [diagonal, first, second] = band[row];
            let pivot = (diagonal + ridge).max(ridge);
            band[row] = [pivot, first / pivot, second / pivot];
            band[row + 1][0] -= first * band[row][1];
            band[row + 1][1] -= second * band[row][1];
            band[row + 2][0] -= second * band[row][2];
            x[row + 1] -= band[row][1] * x[row];
            x[row + 2] -= band[row][2] * x[row];
        }
        x[steps..].fill(0.0);
        for row in (0..steps).rev() {
            x[row] = x[row] / band[row][0] - band[row][1] * x[row + 1] - band[row][2] * x[row + 2];
        }
        x.truncate(steps);
        x
    }
}
