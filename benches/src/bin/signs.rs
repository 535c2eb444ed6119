//! The sign kernel for tables, through the library and through `rademacher complexity`.

use std::hint::black_box;

use anyhow::Result;
use fearless_simd::{Level, dispatch, prelude::*, u32x16, u64x8};
use rademacher_benches::{Cost, command, library, peer, report, table_file, uniform_table, wanted};
use rademacher_classes::{Bracket, Projection, SignBlock};

const ROUNDS: usize = 4_096;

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
            (load_limit(cells), "vector loads")
        } else {
            (count_limit(cells), "vector operations")
        };
        report(&format!("{name}: library"), kernel, &format!("the machine's limit on {of}"), limit);
    }
    Ok(())
}

/// The time for `operations`, when every thread does `ROUNDS * per_round` of them in one `job`.
fn on_every_thread(operations: f64, per_round: usize, job: impl Fn() + Sync) -> Cost {
    let cost = library(|| rayon::broadcast(|_| job()));
    Cost {
        seconds: cost.seconds * operations / (ROUNDS * per_round * rayon::current_num_threads()) as f64,
        ..cost
    }
}

/// Five vector operations for every 1,024 cells, at the speed of a loop of three on registers.
fn count_limit(cells: f64) -> Cost {
    on_every_thread(5.0 * cells / 1_024.0, 3 * 256 * 8, || {
        dispatch!(Level::new(), simd => {
            let masks = black_box([u64x8::splat(simd, 5); 8]);
            let (words, mut counts) = ([5_u64; 256], masks);
            for _ in 0..ROUNDS {
                for &word in black_box(&words) {
                    for lane in 0..8 {
                        counts[lane] += (masks[lane] & u64x8::splat(simd, word)).count_ones();
                    }
                }
            }
            black_box(counts);
        });
    })
}

/// One load and addition for every 5 rows of 16 columns, in order and from the nearest cache.
fn load_limit(cells: f64) -> Cost {
    on_every_thread(cells / 80.0, 256, || {
        dispatch!(Level::new(), simd => {
            let (entries, mut sums) = ([[u32x16::splat(simd, 1); 8]; 32], [u32x16::splat(simd, 0); 8]);
            for _ in 0..ROUNDS {
                for entries in black_box(&entries) {
                    for lane in 0..8 {
                        sums[lane] += entries[lane];
                    }
                }
            }
            black_box(sums);
        });
    })
}
