use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_complexity::entropy::Entropy;
use rademacher_localization::sample_complexity::{Hypotheses, Problem};

use super::problems::{excess_curve, exponent, farthest};
use crate::reproduce::summary::{curve, even, geometric, quotient};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "sample-exponent",
    title: "The sample size is of order ε^−(1 + p/2)",
    source: "Mendelson (2002), Theorems 4.1 and 4.2",
    claim: "A class has the entropy u^−p with p < 2. To reach an excess risk ε, a uniform bound needs of order ε^−2 \
            examples, and earlier results for convex classes need ε^−(1 + p). The paper's exponent 1 + p/2 is below both. \
            We read the exponent off our explicit 95% bounds, between 10¹⁴ and 10¹⁸ examples.",
    seed: 42,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let powers = even(0.25, 1.75, book.size("entropy laws", 4, 7));
    let class = |p| anyhow::Ok(Hypotheses::Entropy(Entropy::polynomial(1.0, p)?));
    let exponents =
        |problem| curve(&powers, |p| Ok(exponent(&excess_curve(problem, &class(p)?, &[1e14, 1e18])?)));
    let [proper, convex, agnostic] =
        [Problem::proper(2.0, 1.0)?, Problem::improper(2.0, 1.0)?, Problem::agnostic(2.0, 1.0)?];
    let cases = [
        ("no noise", proper),
        ("a convex class", convex),
        ("a convex class and q = 4", Problem::improper(4.0, 1.0)?),
    ];
    for (name, problem) in cases {
        let off = farthest(&exponents(problem)?, |p| 1.0 + p / 2.0);
        book.check(
            format!("With {name}, the exponent is 1 + p/2, to 0.05."),
            format!("off by at most {off:.3}"),
            off < 0.05,
        );
    }
    let uniform = exponents(agnostic)?;
    let off = farthest(&uniform, |_| 2.0);
    book.check("With no variance bound it is 2, to 0.05.", format!("off by at most {off:.3}"), off < 0.05);
    book.figure(
        "The exponent s of the sample size ε^−s, for the square loss.",
        Chart::new(Axis::linear("exponent p of the entropy"), Axis::linear("exponent of the sample size"))
            .line("1 + p/2", [(0.0, 1.0), (2.0, 2.0)])
            .dashed("1 + p", [(0.0, 1.0), (2.0, 3.0)])
            .dashed("2", [(0.0, 2.0), (2.0, 2.0)])
            .points("our bound for convex classes", exponents(convex)?)
            .points("our uniform bound", uniform),
    );

    let sizes = geometric(1e3, 1e10, book.size("sample sizes", 8, 29));
    let bound = |problem| excess_curve(problem, &class(1.0)?, &sizes);
    let (slow, fast) = (bound(agnostic)?, bound(convex)?);
    let gain = quotient(&slow, &fast);
    book.check(
        "For the entropy 1/u, convexity gains little at 10³ examples, and over 10 times at 10¹⁰.",
        format!("{:.2} and {:.1} times", gain[0].1, gain[sizes.len() - 1].1),
        (1.0..1.5).contains(&gain[0].1) && gain[sizes.len() - 1].1 > 10.0,
    );
    book.figure(
        "The 95% bounds on the excess square risk for the entropy 1/u.",
        Chart::new(Axis::log("examples"), Axis::log("excess risk"))
            .line("uniform bound", slow)
            .joined("convex class", fast)
            .joined("no noise", bound(proper)?),
    );
    Ok(())
}
