#![doc = include_str!("../README.md")]

mod batch;
mod blocks;
mod candidate;
mod delimited;
mod error;
mod gather;
mod keys;
mod layout;
pub mod limits;
mod npy;
mod number;
mod options;
mod source;
mod values;

use std::io::Read;
use std::path::Path;

pub use error::{Error, Result};
pub use options::{Decimal, Dialect, Missing, Options};
pub use source::Progress;
pub use values::Values;

use gather::Gather;
use source::{Format, Source};

/// Results with one row per independent example and one column per candidate.
#[derive(Clone, Debug, PartialEq)]
pub struct Table {
    /// The candidates' names: all different, and free of control characters.
    pub names: Vec<String>,
    /// The candidates' values, in the file's own units. All have the same, positive, length.
    pub columns: Vec<Values>,
    /// One line that says how the input was read.
    pub reading: String,
    /// Warnings, and what was left out, filled in or averaged.
    pub notes: Vec<String>,
}

/// Reads files, and joins them on the example. The path `-` is standard input.
///
/// # Errors
/// If a file cannot be read, can be read in two ways, or breaks a rule of `options` or one of the [`limits`].
pub fn read(paths: &[impl AsRef<Path>], options: &Options, progress: Progress<'_>) -> Result<Table> {
    let paths: Vec<&Path> = paths.iter().map(AsRef::as_ref).collect();
    let meter = source::Meter::new(&paths, progress);
    let mut gather = Gather::new(options);
    for (path, stem) in paths.iter().zip(source::stems(&paths)?) {
        gather.start_file(source::label(path), (paths.len() > 1).then_some(stem));
        Source::open(path, &meter)
            .and_then(|source| read_source(source, &mut gather))
            .map_err(|error| error.in_file(&source::label(path)))?;
    }
    gather.finish()
}

/// Reads one table from a stream, in any of the formats.
///
/// # Errors
/// As for [`read`].
pub fn read_from(stream: impl Read + Send, options: &Options) -> Result<Table> {
    let mut gather = Gather::new(options);
    read_source(Source::new(stream, None)?, &mut gather)?;
    gather.finish()
}

fn read_source(source: Source<'_>, gather: &mut Gather<'_>) -> Result<()> {
    let format = match source.format {
        Format::Npy => npy::read(source, gather)?,
        Format::Text => delimited::read(blocks::Blocks::new(source)?, gather)?,
    };
    gather.end_file(&format)
}
