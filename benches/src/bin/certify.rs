//! The certificate, through `rademacher certify` and through the library.

use anyhow::Result;
use rademacher_benches::{command, library, peer, report, table_file, uniform_table, wanted};
use rademacher_classes::{Range, Stream};
use rademacher_concentration::{Delta, bounded_mean};
use rademacher_localization::certificate::{Direction, Request, certify};

fn main() -> Result<()> {
    let load = ["load", "pandas.read_csv, loading only"];
    let confidence_set = ["confidence-set", "bankai-fast-mcs, 1,000 resamples"];
    let means = ["means", "NumPy, loading and column means only"];
    // The two large CSV files are 100 MB each.
    let cases = [
        ("binary", 50_000, 1_000, "csv", load),
        ("real", 28_000, 400, "csv", load),
        ("binary", 5_000, 400, "npy", confidence_set),
        ("real", 5_000, 400, "npy", confidence_set),
        ("binary", 100_000, 1_000, "npy", means),
        ("binary", 1_000_000, 1_000, "npy", means),
        ("real", 50_000, 400, "npy", means),
        ("real", 500_000, 400, "npy", means),
        ("binary", 10, 50_000, "csv", load),
        ("real", 10, 50_000, "csv", load),
    ];
    for (kind, rows, columns, format, [method, against]) in cases {
        let name = format!("certify, {kind} {rows} x {columns} .{format}: command");
        if wanted(&name) {
            let dtype = if kind == "binary" && rows >= 100_000 { "uint8" } else { "float64" };
            let path = table_file(kind, rows, columns, dtype, format)?;
            let ours = command(["certify", "--losses", &path])?;
            report(&name, ours, against, peer("certify_peers.py", [method, &path])?);
        }
    }
    in_memory()
}

/// Exact ties are the hardest case: no column can be dismissed by its moments.
fn in_memory() -> Result<()> {
    let delta = Delta::new(0.05)?;
    for (kind, rows, columns) in
        [("binary", 5_000, 400), ("real", 300, 400), ("real", 5_000, 400), ("real", 50_000, 400)]
    {
        let name = format!("certify, {kind} {rows} x {columns}, all tied: library");
        if wanted(&name) {
            let table = uniform_table(kind, rows, columns)?;
            let ours = library(|| certify(&table, &Request::new(Direction::Losses, delta)));
            let theirs = peer("certify_peers.py", ["bootstrap", &rows.to_string(), &columns.to_string()])?;
            report(&name, ours, "NumPy multiplier bootstrap, 1,000 resamples", theirs);
        }
    }
    for rows in [100, 10_000, 100_000] {
        let name = format!("exact bound for a mean, {rows} values: library");
        if wanted(&name) {
            let mut stream = Stream::new(2, 0);
            let values: Vec<f64> = (0..rows).map(|_| stream.uniform().powi(3)).collect();
            let ours = library(|| bounded_mean::upper(&values, Range::UNIT, delta));
            report(
                &name,
                ours,
                "NumPy, 1,000 Dirichlet draws",
                peer("certify_peers.py", ["dirichlet", &rows.to_string()])?,
            );
        }
    }
    Ok(())
}
