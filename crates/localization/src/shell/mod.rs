//! Rademacher averages of the shells of a star hull: the members with a sample mean in an interval.
//!
//! | class | shells | cost |
//! |---|---|---|
//! | one that can be listed | [`Shells`], exact or within a band | the largest signed sums, once |
//! | any other | [`Shells`], bracketed by a Lagrange multiplier on the mean | 4 + log₄ n suprema a draw |
//! | a ball of a kernel's Hilbert space, cut by Pₙg² | [`BallShells`], exact | the eigenvalues |

mod ball;
mod bands;
mod lagrange;
mod listed;
mod moments;
mod near;

use std::num::NonZeroU64;

use rademacher_classes::{Bracket, Projection, Range, SignBlock};
use rademacher_complexity::averages::monte_carlo_error;
use rademacher_concentration::{Delta, Result, check};

pub use ball::{BallShells, ball_suprema};
use bands::Bands;
use lagrange::Envelope;
use listed::Listed;
pub(crate) use near::Near;

/// The most draws of signs.
pub const MAX_DRAWS: u64 = 1 << 17;

/// The shells {a f : f in the class, 0 ≤ a ≤ 1, low ≤ a Pₙf ≤ high} with 0, under shared signs.
///
/// The work on the class is done once, here. After that a shell costs microseconds.
///
/// ```
/// # use rademacher_classes::{Range, Table};
/// # use rademacher_localization::shell::Shells;
/// let table = Table::from_rows(1, &[1.0; 100], Range::UNIT)?;
/// let shells = Shells::exact(&table, 1_000.try_into()?, 7)?;
/// // The one member is scaled down to the top of each shell.
/// let (wide, narrow) = (shells.average(0.0, 1.0)?, shells.average(0.1, 0.25)?);
/// assert!((narrow.upper - wide.upper / 4.0).abs() < 1e-15 && (wide.upper - 0.04).abs() < 0.005);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Shells {
    kind: Kind,
}

enum Kind {
    Listed(Listed),
    Lagrange { draws: Vec<Envelope>, range: Range, largest_norm: f64 },
}

impl Shells {
    /// The shells of any class. Members that can be listed are pooled into at most 4,096 bands of
    /// nearly equal mean, which widens a shell slightly and keeps memory small.
    ///
    /// # Errors
    /// Past [`MAX_DRAWS`].
    pub fn new(class: &dyn Projection, draws: NonZeroU64, seed: u64) -> Result<Self> {
        let signs = Signs::new(draws, seed)?;
        let kind = match class.as_finite() {
            Some(class) => Kind::Listed(Listed::new(Bands::new(class, None, signs, false)?, signs.draws)),
            None => Kind::Lagrange {
                draws: Envelope::each_draw(class, signs),
                range: class.values().range(),
                largest_norm: class.largest_norm(),
            },
        };
        Ok(Self { kind })
    }

    /// The shells of a class that can be listed, with no pooling.
    ///
    /// # Errors
    /// If it cannot be listed, past [`MAX_DRAWS`], or past 2²⁶ pairs of a distinct mean and a draw.
    pub fn exact(class: &dyn Projection, draws: NonZeroU64, seed: u64) -> Result<Self> {
        let signs = Signs::new(draws, seed)?;
        let bands = Bands::new(crate::listed(class, "an exact shell")?, None, signs, true)?;
        Ok(Self { kind: Kind::Listed(Listed::new(bands, signs.draws)) })
    }

    /// Brackets the mean over the draws of sup (1/n) Σ εᵢ g(xᵢ) over one shell, with no absolute
    /// value. This is a Monte-Carlo mean: its own error is not included.
    ///
    /// # Errors
    /// Unless `low ≤ high`, both are finite, and `high` is above 0.
    pub fn average(&self, low: f64, high: f64) -> Result<Bracket> {
        check::positive("the high edge of the shell", high)?;
        check::parameter("the low edge of the shell", low, low <= high, "finite and at most the high edge")?;
        let lower = match &self.kind {
            Kind::Listed(listed) => listed.lower(low, high),
            Kind::Lagrange { draws, .. } => {
                draws.iter().map(|draw| draw.star_lower(low, high)).sum::<f64>() / draws.len() as f64
            }
        };
        let upper = self.upper(low, high).average;
        Ok(Bracket { lower: lower.min(upper), upper })
    }

    pub(crate) fn upper(&self, low: f64, high: f64) -> Local {
        match &self.kind {
            Kind::Listed(listed) => listed.upper(low, high),
            Kind::Lagrange { draws, range, largest_norm } => {
                let by_mean = if range.low() >= 0.0 { range.high() * high } else { f64::INFINITY };
                Local {
                    average: draws.iter().map(|draw| draw.star_upper(high)).sum::<f64>() / draws.len() as f64,
                    square: by_mean.min(largest_norm * largest_norm),
                }
            }
        }
    }
}

/// Upper bounds on the Monte-Carlo average of a set, and on the largest Pₙg² in it.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Local {
    pub(crate) average: f64,
    pub(crate) square: f64,
}

impl Local {
    /// The average over all signs is at most this, except with probability `delta`.
    /// No value in the set is larger in size than `magnitude`.
    pub(crate) fn paid(self, n: NonZeroU64, draws: NonZeroU64, magnitude: f64, delta: Delta) -> f64 {
        self.average + monte_carlo_error(n, draws, self.square.sqrt(), magnitude, delta)
    }
}

/// The draws of signs that every level shares.
#[derive(Clone, Copy)]
pub(crate) struct Signs {
    draws: usize,
    seed: u64,
}

impl Signs {
    pub(crate) fn new(draws: NonZeroU64, seed: u64) -> Result<Self> {
        check::at_most("draws of signs", draws.get(), MAX_DRAWS)?;
        Ok(Self { draws: draws.get() as usize, seed })
    }

    fn map<T: Send>(self, rows: usize, job: impl Fn(&SignBlock) -> T + Sync) -> Vec<T> {
        SignBlock::map_random(rows, 0..self.draws as u64, self.seed, job)
    }

    fn weights(self, rows: usize, draw: usize) -> Vec<f64> {
        SignBlock::random(rows, draw as u64..draw as u64 + 1, self.seed).weights(0..1)
    }
}

/// The largest a ≤ 1 with `low ≤ a · mean ≤ high`, or 0 if there is none. `high` is above 0.
#[inline]
fn scaling(mean: f64, low: f64, high: f64) -> f64 {
    if mean > high {
        high / mean
    } else if mean >= low {
        1.0
    } else if low < 0.0 {
        low / mean
    } else {
        0.0
    }
}

/// `max` for numbers, in one instruction.
#[inline(always)]
fn larger(left: f64, right: f64) -> f64 {
    if right > left { right } else { left }
}
