//! Reading the rows to learn from, and those to predict.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rademacher_classes::{Labelled, Points};
use rademacher_concentration::Range;
use rademacher_tables::{Features, LabelColumn, read_features};

use super::Arguments;
use super::target::Target;
use crate::input::{DialectArgs, with_progress};
use crate::output::counted;

/// The examples, with two classes numbered 0 and 1.
pub(super) struct Training {
    pub(super) sample: Labelled,
    pub(super) names: Vec<String>,
    pub(super) target: Target,
    /// One line that says how the file was read.
    pub(super) reading: String,
    /// Warnings, what was left out, and how any rows to predict were read.
    pub(super) notes: Vec<String>,
}

impl Training {
    pub(super) fn read(arguments: &Arguments, range: Option<Range>) -> Result<Self> {
        let Features { names, columns, labels, reading, notes } =
            read(&arguments.file, LabelColumn::Required(&arguments.label), &arguments.dialect)?;
        let labels = labels.context("there are no labels")?;
        let rows = labels.values.len();
        ensure!(
            rows >= 2,
            "there is only one example: give at least 2, and some hundreds for a useful bound"
        );
        arguments.class.check_size(rows, names.len())?;
        let (target, labels) = Target::of(&arguments.label, labels, range)?;
        let reading = format!("Read {} ({reading}).", counted(rows, "example"));
        Ok(Self { sample: Labelled::new(by_row(columns)?, labels)?, names, target, reading, notes })
    }

    /// The same features of new rows.
    pub(super) fn read_new(&mut self, path: &Path, dialect: &DialectArgs) -> Result<Points> {
        let new = read(path, LabelColumn::Unused { features: &self.names }, dialect).context("--predict")?;
        self.notes.push(format!(
            "Read {} to predict ({}).",
            counted(new.columns[0].len(), "row"),
            new.reading
        ));
        self.notes.extend(new.notes);
        by_row(new.columns)
    }
}

fn read(path: &Path, label: LabelColumn<'_>, dialect: &DialectArgs) -> Result<Features> {
    Ok(with_progress(|progress| read_features(path, label, &dialect.dialect(), progress))?)
}

fn by_row(columns: Vec<Vec<f64>>) -> Result<Points> {
    let rows = columns[0].len();
    let mut values = Vec::with_capacity(rows * columns.len());
    (0..rows).for_each(|row| values.extend(columns.iter().map(|column| column[row])));
    Ok(Points::new(columns.len(), values)?)
}
