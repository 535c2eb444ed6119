//! Forward selection of a weighted sum, rounded to whole numbers at every step.
//!
//! Nothing here bears on validity. It only looks for a description with a small bound.

use nalgebra::{DMatrix, DVector};

use super::code::{self, Guess};
use super::groups::Groups;

const MAX_TERMS: usize = 96;

/// The search ends once this many terms in a row have not helped.
const PATIENCE: usize = 8;

/// Keeps the weights finite when the labels can be separated.
const RIDGE: f64 = 1e-3;

/// The functions that a sum may be made of, on the rows that are searched.
pub(super) trait Terms {
    /// The value of the constant term, which sets how finely the offset is rounded.
    const CONSTANT: f64;

    /// Picks the next term from each row's residual and curvature, and returns its values.
    fn next(&mut self, slopes: &[[f64; 2]]) -> Option<Vec<f64>>;

    /// The length of the set of the terms picked at these `turns`.
    fn nats(&self, turns: &[usize]) -> f64;
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Goal {
    /// The sum is to be above half the constant term where the label is 1: at 0, rounding would
    /// decide wherever every term is faint. It is fitted by the logistic loss.
    Sign,
    /// The sum is to be near the label, which lies from −1/2 to 1/2.
    Value,
}

/// A sum with whole-number weights.
#[derive(Clone)]
pub(super) struct Rounded {
    /// The weight of the constant, and then that of each term in its turn.
    whole: Vec<i64>,
    /// One unit of weight is 2^(exponent/2). A sign does not depend on it.
    exponent: i64,
    pub(super) nats: f64,
    pub(super) guess: f64,
}

impl Rounded {
    pub(super) fn offset(&self) -> i64 {
        self.whole[0]
    }

    /// The turn and the weight of each term that is used.
    pub(super) fn terms(&self) -> impl Iterator<Item = (usize, i64)> {
        self.whole[1..].iter().copied().enumerate().filter(|&(_, weight)| weight != 0)
    }

    pub(super) fn unit(&self) -> f64 {
        libm::exp2(0.5 * self.exponent as f64)
    }
}

/// The sum with the least guessed bound along the path.
pub(super) fn search<T: Terms>(terms: &mut T, labels: &[f64], goal: Goal, guess: Guess) -> Rounded {
    let mut path = Path { groups: Groups::new(labels, T::CONSTANT), goal, guess, weights: DVector::zeros(1) };
    let mut best = Rounded { whole: vec![0], exponent: 0, nats: 0.0, guess: 0.0 };
    path.judge(terms, &mut best, &vec![0.0; path.groups.labels.len()]);
    let mut last_gain = 0;
    for turn in 0..=MAX_TERMS {
        let Some(factor) = path.refit() else { break };
        let rounded = path.round(terms, &factor);
        if rounded.guess < best.guess {
            (best, last_gain) = (rounded, turn);
        }
        if turn >= last_gain + PATIENCE {
            break;
        }
        let Some(values) = terms.next(&path.groups.by_row(&path.slopes())) else { break };
        path.groups.push(&values);
        path.weights = path.weights.push(0.0);
    }
    best
}

struct Path {
    groups: Groups,
    goal: Goal,
    guess: Guess,
    weights: DVector<f64>,
}

impl Path {
    /// The residual and the curvature of a row of each group, under the smooth loss.
    fn slopes(&self) -> Vec<[f64; 2]> {
        let slope = |(&sum, &label): (&f64, &f64)| match self.goal {
            Goal::Value => [label - sum, 1.0],
            Goal::Sign => {
                let chance = 1.0 / (1.0 + libm::exp(-sum));
                [label - chance, (chance * (1.0 - chance)).max(1e-6)]
            }
        };
        (&self.groups.design * &self.weights).iter().zip(&self.groups.labels).map(slope).collect()
    }

    fn logistic_loss(&self, weights: &DVector<f64>) -> f64 {
        let loss = |sum: f64, label: f64| sum.max(0.0) - label * sum + libm::log1p(libm::exp(-sum.abs()));
        self.groups.total((&self.groups.design * weights).as_slice(), loss)
            + 0.5 * RIDGE * weights.norm_squared()
    }

    /// Takes Newton's steps in all the weights, and returns the Cholesky factor of the curvature.
    fn refit(&mut self) -> Option<DMatrix<f64>> {
        let mut factor = None;
        for _ in 0..if self.goal == Goal::Sign { 2 } else { 1 } {
            let slopes = self.slopes().into_iter().zip(&self.groups.sizes);
            let (residuals, curvatures): (_, Vec<f64>) =
                slopes.map(|([residual, curvature], size)| (size * residual, size * curvature)).unzip();
            let mut weighted = self.groups.design.transpose();
            let gradient = &weighted * DVector::from_vec(residuals) - RIDGE * &self.weights;
            weighted.column_iter_mut().zip(curvatures).for_each(|(mut row, curvature)| row *= curvature);
            let ridge = DMatrix::from_diagonal_element(gradient.len(), gradient.len(), RIDGE);
            let cholesky = (weighted * &self.groups.design + ridge).cholesky()?;
            let mut step = cholesky.solve(&gradient);
            if self.goal == Goal::Sign {
                let before = self.logistic_loss(&self.weights);
                let helps = |&share: &f64| self.logistic_loss(&(&self.weights + share * &step)) <= before;
                step *= [1.0, 0.5, 0.1, 0.01].into_iter().find(helps).unwrap_or(0.0);
            }
            self.weights += step;
            factor = Some(cholesky.unpack());
        }
        factor
    }

    /// Fills in the length and the guessed bound of `rounded`, which has these `sums` in its units.
    fn judge<T: Terms>(&self, terms: &T, rounded: &mut Rounded, sums: &[f64]) {
        let turns: Vec<usize> = rounded.terms().map(|(turn, _)| turn).collect();
        rounded.nats =
            terms.nats(&turns) + code::of_weights(&rounded.whole[1..]) + code::of_integer(rounded.offset());
        rounded.guess = if self.goal == Goal::Sign {
            let error = |sum: f64, label: f64| f64::from((sum > 0.5 * T::CONSTANT) != (label > 0.0));
            self.guess.errors(self.groups.mean(sums, error), rounded.nats)
        } else {
            rounded.nats += code::of_integer(rounded.exponent);
            let unit = rounded.unit();
            let loss = |sum: f64, label: f64| ((unit * sum).clamp(-0.5, 0.5) - label).powi(2);
            let square = self.groups.mean(sums, |sum, label| loss(sum, label).powi(2));
            // Predictions will be cut off at about this distance from the middle.
            let reach = (1.5 * unit * self.groups.mean(sums, |sum, _| sum * sum).sqrt()).min(0.5);
            self.guess.losses(self.groups.mean(sums, loss), square, (0.5 + reach).powi(2), rounded.nats)
        };
    }

    /// The best of several roundings, from coarse to fine, improved one weight at a time.
    fn round(&self, terms: &impl Terms, factor: &DMatrix<f64>) -> Rounded {
        let largest = self
            .weights
            .iter()
            .skip(usize::from(self.weights.len() > 1))
            .fold(1e-3_f64, |most, weight| most.max(weight.abs()));
        let coarsest = (2.0 * libm::log2(largest)).ceil() as i64;
        let at = |finer: i64| {
            let mut rounded = self.nearest_plane(factor, coarsest - finer);
            let whole = DVector::from_iterator(
                rounded.whole.len(),
                rounded.whole.iter().map(|&weight| weight as f64),
            );
            let sums: Vec<f64> = (&self.groups.design * whole).data.into();
            self.judge(terms, &mut rounded, &sums);
            (rounded, sums)
        };
        let better =
            |best: (Rounded, _), other: (Rounded, _)| if other.0.guess < best.0.guess { other } else { best };
        let (mut best, mut sums) = (1..16).map(at).fold(at(0), better);
        let mut moved = sums.clone();
        for _ in 0..4 {
            let before = best.guess;
            for (index, column) in self.groups.design.as_slice().chunks_exact(sums.len()).enumerate() {
                for change in [1, -1] {
                    let mut other = best.clone();
                    other.whole[index] += change;
                    for ((moved, sum), value) in moved.iter_mut().zip(&sums).zip(column) {
                        *moved = sum + change as f64 * value;
                    }
                    self.judge(terms, &mut other, &moved);
                    if other.guess < best.guess {
                        best = other;
                        std::mem::swap(&mut sums, &mut moved);
                    }
                }
            }
            if best.guess == before {
                break;
            }
        }
        best
    }

    /// Rounds the last weight first, and lets the earlier ones make up for it (Babai 1986).
    fn nearest_plane(&self, factor: &DMatrix<f64>, exponent: i64) -> Rounded {
        let count = self.weights.len();
        let mut rounded = Rounded { whole: vec![0; count], exponent, nats: 0.0, guess: 0.0 };
        let (unit, mut slips) = (rounded.unit(), DVector::zeros(count));
        for index in (0..count).rev() {
            let target =
                (self.weights[index] - factor.column(index).dot(&slips) / factor[(index, index)]) / unit;
            // Half a unit will be taken off the offset.
            let whole = if index == 0 && self.goal == Goal::Sign { target.ceil() } else { target.round() };
            rounded.whole[index] = whole.clamp(-1e9, 1e9) as i64;
            slips[index] = unit * whole - self.weights[index];
        }
        rounded
    }
}
