//! Distances between real members that were rounded to 16-bit steps. All sums are exact integers,
//! so every instruction set gives the same keys.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rademacher_classes::Bracket;
use rayon::prelude::*;

use super::Norm;
use super::exact::each_pair;
use super::steps::{self, Member, Steps};
use super::traversal::Metric;
use crate::listed::Listed;

type Line = steps::Line<i16, 32>;

/// The most vectors that a lane of 32 bits can take in without overflowing.
pub(super) const MAX_VECTORS: usize = 256;

/// The lines of each centre of a round that fit in the second-level cache together.
const CACHED_LINES: usize = 96;

pub(super) struct Rounded {
    rows: usize,
    norm: Norm,
    pub(super) steps: Steps,
    members: Vec<Member<i16, 32>>,
    level: Level,
}

impl Rounded {
    pub(super) fn new(listed: &Listed, norm: Norm, steps: Steps) -> Self {
        let level = Level::new();
        let round = |column| dispatch!(level, simd => steps.round(simd, column, |bits| bits as i16));
        let members: Vec<_> = listed.columns.par_iter().map(round).collect();
        let steps = if norm == Norm::L2 { steps.measured(&members, listed.rows) } else { steps };
        Self { rows: listed.rows, norm, steps, members, level }
    }

    /// The squared distances, from dot products in tiles of `HEIGHT` members by four centres.
    #[inline(always)]
    fn squares<S: Simd, const HEIGHT: usize>(
        &self,
        simd: S,
        members: &[usize],
        centres: &[usize],
        out: &mut [f64],
    ) {
        by_tiles::<_, 32, HEIGHT>(
            &self.members,
            MAX_VECTORS * S::i16s::LEN / 32,
            members,
            centres,
            out,
            #[inline(always)]
            |left, right| {
                let mut totals = [[0; 4]; HEIGHT];
                for (totals, sums) in totals.iter_mut().zip(&lane_sums(simd, left, right)) {
                    for (total, lanes) in totals.iter_mut().zip(sums) {
                        *total =
                            lanes.as_slice().iter().fold(0_i64, |sum, &lane| sum.wrapping_add(lane.into()));
                    }
                }
                totals
            },
        );
    }

    /// Combines the absolute differences of two members lane by lane, and then across the lanes.
    #[inline(always)]
    fn differences<S: Simd>(&self, simd: S, a: usize, b: usize) -> f64 {
        let (mut total, ones) = (0_i64, S::i16s::splat(simd, 1));
        let mut largest = S::i16s::splat(simd, 0);
        for (left, right) in self.members[a].lines.chunks(1 << 10).zip(self.members[b].lines.chunks(1 << 10))
        {
            let mut sums = S::i32s::splat(simd, 0);
            for (left, right) in left.iter().zip(right) {
                for part in 0..32 / S::i16s::LEN {
                    let (left, right) = (load(simd, left, part), load(simd, right, part));
                    let gap = left.max(right) - left.min(right);
                    if self.norm == Norm::L1 {
                        sums += gap.pairwise_dot_product(ones);
                    } else {
                        largest = largest.max(gap);
                    }
                }
            }
            total += i64::from(sums.as_slice().iter().fold(0_i32, |sum, &lane| sum.wrapping_add(lane)));
        }
        total.max(largest.as_slice().iter().fold(0, |most, &lane| most.max(lane)).into()) as f64
    }
}

impl Metric for Rounded {
    fn keys(&self, members: &[usize], centres: &[usize], out: &mut [f64]) {
        #[inline(always)]
        fn run<S: Simd>(simd: S, this: &Rounded, members: &[usize], centres: &[usize], out: &mut [f64]) {
            if this.norm != Norm::L2 {
                each_pair(
                    members,
                    centres,
                    out,
                    #[inline(always)]
                    |a, b| this.differences(simd, a, b),
                );
            } else if S::i16s::LEN == 32 || cfg!(target_arch = "aarch64") {
                this.squares::<S, 6>(simd, members, centres, out);
            } else {
                // There are only 16 vector registers.
                this.squares::<S, 2>(simd, members, centres, out);
            }
        }
        dispatch!(self.level, simd => run(simd, self, members, centres, out));
    }

    fn distance(&self, key: f64) -> Bracket {
        self.steps.distance(self.norm.of_key(key, self.rows))
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, line: &Line, part: usize) -> S::i16s {
    S::i16s::from_slice(simd, &line.0[part * S::i16s::LEN..][..S::i16s::LEN])
}

/// Writes squared distances in the order of [`Metric::keys`]. `dots` multiplies up to `most_lines` of
/// `HEIGHT` members by the same lines of four centres.
#[inline(always)]
pub(super) fn by_tiles<T, const N: usize, const HEIGHT: usize>(
    all: &[Member<T, N>],
    most_lines: usize,
    members: &[usize],
    centres: &[usize],
    out: &mut [f64],
    dots: impl Fn([&[steps::Line<T, N>]; HEIGHT], [&[steps::Line<T, N>]; 4]) -> [[i64; 4]; HEIGHT],
) {
    each_pair(members, centres, out, |a, b| (all[a].squares + all[b].squares) as f64);
    let lines = all[0].lines.len();
    let block = lines.div_ceil(lines.div_ceil(most_lines.min(CACHED_LINES)));
    for first in (0..lines).step_by(block) {
        // Short tiles repeat their last entry.
        let blocks = |names: &[usize], size: usize| -> Vec<_> {
            let of =
                |index: usize| &all[names[index.min(names.len() - 1)]].lines[first..lines.min(first + block)];
            (0..names.len().next_multiple_of(size)).map(of).collect()
        };
        let (left, right) = (blocks(members, HEIGHT), blocks(centres, 4));
        for (&left, out) in left.as_chunks().0.iter().zip(out.chunks_mut(HEIGHT * centres.len())) {
            for (tile, &right) in right.as_chunks().0.iter().enumerate() {
                for (out, dots) in out.chunks_mut(centres.len()).zip(dots(left, right)) {
                    out[4 * tile..].iter_mut().zip(dots).for_each(|(out, dot)| *out -= 2.0 * dot as f64);
                }
            }
        }
    }
}

#[inline(always)]
fn lane_sums<S: Simd, const HEIGHT: usize>(
    simd: S,
    left: [&[Line]; HEIGHT],
    right: [&[Line]; 4],
) -> [[S::i32s; 4]; HEIGHT] {
    // With the lengths known to be equal the loop has no way out, and its sums stay in registers.
    let (mut left, mut right, count) = (left, right, left[0].len());
    for lines in &mut left {
        *lines = &lines[..count];
    }
    for lines in &mut right {
        *lines = &lines[..count];
    }
    let mut sums = [[S::i32s::splat(simd, 0); 4]; HEIGHT];
    for line in 0..count {
        for part in 0..32 / S::i16s::LEN {
            for (sums, left) in sums.iter_mut().zip(&left) {
                let member = load(simd, &left[line], part);
                for (sum, right) in sums.iter_mut().zip(&right) {
                    *sum += member.pairwise_dot_product(load(simd, &right[line], part));
                }
            }
        }
    }
    sums
}

#[cfg(test)]
mod tests {
    use rademacher_classes::{Column, Range, Stream, Table};

    use super::*;

    #[test]
    fn every_instruction_set_agrees_with_plain_sums() {
        let best = Level::new();
        let levels = [
            best,
            Level::baseline(),
            #[cfg(target_arch = "x86_64")]
            best.as_avx2().map_or(best, Level::Avx2),
        ];
        for rows in [1, 31, 33, 513, 8_193, 33_000] {
            // The first two members are as far apart as can be, which fills the accumulators.
            let mut stream = Stream::new(rows as u64, 0);
            let mut columns = vec![Column::new(vec![-1.0; rows]), Column::new(vec![1.0; rows])];
            columns.extend((0..5).map(|_| Column::new((0..rows).map(|_| stream.uniform()).collect())));
            let table = Table::new(columns, Range::SIGNED_UNIT).unwrap();
            let (listed, all) = (Listed::new(&table).unwrap(), [0, 1, 2, 3, 4, 5, 6]);
            for (norm, coarse) in
                [(Norm::L1, false), (Norm::L2, false), (Norm::L2, true), (Norm::Infinity, false)]
            {
                let steps =
                    if coarse { Steps::coarse(table.range()) } else { Steps::fine(&listed.columns, norm) };
                let mut metric = Rounded::new(&listed, norm, steps);
                let mut expected = [0.0; 49];
                each_pair(&all, &all, &mut expected, |a, b| {
                    let steps = |member: usize| {
                        metric.members[member].lines.iter().flat_map(|line| line.0).map(f64::from)
                    };
                    let gaps = steps(a).zip(steps(b)).map(|(left, right)| (left - right).abs());
                    match norm {
                        Norm::L1 => gaps.sum(),
                        Norm::L2 => gaps.map(|gap| gap * gap).sum(),
                        Norm::Infinity => gaps.fold(0.0, f64::max),
                    }
                });
                #[cfg(target_arch = "x86_64")]
                if let Some(bytes) =
                    super::super::bytes::Bytes::new(&listed, table.range()).filter(|_| coarse)
                {
                    let mut keys = [0.0; 49];
                    bytes.keys(&all, &all, &mut keys);
                    assert_eq!(keys, expected, "{rows} rows as bytes");
                }
                for &level in &levels {
                    let mut keys = [0.0; 49];
                    metric.level = level;
                    metric.keys(&all, &all, &mut keys);
                    assert_eq!(keys, expected, "{rows} rows in {norm:?} on {level:?}");
                }
            }
        }
    }
}
