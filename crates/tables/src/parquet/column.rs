//! One column of one row group, whatever its physical type.

use core::fmt::NumBuffer;
use std::io::Write;

use npyz::half::f16;
use parquet::basic::{ConvertedType, LogicalType, Type};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::file::reader::FileReader;
use parquet::schema::types::ColumnDescriptor;

use super::{SLICE, damaged};
use crate::error::Result;
use crate::keys::Texts;

pub(super) enum Item<'a> {
    Null,
    Whole(i64),
    Real(f64),
    Text(&'a [u8]),
}

/// What the stored values mean.
#[derive(Clone, Copy, PartialEq)]
enum Meaning {
    Plain,
    Unsigned,
    /// A whole number of this many to the unit.
    Decimal(f64),
    Half,
    /// Dates and times, which can be ids but not results.
    Time,
    /// Several values a row, which are not read.
    List,
}

pub(super) struct Column<'a> {
    file: &'a dyn FileReader,
    group: usize,
    pub(super) index: usize,
    about: &'a ColumnDescriptor,
    meaning: Meaning,
    /// Open only between the first row and the last.
    reader: Option<Box<ColumnReader>>,
    rows_left: usize,
}

impl<'a> Column<'a> {
    pub(super) fn new(file: &'a dyn FileReader, group: usize, index: usize) -> Self {
        let metadata = file.metadata();
        let about = &*metadata.file_metadata().schema_descr().columns()[index];
        let meaning = match (about.logical_type_ref(), about.converted_type()) {
            _ if about.max_rep_level() > 0 => Meaning::List,
            (Some(LogicalType::Float16), _) => Meaning::Half,
            (Some(LogicalType::Date | LogicalType::Time { .. } | LogicalType::Timestamp { .. }), _) => {
                Meaning::Time
            }
            (_, ConvertedType::DECIMAL) => Meaning::Decimal(10_f64.powi(about.type_scale())),
            (_, ConvertedType::UINT_32) => Meaning::Unsigned,
            _ => Meaning::Plain,
        };
        let rows_left = metadata.row_group(group).num_rows() as usize;
        Self { file, group, index, about, meaning, reader: None, rows_left }
    }

    pub(super) fn is_numeric(&self) -> bool {
        let is_bytes =
            matches!(self.about.physical_type(), Type::BYTE_ARRAY | Type::FIXED_LEN_BYTE_ARRAY | Type::INT96);
        !matches!(self.meaning, Meaning::Time | Meaning::List)
            && (self.meaning != Meaning::Plain || !is_bytes)
    }

    /// The next `rows` values as text.
    pub(super) fn texts(&mut self, rows: usize) -> Result<Texts> {
        let (mut texts, mut spelled) = (Texts::default(), Vec::new());
        for start in (0..rows).step_by(SLICE) {
            self.for_each(SLICE.min(rows - start), |item| {
                spelled.clear();
                match item {
                    Item::Null => texts.push(b""),
                    Item::Text(text) => texts.push(text.trim_ascii()),
                    Item::Whole(number) => texts.push(number.format_into(&mut NumBuffer::new()).as_bytes()),
                    Item::Real(number) => {
                        write!(spelled, "{number}")?;
                        texts.push(&spelled);
                    }
                }
                Ok(())
            })?;
        }
        Ok(texts)
    }

    /// Visits the next `rows` values.
    pub(super) fn for_each(
        &mut self,
        rows: usize,
        mut visit: impl FnMut(Item<'_>) -> Result<()>,
    ) -> Result<()> {
        let meaning = self.meaning;
        if meaning == Meaning::List {
            return (0..rows).try_for_each(|_| visit(Item::Text(b"a list")));
        }
        let open = || self.file.get_row_group(self.group)?.get_column_reader(self.index).map(Box::new);
        let mut reader = self.reader.take().map_or_else(open, Ok).map_err(damaged)?;
        let level = self.about.max_def_level();
        let mut whole = |number: Option<i64>| match (number, meaning) {
            (None, _) => visit(Item::Null),
            (Some(number), Meaning::Decimal(unit)) => visit(Item::Real(number as f64 / unit)),
            (Some(number), Meaning::Unsigned) => visit(Item::Whole(number & 0xffff_ffff)),
            (Some(number), Meaning::Time) => visit(Item::Text(format!("time {number}").as_bytes())),
            (Some(number), _) => visit(Item::Whole(number)),
        };
        match &mut *reader {
            ColumnReader::BoolColumnReader(reader) => {
                each(reader, rows, level, |v| whole(v.map(|&v| v.into())))
            }
            ColumnReader::Int32ColumnReader(reader) => {
                each(reader, rows, level, |v| whole(v.map(|&v| v.into())))
            }
            ColumnReader::Int64ColumnReader(reader) => each(reader, rows, level, |v| whole(v.copied())),
            ColumnReader::Int96ColumnReader(reader) => each(reader, rows, level, |v| {
                visit(
                    v.map(|v| format!("time {v}"))
                        .as_ref()
                        .map_or(Item::Null, |text| Item::Text(text.as_bytes())),
                )
            }),
            ColumnReader::FloatColumnReader(reader) => {
                each(reader, rows, level, |v| visit(v.map_or(Item::Null, |&v| Item::Real(v.into()))))
            }
            ColumnReader::DoubleColumnReader(reader) => {
                each(reader, rows, level, |v| visit(v.map_or(Item::Null, |&v| Item::Real(v))))
            }
            ColumnReader::ByteArrayColumnReader(reader) => {
                each(reader, rows, level, |v| visit(v.map_or(Item::Null, |v| from_bytes(v.data(), meaning))))
            }
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                each(reader, rows, level, |v| visit(v.map_or(Item::Null, |v| from_bytes(v.data(), meaning))))
            }
        }?;
        self.rows_left -= rows;
        self.reader = (self.rows_left > 0).then_some(reader);
        Ok(())
    }
}

#[inline]
fn from_bytes(bytes: &[u8], meaning: Meaning) -> Item<'_> {
    match (meaning, bytes) {
        (Meaning::Half, &[low, high]) => Item::Real(f16::from_le_bytes([low, high]).into()),
        (Meaning::Decimal(unit), [first, rest @ ..]) if rest.len() < 16 => {
            let number =
                rest.iter().fold(i128::from(first.cast_signed()), |sum, &byte| sum << 8 | i128::from(byte));
            Item::Real(number as f64 / unit)
        }
        _ => Item::Text(bytes),
    }
}

/// Visits the next `rows` values, with `None` for each whose definition level is under `level`.
fn each<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    rows: usize,
    level: i16,
    mut visit: impl FnMut(Option<&T::T>) -> Result<()>,
) -> Result<()> {
    let (mut levels, mut values) = (Vec::with_capacity(rows), Vec::with_capacity(rows));
    if reader.read_records(rows, Some(&mut levels), None, &mut values).map_err(damaged)?.0 != rows {
        return Err(damaged("a column has too few rows"));
    }
    levels.resize(rows, level);
    let mut values = values.iter();
    levels.iter().try_for_each(|&found| visit(if found == level { values.next() } else { None }))
}
