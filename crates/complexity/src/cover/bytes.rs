//! L2 distances between coarsely rounded members, by AVX-512's products of bytes. The keys are
//! those of [`Rounded`](super::rounded::Rounded) on the same steps, in half the time.

use std::arch::x86_64::*;

use fearless_simd::prelude::*;
use fearless_simd::{Avx512, Level, dispatch, i8x64, i32x4};
use rademacher_classes::{Bracket, Range};
use rayon::prelude::*;

use super::Norm;
use super::rounded::{MAX_VECTORS, by_tiles};
use super::steps::{self, Member, Steps};
use super::traversal::Metric;
use crate::listed::Listed;

type Line = steps::Line<i8, 64>;

/// The members in a tile. With four centres they fill 29 of the 32 registers.
const HEIGHT: usize = 6;

pub(super) struct Bytes {
    simd: Avx512,
    rows: usize,
    pub(super) steps: Steps,
    members: Vec<Member<i8, 64>>,
}

impl Bytes {
    /// `None` if the processor lacks the instructions.
    pub(super) fn new(listed: &Listed, range: Range) -> Option<Self> {
        let (simd, steps) = (Level::new().as_avx512()?, Steps::coarse(range));
        let round = |column| dispatch!(Level::new(), simd => steps.round(simd, column, |bits| bits as i8));
        let members: Vec<_> = listed.columns.par_iter().map(round).collect();
        Some(Self { simd, rows: listed.rows, steps: steps.measured(&members, listed.rows), members })
    }
}

impl Metric for Bytes {
    fn keys(&self, members: &[usize], centres: &[usize], out: &mut [f64]) {
        by_tiles(&self.members, MAX_VECTORS, members, centres, out, |left, right| {
            dots(self.simd, left, right)
        });
        // One factor of each product must be unsigned, so the centres were raised by 128.
        for (out, &member) in out.chunks_mut(centres.len()).zip(members) {
            let excess = 256.0 * self.members[member].sum as f64;
            out.iter_mut().for_each(|key| *key += excess);
        }
    }

    fn distance(&self, key: f64) -> Bracket {
        self.steps.distance(Norm::L2.of_key(key, self.rows))
    }
}

fearless_simd::kernel!(
    fn dots(simd: Avx512, left: [&[Line]; HEIGHT], right: [&[Line]; 4]) -> [[i64; 4]; HEIGHT] {
        let ([a, b, c, d, e, f], [p, q, r, s]) = (left, right);
        let load = |line: &Line| __m512i::from(i8x64::simd_from(simd, line.0));
        let raise = |line: &Line| _mm512_xor_si512(load(line), _mm512_set1_epi8(i8::MIN));
        let mut sums = [[_mm512_setzero_si512(); 4]; HEIGHT];
        let members = a.iter().zip(b).zip(c).zip(d).zip(e).zip(f);
        for ((((((a, b), c), d), e), f), (((p, q), r), s)) in members.zip(p.iter().zip(q).zip(r).zip(s)) {
            let centres = [raise(p), raise(q), raise(r), raise(s)];
            for (sums, member) in sums.iter_mut().zip(&[load(a), load(b), load(c), load(d), load(e), load(f)])
            {
                for (sum, &centre) in sums.iter_mut().zip(&centres) {
                    *sum = _mm512_dpbusd_epi32(*sum, centre, *member);
                }
            }
        }
        // Adds up the lanes of four vectors at once.
        let mut totals = [[0; 4]; HEIGHT];
        for (totals, &[a, b, c, d]) in totals.iter_mut().zip(&sums) {
            let ab = _mm512_add_epi32(_mm512_unpacklo_epi32(a, b), _mm512_unpackhi_epi32(a, b));
            let cd = _mm512_add_epi32(_mm512_unpacklo_epi32(c, d), _mm512_unpackhi_epi32(c, d));
            let all = _mm512_add_epi32(_mm512_unpacklo_epi64(ab, cd), _mm512_unpackhi_epi64(ab, cd));
            let half = _mm256_add_epi32(_mm512_castsi512_si256(all), _mm512_extracti64x4_epi64::<1>(all));
            let four = _mm_add_epi32(_mm256_castsi256_si128(half), _mm256_extracti128_si256::<1>(half));
            *totals = <[i32; 4]>::from(i32x4::simd_from(simd, four)).map(i64::from);
        }
        totals
    }
);
