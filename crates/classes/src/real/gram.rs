//! The Gram matrix of a kernel on a sample.

use rademacher_concentration::check;
use rayon::prelude::*;

use super::kernel::{Kernel, Strips, four_rows};
use super::pages::fill_pieces;
use super::simd::{LANES, add_scaled, dot};
use crate::{Points, Result};

/// The matrix of `k(xᵢ, xⱼ)`, not divided by n. One triangle is stored: 4n² bytes.
///
/// ```
/// # use rademacher_classes::{Points, real::{Gram, Kernel}};
/// let gram = Gram::new(Kernel::LINEAR, &Points::line(vec![3.0, 4.0])?)?;
/// assert!((gram.eigenvalues()?[0] - 25.0).abs() < 1e-12);
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Gram {
    diagonal: Vec<f64>,
    /// The entries below the diagonal. Each row is padded with zeros to its [`width`].
    below: Vec<f64>,
    /// Whether the kernel has no negative value.
    pub(super) non_negative: bool,
}

/// The stored length of a row.
fn width(row: usize) -> usize {
    (row / LANES + 1) * LANES
}

/// Where a row starts.
fn start(row: usize) -> usize {
    let panel = row / LANES;
    panel * (panel + 1) / 2 * LANES * LANES + row % LANES * width(row)
}

impl Gram {
    /// The most rows in a Gram matrix, which then takes 1.6 GB.
    pub const MAX_ROWS: usize = 20_000;

    /// Evaluates `kernel` on every pair of `points`, on all threads.
    ///
    /// # Errors
    /// [`Error::TooLarge`](crate::Error::TooLarge) past [`MAX_ROWS`](Self::MAX_ROWS);
    /// [`Error::Parameter`](crate::Error::Parameter) if the kernel overflows.
    pub fn new(kernel: Kernel, points: &Points) -> Result<Self> {
        let rows = points.iter().len();
        check::at_most("rows for a Gram matrix", rows as u64, Self::MAX_ROWS as u64)?;
        let diagonal = kernel.diagonal(points)?;
        let strips = Strips::new(points);
        let lengths: Vec<usize> = (0..rows).step_by(4).map(|first| 4 * width(first)).collect();
        let below = fill_pieces(&lengths, |group, out| {
            let first = 4 * group;
            kernel.fill(four_rows(points.as_slice(), points.features(), first), &strips, out);
            for (row, out) in (first..).zip(out.chunks_exact_mut(width(first))) {
                out[if row < rows { row } else { 0 }..].fill(0.0);
            }
        });
        Ok(Self { diagonal, below, non_negative: kernel.is_radial() })
    }

    /// The number of rows, and of columns.
    #[must_use]
    pub fn rows(&self) -> usize {
        self.diagonal.len()
    }

    /// One entry.
    pub(super) fn entry(&self, row: usize, column: usize) -> f64 {
        let (later, earlier) = (row.max(column), row.min(column));
        let diagonal = self.diagonal[later];
        if later == earlier { diagonal } else { self.row(later)[earlier] }
    }

    /// The diagonal.
    pub(super) fn diagonal(&self) -> &[f64] {
        &self.diagonal
    }

    /// The sum of the diagonal, and so of the eigenvalues.
    pub(super) fn trace(&self) -> f64 {
        self.diagonal.iter().sum()
    }

    /// The entries of a row that are left of the diagonal, and its padding.
    #[inline(always)]
    pub(super) fn row(&self, row: usize) -> &[f64] {
        &self.below[start(row)..][..width(row)]
    }

    /// All that is stored from `row` on.
    pub(super) fn rows_from(&self, row: usize) -> &[f64] {
        self.below.get(start(row)..).unwrap_or_default()
    }

    /// The matrix times `vector`. It reads the triangle once.
    pub(super) fn times(&self, vector: &[f64]) -> Vec<f64> {
        let rows = self.rows();
        // Parts of equal area, whose number does not depend on the threads.
        let parts = (rows / 256).clamp(1, 32);
        let edge = |part: usize| (rows * rows * part / parts).isqrt();
        let partial = |part: usize| {
            let mut out = vec![0.0; edge(part + 1)];
            for row in edge(part)..edge(part + 1) {
                out[row] += dot(self.row(row), vector) + self.diagonal[row] * vector[row];
                add_scaled(&mut out, vector[row], self.row(row));
            }
            out
        };
        let mut out = vec![0.0; rows];
        for partial in (0..parts).into_par_iter().map(partial).collect::<Vec<_>>() {
            add_scaled(&mut out, 1.0, &partial);
        }
        out
    }

    /// The scale of the rounding error in `w'Kw`, which matters when its terms cancel.
    pub(super) fn form_rounding(&self, weights: impl IntoIterator<Item = f64>) -> f64 {
        let reach: f64 = self.diagonal.iter().zip(weights).map(|(k, w)| k.sqrt() * w.abs()).sum();
        4.0 * f64::EPSILON * reach * reach
    }

    /// The sum of the squared entries.
    pub(super) fn squared_norm(&self) -> f64 {
        let below: f64 = (0..self.rows()).map(|row| dot(self.row(row), self.row(row))).sum();
        dot(&self.diagonal, &self.diagonal) + 2.0 * below
    }
}
