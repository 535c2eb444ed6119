//! Ready-made laws whose best predictor is known.

use std::num::NonZeroU64;

use rademacher_concentration::check;

use super::Population;
use super::population::check_drawn;
use crate::combinatorial::Stump;
use crate::{Labelled, Points, Predictor, Result, Sample, Stream};

impl Population<Labelled> {
    /// Equally likely points, each labelled 1 with probability `chance(point)` and otherwise 0.
    /// The least possible risk is the mean of `min(chance, 1 − chance)`.
    ///
    /// Row 2i of the support is point i with the label 0, and row 2i + 1 has the label 1.
    ///
    /// # Errors
    /// If a chance is not between 0 and 1.
    pub fn classification(points: &Points, chance: impl Fn(&[f64]) -> f64) -> Result<Self> {
        let mut weights = Vec::with_capacity(2 * points.rows());
        for point in points.iter() {
            let chance = check::probability("the chance of the label 1", chance(point))?;
            weights.extend([1.0 - chance, chance]);
        }
        Self::weighted(with_two_labels(points, |_| [0.0, 1.0])?, &weights)
    }

    /// Equally likely points, each labelled `target(point) ± noise` with a fair sign. The square
    /// risk of a predictor is `noise²` plus its mean square distance from the target.
    ///
    /// # Errors
    /// If the noise is negative or a label is not finite.
    pub fn regression(points: &Points, target: impl Fn(&[f64]) -> f64, noise: f64) -> Result<Self> {
        check::non_negative("the noise", noise)?;
        with_two_labels(points, |point| [target(point) - noise, target(point) + noise]).map(Self::uniform)
    }
}

fn with_two_labels(points: &Points, labels: impl Fn(&[f64]) -> [f64; 2]) -> Result<Labelled> {
    let twice: Vec<usize> = (0..2 * points.rows()).map(|row| row / 2).collect();
    Labelled::new(points.select(&twice)?, points.iter().flat_map(labels).collect())
}

/// Inputs uniform from 0 to 1, labelled 1 above a threshold, with each label flipped at random.
///
/// The threshold t has the risk `noise + (1 − 2 noise) |t − threshold|`.
///
/// ```
/// # use rademacher_classes::{combinatorial::Stump, simulate::NoisyThreshold};
/// let law = NoisyThreshold::new(0.5, 0.125)?;
/// assert_eq!(law.risk(&law.best())?, 0.125);
/// assert_eq!(law.risk(&Stump::new(1, 0, 0.75, true)?)?, 0.3125);
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NoisyThreshold {
    best: Stump,
    noise: f64,
}

impl NoisyThreshold {
    /// The law with this threshold, whose labels are flipped with probability `noise`.
    ///
    /// # Errors
    /// Unless the threshold is between 0 and 1, and the noise between 0 and 1/2.
    pub fn new(threshold: f64, noise: f64) -> Result<Self> {
        check::probability("the threshold", threshold)?;
        check::parameter("the noise", noise, (0.0..=0.5).contains(&noise), "between 0 and 1/2")?;
        Ok(Self { best: Stump::new(1, 0, threshold, true)?, noise })
    }

    /// The best of all classifiers. Its risk is the noise.
    #[must_use]
    pub fn best(&self) -> Stump {
        self.best
    }

    /// An i.i.d. sample.
    ///
    /// # Errors
    /// [`Error::TooLarge`](crate::Error::TooLarge) past 2²⁸ rows.
    pub fn draw(&self, n: NonZeroU64, stream: &mut Stream) -> Result<Labelled> {
        check_drawn(n)?;
        let row = |_| {
            let input = stream.uniform();
            (input, f64::from(stream.uniform() < self.chance(&[input])))
        };
        let (inputs, labels) = (0..n.get()).map(row).unzip();
        Labelled::new(Points::line(inputs)?, labels)
    }

    fn chance(&self, point: &[f64]) -> f64 {
        (self.best.predict(point) - self.noise).abs()
    }

    /// The probability that `stump` errs.
    ///
    /// # Errors
    /// If it is for points with more than one feature.
    pub fn risk(&self, stump: &Stump) -> Result<f64> {
        check::length("features", 1, stump.features())?;
        let distance = (stump.threshold().clamp(0.0, 1.0) - self.best.threshold()).abs();
        Ok(self.noise + (1.0 - 2.0 * self.noise) * if stump.above() { distance } else { 1.0 - distance })
    }

    /// The same law with its inputs at the centres of `cells` equal cells.
    ///
    /// # Errors
    /// [`Error::TooLarge`](crate::Error::TooLarge) past 2²⁴ cells.
    pub fn on_grid(&self, cells: NonZeroU64) -> Result<Population<Labelled>> {
        check::at_most("cells", cells.get(), 1 << 24)?;
        let centres = (0..cells.get()).map(|cell| (cell as f64 + 0.5) / cells.get() as f64);
        Population::classification(&Points::line(centres.collect())?, |point| self.chance(point))
    }
}
