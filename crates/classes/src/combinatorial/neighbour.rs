//! The nearest-neighbour rule, and Hart's way to keep only some rows for it.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f64x8};
use rademacher_concentration::check;
use rayon::prelude::*;

use super::Describe;
use super::erm::display_by_describing;
use crate::{Labelled, Learner, Points, Predictor, Result, Sample};

const MAX_ROWS: u64 = 200_000;

/// The number of points whose distances are computed together.
const BLOCK: usize = 32;

/// The condensed nearest neighbour (Hart 1968): it passes over the sample in order, keeping each
/// row that the rows kept so far misclassify, until a pass keeps none.
///
/// Of rows that share a point, only the first with their majority label (0 on a tie) can be
/// kept. So the result errs on their minority and nowhere else, which no rule can beat. Points
/// closer than 1e-160 are not told apart. With k rows kept it costs O(n k d), up to 200,000 rows.
///
/// ```
/// # use rademacher_classes::{Labelled, Learner, Points, Predictor, Sample};
/// # use rademacher_classes::combinatorial::{CondensedNeighbour, NearestNeighbour};
/// let sample = Labelled::new(Points::line(vec![0.0, 1.0, 8.0, 9.0])?, vec![0.0, 0.0, 1.0, 1.0])?;
/// let trained = CondensedNeighbour.fit(&sample)?;
/// assert_eq!(trained.kept(), [0, 2]);
/// let rebuilt = NearestNeighbour::new(&sample.select(trained.kept())?)?;
/// assert_eq!(rebuilt.predict(&[4.5]), trained.predict(&[4.5]));
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CondensedNeighbour;

/// A row that is not kept, and its squared distance to the kept rows that it has seen.
struct Waiting {
    row: usize,
    nearest: [f64; 2],
    seen: [usize; 2],
}

impl Learner for CondensedNeighbour {
    type Predictor = NearestNeighbour;

    fn fit(&self, sample: &Labelled) -> Result<NearestNeighbour> {
        check::at_most("rows for the condensed nearest neighbour", sample.rows() as u64, MAX_ROWS)?;
        let mut rule = NearestNeighbour::empty(sample)?;
        let (points, labels) = (sample.points(), sample.labels());
        let representative = |rows: &Vec<usize>| {
            let majority = f64::from(2 * rows.iter().filter(|&&row| labels[row] == 1.0).count() > rows.len());
            let row = *rows.iter().find(|&&row| labels[row] == majority)?;
            Some(Waiting { row, nearest: [f64::INFINITY; 2], seen: [0; 2] })
        };
        let mut waiting: Vec<Waiting> = points.repeats().iter().filter_map(representative).collect();
        waiting.sort_unstable_by_key(|waiting| waiting.row);
        loop {
            let before = rule.kept.len();
            for batch in waiting.chunks_mut(256) {
                // Most distances are to rows kept before the batch, and need not wait their turn.
                batch.par_iter_mut().with_min_len(32).for_each(|waiting| rule.catch_up(points, waiting));
                for waiting in batch {
                    rule.catch_up(points, waiting);
                    if rule.kept.is_empty() || label(waiting.nearest) != labels[waiting.row] {
                        rule.keep(sample, waiting.row);
                    }
                }
            }
            if rule.kept.len() == before {
                return Ok(rule);
            }
            rule.kept.sort_unstable();
            waiting.retain(|waiting| rule.kept.binary_search(&waiting.row).is_err());
        }
    }
}

fn label([to_zero, to_one]: [f64; 2]) -> f64 {
    f64::from(to_one < to_zero)
}

/// The label of the nearest of some rows, in Euclidean distance. A tie goes to 0, so the order
/// of the rows does not matter.
#[derive(Clone, Debug)]
pub struct NearestNeighbour {
    features: usize,
    kept: Vec<usize>,
    by_label: [Store; 2],
}

impl NearestNeighbour {
    /// The rule that keeps every row of `sample`. On the rows that [`CondensedNeighbour`] kept, in
    /// any order, it is the function that was learned.
    ///
    /// # Errors
    /// If a label is not 0 or 1, or a feature is past 1e150 in size.
    pub fn new(sample: &Labelled) -> Result<Self> {
        let mut rule = Self::empty(sample)?;
        (0..sample.rows()).for_each(|row| rule.keep(sample, row));
        Ok(rule)
    }

    /// The increasing numbers of the rows that it keeps, in the sample that it was made from.
    #[must_use]
    pub fn kept(&self) -> &[usize] {
        &self.kept
    }

    fn empty(sample: &Labelled) -> Result<Self> {
        sample.label_signs()?;
        for &value in sample.points().as_slice() {
            check::parameter("a feature", value, value.abs() <= 1e150, "at most 1e150 in size")?;
        }
        Ok(Self { features: sample.points().features(), kept: Vec::new(), by_label: Default::default() })
    }

    fn keep(&mut self, sample: &Labelled, row: usize) {
        self.by_label[sample.labels()[row] as usize].push(sample.points().row(row));
        self.kept.push(row);
    }

    fn catch_up(&self, points: &Points, Waiting { row, nearest, seen }: &mut Waiting) {
        for ((store, nearest), seen) in self.by_label.iter().zip(nearest).zip(seen) {
            if *seen < store.points {
                *nearest = nearest.min(store.nearest(points.row(*row), *seen));
                *seen = store.points;
            }
        }
    }
}

impl Predictor for NearestNeighbour {
    fn features(&self) -> usize {
        self.features
    }

    fn predict(&self, point: &[f64]) -> f64 {
        label(self.by_label.each_ref().map(|store| store.nearest(point, 0)))
    }
}

impl Describe for NearestNeighbour {
    fn describe(&self, _names: &[&str]) -> String {
        let [zeros, ones] = self.by_label.each_ref().map(|store| store.points);
        format!("the label of the nearest kept row ({zeros} labelled 0, {ones} labelled 1)")
    }
}

display_by_describing!(NearestNeighbour);

/// Points in blocks, one feature of a block after another, padded with points at infinity.
#[derive(Clone, Debug, Default)]
struct Store {
    points: usize,
    blocks: Vec<[f64; BLOCK]>,
}

impl Store {
    fn push(&mut self, point: &[f64]) {
        let (block, lane) = (self.points / BLOCK, self.points % BLOCK);
        self.blocks.resize((block + 1) * point.len(), [f64::INFINITY; BLOCK]);
        self.blocks[block * point.len()..]
            .iter_mut()
            .zip(point)
            .for_each(|(lanes, &value)| lanes[lane] = value);
        self.points += 1;
    }

    /// The least squared distance to the points from the block of number `first` on.
    fn nearest(&self, point: &[f64], first: usize) -> f64 {
        dispatch!(Level::new(), simd => nearest(simd, &self.blocks[first / BLOCK * point.len()..], point))
    }
}

/// Each distance is summed in the order of the features, so it is the same in any lane.
#[inline(always)]
fn nearest<S: Simd>(simd: S, blocks: &[[f64; BLOCK]], point: &[f64]) -> f64 {
    let mut least = f64x8::splat(simd, f64::INFINITY);
    for block in blocks.chunks_exact(point.len()) {
        let mut sums = [f64x8::splat(simd, 0.0); BLOCK / 8];
        for (lanes, &value) in block.iter().zip(point) {
            for (sum, lanes) in sums.iter_mut().zip(lanes.as_chunks::<8>().0) {
                let gap = f64x8::from_slice(simd, lanes) - f64x8::splat(simd, value);
                *sum += gap * gap;
            }
        }
        for sum in sums {
            least = least.min(sum);
        }
    }
    <[f64; 8]>::from(least).into_iter().fold(f64::INFINITY, f64::min)
}
