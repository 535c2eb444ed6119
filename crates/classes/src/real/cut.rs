//! The supremum over a kernel's ball that is cut by a limit on the values at the sample.

use rademacher_concentration::{check, search};

use super::Gram;
use super::extent::norm;
use super::lanczos::Lanczos;
use super::simd::{add_scaled, dot};
use crate::Result;

impl Gram {
    /// The supremum of `Σ wᵢ g(xᵢ)` over the functions of norm at most `radius` whose values at the
    /// sample have Euclidean length at most `length`.
    ///
    /// Every split `w = u + v` bounds it by `radius · sqrt(u'Ku) + length · ‖v‖`, and by duality the
    /// best split attains it (see `docs/math/classes.md`). That is sought by products with the matrix:
    /// at most one for each row, and few if the spectrum decays or the cut is slight.
    ///
    /// # Errors
    /// Unless both numbers are above 0 and there is one finite weight for each row, or past
    /// [`MAX_SPECTRUM_ROWS`](Self::MAX_SPECTRUM_ROWS).
    pub fn cut_supremum(&self, weights: &[f64], radius: f64, length: f64) -> Result<f64> {
        check::at_most("rows for a cut ball", self.rows() as u64, Self::MAX_SPECTRUM_ROWS as u64)?;
        check::length("weights", self.rows(), weights.len())?;
        check::finite("weights", weights)?;
        check::positive("the radius", radius)?;
        check::positive("the length of the values", length)?;
        let size = |vector: &[f64]| norm(2.0, vector.iter().copied());
        let (unit, trace) = (size(weights), self.trace());
        check::non_negative("the length of the weights", unit)?;
        if unit == 0.0 || trace == 0.0 {
            return Ok(0.0);
        }
        let weights: Vec<f64> = weights.iter().map(|weight| weight / unit).collect();
        let mut space = Lanczos::new(self, [weights.clone()]);
        // The best `u` is `ridge (K + ridge)⁻¹ w`, for the ridge at which `Ku` meets both limits at once.
        let best = loop {
            let start = space.coordinates(&weights);
            let solve = |ridge: f64| {
                let part = space.solve(ridge, &start.iter().map(|weight| ridge * weight).collect::<Vec<_>>());
                (space.image(&part), part)
            };
            let ridge = search::bisect(1e16 * trace, 1e-16 * trace, |ridge| {
                let (image, part) = solve(ridge);
                // Allowing for the rounding of the form keeps the ridge above the noise in eigenvalues of 0.
                let form = dot(&part, &image).max(0.0) + f64::EPSILON * trace * dot(&part, &part);
                radius * size(&image) >= length * form.sqrt()
            });
            let (image, part) = solve(ridge);
            // The bound is off by about the square of what is left outside the space.
            if size(&image[part.len()..]) <= 1e-7 * ridge || !space.grow(self.rows()) {
                break space.vector(&part);
            }
        };
        let bound = |part: &[f64]| {
            let mut rest = weights.clone();
            add_scaled(&mut rest, -1.0, part);
            let form = dot(part, &self.times(part)).max(0.0) + self.form_rounding(part.iter().copied());
            radius * form.sqrt() + length * size(&rest)
        };
        Ok(unit * bound(&best).min(bound(&weights)).min(length))
    }
}
