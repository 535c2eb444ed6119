//! Parsed rows on their way from a format's reader to the columns they end in.

use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use rayon::prelude::*;

use crate::error::{Result, count, fail, quote};
use crate::keys::Texts;
use crate::layout::{Head, Key, Plan, Role};
use crate::number::Rules;
use crate::values::is_bit;
use crate::{Dialect, Entries};

/// Where a format's reader sends what it reads.
pub(crate) trait Sink: Send {
    fn dialect(&self) -> &Dialect;
    fn rules(&self) -> Rules;
    /// Whether rows and columns change places.
    fn transposes(&self) -> bool;
    /// Decides what each column of a file is for.
    fn plan(&mut self, head: &Head) -> Result<Plan>;
    /// Takes the file's next rows. `expected` is a guess at its number of rows, or 0.
    fn take(&mut self, plan: &Plan, batches: &mut [Batch], expected: usize) -> Result<()>;
}

/// Sends `sink` every round of batches. Each is made while the one before it is taken.
pub(crate) fn relay(
    mut rounds: impl Iterator<Item = Result<Vec<Batch>>> + Send,
    plan: &Plan,
    expected: usize,
    sink: &mut impl Sink,
) -> Result<()> {
    let mut next = rounds.next();
    while let Some(mut round) = next.transpose()? {
        let (made, taken) = rayon::join(|| rounds.next(), || sink.take(plan, &mut round, expected));
        taken?;
        next = made;
    }
    Ok(())
}

/// The values of a batch.
#[derive(Debug)]
pub(crate) enum Cells {
    /// Row after row, all 0 or 1.
    Bits(Vec<u8>),
    /// Row after row.
    Reals(Vec<f64>),
    Columns(Vec<Entries>),
}

impl Cells {
    /// Appends rows of a single value each to `column`.
    pub(crate) fn append_to(&self, column: &mut Entries, expected: usize) {
        match self {
            Self::Bits(bits) => bits.chunks(64).for_each(|bits| {
                let word = bits.iter().rev().fold(0, |word, &bit| word << 1 | u64::from(bit));
                column.push_bits(word, bits.len(), expected);
            }),
            Self::Reals(values) => column.extend(values.iter().copied(), expected),
            Self::Columns(columns) => column.append(columns[0].clone(), expected),
        }
    }
}

/// Consecutive rows of a file. Aligned so that threads filling neighbours share no cache line.
#[derive(Debug)]
#[repr(align(128))]
pub(crate) struct Batch {
    pub(crate) rows: usize,
    pub(crate) cells: Cells,
    /// For each [`Key`], a text per row, or none at all.
    pub(crate) keys: [Texts; Key::COUNT],
    /// The row and the value column of every cell that stands in for a missing one.
    pub(crate) holes: Vec<(u32, u32)>,
    /// Rows with nothing in them, which were skipped.
    pub(crate) blank_rows: usize,
    scratch: Vec<f64>,
}

impl Default for Batch {
    fn default() -> Self {
        Self::new(0, Cells::Bits(Vec::new()))
    }
}

impl Batch {
    pub(crate) fn new(rows: usize, cells: Cells) -> Self {
        Self { rows, cells, keys: Default::default(), holes: Vec::new(), blank_rows: 0, scratch: Vec::new() }
    }

    /// Removes every row, and keeps the memory.
    pub(crate) fn clear(&mut self) {
        match &mut self.cells {
            Cells::Bits(bits) => bits.clear(),
            Cells::Reals(values) => values.clear(),
            Cells::Columns(columns) => columns.clear(),
        }
        self.keys.iter_mut().for_each(Texts::clear);
        self.holes.clear();
        (self.rows, self.blank_rows) = (0, 0);
    }

    #[inline]
    pub(crate) fn get(&self, row: usize, column: usize, width: usize) -> f64 {
        match &self.cells {
            Cells::Bits(bits) => f64::from(bits[row * width + column]),
            Cells::Reals(values) => values[row * width + column],
            Cells::Columns(columns) => columns[column].get(row),
        }
    }

    /// Adds a row of zeros and ones.
    #[inline(always)]
    pub(crate) fn push_bits(&mut self, row: impl Iterator<Item = u8>) {
        match &mut self.cells {
            Cells::Bits(bits) => bits.extend(row),
            Cells::Reals(values) => values.extend(row.map(f64::from)),
            Cells::Columns(_) => unreachable!("a batch of columns is made whole"),
        }
        self.rows += 1;
    }

    /// Adds a row of values.
    #[inline(always)]
    pub(crate) fn push_values(&mut self, row: &[f64]) {
        if let Cells::Bits(bits) = &self.cells {
            if row.iter().all(|&value| is_bit(value)) {
                return self.push_bits(row.iter().map(|&value| u8::from(value == 1.0)));
            }
            self.cells = Cells::Reals(bits.iter().map(|&bit| f64::from(bit)).collect());
        }
        if let Cells::Reals(values) = &mut self.cells {
            values.extend_from_slice(row);
        }
        self.rows += 1;
    }

    /// Checks and adds a row given as the text of its cells, unless the plan selects other rows.
    pub(crate) fn push_record(&mut self, plan: &Plan, record: &[impl AsRef<[u8]>]) -> Result<()> {
        let cell = |column: usize| record.get(column).map_or(&[][..], AsRef::as_ref);
        let width = plan.roles.len();
        let is_short = plan.roles.iter().skip(record.len()).any(|&role| role != Role::Blank);
        if is_short || (width..record.len()).any(|column| !cell(column).is_empty()) {
            let remedy = match (record.len(), width) {
                (2, 1) => "If a number has a decimal comma, pass --decimal comma",
                _ => {
                    "Give every row a cell for each column, and put quotation marks around text that holds the delimiter"
                }
            };
            fail!(
                "this row has {}, but the table has {}. {remedy}",
                count(record.len(), "cell"),
                count(width, "column")
            );
        }
        for choice in &plan.choices {
            if !choice.accepts(cell(choice.column))? {
                return Ok(());
            }
        }
        self.scratch.clear();
        for (column, &role) in plan.roles.iter().enumerate() {
            self.push_cell(plan, role, cell(column)).map_err(|error| error.at(plan.place(column)))?;
        }
        let row = std::mem::take(&mut self.scratch);
        self.push_values(&row);
        self.scratch = row;
        Ok(())
    }

    #[inline]
    fn push_cell(&mut self, plan: &Plan, role: Role, text: &[u8]) -> Result<()> {
        match role {
            Role::Value => {
                let (value, is_hole) = plan.rules.text(text)?;
                if is_hole {
                    self.holes.push((self.rows as u32, self.scratch.len() as u32));
                }
                self.scratch.push(value);
            }
            Role::Key(key) => self.keys[key as usize].push(key.check(text)?),
            Role::Blank if !text.is_empty() => {
                fail!("{} is in a column that has no name. Name the column, or remove it", quote(text))
            }
            Role::Blank | Role::Skip => {}
        }
        Ok(())
    }
}

/// Columns that one task fills: enough to use whole cache lines of a row.
const STRIP: usize = 64;

/// Appends the values of `batches` to `columns`.
pub(crate) fn append(columns: &mut [Entries], batches: &mut [Batch], expected: usize) {
    let width = columns.len();
    let strip = (width / (2 * rayon::current_num_threads())).next_power_of_two().clamp(4, STRIP);
    columns.par_chunks_mut(strip).enumerate().for_each(|(index, columns)| {
        for batch in &*batches {
            match &batch.cells {
                Cells::Bits(bits) => {
                    dispatch!(Level::new(), simd => append_bits(simd, columns, bits, index * strip, width, expected));
                }
                Cells::Reals(values) => append_reals(columns, values, index * strip, width, expected),
                Cells::Columns(_) => {}
            }
        }
    });
    // A reader sends either rows or columns, so this pass does not disturb the order.
    for batch in batches {
        if let Cells::Columns(new) = &mut batch.cells {
            columns
                .par_iter_mut()
                .zip(std::mem::take(new))
                .for_each(|(column, new)| column.append(new, expected));
        }
    }
}

/// Transposes 64 rows at a time. Eight rows are first folded into one byte a column.
#[inline(always)]
fn append_bits<S: Simd>(
    simd: S,
    columns: &mut [Entries],
    bits: &[u8],
    first: usize,
    width: usize,
    expected: usize,
) {
    // A strip is loaded whole, with whatever follows its columns.
    let strip = |start: usize| {
        let padded = || std::array::from_fn(|lane| bits.get(start + lane).copied().unwrap_or(0));
        bits[start..].first_chunk::<STRIP>().map_or_else(padded, |&whole| whole)
    };
    let total = bits.len() / width;
    for top in (0..total).step_by(64) {
        let (rows, mut words) = (64.min(total - top), [0_u64; STRIP]);
        for eight in (0..rows).step_by(8) {
            let mut bytes = u8x64::splat(simd, 0);
            for row in (eight..rows.min(eight + 8)).rev() {
                bytes = bytes + bytes + u8x64::simd_from(simd, strip((top + row) * width + first));
            }
            for (word, byte) in words.iter_mut().zip(bytes.to_array()) {
                *word |= u64::from(byte) << eight;
            }
        }
        for (column, word) in columns.iter_mut().zip(words) {
            column.push_bits(word, rows, expected);
        }
    }
}

fn append_reals(columns: &mut [Entries], values: &[f64], first: usize, width: usize, expected: usize) {
    for tile in values.chunks(128 * width) {
        for (index, column) in columns.iter_mut().enumerate() {
            column.extend(tile.chunks_exact(width).map(|row| row[first + index]), expected);
        }
    }
}
