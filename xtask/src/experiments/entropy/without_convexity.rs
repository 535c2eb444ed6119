use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_concentration::binomial;
use rademacher_localization::Bernstein;

use super::problems::{Coin, farthest};
use crate::reproduce::summary::{curve, even, geometric, log_slope};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "without-convexity",
    title: "Without convexity, the variance bound and the fast rate fail",
    source: "Mendelson (2002), section 3 and Theorem 4.2",
    claim: "Predict a coin's label, ±1/2, under the square loss. If only the two constants ±1/2 are allowed and the coin \
            is nearly fair, they have nearly the same risk but very different losses, so no one B serves all coins. \
            Empirical minimisation then has an excess risk of order 1/√n on the worst coin. The convex hull is a larger \
            class, yet it keeps B ≤ 4 and learns at the rate 1/n. All values here are exact.",
    seed: 35,
    run,
};

/// The expected excess risk of the constant that `fit` picks from the share of positive labels.
fn expected_excess(n: u64, bias: f64, best: f64, fit: impl Fn(f64) -> f64) -> Result<f64> {
    let fits: Vec<f64> = (0..=n).map(|k| fit(k as f64 / n as f64)).collect();
    let population = Coin { size: 0.5, bias, q: 2.0 }.excess(best, &fits)?;
    let term = |(column, k): (&rademacher_classes::Column, u64)| {
        Ok(population.mean(&[column.get(0), column.get(1)])? * libm::exp(binomial::ln_pmf(n, k, 0.5 + bias)?))
    };
    population.support().columns().iter().zip(0..).map(term).sum()
}

fn run(book: &mut Notebook) -> Result<()> {
    let (biases, coin) = (geometric(0.001, 0.4, 10), |bias| Coin { size: 0.5, bias, q: 2.0 });
    let pair = curve(&biases, |bias| coin(bias).constant(0.5, &[-0.5]))?;
    let hull = curve(&biases, |bias| coin(bias).constant(bias, &even(-0.5, 0.5, 20)))?;
    let (limit, largest) = (Bernstein::convex(2.0, 1.0)?.constant(), farthest(&hull, |_| 0.0));
    book.check(
        "For the two constants B = 1/(2 · bias), and for their hull it stays below 4.",
        format!("{:.1} at the bias {}; at most {largest:.2} for the hull", pair[0].1, pair[0].0),
        farthest(&pair, |bias| 0.5 / bias) < 1e-6 && largest < limit,
    );
    book.figure(
        "The least B with Pf² ≤ B Pf, against the bias of the coin.",
        Chart::new(Axis::log("bias: chance of +1/2, less 1/2"), Axis::log("constant B"))
            .joined("two constants", pair)
            .joined("their convex hull", hull)
            .dashed("bound for convex classes", [(0.001, limit), (0.4, limit)]),
    );

    let sizes = book.size(
        "rows",
        vec![11.0, 31.0, 101.0, 301.0],
        vec![11.0, 31.0, 101.0, 301.0, 1_001.0, 3_001.0, 10_001.0],
    );
    let worst = |excess: &dyn Fn(u64, f64) -> Result<f64>| {
        curve(&sizes, |n| {
            let each = curve(&even(0.0, n.sqrt().recip(), 21), |bias| excess(n as u64, bias))?;
            Ok(farthest(&each, |_| 0.0))
        })
    };
    let pair = worst(&|n, bias| expected_excess(n, bias, 0.5, |share| 0.5_f64.copysign(share - 0.5)))?;
    let hull = worst(&|n, bias| expected_excess(n, bias, bias, |share| share - 0.5))?;
    let slopes = [log_slope(&pair), log_slope(&hull)];
    book.check(
        "On the worst coin the excess risks have the log-log slopes −1/2 and −1, to 0.02.",
        format!("{slopes:.3?}"),
        (slopes[0] + 0.5).abs() < 0.02 && (slopes[1] + 1.0).abs() < 0.02,
    );
    book.figure(
        "The expected excess risk of empirical minimisation, on the worst coin for each size.",
        Chart::new(Axis::log("examples"), Axis::log("excess risk"))
            .joined("two constants", pair)
            .joined("their convex hull", hull),
    );
    Ok(())
}
