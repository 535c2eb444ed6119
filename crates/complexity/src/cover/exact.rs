//! Distances without rounding the values: between bits, and between floats.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, u64x8};
use rademacher_classes::Bracket;
use rademacher_concentration::round::{down, up};

use super::Norm;
use super::traversal::Metric;
use crate::listed::Listed;

impl Norm {
    /// The distance whose sum of absolute values, sum of squares or largest value is `key`.
    pub(super) fn of_key(self, key: f64, rows: usize) -> f64 {
        match self {
            Self::L1 => key / rows as f64,
            Self::L2 => (key / rows as f64).sqrt(),
            Self::Infinity => key,
        }
    }
}

/// Writes `key` of each pair, in the order of [`Metric::keys`].
#[inline(always)]
pub(super) fn each_pair(
    members: &[usize],
    centres: &[usize],
    out: &mut [f64],
    key: impl Fn(usize, usize) -> f64,
) {
    for (&member, out) in members.iter().zip(out.chunks_exact_mut(centres.len())) {
        for (&centre, out) in centres.iter().zip(out) {
            *out = key(member, centre);
        }
    }
}

/// One cache line of bits.
#[derive(Clone, Copy, PartialEq)]
#[repr(align(64))]
struct Line([u64; 8]);

/// Members with values 0 and 1.
pub(super) struct Bits {
    rows: usize,
    norm: Norm,
    /// One member after another, each padded to whole lines.
    lines: Vec<Line>,
}

impl Bits {
    pub(super) fn new(rows: usize, columns: &[&[u64]], norm: Norm) -> Self {
        let line = |words: &[u64]| Line(std::array::from_fn(|word| words.get(word).copied().unwrap_or(0)));
        Self { rows, norm, lines: columns.iter().flat_map(|words| words.chunks(8).map(line)).collect() }
    }

    #[inline(always)]
    fn member(&self, index: usize) -> &[Line] {
        let length = self.rows.div_ceil(512);
        &self.lines[index * length..][..length]
    }

    #[inline(always)]
    fn differing<S: Simd>(&self, simd: S, a: usize, b: usize) -> f64 {
        let mut counts = u64x8::splat(simd, 0);
        for (left, right) in self.member(a).iter().zip(self.member(b)) {
            counts += (u64x8::simd_from(simd, left.0) ^ u64x8::simd_from(simd, right.0)).count_ones();
        }
        counts.as_slice().iter().fold(0_u64, |sum, &lane| sum.wrapping_add(lane)) as f64
    }
}

impl Metric for Bits {
    fn keys(&self, members: &[usize], centres: &[usize], out: &mut [f64]) {
        if self.norm == Norm::Infinity {
            return each_pair(members, centres, out, |a, b| f64::from(self.member(a) != self.member(b)));
        }
        dispatch!(Level::new(), simd => each_pair(members, centres, out, #[inline(always)] |a, b| self.differing(simd, a, b)));
    }

    fn distance(&self, key: f64) -> Bracket {
        let distance = self.norm.of_key(key, self.rows);
        if distance == 1.0 {
            Bracket::exact(1.0)
        } else {
            Bracket { lower: down(distance), upper: up(distance) }
        }
    }
}

/// Members as floats.
pub(super) struct Reals {
    columns: Vec<Vec<f64>>,
    norm: Norm,
}

impl Reals {
    pub(super) fn new(listed: &Listed, norm: Norm) -> Self {
        let columns =
            listed.columns.iter().map(|column| (0..listed.rows).map(|row| column.get(row)).collect());
        Self { columns: columns.collect(), norm }
    }
}

impl Metric for Reals {
    /// The keys are the distances themselves.
    fn keys(&self, members: &[usize], centres: &[usize], out: &mut [f64]) {
        each_pair(members, centres, out, |a, b| {
            let gaps = self.columns[a].iter().zip(&self.columns[b]).map(|(left, right)| (left - right).abs());
            // Measured against the largest gap, squares neither overflow nor vanish.
            let largest = gaps.clone().fold(0.0, |largest, gap| if gap > largest { gap } else { largest });
            let key = match self.norm {
                _ if largest == 0.0 => 0.0,
                Norm::L1 => gaps.map(|gap| gap / largest).sum(),
                Norm::L2 => gaps.map(|gap| (gap / largest).powi(2)).sum(),
                Norm::Infinity => 1.0,
            };
            largest * self.norm.of_key(key, self.columns[a].len())
        });
    }

    fn distance(&self, key: f64) -> Bracket {
        Bracket::around(key, key * (self.columns[0].len() + 8) as f64 * f64::EPSILON)
    }
}
