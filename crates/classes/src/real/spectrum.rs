//! The eigenvalues of a Gram matrix: all of them, the leading ones, or a bound on the largest.

use rademacher_concentration::check;

use super::eigen::Eigen;
use super::simd::{add_scaled, dot};
use super::{Gram, Kernel};
use crate::{Points, Result, Stream};

/// The eigenvalues of a [`Gram`] matrix, with unit eigenvectors.
#[derive(Clone, Debug, PartialEq)]
pub struct Spectrum {
    values: Vec<f64>,
    vectors: Vec<f64>,
}

impl Spectrum {
    /// The eigenvalues, largest first. None is negative.
    #[must_use]
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// The eigenvectors, in the order of the eigenvalues.
    pub fn vectors(&self) -> impl ExactSizeIterator<Item = &[f64]> + Clone {
        self.vectors.chunks_exact(self.values.len())
    }
}

impl Gram {
    /// The most rows for [`eigenvalues`](Self::eigenvalues) and [`spectrum`](Self::spectrum),
    /// whose cost is n³.
    pub const MAX_SPECTRUM_ROWS: usize = 4_000;

    /// The eigenvalues, largest first. None is negative.
    ///
    /// # Errors
    /// [`Error::TooLarge`](crate::Error::TooLarge) past [`MAX_SPECTRUM_ROWS`](Self::MAX_SPECTRUM_ROWS).
    pub fn eigenvalues(&self) -> Result<Vec<f64>> {
        let mut values = self.decompose(false)?.values;
        values.sort_by(|a, b| b.total_cmp(a));
        Ok(values)
    }

    /// Lower bounds on up to `count` of the largest eigenvalues, largest first, at a cost of
    /// n count² for any number of rows. They are exact if the rank is at most `count`.
    ///
    /// What they leave of the [`trace`](Self::trace) bounds everything that they miss: for `φ` with
    /// `φ(0) = 0` and slope at most 1, the sum of `φ` over all the eigenvalues is at most its sum over
    /// these, plus that remainder. They come from a Cholesky factor with seeded random pivots.
    ///
    /// # Errors
    /// If `count` is 0, or both it and the rows are past [`MAX_SPECTRUM_ROWS`](Self::MAX_SPECTRUM_ROWS).
    pub fn leading_eigenvalues(&self, count: usize) -> Result<Vec<f64>> {
        let (rows, negligible) = (self.rows(), 1e-13 * self.trace());
        check::non_empty("eigenvalues asked for", count)?;
        check::at_most("eigenvalues", count.min(rows) as u64, Self::MAX_SPECTRUM_ROWS as u64)?;
        if count >= rows {
            return self.eigenvalues();
        }
        let (mut left, mut factor, mut stream) =
            (self.diagonal().to_vec(), Vec::<f64>::new(), Stream::new(0, 0));
        for _ in 0..count {
            let total: f64 = left.iter().sum();
            let mut target = stream.uniform() * total;
            let reached = |share: &f64| {
                target -= share;
                target < 0.0
            };
            let Some(pivot) = left.iter().position(reached).filter(|_| total > negligible) else { break };
            let mut column: Vec<f64> = (0..rows).map(|row| self.entry(row, pivot)).collect();
            for earlier in factor.chunks_exact(rows) {
                add_scaled(&mut column, -earlier[pivot], earlier);
            }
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
        Self::new(Kernel::LINEAR, &Points::new(rows, factor)?)?.eigenvalues()
    }

    /// The eigenvalues with their eigenvectors.
    ///
    /// # Errors
    /// [`Error::TooLarge`](crate::Error::TooLarge) past [`MAX_SPECTRUM_ROWS`](Self::MAX_SPECTRUM_ROWS).
    pub fn spectrum(&self) -> Result<Spectrum> {
        let eigen = self.decompose(true)?;
        let mut order: Vec<usize> = (0..self.rows()).collect();
        order.sort_by(|&a, &b| eigen.values[b].total_cmp(&eigen.values[a]));
        let values = order.iter().map(|&index| eigen.values[index]).collect();
        Ok(Spectrum { values, vectors: eigen.vectors(&order) })
    }

    fn decompose(&self, with_vectors: bool) -> Result<Eigen> {
        check::at_most("rows for eigenvalues", self.rows() as u64, Self::MAX_SPECTRUM_ROWS as u64)?;
        let unit = self.diagonal().iter().copied().fold(f64::MIN_POSITIVE, f64::max);
        let row = |row| (0..=row).map(|column| self.entry(row, column) / unit).collect();
        let mut eigen = Eigen::new((0..self.rows()).map(row).collect(), with_vectors)?;
        eigen.values.iter_mut().for_each(|value| *value = unit * value.max(0.0));
        Ok(eigen)
    }

    /// An upper bound on the largest eigenvalue, at any size and a cost of order n². It is exact
    /// up to 200 rows, and close for the Gaussian and Laplacian kernels or a spectrum that decays.
    #[must_use]
    pub fn largest_eigenvalue(&self) -> f64 {
        let bound = match (self.rows() <= 200).then(|| self.eigenvalues()) {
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
    fn frobenius_bound(&self) -> f64 {
        let leading = self.leading_eigenvalues(256).unwrap_or_default();
        (self.squared_norm() * (1.0 + 1e-12) - leading.iter().skip(1).map(|value| value * value).sum::<f64>())
            .sqrt()
    }
}
