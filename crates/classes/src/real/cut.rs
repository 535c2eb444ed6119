//! The supremum over a kernel's ball that is cut by a limit on the values at the sample.

use fearless_simd::{Level, dispatch, f64x8, mask64x8, prelude::*};
use rademacher_concentration::check;
use rayon::prelude::*;

use super::extent::norm;
use super::simd::{LANES, Lanes, Wide};
use super::{Gram, in_pool};
use crate::Result;

impl Gram {
    /// The supremum of `Σ wᵢ g(xᵢ)` over the functions of norm at most `radius` whose values at the
    /// sample have Euclidean length at most `length`, for `weights` given one vector after another.
    ///
    /// Every split `w = u + v` bounds it by `radius · sqrt(u'Ku) + length · ‖v‖`, and by duality the
    /// best split attains it (see `docs/math/classes.md`). A call costs n³, and each vector n².
    ///
    /// # Errors
    /// Unless both numbers are above 0 and each vector has one finite weight for each row, or past
    /// [`MAX_SPECTRUM_ROWS`](Self::MAX_SPECTRUM_ROWS).
    pub fn cut_suprema(&self, weights: &[f64], radius: f64, length: f64) -> Result<Vec<f64>> {
        let rows = self.rows();
        check::at_most("rows for a cut ball", rows as u64, Self::MAX_SPECTRUM_ROWS as u64)?;
        check::length("weights", weights.len().next_multiple_of(rows), weights.len())?;
        check::finite("weights", weights)?;
        check::positive("the radius", radius)?;
        check::positive("the length of the values", length)?;
        let size = |vector: &[f64]| {
            check::non_negative("the length of the weights", norm(2.0, vector.iter().copied()))
        };
        let sizes: Vec<f64> = weights.chunks_exact(rows).map(size).collect::<Result<_>>()?;
        Ok(in_pool(rows > 64, || {
            // Each reflection is its first row, and its entries among all of them.
            let (mut reflections, mut entries) = (Vec::new(), Vec::with_capacity(rows * rows));
            let (unit, matrix) = self.tridiagonal(|first, v| {
                reflections.push((first, entries.len()..entries.len() + v.len()));
                entries.extend_from_slice(v);
            });
            let cut =
                Cut { matrix: &matrix, trace: self.trace() / unit, radius: radius * unit.sqrt(), length };
            let of_strip = |(weights, sizes): (&[f64], &[f64])| {
                let mut strip = vec![Lanes::default(); matrix.len() + LANES];
                for (lane, (weights, size)) in weights.chunks_exact(rows).zip(sizes).enumerate() {
                    let scale = size.max(f64::MIN_POSITIVE);
                    strip.iter_mut().zip(weights).for_each(|(out, weight)| out.0[lane] = weight / scale);
                }
                let bounds = dispatch!(Level::new(), simd => {
                    for (first, span) in &reflections {
                        reflect(simd, &entries[span.clone()], &mut strip[*first..]);
                    }
                    Wide([cut.bound(simd, &strip, 0), cut.bound(simd, &strip, 8)]).to_array()
                });
                sizes.iter().zip(bounds).map(|(size, bound)| size * bound).collect::<Vec<_>>()
            };
            weights.par_chunks(LANES * rows).zip(sizes.par_chunks(LANES)).flat_map_iter(of_strip).collect()
        }))
    }
}

/// Applies `I − v v'` to the first rows of `strip`.
#[inline(always)]
fn reflect<S: Simd>(simd: S, v: &[f64], strip: &mut [Lanes]) {
    let mut along = Wide::zero(simd);
    for (&entry, row) in v.iter().zip(&*strip) {
        along = along.plus(entry, Wide::load(simd, &row.0));
    }
    for (&entry, row) in v.iter().zip(strip) {
        row.0 = Wide::load(simd, &row.0).plus(-entry, along).to_array();
    }
}

/// A cut ball in the basis where its matrix K is tridiagonal.
struct Cut<'a> {
    /// Each diagonal entry, and the one below it.
    matrix: &'a [[f64; 2]],
    trace: f64,
    radius: f64,
    length: f64,
}

impl Cut<'_> {
    /// The least bound found for eight lanes of `strip`, whose lengths are at most 1.
    ///
    /// The best `u` is `ridge (K + ridge)⁻¹ w`, for the ridge at which `Ku` meets both limits at once.
    #[inline(always)]
    fn bound<S: Simd>(&self, simd: S, strip: &[Lanes], first: usize) -> f64x8<S> {
        let zero = f64x8::splat(simd, 0.0);
        let mut weights = Vec::with_capacity(self.matrix.len());
        for row in &strip[..self.matrix.len()] {
            weights.push(f64x8::from_slice(simd, &row.0[first..first + 8]));
        }
        let (mut part, mut factors) = (weights.clone(), weights.clone());
        // With `u = 0` or `u = w`, only one of the limits binds.
        let mut least = self.judge(simd, &weights, &part).0.min(zero + self.length);
        let (mut low, mut high) = (zero + 1e-16, zero + 1e16);
        for _ in 0..40 {
            let middle = (low * high).sqrt();
            self.solve(simd, middle * self.trace.max(1.0), &weights, &mut factors, &mut part);
            let (bound, is_high) = self.judge(simd, &weights, &part);
            least = bound.simd_lt(least).select(bound, least);
            (low, high) = (is_high.select(low, middle), is_high.select(middle, high));
        }
        // The reflections keep lengths only up to rounding.
        least * (1.0 + 1e-12)
    }

    /// Sets `part` to `ridge (K + ridge)⁻¹ w`, by elimination.
    #[inline(always)]
    fn solve<S: Simd>(
        &self,
        simd: S,
        ridge: f64x8<S>,
        weights: &[f64x8<S>],
        factors: &mut [f64x8<S>],
        part: &mut [f64x8<S>],
    ) {
        let zero = f64x8::splat(simd, 0.0);
        let (mut lost, mut carried) = (zero, zero);
        for (row, &[diagonal, below]) in self.matrix.iter().enumerate() {
            let inverse = (zero + 1.0) / (ridge + diagonal - lost).max(ridge);
            (part[row], factors[row]) = ((ridge * weights[row] - carried) * inverse, inverse * below);
            (lost, carried) = (factors[row] * below, part[row] * below);
        }
        for row in (1..part.len()).rev() {
            let carried = factors[row - 1] * part[row];
            part[row - 1] -= carried;
        }
    }

    /// The bound from the split at `u = part`, and whether `Ku` meets the cut before it leaves the ball.
    #[inline(always)]
    fn judge<S: Simd>(&self, simd: S, weights: &[f64x8<S>], part: &[f64x8<S>]) -> (f64x8<S>, mask64x8<S>) {
        let zero = f64x8::splat(simd, 0.0);
        let (mut from_above, mut form, mut images, mut parts, mut rests) = (zero, zero, zero, zero, zero);
        for (row, &[diagonal, below]) in self.matrix.iter().enumerate() {
            let (u, next) = (part[row], part.get(row + 1).copied().unwrap_or(zero));
            let (image, rest) = (from_above + u * diagonal + next * below, weights[row] - u);
            (form, images, parts, rests) =
                (form + u * image, images + image * image, parts + u * u, rests + rest * rest);
            from_above = u * below;
        }
        // Allowing for the rounding of K also keeps the ridge above the noise in eigenvalues of 0.
        let root = (form.max(zero) + parts * (4.0 * f64::EPSILON * self.trace)).sqrt();
        (
            root * self.radius + rests.sqrt() * self.length,
            (images.sqrt() * self.radius).simd_ge(root * self.length),
        )
    }
}
