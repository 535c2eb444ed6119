//! The machine's limits: bare loops of the instructions that our kernels are made of.

use std::hint::black_box;

use fearless_simd::{Level, dispatch, f32x16, prelude::*, u32x16, u64x8};

use crate::{Cost, library};

const ROUNDS: usize = 4_096;

/// The time for `operations`, when every thread does `ROUNDS * per_round` of them in one `job`.
fn on_every_thread(operations: f64, per_round: usize, job: impl Fn() + Sync) -> Cost {
    let cost = library(|| rayon::broadcast(|_| job()));
    Cost {
        seconds: cost.seconds * operations / (ROUNDS * per_round * rayon::current_num_threads()) as f64,
        ..cost
    }
}

/// Five vector operations for every 1,024 cells, at the speed of a loop of three on registers.
#[must_use]
pub fn counts(cells: f64) -> Cost {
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
#[must_use]
pub fn loads(cells: f64) -> Cost {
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

/// So many products added in single precision, on registers.
#[must_use]
pub fn multiply_adds(products: f64) -> Cost {
    on_every_thread(products / 16.0, 256 * 12, || {
        dispatch!(Level::new(), simd => {
            let (factor, mut sums) = black_box((f32x16::splat(simd, 0.5), [f32x16::splat(simd, 1.0); 12]));
            for _ in 0..ROUNDS * 256 {
                for sum in &mut sums {
                    *sum = sum.mul_add(factor, factor);
                }
            }
            black_box(sums);
        });
    })
}
