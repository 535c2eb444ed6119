use fearless_simd::Level;

use super::*;
use crate::{Finite, Projection, Range, Stream, Table};

/// Every instruction set that this processor has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(target_arch = "x86_64")]
    let older = [best.as_avx2().map(Level::Avx2), best.as_sse4_2().map(Level::Sse4_2)];
    #[cfg(not(target_arch = "x86_64"))]
    let older: [Option<Level>; 0] = [];
    [best, Level::baseline()].into_iter().chain(older.into_iter().flatten()).collect()
}

fn table(rows: usize, columns: usize, cell: impl Fn(usize, f64) -> f64) -> Table {
    let mut stream = Stream::new(rows as u64, columns as u64);
    let values: Vec<f64> = (0..rows * columns).map(|index| cell(index % columns, stream.uniform())).collect();
    Table::from_rows(columns, &values, Range::new(-3.0, 5.0).unwrap()).unwrap()
}

fn plain_sums(table: &Table, weights: &[f64]) -> Vec<f64> {
    let sum =
        |column: &Column| weights.iter().enumerate().map(|(row, weight)| weight * column.get(row)).sum();
    table.columns().iter().map(sum).collect()
}

#[test]
fn every_instruction_set_agrees_with_plain_sums_on_awkward_sizes() {
    type Cell = fn(usize, f64) -> f64;
    let cells: [(Cell, f64); 5] = [
        (|_, u| f64::from(u < 0.4), 0.0),
        (|_, u| 8.0 * u - 3.0, 4e-6),
        (|column, u| if column == 17 { u } else { f64::from(u < 0.9) }, 5e-7),
        // Nearly every value at the top of its span: the most that 32 bits must hold.
        (|column, u| if column % 16 == 0 { -3.0 * u } else { 5.0 }, 4e-6),
        (|_, _| 0.3, 1e-14),
    ];
    let shapes = [
        (1, 1, 1),
        (29, 15, 7),
        (30, 16, 8),
        (31, 17, 9),
        (64, 33, 3),
        (65, 2, 17),
        (129, 40, 70),
        (3_840, 3, 2),
        (7_711, 19, 5),
    ];
    for (cell, error_per_row) in cells {
        for (rows, columns, draws) in shapes {
            let table = table(rows, columns, cell);
            let all_positive = SignBlock::enumerated(rows, 0..1).negated();
            for signs in [SignBlock::random(rows, 0..draws, 3), all_positive] {
                let results: Vec<_> = levels()
                    .into_iter()
                    .map(|level| {
                        let (mut sums, mut best) =
                            (vec![0.0; signs.draws() * columns], vec![Bracket::default(); signs.draws()]);
                        let error = table.kernel.sums(level, &table.columns, &signs, &mut sums);
                        table.kernel.maximize(level, &table.columns, &signs, &mut best);
                        (sums, best, error)
                    })
                    .collect();
                assert!(results.iter().all(|result| *result == results[0]));
                let (sums, best, error) = &results[0];
                assert!(*error <= error_per_row * rows as f64);
                // The plain sums round too, unless they are of whole numbers.
                let allowed = error + error_per_row.min(1e-16) * (rows * rows) as f64;
                let mut weights = vec![0.0; rows];
                for (draw, (sums, best)) in sums.chunks(columns).zip(best).enumerate() {
                    signs.unpack(draw, &mut weights);
                    assert!(
                        sums.iter()
                            .zip(plain_sums(&table, &weights))
                            .all(|(sum, plain)| (sum - plain).abs() <= allowed)
                    );
                    assert_eq!(*best, Bracket::around(sums.iter().copied().fold(f64::MIN, f64::max), *error));
                }
            }
        }
    }
}

#[test]
fn real_weights_agree_with_plain_sums_singly_and_in_batches() {
    let table = table(1_100, 300, |column, u| if column % 3 == 0 { f64::from(u < 0.5) } else { u });
    let mut stream = Stream::new(1, 2);
    let weights: Vec<f64> = (0..7 * 1_100).map(|_| stream.normal()).collect();
    let (mut sums, mut best) = (vec![0.0; 300], [Bracket::default(); 7]);
    table.maximize_each(&weights, &mut best);
    for (weights, best) in weights.chunks(1_100).zip(best) {
        let plain = plain_sums(&table, weights);
        table.sums(weights, &mut sums);
        assert!(sums.iter().zip(&plain).all(|(sum, plain)| (sum - plain).abs() < 1e-11));
        assert!((best.upper - plain.into_iter().fold(f64::MIN, f64::max)).abs() < 1e-11);
    }
}
