use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_classes::combinatorial::{Argmax, Thresholds};
use rademacher_classes::compose::Loss;
use rademacher_classes::real::HullSolver;
use rademacher_classes::simulate::Population;
use rademacher_classes::{Points, Range, Stream};
use rademacher_localization::sample_complexity::{Hypotheses, Problem, convex_hull_sample_size};

use super::problems::{excess_curve, exponent, farthest};
use crate::reproduce::summary::{even, geometric, mean, quotient};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "monotone-erm",
    title: "Least squares really learns at that rate",
    source: "Mendelson (2002), Theorems 4.2 and 5.2, Corollary 5.3 and Example 5.9",
    claim: "The increasing functions into [0, 1] are the convex hull of the thresholds, and their entropy is of order 1/u. \
            So p = 1, and the sample size should be of order ε^−1.5, not the ε^−2 that a uniform bound and the exponent \
            1 + p both give. We fit them by least squares to labels that are 1 with probability x, and compute the true \
            excess risk of each fit.",
    seed: 52,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let sizes = book.size("rows", vec![300_u64, 1_000, 4_000], vec![1_000, 3_000, 10_000, 30_000]);
    let (runs, inputs) = (book.size("runs", 32, 64), even(0.0, 1.0, book.size("inputs", 500, 4_000)));
    let least = mean(inputs.iter().map(|x| x * (1.0 - x)));
    let population = Population::classification(&Points::line(inputs)?, |point| point[0])?;
    let (solver, mut simulated) = (HullSolver::new(2.0, 1e-7)?, Vec::new());
    for &n in &sizes {
        // Small samples are cheap and vary more, so they get more runs.
        let runs = runs * (sizes[sizes.len() - 1] / n).isqrt() as usize;
        let risks = book.replicate(n, runs, |seed| {
            let sample = population.draw(n.try_into()?, &mut Stream::new(seed, 0))?;
            let fit = solver.with_oracle(&sample, |weights| Thresholds.argmax(sample.points(), weights))?;
            Ok(population.risk(&fit, Loss::SQUARE)?)
        })?;
        simulated.push((n as f64, mean(risks) - least));
    }
    let (measured, expected) = (exponent(&simulated), convex_hull_sample_size(1).exponent);
    book.check(
        format!("The simulated exponent is within 0.1 of {expected}."),
        format!("{measured:.3}"),
        (measured - expected).abs() < 0.1,
    );
    // At x the error tends to (4 x (1 − x)/n)^(1/3) times Chernoff's variable, of variance 0.2636.
    let limit = 0.2636 * mean(even(0.0, 1.0, 1_000).iter().map(|x| libm::cbrt(4.0 * x * (1.0 - x)).powi(2)));
    let scaled: Vec<_> = simulated.iter().map(|&(n, risk)| (n, risk * libm::cbrt(n * n) / limit)).collect();
    let off = farthest(&scaled, |_| 1.0);
    book.check(
        format!("At every size the excess risk is within 20% of {limit:.3} n^(−2/3), from the limit law of isotonic regression."),
        format!("off by at most {:.0}%", 100.0 * off),
        off < 0.2,
    );
    book.finding(format!(
        "Corollary 5.3 prints the exponent 1 + d/(d + 2) for the hull of a class of VC dimension d, which is 4/3 here. \
         The simulation gives {measured:.2}, against 3/2 for the corrected 1 + d/(d + 1)."
    ));
    let class = Hypotheses::Variation { variation: 1.0, range: Range::UNIT };
    let sizes: Vec<f64> = simulated.iter().map(|at| at.0).collect();
    let (convex, last) = (Problem::improper(2.0, 1.0)?, sizes.len() - 1);
    let bound = excess_curve(convex, &class, &sizes)?;
    let hull = excess_curve(convex, &Hypotheses::VcHull(1), &sizes)?;
    let looseness = quotient(&bound, &simulated);
    book.check(
        "Both bounds are above the mean excess risk.",
        format!("the bound from entropy is {:.0} times it with {} examples", looseness[last].1, sizes[last]),
        looseness.iter().chain(&quotient(&hull, &simulated)).all(|at| at.1 > 1.0),
    );
    book.finding(format!(
        "With {} examples the bound from entropy is {:.1} times the plain Rademacher bound for a hull of thresholds, \
         although it has the better exponent.",
        sizes[last],
        bound[last].1 / hull[last].1
    ));
    let (end, risk) = simulated[last];
    let order = |exponent: f64| [sizes[0], end].map(|n| (n, risk * libm::pow(end / n, exponent.recip())));
    book.figure(
        format!("The mean excess risk of {runs} or more fits, with three exponents of the sample size drawn through the last point."),
        Chart::new(Axis::log("examples"), Axis::log("excess risk"))
            .points("simulated", simulated.clone())
            .line("exponent 1 + p/2 = 1.5", order(expected))
            .dashed("exponent 1 + p = 2", order(2.0))
            .dashed("4/3, printed in Corollary 5.3", order(4.0 / 3.0)),
    );
    let far = geometric(1e2, 1e12, 11);
    book.figure(
        "The two 95% bounds, far above the simulated risk.",
        Chart::new(Axis::log("examples"), Axis::log("excess risk"))
            .joined("simulated", simulated)
            .line("bound from entropy", excess_curve(convex, &class, &far)?)
            .dashed("plain Rademacher bound", excess_curve(convex, &Hypotheses::VcHull(1), &far)?),
    );
    Ok(())
}
