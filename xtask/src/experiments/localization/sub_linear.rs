use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_classes::simulate::Population;
use rademacher_classes::{Range, Table};
use rademacher_concentration::binomial::ln_pmf;
use rademacher_localization::population::Profile;

use super::profiles::{LEVEL, half_lines, levels, near};
use crate::reproduce::summary::{curve, even, geometric, log_slope};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "sub-linear",
    title: "The local complexity of a star hull is sub-linear",
    source: "Philips (2005), Lemma 5.3, and Figures 5.3 and 5.5",
    claim: "ξ(r) is the expected largest |Pf − Pₙf| among the members with the true mean r. In a star hull ξ(r)/r \
            cannot rise. With two independent indicators, of means 0.1 and 0.3, ξ is linear between the means and drops \
            at each, and the slopes are exact binomial sums. With all half-lines the drops merge into a curve of order √r.",
    seed: 53,
    run,
};

/// The exact slopes of ξ below 0.1 and from there to 0.3.
fn exact_slopes(n: u64) -> Result<[f64; 2]> {
    let law = |mean: f64| {
        let outcome = |k| Ok(((1.0 - k as f64 / n as f64 / mean).abs(), libm::exp(ln_pmf(n, k, mean)?)));
        (0..=n).map(outcome).collect::<Result<Vec<_>>>()
    };
    let (rare, common) = (law(0.1)?, law(0.3)?);
    let at_least = |floor: f64| common.iter().map(|(off, chance)| off.max(floor) * chance).sum::<f64>();
    Ok([rare.iter().map(|&(off, chance)| at_least(off) * chance).sum(), at_least(0.0)])
}

fn run(book: &mut Notebook) -> Result<()> {
    let (n, replicates) = (book.parameter("rows", 100), book.size("replicates", 10_000, 400_000));
    let table = Table::from_rows(2, &[0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0], Range::UNIT)?;
    let population = Population::weighted(table.clone(), &[0.63, 0.27, 0.07, 0.03])?;
    let two = Profile::new(&table, &population, n.try_into()?, replicates.try_into()?, book.seed)?;
    let (exact, slopes) = (exact_slopes(n)?, [0.1, 0.3].map(|r| two.xi_abs(r).value / r));
    book.check(
        "For the two indicators the slopes are the exact ones to 3%, and ξ is 0 above 0.3.",
        format!("{slopes:.4?} against {exact:.4?}"),
        near(slopes[0], exact[0], 0.03) && near(slopes[1], exact[1], 0.03) && two.xi_abs(0.301).value == 0.0,
    );
    let plane = || Chart::new(Axis::linear(LEVEL), Axis::linear("expected supremum of |Pf − Pₙf|"));
    book.figure(
        format!("Figure 5.3. ξ for the star hull of two indicators, with {n} examples."),
        plane()
            .line("ξ(r), simulated", curve(&levels(&two, 1e-6, 0.4), |r| Ok(two.xi_abs(r).value))?)
            .points("exact", [(0.1, 0.1 * exact[0]), (0.3, 0.3 * exact[1])]),
    );

    let n = book.parameter("rows for half-lines", 1_000);
    let lines = half_lines(n, book.size("replicates for half-lines", 200, 5_000), book.seed)?;
    let xi = |grid: Vec<f64>| curve(&grid, |r| Ok(lines.xi_abs(r).value));
    let slope = log_slope(&xi(geometric(0.01, 0.1, 12))?);
    book.check(
        "For half-lines ξ grows like √r from r = 0.01 to 0.1: the log-log slope is within 0.06 of 1/2.",
        format!("{slope:.3}"),
        (slope - 0.5).abs() < 0.06,
    );
    let ray = lines.xi_abs(0.1).value / 0.1;
    book.figure(
        format!("Figure 5.5. ξ for half-lines, with {n} examples: above the ray before r = 0.1, and below it after."),
        plane()
            .line("ξ(r)", xi(even(0.0, 0.25, 251))?)
            .dashed("ray from 0", [(0.0, 0.0), (0.25, 0.25 * ray)])
            .points("r = 0.1", [(0.1, 0.1 * ray)]),
    );
    Ok(())
}
