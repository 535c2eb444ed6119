//! The certificate for the best of M candidates scored on the same n examples.
//!
//! It puts the exact bound for one mean under a union bound that charges only for the candidates
//! that could have won. The proofs are in `docs/math/certificate.md`.

mod evidence;
mod forecast;
mod losses;
mod race;

use rademacher_classes::Table;
use rademacher_concentration::{Delta, Guarantee, IID, Result, Theorem, check};
pub use rademacher_subclass::choice::SearchSpace;
use rayon::prelude::*;
use serde::Serialize;

pub use forecast::{Forecast, Target, forecast, rows_needed};
use losses::Variable;
use race::Race;

const FIXED: &[&str] = &[
    IID,
    "the candidates, the range and the number of examples were fixed before the examples were seen",
    "no candidate was trained or tuned on these examples, and none was left out for losing",
];
const SEARCHED: &[&str] = &[
    IID,
    "the search space, the range and the number of examples were fixed before the examples were seen",
    "every candidate tried belongs to the search space",
];
const LOCALIZED: &str = "docs/math/certificate.md, after Philips (2005), chapters 4 and 5, and Gaffke (2005)";

const BOUND: Theorem = Theorem { name: "certificate-bound", source: LOCALIZED, assumptions: FIXED };
const REGRET: Theorem = Theorem { name: "certificate-regret", source: LOCALIZED, assumptions: FIXED };
const LEAD: Theorem = Theorem { name: "certificate-lead", source: LOCALIZED, assumptions: FIXED };
const BEST_POSSIBLE: Theorem =
    Theorem { name: "certificate-best-possible", source: LOCALIZED, assumptions: FIXED };
const INTERVALS: Theorem = Theorem { name: "certificate-intervals", source: LOCALIZED, assumptions: FIXED };
const SEARCH: Theorem =
    Theorem { name: "certificate-search-space", source: LOCALIZED, assumptions: SEARCHED };

/// Which end of the range is good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Direction {
    /// Lower is better.
    Losses,
    /// Higher is better.
    Scores,
}

/// What to certify. Start from [`Request::new`] and set the fields you need.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Request {
    /// Which end of the table's range is good.
    pub direction: Direction,
    /// The probability with which each statement may fail.
    pub delta: Delta,
    /// A column, named before the data were seen, to compare the winner with.
    pub baseline: Option<usize>,
    /// Set this if the candidates were proposed after looking at these examples.
    pub search_space: Option<SearchSpace>,
    /// Whether to compute [`Certificate::intervals`].
    pub intervals: bool,
    /// Whether to compute [`Certificate::gaps`].
    pub gaps: bool,
}

impl Request {
    /// The plain certificate, for candidates fixed in advance.
    #[must_use]
    pub fn new(direction: Direction, delta: Delta) -> Self {
        Self { direction, delta, baseline: None, search_space: None, intervals: false, gaps: false }
    }
}

/// Both limits on one candidate's true mean.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Interval {
    /// The mean is at least this.
    pub lower: Guarantee,
    /// The mean is at most this.
    pub upper: Guarantee,
}

/// What the table shows about its winner, in the table's own units. Candidates are column numbers.
///
/// Each guarantee holds with probability at least 1 − δ on its own.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Certificate {
    /// The mean of every column.
    pub observed: Vec<f64>,
    /// The column with the best mean, and the first of them if several tie.
    pub winner: usize,
    /// The other columns with the winner's mean.
    pub ties: Vec<usize>,
    /// The number of candidates that the union bound charges for, at most M/0.98. It is the size
    /// of the search space, if there is one.
    pub effective_candidates: f64,
    /// The winner's true mean is no worse than this.
    pub bound: Guarantee,
    /// The winner's true mean is within this of the best candidate's.
    pub regret: Guarantee,
    /// A best candidate is among these, in column order, whenever `regret` holds. When several
    /// tie for best, some of them may be left out.
    pub contenders: Vec<usize>,
    /// No candidate's true mean is better than this.
    pub best_possible: Guarantee,
    /// The winner's true mean is better than the baseline's by at least this, which may be negative.
    pub lead: Option<Guarantee>,
    /// An interval for every column. They all hold at once.
    pub intervals: Option<Vec<Interval>>,
    /// For each contender, the most that the winner can trail it by if it is a best candidate.
    /// The regret is the largest of these. They are not bounds for all contenders at once.
    pub gaps: Option<Vec<f64>>,
}

/// Certifies the best column of a table whose rows are examples and whose columns are candidates.
///
/// # Statement
/// Map the values to losses in [0, 1]. Let w be the winner, μⱼ the true mean of column j, and
/// U(Y; a) the exact upper bound for the mean of Y at level a
/// ([`bounded_mean::upper`](rademacher_concentration::bounded_mean::upper)). Let α be δ over the
/// effective number of candidates. Each of these holds with probability at least 1 − δ:
///
/// - μ_w ≤ U(X_w; α);
/// - μ_w − min μ is at most the largest of 0 and the Rₖ = U(X_w − Xₖ; α), and a best candidate is
///   w or a k with Rₖ ≥ 0;
/// - μ_w − μₖ ≤ Rₖ for a baseline k;
/// - min μ ≥ the least of the lower bounds at level δ;
/// - every μₖ lies between its two bounds at level δ/2M.
///
/// With a search space of N members the levels are δ/N, δ/(N(N − 1)/2), δ/N, δ/N and δ/2N, and
/// "best" means best of those tried.
///
/// # Conditions
/// The rows are i.i.d. The candidates (or the search space), the range, the baseline and n were
/// fixed before the rows were seen.
///
/// # Source
/// Proved in `docs/math/certificate.md`, after Philips (2005), chapters 4 and 5.
///
/// # Errors
/// If the baseline is not a column, or the search space is smaller than the table.
///
/// # Example
/// ```
/// use rademacher_classes::{Range, Table};
/// use rademacher_concentration::Delta;
/// use rademacher_localization::certificate::{Direction, Request, certify};
///
/// // The first candidate errs on 300 of 1,000 examples, the second on those and 20 more.
/// let losses = [[1.0, 1.0].repeat(300), [0.0, 1.0].repeat(20), [0.0, 0.0].repeat(680)].concat();
/// let table = Table::from_rows(2, &losses, Range::UNIT)?;
/// let certificate = certify(&table, &Request::new(Direction::Losses, Delta::new(0.05)?))?;
/// assert!((certificate.bound.value() - 0.329_590_902).abs() < 1e-9);
/// assert_eq!(certificate.contenders, [0]);
/// # Ok::<(), rademacher_localization::Error>(())
/// ```
pub fn certify(table: &Table, request: &Request) -> Result<Certificate> {
    let race = Race::new(table, request)?;
    let (losses, delta, winner) = (&race.losses, request.delta, race.winner);
    let theorem = |fixed| if request.search_space.is_some() { &SEARCH } else { fixed };
    let levels = race.levels()?;
    let (contenders, regret) = race.contenders(levels.pair)?;

    let lead = request.baseline.map(|baseline| {
        let gap = if baseline == winner {
            0.0
        } else {
            race.upper(Variable::Gap(winner, baseline), levels.winner)?
        };
        Ok(Guarantee::lower(0.0 - losses.distance(gap), delta, theorem(&LEAD)).within(losses.gap_range()?))
    });
    let interval = |column| {
        let worst =
            losses.at_most(race.upper(Variable::Loss(column), levels.each_side)?, delta, theorem(&INTERVALS));
        let best = losses.at_least(
            -race.upper(Variable::Gain(column), levels.each_side)?,
            delta,
            theorem(&INTERVALS),
        );
        Ok(match request.direction {
            Direction::Losses => Interval { lower: best, upper: worst },
            Direction::Scores => Interval { lower: worst, upper: best },
        })
    };
    let gap = |&rival: &usize| {
        let gap = if rival == winner { 0.0 } else { race.upper(Variable::Gap(winner, rival), levels.pair)? };
        Ok(losses.distance(gap.clamp(0.0, regret)))
    };
    let columns = table.columns().len();
    Ok(Certificate {
        observed: table.means(),
        winner,
        ties: race.ties(),
        effective_candidates: levels.effective_candidates,
        bound: losses.at_most(race.upper(Variable::Loss(winner), levels.winner)?, delta, theorem(&BOUND)),
        regret: Guarantee::upper(losses.distance(regret), delta, theorem(&REGRET))
            .within(losses.gap_range()?),
        best_possible: losses.at_least(race.least_lower(levels.best)?, delta, theorem(&BEST_POSSIBLE)),
        lead: lead.transpose()?,
        intervals: request
            .intervals
            .then(|| (0..columns).into_par_iter().map(interval).collect())
            .transpose()?,
        gaps: request.gaps.then(|| contenders.par_iter().map(gap).collect()).transpose()?,
        contenders,
    })
}

fn check_request(request: &Request, columns: usize) -> Result<()> {
    if let Some(baseline) = request.baseline {
        check::parameter("the baseline", baseline as f64, baseline < columns, "the number of a column")?;
    }
    if let Some(size) = request.search_space.map(SearchSpace::size) {
        let requirement = "at least the number of candidates in the table";
        check::parameter("the size of the search space", size, size >= columns as f64, requirement)?;
    }
    Ok(())
}
