//! Real tables, taken as populations.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use rademacher_classes::Points;
use rademacher_tables::{Dialect, Entries, Options};

use super::laws::{Examples, Laws, Losses, largest, least};
use crate::reproduce::summary::mean;

/// Every table under `folder`. A file that cannot be read as one is named and passed over.
pub(super) fn read(folder: &Path) -> Result<Laws> {
    let options = Options { range: [-1e100, 1e100], ..Options::default() };
    let headless =
        Options { dialect: Dialect { header: Some(false), ..Dialect::default() }, ..options.clone() };
    let mut laws = Laws::default();
    for path in files_under(folder)? {
        let name = path.strip_prefix(folder)?.display().to_string();
        let read = |options| rademacher_tables::read(&[&path], options, &|_, _| ());
        // The reader will not guess whether a first row of numbers is a header. Here it is data.
        match read(&options).or_else(|error| read(&headless).map_err(|_| error)) {
            Ok(table) => add(&mut laws, &name, table.columns.into_iter().map(Entries::into_vec).collect())
                .with_context(|| format!("in {name}"))?,
            Err(error) => eprintln!("passed over {name}: {error}"),
        }
    }
    ensure!(!laws.variables.is_empty(), "{} holds no table: --data takes a folder of them", folder.display());
    Ok(laws)
}

/// Values from 0 to 1 are results, with a column for each candidate. Any others are features with
/// the label last, which are scaled to that range. A label above its mean counts as 1.
fn add(laws: &mut Laws, name: &str, columns: Vec<Vec<f64>>) -> Result<()> {
    if columns.iter().flatten().all(|value| (0.0..=1.0).contains(value)) {
        laws.variables.push((format!("{name}, first column"), columns[0].clone()));
        laws.losses.push(Losses::new(name, columns)?);
        return Ok(());
    }
    let columns: Vec<Vec<f64>> = columns.iter().map(|column| scaled(column)).collect();
    laws.variables.push((format!("{name}, first column"), columns[0].clone()));
    if let [features @ .., labels] = &columns[..]
        && !features.is_empty()
    {
        let values = (0..labels.len()).flat_map(|row| features.iter().map(move |feature| feature[row]));
        let middle = mean(labels.iter().copied());
        let labels = labels.iter().map(|&label| f64::from(label > middle)).collect();
        laws.examples.push(Examples::new(name, Points::new(features.len(), values.collect())?, labels)?);
    }
    Ok(())
}

/// The column is the whole population, so its ends do not depend on any sample.
fn scaled(column: &[f64]) -> Vec<f64> {
    let (low, high) = (least(column.iter().copied()), largest(column.iter().copied()));
    column.iter().map(|value| (value - low) / (high - low).max(f64::MIN_POSITIVE)).collect()
}

/// The files in a folder and below it, in order. Links to folders are not followed.
pub(super) fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    for entry in folder.read_dir().with_context(|| format!("cannot list {}", folder.display()))? {
        let entry = entry?;
        if entry.file_type()?.is_dir() {
            files.extend(files_under(&entry.path())?);
        } else if entry.path().is_file() {
            files.push(entry.path());
        }
    }
    files.sort();
    Ok(files)
}
