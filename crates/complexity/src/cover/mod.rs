//! Covering and packing numbers of a finite class on a sample, at every scale at once.
//!
//! One farthest-point traversal orders the members so that each is as far as possible from those
//! before it. Every start of that order is both a cover and a packing.

#[cfg(target_arch = "x86_64")]
mod bytes;
mod exact;
mod rounded;
mod steps;
mod traversal;

use std::collections::BTreeSet;
use std::num::NonZeroU64;

use rademacher_classes::{Bracket, Column, Finite, Range, Stream};
use rademacher_concentration::check;
use rademacher_concentration::round::{down, up};
use serde::Serialize;

use crate::entropy::{Chain, scales};
use crate::listed::Listed;
use crate::{Error, Result, links};
use rounded::Rounded;
use steps::Steps;
use traversal::{Metric, Traversal};

/// The most centres times members times rows: some minutes of work for a real table.
const MAX_WORK: u64 = 1 << 46;

/// Up to this much work real values are never rounded.
const LITTLE_WORK: u64 = 1 << 18;

/// Past this much work they are first rounded to bytes.
const MUCH_WORK: u64 = 1 << 28;

/// Bytes are given up if two members are closer than this many times the error of their rounding.
const FAR_IN_ERRORS: f64 = 40.0;

/// The centres to which every member keeps its distance.
const PIVOTS: usize = 64;

/// How the distance between two members is measured. Sums are divided by the number of rows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Norm {
    /// The mean absolute difference.
    L1,
    /// The root of the mean squared difference.
    L2,
    /// The largest difference.
    Infinity,
}

/// Two counts that a covering or packing number surely lies between.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub struct Count {
    /// The number is at least this. It is the size of a packing that was found.
    pub lower: usize,
    /// The number is at most this. It is the size of a cover that was found.
    pub upper: usize,
}

/// The covering and packing numbers of a class at every scale.
///
/// ```
/// # use rademacher_classes::{Range, Table};
/// # use rademacher_complexity::cover::{Count, Curve, Norm};
/// let constants = Table::from_rows(5, &[0.0, 0.25, 0.5, 0.75, 1.0], Range::UNIT)?;
/// let curve = Curve::new(&constants, Norm::L2)?;
/// assert_eq!(curve.covering(0.3)?, Count { lower: 2, upper: 3 });
/// assert_eq!(curve.centres()[..3], [0, 4, 2]);
/// # Ok::<(), rademacher_complexity::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Curve {
    norm: Norm,
    rows: NonZeroU64,
    members: usize,
    half_width: f64,
    centres: Vec<usize>,
    radii: Vec<Bracket>,
}

impl Curve {
    /// The whole curve. Memory grows with the size of the table, not with the square of its members.
    ///
    /// Distances between 0/1 members are exact. All but tiny real tables are rounded, which widens
    /// each radius by at most 1/4094 of the spread of the values in L2 and 1/32766 in the other norms. A
    /// large table whose members are all far apart is rounded further, which widens each L2 radius by
    /// at most 1/254 of the range and 2.5% of itself. The counts remain true bounds.
    ///
    /// # Errors
    /// If the class is too large to list, or members squared times rows pass 2⁴⁶.
    pub fn new(class: &dyn Finite, norm: Norm) -> Result<Self> {
        Self::partial(class, norm, usize::MAX)
    }

    /// The coarse end of the curve, down to the scale that `centres` centres cover. At finer scales
    /// the counts remain true but are far apart.
    ///
    /// # Errors
    /// If `centres` is 0, the class is too large to list, or centres times members times rows pass 2⁴⁶.
    pub fn partial(class: &dyn Finite, norm: Norm, centres: usize) -> Result<Self> {
        let (rows, members) = (check::non_empty("rows", class.rows())?, class.members());
        let most = check::non_empty("centres", centres.min(members))?;
        let work = most.saturating_mul(rows).get().saturating_mul(members as u64);
        check::at_most("values to compare for a covering curve", work, MAX_WORK)?;
        let (listed, most) = (Listed::new(class)?, most.get() as usize);
        let range = class.values().range();
        let finest = || -> Box<dyn Metric> {
            match listed.bits() {
                Some(columns) => Box::new(exact::Bits::new(listed.rows, &columns, norm)),
                None if work <= LITTLE_WORK => Box::new(exact::Reals::new(&listed, norm)),
                None => Box::new(Rounded::new(&listed, norm, Steps::fine(&listed.columns, norm))),
            }
        };
        // Bytes are twice as fast, and they will do for members that are all far apart.
        let hurried = norm == Norm::L2
            && work > MUCH_WORK
            && listed.bits().is_none()
            && !shows_neighbours(&listed, range);
        // Pivots pay where a comparison costs far more than ruling it out.
        let is_long = listed.rows >= if listed.bits().is_some() { 1 << 13 } else { 1 << 9 };
        let traversal = Traversal { members, most, pivots: if is_long { PIVOTS } else { 0 } };
        let in_bytes = |(steps, metric): (Steps, Box<dyn Metric>)| {
            traversal.run(&*metric, (FAR_IN_ERRORS * steps.error).powi(2) * listed.rows as f64)
        };
        // From inside the pool, the many short rounds do not each wait for a thread to wake.
        let (centres, radii) = rayon::scope(|_| {
            let found = hurried.then(|| coarse(&listed, range)).and_then(in_bytes);
            found.or_else(|| traversal.run(&*finest(), 0.0)).unwrap_or_default()
        });
        let scaled = |radius: Bracket| match listed.unit {
            1.0 => radius,
            unit => Bracket { lower: down(radius.lower * unit), upper: up(radius.upper * unit) },
        };
        let half_width = range.width() / 2.0;
        Ok(Self { norm, rows, members, half_width, centres, radii: radii.into_iter().map(scaled).collect() })
    }

    /// The members in the order of the traversal. Duplicates of earlier ones are left out.
    #[must_use]
    pub fn centres(&self) -> &[usize] {
        &self.centres
    }

    /// One falling radius for each centre. Every member is within `radii()[k].upper` of one of the
    /// first k + 1 centres, and some k + 2 members are pairwise `radii()[k].lower` or more apart.
    #[must_use]
    pub fn radii(&self) -> &[Bracket] {
        &self.radii
    }

    /// The fewest closed balls of radius `scale` that cover the class, wherever their centres lie
    /// (Philips 2005, Definition 2.14). The first `upper` centres are such a cover, if there
    /// are that many.
    ///
    /// # Errors
    /// If `scale` is negative or not finite.
    pub fn covering(&self, scale: f64) -> Result<Count> {
        check::non_negative("the scale", scale)?;
        Ok(Count { lower: self.packed(2.0 * scale), upper: self.covered(scale) })
    }

    /// The most members that are pairwise more than `scale` apart.
    ///
    /// # Errors
    /// If `scale` is negative or not finite.
    pub fn packing(&self, scale: f64) -> Result<Count> {
        check::non_negative("the scale", scale)?;
        Ok(Count { lower: self.packed(scale), upper: self.covered(scale / 2.0) })
    }

    fn covered(&self, scale: f64) -> usize {
        let too_few = self.radii.partition_point(|radius| radius.upper > scale);
        if too_few < self.radii.len() { too_few + 1 } else { self.members }
    }

    fn packed(&self, scale: f64) -> usize {
        1 + self.radii.partition_point(|radius| radius.lower > scale)
    }

    /// An upper bound on the Rademacher and the Gaussian average on this sample, by Dudley's
    /// chaining through the covers found (Philips 2005, Theorems 2.29 and A.3).
    ///
    /// # Errors
    /// For an L1 curve, whose covers are not covers in L2.
    pub fn chaining(&self) -> Result<f64> {
        if self.norm == Norm::L1 {
            return Err(Error::Unsupported { method: "chaining", needs: "a curve in L2 or L-infinity" });
        }
        let radius = self.radii[0].upper.min(self.half_width);
        // Each scale moves down to the radius that its cover really has.
        let level = |scale: f64| {
            let count = self.covered(scale);
            let attained =
                self.radii.get(count - 1).filter(|_| count < self.members).map_or(0.0, |radius| radius.upper);
            (attained, up(libm::log(count as f64)))
        };
        let levels = scales(self.rows, radius).map(level);
        Ok(Chain::through(levels, true, self.rows, radius).average(radius))
    }

    /// A lower bound on the Gaussian average on this sample: the best of [`links::sudakov`] over the
    /// packings found (Philips 2005, Theorems 2.29 and A.5).
    ///
    /// # Errors
    /// For an L-infinity curve, whose packings are not packings in L2.
    pub fn sudakov(&self) -> Result<f64> {
        if self.norm == Norm::Infinity {
            return Err(Error::Unsupported { method: "Sudakov's bound", needs: "a curve in L1 or L2" });
        }
        (2_u32..).zip(&self.radii).try_fold(0.0, |best: f64, (count, radius)| {
            Ok(best.max(links::sudakov(self.rows, libm::log(count.into()), radius.lower)?))
        })
    }
}

/// Whether a few members, on their first rows, already look too close together for bytes.
fn shows_neighbours(listed: &Listed, range: Range) -> bool {
    let (rows, mut stream) = (listed.rows.min(512), Stream::new(0, 0));
    let start = |column: &Column| (0..rows).map(|row| column.get(row)).collect::<Vec<_>>();
    let names: BTreeSet<usize> = (0..24).map(|_| stream.below(listed.columns.len())).collect();
    let few: Vec<_> = names.into_iter().map(|name| start(&listed.columns[name])).collect();
    // Rounding usually moves a distance by more than half a step.
    let near = (FAR_IN_ERRORS / 2.0 * range.width() / 254.0).powi(2) * rows as f64;
    let are_near = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| (a - b) * (a - b)).sum::<f64>() < near;
    (1..few.len()).any(|last| few[..last].iter().any(|other| are_near(other, &few[last])))
}

/// L2 distances in steps that fit in a byte.
fn coarse(listed: &Listed, range: Range) -> (Steps, Box<dyn Metric>) {
    #[cfg(target_arch = "x86_64")]
    if let Some(bytes) = bytes::Bytes::new(listed, range) {
        return (bytes.steps, Box::new(bytes));
    }
    let rounded = Rounded::new(listed, Norm::L2, Steps::coarse(range));
    (rounded.steps, Box::new(rounded))
}
