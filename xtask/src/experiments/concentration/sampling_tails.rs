use anyhow::Result;
use rademacher_concentration::Inequality;

use super::law::{Law, allowed, compare, ratios};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "sampling-tails",
    title: "Drawing without replacement concentrates faster",
    source: "Hoeffding (1963), Theorem 4; the permutation argument of Philips (2005), chapter 4",
    claim: "Symmetrization splits a double sample in half at random, which is drawing without replacement. \
            That halves the variance and so doubles the exponent of the tail. The exact laws here come from \
            following the urn one draw at a time, and owe nothing to the formulas that they test.",
    seed: 12,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let (population, marked) = (book.parameter("population", 400), book.parameter("marked", 160));
    let (n, share) = (population / 2, marked as f64 / population as f64);
    let mut counts = vec![1.0];
    for drawn in 0..n {
        let mut next = vec![0.0; counts.len() + 1];
        for (count, mass) in counts.into_iter().enumerate() {
            let hit = (marked as f64 - count as f64).max(0.0) / (population - drawn) as f64;
            next[count] += mass * (1.0 - hit);
            next[count + 1] += mass * hit;
        }
        counts = next;
    }
    let urn = Law::new(counts.into_iter().enumerate().map(|(count, mass)| (count as f64 / n as f64, mass)));
    let (without, with) = (urn.below_mean(), Law::binomial(1, share)?.mean_of(n).below_mean());
    let (hypergeometric, binomial) =
        (Inequality::hypergeometric(population, marked)?, Inequality::binomial(share)?);
    let found = [
        ratios(&allowed(&hypergeometric, n, &without)?, &without),
        ratios(&allowed(&binomial, n, &with)?, &with),
    ];
    let gap = found.as_flattened().iter().fold(0.0_f64, |gap, ratio| gap.max((ratio - 1.0).abs()));
    book.check(
        "The hypergeometric and binomial tails equal those of the urn, without and with replacement.",
        format!("relative gap {gap:.0e}"),
        gap < 1e-8,
    );
    let bounds = [
        ("hypergeometric tail", hypergeometric),
        ("binomial tail, as if replaced", binomial),
        ("Hoeffding, kl form", Inequality::hoeffding_kl(share)?),
    ];
    let subject =
        "The shortfall in the share of marked points when 200 are drawn from 400, of which 160 are marked";
    let [_, replaced, _] = compare(book, subject, n, &without, bounds)?;
    book.check(
        "Treating the draws as independent gives up about half of the exponent.",
        format!("{replaced:.2} of it is left"),
        (0.45..0.6).contains(&replaced),
    );
    Ok(())
}
