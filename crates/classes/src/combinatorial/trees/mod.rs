//! Decision trees of depth 2.

mod grid;
mod histogram;
mod prefixes;
mod search;
mod shape;
mod survey;

use rademacher_concentration::check;

use self::search::{MAX_ROWS, Search};
use super::erm::{check_weights, display_by_describing};
use super::{Argmax, Describe, Stump, Stumps, ln_patterns, write_member};
use crate::{Bracket, Class, Points, Predictor, Projection, Result, Sample, Values};

/// The most rows times features squared.
const MAX_TRIPLES: u64 = 1 << 32;

/// The decision trees of depth at most 2 over d features: a threshold on one feature, and a
/// stump on each side of it.
///
/// A supremum costs about d² n additions of whole numbers, and O(d² n log n) at worst, when most
/// trees nearly tie. A sample with d² n past 2³², or n past 2²⁹, is refused.
///
/// The growth function counts roots and the stumps on each side, about (2/3) d³ n³ in all. It
/// and the VC dimension that follows from it are upper bounds, and exact for one feature.
///
/// ```
/// # use rademacher_classes::{Labelled, Learner, Points, combinatorial::{Erm, Trees}, compose::Loss};
/// let corners = Points::new(2, vec![0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0])?;
/// let parity = Labelled::new(corners, vec![0.0, 1.0, 1.0, 0.0])?;
/// assert_eq!(Loss::ZERO_ONE.mean(&Erm(Trees::new(2)?).fit(&parity)?, &parity)?, 0.0);
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Trees {
    features: usize,
    stumps: Stumps,
}

impl Trees {
    /// The trees on points with this many features.
    ///
    /// # Errors
    /// If there are none.
    pub fn new(features: usize) -> Result<Self> {
        Ok(Self { features, stumps: Stumps::new(features)? })
    }

    fn on(self, points: &Points) -> Result<Projected<'_>> {
        check::length("features", self.features, points.features())?;
        let triples = (points.as_slice().len() as u64).saturating_mul(self.features as u64);
        check::at_most("triples of a row and two features for trees", triples, MAX_TRIPLES)?;
        check::at_most("rows for trees", points.rows() as u64, MAX_ROWS)?;
        Ok(Projected { points, search: Search::new(points)? })
    }

    /// An upper bound on the number of patterns on `n` points.
    fn patterns(self, n: u64) -> f64 {
        let (d, gaps) = (self.features as f64, n.saturating_sub(1) as f64);
        let pairs = gaps * (gaps - 1.0) / 2.0;
        let triples = pairs * (gaps - 2.0) / 3.0;
        if self.features == 1 {
            // The label changes in at most three gaps.
            return 2.0 * (1.0 + gaps + pairs + triples);
        }
        // A feature has at most one root with k rows below it. Unless both sides are constant,
        // which makes a stump, one or both of them split.
        let splits = |rows| self.stumps.splits(rows);
        let per_feature = if n <= 256 {
            (1..n).map(|k| splits(k) * (splits(n - k) + 4.0)).sum()
        } else {
            4.0 * d * d * triples + 8.0 * d * pairs
        };
        2.0 + splits(n) + d * per_feature
    }
}

impl Class<Points> for Trees {
    fn values(&self) -> Values {
        Values::BINARY
    }

    fn project<'a>(&'a self, points: &'a Points) -> Result<Box<dyn Projection + 'a>> {
        Ok(Box::new(self.on(points)?))
    }

    fn vc_dimension(&self) -> Option<u64> {
        (0..).find(|&n| self.patterns(n + 1) < libm::exp2((n + 1) as f64))
    }

    fn ln_growth(&self, n: u64) -> Option<f64> {
        Some(ln_patterns(n, self.patterns(n)))
    }
}

impl Argmax for Trees {
    type Member = Tree;

    fn argmax(&self, points: &Points, weights: &[f64]) -> Result<Tree> {
        check_weights(points, weights)?;
        Ok(self.on(points)?.search.best(weights).1)
    }
}

struct Projected<'a> {
    points: &'a Points,
    search: Search<'a>,
}

impl Projection for Projected<'_> {
    fn rows(&self) -> usize {
        self.points.rows()
    }

    fn values(&self) -> Values {
        Values::BINARY
    }

    fn maximize(&self, weights: &[f64], witness: Option<&mut [f64]>) -> Bracket {
        let (sum, tree) = self.search.best(weights);
        if let Some(witness) = witness {
            write_member(&tree, self.points, witness);
        }
        Bracket::exact(sum)
    }
}

/// A decision tree of depth at most 2.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tree {
    root: Stump,
    low: Stump,
    high: Stump,
}

impl Tree {
    /// The test at the root. It is 1 at or below its threshold.
    #[must_use]
    pub fn root(&self) -> Stump {
        self.root
    }

    /// The stumps that decide at or below the root's threshold, and above it.
    #[must_use]
    pub fn branches(&self) -> [Stump; 2] {
        [self.low, self.high]
    }
}

impl Predictor for Tree {
    fn features(&self) -> usize {
        self.root.features
    }

    fn predict(&self, point: &[f64]) -> f64 {
        if self.root.holds(point) { self.low.predict(point) } else { self.high.predict(point) }
    }
}

impl Describe for Tree {
    fn describe(&self, names: &[&str]) -> String {
        let [low, high] = self.branches().map(|stump| stump.describe(names));
        if self.low == self.high {
            return high;
        }
        format!("where {}: {low}; elsewhere: {high}", self.root.condition(names))
    }
}

display_by_describing!(Tree);
