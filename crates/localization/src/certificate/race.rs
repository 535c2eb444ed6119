//! The winner of a table, and the bounds that compare every other column with it.

use std::num::NonZeroU64;

use rademacher_classes::Table;
use rademacher_concentration::bounded_mean::{Moments, Summary};
use rademacher_concentration::{Delta, Result, check, grid};
use rademacher_subclass::choice;
use rayon::prelude::*;

use super::evidence::{Evidence, Excess};
use super::losses::{Losses, ROUNDING, Sums, Variable};
use super::{Request, check_request};

/// What a bound on a mean or a gap gives up to the rounding of the losses, in both directions.
const SLACK: f64 = 3.0 * ROUNDING;

/// The level at which each statement takes the bound for one mean.
pub(super) struct Levels {
    pub(super) effective_candidates: f64,
    /// For the winner's mean, and its gap to the baseline.
    pub(super) winner: Delta,
    /// For its gap to a best candidate.
    pub(super) pair: Delta,
    /// For the mean of a best candidate.
    pub(super) best: Delta,
    /// For one side of one interval.
    pub(super) each_side: Delta,
}

pub(super) struct Race<'a> {
    pub(super) losses: Losses<'a>,
    pub(super) winner: usize,
    /// The times that each row counts. Only a forecast sets it above 1.
    pub(super) copies: NonZeroU64,
    request: &'a Request,
    totals: Vec<grid::Sum>,
    sums: Vec<Sums>,
}

impl<'a> Race<'a> {
    pub(super) fn new(table: &'a Table, request: &'a Request) -> Result<Self> {
        let columns = table.columns().len();
        check_request(request, columns)?;
        let losses = Losses::new(table, request.direction);
        let totals: Vec<grid::Sum> =
            (0..columns).into_par_iter().map(|column| losses.total(column)).collect();
        // Totals that differ by rounding alone are a tie, so that 0.1 + 0.2 equals 0.3.
        let least = totals.iter().copied().min().unwrap_or_default();
        let winner = totals.iter().take_while(|&&total| (total - least).get() > tie_width(&losses)).count();
        let sums = (0..columns).into_par_iter().map(|column| losses.sums(column, winner)).collect();
        Ok(Self { losses, winner, copies: NonZeroU64::MIN, request, totals, sums })
    }

    fn rivals(&self) -> impl ParallelIterator<Item = usize> {
        (0..self.totals.len()).into_par_iter().filter(|&column| column != self.winner)
    }

    /// Σ (loss of `column` − loss of the winner).
    fn excess(&self, column: usize) -> f64 {
        (self.totals[column] - self.totals[self.winner]).get()
    }

    pub(super) fn ties(&self) -> Vec<usize> {
        self.rivals().filter(|&column| self.excess(column) <= tie_width(&self.losses)).collect()
    }

    /// The winner's mean loss.
    pub(super) fn observed(&self) -> f64 {
        self.totals[self.winner].get() / self.losses.rows() as f64
    }

    /// A sum of squares, with its rounding added.
    fn squares(&self, sum: grid::Sum) -> f64 {
        sum.get() + self.losses.rows() as f64 * ROUNDING
    }

    pub(super) fn levels(&self) -> Result<Levels> {
        let (delta, candidates) = (self.request.delta, self.totals.len());
        if let Some(space) = self.request.search_space {
            let (each, pair) = (space.for_each_member(delta), space.for_each_pair(delta));
            return Ok(Levels {
                effective_candidates: space.size(),
                winner: each,
                pair,
                best: each,
                each_side: each.half(),
            });
        }
        let copies = self.copies.get() as f64;
        let evidence = Evidence::new(self.losses.rows() as f64 * copies, candidates);
        let against = |(column, sums): (usize, &Sums)| {
            evidence.ln(Excess {
                total: copies * (self.excess(column) - tie_width(&self.losses)),
                behind: copies * sums.behind.get(),
                behind_squares: copies * self.squares(sums.behind_squares),
                ahead_squares: copies * self.squares(sums.ahead_squares),
            })
        };
        let ln_evidence: Vec<f64> = self.sums.par_iter().enumerate().map(against).collect();
        let ln_effective = choice::ln_effective_members(&ln_evidence, delta)?;
        let level = delta.split_ln(ln_effective);
        let each_side = delta.split(check::non_empty("candidates", candidates)?).half();
        Ok(Levels {
            effective_candidates: libm::exp(ln_effective),
            winner: level,
            pair: level,
            best: delta,
            each_side,
        })
    }

    fn summary(&self, variable: Variable, level: Delta) -> Result<Summary> {
        Ok(self.losses.summary(variable, level)?.repeated(self.copies))
    }

    /// The exact upper bound on the mean of a variable.
    pub(super) fn upper(&self, variable: Variable, level: Delta) -> Result<f64> {
        Ok(self.summary(variable, level)?.upper().value() + SLACK)
    }

    fn moments(&self, sum: f64, squares: f64) -> Moments {
        let (rows, copies) = (self.losses.rows() as f64, self.copies.get() as f64);
        Moments {
            count: copies * rows,
            sum: copies * sum,
            spread: copies * (squares - sum * sum / rows).max(0.0),
        }
    }

    /// The contenders, and the bound on the regret.
    pub(super) fn contenders(&self, level: Delta) -> Result<(Vec<usize>, f64)> {
        let entry = |column: usize| {
            let Sums { behind_squares, ahead_squares, .. } = self.sums[column];
            let squares = self.squares(behind_squares) + self.squares(ahead_squares);
            (Variable::Gap(self.winner, column), self.moments(-self.excess(column), squares))
        };
        let rivals: Vec<usize> = self.rivals().collect();
        let (reached, largest) = self.largest_upper(
            &rivals.par_iter().map(|&column| entry(column)).collect::<Vec<_>>(),
            Some(-SLACK),
            level,
        )?;
        let mut contenders: Vec<usize> = rivals
            .into_iter()
            .zip(reached)
            .filter_map(|(column, reached)| reached.then_some(column))
            .collect();
        let regret = if contenders.is_empty() { 0.0 } else { largest.max(0.0) };
        contenders.insert(contenders.partition_point(|&column| column < self.winner), self.winner);
        Ok((contenders, regret))
    }

    /// The least of the lower bounds on the columns' mean losses.
    pub(super) fn least_lower(&self, level: Delta) -> Result<f64> {
        let entry = |(column, sums): (usize, &Sums)| {
            (Variable::Gain(column), self.moments(-self.totals[column].get(), self.squares(sums.squares)))
        };
        let entries: Vec<_> = self.sums.iter().enumerate().map(entry).collect();
        Ok(-self.largest_upper(&entries, None, level)?.1)
    }

    /// Which of the variables' upper bounds reach `mark`, and the largest of the bounds.
    ///
    /// Every variable is tested. The normal approximation only picks the first to be computed, so
    /// that the moments alone show most of the others to be smaller.
    fn largest_upper(
        &self,
        entries: &[(Variable, Moments)],
        mark: Option<f64>,
        level: Delta,
    ) -> Result<(Vec<bool>, f64)> {
        let guesses =
            entries.iter().map(|(variable, moments)| (moments.guess(variable.top(), level), variable));
        let Some((_, &likeliest)) = guesses.max_by(|left, right| left.0.total_cmp(&right.0)) else {
            return Ok((Vec::new(), f64::NEG_INFINITY));
        };
        let floor = self.upper(likeliest, level)?;
        let test = |&(variable, moments): &(Variable, Moments)| {
            let settled = |value| moments.reaches(value, variable.top(), level);
            let (marked, larger) = (mark.map_or(Some(false), settled), settled(floor));
            if let (Some(marked), Some(false)) = (marked, larger) {
                return Ok((marked, floor));
            }
            let summary = self.summary(variable, level)?;
            let marked = marked.unwrap_or_else(|| mark.is_some_and(|mark| summary.reaches(mark)));
            let larger = larger.unwrap_or_else(|| summary.reaches(floor));
            Ok((marked, if larger { summary.upper().value() + SLACK } else { floor }))
        };
        let tested: Vec<(bool, f64)> = entries.par_iter().map(test).collect::<Result<_>>()?;
        let largest = tested.iter().fold(floor, |largest, &(_, upper)| largest.max(upper));
        Ok((tested.into_iter().map(|(marked, _)| marked).collect(), largest))
    }
}

/// The most that rounding can separate two totals that are equal in decimal.
fn tie_width(losses: &Losses) -> f64 {
    losses.rows() as f64 * ROUNDING
}
