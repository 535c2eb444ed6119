//! Positive semi-definite kernels, and their evaluation in bulk.

use std::fmt;

use fearless_simd::{Level, Simd, dispatch};
use rademacher_concentration::check;
use serde::Serialize;

use super::simd::{ABSOLUTE, INNER, LANES, Lanes, SQUARED, decay, dot, tile};
use crate::{Points, Result};

/// A positive semi-definite kernel on points with any number of features.
///
/// Distances are summed from differences of coordinates, so the Gaussian and Laplacian kernels
/// lose no accuracy on points far from the origin.
///
/// ```
/// # use rademacher_classes::real::Kernel;
/// let kernel = Kernel::gaussian(2.0)?.with_bias(1.0)?;
/// assert_eq!(kernel.to_string(), "Gaussian kernel of bandwidth 2 plus 1");
/// assert_eq!(kernel.largest_diagonal(f64::INFINITY), 2.0);
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Kernel {
    shape: Shape,
    bias: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
enum Shape {
    Linear,
    Polynomial { degree: u32, constant: f64 },
    Gaussian { bandwidth: f64 },
    Laplacian { bandwidth: f64 },
}

fn check_bandwidth(bandwidth: f64) -> Result<f64> {
    let holds = (1e-150..=1e150).contains(&bandwidth);
    check::parameter("the bandwidth", bandwidth, holds, "between 1e-150 and 1e150")
}

impl Kernel {
    /// `⟨x, y⟩`.
    pub const LINEAR: Self = Self { shape: Shape::Linear, bias: 0.0 };

    /// `(⟨x, y⟩ + constant)^degree`.
    ///
    /// # Errors
    /// Unless the degree is from 1 to 64 and the constant is at least 0.
    pub fn polynomial(degree: u32, constant: f64) -> Result<Self> {
        check::parameter("the degree", degree.into(), (1..=64).contains(&degree), "from 1 to 64")?;
        check::non_negative("the constant of the kernel", constant)?;
        Ok(Self { shape: Shape::Polynomial { degree, constant }, bias: 0.0 })
    }

    /// `exp(−‖x − y‖₂² / (2 bandwidth²))`.
    ///
    /// # Errors
    /// Unless the bandwidth is between 1e-150 and 1e150.
    pub fn gaussian(bandwidth: f64) -> Result<Self> {
        Ok(Self { shape: Shape::Gaussian { bandwidth: check_bandwidth(bandwidth)? }, bias: 0.0 })
    }

    /// `exp(−‖x − y‖₁ / bandwidth)`.
    ///
    /// # Errors
    /// Unless the bandwidth is between 1e-150 and 1e150.
    pub fn laplacian(bandwidth: f64) -> Result<Self> {
        Ok(Self { shape: Shape::Laplacian { bandwidth: check_bandwidth(bandwidth)? }, bias: 0.0 })
    }

    /// The kernel plus the constant `bias`. Its functions gain an offset `b`, at a cost of
    /// `b² / bias` in squared norm.
    ///
    /// # Errors
    /// Unless the bias is from 0 to 1e100.
    pub fn with_bias(self, bias: f64) -> Result<Self> {
        check::parameter("the bias", bias, (0.0..=1e100).contains(&bias), "from 0 to 1e100")?;
        Ok(Self { bias, ..self })
    }

    /// The largest `k(x, x)` over points of Euclidean norm at most `input_norm`, which may be
    /// infinite for the Gaussian and Laplacian kernels.
    #[must_use]
    pub fn largest_diagonal(self, input_norm: f64) -> f64 {
        self.at_squared_norm(input_norm * input_norm)
    }

    fn at_squared_norm(self, squared: f64) -> f64 {
        self.bias
            + match self.shape {
                Shape::Linear => squared,
                Shape::Polynomial { degree, constant } => (squared + constant).powi(degree as i32),
                Shape::Gaussian { .. } | Shape::Laplacian { .. } => 1.0,
            }
    }

    /// Whether the kernel depends on `x − y` alone. Such kernels are never negative.
    pub(super) fn is_radial(self) -> bool {
        matches!(self.shape, Shape::Gaussian { .. } | Shape::Laplacian { .. })
    }

    /// `k(x, x)` at every point, checked so that no value of the kernel, or its square, overflows.
    pub(super) fn diagonal(self, points: &Points) -> Result<Vec<f64>> {
        if self.is_radial() {
            return Ok(vec![self.at_squared_norm(0.0); points.iter().len()]);
        }
        let checked = |point| {
            let value = self.at_squared_norm(dot(point, point));
            check::parameter(
                "the kernel at a point",
                value,
                value <= 1e140,
                "at most 1e140: scale the features",
            )
        };
        points.iter().map(checked).collect()
    }

    /// The kernel between `point` and each of `others`, with their padding.
    pub(super) fn row(self, point: &[f64], others: &Strips) -> Vec<f64> {
        let mut row = vec![0.0; others.padded()];
        self.fill([point], others, &mut row);
        row
    }

    /// Writes the kernel between each of `rows` and the first of `others`, row after row. Each row
    /// of `out` has a multiple of [`LANES`] entries. The bits of an entry depend on its pair alone.
    pub(super) fn fill<const ROWS: usize>(self, rows: [&[f64]; ROWS], others: &Strips, out: &mut [f64]) {
        dispatch!(Level::new(), simd => {
            match self.shape {
                Shape::Linear => pair::<_, INNER, ROWS>(simd, rows, others, out),
                Shape::Polynomial { degree, constant } => {
                    pair::<_, INNER, ROWS>(simd, rows, others, out);
                    raise(constant, degree, out);
                }
                Shape::Gaussian { bandwidth } => {
                    pair::<_, SQUARED, ROWS>(simd, rows, others, out);
                    decay(simd, 0.5 / (bandwidth * bandwidth), out);
                }
                Shape::Laplacian { bandwidth } => {
                    pair::<_, ABSOLUTE, ROWS>(simd, rows, others, out);
                    decay(simd, 1.0 / bandwidth, out);
                }
            }
            if self.bias > 0.0 {
                for value in out {
                    *value += self.bias;
                }
            }
        });
    }
}

#[inline(always)]
fn pair<S: Simd, const PAIRING: u8, const ROWS: usize>(
    simd: S,
    rows: [&[f64]; ROWS],
    others: &Strips,
    out: &mut [f64],
) {
    let out = out.as_chunks_mut::<LANES>().0;
    let strips = out.len() / ROWS;
    for (index, strip) in others.lanes.chunks_exact(others.features).take(strips).enumerate() {
        let values = tile::<S, PAIRING, ROWS>(simd, rows, strip);
        for row in 0..ROWS {
            out[row * strips + index] = values[row];
        }
    }
}

#[inline(always)]
fn raise(constant: f64, degree: u32, values: &mut [f64]) {
    for lanes in values.as_chunks_mut::<LANES>().0 {
        let base = *lanes;
        *lanes = [1.0; LANES];
        for _ in 0..degree {
            for lane in 0..LANES {
                lanes[lane] *= base[lane] + constant;
            }
        }
    }
}

impl fmt::Display for Kernel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.shape {
            Shape::Linear => write!(f, "linear kernel"),
            Shape::Polynomial { degree, constant } => {
                write!(f, "polynomial kernel of degree {degree} and constant {constant}")
            }
            Shape::Gaussian { bandwidth } => write!(f, "Gaussian kernel of bandwidth {bandwidth}"),
            Shape::Laplacian { bandwidth } => write!(f, "Laplacian kernel of bandwidth {bandwidth}"),
        }?;
        if self.bias > 0.0 { write!(f, " plus {}", self.bias) } else { Ok(()) }
    }
}

/// Points laid out [`LANES`] at a time, padded with points at the origin.
#[derive(Debug, PartialEq)]
pub(super) struct Strips {
    features: usize,
    lanes: Vec<Lanes>,
}

impl Strips {
    pub(super) fn new(points: &Points) -> Self {
        let features = points.features();
        let mut lanes = vec![Lanes::default(); points.iter().len().div_ceil(LANES) * features];
        for (row, point) in points.iter().enumerate() {
            for (lanes, &value) in lanes[row / LANES * features..].iter_mut().zip(point) {
                lanes.0[row % LANES] = value;
            }
        }
        Self { features, lanes }
    }

    pub(super) fn features(&self) -> usize {
        self.features
    }

    /// The number of points, with the padding.
    pub(super) fn padded(&self) -> usize {
        self.lanes.len() / self.features * LANES
    }
}

/// Four consecutive rows of `values`, from row `first` on. The last row stands in for any past it.
#[inline(always)]
pub(super) fn four_rows<T>(values: &[T], width: usize, first: usize) -> [&[T]; 4] {
    std::array::from_fn(|row| &values[((first + row) * width).min(values.len() - width)..][..width])
}
