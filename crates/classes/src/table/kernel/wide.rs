//! Full-width vectors on the first processors with AVX-512, Skylake and Cascade Lake.
//!
//! They lack its later extensions, so `fearless_simd` runs them as AVX2. Subset sums need only to
//! add, which they can do on a whole row at once.

use std::arch::x86_64::{__m512i, _mm512_add_epi32, _mm512_setzero_si512};
use std::mem::transmute;

use super::LANES;
use super::subsets::Row;

/// A row in one register. Only [`run`] makes one, so it proves that the processor has AVX-512.
#[derive(Clone, Copy)]
pub(super) struct Wide(__m512i);

/// Calls `job` with a row of zeros, if the processor has the instructions.
#[inline(always)]
pub(super) fn run(job: impl FnOnce(Wide)) -> bool {
    #[target_feature(enable = "avx512f,bmi2")]
    fn enabled(job: impl FnOnce(Wide)) {
        job(Wide(_mm512_setzero_si512()));
    }
    let is_there = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("bmi2");
    if is_there {
        // SAFETY: both features were just detected.
        unsafe { enabled(job) };
    }
    is_there
}

impl Row for Wide {
    #[inline(always)]
    fn load(self, values: &[u32; LANES]) -> Self {
        // SAFETY: both types are 64 bytes of plain data.
        Self(unsafe { transmute::<[u32; LANES], __m512i>(*values) })
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        // SAFETY: `self` proves the feature.
        Self(unsafe { _mm512_add_epi32(self.0, other.0) })
    }

    #[inline(always)]
    fn values(self) -> [u32; LANES] {
        // SAFETY: both types are 64 bytes of plain data.
        unsafe { transmute(self.0) }
    }
}
