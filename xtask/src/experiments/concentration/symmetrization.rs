use std::f64::consts::{PI, SQRT_2};

use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_classes::combinatorial::Thresholds;
use rademacher_classes::simulate::Population;
use rademacher_classes::{Class, Points, Stream};
use rademacher_complexity::{averages, links};

use crate::reproduce::summary::{even, log_slope, mean};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "symmetrization",
    title: "From the unknown mean to a ghost sample to random signs",
    source: "Philips (2005), Corollary 3.20: Theorems 3.17 and 3.18 in expectation",
    claim: "The mean deviation of a class is at most the mean gap between two samples, which is at most \
            twice the Rademacher average. For thresholds the three are known in the limit, from the maxima \
            of a Brownian bridge and a Brownian motion: the ghost sample costs a factor of √2, and the \
            whole argument 8/π.",
    seed: 16,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let (cells, runs) = (book.size("cells", 500, 2_000), book.size("runs", 1_000, 10_000));
    let population = Population::uniform(Points::line(even(0.0, 1.0, cells))?);
    let class = Thresholds.project(population.support())?;
    let (mut deviations, mut gaps, mut bounds) = (Vec::new(), Vec::new(), Vec::new());
    for rows in [4_u64, 16, 64, 256, 1_024] {
        let n = rows.try_into()?;
        let found = book.replicate(rows, runs, |seed| {
            let [sample, ghost] =
                [0, 1].map(|index| population.draw_counts(n, &mut Stream::new(seed, index)));
            let gap = |(&seen, &ghost): (&u64, &u64)| (ghost as f64 - seen as f64) / rows as f64;
            let weights: Vec<f64> = sample.iter().zip(&ghost).map(gap).collect();
            Ok([population.deviation(&*class, &sample)?.middle(), class.maximize(&weights, None).middle()])
        })?;
        let draws = (runs as u64).try_into()?;
        let average = averages::expected_rademacher(&*class, &population, n, draws, book.seed + rows)?;
        deviations.push((rows as f64, mean(found.iter().map(|found| found[0]))));
        gaps.push((rows as f64, mean(found.iter().map(|found| found[1]))));
        bounds.push((rows as f64, links::expected_deviation(average.value)?));
    }
    book.check(
        "The three are in order at every sample size, and the deviation falls as 1/√n.",
        format!("slope {:.3}", log_slope(&deviations[1..])),
        (0..gaps.len()).all(|at| deviations[at].1 < gaps[at].1 && gaps[at].1 < bounds[at].1)
            && (log_slope(&deviations[1..]) + 0.5).abs() < 0.04,
    );
    let [ghost, signs] = [&gaps, &bounds].map(|curve| curve[4].1 / deviations[4].1);
    book.check(
        "On 1,024 rows the two factors are within 10% of √2 = 1.41 and 8/π = 2.55.",
        format!("{ghost:.2} and {signs:.2}"),
        (ghost / SQRT_2 - 1.0).abs() < 0.1 && (signs * PI / 8.0 - 1.0).abs() < 0.1,
    );
    let chart = Chart::new(Axis::log("sample size n"), Axis::log("mean of the supremum"))
        .joined("deviation from the true mean", deviations)
        .joined("gap to a ghost sample", gaps)
        .joined("twice the Rademacher average", bounds);
    book.figure("Thresholds on uniform inputs, with no absolute value.", chart);
    Ok(())
}
