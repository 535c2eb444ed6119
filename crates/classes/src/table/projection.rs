//! A table as a finite class.

use fearless_simd::{Level, dispatch};
use nalgebra::{DMatrix, DMatrixView};
use rademacher_concentration::check;
use rayon::prelude::*;

use super::Table;
use super::kernel::Kernel;
use crate::{Bracket, Class, Error, Finite, Projection, Result, SignBlock, Values};

/// The class of the M coordinate maps, whose sample is a [`Table`] with M columns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Columns {
    count: usize,
    values: Values,
}

impl Columns {
    /// The class of `count` columns that take these values.
    ///
    /// # Errors
    /// [`Error::Empty`] if `count` is 0.
    pub fn new(count: usize, values: Values) -> Result<Self> {
        check::non_empty("columns", count)?;
        Ok(Self { count, values })
    }

    /// The class with the number of columns and the range of `table`.
    #[must_use]
    pub fn of(table: &Table) -> Self {
        Self { count: table.columns.len(), values: table.declared_values() }
    }
}

impl Class<Table> for Columns {
    fn values(&self) -> Values {
        self.values
    }

    fn project<'a>(&'a self, table: &'a Table) -> Result<Box<dyn Projection + 'a>> {
        check::length("columns", self.count, table.columns.len())?;
        let range = self.values.range();
        let at_an_end = |value: f64| value == range.low() || value == range.high();
        let two_valued = |column: &super::Column| {
            self.values == Values::BINARY && column.bits().is_some()
                || (0..table.rows).all(|row| at_an_end(column.get(row)))
        };
        if table.range != range || self.values.are_two() && !table.columns.iter().all(two_valued) {
            return Err(Error::Unsupported {
                method: "a class of columns",
                needs: "a table with the values that it declares",
            });
        }
        Ok(Box::new(Declared { table, values: self.values }))
    }

    fn vc_dimension(&self) -> Option<u64> {
        self.values.are_two().then(|| u64::from(self.count.ilog2()))
    }

    fn ln_growth(&self, _n: u64) -> Option<f64> {
        Some(libm::log(self.count as f64) * (1.0 + 2.0 * f64::EPSILON))
    }

    fn fat_dimension(&self, _scale: f64) -> Option<u64> {
        Some(u64::from(self.count.ilog2()))
    }

    fn entropy(&self, _scale: f64) -> Option<f64> {
        self.ln_growth(1)
    }
}

/// A table with the values that its class declares, which may be fewer than its range allows.
struct Declared<'a> {
    table: &'a Table,
    values: Values,
}

impl Projection for Declared<'_> {
    fn rows(&self) -> usize {
        self.table.rows
    }

    fn values(&self) -> Values {
        self.values
    }

    fn maximize(&self, weights: &[f64], witness: Option<&mut [f64]>) -> Bracket {
        self.table.maximize(weights, witness)
    }

    fn maximize_each(&self, weights: &[f64], out: &mut [Bracket]) {
        self.table.maximize_each(weights, out);
    }

    fn maximize_signs(&self, signs: &SignBlock, out: &mut [Bracket]) {
        self.table.maximize_signs(signs, out);
    }

    fn largest_norm(&self) -> f64 {
        self.table.largest_norm()
    }

    fn as_finite(&self) -> Option<&dyn Finite> {
        Some(self.table)
    }
}

impl Table {
    /// [`maximize_signs`](Projection::maximize_signs) over some of the columns, for each of the
    /// `blocks` in turn. Panics if one of the `members` is not a column.
    #[must_use]
    pub fn maximize_signs_among(&self, members: &[usize], blocks: &[SignBlock]) -> Vec<Bracket> {
        let columns: Vec<_> = members.iter().map(|&member| &self.columns[member]).collect();
        let (kernel, mut out) = (Kernel::new(columns.len()), Vec::new());
        for signs in blocks {
            let first = out.len();
            out.resize(first + signs.draws(), Bracket::default());
            kernel.maximize(Level::new(), &columns, signs, &mut out[first..]);
        }
        out
    }

    /// Whether the kernel would round, and the table is so small that plain sums cost nothing.
    fn is_tiny(&self) -> bool {
        self.rows * self.columns.len() <= 1 << 10 && self.columns.iter().any(|column| column.bits().is_none())
    }

    /// Hands `take` the sums of one stretch of columns after another, under weight vectors given
    /// one after another: the number of the first column, and a column of sums for each vector.
    fn weighted_sums(&self, weights: &[f64], mut take: impl FnMut(usize, &DMatrix<f64>)) {
        const BLOCK: usize = 256;
        let weights = DMatrixView::from_slice(weights, self.rows, weights.len() / self.rows);
        let mut block = vec![0.0; BLOCK.min(self.rows) * BLOCK.min(self.columns.len())];
        for (stretch, columns) in self.columns.chunks(BLOCK).enumerate() {
            let mut sums = DMatrix::zeros(columns.len(), weights.ncols());
            for first in (0..self.rows).step_by(BLOCK) {
                let rows = BLOCK.min(self.rows - first);
                dispatch!(Level::new(), _ => for (column, out) in columns.iter().zip(block.chunks_exact_mut(rows)) {
                    column.read(first, out, |value| value);
                });
                if weights.ncols() > 5 && rows > 5 && columns.len() > 5 {
                    let transposed =
                        DMatrixView::from_slice_with_strides(&block, columns.len(), rows, rows, 1);
                    sums.gemm(1.0, &transposed, &weights.rows(first, rows), 1.0);
                } else {
                    // Too thin for the blocked product: dot products are quicker.
                    sums.gemm_tr(
                        1.0,
                        &DMatrixView::from_slice(&block, rows, columns.len()),
                        &weights.rows(first, rows),
                        1.0,
                    );
                }
            }
            take(stretch * BLOCK, &sums);
        }
    }
}

impl Projection for Table {
    fn rows(&self) -> usize {
        self.rows
    }

    fn values(&self) -> Values {
        self.declared_values()
    }

    fn maximize(&self, weights: &[f64], witness: Option<&mut [f64]>) -> Bracket {
        let mut sums = vec![0.0; self.columns.len()];
        self.sums(weights, &mut sums);
        let best = (1..sums.len()).fold(0, |best, index| if sums[index] > sums[best] { index } else { best });
        if let Some(witness) = witness {
            self.member(best, witness);
        }
        Bracket::exact(sums[best])
    }

    fn maximize_each(&self, weights: &[f64], out: &mut [Bracket]) {
        if self.rows >= 1 << 10 && self.columns.len() >= 48 && out.len() >= 16 {
            return self.maximize_roughly(weights, out);
        }
        out.fill(Bracket::exact(f64::NEG_INFINITY));
        self.weighted_sums(weights, |_, sums| {
            for (out, sums) in out.iter_mut().zip(sums.column_iter()) {
                *out = Bracket::exact(out.upper.max(sums.max()));
            }
        });
    }

    fn maximize_signs(&self, signs: &SignBlock, out: &mut [Bracket]) {
        if self.is_tiny() {
            self.maximize_each(&signs.weights(0..signs.draws()), out);
        } else {
            self.kernel.maximize(Level::new(), &self.columns, signs, out);
        }
    }

    fn largest_norm(&self) -> f64 {
        let magnitude = self.range.magnitude();
        let inverse = magnitude.recip() * (1.0 - f64::EPSILON);
        let squares =
            self.columns.par_iter().map(|column| column.sum(|value| (value * inverse).powi(2))).max();
        let mean_square = squares.unwrap_or_default().get() / self.rows as f64;
        (magnitude * (mean_square + 16.0 * f64::EPSILON).sqrt()).min(magnitude)
    }

    fn as_finite(&self) -> Option<&dyn Finite> {
        Some(self)
    }
}

impl Finite for Table {
    fn members(&self) -> usize {
        self.columns.len()
    }

    fn member(&self, index: usize, out: &mut [f64]) {
        self.columns[index].read(0, out, |value| value);
    }

    fn as_table(&self) -> Option<&Table> {
        Some(self)
    }

    fn sums(&self, weights: &[f64], out: &mut [f64]) {
        self.weighted_sums(weights, |first, sums| {
            for (out, sums) in out.chunks_exact_mut(self.columns.len()).zip(sums.column_iter()) {
                out[first..][..sums.len()].copy_from_slice(sums.as_slice());
            }
        });
    }

    fn signed_sums(&self, signs: &SignBlock, out: &mut [f64]) -> f64 {
        if self.is_tiny() {
            self.sums(&signs.weights(0..signs.draws()), out);
            return 0.0;
        }
        self.kernel.sums(Level::new(), &self.columns, signs, out)
    }
}
