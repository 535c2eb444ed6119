//! Reading long tables, Parquet and raw features. The `certify` suite covers wide CSV and `.npy`.

use anyhow::Result;
use rademacher_benches::{command, input, library, peer, report, wanted};
use rademacher_tables::{Dialect, LabelColumn, read_features};

fn file(layout: &str, kind: &str, rows: usize, columns: usize, format: &str) -> Result<String> {
    let name = format!("{layout}-{kind}-{rows}x{columns}.{format}");
    input(&name, "read.py", &[layout, &rows.to_string(), &columns.to_string(), kind])
}

fn main() -> Result<()> {
    for (layout, kind, rows, columns, format) in [
        ("long", "binary", 1_000, 20, "csv"),
        ("long", "binary", 1_000, 20, "jsonl"),
        ("long", "binary", 50_000, 200, "csv"),
        ("long", "binary", 50_000, 200, "jsonl"),
        ("long", "binary", 50_000, 200, "parquet"),
        ("shuffled", "real", 50_000, 200, "csv"),
        ("shuffled", "real", 50_000, 200, "parquet"),
        ("wide", "real", 50_000, 200, "parquet"),
    ] {
        let name = format!("certify, {layout} {kind} {rows} x {columns} .{format}: command");
        if wanted(&name) {
            let path = file(layout, kind, rows, columns, format)?;
            let (method, against) = match layout {
                "wide" => ("load", "pandas, loading only"),
                _ => ("pivot", "pandas, loading and pivoting only"),
            };
            report(
                &name,
                command(["certify", "--losses", &path])?,
                against,
                peer("read.py", [method, &path])?,
            );
        }
    }
    for rows in [10_000, 1_000_000] {
        let name = format!("read features, {rows} x 20 .csv: library");
        if wanted(&name) {
            let path = file("features", "real", rows, 20, "csv")?;
            let read = || {
                read_features(path.as_ref(), LabelColumn::Required("label"), &Dialect::default(), &|_, _| {})
            };
            read()?;
            report(&name, library(read), "pandas.read_csv", peer("read.py", ["load", &path])?);
        }
    }
    Ok(())
}
