//! The Gram matrix of a kernel on a sample.

use fearless_simd::{Level, dispatch};
use rademacher_concentration::check;
use rayon::prelude::*;

use super::kernel::{Kernel, Strips, four_rows};
use super::pages::fill_pieces;
use super::simd::{INNER, LANES, Lanes, add_scaled, dot, sign_strip, tile};
use crate::{Points, Result, SignBlock};

/// The matrix of `k(xᵢ, xⱼ)`, not divided by n. One triangle is stored: 4n² bytes.
///
/// ```
/// # use rademacher_classes::{Points, real::{Gram, Kernel}};
/// let gram = Gram::new(Kernel::LINEAR, &Points::line(vec![3.0, 4.0])?)?;
/// assert_eq!(gram.trace(), 25.0);
/// assert_eq!(gram.product(&[1.0, -1.0])?, [-3.0, -4.0]);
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

    /// One entry. Panics if there is no such row or column.
    #[must_use]
    pub fn entry(&self, row: usize, column: usize) -> f64 {
        let (later, earlier) = (row.max(column), row.min(column));
        let diagonal = self.diagonal[later];
        if later == earlier { diagonal } else { self.row(later)[earlier] }
    }

    /// The diagonal.
    #[must_use]
    pub fn diagonal(&self) -> &[f64] {
        &self.diagonal
    }

    /// The sum of the diagonal, and so of the eigenvalues.
    #[must_use]
    pub fn trace(&self) -> f64 {
        self.diagonal.iter().sum()
    }

    /// The matrix times `vector`.
    ///
    /// # Errors
    /// Unless `vector` has one finite entry for each row.
    pub fn product(&self, vector: &[f64]) -> Result<Vec<f64>> {
        check::length("entries of the vector", self.rows(), vector.len())?;
        check::finite("vector", vector)?;
        Ok(self.times(vector))
    }

    #[inline(always)]
    fn row(&self, row: usize) -> &[f64] {
        &self.below[start(row)..][..width(row)]
    }

    /// [`product`](Self::product), unchecked. It reads the triangle once.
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

    /// `s'Ks` for each draw of signs, by products of blocks that stay in cache.
    pub(super) fn signed_forms(&self, signs: &SignBlock) -> Vec<f64> {
        const BAND: usize = 128;
        let (rows, padded) = (self.rows(), self.rows().next_multiple_of(LANES));
        let mut strips = vec![Lanes::default(); signs.draws().div_ceil(LANES) * padded];
        for (index, strip) in strips.chunks_exact_mut(padded).enumerate() {
            dispatch!(Level::new(), _ => sign_strip(signs, index * LANES, 0..padded, strip));
        }
        // Long runs of each row stream well, and so many columns of all the signs take 512 kB.
        let block = (256 / signs.draws().div_ceil(LANES).max(1)).max(8) * LANES;
        let band = |top: usize| {
            let mut sums = vec![[0.0; LANES]; strips.len() / padded];
            dispatch!(Level::new(), simd => {
                for left in (0..top + BAND).step_by(block) {
                    for first in (top.max(left)..rows.min(top + BAND)).step_by(4) {
                        let four = [0, 1, 2, 3].map(|row| &self.row(first + row)[left..]);
                        for (strip, sums) in strips.chunks_exact(padded).zip(&mut sums) {
                            let columns = &strip[left..width(first).min(left + block)];
                            let products = tile::<_, INNER, 4>(simd, four, columns);
                            for (products, signs) in products.iter().zip(&strip[first..first + 4]) {
                                for lane in 0..LANES {
                                    sums[lane] += products[lane] * signs.0[lane];
                                }
                            }
                        }
                    }
                }
            });
            sums
        };
        let bands: Vec<_> = (0..rows).into_par_iter().step_by(BAND).with_max_len(1).map(band).collect();
        let mut forms = vec![self.trace(); signs.draws()];
        for sums in bands {
            add_scaled(&mut forms, 2.0, sums.as_flattened());
        }
        forms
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
