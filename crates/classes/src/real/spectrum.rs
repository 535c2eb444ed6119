//! The eigenvalues of a Gram matrix: all of them, the leading ones, or a bound on the largest.

use rademacher_concentration::check;
use rayon::prelude::*;

use super::band::tridiagonalize;
use super::kernel::Strips;
use super::simd::{LANES, Lanes, add_scaled, dot};
use super::{Gram, Kernel, in_pool, sturm};
use crate::{Points, Result, Sample, Stream};

/// The leading eigenvalues of a [`Gram`] matrix, from [`KernelBall::spectrum`](super::KernelBall::spectrum).
///
/// What they leave of the trace bounds everything that they miss: for `φ` with `φ(0) = 0` and slope at
/// most 1, the sum of `φ` over all the eigenvalues is at most its sum over these, plus that remainder.
#[derive(Clone, Debug, PartialEq)]
pub struct Spectrum {
    /// Lower bounds on the largest eigenvalues, largest first. They are exact if there are as many as
    /// the rank.
    pub leading: Vec<f64>,
    /// The sum of all the eigenvalues.
    pub trace: f64,
}

impl Spectrum {
    /// Up to `count` eigenvalues, from that many columns of the matrix.
    pub(super) fn new(kernel: Kernel, points: &Points, count: usize) -> Result<Self> {
        let (rows, diagonal) = (points.rows(), kernel.diagonal(points)?);
        check::non_empty("eigenvalues asked for", count)?;
        check::at_most("eigenvalues", count.min(rows) as u64, Gram::MAX_SPECTRUM_ROWS as u64)?;
        let values = count.min(rows) as u64 * rows as u64;
        check::at_most("rows times eigenvalues", values, (Gram::MAX_SPECTRUM_ROWS * Gram::MAX_ROWS) as u64)?;
        let leading = if count >= rows {
            Gram::new(kernel, points)?.eigenvalues()?
        } else {
            let strips = Strips::new(points);
            leading_eigenvalues(&diagonal, count, |pivot| kernel.row(points.row(pivot), &strips))?
        };
        Ok(Self { leading, trace: diagonal.iter().sum() })
    }
}

/// The eigenvalues of a partial Cholesky factorisation with seeded random pivots. `column` may pad.
fn leading_eigenvalues(
    diagonal: &[f64],
    count: usize,
    column: impl Fn(usize) -> Vec<f64>,
) -> Result<Vec<f64>> {
    const STRETCH: usize = 1_024;
    let (rows, negligible) = (diagonal.len(), 1e-13 * diagonal.iter().sum::<f64>());
    let (mut left, mut stream) = (diagonal.to_vec(), Stream::new(0, 0));
    let mut factor = Vec::<f64>::with_capacity(rows * count);
    for _ in 0..count {
        let total: f64 = left.iter().sum();
        let mut target = stream.uniform() * total;
        let reached = |share: &f64| {
            target -= share;
            target < 0.0
        };
        let Some(pivot) = left.iter().position(reached).filter(|_| total > negligible) else { break };
        let mut column = column(pivot);
        column.truncate(rows);
        column.par_chunks_mut(STRETCH).enumerate().for_each(|(stretch, values)| {
            for earlier in factor.chunks_exact(rows) {
                add_scaled(values, -earlier[pivot], &earlier[stretch * STRETCH..]);
            }
        });
        let scale = left[pivot].sqrt().recip();
        for (value, left) in column.iter_mut().zip(&mut left) {
            *value *= scale;
            *left = (*left - *value * *value).max(0.0);
        }
        left[pivot] = 0.0;
        factor.extend(column);
    }
    if factor.is_empty() {
        return Ok(vec![0.0]);
    }
    Gram::new(Kernel::LINEAR, &Points::new(rows, factor)?)?.eigenvalues()
}

impl Gram {
    /// The most rows for [`eigenvalues`](Self::eigenvalues) and [`cut_suprema`](Self::cut_suprema), which
    /// cost n³.
    pub const MAX_SPECTRUM_ROWS: usize = 4_000;

    /// The eigenvalues, largest first. None is negative.
    ///
    /// # Errors
    /// [`Error::TooLarge`](crate::Error::TooLarge) past [`MAX_SPECTRUM_ROWS`](Self::MAX_SPECTRUM_ROWS).
    pub fn eigenvalues(&self) -> Result<Vec<f64>> {
        check::at_most("rows for eigenvalues", self.rows() as u64, Self::MAX_SPECTRUM_ROWS as u64)?;
        Ok(in_pool(self.rows() > 64, || {
            let (unit, matrix) = self.tridiagonal(|_, _| {});
            sturm::eigenvalues(&matrix[..self.rows()]).into_iter().map(|value| unit * value).collect()
        }))
    }

    /// A unit, and what [`tridiagonalize`] makes of the matrix in that unit.
    pub(super) fn tridiagonal(&self, reflected: impl FnMut(usize, &[f64])) -> (f64, Vec<[f64; 2]>) {
        let (rows, blocks) = (self.rows(), self.rows().div_ceil(LANES));
        let unit = self.diagonal().iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let panel = |panel: usize| {
            let (first, mut out) = (panel * LANES, vec![[Lanes::default(); LANES]; blocks - panel]);
            for (row, out) in (first..rows).zip(out.as_flattened_mut()) {
                let entry = |column| if column < rows { self.entry(row, column) } else { 0.0 };
                let values = if row < first + LANES {
                    std::array::from_fn(|lane| entry(first + lane))
                } else {
                    self.row(row).as_chunks().0[panel]
                };
                out.0 = values.map(|value| value / unit);
            }
            out
        };
        (unit, tridiagonalize((0..blocks).into_par_iter().with_min_len(4).map(panel).collect(), reflected))
    }

    /// An upper bound on the largest eigenvalue, at any size and a cost of order n². It is exact on
    /// few rows, and close for the Gaussian and Laplacian kernels or a spectrum that decays.
    pub(super) fn largest_eigenvalue(&self) -> f64 {
        let few = if self.non_negative { 200 } else { 1_000 };
        let bound = match (self.rows() <= few).then(|| self.eigenvalues()) {
            Some(Ok(values)) => values[0],
            _ if self.non_negative => self.perron_bound(),
            _ => self.frobenius_bound(),
        };
        bound.min(self.trace()) * (1.0 + 1e-12)
    }

    /// With no negative entry, `max (Kv)ᵢ / vᵢ` is an upper bound for every positive `v`.
    fn perron_bound(&self) -> f64 {
        let (mut vector, mut bound) = (vec![1.0; self.rows()], f64::INFINITY);
        for _ in 0..64 {
            let image = self.times(&vector);
            bound = bound.min(image.iter().zip(&vector).map(|(a, b)| a / b).fold(0.0, f64::max));
            if dot(&image, &vector) >= (1.0 - 1e-6) * bound * dot(&vector, &vector) {
                break;
            }
            vector = image.iter().map(|value| (value / bound).max(1e-100)).collect();
        }
        bound
    }

    /// The squared eigenvalues add up to the squared entries, and all but the first have lower bounds.
    pub(super) fn frobenius_bound(&self) -> f64 {
        let column = |pivot| (0..self.rows()).map(|row| self.entry(row, pivot)).collect();
        let leading = leading_eigenvalues(self.diagonal(), 256, column).unwrap_or_default();
        (self.squared_norm() * (1.0 + 1e-12) - leading.iter().skip(1).map(|value| value * value).sum::<f64>())
            .sqrt()
    }
}
