use anyhow::{Context, Result};
use rademacher_charts::{Axis, Chart};
use rademacher_classes::combinatorial::Thresholds;
use rademacher_classes::{Class, Column, Finite, Points, Range, Stream, Table};
use rademacher_complexity::cover::{Curve, Norm};
use rademacher_complexity::{averages, links};

use crate::reproduce::summary::{even, log_slope};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "sudakov-dudley",
    title: "Covers pin the Gaussian average from both sides",
    source: "Philips (2005), Theorems 2.29, A.1, A.3 and A.5 and Corollary A.4",
    claim: "A packing at one scale bounds the Gaussian average from below (Sudakov), and covers at all \
            scales bound it from above (Dudley). Unrelated functions have only one scale, and there \
            counting them (Massart) is nearly exact. Thresholds are so alike that their average does not \
            grow with their number, though the count does.",
    seed: 23,
    run,
};

const NAMES: [&str; 5] =
    ["Sudakov, from below", "Gaussian average", "Rademacher average", "Dudley's chaining", "Massart's count"];

/// The quantities of [`NAMES`] for a 0/1 class, times √n.
fn measure(class: &dyn Finite, draws: u64, seed: u64) -> Result<[f64; 5]> {
    let (covers, rows) = (Curve::new(class, Norm::L2)?, class.rows() as u64);
    let values = [
        covers.sudakov()?,
        averages::gaussian(class, draws.try_into()?, seed)?.estimate().value,
        averages::rademacher(class, draws.try_into()?, seed)?.estimate().value,
        covers.chaining()?,
        links::massart(rows.try_into()?, libm::log(class.members() as f64), 0.5)?,
    ];
    Ok(values.map(|value| value * (rows as f64).sqrt()))
}

fn run(book: &mut Notebook) -> Result<()> {
    let (draws, rows) = (book.size("draws", 500, 5_000), book.parameter("rows of unrelated functions", 256));
    let sizes = book.size("members", vec![4, 16, 64, 256, 1_024], vec![4, 16, 64, 256, 1_024, 4_096]);
    let (mut unrelated, mut thresholds) = (Vec::new(), Vec::new());
    for &members in &sizes {
        let mut stream = Stream::new(book.seed, members as u64);
        let column = |_| Column::new((0..rows).map(|_| stream.below(2) as f64).collect());
        unrelated.push(measure(
            &Table::new((0..members).map(column).collect(), Range::UNIT)?,
            draws,
            book.seed,
        )?);
        let points = Points::line(even(0.0, 1.0, members - 1))?;
        let class = Thresholds.project(&points)?;
        thresholds.push(measure(class.as_finite().context("thresholds can be listed")?, draws, book.seed)?);
    }
    let all = || unrelated.iter().chain(&thresholds);
    let (below, above) = all().fold((0.0_f64, f64::INFINITY), |(below, above), found| {
        (below.max(found[0] / found[1]), above.min(found[3].min(found[4]) / found[1]))
    });
    book.check(
        "The Gaussian average lies between the bounds for every class.",
        format!("Sudakov's is at most {below:.2} times it, and the others at least {above:.2}"),
        below < 1.0 && above > 1.0,
    );
    let brackets = links::gaussian_from_rademacher(3.try_into()?, 1.0)?;
    let (least, most) = all()
        .map(|found| found[1] / found[2])
        .fold((f64::INFINITY, 0.0_f64), |(least, most), ratio| (least.min(ratio), most.max(ratio)));
    book.check(
        "The Gaussian and Rademacher averages agree within the factors of Theorem A.1 for the smallest \
         sample.",
        format!("ratios {least:.2} to {most:.2}, allowed {:.2} to {:.2}", brackets.lower, brackets.upper),
        brackets.lower < least && most < brackets.upper,
    );
    let series = |found: &[[f64; 5]], index: usize| -> Vec<_> {
        sizes.iter().zip(found).map(|(&members, found)| (members as f64, found[index])).collect()
    };
    let (many, alike) = (unrelated[sizes.len() - 1], thresholds[sizes.len() - 1]);
    book.check(
        "For many unrelated functions, Massart's bound is within 25% of the average and Sudakov's within a \
         factor of 3.",
        format!("{:.2} and {:.2} times it", many[4] / many[1], many[0] / many[1]),
        many[4] < 1.25 * many[1] && 3.0 * many[0] > many[1],
    );
    let slopes = [1, 4].map(|index| log_slope(&series(&thresholds, index)[2..]));
    book.check(
        "For thresholds √n times the average settles at √(2/π) = 0.80, the mean maximum of a Brownian \
         motion.",
        format!("{:.2}, with slope {:.3} against the count's {:.3}", alike[1], slopes[0], slopes[1]),
        (alike[1] - std::f64::consts::FRAC_2_PI.sqrt()).abs() < 0.07 && slopes[0] < slopes[1] / 2.0,
    );
    book.check(
        "For the most thresholds, chaining beats the count.",
        format!("{:.2} and {:.2} times the average", alike[3] / alike[1], alike[4] / alike[1]),
        alike[3] < 0.98 * alike[4],
    );
    let ties = all().filter(|found| found[3] > 0.999 * found[4]).count();
    book.finding(format!(
        "Chaining gains nothing on Massart's count for {ties} of the {} classes: its best chain has one \
         link.",
        all().count()
    ));
    for (caption, found) in [
        ("Random 0/1 functions on 256 points.", &unrelated),
        ("Thresholds, on one point fewer than their number.", &thresholds),
    ] {
        let chart = Chart::new(Axis::log("functions in the class"), Axis::linear("√n × average"))
            .line(NAMES[0], series(found, 0))
            .line(NAMES[1], series(found, 1))
            .points(NAMES[2], series(found, 2))
            .line(NAMES[3], series(found, 3))
            .dashed(NAMES[4], series(found, 4));
        book.figure(caption, chart);
    }
    Ok(())
}
