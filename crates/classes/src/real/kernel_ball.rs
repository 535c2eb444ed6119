//! Balls of a reproducing kernel Hilbert space.

use std::iter::repeat;
use std::sync::OnceLock;

use rademacher_concentration::check;

use super::extent::{Extent, check_norms, norm};
use super::simd::dot;
use super::{Gram, Kernel, Spectrum};
use crate::{Bracket, Class, Points, Projection, Result, SignBlock, Values};

/// The functions `g + b`, where `g` has norm at most `radius` in the Hilbert space of a kernel and
/// `|b|` is at most a stated offset.
///
/// The supremum is `radius · sqrt(w'Kw) + offset · |Σ w|`, at a cost of n² for each draw. A sample
/// has at most [`Gram::MAX_ROWS`] rows. For the linear kernel, [`Linear`](super::Linear) is faster.
///
/// ```
/// # use rademacher_classes::{Class, Points, real::{Kernel, KernelBall}};
/// let class = KernelBall::new(Kernel::gaussian(1.0)?, 2.0)?.with_offset(0.5)?;
/// let far_apart = Points::line(vec![0.0, 100.0])?;
/// assert_eq!(class.project(&far_apart)?.maximize(&[3.0, 4.0], None).upper, 2.0 * 5.0 + 0.5 * 7.0);
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct KernelBall {
    kernel: Kernel,
    radius: f64,
    input_norm: f64,
    extent: Extent,
}

impl KernelBall {
    /// The ball of a Gaussian or Laplacian kernel, on any points.
    ///
    /// # Errors
    /// Unless the radius is above 0. Other kernels need [`on_inputs`](Self::on_inputs).
    pub fn new(kernel: Kernel, radius: f64) -> Result<Self> {
        if !kernel.is_radial() {
            return Err(crate::Error::Unsupported {
                method: "a ball of a linear or polynomial kernel",
                needs: "a bound on the norm of its inputs: use KernelBall::on_inputs",
            });
        }
        Self::on_inputs(kernel, radius, f64::MAX)
    }

    /// The ball of any kernel, on points of Euclidean norm at most `input_norm`.
    ///
    /// # Errors
    /// Unless both numbers are above 0 and the values of the functions stay below 1e100.
    pub fn on_inputs(kernel: Kernel, radius: f64, input_norm: f64) -> Result<Self> {
        check::positive("the radius", radius)?;
        check::positive("the bound on the inputs", input_norm)?;
        let extent = Extent::new(radius * kernel.largest_diagonal(input_norm).sqrt(), 0.0)?;
        Ok(Self { kernel, radius, input_norm, extent })
    }

    /// The class with any constant from `−offset` to `offset` added.
    ///
    /// # Errors
    /// Unless the offset is at least 0.
    pub fn with_offset(self, offset: f64) -> Result<Self> {
        Ok(Self { extent: Extent::new(self.extent.reach, offset)?, ..self })
    }

    /// The kernel.
    #[must_use]
    pub fn kernel(self) -> Kernel {
        self.kernel
    }

    /// The largest norm of `g`.
    #[must_use]
    pub fn radius(self) -> f64 {
        self.radius
    }

    /// The largest `|b|`.
    #[must_use]
    pub fn offset(self) -> f64 {
        self.extent.offset
    }

    /// Up to `count` leading eigenvalues of the Gram matrix, which is not formed: they take 16 n `count`
    /// bytes, and time of order n `count`².
    ///
    /// # Errors
    /// If a point is past the bound on the inputs, the kernel overflows, `count` is 0, or the eigenvalues
    /// number over [`Gram::MAX_SPECTRUM_ROWS`] or over 8e7 / n.
    pub fn spectrum(self, points: &Points, count: usize) -> Result<Spectrum> {
        Spectrum::new(self.kernel, self.accepted(points)?, count)
    }

    pub(super) fn gram(self, points: &Points) -> Result<Gram> {
        Gram::new(self.kernel, self.accepted(points)?)
    }

    fn accepted(self, points: &Points) -> Result<&Points> {
        check_norms(points.iter().map(|point| norm(2.0, point.iter().copied())), self.input_norm)
            .map(|()| points)
    }
}

impl Class<Points> for KernelBall {
    fn values(&self) -> Values {
        self.extent.values()
    }

    fn project<'a>(&'a self, sample: &'a Points) -> Result<Box<dyn Projection + 'a>> {
        Ok(Box::new(OnSample { ball: self, gram: self.gram(sample)?, largest_eigenvalue: OnceLock::new() }))
    }

    fn fat_dimension(&self, scale: f64) -> Option<u64> {
        self.extent.hilbert_fat_dimension(scale)
    }
}

struct OnSample<'a> {
    ball: &'a KernelBall,
    gram: Gram,
    largest_eigenvalue: OnceLock<f64>,
}

impl OnSample<'_> {
    /// The supremum from `w'Kw`, and the multiple of `Kw` that attains its lower end. A square root
    /// magnifies the rounding of a form that nearly cancels, so the bracket then has some width.
    fn supremum(&self, form: f64, rounding: f64, unit: f64, total: f64) -> (Bracket, f64) {
        let (form, radius, gain) = (form.max(0.0), self.ball.radius, self.ball.extent.offset_gain(total));
        if form > 1e6 * rounding {
            return (Bracket::exact(unit * radius * form.sqrt() + gain), radius / form.sqrt());
        }
        let length = (form + rounding).sqrt();
        let factor = if form > rounding { radius / length } else { 0.0 };
        (Bracket { lower: unit * factor * form + gain, upper: unit * radius * length + gain }, factor)
    }
}

impl Projection for OnSample<'_> {
    fn rows(&self) -> usize {
        self.gram.rows()
    }

    fn values(&self) -> Values {
        self.ball.values()
    }

    fn maximize(&self, weights: &[f64], witness: Option<&mut [f64]>) -> Bracket {
        let total = weights.iter().sum();
        let unit = norm(f64::INFINITY, weights.iter().copied()).max(f64::MIN_POSITIVE);
        let weights: Vec<f64> = weights.iter().map(|weight| weight / unit).collect();
        let image = self.gram.times(&weights);
        let (bracket, factor) =
            self.supremum(dot(&weights, &image), self.gram.form_rounding(weights), unit, total);
        if let Some(witness) = witness {
            witness.iter_mut().zip(image).for_each(|(out, value)| *out = factor * value);
            self.ball.extent.add_offset(total, witness);
        }
        bracket
    }

    fn maximize_signs(&self, signs: &SignBlock, out: &mut [Bracket]) {
        let rounding = self.gram.form_rounding(repeat(1.0));
        for (draw, (out, form)) in out.iter_mut().zip(self.gram.signed_forms(signs)).enumerate() {
            *out = self.supremum(form, rounding, 1.0, signs.total(draw)).0;
        }
    }

    fn largest_norm(&self) -> f64 {
        let eigenvalue = self.largest_eigenvalue.get_or_init(|| self.gram.largest_eigenvalue());
        let Extent { reach, offset, .. } = self.ball.extent;
        reach.min(self.ball.radius * (eigenvalue / self.rows() as f64).sqrt()) + offset
    }
}
