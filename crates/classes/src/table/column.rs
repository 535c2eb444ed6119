//! One column of a table, packed as bits if it holds only 0 and 1.

use fearless_simd::{Level, dispatch, f64x8, prelude::*};
use rademacher_concentration::{check, grid};

use crate::signs::unpack;
use crate::{Error, Range, Result};

/// The values of one function on every example: one bit each if all are 0 or 1, else one `f64`.
#[derive(Clone, Debug, PartialEq)]
pub struct Column(Storage);

#[derive(Clone, Debug, PartialEq)]
enum Storage {
    Bits { rows: usize, words: Vec<u64> },
    Reals(Vec<f64>),
}

impl Column {
    /// A column of these values, packed if it can be.
    #[must_use]
    pub fn new(values: Vec<f64>) -> Self {
        if values.iter().all(|&value| value == 0.0 || value == 1.0) {
            Self::pack(&values, |value| value == 1.0)
        } else {
            Self(Storage::Reals(values))
        }
    }

    /// A column of `rows` zeros and ones, where row `i` is bit `i % 64` of word `i / 64`.
    ///
    /// # Errors
    /// [`Error::Length`] unless there are just enough words.
    pub fn from_bits(rows: usize, words: Vec<u64>) -> Result<Self> {
        check::length("words of bits", rows.div_ceil(64), words.len())?;
        Ok(Self::masked(rows, words))
    }

    fn masked(rows: usize, mut words: Vec<u64>) -> Self {
        if let Some(last) = words.last_mut() {
            *last &= u64::MAX >> (rows.next_multiple_of(64) - rows);
        }
        Self(Storage::Bits { rows, words })
    }

    fn pack<T: Copy>(items: &[T], is_one: impl Fn(T) -> bool) -> Self {
        let word =
            |items: &[T]| items.iter().rev().fold(0, |word, &item| word << 1 | u64::from(is_one(item)));
        Self(Storage::Bits { rows: items.len(), words: items.chunks(64).map(word).collect() })
    }

    /// The number of values.
    #[must_use]
    pub fn rows(&self) -> usize {
        match &self.0 {
            Storage::Bits { rows, .. } => *rows,
            Storage::Reals(values) => values.len(),
        }
    }

    /// The packed words of a 0/1 column. Bits past the last row are clear.
    #[must_use]
    #[inline]
    pub fn bits(&self) -> Option<&[u64]> {
        match &self.0 {
            Storage::Bits { words, .. } => Some(words),
            Storage::Reals(_) => None,
        }
    }

    /// The values of a column that is not packed.
    #[must_use]
    #[inline]
    pub fn reals(&self) -> Option<&[f64]> {
        match &self.0 {
            Storage::Bits { .. } => None,
            Storage::Reals(values) => Some(values),
        }
    }

    /// One value. Panics if there is no such row.
    #[must_use]
    #[inline]
    pub fn get(&self, row: usize) -> f64 {
        match &self.0 {
            Storage::Bits { rows, words } => {
                assert!(row < *rows, "row {row} of {rows}");
                (words[row / 64] >> (row % 64) & 1) as f64
            }
            Storage::Reals(values) => values[row],
        }
    }

    /// Fills `out` with `map` of the values from row `first` on. Panics unless `first` is a
    /// multiple of 64 and those rows exist.
    #[inline(always)]
    pub fn read(&self, first: usize, out: &mut [f64], map: impl Fn(f64) -> f64) {
        assert!(first.is_multiple_of(64) && first + out.len() <= self.rows());
        match &self.0 {
            Storage::Bits { words, .. } => unpack(&words[first / 64..], [map(0.0), map(1.0)], out),
            Storage::Reals(values) => {
                out.iter_mut().zip(&values[first..]).for_each(|(out, &value)| *out = map(value))
            }
        }
    }

    /// The number of rows where this column and `other` are both 1, if both are packed.
    /// With itself, that is its number of ones.
    #[must_use]
    pub fn common_ones(&self, other: &Self) -> Option<u64> {
        let (left, right) = (self.bits()?, other.bits()?);
        Some(dispatch!(Level::new(), _ => {
            let mut count = 0_u64;
            for (left, right) in left.iter().zip(right) {
                count = count.wrapping_add(u64::from((left & right).count_ones()));
            }
            count
        }))
    }

    /// The exact sum of `term(value)`, each between −1 and 1 and rounded to the [`grid`].
    #[must_use]
    pub fn sum(&self, term: impl Fn(f64) -> f64) -> grid::Sum {
        let mut sum = grid::Sum::default();
        if let Some(ones) = self.common_ones(self) {
            sum.add_repeated(term(1.0), ones);
            sum.add_repeated(term(0.0), self.rows() as u64 - ones);
        } else if let Some(values) = self.reals() {
            dispatch!(Level::new(), _ => sum.add(values, &term));
        }
        sum
    }

    /// The least and the greatest value. A packed or an empty column gives 0 and 1.
    ///
    /// ```
    /// # use rademacher_classes::Column;
    /// let values = (0..21).map(|row| f64::from(row * 5 % 21) - 3.5).collect();
    /// assert_eq!(Column::new(values).extent(), (-3.5, 16.5));
    /// ```
    #[must_use]
    pub fn extent(&self) -> (f64, f64) {
        let Some(values @ &[first, ..]) = self.reals() else { return (0.0, 1.0) };
        let (blocks, rest) = values.as_chunks::<8>();
        dispatch!(Level::new(), simd => {
            let (mut least, mut greatest) = (f64x8::splat(simd, first), f64x8::splat(simd, first));
            for block in blocks {
                let block = f64x8::from_slice(simd, block);
                (least, greatest) = (least.min(block), greatest.max(block));
            }
            let all = least.as_slice().iter().chain(greatest.as_slice()).chain(rest);
            all.fold((first, first), |(least, greatest), &value| (least.min(value), greatest.max(value)))
        })
    }

    pub(super) fn mean(&self, range: Range) -> f64 {
        let Some(values) = self.reals() else {
            return self.common_ones(self).unwrap_or(0) as f64 / self.rows() as f64;
        };
        let scale = grid::scale(range);
        let inverse = scale.recip();
        // What the grid leaves of each value is summed on a finer one.
        let (mut coarse, mut fine) = (grid::Sum::default(), grid::Sum::default());
        dispatch!(Level::new(), _ => for block in values.chunks(1 << 10) {
            coarse.add(block, |value| value * inverse);
            fine.add(block, |value| (value * inverse - grid::round(value * inverse)) / grid::STEP);
        });
        ((coarse.get() + fine.get() * grid::STEP) / self.rows() as f64 * scale)
            .clamp(range.low(), range.high())
    }

    pub(super) fn check(&self, column: usize, range: Range) -> Result<()> {
        if let Some(values) = self.reals() {
            return dispatch!(Level::new(), _ => range.check("table", column, values));
        }
        if range.contains(0.0) && range.contains(1.0) {
            return Ok(());
        }
        let (low, high) = (range.low(), range.high());
        match (0..self.rows()).find(|&row| !range.contains(self.get(row))) {
            Some(row) => {
                Err(Error::OutOfRange { what: "table", row, column, value: self.get(row), low, high })
            }
            None => Ok(()),
        }
    }

    pub(super) fn map(self, map: impl Fn(f64) -> f64) -> Self {
        match self.0 {
            Storage::Reals(mut values) => {
                values.iter_mut().for_each(|value| *value = map(*value));
                Self::new(values)
            }
            Storage::Bits { .. } if [map(0.0), map(1.0)] == [0.0, 1.0] => self,
            Storage::Bits { rows, words } if [map(0.0), map(1.0)] == [1.0, 0.0] => {
                Self::masked(rows, words.into_iter().map(|word| !word).collect())
            }
            Storage::Bits { rows, .. } => Self::new((0..rows).map(|row| map(self.get(row))).collect()),
        }
    }

    pub(super) fn select(&self, rows: &[usize]) -> Self {
        match &self.0 {
            Storage::Bits { words, .. } => Self::pack(rows, |row| words[row / 64] >> (row % 64) & 1 == 1),
            Storage::Reals(values) => Self::new(rows.iter().map(|&row| values[row]).collect()),
        }
    }
}
