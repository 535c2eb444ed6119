use std::f64::consts::{FRAC_2_PI, LN_2};

use anyhow::{Context, Result};
use rademacher_charts::{Axis, Chart};
use rademacher_classes::combinatorial::Thresholds;
use rademacher_classes::{Class, Points, Range, Table, ln_sauer_sum};
use rademacher_complexity::{averages, links, shattering, uniform};
use rademacher_concentration::Delta;

use crate::reproduce::summary::{curve, even, geometric};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "false-complexity",
    title: "Complexity bounds that fail as printed",
    source: "Philips (2005), Theorems 2.9, 2.29, 2.31 and A.3 and Corollaries 2.23 and A.4",
    claim: "Try a general bound on the smallest cases first. A single function has no entropy, yet with the \
            absolute value inside it has a positive Rademacher average. Thresholds have one pattern more \
            than the printed Sauer–Shelah sum. And a cover at a coarse scale says nothing about deviations \
            finer than that scale.",
    seed: 25,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let sizes = even(1.0, 12.0, 12);
    let one_function = |n: f64| Table::from_rows(1, &vec![1.0; n as usize], Range::UNIT);
    let exact = curve(&sizes, |n| {
        Ok(averages::rademacher_abs(&one_function(n)?, 4_096.try_into()?, book.seed)?.estimate().value)
    })?;
    let printed = curve(&sizes, |n| Ok(links::massart((n as u64).try_into()?, 0.0, 1.0)?))?;
    let corrected = curve(&sizes, |n| Ok(links::massart_abs((n as u64).try_into()?, 0.0, 1.0)?))?;
    let fat = shattering::fat_dimension(&one_function(12.0)?, 1e-9, shattering::DEFAULT_BUDGET)?.upper;
    book.check(
        "For the single function 1, the printed bounds are 0, the average is positive, and ln(2N) mends \
         them.",
        format!(
            "on 12 points: average {:.3}, corrected bound {:.3}, fat dimension {fat}",
            exact[11].1, corrected[11].1
        ),
        fat == 0 && (0..12).all(|at| printed[at].1 < exact[at].1 && exact[at].1 <= corrected[at].1),
    );
    book.finding(
        "Corollary A.4 and Theorem A.3 are false as printed: with the absolute value inside, a class counts \
         together with its negatives. So is Theorem 2.31, whose constant must depend on the range.",
    );
    let chart = Chart::new(Axis::linear("sample size n"), Axis::linear("average, absolute value inside"))
        .points("exact", exact)
        .line("printed", printed)
        .line("corrected", corrected);
    book.figure("Corollary A.4 on a class of one function, with all signs enumerated.", chart);

    let mut counts = Vec::new();
    for n in 2..=12 {
        let points = Points::line(even(0.0, 1.0, n))?;
        let class = Thresholds.project(&points)?;
        counts.push((n, shattering::patterns(class.as_finite().context("thresholds can be listed")?)?));
    }
    book.check(
        "Thresholds attain the Sauer–Shelah sum from 0, which is one more than the printed sum from 1.",
        format!("{} patterns on 12 points", counts[10].1),
        counts.iter().all(|&(n, count)| {
            count > n && (libm::exp(ln_sauer_sum(n as u64, 1)) - count as f64).abs() < 1e-9
        }),
    );
    book.finding("Theorem 2.9 is false as printed: its sum leaves out the empty set.");

    let pair = Table::from_rows(2, &[1.0, -1.0], Range::SIGNED_UNIT)?;
    let average =
        averages::gaussian(&pair, book.size("draws", 50_000_u64, 2_000_000).try_into()?, book.seed)?
            .estimate();
    let (error, sudakov) =
        (4.0 * average.standard_error.unwrap_or(0.0), links::sudakov(1.try_into()?, LN_2, 2.0)?);
    book.check(
        "For {1, −1} on one point, the printed lower bound √(ln 2) is above the Gaussian average, and ours \
         equals it.",
        format!("printed {:.3}, average {:.3} ± {error:.3}, ours {sudakov:.3}", LN_2.sqrt(), average.value),
        LN_2.sqrt() > average.value + error && (sudakov - FRAC_2_PI.sqrt()).abs() < 1e-9,
    );
    book.finding("The lower half of Theorem 2.29 is false as printed: it omits Sudakov's constant.");

    // One ball of radius 0.05 holds every function into [0, 0.1].
    let ln_cover = |scale: f64| if scale >= 0.05 { 0.0 } else { f64::INFINITY };
    let (delta, sizes, truth) = (Delta::new(0.05)?, geometric(1e3, 1e7, 9), 0.1);
    let printed =
        curve(&sizes, |n| Ok((128.0 / n * (ln_cover(0.9 / 8.0) + libm::log(8.0 / delta.get()))).sqrt()))?;
    let corrected = curve(&sizes, |n| {
        Ok(uniform::from_l1_cover(ln_cover, (n as u64).try_into()?, Range::UNIT, delta)?.value())
    })?;
    book.check(
        "All functions into [0, 0.1] deviate by 0.1 at every n. Corollary 2.23 at t = 0.9 falls below that; \
         ours does not.",
        format!("on ten million rows: printed {:.4}, ours {:.4}", printed[8].1, corrected[8].1),
        printed[8].1 < truth
            && corrected.iter().all(|point| point.1 >= truth)
            && corrected[8].1 < 1.5 * truth,
    );
    book.finding(
        "Corollary 2.23 is false as printed: the scale t of the cover must be the deviation that is claimed.",
    );
    let chart = Chart::new(Axis::log("sample size n"), Axis::log("uniform deviation"))
        .points("exact", sizes.iter().map(|&n| (n, truth)))
        .line("printed", printed)
        .line("corrected", corrected);
    book.figure("Corollary 2.23 on all functions into [0, 0.1], under a continuous law.", chart);
    Ok(())
}
