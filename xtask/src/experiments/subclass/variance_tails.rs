use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_classes::compose::symmetric_hull;
use rademacher_classes::simulate::Population;
use rademacher_classes::{Column, Range, Table};
use rademacher_complexity::averages;
use rademacher_concentration::{Delta, Inequality, binomial};
use rademacher_subclass::variance;

use crate::reproduce::summary::{geometric, log_slope};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "variance-tails",
    title: "A small variance turns exp(−nt²) into exp(−nt)",
    source: "Philips (2005), section 4.3.5, Theorems 4.13 and 4.14 and Corollary 4.15",
    claim: "Among functions with mean square at most t, the signed mean reaches t/4 with a probability \
            whose exponent is of order nt. Bounded differences give only nt². The class is the indicators \
            of [0, s] for s ≤ t, so the signed sum is a random walk of binomial length, and the reflection \
            principle gives its tail.",
    seed: 36,
    run,
};

/// −ln P(a walk of Bin(`rows`, `t`) fair steps gets `rows` t/4 or more from its start). Walks that get
/// that far on both sides count twice, which changes the probability by under one part in 10⁴⁰ here.
fn exact_exponent(rows: u64, t: f64) -> Result<f64> {
    let (height, shift) = ((rows as f64 * t / 4.0).ceil() as u64, rows as f64 * t / 32.0);
    let mut total = 0.0;
    for steps in height..=rows {
        let ln_mass = binomial::ln_pmf(rows, steps, t)?;
        if ln_mass > -shift - 50.0 {
            for end in [height, height + 1] {
                total += 2.0
                    * libm::exp(shift + ln_mass + binomial::ln_sf(steps, (steps + end).div_ceil(2), 0.5)?);
            }
        }
    }
    Ok(shift - libm::log(total))
}

/// The expected Rademacher average of the class, with its end points on a grid.
fn average(rows: u64, t: f64, cells: usize, draws: u64, seed: u64) -> Result<f64> {
    let indicator = |end| Column::new((0..=cells).map(|cell| f64::from(cell < end)).collect());
    let class = Table::new((1..=cells).map(indicator).collect(), Range::UNIT)?;
    let population = Population::weighted(class, &[vec![t / cells as f64; cells], vec![1.0 - t]].concat())?;
    let both_signs = symmetric_hull(population.support())?;
    Ok(averages::expected_rademacher(&both_signs, &population, rows.try_into()?, draws.try_into()?, seed)?
        .value)
}

fn run(book: &mut Notebook) -> Result<()> {
    let (rows, cells) = (book.parameter("rows", 20_000_u64), book.size("cells", 64, 128));
    let (n, draws) = (rows.try_into()?, book.size("draws", 300, 2_000));
    let (mut exact, mut theorem, mut plain) = (Vec::new(), Vec::new(), Vec::new());
    let mut squares = Vec::new();
    for t in geometric(0.025, 1.0, book.size("radii", 6, 12)) {
        let average = average(rows, t, cells, draws, book.seed)?;
        exact.push((t, exact_exponent(rows, t)?));
        theorem.push((t, -libm::log(variance::process_tail(n, t, average)?)));
        // Both bounds are told only that the average is at most t/16.
        plain.push((t, -Inequality::bounded_differences(2.0)?.ln_tail(n, t / 4.0 - t / 16.0)?));
        if t < 0.5 {
            let delta = Delta::from_ln(-(rows as f64) * t / 30.0)?;
            let limit = variance::mean_square(n, t, average, 1.0, delta)?.value();
            let promised =
                delta.ln_inverse().max(-libm::log(variance::large_projection_tail(n, t, average)?));
            squares.push(promised / -binomial::ln_sf(rows, (limit * rows as f64) as u64 + 1, t)?);
        }
    }
    let slopes = [&exact, &theorem, &plain].map(|curve| log_slope(curve));
    book.check(
        "The exact exponent and that of Theorem 4.13 grow as t, and that of bounded differences as t².",
        format!("slopes {slopes:.3?}"),
        slopes.iter().zip([1.0, 1.0, 2.0]).all(|(slope, power)| (slope - power).abs() < 0.04),
    );
    let shares: Vec<f64> = theorem.iter().zip(&exact).map(|(bound, exact)| bound.1 / exact.1).collect();
    book.check(
        "Theorem 4.13 holds with between 40% and 50% of the exact exponent.",
        format!("{:.2} to {:.2}", shares[0], shares[shares.len() - 1]),
        shares.iter().all(|share| (0.4..0.5).contains(share)),
    );
    let most = squares.into_iter().fold(0.0, f64::max);
    book.check(
        "A mean square on the sample exceeds 2t no more often than Theorem 4.14 and Corollary 4.15 allow.",
        format!("the bounds have at most {most:.2} of the exact exponent"),
        most < 1.0,
    );
    if let Some(((t, _), _)) = theorem.iter().zip(&plain).find(|(theorem, plain)| theorem.1 < plain.1) {
        book.finding(format!(
            "At t = {t:.2}, where the variance is not small, Theorem 4.13 loses to bounded differences."
        ));
    }
    let chart = Chart::new(Axis::log("largest mean square t"), Axis::log("exponent: −ln probability"))
        .points("exact", exact)
        .line("Theorem 4.13", theorem)
        .dashed("bounded differences", plain);
    book.figure("The chance that the signed mean reaches t/4 on 20,000 rows. Higher is stronger.", chart);
    Ok(())
}
