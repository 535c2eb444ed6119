use anyhow::Result;
use rademacher_concentration::Inequality;

use super::law::{Law, compare};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "talagrand-tails",
    title: "A supremum concentrates like one function",
    source: "Philips (2005), Corollary 3.8 and Theorems 3.12 and 3.13",
    claim: "Talagrand's inequality is Bennett's for a supremum: it uses the variance, where bounded \
            differences use only the range. The supremum here is the largest of 50 independent error rates \
            on 1,000 rows, whose law is known exactly. As a largest count it is also self-bounding, so its \
            variance is at most its mean.",
    seed: 15,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let (n, functions) = (book.parameter("rows", 1_000), book.parameter("functions", 50));
    let largest = |chance: f64| -> Result<Law> {
        Ok(Law::binomial(n, chance)?.largest_of(functions).map(|count| count / n as f64))
    };
    let range_only = || Inequality::bounded_differences(1.0);
    let chance = book.parameter("error rate", 0.02);
    let (rare, variance) = (largest(chance)?, chance * (1.0 - chance));
    let excess = rare.mean() - chance;
    let bounds = [
        ("bounded differences", range_only()?),
        ("Talagrand (Bousquet)", Inequality::talagrand_above(excess, variance, 1.0 - chance)?),
        ("self-bounding", Inequality::self_bounding_above(rare.mean())?),
    ];
    let above = compare(book, "Error rates of 2%, above the mean", n, &rare.above_mean(), bounds)?;
    let bounds = [
        ("bounded differences", range_only()?),
        ("Talagrand (Klein and Rio)", Inequality::talagrand_below(excess, variance, 1.0 - chance)?),
        ("self-bounding", Inequality::self_bounding_below(rare.mean())?),
    ];
    let below = compare(book, "Error rates of 2%, below the mean", n, &rare.below_mean(), bounds)?;
    book.check(
        "With a small variance, Talagrand's exponent is over 4 times that of bounded differences on both \
         sides.",
        format!("{:.1} times above and {:.1} below", above[1] / above[0], below[1] / below[0]),
        above[1] > 4.0 * above[0] && below[1] > 4.0 * below[0],
    );
    book.finding(format!(
        "The true lower tail is far thinner than any of the bounds: the best has {:.2} of its exponent, \
         against {:.2} for the upper tail.",
        below[1].max(below[2]),
        above[1].max(above[2]),
    ));

    let fair = largest(0.5)?;
    let bounds = [
        ("bounded differences", range_only()?),
        ("Talagrand (Bousquet)", Inequality::talagrand_above(fair.mean() - 0.5, 0.25, 0.5)?),
    ];
    let [simple, talagrand] =
        compare(book, "Error rates of 50%, above the mean", n, &fair.above_mean(), bounds)?;
    if talagrand < simple {
        book.finding(format!(
            "At the largest variance Talagrand's inequality loses to bounded differences, with \
             {talagrand:.2} of the exact exponent against {simple:.2}."
        ));
    }
    Ok(())
}
