//! CSV, TSV and their relatives.

mod fields;
mod header;
mod run;
mod sniff;

use fearless_simd::{Level, Simd, dispatch};
use fields::Cursor;
use run::Scratch;

use crate::Decimal;
use crate::batch::{Batch, Sink};
use crate::blocks::{Blocks, Records};
use crate::error::{Error, Result};
use crate::layout::{Key, Plan, Role};

/// Reads delimited text into `sink`, and says how it was written.
pub(crate) fn read(blocks: Blocks<'_>, sink: &mut impl Sink) -> Result<String> {
    let found = sniff::sniff(blocks.whole_lines()?, sink.dialect(), sink.rules())?;
    let plan = sink.plan(&found.head)?;
    let steps = plan.roles.chunk_by(|&a, &b| a == Role::Value && b == a).map(|run| (run[0], run.len()));
    let steps: Vec<_> = steps.collect();
    let ends_with_all_values = steps.last() == Some(&(Role::Value, plan.values.len()));
    let may_be_bits = ends_with_all_values && plan.rules.allows(0.0) && plan.rules.allows(1.0);
    blocks.pour(found.start, &Delimited { delimiter: found.delimiter, steps, may_be_bits }, &plan, sink)?;
    Ok(found.description)
}

struct Delimited {
    delimiter: u8,
    /// The columns' roles, with neighbouring columns of values counted together.
    steps: Vec<(Role, usize)>,
    /// Whether a row's values might be one run of zeros and ones that ends the line.
    may_be_bits: bool,
}

impl Records for Delimited {
    fn boundary(&self, text: &[u8], from: usize) -> Option<usize> {
        fields::boundary(text, from, self.delimiter)
    }

    fn parse(&self, plan: &Plan, text: &[u8], batch: &mut Batch) -> Result<(), (usize, Error)> {
        dispatch!(Level::new(), simd => self.rows(simd, plan, text, batch))
    }
}

impl Delimited {
    #[inline(always)]
    fn rows<S: Simd>(
        &self,
        simd: S,
        plan: &Plan,
        text: &[u8],
        batch: &mut Batch,
    ) -> Result<(), (usize, Error)> {
        let mut rest = text;
        let (mut record, mut row) = (Vec::new(), vec![0.0; plan.values.len()]);
        let mut scratch = Scratch::new();
        let may_be_plain = plan.choices.is_empty() && plan.rules.notation.decimal == Decimal::Point;
        while !rest.is_empty() {
            if may_be_plain
                && let Some(next) = self.plain_row(simd, rest, plan, (&mut scratch, &mut row), batch)
            {
                rest = next;
                continue;
            }
            let (offset, mut cursor) = (text.len() - rest.len(), Cursor { rest, delimiter: self.delimiter });
            if cursor.record(&mut record).map_err(|error| (offset, error))? {
                // Only a row that has cells, or a table's only cell, could have meant missing values.
                let could_be_missing = record.len() > 1 || (plan.roles.len() == 1 && !cursor.rest.is_empty());
                batch.blank_rows += usize::from(could_be_missing);
            } else {
                batch.push_record(plan, &record).map_err(|error| (offset, error))?;
            }
            rest = cursor.rest;
        }
        Ok(())
    }

    /// The fast path, for a row of allowed numbers in plain digits: returns the text after it. Any other
    /// row is left untouched for [`Batch::push_record`], which knows every spelling and every error.
    #[inline(always)]
    fn plain_row<'a, S: Simd>(
        &self,
        simd: S,
        rest: &'a [u8],
        plan: &Plan,
        (scratch, row): (&mut Scratch, &mut [f64]),
        batch: &mut Batch,
    ) -> Option<&'a [u8]> {
        let mut cursor = Cursor { rest, delimiter: self.delimiter };
        let mut keys: [&[u8]; Key::COUNT] = [&[]; Key::COUNT];
        let (mut unfilled, mut bits) = (&mut *row, None);
        for (index, &(role, count)) in self.steps.iter().enumerate() {
            if index > 0 && !cursor.delimiter() {
                return None;
            }
            match role {
                Role::Value => {
                    bits = if self.may_be_bits { self.bit_run(&mut cursor, count) } else { None };
                    if bits.is_none() {
                        let length = scratch.numbers(
                            simd,
                            cursor.rest,
                            self.delimiter,
                            unfilled.split_off_mut(..count)?,
                        )?;
                        cursor.rest = &cursor.rest[length..];
                    }
                }
                Role::Key(key) => {
                    keys[key as usize] = cursor.simple_field().filter(|text| !text.is_empty())?
                }
                Role::Skip => _ = cursor.simple_field()?,
                Role::Blank => {}
            }
        }
        cursor.line_end().then_some(())?;
        match bits {
            Some((pairs, last)) => {
                let digits = pairs.iter().map(|&pair| u16::from_le_bytes(pair) as u8);
                batch.push_bits(digits.chain([last]).map(|digit| digit & 1));
            }
            None if plan.rules.allows_all(row) => batch.push_values(row),
            None => return None,
        }
        for (texts, key) in batch.keys.iter_mut().zip(keys).filter(|(_, key)| !key.is_empty()) {
            texts.push(key);
        }
        Some(cursor.rest)
    }

    /// Steps over `count` single digits 0 or 1 that end the line, and returns them: all but the last
    /// with its delimiter. The check has no branch for each cell, so it vectorises.
    #[inline(always)]
    fn bit_run<'a>(&self, cursor: &mut Cursor<'a>, count: usize) -> Option<(&'a [[u8; 2]], u8)> {
        let (run, rest) = cursor.rest.split_at_checked(2 * count - 1)?;
        let (pairs, &[last @ (b'0' | b'1')]) = run.as_chunks::<2>() else { return None };
        matches!(rest.first(), None | Some(b'\n' | b'\r')).then_some(())?;
        let one = u16::from_le_bytes([b'1', self.delimiter]);
        let wrong = pairs.iter().fold(0, |wrong, &pair| wrong | (u16::from_le_bytes(pair) | 1) ^ one);
        (wrong == 0).then(|| {
            cursor.rest = rest;
            (pairs, last)
        })
    }
}
