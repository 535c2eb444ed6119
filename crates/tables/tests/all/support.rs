use std::path::{Path, PathBuf};

use rademacher_tables::{Dialect, Missing, Options, Result, Results, read, read_from};

pub(crate) fn data(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data").join(name)
}

/// Options from flags as the command takes them, with no spaces inside a value.
pub(crate) fn options(flags: &str) -> Options {
    let (mut options, mut words) = (Options::default(), flags.split_whitespace());
    while let Some(flag) = words.next() {
        let mut next = || words.next().unwrap().to_owned();
        let Options { dialect: Dialect { header, decimal, ignore, keep, .. }, .. } = &mut options;
        match flag {
            "--header" | "--no-header" => *header = Some(flag == "--header"),
            "--comma" => *decimal = Some(rademacher_tables::Decimal::Comma),
            "--point" => *decimal = Some(rademacher_tables::Decimal::Point),
            "--ignore" => ignore.push(next()),
            "--keep" => keep.push(next()),
            "--scores" => options.scores = true,
            "--transpose" => options.transpose = true,
            "--worst" => options.missing = Missing::Worst,
            "--drop-rows" => options.missing = Missing::DropRows,
            "--range" => options.range = [next().parse().unwrap(), next().parse().unwrap()],
            "--example" => options.example = Some(next()),
            "--candidate" => options.candidate = Some(next()),
            "--value" => options.value = Some(next()),
            "--group" => options.group = Some(next()),
            "--metric" => options.metric = Some(next()),
            "--filter" => options.filter = Some(next()),
            "--task" => options.tasks.push(next()),
            _ => panic!("no flag {flag}"),
        }
    }
    options
}

pub(crate) fn parse(bytes: impl AsRef<[u8]>, flags: &str) -> Result<Results> {
    read_from(bytes.as_ref(), &options(flags))
}

pub(crate) fn open(path: impl AsRef<Path>, flags: &str) -> Result<Results> {
    read(&[path], &options(flags), &|_, _| {})
}

/// Writes files into a new folder, and reads the folder.
pub(crate) fn parse_files(files: &[(&str, &str)], flags: &str) -> Result<Results> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    open(folder.path(), flags)
}

pub(crate) fn columns(table: &Results) -> Vec<Vec<f64>> {
    table.columns.iter().map(|column| column.clone().into_vec()).collect()
}

/// Checks a table against "name: values | name: values", and that its reading or notes say `phrases`.
#[track_caller]
pub(crate) fn is(table: Result<Results>, expected: &str, phrases: &[&str]) {
    let table = table.unwrap_or_else(|error| panic!("refused: {error}"));
    let spell = |values: Vec<f64>| values.iter().map(f64::to_string).collect::<Vec<_>>().join(" ");
    let found =
        table.names.iter().zip(columns(&table)).map(|(name, values)| format!("{name}: {}", spell(values)));
    let said = format!("{}\n{}", table.reading, table.notes.join("\n"));
    assert_eq!(found.collect::<Vec<_>>().join(" | "), expected, "{said}");
    assert_says(&said, phrases);
}

#[track_caller]
pub(crate) fn refused<T: std::fmt::Debug>(result: Result<T>, phrases: &[&str]) {
    assert_says(&result.unwrap_err().to_string(), phrases);
}

#[track_caller]
fn assert_says(said: &str, phrases: &[&str]) {
    phrases.iter().for_each(|phrase| assert!(said.contains(phrase), "no {phrase:?} in: {said}"));
}

pub(crate) fn seeded(cases: u32) -> proptest::test_runner::Config {
    let rng_seed = proptest::test_runner::RngSeed::Fixed(2005);
    proptest::test_runner::Config { cases, rng_seed, failure_persistence: None, ..Default::default() }
}

/// A value for each cell: 0 or 1, or in eighths in the columns for which `is_real` holds.
pub(crate) fn cell(row: usize, column: usize, is_real: bool) -> f64 {
    let mixed = ((row * 7919 + column + 1) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let mixed = (mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 61;
    if is_real { mixed as f64 / 8.0 } else { (mixed & 1) as f64 }
}

/// A `.npy` file, as NumPy writes version 1.
pub(crate) fn npy(descr: &str, fortran: bool, shape: &str, data: &[u8]) -> Vec<u8> {
    let order = if fortran { "True" } else { "False" };
    let header = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\x00", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}
