//! Cuts delimited text into cells.
//!
//! This is RFC 4180 with what people add to it: padding around cells, any line ending, and
//! quotation marks inside a cell that does not start with one. It is written out here because
//! numbers are parsed where they lie, and blocks must be cut by the same rules.

use std::borrow::Cow;

use memchr::{memchr, memchr2};

use crate::error::{Result, fail};

pub(super) type Field<'a> = Cow<'a, [u8]>;

/// A position in text.
#[derive(Clone, Copy)]
pub(super) struct Cursor<'a> {
    pub(super) rest: &'a [u8],
    pub(super) delimiter: u8,
}

impl<'a> Cursor<'a> {
    /// Reads a cell, and stops at the delimiter or line ending that follows it.
    #[inline]
    pub(super) fn field(&mut self) -> Result<Field<'a>> {
        self.skip_padding();
        if self.rest.first() == Some(&b'"') {
            return self.quoted();
        }
        Ok(Cow::Borrowed(self.bare()))
    }

    /// The same, for a cell that is part of the text as it stands. It keeps the cursor in registers.
    #[inline(always)]
    pub(super) fn simple_field(&mut self) -> Option<&'a [u8]> {
        self.skip_padding();
        if self.rest.first() != Some(&b'"') {
            return Some(self.bare());
        }
        let mut copy = *self;
        let Ok(Cow::Borrowed(field)) = copy.quoted() else { return None };
        self.rest = copy.rest;
        Some(field)
    }

    #[inline(always)]
    fn bare(&mut self) -> &'a [u8] {
        let ends = |&byte: &u8| byte == self.delimiter || byte == b'\n' || byte == b'\r';
        let (field, rest) = self.rest.split_at(self.rest.iter().position(ends).unwrap_or(self.rest.len()));
        self.rest = rest;
        field.trim_ascii_end()
    }

    fn quoted(&mut self) -> Result<Field<'a>> {
        let Some(end) = closing_quote(self.rest, 0) else {
            fail!("a quotation mark is never closed. Close it, or remove it")
        };
        let inside = self.rest[1..end].trim_ascii();
        self.rest = &self.rest[end + 1..];
        if !self.bare().is_empty() {
            fail!("text follows a closing quotation mark. Write a mark inside a quoted cell twice: \"\"");
        }
        if !inside.contains(&b'"') {
            return Ok(Cow::Borrowed(inside));
        }
        let pieces: Vec<_> = inside.split(|&byte| byte == b'"').step_by(2).collect();
        Ok(Cow::Owned(pieces.join(&b'"')))
    }

    #[inline]
    fn skip_padding(&mut self) {
        while let [byte, rest @ ..] = self.rest
            && is_padding(*byte, self.delimiter)
        {
            self.rest = rest;
        }
    }

    /// Steps over a delimiter, if one is next.
    #[inline]
    pub(super) fn delimiter(&mut self) -> bool {
        self.rest.first() == Some(&self.delimiter) && self.rest.split_off_first().is_some()
    }

    /// Steps over a line ending, if one or the end of the text is next.
    #[inline]
    pub(super) fn line_end(&mut self) -> bool {
        self.rest = match self.rest {
            [b'\n', rest @ ..] | [b'\r', b'\r', b'\n', rest @ ..] => rest,
            [b'\r', b'\n', rest @ ..] | [b'\r', rest @ ..] => rest,
            rest => return rest.is_empty(),
        };
        true
    }

    /// Reads one record into `record`, and says whether it is a blank row. A lone `""` is not: it
    /// is how a missing value is written in a table of one column.
    pub(super) fn record(&mut self, record: &mut Vec<Field<'a>>) -> Result<bool> {
        let is_quoted = self.rest.first() == Some(&b'"');
        record.clear();
        loop {
            record.push(self.field()?);
            if !self.delimiter() {
                self.line_end();
                return Ok(record.iter().all(|field| field.is_empty()) && !(is_quoted && record.len() == 1));
            }
            if record.len() > crate::limits::COLUMNS {
                fail!("the row has more cells than the limit of {}", crate::limits::COLUMNS);
            }
        }
    }
}

#[inline]
fn is_padding(byte: u8, delimiter: u8) -> bool {
    byte == b' ' || (byte == b'\t' && delimiter != b'\t')
}

/// The mark that closes the one at `open`, past any doubled marks.
fn closing_quote(text: &[u8], open: usize) -> Option<usize> {
    let mut from = open + 1;
    loop {
        let mark = from + memchr(b'"', &text[from..])?;
        if text.get(mark + 1) != Some(&b'"') {
            return Some(mark);
        }
        from = mark + 2;
    }
}

/// The end of the first record that ends at or after byte `from`.
pub(super) fn boundary(text: &[u8], from: usize, delimiter: u8) -> Option<usize> {
    let line_end = |from: usize| Some(from + memchr2(b'\n', b'\r', text.get(from..)?)?);
    let (mut scanned, mut end) = (0, line_end(from)?);
    while let Some(offset) = memchr(b'"', &text[scanned..end]) {
        let mark = scanned + offset;
        let before = text[..mark].iter().rfind(|&&byte| byte == delimiter || !is_padding(byte, delimiter));
        let opens = before.is_none_or(|&byte| byte == delimiter || byte == b'\n' || byte == b'\r');
        scanned = 1 + if opens { closing_quote(text, mark)? } else { mark };
        if scanned > end {
            end = line_end(scanned)?;
        }
    }
    // A line ending may be up to three bytes long, and must not be cut.
    let mut cursor = Cursor { rest: text.get(end..).filter(|rest| rest.len() >= 3)?, delimiter };
    cursor.line_end();
    Some(text.len() - cursor.rest.len())
}
