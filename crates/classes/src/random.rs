//! Seeded randomness that is the same on every platform.

use rand::seq::SliceRandom;
use rand::{Rng, RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rand_distr::{Distribution, StandardNormal};

/// One of the independent ChaCha streams of a seed.
///
/// Giving each draw or replicate its own stream makes a result independent of the number of
/// threads.
///
/// ```
/// # use rademacher_classes::Stream;
/// assert_eq!(Stream::new(7, 0).uniform(), Stream::new(7, 0).uniform());
/// assert_ne!(Stream::new(7, 0).uniform(), Stream::new(7, 1).uniform());
/// ```
#[derive(Clone, Debug)]
pub struct Stream(ChaCha8Rng);

impl Stream {
    /// Stream number `index` of `seed`.
    #[must_use]
    pub fn new(seed: u64, index: u64) -> Self {
        let mut generator = ChaCha8Rng::seed_from_u64(seed);
        generator.set_stream(index);
        Self(generator)
    }

    /// 64 fair bits. They also serve as the seed of a nested simulation.
    #[inline]
    pub fn bits(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Fills `words` with fair bits.
    pub fn fill_bits(&mut self, words: &mut [u64]) {
        self.0.fill(words);
    }

    /// A uniform number from 0 up to, but not including, 1.
    #[inline]
    pub fn uniform(&mut self) -> f64 {
        self.0.random()
    }

    /// A standard normal number.
    #[inline]
    pub fn normal(&mut self) -> f64 {
        self.0.sample(StandardNormal)
    }

    /// A uniform integer below `count`. Panics if `count` is 0.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        self.0.random_range(0..count)
    }

    /// A draw from `law`.
    #[inline]
    pub(crate) fn sample<T>(&mut self, law: impl Distribution<T>) -> T {
        self.0.sample(law)
    }

    /// Puts `items` in a uniformly random order.
    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        items.shuffle(&mut self.0);
    }
}
