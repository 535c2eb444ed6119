//! The members of a finite class as columns, packed as bits where they take two values.

use std::borrow::Cow;

use rademacher_classes::{Column, Finite, Range, Values};
use rademacher_concentration::check;
use rayon::prelude::*;

use crate::Result;

/// The most real values that are written out from a class that is not stored as a table.
pub(crate) const MAX_VALUES: u64 = 1 << 28;

/// The same limit for a two-valued class, whose values are kept as bits.
const MAX_BITS: u64 = 1 << 32;

/// Members that equal `origin` plus `unit` times their column.
pub(crate) struct Listed<'a> {
    pub(crate) rows: usize,
    pub(crate) columns: Cow<'a, [Column]>,
    pub(crate) origin: f64,
    pub(crate) unit: f64,
}

impl<'a> Listed<'a> {
    pub(crate) fn new(class: &'a dyn Finite) -> Result<Self> {
        let (rows, members) = (class.rows(), class.members());
        let size = check::non_empty("rows", rows)?.saturating_mul(check::non_empty("members", members)?);
        if let Some(table) = class.as_table() {
            return Ok(Self { rows, columns: table.columns().into(), origin: 0.0, unit: 1.0 });
        }
        let two = match class.values() {
            Values::Two(range) => Some(range),
            Values::Within(_) => None,
        };
        check::at_most("values to list", size.get(), if two.is_some() { MAX_BITS } else { MAX_VALUES })?;
        let column = |index| {
            let column = member(class, index);
            match two {
                Some(range) if range != Range::UNIT => {
                    Column::new((0..rows).map(|row| f64::from(column.get(row) == range.high())).collect())
                }
                _ => column,
            }
        };
        let columns = (0..members).into_par_iter().map(column).collect();
        let span = two.unwrap_or(Range::UNIT);
        Ok(Self { rows, columns: Cow::Owned(columns), origin: span.low(), unit: span.width() })
    }

    /// The words of every column, if all are packed.
    pub(crate) fn bits(&self) -> Option<Vec<&[u64]>> {
        self.columns.iter().map(Column::bits).collect()
    }

    /// One column for each distinct member.
    pub(crate) fn distinct(&self) -> Vec<&Column> {
        let order = |left: &&Column, right: &&Column| match (left.reals(), right.reals()) {
            (Some(left), Some(right)) => left.partial_cmp(right).unwrap_or(std::cmp::Ordering::Equal),
            _ => left.bits().cmp(&right.bits()),
        };
        let mut columns: Vec<&Column> = self.columns.iter().collect();
        columns.par_sort_by(order);
        columns.dedup();
        columns
    }
}

pub(crate) fn member(class: &dyn Finite, index: usize) -> Column {
    let mut values = vec![0.0; class.rows()];
    class.member(index, &mut values);
    Column::new(values)
}
