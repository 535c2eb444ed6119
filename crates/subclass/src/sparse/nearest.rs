//! The nearest-neighbour rule on a few well-chosen rows.

use rademacher_classes::combinatorial::NearestNeighbour;
use rademacher_classes::{Labelled, Sample};
use rademacher_concentration::{Delta, Result};
use rayon::prelude::*;

use super::code::{self, Guess};
use super::pool::{Changes, Pool};
use super::{Description, Ranked, SEARCHED, Shuffled, Sparse};

/// Every prototype is one of this many first rows.
const POOL: usize = 1_024;

const MAX_PROTOTYPES: usize = 128;

/// The search ends once this many prototypes in a row have not helped.
const PATIENCE: usize = 8;

/// The most times that every prototype of a set is swapped.
const ROUNDS: usize = 3;

/// The numbers of rows that searches start from. Where no single row helps, as on a chessboard, it is
/// better to start with too many.
const STARTS: [usize; 3] = [0, 16, 64];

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
    let points = ranks.apply(searched.points())?;
    let pool = Pool::new(searched.rows().min(POOL), &points, searched.labels());
    let guess = Guess { rows: shuffled.rest.len(), delta };
    let starts = STARTS.par_iter().with_max_len(1).filter(|&start| 8 * start <= pool.rows());
    let searches = starts.map(|&start| Search::run(&pool, guess, start));
    let best = searches.min_by(|left, right| left.best.0.total_cmp(&right.best.0));
    let mut kept = best.map(Search::polish).unwrap_or_default();
    kept.sort_unstable();
    let labels = kept.iter().map(|&place| searched.labels()[place]).collect();
    let inner = NearestNeighbour::new(&Labelled::new(ranks.apply(&shuffled.points(&kept)?)?, labels)?)?;
    let description = Description::new(code::of_rows(pool.size(), kept.len()))?;
    shuffled.certify(Ranked { ranks, inner }, (&kept, description), None, delta)
}

struct Search<'a> {
    pool: &'a Pool<'a>,
    changes: Changes<'a>,
    guess: Guess,
    kept: Vec<usize>,
    /// The least guessed bound so far, and its prototypes.
    best: (f64, Vec<usize>),
}

impl<'a> Search<'a> {
    /// Works upward from no rows, or downward from the first `start`.
    fn run(pool: &'a Pool<'a>, guess: Guess, start: usize) -> Self {
        let (kept, best) = ((0..start).collect(), (f64::INFINITY, Vec::new()));
        let mut this = Self { pool, changes: Changes::new(pool), guess, kept, best };
        if start == 0 {
            while this.kept.len() < MAX_PROTOTYPES.min(this.best.1.len() + PATIENCE) && this.add().is_some() {
                this.swap((this.kept.len() - 1).min(4));
                this.offer();
            }
        } else {
            (0..ROUNDS).for_each(|_| this.revise());
        }
        this
    }

    /// The best prototypes, after revising them for as long as it helps.
    fn polish(mut self) -> Vec<usize> {
        self.kept.clone_from(&self.best.1);
        for _ in 0..ROUNDS {
            let before = self.best.0;
            self.revise();
            if self.best.0 == before {
                break;
            }
        }
        self.best.1
    }

    fn revise(&mut self) {
        self.swap(self.kept.len());
        self.prune();
        self.offer();
    }

    fn bound(&self, kept: &[usize]) -> f64 {
        let share = f64::from(self.pool.errors(kept)) / self.pool.rows() as f64;
        self.guess.errors(share, code::of_rows(self.pool.size(), kept.len()))
    }

    fn offer(&mut self) {
        let bound = self.bound(&self.kept);
        if bound < self.best.0 {
            self.best = (bound, self.kept.clone());
        }
    }

    /// Drops each prototype that costs more than it brings, the newest first.
    fn prune(&mut self) {
        let mut least = self.bound(&self.kept);
        for index in (0..self.kept.len()).rev() {
            let fewer = [&self.kept[..index], &self.kept[index + 1..]].concat();
            let without = self.bound(&fewer);
            if without < least && !fewer.is_empty() {
                (self.kept, least) = (fewer, without);
            }
        }
    }

    /// Replaces the oldest prototype by the best row, which may be the same, this many `times`.
    fn swap(&mut self, times: usize) {
        for _ in 0..times {
            self.kept.remove(0);
            self.add();
        }
    }

    /// Adds the row that leaves the fewest errors, unless none is left.
    fn add(&mut self) -> Option<()> {
        let (pool, mut is_kept) = (self.pool, vec![false; self.pool.size()]);
        self.kept.iter().for_each(|&row| is_kept[row] = true);
        // With one label kept only the other can help, even if it first has to make things worse.
        let first = self.kept.first().map(|&row| pool.label(row));
        let lone = first.filter(|&label| self.kept.iter().all(|&row| pool.label(row) == label));
        let others = self.changes.with(&self.kept).into_iter().filter(|&(row, _)| !is_kept[row]);
        let (_, _, row) = others.map(|(row, change)| (Some(pool.label(row)) == lone, change, row)).min()?;
        self.kept.push(row);
        Some(())
    }
}
