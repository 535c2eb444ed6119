//! A table seen as losses from 0 to 1 on the exact grid, and the way back to its own units.

use fearless_simd::{Level, dispatch};
use rademacher_classes::{Column, Table};
use rademacher_concentration::bounded_mean::Summary;
use rademacher_concentration::{Delta, Guarantee, Range, Result, Theorem, grid};

use super::Direction;

/// The most that mapping a value to a loss on the grid can move it.
pub(super) const ROUNDING: f64 = 2.0 * grid::STEP;

/// The number of rows mapped at a time.
const BLOCK: usize = 1024;

/// A function of one row whose mean is to be bounded from above.
#[derive(Clone, Copy)]
pub(super) enum Variable {
    /// The loss of a column.
    Loss(usize),
    /// Minus the loss of a column.
    Gain(usize),
    /// The loss of the first column less that of the second.
    Gap(usize, usize),
}

impl Variable {
    /// The greatest value that it can take.
    pub(super) fn top(self) -> f64 {
        if matches!(self, Self::Gain(_)) { 0.0 } else { 1.0 }
    }
}

/// Sums over the rows, for one column and its excess D over the winner's loss.
#[derive(Clone, Copy, Default)]
pub(super) struct Sums {
    /// Σ loss².
    pub(super) squares: grid::Sum,
    /// Σ max(D, 0).
    pub(super) behind: grid::Sum,
    /// Σ max(D, 0)².
    pub(super) behind_squares: grid::Sum,
    /// Σ min(D, 0)².
    pub(super) ahead_squares: grid::Sum,
}

pub(super) struct Losses<'a> {
    table: &'a Table,
    direction: Direction,
}

impl<'a> Losses<'a> {
    pub(super) fn new(table: &'a Table, direction: Direction) -> Self {
        Self { table, direction }
    }

    pub(super) fn rows(&self) -> usize {
        self.table.rows()
    }

    fn column(&self, index: usize) -> &Column {
        &self.table.columns()[index]
    }

    /// The best value, and the change in value that is one unit of loss.
    fn frame(&self) -> (f64, f64) {
        let range = self.table.range();
        match self.direction {
            Direction::Losses => (range.low(), range.width()),
            Direction::Scores => (range.high(), -range.width()),
        }
    }

    fn to_loss(&self) -> impl Fn(f64) -> f64 + Copy + use<> {
        let (origin, unit) = self.frame();
        let scale = unit.recip();
        move |value| grid::round(((value - origin) * scale).clamp(0.0, 1.0))
    }

    pub(super) fn total(&self, column: usize) -> grid::Sum {
        self.column(column).sum(self.to_loss())
    }

    /// The four pairs of losses that two 0/1 columns can have, each with its number of rows.
    fn pairs(&self, first: usize, second: usize) -> Option<[(f64, f64, u64); 4]> {
        let (first, second) = (self.column(first), self.column(second));
        let both = first.common_ones(second)?;
        let (only_first, only_second) =
            (first.common_ones(first)? - both, second.common_ones(second)? - both);
        let neither = self.rows() as u64 - both - only_first - only_second;
        let [zero, one] = [0.0, 1.0].map(self.to_loss());
        Some([(zero, zero, neither), (one, zero, only_first), (zero, one, only_second), (one, one, both)])
    }

    pub(super) fn sums(&self, column: usize, winner: usize) -> Sums {
        let mut sums = Sums::default();
        if let Some(pairs) = self.pairs(column, winner) {
            for (loss, winning, count) in pairs {
                sums.squares.add_repeated(loss * loss, count);
                sums.behind.add_repeated((loss - winning).max(0.0), count);
                sums.behind_squares.add_repeated((loss - winning).max(0.0).powi(2), count);
                sums.ahead_squares.add_repeated((loss - winning).min(0.0).powi(2), count);
            }
            return sums;
        }
        let mut buffer = vec![0.0; 2 * BLOCK.min(self.rows())];
        dispatch!(Level::new(), _ => for first in (0..self.rows()).step_by(BLOCK) {
            let length = BLOCK.min(self.rows() - first);
            let (losses, winning) = buffer[..2 * length].split_at_mut(length);
            self.column(column).read(first, losses, self.to_loss());
            self.column(winner).read(first, winning, self.to_loss());
            sums.squares.add(losses, |loss| loss * loss);
            for (loss, winning) in losses.iter_mut().zip(&*winning) {
                *loss -= winning;
            }
            sums.behind.add(losses, |excess| excess.max(0.0));
            sums.behind_squares.add(losses, |excess| excess * excess.max(0.0));
            sums.ahead_squares.add(losses, |excess| excess * excess.min(0.0));
        });
        sums
    }

    pub(super) fn summary(&self, variable: Variable, level: Delta) -> Result<Summary> {
        let range = Range::new(-1.0, variable.top())?;
        // The variable is `plus·loss(first) − minus·loss(second)`.
        let (first, second, plus, minus) = match variable {
            Variable::Loss(column) => (column, column, 1.0, 0.0),
            Variable::Gain(column) => (column, column, 0.0, 1.0),
            Variable::Gap(first, second) => (first, second, 1.0, 1.0),
        };
        if let Some(pairs) = self.pairs(first, second) {
            let counts = pairs.map(|(first, second, count)| (plus * first - minus * second, count));
            return Summary::from_counts(&counts, range, level);
        }
        let read = |row: usize, out: &mut [f64]| {
            let mut buffer = [0.0; 256];
            dispatch!(Level::new(), _ => for (block, out) in out.chunks_mut(buffer.len()).enumerate() {
                let row = row + block * buffer.len();
                let subtracted = &mut buffer[..out.len()];
                self.column(first).read(row, out, self.to_loss());
                self.column(second).read(row, subtracted, self.to_loss());
                for (out, subtracted) in out.iter_mut().zip(&*subtracted) {
                    *out = plus * *out - minus * subtracted;
                }
            });
        };
        Summary::from_blocks(self.rows(), &read, range, level)
    }

    /// The guarantee, in the table's units, that a true loss is at most `loss`.
    pub(super) fn at_most(&self, loss: f64, delta: Delta, theorem: &'static Theorem) -> Guarantee {
        self.guarantee(loss, self.direction == Direction::Losses, delta, theorem)
    }

    /// The guarantee, in the table's units, that a true loss is at least `loss`.
    pub(super) fn at_least(&self, loss: f64, delta: Delta, theorem: &'static Theorem) -> Guarantee {
        self.guarantee(loss, self.direction == Direction::Scores, delta, theorem)
    }

    fn guarantee(&self, loss: f64, upper: bool, delta: Delta, theorem: &'static Theorem) -> Guarantee {
        let ((origin, unit), range) = (self.frame(), self.table.range());
        let (value, rounding) = (origin + unit * loss, 2.0 * f64::EPSILON * range.magnitude());
        let guarantee = if upper {
            Guarantee::upper(value + rounding, delta, theorem)
        } else {
            Guarantee::lower(value - rounding, delta, theorem)
        };
        guarantee.within(range)
    }

    /// A difference of losses in the table's units.
    pub(super) fn distance(&self, gap: f64) -> f64 {
        gap * self.table.range().width()
    }

    /// The range of a difference of two means.
    pub(super) fn gap_range(&self) -> Result<Range> {
        Range::new(self.distance(-1.0), self.distance(1.0))
    }
}
