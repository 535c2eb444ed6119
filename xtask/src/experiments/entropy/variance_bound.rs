use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_localization::Bernstein;

use super::problems::{Coin, farthest};
use crate::reproduce::summary::{curve, even, geometric, log_slope, quotient};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "variance-bound",
    title: "In a convex class, the excess risk controls the variance",
    source: "Mendelson (2002), Corollary 3.4 and Theorem 4.2",
    claim: "For the loss |g − y|^q over a convex class with |g − y| ≤ 1, every excess loss f has Pf² ≤ B Pf with \
            B = 2q/(q − 1). So a hypothesis that is nearly the best also has a small variance, which is the source of \
            fast rates. Predicting a fair sign by a constant near 0 shows that no smaller B will do.",
    seed: 34,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let exponents = book.parameter("q", [1.1, 1.25, 1.5, 2.0, 3.0, 4.0, 6.0, 8.0]);
    let width = book.parameter("largest constant", 0.001);
    let rivals = even(-width, width, 10);
    let measured = curve(&exponents, |q| Coin { size: 1.0 - width, bias: 0.0, q }.constant(0.0, &rivals))?;
    let bound = |grid: &[f64]| curve(grid, |q| Ok(Bernstein::convex(q, 1.0)?.constant()));
    let shares = quotient(&measured, &bound(&exponents)?);
    book.check(
        "For every q the measured constant is at most 2q/(q − 1), and within 1% of it.",
        format!("at most {:.2}% below", 100.0 * farthest(&shares, |_| 1.0)),
        shares.iter().all(|at| (0.99..=1.0).contains(&at.1)),
    );
    book.figure(
        "The least B for each q. The paper's constant comes with the weaker exponent 2/q, and only for q ≥ 2.",
        Chart::new(Axis::linear("exponent q of the loss"), Axis::log("constant B"))
            .line("2q/(q − 1)", bound(&geometric(1.1, 8.0, 80))?)
            .points("measured", measured)
            .dashed("Corollary 3.4: 4q²", curve(&even(2.0, 8.0, 40), |q| Ok(4.0 * q * q))?),
    );

    let (coin, mut moments) = (Coin { size: 0.9, bias: 0.0, q: 4.0 }, Vec::new());
    for rival in geometric(0.001, 0.1, 9) {
        let population = coin.excess(0.0, &[rival])?;
        let values = [0, 1].map(|row| population.support().columns()[0].get(row));
        moments.push((population.mean(&values)?, population.mean(&values.map(|value| value * value))?));
    }
    let printed = |power: f64| moments.iter().map(move |&(mean, _)| (mean, 64.0 * libm::pow(mean, power)));
    let (slope, broken) =
        (log_slope(&moments), printed(2.0).zip(&moments).filter(|(bound, at)| at.1 > bound.1).count());
    book.check(
        "At q = 4, Pf² is in proportion to Pf, and so breaks the exponent q/2 that Theorem 4.2 prints.",
        format!("log-log slope {slope:.3}; broken at {broken} of {} hypotheses", moments.len()),
        (slope - 1.0).abs() < 0.01 && broken > 0,
    );
    book.finding(
        "Theorem 4.2 and the proof of Lemma 4.4 print Pf² ≤ 4q² (Pf)^(q/2), which is false for q > 2. Corollary 3.4 has \
         the exponent 2/q, which is true but too weak for the rate that is claimed. The exponent 1 holds, and saves it.",
    );
    let sharp = Bernstein::convex(coin.q, 1.0)?;
    book.figure(
        "The second moment against the mean of the excess loss, for q = 4.",
        Chart::new(Axis::log("excess risk Pf"), Axis::log("second moment Pf²"))
            .line("2q/(q − 1) · Pf", moments.iter().map(|&(mean, _)| (mean, sharp.variance(mean))))
            .points("measured", moments.clone())
            .dashed("Corollary 3.4: exponent 2/q", printed(0.5))
            .dashed("Theorem 4.2: exponent q/2, false", printed(2.0)),
    );
    Ok(())
}
