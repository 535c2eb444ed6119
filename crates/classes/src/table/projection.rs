//! A table as a finite class.

use rademacher_concentration::check;

use super::Table;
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
        if table.range != range
            || matches!(self.values, Values::Two(_)) && !table.columns.iter().all(two_valued)
        {
            return Err(Error::Unsupported {
                method: "a class of columns",
                needs: "a table with the values that it declares",
            });
        }
        Ok(Box::new(Declared { table, values: self.values }))
    }

    fn vc_dimension(&self) -> Option<u64> {
        matches!(self.values, Values::Two(_)).then(|| u64::from(self.count.ilog2()))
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

    fn largest_norm(&self) -> f64 {
        let magnitude = self.range.magnitude();
        let inverse = magnitude.recip() * (1.0 - f64::EPSILON);
        let squares = self.columns.iter().map(|column| column.sum(|value| (value * inverse).powi(2))).max();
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
}
