//! Parquet, a column at a time and without Arrow.

mod column;
mod shared;

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use parquet::file::reader::{FileReader, Length, SerializedFileReader};
use rayon::prelude::*;

use self::column::{Column, Item};
use self::shared::Shared;
use crate::batch::{Batch, Cells, Sink, relay};
use crate::error::{Error, Result, fail};
use crate::keys::Texts;
use crate::layout::{Head, Plan, Role, SAMPLE_ROWS};
use crate::source::Source;
use crate::{Entries, limits};

/// Rows decoded at a time.
const SLICE: usize = 1 << 16;
/// With more columns than this, each is read to the end of its row group before the next is
/// opened, since an open column holds a page or two.
const OPEN_COLUMNS: usize = 8;

pub(crate) fn read(source: Source<'_>, sink: &mut impl Sink) -> Result<String> {
    // The decoders assert things about their input, so a damaged file can make them panic.
    let read = catch_unwind(AssertUnwindSafe(|| read_file(source, sink)));
    read.unwrap_or_else(|_| Err(damaged("a page does not decode")))?;
    Ok("Parquet".into())
}

fn damaged(error: impl Display) -> Error {
    Error::new(format!(
        "the Parquet file is damaged, cut short or compressed in an unusual way ({error}). Write it again, \
         with Snappy or Zstandard"
    ))
}

fn read_file(source: Source<'_>, sink: &mut impl Sink) -> Result<()> {
    let meter = source.meter.filter(|_| source.size.is_some());
    let shared = Shared::new(source.whole()?)?;
    let size = shared.len();
    let file = SerializedFileReader::new(shared).map_err(damaged)?;
    let rows = check_size(&file, size)?;
    let plan = sink.plan(&head(&file, sink)?)?;
    let is_read = |&at: &usize| {
        !matches!(plan.roles[at], Role::Skip | Role::Blank)
            || plan.choices.iter().any(|choice| choice.column == at)
    };
    let wanted: Vec<usize> = (0..plan.roles.len()).filter(is_read).collect();
    let step = if wanted.len() > OPEN_COLUMNS && plan.choices.is_empty() { usize::MAX } else { SLICE };
    let read = if plan.choices.is_empty() { by_columns } else { by_rows };
    let (plan, mut first) = (&plan, 0);
    let slices = file.metadata().row_groups().iter().enumerate().flat_map(|(group, about)| {
        let mut columns: Vec<_> = wanted.iter().map(|&at| Column::new(&file, group, at)).collect();
        let (start, end) = (first, first + about.num_rows() as usize);
        first = end;
        meter.inspect(|meter| meter.add(about.compressed_size().max(0) as u64));
        (start..end)
            .step_by(step)
            .map(move |row| Ok(vec![read(&mut columns, plan, row, step.min(end - row))?]))
    });
    relay(slices, plan, rows, sink)
}

/// The number of rows, if what the file claims to unpack to is within the limits.
fn check_size(file: &dyn FileReader, size: u64) -> Result<usize> {
    let groups = file.metadata().row_groups();
    let rows = groups.iter().fold(0, |rows: u64, group| rows.saturating_add(group.num_rows() as u64));
    let columns = file.metadata().file_metadata().schema_descr().num_columns() as u64;
    limits::check_shape(rows, columns)?;
    let chunks = groups.iter().flat_map(|group| group.columns());
    let bytes = chunks.fold(0, |bytes: u64, chunk| bytes.saturating_add(chunk.uncompressed_size() as u64));
    let limit = limits::UNPACKED_BYTES + limits::UNPACKED_RATIO * size;
    if bytes.max(8 * rows * columns) > limit {
        fail!(
            "the file unpacks to more than {limit} bytes, the limit for one of its size. Save it as .npy or CSV"
        );
    } else if rows * columns == 0 {
        fail!("there is no row of values");
    }
    Ok(rows as usize)
}

/// The columns' names, with the first cells of those whose type does not settle what they hold.
fn head(file: &dyn FileReader, sink: &impl Sink) -> Result<Head> {
    let groups = file.metadata().row_groups();
    let group = groups.iter().position(|group| group.num_rows() > 0).unwrap_or_default();
    let rows = SAMPLE_ROWS.min(groups[group].num_rows() as usize);
    let schema = file.metadata().file_metadata().schema_descr();
    let sample = |index: usize| {
        let mut column = Column::new(file, group, index);
        if index > 0 && column.is_numeric() { Ok(None) } else { column.texts(rows).map(Some) }
    };
    let samples: Vec<_> = (0..schema.num_columns()).map(sample).collect::<Result<_>>()?;
    let names = schema.columns().iter().map(|column| column.path().string()).collect();
    Ok(Head::of_samples(names, &samples, sink.rules()))
}

/// Reads `count` rows, a column to a task. `first` is the first one's place in the file.
fn by_columns(columns: &mut [Column<'_>], plan: &Plan, first: usize, count: usize) -> Result<Batch> {
    let read = |column: &mut Column<'_>| {
        let (mut values, mut holes, mut texts) = (Entries::default(), Vec::new(), Texts::default());
        let index = column.index;
        let place = |row: usize| {
            move |error: Error| error.at(plan.place(index)).at(format_args!("row {}", first + row + 1))
        };
        if let Role::Key(key) = plan.roles[index] {
            texts = column.texts(count)?;
            (0..count).try_for_each(|row| key.check(texts.get(row)).map(drop).map_err(place(row)))?;
            return Ok((values, holes, texts));
        }
        let mut numbers = Vec::with_capacity(SLICE.min(count));
        for start in (0..count).step_by(SLICE) {
            numbers.clear();
            column.for_each(
                SLICE.min(count - start),
                #[inline(always)]
                |item| {
                    let value = match item {
                        Item::Whole(number) if plan.rules.allows(number as f64) => number as f64,
                        Item::Real(number) if plan.rules.allows(number) => number,
                        _ => {
                            let row = start + numbers.len();
                            let (value, is_hole) = check(plan, item).map_err(place(row))?;
                            holes.extend(is_hole.then_some(row as u32));
                            value
                        }
                    };
                    numbers.push(value);
                    Ok(())
                },
            )?;
            values.extend(numbers.iter().copied(), count);
        }
        Ok((values, holes, texts))
    };
    let parts: Vec<Result<_>> = columns.par_iter_mut().map(read).collect();
    let (mut batch, mut all) = (Batch::default(), Vec::new());
    for (column, part) in columns.iter().zip(parts) {
        let (values, holes, texts) = part?;
        if let Role::Key(key) = plan.roles[column.index] {
            batch.keys[key as usize] = texts;
        } else {
            batch.holes.extend(holes.into_iter().map(|row| (row, all.len() as u32)));
            all.push(values);
        }
    }
    (batch.rows, batch.cells) = (count, Cells::Columns(all));
    Ok(batch)
}

/// The value of any item, and whether it stands in for a missing one.
fn check(plan: &Plan, item: Item<'_>) -> Result<(f64, bool)> {
    match item {
        Item::Null => plan.rules.absent("the value is null"),
        Item::Whole(number) => plan.rules.number(number as f64),
        Item::Real(number) => plan.rules.number(number),
        Item::Text(text) => plan.rules.text(text.trim_ascii()),
    }
}

/// Reads `count` rows as text, for a plan that takes only some rows.
fn by_rows(columns: &mut [Column<'_>], plan: &Plan, first: usize, count: usize) -> Result<Batch> {
    let texts: Vec<Texts> =
        columns.par_iter_mut().map(|column| column.texts(count)).collect::<Result<_>>()?;
    let (mut batch, mut record) = (Batch::default(), vec![&[][..]; plan.roles.len()]);
    for row in 0..count {
        columns.iter().zip(&texts).for_each(|(column, texts)| record[column.index] = texts.get(row));
        batch
            .push_record(plan, &record)
            .map_err(|error| error.at(format_args!("row {}", first + row + 1)))?;
    }
    Ok(batch)
}
