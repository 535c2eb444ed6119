//! One feature of a sample, sorted once, with tied inputs pooled into groups.

use fearless_simd::{Level, dispatch};
use rademacher_concentration::check;
use rayon::prelude::*;

use crate::{Points, Result, Sample};

/// The rows of a sample in increasing order of one feature.
///
/// Rows with equal values (−0.0 equals 0.0) form a group, on which every function of the feature
/// is constant. Groups are numbered from 0 in increasing order, and there is at least one.
#[derive(Clone, Debug)]
pub(crate) struct Line<'a> {
    points: &'a Points,
    feature: usize,
    steps: Vec<Step>,
    groups: usize,
}

/// A row, and whether it is the last of its group.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Step(u32);

impl Step {
    const LAST: u32 = 1 << 31;

    #[inline(always)]
    pub(crate) fn row(self) -> usize {
        (self.0 & !Self::LAST) as usize
    }

    #[inline(always)]
    pub(crate) fn ends_group(self) -> bool {
        self.0 & Self::LAST != 0
    }
}

impl<'a> Line<'a> {
    /// Sorts points that must have one feature.
    pub(crate) fn new(points: &'a Points) -> Result<Self> {
        check::length("features", 1, points.features())?;
        Ok(Self::each_feature(points)?.swap_remove(0))
    }

    /// Sorts every feature, on all threads.
    pub(crate) fn each_feature(points: &'a Points) -> Result<Vec<Self>> {
        check::at_most("rows", points.rows() as u64, u64::from(Step::LAST - 1))?;
        // Neighbouring features share cache lines, so up to eight are read in one pass.
        let features = points.features();
        let threads = if points.as_slice().len() < 4_096 { 1 } else { rayon::current_num_threads() };
        let share = features.div_ceil(threads);
        let width = share.div_ceil(share.div_ceil(8));
        let sort_from = |first: usize| {
            let (end, mut sorter) = (features.min(first + share), Sorter::default());
            let mut keys: Vec<Vec<u64>> = (0..width).map(|_| Vec::with_capacity(points.rows())).collect();
            let mut lines = Vec::with_capacity(share);
            for first in (first..end).step_by(width) {
                for block in points.as_slice().chunks(128 * features) {
                    for (keys, feature) in keys.iter_mut().zip(first..end) {
                        keys.extend(block.chunks_exact(features).map(|point| key(point[feature])));
                    }
                }
                for (keys, feature) in keys.iter_mut().zip(first..end) {
                    let (steps, groups) = dispatch!(Level::new(), _ => sorter.sort(keys));
                    lines.push(Self { points, feature, steps, groups });
                    keys.clear();
                }
            }
            lines
        };
        Ok((0..features).into_par_iter().step_by(share).flat_map_iter(sort_from).collect())
    }

    /// The number of rows.
    pub(crate) fn rows(&self) -> usize {
        self.steps.len()
    }

    /// The number of distinct values.
    pub(crate) fn groups(&self) -> usize {
        self.groups
    }

    /// The rows in increasing order. Tied rows keep their order in the sample.
    #[inline(always)]
    pub(crate) fn steps(&self) -> &[Step] {
        &self.steps
    }

    /// The rows of each group in turn.
    pub(crate) fn tied(&self) -> impl DoubleEndedIterator<Item = &[Step]> {
        self.steps.split_inclusive(|step| step.ends_group())
    }

    /// The distinct values, increasing.
    pub(crate) fn values(&self) -> Vec<f64> {
        self.tied().map(|group| self.value(group[0])).collect()
    }

    /// The value of the feature in one row.
    pub(crate) fn value(&self, step: Step) -> f64 {
        self.points.row(step.row())[self.feature] + 0.0
    }

    /// The sum of `weights`, one for each row, over each group in turn.
    pub(crate) fn pooled(&self, weights: &[f64]) -> impl DoubleEndedIterator<Item = f64> {
        self.tied().map(|group| group.iter().map(|step| weights[step.row()]).sum())
    }

    /// Writes `value(group)` to each row of each group, calling it once a group, in order.
    pub(crate) fn spread<T: Copy>(&self, out: &mut [T], mut value: impl FnMut(usize) -> T) {
        for (group, steps) in self.tied().enumerate() {
            let value = value(group);
            steps.iter().for_each(|step| out[step.row()] = value);
        }
    }

    /// A threshold that exactly the groups from `group` on exceed. It is halfway across the gap
    /// if a number lies there, and infinite at the two ends.
    pub(crate) fn cut(&self, group: usize) -> f64 {
        if group == 0 {
            return f64::NEG_INFINITY;
        }
        let mut sides = self.tied().skip(group - 1).map(|steps| self.value(steps[0]));
        match (sides.next(), sides.next()) {
            (Some(below), Some(above)) => between(below, above),
            _ => f64::INFINITY,
        }
    }
}

/// A number that `above` exceeds and `below` does not, halfway between them if there is room.
pub(crate) fn between(below: f64, above: f64) -> f64 {
    let middle = below.midpoint(above);
    if middle < above { middle } else { below }
}

/// An integer that orders as `value` does.
#[inline(always)]
fn key(value: f64) -> u64 {
    let bits = (value + 0.0).to_bits();
    bits ^ ((bits as i64 >> 63) as u64 | 1 << 63)
}

/// The buffers of a radix sort, which are kept from one feature to the next.
#[derive(Default)]
struct Sorter {
    items: Vec<u64>,
    spare: Vec<u64>,
}

impl Sorter {
    const ROW_BITS: u32 = 31;
    const DIGIT_BITS: u32 = 11;

    /// Sorts by the 33 leading bits that vary, packed with the row into one word, and then
    /// settles the runs that those bits leave tied. Returns the steps and the number of groups.
    #[inline(always)]
    fn sort(&mut self, keys: &[u64]) -> (Vec<Step>, usize) {
        let (least, most) =
            keys.iter().fold((u64::MAX, 0), |(low, high), &key| (low.min(key), high.max(key)));
        let dropped = Self::ROW_BITS.saturating_sub((most - least).leading_zeros());
        self.items.clear();
        let packed = |(row, key): (usize, &u64)| (key - least) >> dropped << Self::ROW_BITS | row as u64;
        self.items.extend(keys.iter().enumerate().map(packed));
        if keys.len() < 1_024 {
            self.items.sort_unstable();
        } else {
            self.radix_sort();
        }
        let row = |item: u64| item as u32 & !Step::LAST;
        let key = |item: &u64| keys[row(*item) as usize];
        let step = |item: u64, ends: bool| Step(row(item) | if ends { Step::LAST } else { 0 });
        let rough = |(&item, &next): (&u64, &u64)| step(item, (item ^ next) >> Self::ROW_BITS != 0);
        let mut steps = Vec::with_capacity(keys.len());
        steps.extend(self.items.iter().zip(&self.items[1..]).map(rough));
        steps.push(step(self.items[keys.len() - 1], true));
        let mut done = 0;
        while let Some(skipped) = steps[done..].iter().position(|step| !step.ends_group()) {
            let start = done + skipped;
            done = start + 1 + steps[start..].iter().take_while(|step| !step.ends_group()).count();
            let run = &mut self.items[start..done];
            run.sort_by_key(key);
            for (index, out) in steps[start..done].iter_mut().enumerate() {
                *out = step(run[index], run.get(index + 1).is_none_or(|next| key(&run[index]) < key(next)));
            }
        }
        let groups = steps.iter().filter(|step| step.ends_group()).count();
        (steps, groups)
    }

    fn radix_sort(&mut self) {
        const BUCKETS: usize = 1 << Sorter::DIGIT_BITS;
        let digit = |item: u64, pass: usize| {
            (item >> (Self::ROW_BITS + pass as u32 * Self::DIGIT_BITS)) as usize % BUCKETS
        };
        let mut counts = [[0_u32; BUCKETS]; 3];
        for &item in &self.items {
            counts.iter_mut().enumerate().for_each(|(pass, counts)| counts[digit(item, pass)] += 1);
        }
        self.spare.resize(self.items.len(), 0);
        for (pass, next) in counts.iter_mut().enumerate() {
            if next[digit(self.items[0], pass)] as usize == self.items.len() {
                continue;
            }
            next.iter_mut().fold(0, |start, count| start + std::mem::replace(count, start));
            let spare = &mut self.spare[..];
            for &item in &self.items {
                let next = &mut next[digit(item, pass)];
                spare[*next as usize] = item;
                *next += 1;
            }
            std::mem::swap(&mut self.items, &mut self.spare);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Stream;

    #[test]
    fn ties_are_pooled_and_zeros_of_both_signs_tie() -> Result<()> {
        let points = Points::line(vec![2.0, 0.0, -1.0, -0.0, 2.0])?;
        let line = Line::new(&points)?;
        assert_eq!(line.values(), [-1.0, 0.0, 2.0]);
        assert_eq!(line.pooled(&[1.0, 2.0, 4.0, 8.0, 16.0]).collect::<Vec<_>>(), [4.0, 10.0, 17.0]);
        let mut groups = [0; 5];
        line.spread(&mut groups, |group| group);
        assert_eq!(groups, [2, 1, 0, 1, 2]);
        assert_eq!([0, 1, 2, 3].map(|group| line.cut(group)), [f64::NEG_INFINITY, -0.5, 1.0, f64::INFINITY]);
        assert_eq!(between(1.0_f64.next_up(), 1.0_f64.next_up().next_up()), 1.0_f64.next_up());
        Ok(())
    }

    #[test]
    fn the_order_is_that_of_a_stable_comparison_sort() -> Result<()> {
        let mut stream = Stream::new(1, 0);
        for rows in [1, 700, 5_000] {
            let point = |_| {
                let (normal, step) = (stream.normal(), stream.below(50) as f64);
                let crowded = if step == 0.0 { -f64::MAX } else { 1.0 + step * f64::EPSILON };
                [normal, step - 25.0, crowded, 1e9 + normal, 7.0, normal * 1e-320, normal.exp()]
            };
            let points = Points::new(7, (0..rows).flat_map(point).collect())?;
            for (feature, line) in Line::each_feature(&points)?.iter().enumerate() {
                let mut values: Vec<f64> = points.feature(feature).map(|value| value + 0.0).collect();
                let mut order: Vec<usize> = (0..rows).collect();
                order.sort_by(|&left, &right| values[left].total_cmp(&values[right]));
                assert!(line.steps().iter().map(|step| step.row()).eq(order));
                values.sort_by(f64::total_cmp);
                values.dedup();
                assert_eq!((line.groups(), line.values()), (values.len(), values));
            }
        }
        Ok(())
    }
}
