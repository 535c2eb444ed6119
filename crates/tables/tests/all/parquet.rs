//! Parquet, as pyarrow writes it.

use std::sync::Arc;

use parquet::data_type::DoubleType;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::SerializedFileWriter;

use crate::support::{cell, columns, data, is, open, parse, refused};

/// Many small pages, read by many threads at once, in row groups that end within a word of bits.
#[test]
fn a_file_of_many_pages_is_read_in_parallel() {
    let (rows, width) = (20_000, 12);
    let expected: Vec<Vec<f64>> =
        (0..width).map(|at| (0..rows).map(|row| cell(row, at, at % 2 == 0)).collect()).collect();
    let fields: String = (0..width).map(|at| format!("required double m{at};")).collect();
    let schema = parquet::schema::parser::parse_message_type(&format!("message table {{{fields}}}")).unwrap();
    let pages =
        WriterProperties::builder().set_write_batch_size(10).set_data_page_row_count_limit(10).build();
    let file = tempfile::NamedTempFile::new().unwrap();
    let mut writer = SerializedFileWriter::new(file.as_file(), Arc::new(schema), Arc::new(pages)).unwrap();
    for part in [0..7_001, 7_001..rows] {
        let mut group = writer.next_row_group().unwrap();
        for values in &expected {
            let mut column = group.next_column().unwrap().unwrap();
            column.typed::<DoubleType>().write_batch(&values[part.clone()], None, None).unwrap();
            column.close().unwrap();
        }
        group.close().unwrap();
    }
    writer.close().unwrap();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(8).build().unwrap();
    assert!(columns(&pool.install(|| open(&file, "")).unwrap()) == expected);
}

#[test]
fn a_small_file_of_very_many_rows_is_refused() {
    let schema = parquet::schema::parser::parse_message_type("message table { required double a; }").unwrap();
    let mut bytes = Vec::new();
    let mut writer = SerializedFileWriter::new(&mut bytes, Arc::new(schema), Arc::default()).unwrap();
    let mut group = writer.next_row_group().unwrap();
    let mut column = group.next_column().unwrap().unwrap();
    column.typed::<DoubleType>().write_batch(&vec![0.5; 1 << 20], None, None).unwrap();
    column.close().unwrap();
    group.close().unwrap();
    writer.close().unwrap();
    assert_eq!(parse(&bytes, "").unwrap().columns[0].rows(), 1 << 20);
    // The footer's counts of 2^20, as zigzag varints, become 127 times as large.
    while let Some(at) = bytes.windows(4).position(|count| count == [0x80, 0x80, 0x80, 0x01]) {
        bytes[at + 3] = 0x7f;
    }
    refused(parse(&bytes, ""), &["unpacks", "limit"]);
}

#[test]
fn nulls_and_nans_are_missing_and_lists_are_left_out() {
    let path = data("holes.parquet");
    refused(open(&path, ""), &["row 2, column \"a\"", "null", "--missing"]);
    is(open(&path, "--worst"), "a: 1 1 0 | b: 0 1 1", &["2 missing values", "tokens"]);
    is(open(&path, "--drop-rows"), "a: 1 | b: 0", &[]);
}

#[test]
fn one_metric_is_chosen_from_a_long_table() {
    refused(open(data("metrics.parquet"), ""), &["row 37", "--metric"]);
    let chosen = open(data("metrics.parquet"), "--metric brier").unwrap();
    assert_eq!(columns(&chosen), columns(&open(data("formats/wide.csv"), "").unwrap()));
}
