//! The machine's limits: bare loops of the instructions that our kernels are made of.

use std::hint::black_box;

use fearless_simd::{Level, dispatch, prelude::*, u64x8};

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
    #[repr(align(64))]
    struct Entry([u32; 64]);

    #[inline(always)]
    fn run() {
        let (entries, mut sums) = ([const { Entry([1; 64]) }; 64], [0_u32; 64]);
        for _ in 0..ROUNDS {
            for entry in black_box(&entries) {
                sums.iter_mut().zip(&entry.0).for_each(|(sum, value)| *sum = sum.wrapping_add(*value));
            }
        }
        black_box(sums);
    }

    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx512f") {
        #[target_feature(enable = "avx512f")]
        fn wide() {
            run();
        }
        // SAFETY: the feature was just detected.
        return on_every_thread(cells / 80.0, 256, || unsafe { wide() });
    }
    on_every_thread(cells / 80.0, 256, || dispatch!(Level::new(), _ => run()))
}

/// So many products added in single precision, on registers.
#[must_use]
pub fn multiply_adds(products: f64) -> Cost {
    /// Twelve vectors of the processor's own width fit in its registers.
    #[inline(always)]
    fn run<S: Simd>(simd: S) {
        let (factor, mut sums) = black_box((S::f32s::splat(simd, 0.5), [S::f32s::splat(simd, 1.0); 12]));
        for _ in 0..ROUNDS * 4_096 / S::f32s::LEN {
            for sum in &mut sums {
                *sum = sum.mul_add(factor, factor);
            }
        }
        black_box(sums);
    }
    on_every_thread(products / 16.0, 256 * 12, || dispatch!(Level::new(), simd => run(simd)))
}
