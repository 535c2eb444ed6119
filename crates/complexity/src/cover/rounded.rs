//! Distances between real members that were rounded to 16-bit steps. All sums are exact integers,
//! so every instruction set gives the same keys.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch};
use rademacher_classes::{Bracket, Column};
use rademacher_concentration::round::{down, up};
use rayon::prelude::*;

use super::Norm;
use super::exact::each_pair;
use super::traversal::Metric;
use crate::listed::Listed;

/// One cache line of steps, and the widest vector.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct Line([i16; 32]);

/// Products of steps up to this size can be added 512 times in 32 bits.
const MOST_IN_PRODUCTS: f64 = 2_047.0;

/// Differences of steps up to this size fit in 16 bits.
const MOST_IN_DIFFERENCES: f64 = 16_383.0;

pub(super) struct Rounded {
    rows: usize,
    norm: Norm,
    /// The size of a step. A value is within half of it of its rounding.
    step: f64,
    /// The steps of each member from the middle of all values, padded with zeros, and their sum of squares.
    members: Vec<(Vec<Line>, i64)>,
    level: Level,
}

impl Rounded {
    pub(super) fn new(listed: &Listed, norm: Norm) -> Self {
        let (rows, level) = (listed.rows, Level::new());
        let wider = |a: (f64, f64), b: (f64, f64)| (a.0.min(b.0), a.1.max(b.1));
        let extent = |column: &Column| {
            column.reals().map_or((0.0, 1.0), |values| dispatch!(level, _ => extent(values)))
        };
        let (low, high) = listed.columns.par_iter().map(extent).reduce_with(wider).unwrap_or_default();
        let most = if norm == Norm::L2 { MOST_IN_PRODUCTS } else { MOST_IN_DIFFERENCES };
        let step = up((high - low) / (2.0 * most)).max(f64::MIN_POSITIVE);
        let round = |column: &Column| dispatch!(level, _ => round(column, low, step.recip(), most));
        Self { rows, norm, step, members: listed.columns.par_iter().map(round).collect(), level }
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
        // A short tile repeats its last entry.
        let pick = |names: &[usize], index: usize| &self.members[names[index.min(names.len() - 1)]];
        for (members, out) in members.chunks(HEIGHT).zip(out.chunks_mut(HEIGHT * centres.len())) {
            let left: [_; HEIGHT] = std::array::from_fn(|index| pick(members, index));
            for (tile, some) in centres.chunks(4).enumerate() {
                let right: [_; 4] = std::array::from_fn(|index| pick(some, index));
                let dots = dots(simd, left.map(|member| &member.0[..]), right.map(|centre| &centre.0[..]));
                for (row, out) in out.chunks_mut(centres.len()).enumerate() {
                    for (column, out) in out[4 * tile..][..some.len()].iter_mut().enumerate() {
                        *out = (left[row].1 + right[column].1 - 2 * dots[row][column]) as f64;
                    }
                }
            }
        }
    }

    /// Combines the absolute differences of two members lane by lane, and then across the lanes.
    #[inline(always)]
    fn differences<S: Simd>(&self, simd: S, a: usize, b: usize) -> f64 {
        let (mut total, ones) = (0_i64, S::i16s::splat(simd, 1));
        let mut largest = S::i16s::splat(simd, 0);
        for (left, right) in self.members[a].0.chunks(1 << 10).zip(self.members[b].0.chunks(1 << 10)) {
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
                this.squares::<S, 4>(simd, members, centres, out);
            } else {
                // There are only 16 vector registers.
                this.squares::<S, 2>(simd, members, centres, out);
            }
        }
        dispatch!(self.level, simd => run(simd, self, members, centres, out));
    }

    fn distance(&self, key: f64) -> Bracket {
        // Two roundings of half a step each, and a little for the floats that computed them.
        let (steps, error) = (self.norm.of_key(key, self.rows), 1.0 + 1e-9);
        Bracket { lower: down((steps - error).max(0.0) * self.step), upper: up((steps + error) * self.step) }
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, line: &Line, part: usize) -> S::i16s {
    S::i16s::from_slice(simd, &line.0[part * S::i16s::LEN..][..S::i16s::LEN])
}

#[inline(always)]
fn dots<S: Simd, const HEIGHT: usize>(
    simd: S,
    left: [&[Line]; HEIGHT],
    right: [&[Line]; 4],
) -> [[i64; 4]; HEIGHT] {
    let (lines, parts) = (left[0].len(), 32 / S::i16s::LEN);
    let mut totals = [[0_i64; 4]; HEIGHT];
    // A lane takes two products at a time, so 256 steps cannot overflow it.
    for first in (0..lines).step_by(256 / parts) {
        let count = (256 / parts).min(lines - first);
        let (left, right) =
            (left.map(|lines| &lines[first..][..count]), right.map(|lines| &lines[first..][..count]));
        let mut sums = [[S::i32s::splat(simd, 0); 4]; HEIGHT];
        for line in 0..count {
            for part in 0..parts {
                let mut centres = [S::i16s::splat(simd, 0); 4];
                for column in 0..4 {
                    centres[column] = load(simd, &right[column][line], part);
                }
                for row in 0..HEIGHT {
                    let member = load(simd, &left[row][line], part);
                    for column in 0..4 {
                        sums[row][column] += member.pairwise_dot_product(centres[column]);
                    }
                }
            }
        }
        for row in 0..HEIGHT {
            for column in 0..4 {
                let lanes = sums[row][column];
                totals[row][column] +=
                    lanes.as_slice().iter().fold(0_i64, |sum, &lane| sum.wrapping_add(lane.into()));
            }
        }
    }
    totals
}

/// The least and the greatest value.
#[inline(always)]
fn extent(values: &[f64]) -> (f64, f64) {
    let (mut low, mut high) = ([values[0]; 16], [values[0]; 16]);
    let (chunks, rest) = values.as_chunks::<16>();
    for chunk in chunks {
        for lane in 0..16 {
            low[lane] = if chunk[lane] < low[lane] { chunk[lane] } else { low[lane] };
            high[lane] = if chunk[lane] > high[lane] { chunk[lane] } else { high[lane] };
        }
    }
    low.iter()
        .chain(&high)
        .chain(rest)
        .fold((values[0], values[0]), |(low, high), &value| (low.min(value), high.max(value)))
}

/// The steps of a column, which run from −`most` at `low`, and their sum of squares.
#[inline(always)]
fn round(column: &Column, low: f64, per_step: f64, most: f64) -> (Vec<Line>, i64) {
    // Adding this rounds a small float to a whole number, and leaves that in its low bits.
    const SHIFT: f64 = 1.5 * (1_u64 << 52) as f64;
    let mut lines = vec![Line([0; 32]); column.rows().div_ceil(32)];
    let (mut shifted, mut squares) = ([SHIFT; 512], 0_i64);
    for (block, lines) in lines.chunks_mut(16).enumerate() {
        let count = (column.rows() - 512 * block).min(512);
        column.read(512 * block, &mut shifted[..count], |value| (value - low) * per_step + (SHIFT - most));
        shifted[count..].fill(SHIFT);
        for (line, shifted) in lines.iter_mut().zip(shifted.as_chunks::<32>().0) {
            for (out, shifted) in line.0.iter_mut().zip(shifted) {
                *out = shifted.to_bits() as i16;
            }
        }
        for shifted in shifted {
            let steps = i64::from(shifted.to_bits() as i32);
            squares = squares.wrapping_add(steps.wrapping_mul(steps));
        }
    }
    (lines, squares)
}

#[cfg(test)]
mod tests {
    use rademacher_classes::{Range, Stream, Table};

    use super::*;

    #[test]
    fn every_instruction_set_agrees_with_plain_sums() {
        let best = Level::new();
        let mut levels = vec![best, Level::baseline()];
        #[cfg(target_arch = "x86_64")]
        levels.extend(best.as_avx2().map(Level::Avx2));
        for rows in [1, 31, 33, 513, 8_193, 33_000] {
            // The first two members are as far apart as can be, which fills the accumulators.
            let mut stream = Stream::new(rows as u64, 0);
            let mut columns = vec![Column::new(vec![-1.0; rows]), Column::new(vec![1.0; rows])];
            columns.extend((0..5).map(|_| Column::new((0..rows).map(|_| stream.uniform()).collect())));
            let table = Table::new(columns, Range::SIGNED_UNIT).unwrap();
            let (listed, all) = (Listed::new(&table).unwrap(), [0, 1, 2, 3, 4, 5, 6]);
            for norm in [Norm::L1, Norm::L2, Norm::Infinity] {
                let mut metric = Rounded::new(&listed, norm);
                let mut expected = [0.0; 49];
                each_pair(&all, &all, &mut expected, |a, b| {
                    let steps = |member: usize| {
                        metric.members[member].0.iter().flat_map(|line| line.0).map(f64::from)
                    };
                    let gaps = steps(a).zip(steps(b)).map(|(left, right)| (left - right).abs());
                    match norm {
                        Norm::L1 => gaps.sum(),
                        Norm::L2 => gaps.map(|gap| gap * gap).sum(),
                        Norm::Infinity => gaps.fold(0.0, f64::max),
                    }
                });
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
