//! A Cholesky factor that gains and loses one row at a time.

use fearless_simd::{Level, dispatch};

use super::simd::{add_scaled_with, dot_with};

/// The lower triangle `L` of a matrix `L L'`. Row `i` has `i + 1` entries.
#[derive(Default)]
pub(super) struct Cholesky(Vec<Vec<f64>>);

impl Cholesky {
    /// Replaces `vector` by `L⁻¹ vector`.
    pub(super) fn forward(&self, vector: &mut [f64]) {
        dispatch!(Level::new(), simd => {
            for (index, row) in self.0.iter().enumerate() {
                // The newest entries are still on their way to memory, where a wide load would wait.
                let settled = index.saturating_sub(4) / 8 * 8;
                let mut value = vector[index] - dot_with(simd, row, &vector[..settled]);
                for (entry, known) in row[settled..index].iter().zip(&vector[settled..index]) {
                    value -= entry * known;
                }
                vector[index] = value * row[index].recip();
            }
        });
    }

    /// Replaces `vector` by `L'⁻¹ vector`.
    pub(super) fn backward(&self, vector: &mut [f64]) {
        dispatch!(Level::new(), simd => {
            for (index, row) in self.0.iter().enumerate().rev() {
                let value = vector[index] * row[index].recip();
                vector[index] = value;
                add_scaled_with(simd, &mut vector[..index], -value, row);
            }
        });
    }

    /// Replaces `vector` by `(L L')⁻¹ vector`.
    pub(super) fn solve(&self, vector: &mut [f64]) {
        self.forward(vector);
        self.backward(vector);
    }

    /// Adds a row and column to the matrix. `reduced` is the column after [`forward`](Self::forward),
    /// and `pivot > 0` is the new diagonal entry less the squared length of that.
    pub(super) fn push(&mut self, reduced: &[f64], pivot: f64) {
        self.0.push([reduced, &[pivot.sqrt()]].concat());
    }

    /// Removes a row and column from the matrix, and restores the triangle by plane rotations.
    pub(super) fn remove(&mut self, index: usize) {
        self.0.remove(index);
        let mut rotations: Vec<(f64, f64)> = Vec::new();
        let rotate = |row: &mut [f64], column: usize, (cos, sin): (f64, f64)| {
            let (left, right) = (row[index + column], row[index + column + 1]);
            row[index + column] = cos * left + sin * right;
            row[index + column + 1] = cos * right - sin * left;
        };
        // Along one row each rotation waits for the last, so several rows go together.
        for rows in self.0[index..].chunks_mut(8) {
            let shared = rotations.len();
            for (column, &rotation) in rotations.iter().enumerate() {
                rows.iter_mut().for_each(|row| rotate(row, column, rotation));
            }
            for row in rows {
                for (column, &rotation) in rotations.iter().enumerate().skip(shared) {
                    rotate(row, column, rotation);
                }
                let last = index + rotations.len();
                let length = libm::hypot(row[last], row[last + 1]);
                rotations.push((row[last] / length, row[last + 1] / length));
                row[last] = length;
                row.pop();
            }
        }
    }
}
