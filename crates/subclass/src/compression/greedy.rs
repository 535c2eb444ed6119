//! A compression scheme made from any learner.

use rademacher_classes::compose::Loss;
use rademacher_classes::{Labelled, Learner, Sample};
use rademacher_concentration::{Delta, Error, Range, Result, check};

use super::{Compressed, CompressionBound, Kept, Scheme, certify_loss, risk_outside};

/// The most rows that are tried. Each costs one fit and one pass over the sample.
const MAX_STEPS: usize = 2_000;

/// Trains a deterministic learner on a growing set of rows, adding the worst-fitted row each time,
/// and keeps the set with the best bound.
///
/// That bound holds for every set of rows at once, so stopping on it costs nothing. The scheme is
/// not stable, since every row has a say in where it stops. It starts from row 0, breaks ties in a
/// scattered order that ignores the data, and tries at most 2,000 rows. A row with which the learner
/// finds no solution is passed over.
///
/// ```
/// # use rademacher_classes::{Labelled, Points, combinatorial::{Erm, Thresholds}};
/// # use rademacher_concentration::Delta;
/// # use rademacher_subclass::compression::Greedy;
/// let inputs: Vec<f64> = (0..1_000).map(f64::from).collect();
/// let labels = inputs.iter().map(|&x| f64::from(x > 600.0)).collect();
/// let sample = Labelled::new(Points::line(inputs)?, labels)?;
/// let fit = Greedy::new(Erm(Thresholds), Delta::new(0.05)?).certify(&sample)?;
/// assert!(fit.kept.rows.len() < 12 && fit.certified.risk.value() < 0.07);
/// # Ok::<(), rademacher_subclass::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Greedy<L> {
    learner: L,
    delta: Delta,
    loss: Loss,
    range: Range,
    patience: usize,
}

impl<L: Learner> Greedy<L> {
    /// For the 0/1 loss. It stops once 50 rows in a row have not improved the bound.
    pub fn new(learner: L, delta: Delta) -> Self {
        Self { learner, delta, loss: Loss::ZERO_ONE, range: Range::UNIT, patience: 50 }
    }

    /// For another `loss`, which is known in advance never to exceed `largest`.
    ///
    /// # Errors
    /// Unless `largest` is between 1e-150 and 1e150.
    pub fn with_loss(self, loss: Loss, largest: f64) -> Result<Self> {
        Ok(Self { loss, range: Range::new(0.0, largest)?, ..self })
    }

    /// Stops once this many rows in a row have not improved the bound.
    #[must_use]
    pub fn with_patience(self, patience: usize) -> Self {
        Self { patience, ..self }
    }

    /// The predictor from the best set of rows, and its bound.
    ///
    /// # Errors
    /// If the learner fails, or as [`certify_loss`].
    pub fn certify(&self, sample: &Labelled) -> Result<Compressed<L::Predictor>> {
        certify_loss(self, sample, self.loss, self.range.high(), self.delta)
    }
}

impl<L: Learner> Scheme for Greedy<L> {
    type Predictor = L::Predictor;

    fn compress(&self, sample: &Labelled) -> Result<Kept> {
        let n = check::non_empty("rows", sample.rows())?;
        let (mut rows, mut tried) = (Vec::new(), vec![false; sample.rows()]);
        // Before any predictor exists every row is fitted equally badly.
        let mut losses = vec![1.0; sample.rows()];
        let (mut best, mut least, mut stale) = (Err(Error::Empty { what: "rows" }), f64::INFINITY, 0);
        for _ in 0..MAX_STEPS {
            let Some(row) = worst(&losses, &tried) else { break };
            let place = rows.partition_point(|&other| other < row);
            rows.insert(place, row);
            (tried[row], stale) = (true, stale + 1);
            let bound = CompressionBound::new(n, rows.len() as u64, 0.0, self.delta)?;
            if bound.risk(0)?.value() * self.range.high() >= least {
                break;
            }
            match self.learner.fit(&sample.select(&rows)?) {
                Ok(predictor) => {
                    losses = self.loss.of(&predictor, sample)?;
                    let risk = risk_outside(&bound, &rows, &mut losses, self.loss, self.range)?.value();
                    if risk < least {
                        (best, least, stale) = (Ok(Kept { rows: rows.clone(), message: 0 }), risk, 0);
                    }
                }
                // The learner may need more rows before it can start.
                Err(error) if best.is_err() => best = Err(error),
                Err(Error::NoSolution { .. }) => drop(rows.remove(place)),
                Err(Error::TooLarge { .. }) => break,
                Err(error) => return Err(error),
            }
            if stale >= self.patience.max(1) {
                break;
            }
        }
        best
    }

    fn rebuild(&self, kept: &Labelled, _message: u64) -> Result<L::Predictor> {
        self.learner.fit(kept)
    }
}

/// The untried row with the largest loss, unless that is 0.
fn worst(losses: &[f64], tried: &[bool]) -> Option<usize> {
    // Multiples of the golden ratio spread evenly, so a sorted sample is not walked in order.
    let turn = |row: usize| (row as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (0..losses.len())
        .filter(|&row| !tried[row] && losses[row] > 0.0)
        .min_by(|&left, &right| losses[right].total_cmp(&losses[left]).then(turn(left).cmp(&turn(right))))
}
