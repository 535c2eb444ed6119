//! Parquet, as pyarrow writes it.

use crate::support::{columns, data, is, open, refused};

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
