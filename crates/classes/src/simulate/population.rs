//! A law with finite support, on which every mean is known.

use std::num::NonZeroU64;

use rademacher_concentration::{check, vector};
use rand_distr::Binomial;
use rand_distr::weighted::WeightedAliasIndex;

use crate::compose::Loss;
use crate::{Bracket, Error, Labelled, Predictor, Projection, Result, Sample, Stream};

/// Checks the size of a sample whose rows are drawn one by one.
pub(super) fn check_drawn(n: NonZeroU64) -> Result<()> {
    check::at_most("rows in a sample", n.get(), 1 << 28)
}

/// Weighted rows to draw i.i.d. samples from.
///
/// Project a class onto the [`support`](Self::support) once; the true uniform deviation of each
/// sample then costs one weighted supremum.
///
/// ```
/// # use rademacher_classes::{Class, Points, combinatorial::Thresholds, simulate::Population};
/// let population = Population::uniform(Points::line(vec![1.0, 2.0, 3.0, 4.0])?);
/// let thresholds = Thresholds.project(population.support())?;
/// // A sample that holds the first point twice misses three quarters of the mass above it.
/// assert_eq!(population.deviation(&*thresholds, &[2, 0, 0, 0])?.upper, 0.75);
/// # Ok::<(), rademacher_classes::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Population<X> {
    support: X,
    probabilities: Vec<f64>,
    /// Absent if the rows are equally likely.
    alias: Option<WeightedAliasIndex<f64>>,
}

impl<X: Sample> Population<X> {
    /// Every row is equally likely.
    #[must_use]
    pub fn uniform(support: X) -> Self {
        let probabilities = vec![(support.rows() as f64).recip(); support.rows()];
        Self { support, probabilities, alias: None }
    }

    /// Each row has a probability in proportion to its weight.
    ///
    /// # Errors
    /// Unless there is one finite weight for each row, none negative, with a positive finite sum.
    pub fn weighted(support: X, weights: &[f64]) -> Result<Self> {
        check::length("weights", support.rows(), weights.len())?;
        check::finite("weights", weights)?;
        check::non_negative("the least weight", weights.iter().copied().fold(0.0, f64::min))?;
        let total = check::positive("the sum of the weights", weights.iter().sum())?;
        let probabilities: Vec<f64> = weights.iter().map(|weight| weight / total).collect();
        let too_large =
            Error::TooLarge { what: "weighted rows", size: weights.len() as u64, limit: u32::MAX.into() };
        let alias = WeightedAliasIndex::new(probabilities.clone()).map_err(|_| too_large)?;
        Ok(Self { support, probabilities, alias: Some(alias) })
    }

    /// The rows.
    #[must_use]
    pub fn support(&self) -> &X {
        &self.support
    }

    /// The probability of each row.
    #[must_use]
    pub fn probabilities(&self) -> &[f64] {
        &self.probabilities
    }

    fn draw_row(&self, stream: &mut Stream) -> usize {
        match &self.alias {
            Some(alias) => stream.sample(alias),
            None => stream.below(self.probabilities.len()),
        }
    }

    /// The row numbers of an i.i.d. sample.
    ///
    /// # Errors
    /// [`Error::TooLarge`] past 2²⁸ rows.
    pub fn draw_rows(&self, n: NonZeroU64, stream: &mut Stream) -> Result<Vec<usize>> {
        check_drawn(n)?;
        Ok((0..n.get()).map(|_| self.draw_row(stream)).collect())
    }

    /// An i.i.d. sample: the rows that [`draw_rows`](Self::draw_rows) names.
    ///
    /// # Errors
    /// [`Error::TooLarge`] past 2²⁸ rows.
    pub fn draw(&self, n: NonZeroU64, stream: &mut Stream) -> Result<X> {
        self.support.select(&self.draw_rows(n, stream)?)
    }

    /// How often each row occurs in an i.i.d. sample, in time that does not grow with `n`.
    /// It need not be the sample that [`draw_rows`](Self::draw_rows) takes from the same stream.
    pub fn draw_counts(&self, n: NonZeroU64, stream: &mut Stream) -> Vec<u64> {
        let mut counts = vec![0; self.probabilities.len()];
        if n.get() / 8 < counts.len() as u64 {
            (0..n.get()).for_each(|_| counts[self.draw_row(stream)] += 1);
            return counts;
        }
        // From the last row back, each takes a binomial share of what is left. The first row
        // with any mass has a share of exactly 1.
        let mut mass = 0.0;
        let shares = self.probabilities.iter().map(|probability| {
            mass += probability;
            probability / mass
        });
        let mut left = n.get();
        for (count, share) in counts.iter_mut().zip(shares.collect::<Vec<_>>()).rev() {
            *count = Binomial::new(left, share).map_or(0, |law| stream.sample(law));
            left -= *count;
        }
        counts
    }

    /// How often each row of the support occurs in `rows`.
    ///
    /// # Errors
    /// If no row is named, or one that does not exist.
    pub fn counts(&self, rows: &[usize]) -> Result<Vec<u64>> {
        crate::sample::check_selection(rows, self.probabilities.len())?;
        let mut counts = vec![0; self.probabilities.len()];
        rows.iter().for_each(|&row| counts[row] += 1);
        Ok(counts)
    }

    /// The true mean of a function, from its value on each row.
    ///
    /// # Errors
    /// Unless there is one finite value for each row.
    pub fn mean(&self, values: &[f64]) -> Result<f64> {
        check::length("values", self.probabilities.len(), values.len())?;
        check::finite("values", values)?;
        Ok(vector::dot(values, &self.probabilities))
    }

    /// `inf_f Pf` for a class projected onto the support: the least risk, if it is a loss class.
    ///
    /// # Errors
    /// If the projection has another number of rows.
    pub fn least_mean(&self, class: &dyn Projection) -> Result<Bracket> {
        check::length("rows in the projection", self.probabilities.len(), class.rows())?;
        let weights: Vec<f64> = self.probabilities.iter().map(|probability| -probability).collect();
        let most = class.maximize(&weights, None);
        Ok(Bracket { lower: 0.0 - most.upper, upper: 0.0 - most.lower })
    }

    /// `sup_f (Pf − Pₙf)` for a class projected onto the support, and the sample with these
    /// `counts`. For the supremum of `|Pf − Pₙf|`, pass the symmetric hull of the projection.
    ///
    /// # Errors
    /// If the projection or the counts have another number of rows, or the counts are all 0.
    pub fn deviation(&self, class: &dyn Projection, counts: &[u64]) -> Result<Bracket> {
        check::length("rows in the projection", self.probabilities.len(), class.rows())?;
        check::length("counts", self.probabilities.len(), counts.len())?;
        let n = check::positive("the sum of the counts", counts.iter().map(|&count| count as f64).sum())?;
        let weight = |(probability, &count): (&f64, &u64)| probability - count as f64 / n;
        let weights: Vec<f64> = self.probabilities.iter().zip(counts).map(weight).collect();
        Ok(class.maximize(&weights, None))
    }
}

impl Population<Labelled> {
    /// The true mean loss of `predictor`.
    ///
    /// # Errors
    /// As [`Loss::of`].
    pub fn risk(&self, predictor: &dyn Predictor, loss: Loss) -> Result<f64> {
        self.mean(&loss.of(predictor, &self.support)?)
    }
}
