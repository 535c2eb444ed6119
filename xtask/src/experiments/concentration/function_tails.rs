use anyhow::Result;
use rademacher_classes::{Column, Table};
use rademacher_complexity::averages;
use rademacher_concentration::{Inequality, Range};

use super::law::{Law, compare};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "function-tails",
    title: "Tails of a Rademacher supremum",
    source: "Philips (2005), Theorems 3.7, 3.10 and 3.11 and Corollary 3.9",
    claim: "Bounded differences charge every coordinate its worst case. The inequalities for convex \
            functions charge only the Euclidean norm of the best function, which is far less when each \
            function lives on few points. The class is the indicators of 16 disjoint blocks of 64 points, \
            so the supremum is the largest of 16 independent walks and its law is known exactly.",
    seed: 14,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let (blocks, length) = (book.parameter("blocks", 16), book.parameter("points in a block", 64));
    let (n, norm) = (blocks * length, (1.0 / blocks as f64).sqrt());
    let walk = Law::binomial(length, 0.5)?.map(|heads| (2.0 * heads - length as f64).abs() / n as f64);
    let supremum = walk.largest_of(blocks);

    let indicator = |block| Column::new((0..n).map(|row| f64::from(row / length == block)).collect());
    let class = Table::new((0..blocks).map(indicator).collect(), Range::UNIT)?;
    let draws: u64 = book.size("draws", 4_000, 400_000);
    let found = averages::rademacher_abs(&class, draws.try_into()?, book.seed)?.estimate();
    book.check(
        "Drawing signs for the class gives the mean of the exact law.",
        format!("{:.5} against {:.5}", found.value, supremum.mean()),
        (found.value - supremum.mean()).abs() < 4.0 * found.standard_error.unwrap_or(0.0),
    );

    // A sign spans 2, where the convex inequalities want coordinates that span 1.
    let bounds = [
        ("bounded differences", Inequality::bounded_differences(2.0)?),
        ("convex Lipschitz", Inequality::convex_lipschitz(2.0 * norm)?),
        ("Rademacher process", Inequality::rademacher_process(norm, 1.0)?),
    ];
    let shares = compare(book, "The supremum above its mean", n, &supremum.above_mean(), bounds)?;
    let gains = [shares[1] / shares[0], shares[2] / shares[0]];
    book.check(
        "With 16 blocks, the convex bound has 4 times the exponent of bounded differences, and the bound \
         for signs 8.",
        format!(
            "{:.2} and {:.2} times; the last has {:.2} of the exact exponent",
            gains[0], gains[1], shares[2]
        ),
        (gains[0] - 4.0).abs() < 0.01 && (gains[1] - 8.0).abs() < 0.01,
    );

    let share = Law::binomial(n, 0.5)?.map(|heads| heads / n as f64);
    let median = share.median();
    let bounds = [("convex Lipschitz, about the median", Inequality::convex_lipschitz_median(1.0)?)];
    let subject = "The distance of the share of heads in 1,024 fair tosses from its median";
    let [kept] = compare(book, subject, n, &share.map(|value| (value - median).abs()).tail(), bounds)?;
    book.finding(format!(
        "For a plain mean the bound about the median has only {kept:.2} of the exact exponent, and so loses \
         to Hoeffding's inequality."
    ));

    let (light, heavy, weight) = (90, 10, 4.0);
    let total = Law::binomial(light, 0.5)?.plus(&Law::binomial(heavy, 0.5)?.map(|heads| weight * heads));
    let differences = [vec![1.0; light as usize], vec![weight; heavy as usize]].concat();
    let bounds = [
        ("one difference for all", Inequality::bounded_differences(weight)?),
        ("a difference for each coordinate", Inequality::bounded_differences_of(&differences)?),
    ];
    let (n, subject) = (light + heavy, "The mean of 100 fair coins, of which 10 count four times");
    let [worst, each] = compare(book, subject, n, &total.map(|sum| sum / n as f64).above_mean(), bounds)?;
    book.check(
        "Charging each coordinate its own difference recovers over 60% of the exponent.",
        format!("{each:.2} of it, against {worst:.2}"),
        each > 0.6,
    );
    Ok(())
}
