//! The nearest-neighbour rule on a few well-chosen rows.

use rademacher_classes::combinatorial::NearestNeighbour;
use rademacher_classes::{Labelled, Sample};
use rademacher_concentration::{Delta, Result};
use rayon::prelude::*;

use super::code::{self, Guess};
use super::{Description, Ranked, SEARCHED, Shuffled, Sparse, distances};

/// Every prototype is one of this many first rows.
const POOL: usize = 1_024;

const MAX_PROTOTYPES: usize = 128;

/// The search ends once this many prototypes in a row have not helped.
const PATIENCE: usize = 8;

/// The numbers of rows from which the search also works downward.
const STARTS: [usize; 2] = [16, 64];

/// The label of the nearest of at most 128 rows, on the ranks of the features.
///
/// It adds the row that fixes the most errors, swaps and drops earlier ones, and returns the set
/// with the best bound. Unlike the condensed nearest neighbour it does not keep rows to fit noise.
///
/// # Errors
/// If a label is not 0 or 1, there is only one row, or past [`MAX_FEATURES`](super::MAX_FEATURES).
///
/// ```
/// # use rademacher_classes::{Labelled, Points};
/// # use rademacher_concentration::Delta;
/// let inputs: Vec<f64> = (0..3_000).map(|row| f64::from(row % 3)).collect();
/// let labels = inputs.iter().map(|&x| f64::from(x == 1.0)).collect();
/// let sample = Labelled::new(Points::line(inputs)?, labels)?;
/// let fit = rademacher_subclass::sparse::prototypes(&sample, Delta::new(0.05)?, 0)?;
/// // 1 − (δ/(4 · 5 · C(1024, 3)))^(1/2869), since 128 rows are set aside and 3 kept.
/// assert!((fit.certified.risk.value() - 0.008_673).abs() < 1e-6);
/// # Ok::<(), rademacher_subclass::Error>(())
/// ```
pub fn prototypes(sample: &Labelled, delta: Delta, seed: u64) -> Result<Sparse<Ranked<NearestNeighbour>>> {
    sample.label_signs()?;
    let (shuffled, ranks) = Shuffled::ranked(sample, seed)?;
    let searched = shuffled.first(SEARCHED / 2)?;
    let pool = searched.rows().min(POOL);
    let distances = distances::from_first(pool, &ranks.apply(searched.points())?);
    let search = Search { distances, labels: searched.labels().iter().map(|&label| label == 1.0).collect() };
    let mut kept = search.run(Guess { rows: shuffled.rest.len(), delta });
    kept.sort_unstable();
    let labels = kept.iter().map(|&place| searched.labels()[place]).collect();
    let inner = NearestNeighbour::new(&Labelled::new(ranks.apply(&shuffled.points(&kept)?)?, labels)?)?;
    let description = Description::new(code::of_rows(pool, kept.len()))?;
    shuffled.certify(Ranked { ranks, inner }, (&kept, description), None, delta)
}

struct Search {
    distances: Vec<Vec<f32>>,
    labels: Vec<bool>,
}

impl Search {
    fn run(&self, guess: Guess) -> Vec<usize> {
        let bound = |kept: &[usize]| {
            let share = f64::from(self.reach(kept).1) / self.labels.len() as f64;
            guess.errors(share, code::of_rows(self.distances.len(), kept.len()))
        };
        let (mut kept, mut best) = (Vec::new(), (f64::INFINITY, Vec::new()));
        let offer = |best: &mut (f64, Vec<usize>), kept: &[usize]| {
            let bound = bound(kept);
            if bound < best.0 {
                *best = (bound, kept.to_vec());
            }
        };
        while kept.len() < MAX_PROTOTYPES.min(best.1.len() + PATIENCE) && self.add(&mut kept).is_some() {
            self.swap((kept.len() - 1).min(4), &mut kept);
            offer(&mut best, &kept);
        }
        // Where no single row helps, as on a chessboard, it is better to start with too many.
        for start in STARTS.into_iter().filter(|&start| 8 * start <= self.labels.len()) {
            let mut kept: Vec<usize> = (0..start).collect();
            for _ in 0..3 {
                self.swap(kept.len(), &mut kept);
                let mut least = bound(&kept);
                for index in (0..kept.len()).rev() {
                    let fewer = [&kept[..index], &kept[index + 1..]].concat();
                    let without = bound(&fewer);
                    if without < least && !fewer.is_empty() {
                        (kept, least) = (fewer, without);
                    }
                }
                offer(&mut best, &kept);
            }
        }
        best.1
    }

    /// Replaces the oldest prototype by the best row, which may be the same, this many `times`.
    fn swap(&self, times: usize, kept: &mut Vec<usize>) {
        for _ in 0..times {
            kept.remove(0);
            self.add(kept);
        }
    }

    /// How near a new prototype of each label must come to turn each row, and the errors so far.
    fn reach(&self, kept: &[usize]) -> ([Vec<f32>; 2], i32) {
        let mut nearest = [(); 2].map(|()| vec![f32::MAX; self.labels.len()]);
        for &row in kept {
            let nearest = nearest[usize::from(self.labels[row])].iter_mut().zip(&self.distances[row]);
            nearest.for_each(|(nearest, &distance)| {
                *nearest = if distance < *nearest { distance } else { *nearest }
            });
        }
        let (mut reach, mut errors) = ([Vec::new(), Vec::new()], 0);
        for ((&to_zero, &to_one), &label) in nearest[0].iter().zip(&nearest[1]).zip(&self.labels) {
            let is_one = to_one < to_zero;
            errors += i32::from(is_one != label);
            reach[0].push(if is_one { to_one.next_up() } else { -1.0 });
            reach[1].push(if is_one { -1.0 } else { to_zero });
        }
        (reach, errors)
    }

    /// Adds the row that leaves the fewest errors, unless none is left.
    fn add(&self, kept: &mut Vec<usize>) -> Option<()> {
        let (reach, errors) = self.reach(kept);
        let signs: Vec<i32> = self.labels.iter().map(|&label| if label { 1 } else { -1 }).collect();
        let errors_with = |row: usize| {
            let rows = self.distances[row].iter().zip(&reach[usize::from(self.labels[row])]).zip(&signs);
            let turned = rows.fold(0_i32, |sum, ((distance, reach), sign)| {
                sum.wrapping_add(sign & -i32::from(distance < reach))
            });
            (errors - signs[row] * turned, row)
        };
        let others =
            (0..self.distances.len()).into_par_iter().with_min_len(64).filter(|row| !kept.contains(row));
        // With one label kept only the other can help, even if it first has to make things worse.
        let lone = kept
            .first()
            .map(|&row| self.labels[row])
            .filter(|&label| kept.iter().all(|&row| self.labels[row] == label));
        let (_, (_, row)) = others.map(|row| (Some(self.labels[row]) == lone, errors_with(row))).min()?;
        kept.push(row);
        Some(())
    }
}
