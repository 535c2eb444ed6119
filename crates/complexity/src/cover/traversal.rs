//! The farthest-point traversal, in rounds that compare many centres at once.

use rademacher_classes::Bracket;
use rayon::prelude::*;

/// The most centres that one round takes.
const ROUND: usize = 8 * CHUNK;

/// The members in one task: a whole number of tiles for every metric.
const CHUNK: usize = 12;

/// Distances between members, as keys that grow with the distance and are 0 between copies.
pub(super) trait Metric: Sync {
    /// Writes the key from each of `members` in turn to each of `centres`.
    fn keys(&self, members: &[usize], centres: &[usize], out: &mut [f64]);

    /// The distances that a key can stand for. Both ends grow with the key.
    fn distance(&self, key: f64) -> Bracket;
}

/// Up to `most` centres from member 0 on, and the covering radius after each.
///
/// A round first runs the traversal among the few members that are farthest from the centres, for
/// as long as no other member could be farther. Only then are the others compared with the new
/// centres, all at once. So each pair is compared about once, and no matrix is kept.
///
/// It gives up on meeting two members whose key is below `floor`.
pub(super) fn traverse(
    metric: &dyn Metric,
    members: usize,
    most: usize,
    floor: f64,
) -> Option<(Vec<usize>, Vec<Bracket>)> {
    // The members that are not yet centres, each with its key to the nearest centre.
    let mut rest: Vec<(f64, usize)> = (1..members).map(|member| (f64::INFINITY, member)).collect();
    let (mut centres, mut radii, mut compared) = (vec![0], Vec::new(), 0);
    let farther =
        |left: &(f64, usize), right: &(f64, usize)| right.0.total_cmp(&left.0).then(left.1.cmp(&right.1));
    let mut has_copies = false;
    loop {
        let new = &centres[compared..];
        rest.par_chunks_mut(CHUNK).with_max_len(2).for_each(|chunk| {
            let keys = keys(metric, chunk, new);
            for ((nearest, _), keys) in chunk.iter_mut().zip(keys.chunks_exact(new.len())) {
                *nearest =
                    keys.iter().fold(*nearest, |nearest, &key| if key < nearest { key } else { nearest });
            }
        });
        if rest.iter().any(|&(key, _)| key < floor) {
            return None;
        }
        has_copies |= rest.iter().any(|&(key, _)| key == 0.0);
        rest.retain(|&(key, _)| key > 0.0);
        if rest.is_empty() || centres.len() == most {
            let last = rest.iter().map(|&(key, _)| key).reduce(f64::max).or(has_copies.then_some(0.0));
            radii.push(last.map_or(Bracket::exact(0.0), |key| metric.distance(key)));
            return Some((centres, radii));
        }
        let size = (2 * new.len()).next_multiple_of(CHUNK).min(ROUND).min(rest.len());
        compared = centres.len();
        let outside = if size < rest.len() { rest.select_nth_unstable_by(size, farther).1.0 } else { 0.0 };
        let few = &mut rest[..size];
        let names: Vec<usize> = few.iter().map(|&(_, member)| member).collect();
        // Each chunk meets only the members up to its own end.
        let of_chunk =
            |(index, chunk): (usize, &[_])| keys(metric, chunk, &names[..CHUNK * index + chunk.len()]);
        let triangle: Vec<Vec<f64>> =
            few.par_chunks(CHUNK).with_max_len(1).enumerate().map(of_chunk).collect();
        let between = |a: usize, b: usize| {
            let (chunk, row) = (a.max(b) / CHUNK, a.max(b) % CHUNK);
            triangle[chunk][row * size.min(CHUNK * (chunk + 1)) + a.min(b)]
        };
        while centres.len() < most
            && let Some(best) = (0..size).min_by(|&left, &right| farther(&few[left], &few[right]))
            && few[best].0 >= outside
            && few[best].0 > 0.0
        {
            if few[best].0 < floor {
                return None;
            }
            radii.push(metric.distance(few[best].0));
            centres.push(few[best].1);
            for (other, (nearest, _)) in few.iter_mut().enumerate() {
                *nearest = nearest.min(between(best, other));
            }
            few[best].0 = -1.0;
        }
        rest.retain(|&(key, _)| key >= 0.0);
    }
}

fn keys(metric: &dyn Metric, members: &[(f64, usize)], centres: &[usize]) -> Vec<f64> {
    let mut keys = vec![0.0; members.len() * centres.len()];
    metric.keys(&members.iter().map(|&(_, member)| member).collect::<Vec<_>>(), centres, &mut keys);
    keys
}
