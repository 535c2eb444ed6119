//! Samples and classes that several tests share.

use std::num::NonZeroU64;

use rademacher_classes::simulate::NoisyThreshold;
use rademacher_classes::{Bracket, Column, Labelled, Projection, Range, SignBlock, Stream, Table, Values};
use rademacher_concentration::Delta;

pub(crate) type Outcome = Result<(), Box<dyn std::error::Error>>;

pub(crate) fn count(count: u64) -> NonZeroU64 {
    NonZeroU64::new(count).expect("a test asks for at least one")
}

pub(crate) fn delta() -> Delta {
    Delta::new(0.05).expect("0.05 is a probability")
}

pub(crate) fn noisy_sample(n: u64, noise: f64, index: u64) -> rademacher_classes::Result<Labelled> {
    NoisyThreshold::new(0.5, noise)?.draw(count(n), &mut Stream::new(11, index))
}

/// A table whose columns have means all over the range.
pub(crate) fn random_table(rows: usize, columns: usize, range: Range, two_valued: bool, seed: u64) -> Table {
    let column = |index| {
        let mut stream = Stream::new(seed, index as u64);
        let level = stream.uniform();
        let mut share = || {
            if two_valued {
                f64::from(stream.uniform() < level)
            } else {
                stream.uniform().powf(1.0 / level - 1.0)
            }
        };
        Column::new((0..rows).map(|_| range.low() + range.width() * share()).collect())
    };
    Table::new((0..columns).map(column).collect(), range).expect("the values are in range")
}

/// Every member of a class that can be listed.
pub(crate) fn members(class: &dyn Projection) -> Vec<Vec<f64>> {
    let class = class.as_finite().expect("the class can be listed");
    let member = |index| {
        let mut values = vec![0.0; class.rows()];
        class.member(index, &mut values);
        values
    };
    (0..class.members()).map(member).collect()
}

/// The signs that the library draws from `seed`.
pub(crate) fn signs(rows: usize, draws: u64, seed: u64) -> Vec<Vec<f64>> {
    let block = SignBlock::random(rows, 0..draws, seed);
    (0..draws as usize).map(|draw| block.weights(draw..draw + 1)).collect()
}

pub(crate) fn mean(values: impl ExactSizeIterator<Item = f64>) -> f64 {
    let count = values.len() as f64;
    values.sum::<f64>() / count
}

pub(crate) fn correlation(left: &[f64], right: &[f64]) -> f64 {
    mean(left.iter().zip(right).map(|(left, right)| left * right))
}

/// A class that offers only its weighted supremum.
pub(crate) struct Unlisted<'a>(pub(crate) &'a dyn Projection);

impl Projection for Unlisted<'_> {
    fn rows(&self) -> usize {
        self.0.rows()
    }

    fn values(&self) -> Values {
        self.0.values()
    }

    fn maximize(&self, weights: &[f64], witness: Option<&mut [f64]>) -> Bracket {
        self.0.maximize(weights, witness)
    }
}
