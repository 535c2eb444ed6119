//! A finite class given by its values: examples in rows, members in columns.

mod column;
mod kernel;
mod products;
mod projection;

use rademacher_concentration::check;
use rayon::prelude::*;

pub use column::Column;
pub(crate) use kernel::prefetch;
pub use projection::Columns;

use crate::sample::check_selection;
use crate::{Range, Result, Sample, Values};

/// The values of M functions on n examples, all within a range stated in advance.
///
/// A table is a [`Sample`] for the class [`Columns`], and it is its own [`Projection`](crate::Projection).
///
/// ```
/// # use rademacher_classes::{Projection, Range, Table};
/// let table = Table::from_rows(2, &[0.0, 0.5, 1.0, 0.25], Range::UNIT)?;
/// assert_eq!(table.maximize(&[1.0, -1.0], None).upper, 0.25);
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Table {
    rows: usize,
    columns: Vec<Column>,
    range: Range,
    kernel: kernel::Kernel,
}

impl Table {
    /// A table of the given columns, which are not copied.
    ///
    /// # Errors
    /// If there are no rows or no columns, the lengths differ, or a value is outside `range`.
    pub fn new(columns: Vec<Column>, range: Range) -> Result<Self> {
        check::non_empty("columns", columns.len())?;
        let rows = columns[0].rows();
        check::non_empty("rows", rows)?;
        let first_error = columns.par_iter().with_min_len(items_per_task(rows)).enumerate().find_map_first(
            |(index, column)| {
                check::length("rows in a column", rows, column.rows())
                    .and_then(|()| column.check(index, range))
                    .err()
            },
        );
        let kernel = kernel::Kernel::new(columns.len());
        first_error.map_or(Ok(Self { rows, columns, range, kernel }), Err)
    }

    /// A table with `columns` columns, from its `values` one row after another.
    ///
    /// # Errors
    /// If there are no rows or no columns, the last row is short, or a value is outside `range`.
    pub fn from_rows(columns: usize, values: &[f64], range: Range) -> Result<Self> {
        check::non_empty("columns", columns)?;
        check::length("values", values.len().next_multiple_of(columns), values.len())?;
        let column = |index| Column::new(values.chunks_exact(columns).map(|row| row[index]).collect());
        Self::new((0..columns).into_par_iter().map(column).collect(), range)
    }

    /// The number of rows.
    #[must_use]
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The columns.
    #[must_use]
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    /// The table with `map` applied to every value, in place, and a new range.
    ///
    /// # Errors
    /// If a new value is outside `range`.
    pub fn map(self, range: Range, map: impl Fn(f64) -> f64 + Sync) -> Result<Self> {
        Self::new(self.columns.into_par_iter().map(|column| column.map(&map)).collect(), range)
    }

    /// The range stated for the values.
    #[must_use]
    pub fn range(&self) -> Range {
        self.range
    }

    /// The mean of every column. They are summed exactly, so the order of the rows does not matter.
    ///
    /// ```
    /// # use rademacher_classes::{Range, Table};
    /// assert_eq!(Table::from_rows(2, &[0.3, 1e-9], Range::UNIT)?.means(), [0.3, 1e-9]);
    /// # Ok::<(), rademacher_classes::Error>(())
    /// ```
    #[must_use]
    pub fn means(&self) -> Vec<f64> {
        self.columns.par_iter().map(|column| column.mean(self.range)).collect()
    }

    /// What is known of the values in advance: the range. That this sample holds only 0 and 1
    /// does not show that the next row will.
    fn declared_values(&self) -> Values {
        Values::Within(self.range)
    }
}

/// How many items of this many cells are worth handing to another thread.
fn items_per_task(cells: usize) -> usize {
    (1 << 18) / cells + 1
}

impl Sample for Table {
    fn rows(&self) -> usize {
        self.rows
    }

    fn select(&self, rows: &[usize]) -> Result<Self> {
        check_selection(rows, self.rows)?;
        Self::new(self.columns.par_iter().map(|column| column.select(rows)).collect(), self.range)
    }
}
