//! The farthest-point traversal, in rounds that compare many centres at once.

use std::cmp::Ordering;

use rademacher_classes::Bracket;
use rayon::prelude::*;

/// The most centres that one round takes.
const ROUND: usize = 8 * CHUNK;

/// A whole number of tiles of members for every metric.
const CHUNK: usize = 12;

/// Distances between members, as keys that grow with the distance and are 0 between copies.
pub(super) trait Metric: Sync {
    /// Writes the key from each of `members` in turn to each of `centres`.
    fn keys(&self, members: &[usize], centres: &[usize], out: &mut [f64]);

    /// The distances that a key can stand for. Both ends grow with the key.
    fn distance(&self, key: f64) -> Bracket;
}

/// How to traverse a class.
#[derive(Clone, Copy)]
pub(super) struct Traversal {
    pub(super) members: usize,
    /// The most centres to find.
    pub(super) most: usize,
    /// Every member keeps its keys to this many of the first centres. By the triangle inequality
    /// they rule out later centres in other clusters, which changes no result.
    pub(super) pivots: usize,
}

/// A member that is not yet a centre.
#[derive(Default)]
struct Waiting {
    member: usize,
    /// Its key to the nearest centre.
    key: f64,
    to_pivots: Vec<f64>,
    /// The nearest of the pivots.
    home: usize,
}

impl Traversal {
    /// The centres from member 0 on, and the covering radius after each.
    ///
    /// A round first runs the traversal among the few members that are farthest from the centres, for
    /// as long as no other member could be farther. Only then are the others compared with the new
    /// centres, all at once. So each pair is compared about once, and no matrix is kept.
    ///
    /// It gives up on meeting two members whose key is below `floor`.
    pub(super) fn run(self, metric: &dyn Metric, floor: f64) -> Option<(Vec<usize>, Vec<Bracket>)> {
        let waiting = |member| Waiting { member, key: f64::INFINITY, ..Waiting::default() };
        let mut rest: Vec<_> = (1..self.members).map(waiting).collect();
        let (mut new, mut centres, mut radii, mut has_copies) =
            (vec![waiting(0)], Vec::new(), Vec::new(), false);
        loop {
            self.compare(metric, &mut rest, &new, centres.len());
            centres.extend(new.iter().map(|centre| centre.member));
            if rest.iter().any(|one| one.key < floor) {
                return None;
            }
            has_copies |= rest.iter().any(|one| one.key == 0.0);
            rest.retain(|one| one.key > 0.0);
            if rest.is_empty() || centres.len() == self.most {
                let last = rest.iter().map(|one| one.key).reduce(f64::max).or(has_copies.then_some(0.0));
                radii.push(last.map_or(Bracket::exact(0.0), |key| metric.distance(key)));
                return Some((centres, radii));
            }
            new = choose(metric, &mut rest, 2 * new.len(), self.most - centres.len());
            if new.iter().any(|centre| centre.key < floor) {
                return None;
            }
            radii.extend(new.iter().map(|centre| metric.distance(centre.key)));
        }
    }

    /// Brings `rest` up to date with the `new` centres, which follow `earlier` ones.
    fn compare(self, metric: &dyn Metric, rest: &mut [Waiting], new: &[Waiting], earlier: usize) {
        let pivots_left = self.pivots.saturating_sub(earlier);
        let prunes = self.pivots > 0 && pivots_left == 0;
        if prunes {
            rest.sort_unstable_by_key(|one| (one.home, one.member));
        }
        // Longer tasks fetch the centres from memory less often.
        let task = CHUNK * (rest.len() / (8 * CHUNK * rayon::current_num_threads())).clamp(1, 4);
        rest.par_chunks_mut(task).with_max_len(2).for_each(|task| {
            let centres = if prunes { within_reach(metric, task, new) } else { names(new) };
            if centres.is_empty() {
                return;
            }
            let keys = keys(metric, task, &centres);
            for (one, keys) in task.iter_mut().zip(keys.chunks_exact(centres.len())) {
                for &key in keys.iter().take(pivots_left) {
                    if one.to_pivots.get(one.home).is_some_and(|&nearest| key < nearest) {
                        one.home = one.to_pivots.len();
                    }
                    one.to_pivots.push(key);
                }
                one.key =
                    keys.iter().fold(one.key, |nearest, &key| if key < nearest { key } else { nearest });
            }
        });
    }
}

/// Those of the `new` centres that may be nearer to one of `members` than its nearest so far.
fn within_reach(metric: &dyn Metric, members: &[Waiting], new: &[Waiting]) -> Vec<usize> {
    let reach =
        |one: &Waiting| metric.distance(one.to_pivots[one.home]).upper + metric.distance(one.key).upper;
    let homes: Vec<(usize, f64)> = members
        .chunk_by(|left, right| left.home == right.home)
        .map(|together| (together[0].home, together.iter().map(reach).fold(0.0, f64::max).next_up()))
        .collect();
    let is_near = |centre: &&Waiting| {
        homes.iter().any(|&(home, reach)| metric.distance(centre.to_pivots[home]).lower <= reach)
    };
    new.iter().filter(is_near).map(|centre| centre.member).collect()
}

/// Takes the next centres, `most` at the most, out of about the `wanted` farthest of `rest`.
fn choose(metric: &dyn Metric, rest: &mut Vec<Waiting>, wanted: usize, most: usize) -> Vec<Waiting> {
    let size = wanted.next_multiple_of(CHUNK).min(ROUND).min(rest.len());
    let outside = if size < rest.len() { rest.select_nth_unstable_by(size, farther).1.key } else { 0.0 };
    let few = &mut rest[..size];
    // Of equally far members, the first is taken.
    few.sort_unstable_by_key(|one| one.member);
    let (members, mut nearest): (Vec<usize>, Vec<f64>) = few.iter().map(|one| (one.member, one.key)).unzip();
    // Each chunk meets only the members up to its own end.
    let of_chunk =
        |(index, chunk): (usize, &[_])| keys(metric, chunk, &members[..CHUNK * index + chunk.len()]);
    let triangle: Vec<Vec<f64>> = few.par_chunks(CHUNK).with_max_len(1).enumerate().map(of_chunk).collect();
    let mut between = vec![0.0; size * size];
    for at in 0..size {
        let length = size.min((at + 1).next_multiple_of(CHUNK));
        for (other, &key) in triangle[at / CHUNK][at % CHUNK * length..][..at].iter().enumerate() {
            (between[at * size + other], between[other * size + at]) = (key, key);
        }
    }
    let mut chosen = Vec::new();
    while chosen.len() < most {
        // Keys that are not negative rank as their bits do, and integers compare in vectors.
        let key = f64::from_bits(nearest.iter().map(|key| key.to_bits() as i64).fold(0, i64::max) as u64);
        let Some(best) =
            nearest.iter().position(|&other| other == key).filter(|_| key >= outside && key > 0.0)
        else {
            break;
        };
        chosen.push(Waiting { key, ..std::mem::take(&mut few[best]) });
        for (nearest, &key) in nearest.iter_mut().zip(&between[best * size..]) {
            *nearest = if key < *nearest { key } else { *nearest };
        }
        nearest[best] = -1.0;
    }
    few.iter_mut().zip(nearest).for_each(|(one, key)| one.key = key);
    rest.retain(|one| one.key >= 0.0);
    chosen
}

fn farther(left: &Waiting, right: &Waiting) -> Ordering {
    right.key.total_cmp(&left.key).then(left.member.cmp(&right.member))
}

fn names(members: &[Waiting]) -> Vec<usize> {
    members.iter().map(|one| one.member).collect()
}

fn keys(metric: &dyn Metric, members: &[Waiting], centres: &[usize]) -> Vec<f64> {
    let mut keys = vec![0.0; members.len() * centres.len()];
    metric.keys(&names(members), centres, &mut keys);
    keys
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::{AtomicUsize, Ordering};

    use rademacher_classes::Stream;

    use super::*;

    /// Points of a lattice in the L1 norm. It counts the pairs that it compares.
    struct Lattice(Vec<[f64; 3]>, AtomicUsize);

    impl Lattice {
        fn between(&self, a: usize, b: usize) -> f64 {
            self.0[a].iter().zip(self.0[b]).map(|(a, b)| (a - b).abs()).sum()
        }
    }

    impl Metric for Lattice {
        fn keys(&self, members: &[usize], centres: &[usize], out: &mut [f64]) {
            self.1.fetch_add(out.len(), Ordering::Relaxed);
            super::super::exact::each_pair(members, centres, out, |a, b| self.between(a, b));
        }

        fn distance(&self, key: f64) -> Bracket {
            Bracket::exact(key)
        }
    }

    #[test]
    fn pivots_save_comparisons_and_keep_the_traversal_greedy() {
        let mut stream = Stream::new(3, 0);
        let point =
            |index: usize| [index % 5, index % 3, 0].map(|cluster| (40 * cluster + stream.below(30)) as f64);
        let lattice = Lattice((0..1_500).map(point).collect(), AtomicUsize::new(0));
        let [plain, pruned] = [0, 40].map(|pivots| {
            let found = Traversal { members: 1_500, most: 1_500, pivots }.run(&lattice, 0.0).unwrap();
            (found, lattice.1.swap(0, Ordering::Relaxed))
        });
        assert_eq!(plain.0, pruned.0);
        assert!(pruned.1 < plain.1 * 9 / 10, "{} of {}", pruned.1, plain.1);
        let (mut nearest, (centres, radii)) = (vec![f64::INFINITY; 1_500], pruned.0);
        for (step, (&centre, radius)) in centres.iter().zip(&radii).enumerate() {
            assert!(step == 0 || nearest[centre] == radii[step - 1].upper);
            nearest
                .iter_mut()
                .enumerate()
                .for_each(|(other, key)| *key = key.min(lattice.between(centre, other)));
            assert_eq!(radius.upper, nearest.iter().copied().fold(0.0, f64::max));
        }
    }
}
