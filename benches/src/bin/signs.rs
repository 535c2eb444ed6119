//! The sign kernel for tables, through the library and through `rademacher complexity`.

use anyhow::Result;
use rademacher_benches::{command, library, limit, peer, report, table_file, uniform_table, wanted};
use rademacher_classes::{Bracket, Projection, SignBlock};

fn main() -> Result<()> {
    let shapes = [
        (10_000, 2_000, 8_192),
        (200, 50_000, 8_192),
        (1_000_000, 20, 1_024),
        (777, 131, 1_000),
        (100_000, 2_000, 1_024),
    ];
    for (rows, columns, draws) in shapes {
        for kind in ["binary", "real"] {
            let name = format!("Rademacher average, {kind} {rows} x {columns}, {draws} draws");
            if wanted(&name) {
                compare(&name, kind, rows, columns, draws)?;
            }
        }
    }
    Ok(())
}

fn compare(name: &str, kind: &str, rows: usize, columns: usize, draws: u64) -> Result<()> {
    let path = table_file(kind, rows, columns, if kind == "real" { "float32" } else { "uint8" }, "npy")?;
    let numpy = peer("signs_numpy.py", [&path, &draws.to_string()])?;
    let whole = command([
        "complexity",
        "--losses",
        &path,
        "--json",
        "--only",
        "rademacher",
        "--draws",
        &draws.to_string(),
    ])?;
    report(&format!("{name}: command"), whole, "NumPy float32", numpy);

    let table = uniform_table(kind, rows, columns)?;
    let kernel = library(|| {
        SignBlock::map_random(rows, 0..draws, 1, |signs| {
            let mut best = vec![Bracket::default(); signs.draws()];
            table.maximize_signs(signs, &mut best);
            best
        })
    });
    report(&format!("{name}: library"), kernel, "NumPy float32", numpy);
    if (rows, columns) == (10_000, 2_000) {
        let cells = (rows * columns) as f64 * draws as f64;
        let (limit, of) = if kind == "real" {
            (limit::loads(cells), "vector loads")
        } else {
            (limit::counts(cells), "vector operations")
        };
        report(&format!("{name}: library"), kernel, &format!("the machine's limit on {of}"), limit);
    }
    Ok(())
}
