use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_concentration::binomial;
use rademacher_subclass::simulate::{Comparison, Comparisons, Simulation};
use rademacher_subclass::thesis::Symmetrization;
use rademacher_subclass::{RandomSubclass, Size};

use crate::reproduce::summary::{curve, geometric};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "subclass-symmetrization",
    title: "Both sides of the symmetrization theorem",
    source: "Philips (2005), Lemmas 4.1 and 4.3, Theorems 4.5 and 4.7 and Corollary 4.6",
    claim: "The subclass is the best of 8 fair coins on the sample. Its symmetric partner is every coin \
            within 0.05 of the best on the double sample. The proof passes from a deviation of t, to a gap \
            of t/2 between two samples, to a signed sum of t/4. Each step is simulated. Each holds, and \
            each halving of t shifts the curve to the right.",
    seed: 32,
    run,
};

const COINS: usize = 8;

/// A point holds one bit for each coin.
struct BestCoin;

fn errors(points: &[u8]) -> [usize; COINS] {
    std::array::from_fn(|coin| points.iter().filter(|&&point| point >> coin & 1 == 1).count())
}

impl Size for BestCoin {
    fn ln_size(&self, _points: u64) -> f64 {
        libm::log(COINS as f64)
    }

    /// Nothing is declared: the simulation counts the escapes.
    fn escape(&self) -> f64 {
        1.0
    }
}

impl RandomSubclass for BestCoin {
    type Point = u8;
    type Member = usize;

    fn subclass(&self, sample: &[u8]) -> Vec<usize> {
        let errors = errors(sample);
        (0..COINS).min_by_key(|&coin| errors[coin]).into_iter().collect()
    }

    fn partner(&self, points: &[u8]) -> Vec<usize> {
        let errors = errors(points);
        (0..COINS)
            .filter(|&coin| errors.iter().all(|other| errors[coin] <= other + points.len() / 20))
            .collect()
    }

    fn loss(&self, &coin: &usize, point: &u8) -> f64 {
        f64::from(point >> coin & 1)
    }
}

fn run(book: &mut Notebook) -> Result<()> {
    let (rows, trials) = (book.parameter("rows", 400_u64), book.size("trials", 200_u64, 4_000));
    // Halfway between two counts, where rounding cannot decide an event.
    let between = |t: f64| ((t * rows as f64).floor() + 0.5) / rows as f64;
    let grid: Vec<f64> =
        geometric(0.04, 0.7, book.size("deviations", 10, 28)).into_iter().map(between).collect();
    let population: Vec<u8> = (0..=u8::MAX).collect();
    let simulation = Simulation::new(&population, rows.try_into()?, trials.try_into()?, book.seed)?;
    let found = grid.iter().map(|&t| simulation.compare(&BestCoin, t)).collect::<Result<Vec<_>, _>>()?;
    let exact = curve(&grid, |t| {
        let below = (rows as f64 * (0.5 - t)).floor();
        let one = if below < 0.0 { 0.0 } else { libm::exp(binomial::ln_cdf(rows, below as u64, 0.5)?) };
        Ok(libm::pow(one, COINS as f64) - libm::expm1(COINS as f64 * libm::log1p(-one)))
    })?;
    let factor = |t| anyhow::Ok(Symmetrization::new(rows.try_into()?, t, 0.25, 0.0)?.factor());
    let exact_left =
        exact.iter().map(|&(t, chance)| Ok((t, factor(t)? * chance))).collect::<Result<Vec<_>>>()?;
    let side =
        |of: fn(&Comparisons) -> f64| -> Vec<_> { grid.iter().copied().zip(found.iter().map(of)).collect() };
    let (left, right) = (side(|all| all.ghost.left.value), side(|all| all.symmetrization.right.value));

    let steps = |all: &Comparisons| {
        [all.ghost, all.containment, all.signs, all.symmetrization, all.by_range, all.by_norm]
    };
    let error = |sides: &Comparison| {
        sides.left.standard_error.unwrap_or(0.0) + sides.right.standard_error.unwrap_or(0.0)
    };
    let broken = found
        .iter()
        .flat_map(steps)
        .filter(|sides| sides.left.value > sides.right.value + 3.0 * error(sides));
    let broken = broken.count();
    book.check(
        "All six inequalities hold at every deviation, up to sampling error.",
        format!("{broken} of {} broken", 6 * grid.len()),
        broken == 0,
    );
    let at = exact_left.iter().take_while(|point| point.1 == 0.0).count();
    let distance = (left[at].1 - exact_left[at].1).abs() / found[at].ghost.left.standard_error.unwrap_or(0.0);
    book.check(
        "The simulated left side follows the exact law of the least of 8 binomials.",
        format!("{:.4} against {:.4} at t = {:.3}", left[at].1, exact_left[at].1, grid[at]),
        distance < 4.0,
    );
    // Where a falling curve passes 0.1, between two points of the grid.
    let crossing = |curve: &[(f64, f64)]| {
        let pair = curve.windows(2).rfind(|pair| pair[0].1 > 0.1).unwrap_or(&curve[..2]);
        pair[0].0 + (pair[1].0 - pair[0].0) * (pair[0].1 - 0.1) / (pair[0].1 - pair[1].1)
    };
    let factor = crossing(&right) / crossing(&exact);
    book.check(
        "The right side of Theorem 4.5 falls to 0.1 at a deviation 5 to 9 times that at which the truth \
         does.",
        format!("{:.3} against {:.3}", crossing(&right), crossing(&exact)),
        (5.0..9.0).contains(&factor),
    );
    let least = found
        .iter()
        .map(|all| all.by_range.right.value.min(all.by_norm.right.value))
        .fold(f64::INFINITY, f64::min);
    book.finding(format!(
        "The thesis's route loses a factor of {factor:.0} in the deviation here. The right sides of \
         Corollary 4.6 and Theorem 4.7 never fall below {least:.2}. The library's default bounds permute \
         the double sample instead."
    ));
    let chart = Chart::new(Axis::log("deviation t"), Axis::log("probability").between(1e-3, 4.0))
        .dashed("deviation of t, exact", exact)
        .line("left side, exact", exact_left)
        .points("left side, simulated", left)
        .joined("gap of t/2 in the subclass", side(|all| all.ghost.right.value))
        .joined("gap in the partner, or escape", side(|all| all.containment.right.value))
        .joined("right side", right);
    book.figure(
        "Theorem 4.5 on 400 rows. The left side is the chance of a deviation times 1 − 1/(nt²). A right side \
         levels off at the chance of an escape.",
        chart,
    );
    Ok(())
}
