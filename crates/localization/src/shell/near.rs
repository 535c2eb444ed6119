//! The members whose sample mean is not much above that of a chosen one, centred on it.

use rademacher_classes::{Bracket, Column, Projection, SignBlock, Table};
use rademacher_concentration::{Result, vector};

use super::bands::Bands;
use super::lagrange::Envelope;
use super::moments::chord;
use super::{Local, Signs, larger};

/// The sets {f − h : Pₙf − Pₙh ≤ s}, for every s at once.
pub(crate) struct Near {
    centre_mean: f64,
    /// At most the mean over the draws of (1/n) Σ εᵢ h(xᵢ).
    centre_average: f64,
    sets: Sets,
}

enum Sets {
    /// For each band, its least mean and the set that ends with it.
    Listed(Vec<(f64, Local)>),
    Lagrange {
        draws: Vec<Envelope>,
        squares: Envelope,
        constant: f64,
    },
}

impl Near {
    pub(crate) fn new(class: &dyn Projection, centre: &[f64], signs: Signs) -> Result<Self> {
        let rows = class.rows();
        let sets = if let Some(class) = class.as_finite() {
            let bands = Bands::new(class, Some(centre), signs, false)?;
            let (mut best, mut square) = (vec![f64::NEG_INFINITY; signs.draws], 0.0);
            let sets = bands.each.iter().zip(bands.maxima.chunks_exact(signs.draws)).map(|(band, maxima)| {
                best.iter_mut().zip(maxima).for_each(|(best, &sum)| *best = larger(*best, sum));
                square = larger(square, band.square);
                (band.least, Local { average: vector::mean(&best) + bands.error, square })
            });
            Sets::Listed(sets.collect())
        } else {
            let range = class.values().range();
            let (weights, constant) = chord(range, centre);
            let squares = Envelope::new(class, &weights, range.width() * (rows as f64).sqrt());
            Sets::Lagrange {
                draws: Envelope::each_draw(class, signs),
                squares,
                constant: constant / rows as f64,
            }
        };
        let alone = Table::new(vec![Column::new(centre.to_vec())], class.values().range())?;
        let total = |block: &SignBlock| {
            let mut sums = vec![Bracket::default(); block.draws()];
            alone.maximize_signs(block, &mut sums);
            sums.iter().map(|sum| sum.lower).sum::<f64>()
        };
        let centre_average = signs.map(rows, total).iter().sum::<f64>() / (rows as f64 * signs.draws as f64);
        Ok(Self { centre_mean: vector::mean(centre), centre_average, sets })
    }

    /// Upper bounds for the set with this `slack` s.
    pub(crate) fn upper(&self, slack: f64) -> Local {
        let most = self.centre_mean + slack;
        let Local { average, square } = match &self.sets {
            Sets::Listed(sets) => sets[sets.partition_point(|(least, _)| *least <= most).saturating_sub(1)].1,
            Sets::Lagrange { draws, squares, constant } => Local {
                average: draws.iter().map(|draw| draw.upper(most)).sum::<f64>() / draws.len() as f64,
                square: squares.upper(most) + constant,
            },
        };
        Local { average: (average - self.centre_average).max(0.0), square: square.max(0.0) }
    }
}
