#![doc = include_str!("../README.md")]

mod batch;
mod blocks;
mod candidate;
mod delimited;
mod error;
mod features;
mod folder;
mod formats;
mod gather;
mod json;
mod keys;
mod layout;
pub mod limits;
mod logs;
mod npy;
mod number;
mod options;
#[cfg(feature = "parquet")]
mod parquet;
mod source;
mod values;

use std::io::Read;
use std::path::Path;

pub use error::{Error, Result};
pub use features::{Features, LabelColumn, Labels};
pub use options::{Decimal, Dialect, Missing, Options};
pub use source::Progress;
pub use values::Entries;

use features::FeatureSink;
use gather::Gather;
use source::{Meter, Source};

/// Results with one row per independent example and one column per candidate.
#[derive(Clone, Debug, PartialEq)]
pub struct Results {
    /// The candidates' names: all different, and free of control characters.
    pub names: Vec<String>,
    /// The candidates' values, in the file's own units. All have the same, positive, length.
    pub columns: Vec<Entries>,
    /// One line that says how the input was read.
    pub reading: String,
    /// Warnings, and what was left out, filled in or averaged.
    pub notes: Vec<String>,
}

/// Reads files, and joins them on the example. The path `-` is standard input, and a folder
/// stands for the logs or tables in it.
///
/// # Errors
/// If a file cannot be read, can be read in two ways, or breaks a rule of `options` or one of the [`limits`].
pub fn read(paths: &[impl AsRef<Path>], options: &Options, progress: Progress<'_>) -> Result<Results> {
    let mut files = Vec::new();
    for path in paths.iter().map(AsRef::as_ref) {
        if path.is_dir() {
            files.extend(folder::files(path).map_err(|error| error.in_file(&source::label(path)))?);
        } else {
            files.push(path.to_owned());
        }
    }
    let paths: Vec<&Path> = files.iter().map(AsRef::as_ref).collect();
    let meter = Meter::new(&paths, progress);
    let mut gather = Gather::new(options);
    for (path, stem) in paths.iter().zip(source::stems(&paths)?) {
        gather.start_file(source::label(path), (paths.len() > 1).then_some(stem));
        Source::open(path, &meter)
            .and_then(|source| gather_source(source, path, &mut gather))
            .map_err(|error| error.in_file(&source::label(path)))?;
    }
    gather.finish()
}

/// Reads one table or log from a stream, in any of the formats.
///
/// # Errors
/// As for [`read`].
pub fn read_from(stream: impl Read + Send, options: &Options) -> Result<Results> {
    let mut gather = Gather::new(options);
    gather_source(Source::new(stream)?, Path::new(""), &mut gather)?;
    gather.finish()
}

fn gather_source(source: Source<'_>, path: &Path, gather: &mut Gather<'_>) -> Result<()> {
    formats::read_results(source, path, gather)?.map_or(Ok(()), |format| gather.end_file(&format))
}

/// Reads a table of raw features, which may be any finite numbers, and a label, which may be text.
/// The path `-` is standard input.
///
/// # Errors
/// If the file cannot be read, lacks a required label, or has a feature that is text or missing.
pub fn read_features(
    path: &Path,
    label: LabelColumn<'_>,
    dialect: &Dialect,
    progress: Progress<'_>,
) -> Result<Features> {
    let (meter, mut sink) = (Meter::new(&[path], progress), FeatureSink::new(dialect, label));
    Source::open(path, &meter)
        .and_then(|source| formats::read_table(source, &mut sink))
        .and_then(|reading| sink.finish(&reading))
        .map_err(|error| error.in_file(&source::label(path)))
}
