//! Patterns, and the empirical VC and fat-shattering dimensions, of a class on a sample.
//!
//! By the Sauer–Shelah lemma ([`ln_sauer_sum`](rademacher_classes::ln_sauer_sum)) each of the
//! number of patterns and the VC dimension bounds the other.

mod patterns;
mod search;
mod splits;

use rademacher_classes::Finite;
use rademacher_concentration::check;
use serde::Serialize;

pub use patterns::{expected_vc_entropy, list_patterns, patterns, vc_entropy};
use splits::Splits;

use crate::listed::Listed;
use crate::{Error, Result};

/// A work budget that takes some tenths of a second. Its unit is one operation on 64 members.
pub const DEFAULT_BUDGET: u64 = 1 << 30;

/// A shattered set, and how much larger one could be.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Dimension {
    /// Rows that are shattered, in increasing order.
    pub rows: Vec<usize>,
    /// For each of them, the level that members lie above or below.
    pub levels: Vec<f64>,
    /// No larger set is shattered.
    pub upper: usize,
}

impl Dimension {
    /// The size of the shattered set: the dimension is at least this.
    #[must_use]
    pub fn lower(&self) -> usize {
        self.rows.len()
    }

    /// The dimension, if the search settled it.
    #[must_use]
    pub fn exact(&self) -> Option<usize> {
        (self.lower() == self.upper).then_some(self.upper)
    }
}

/// The VC dimension of a two-valued class on its sample (Philips 2005, Definition 2.6). The search
/// stops after `budget` operations, with the bracket it has reached.
///
/// # Errors
/// Unless all values are 0 or 1, or all are ends of the range, or if the class is too large to list.
///
/// ```
/// # use rademacher_classes::{Range, Table};
/// # use rademacher_complexity::shattering::{DEFAULT_BUDGET, vc_dimension};
/// let rows = [[0.0, 0.0, 1.0, 1.0], [1.0, 1.0, 1.0, 0.0], [0.0, 1.0, 0.0, 1.0]];
/// let found = vc_dimension(&Table::from_rows(4, rows.as_flattened(), Range::UNIT)?, DEFAULT_BUDGET)?;
/// assert_eq!((found.exact(), found.rows), (Some(2), vec![0, 2]));
/// # Ok::<(), rademacher_complexity::Error>(())
/// ```
pub fn vc_dimension(class: &dyn Finite, budget: u64) -> Result<Dimension> {
    let listed = Listed::new(class)?;
    if listed.bits().is_some() {
        return Ok(dimension(&listed, 0.5, budget));
    }
    let range = class.values().range();
    let at_an_end = |value: f64| value == range.low() || value == range.high();
    if listed.columns.iter().all(|column| (0..listed.rows).all(|row| at_an_end(column.get(row)))) {
        return Ok(dimension(&listed, range.width() / 2.0, budget));
    }
    let needs = "a class with two values: for real values use the fat-shattering dimension";
    Err(Error::Unsupported { method: "the VC dimension", needs })
}

/// The fat-shattering dimension of a class on its sample, with a margin of `scale` on each side
/// of the levels (Philips 2005, Definition 2.13).
///
/// The search stops after `budget` operations, with the bracket it has reached. Where rows times
/// members times the useful levels of a row pass 2²⁶, it tries only some levels, and its upper
/// end then comes from counting alone.
///
/// # Errors
/// Unless `scale` is above 0, or if the class is too large to list.
///
/// ```
/// # use rademacher_classes::{Range, Table};
/// # use rademacher_complexity::shattering::{DEFAULT_BUDGET, fat_dimension};
/// let table = Table::from_rows(4, &[0.0, 0.25, 0.75, 1.0, 0.0, 0.5, 0.0, 0.5], Range::UNIT)?;
/// assert_eq!(fat_dimension(&table, 0.25, DEFAULT_BUDGET)?.levels, [0.5, 0.25]);
/// assert_eq!(fat_dimension(&table, 0.3, DEFAULT_BUDGET)?.exact(), Some(1));
/// # Ok::<(), rademacher_complexity::Error>(())
/// ```
pub fn fat_dimension(class: &dyn Finite, scale: f64, budget: u64) -> Result<Dimension> {
    check::positive("the scale", scale)?;
    let listed = Listed::new(class)?;
    Ok(dimension(&listed, scale / listed.unit, budget))
}

/// `scale` is in the unit of the columns.
fn dimension(listed: &Listed, scale: f64, budget: u64) -> Dimension {
    let splits = Splits::new(listed.rows, &listed.distinct(), 2.0 * scale);
    let (found, upper) = search::largest_shattered(&splits, budget);
    let mut witness: Vec<(usize, f64)> = found.into_iter().map(|split| splits.place(split)).collect();
    witness.sort_by_key(|&(row, _)| row);
    let (rows, levels) =
        witness.into_iter().map(|(row, level)| (row, listed.origin + listed.unit * level)).unzip();
    Dimension { rows, levels, upper }
}
