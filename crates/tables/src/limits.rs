//! The largest input that is read. Anything larger is refused.

use crate::error::{Result, fail};

/// Rows of a table.
pub const ROWS: usize = 1_000_000_000;
/// Columns of a file, and candidates of a table.
pub const COLUMNS: usize = 1_000_000;
/// Rows times columns.
pub const CELLS: u64 = 20_000_000_000;
/// Pairs of an example and a candidate that have no value yet, at any point while reading.
pub const ABSENT_CELLS: u64 = 100_000_000;
/// Bytes in one line of text.
pub const LINE_BYTES: usize = 64 << 20;
/// Bytes in the header of a `.npy` file.
pub const NPY_HEADER_BYTES: usize = 4096;
/// Bytes of an input that must be held whole: a JSON document, or an archive or Parquet file on a pipe.
pub const WHOLE_BYTES: u64 = 1 << 30;
/// Bytes that a member of an archive unpacks to.
pub const UNPACKED_BYTES: u64 = 256 << 20;
/// A Parquet file may unpack, at 8 bytes a cell, to [`UNPACKED_BYTES`] and this many times its size.
pub const UNPACKED_RATIO: u64 = 400;
/// Levels of folders that are searched for logs.
pub const FOLDER_DEPTH: usize = 3;

pub(crate) fn check_shape(rows: u64, columns: u64) -> Result<()> {
    if rows > ROWS as u64 || columns > COLUMNS as u64 || rows * columns > CELLS {
        fail!(
            "a table of {rows} rows by {columns} columns is past the limit of {ROWS} rows, {COLUMNS} columns \
             and {CELLS} cells. Pass a random sample of the rows, or fewer columns"
        );
    }
    Ok(())
}
