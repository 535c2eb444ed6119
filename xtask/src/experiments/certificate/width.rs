use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_concentration::Delta;

use super::rivals::{METHODS, bounds, simulate};
use crate::reproduce::summary::mean;
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "certificate-width",
    title: "How wide the certificate is",
    source: "Philips (2005), Theorem 2.28 and chapter 5, against the certificate",
    claim: "Sixty correlated candidates have true losses spread from 0.2 to 0.5. The margin is the distance from the \
            winner's observed loss to its 95% bound. The certificate starts as wide as an exact union bound over all \
            candidates, and narrows towards the interval for a single one as the weak candidates become plainly weak. \
            The naive interval and the bootstrap carry no guarantee.",
    seed: 2,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let (candidates, delta) = (book.parameter("candidates", 60), Delta::new(book.parameter("delta", 0.05))?);
    let (runs, sizes) = (
        book.size("runs", 2, 24),
        book.size("rows", vec![100, 1_000, 10_000], vec![100, 300, 1_000, 3_000, 10_000, 30_000]),
    );
    let risk = |column: usize| 0.2 + 0.3 * column as f64 / (candidates - 1) as f64;
    // Half of the cells follow their row's shared number, as real models fail on the same examples.
    let cell =
        |column, own: f64, shared| f64::from((if own < 0.5 { 2.0 * own } else { shared }) < risk(column));
    let mut margins = Vec::new();
    for &rows in &sizes {
        let found = book.replicate(rows as u64, runs, |seed| {
            bounds(&simulate(rows, candidates, seed, cell)?, delta, seed)
        })?;
        margins.push(
            [0, 1, 2, 3, 4]
                .map(|method| mean(found.iter().map(|(_, observed, bounds)| bounds[method] - observed))),
        );
    }
    let ratios =
        |method: usize| margins.iter().map(|margins| margins[method] / margins[0]).collect::<Vec<_>>();
    let (bonferroni, uniform, last) = (ratios(2), ratios(3), sizes.len() - 1);
    book.check(
        "The certificate is never over 1% wider than exact Bonferroni, and is narrower with many rows.",
        format!(
            "Bonferroni is {:.3} times as wide at {} rows and {:.2} times at {}",
            bonferroni[0], sizes[0], bonferroni[last], sizes[last]
        ),
        bonferroni.iter().all(|&ratio| ratio > 0.99) && bonferroni[last] > 1.15,
    );
    let least = uniform.iter().copied().fold(f64::INFINITY, f64::min);
    book.check(
        "The Rademacher bound is at least twice as wide at every size.",
        format!("at least {least:.1} times"),
        least >= 2.0,
    );
    book.finding(format!(
        "On a finite table the papers' own tool, the Rademacher average, loses to exact tails with a union bound. With few \
         rows the certificate is a little wider than exact Bonferroni, because it spends 2% of δ on finding the weak \
         candidates. The bootstrap's margin is {:.2} times the certificate's at {} rows.",
        ratios(4)[0],
        sizes[0]
    ));
    let mut chart = Chart::new(Axis::log("examples"), Axis::log("margin, relative to the certificate's"));
    for (method, name) in METHODS.into_iter().enumerate() {
        chart = chart.joined(name, sizes.iter().map(|&rows| rows as f64).zip(ratios(method)));
    }
    book.figure("Mean margin of each method over that of the certificate.", chart);
    Ok(())
}
