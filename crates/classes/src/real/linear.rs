//! Linear functions whose coefficients lie in an l_p ball or an ellipsoid.

use std::iter::repeat_n;
use std::sync::OnceLock;

use fearless_simd::{Level, dispatch};
use rademacher_concentration::check;

use super::extent::{Extent, check_norms, conjugate, norm};
use super::kernel::four_rows;
use super::simd::{INNER, LANES, Lanes, add_scaled, dot, sign_strip, tile};
use super::{Gram, Kernel};
use crate::{
    Bracket, Class, Column, Finite, Points, Projection, Range, Result, Sample, SignBlock, Table, Values,
};

/// From this many rows on, the sums under signs are rounded, which is three times as fast.
const MANY_ROWS: usize = 1 << 12;

/// The functions `⟨v, x⟩ + b`, with `v` in an l_p ball or an ellipsoid and `|b|` at most a stated
/// offset, on inputs with a bound stated in advance.
///
/// The supremum is a dual norm of `X'w`, at a cost of n d for each draw.
///
/// ```
/// # use rademacher_classes::{Class, Points, real::Linear};
/// // An l1 ball of radius 2, on features from −1 to 1.
/// let lasso = Linear::ball(1.0, 2.0, 1.0)?;
/// let points = Points::new(2, vec![1.0, 0.5, 1.0, -1.0])?;
/// assert_eq!(lasso.project(&points)?.maximize(&[1.0, -1.0], None).upper, 3.0);
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Linear {
    p: f64,
    radius: f64,
    input_norm: f64,
    shape: Shape,
    extent: Extent,
}

#[derive(Clone, Debug, PartialEq)]
enum Shape {
    Ball,
    /// The semi-axes of the coefficients.
    Coefficients(Vec<f64>),
    /// The semi-axes of the inputs.
    Inputs(Vec<f64>),
}

fn largest_axis(axes: &[f64]) -> Result<f64> {
    check::non_empty("semi-axes", axes.len())?;
    axes.iter().try_fold(0.0, |largest, &axis| Ok(check::positive("a semi-axis", axis)?.max(largest)))
}

impl Linear {
    /// `‖v‖_p ≤ radius`, on inputs with `‖x‖_q ≤ input_norm`, where `1/p + 1/q = 1`.
    ///
    /// # Errors
    /// Unless `1 ≤ p ≤ ∞` and the other two are above 0.
    pub fn ball(p: f64, radius: f64, input_norm: f64) -> Result<Self> {
        if p != f64::INFINITY {
            check::parameter("p", p, p >= 1.0, "from 1 to infinity")?;
        }
        Self::new(p, radius, input_norm, Shape::Ball, 1.0)
    }

    /// `Σ (vⱼ / axesⱼ)² ≤ 1`, on inputs with `‖x‖₂ ≤ input_norm`.
    ///
    /// # Errors
    /// Unless there are semi-axes and every number is above 0.
    pub fn ellipsoid(axes: &[f64], input_norm: f64) -> Result<Self> {
        Self::new(2.0, 1.0, input_norm, Shape::Coefficients(axes.to_vec()), largest_axis(axes)?)
    }

    /// `‖v‖₂ ≤ radius`, on inputs with `Σ (xⱼ / axesⱼ)² ≤ 1`: the class of Mendelson (2002),
    /// section 6.1.
    ///
    /// # Errors
    /// Unless there are semi-axes and every number is above 0.
    pub fn on_ellipsoid(axes: &[f64], radius: f64) -> Result<Self> {
        Self::new(2.0, radius, 1.0, Shape::Inputs(axes.to_vec()), largest_axis(axes)?)
    }

    fn new(p: f64, radius: f64, input_norm: f64, shape: Shape, stretch: f64) -> Result<Self> {
        check::positive("the radius", radius)?;
        check::positive("the bound on the inputs", input_norm)?;
        Ok(Self { p, radius, input_norm, shape, extent: Extent::new(radius * input_norm * stretch, 0.0)? })
    }

    /// The class with any constant from `−offset` to `offset` added.
    ///
    /// # Errors
    /// Unless the offset is at least 0.
    pub fn with_offset(self, offset: f64) -> Result<Self> {
        Ok(Self { extent: Extent::new(self.extent.reach, offset)?, ..self })
    }

    fn axes(&self) -> Option<&[f64]> {
        match &self.shape {
            Shape::Ball => None,
            Shape::Coefficients(axes) | Shape::Inputs(axes) => Some(axes),
        }
    }
}

impl Class<Points> for Linear {
    fn values(&self) -> Values {
        self.extent.values()
    }

    fn project<'a>(&'a self, sample: &'a Points) -> Result<Box<dyn Projection + 'a>> {
        let (rows, features, q) = (sample.rows(), sample.features(), conjugate(self.p));
        check::length("features", self.axes().map_or(features, <[f64]>::len), features)?;
        let size = |point: &[f64]| match &self.shape {
            Shape::Inputs(axes) => norm(2.0, point.iter().zip(axes).map(|(value, axis)| value / axis)),
            _ => norm(q, point.iter().copied()),
        };
        check_norms(sample.iter().map(size), self.input_norm)?;
        let mut columns = vec![0.0; rows * features];
        for (row, point) in sample.iter().enumerate() {
            for (feature, value) in point.iter().enumerate() {
                let factor =
                    if let Shape::Coefficients(axes) = &self.shape { axes[feature] } else { self.radius };
                columns[feature * rows + row] = factor * value / self.extent.reach;
            }
        }
        let columns = Points::new(rows, columns)?;
        // The values are at most 1 but for rounding.
        let (column, range) = (|values: &[f64]| Column::new(values.to_vec()), Range::new(-2.0, 2.0)?);
        let table = (rows >= MANY_ROWS)
            .then(|| Table::new(columns.iter().map(column).collect(), range))
            .transpose()?;
        Ok(Box::new(OnSample {
            p: self.p,
            q,
            extent: self.extent,
            columns,
            table,
            largest_norm: OnceLock::new(),
        }))
    }

    fn fat_dimension(&self, scale: f64) -> Option<u64> {
        let hilbert = (self.p == 2.0).then(|| self.extent.hilbert_fat_dimension(scale)).flatten();
        let parameters = self.axes().map(|axes| axes.len() as u64 + u64::from(self.extent.offset > 0.0));
        hilbert.into_iter().chain(parameters).min()
    }
}

struct OnSample {
    p: f64,
    q: f64,
    extent: Extent,
    /// One row for each feature, scaled so that the class is `reach` times the unit l_p ball.
    columns: Points,
    /// The same values, if there are many rows.
    table: Option<Table>,
    largest_norm: OnceLock<f64>,
}

impl OnSample {
    /// Bounds the largest `‖Xv‖₂` over the unit ball. It is exact for p = 1 and p = 2.
    fn operator_norm(&self) -> f64 {
        let (rows, features) = (self.rows(), self.columns.rows());
        let lengths: Vec<f64> = self.columns.iter().map(|column| dot(column, column).sqrt()).collect();
        let by_columns = norm(self.q, lengths.iter().copied());
        if self.p == 1.0 {
            return by_columns;
        }
        let sizes: Vec<f64> = (0..rows).map(|row| norm(self.q, self.columns.feature(row))).collect();
        // X'X and XX' have the same largest eigenvalue, so take the smaller matrix.
        let gram = if features <= rows {
            Gram::new(Kernel::LINEAR, &self.columns)
        } else {
            Points::new(features, (0..rows).flat_map(|row| self.columns.feature(row)).collect())
                .and_then(|points| Gram::new(Kernel::LINEAR, &points))
        };
        let spectral = gram.map_or(f64::INFINITY, |gram| gram.largest_eigenvalue());
        // Below p = 2, the Riesz–Thorin theorem interpolates between the two exact cases.
        let share = 2.0 / self.p - 1.0;
        let by_spectrum = if share > 0.0 {
            norm(f64::INFINITY, lengths.iter().copied()).powf(share) * spectral.sqrt().powf(1.0 - share)
        } else {
            (spectral * (features as f64).powf(-share)).sqrt()
        };
        by_columns.min(by_spectrum).min(dot(&sizes, &sizes).sqrt())
    }
}

impl Projection for OnSample {
    fn rows(&self) -> usize {
        self.columns.features()
    }

    fn values(&self) -> Values {
        self.extent.values()
    }

    fn maximize(&self, weights: &[f64], witness: Option<&mut [f64]>) -> Bracket {
        let sums: Vec<f64> = self.columns.iter().map(|column| dot(column, weights)).collect();
        let total = weights.iter().sum();
        if let Some(witness) = witness {
            // Equality in Hoelder's inequality. At q = ∞ the power keeps only the largest sums.
            let largest = norm(f64::INFINITY, sums.iter().copied()).max(f64::MIN_POSITIVE);
            let direction = sums.iter().map(|sum| (sum.abs() / largest).powf(self.q - 1.0).copysign(*sum));
            let length = norm(self.p, direction.clone()).max(1.0);
            witness.fill(0.0);
            for (column, coefficient) in self.columns.iter().zip(direction) {
                add_scaled(witness, self.extent.reach * coefficient / length, column);
            }
            self.extent.add_offset(total, witness);
        }
        Bracket::exact(
            self.extent.reach * norm(self.q, sums.iter().copied()) + self.extent.offset_gain(total),
        )
    }

    fn maximize_signs(&self, signs: &SignBlock, out: &mut [Bracket]) {
        const BLOCK: usize = 1_024;
        let (rows, features) = (self.rows(), self.columns.rows());
        if let Some(table) = &self.table {
            let mut sums = vec![0.0; signs.draws() * features];
            let error = table.signed_sums(signs, &mut sums) * norm(self.q, repeat_n(1.0, features));
            for (draw, (out, sums)) in out.iter_mut().zip(sums.chunks_exact(features)).enumerate() {
                let (size, gain) =
                    (norm(self.q, sums.iter().copied()), self.extent.offset_gain(signs.total(draw)));
                *out = Bracket::around(self.extent.reach * size + gain, self.extent.reach * error);
            }
            return;
        }
        let padded = features.next_multiple_of(4);
        let mut sums = vec![[0.0; LANES]; signs.draws().div_ceil(LANES) * padded];
        let mut strip = vec![Lanes::default(); BLOCK];
        dispatch!(Level::new(), simd => {
            for top in (0..rows).step_by(BLOCK) {
                let bottom = rows.min(top + BLOCK);
                for (index, sums) in sums.chunks_exact_mut(padded).enumerate() {
                    sign_strip(signs, index * LANES, top..bottom, &mut strip);
                    for (group, sums) in sums.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                        let four = four_rows(self.columns.as_slice(), rows, 4 * group).map(|row| &row[top..]);
                        let products = tile::<_, INNER, 4>(simd, four, &strip[..bottom - top]);
                        for (sum, product) in sums.as_flattened_mut().iter_mut().zip(products.as_flattened()) {
                            *sum += product;
                        }
                    }
                }
            }
        });
        for (draw, out) in out.iter_mut().enumerate() {
            let sums = sums[draw / LANES * padded..][..features].iter().map(|lanes| lanes[draw % LANES]);
            let gain = self.extent.offset_gain(signs.total(draw));
            *out = Bracket::exact(self.extent.reach * norm(self.q, sums) + gain);
        }
    }

    fn largest_norm(&self) -> f64 {
        let unit = self.largest_norm.get_or_init(|| self.operator_norm() / (self.rows() as f64).sqrt());
        self.extent.reach * unit.min(1.0) + self.extent.offset
    }
}
