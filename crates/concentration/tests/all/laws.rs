//! Exact laws, computed without the crate.

use std::num::NonZeroU64;

use rademacher_concentration::{Delta, Inequality};

pub(crate) fn size(n: u64) -> NonZeroU64 {
    n.try_into().unwrap()
}

pub(crate) fn delta(value: f64) -> Delta {
    Delta::new(value).unwrap()
}

/// The masses of a sum of `n` copies of a variable that is `j` with probability `masses[j]`.
pub(crate) fn convolve(masses: &[f64], n: u64) -> Vec<f64> {
    (0..n).fold(vec![1.0], |sum, _| {
        let mut next = vec![0.0; sum.len() + masses.len() - 1];
        for (i, a) in sum.iter().enumerate() {
            next[i..].iter_mut().zip(masses).for_each(|(out, b)| *out += a * b);
        }
        next
    })
}

/// A finite law, as values with their probabilities.
#[derive(Clone)]
pub(crate) struct Law(pub Vec<(f64, f64)>);

impl Law {
    /// The sample mean of `n` values on an even grid from 0 to 1.
    pub(crate) fn sample_mean(masses: &[f64], n: u64) -> Self {
        let sum = convolve(masses, n);
        Self(sum.iter().enumerate().map(|(j, &mass)| (j as f64 / (sum.len() - 1) as f64, mass)).collect())
    }

    /// A function of `n` independent draws of an index.
    pub(crate) fn of(masses: &[f64], n: u32, function: impl Fn(&[usize]) -> f64) -> Self {
        let outcome = |code: usize| {
            let draws: Vec<usize> = (0..n).map(|i| code / masses.len().pow(i) % masses.len()).collect();
            (function(&draws), draws.iter().map(|&draw| masses[draw]).product())
        };
        Self((0..masses.len().pow(n)).map(outcome).collect())
    }

    pub(crate) fn map(&self, function: impl Fn(f64) -> f64) -> Self {
        Self(self.0.iter().map(|&(value, mass)| (function(value), mass)).collect())
    }

    pub(crate) fn mean(&self) -> f64 {
        self.0.iter().map(|(value, mass)| value * mass).sum()
    }

    pub(crate) fn variance(&self) -> f64 {
        self.above().map(|value| value * value).mean()
    }

    pub(crate) fn chance(&self, event: impl Fn(f64) -> bool) -> f64 {
        self.0.iter().filter(|(value, _)| event(*value)).map(|(_, mass)| mass).sum()
    }

    /// The deviation above the mean.
    pub(crate) fn above(&self) -> Self {
        let mean = self.mean();
        self.map(|value| value - mean)
    }

    /// The deviation below the mean.
    pub(crate) fn below(&self) -> Self {
        self.above().map(|value| -value)
    }

    /// Checks the tail just under every atom, where it is tightest, and the radius at some levels.
    pub(crate) fn assert_dominated(mut self, bound: Inequality, n: u64) {
        let name = bound.theorem().name;
        self.0.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut tail = 0.0;
        for &(value, mass) in self.0.iter().take_while(|(value, _)| *value > 1e-9) {
            tail += mass;
            let claimed = bound.ln_tail(size(n), value - 1e-12).unwrap().exp();
            assert!(tail <= claimed * (1.0 + 1e-12) + 1e-300, "{name}, n {n}, t {value}: {tail} > {claimed}");
        }
        for level in [0.9, 0.3, 0.05, 1e-3, 1e-12] {
            let radius = bound.radius(size(n), delta(level)).value();
            assert!(
                self.chance(|value| value > radius + 1e-12) <= level * (1.0 + 1e-12),
                "{name} at {level}"
            );
        }
    }
}
