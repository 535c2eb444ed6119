//! CSV, TSV and their relatives.

mod fields;
mod header;
mod sniff;

use fields::{Cursor, Field};

use crate::Decimal;
use crate::batch::{Batch, Sink};
use crate::blocks::{Blocks, Records};
use crate::error::{Error, Result};
use crate::layout::{Key, Plan, Role};

/// Reads delimited text into `sink`, and says how it was written.
pub(crate) fn read(blocks: Blocks<'_>, sink: &mut impl Sink) -> Result<String> {
    let found = sniff::sniff(blocks.whole_lines()?, sink.dialect(), sink.rules())?;
    let plan = sink.plan(&found.head)?;
    let first_value = plan.values.first().copied().unwrap_or_default();
    let all_last = first_value + plan.values.len() == plan.roles.len();
    let allows_bits = plan.rules.allows(0.0) && plan.rules.allows(1.0);
    let bits_from = (all_last && allows_bits).then_some(first_value);
    blocks.pour(found.start, &Delimited { delimiter: found.delimiter, bits_from }, &plan, sink)?;
    Ok(found.description)
}

struct Delimited {
    delimiter: u8,
    /// The column from which a row might be nothing but zeros and ones.
    bits_from: Option<usize>,
}

impl Records for Delimited {
    fn boundary(&self, text: &[u8], from: usize) -> Option<usize> {
        fields::boundary(text, from, self.delimiter)
    }

    fn parse(&self, plan: &Plan, text: &[u8], batch: &mut Batch) -> Result<(), (usize, Error)> {
        let mut cursor = Cursor { rest: text, delimiter: self.delimiter };
        let (mut record, mut row) = (Vec::new(), vec![0.0; plan.values.len()]);
        let may_be_plain = plan.choices.is_empty() && plan.rules.notation.decimal == Decimal::Point;
        while !cursor.rest.is_empty() {
            if may_be_plain && let Some(next) = self.plain_row(cursor, plan, &mut row, batch) {
                cursor = next;
                continue;
            }
            let offset = text.len() - cursor.rest.len();
            if cursor.record(&mut record).map_err(|error| (offset, error))? {
                // Only a row that has cells, or a table's only cell, could have meant missing values.
                let could_be_missing = record.len() > 1 || (plan.roles.len() == 1 && !cursor.rest.is_empty());
                batch.blank_rows += usize::from(could_be_missing);
            } else {
                batch.push_record(plan, &record).map_err(|error| (offset, error))?;
            }
        }
        Ok(())
    }
}

impl Delimited {
    /// The fast path, for a row of allowed numbers in plain digits. Any other row is left untouched
    /// for [`Batch::push_record`], which knows every spelling and every error.
    #[inline]
    fn plain_row<'a>(
        &self,
        mut cursor: Cursor<'a>,
        plan: &Plan,
        row: &mut [f64],
        batch: &mut Batch,
    ) -> Option<Cursor<'a>> {
        let mut keys: [Option<Field<'a>>; Key::COUNT] = Default::default();
        let (mut values, mut bits) = (row.iter_mut(), None);
        for (column, &role) in plan.roles.iter().enumerate() {
            if column > 0 && !cursor.delimiter() {
                return None;
            }
            if self.bits_from == Some(column) {
                bits = self.bit_run(&mut cursor, plan.values.len());
                if bits.is_some() {
                    break;
                }
            }
            match role {
                Role::Value => {
                    let (value, length) = fast_float2::parse_partial(cursor.rest).ok()?;
                    *values.next()? = plan.rules.allows(value).then_some(value)?;
                    cursor.rest = &cursor.rest[length..];
                }
                Role::Key(key) => {
                    keys[key as usize] = Some(cursor.field().ok().filter(|text| key.check(text).is_ok())?);
                }
                Role::Skip => drop(cursor.field().ok()?),
                Role::Blank => {}
            }
        }
        cursor.line_end().then_some(())?;
        match bits {
            Some((pairs, last)) => {
                let digits = pairs.iter().map(|&pair| u16::from_le_bytes(pair) as u8);
                batch.push_bits(digits.chain([last]).map(|digit| digit & 1));
            }
            None => batch.push_values(row),
        }
        for (texts, key) in batch.keys.iter_mut().zip(&keys) {
            key.iter().for_each(|key| texts.push(key));
        }
        Some(cursor)
    }

    /// Steps over `count` single digits 0 or 1 that end the line, and returns them: all but the last
    /// with its delimiter. The check has no branch for each cell, so it vectorises.
    #[inline]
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
