use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_concentration::{Delta, Range, binomial};
use rademacher_localization::Bernstein;
use rademacher_localization::population::KnownLaw;

use super::profiles::{LEVEL, half_lines, near};
use crate::reproduce::summary::{curve, even, log_slope, mean, quotient};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "fixed-points",
    title: "The fixed points r* and r′*",
    source: "Philips (2005), Theorem 5.7 and Figure 5.7",
    claim: "r* is the level at which ξ falls below the line r/4, and r′* is that level for the one-sided ξ′. Either \
            bounds the true mean of an empirical minimiser, unless a term for the confidence is larger. For half-lines \
            both are of order 1/n, where a uniform bound gives only 1/√n. Here the truth is known too: it is the exact \
            limit for an event that was never seen.",
    seed: 57,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let sizes = book.size("rows", vec![100_u64, 300, 1_000], vec![100, 300, 1_000, 3_000, 10_000]);
    let (replicates, delta) =
        (book.size("replicates", 500, 4_000), Delta::new(book.parameter("delta", 0.05))?);
    let [mut two_sided, mut one_sided, mut bounds, mut truths] = [const { Vec::new() }; 4];
    for n in sizes {
        let profile = half_lines(n, replicates, book.seed + n)?;
        let (r, r_prime) = (profile.fixed_point_abs(), profile.fixed_point());
        let theorems =
            KnownLaw::new(n.try_into()?, Range::UNIT, Bernstein::non_negative(Range::UNIT)?, delta);
        two_sided.push((n as f64, r));
        one_sided.push((n as f64, r_prime));
        bounds.push((n as f64, theorems.minimizer_mean(r_prime)?.value()));
        truths.push((n as f64, binomial::clopper_pearson_upper(n.try_into()?, 0, delta)?.value()));
        if n == 1_000 {
            book.check(
                "With 1,000 examples r′* is 0.009 and r* is 0.024, to 20%.",
                format!("{r_prime:.4} and {r:.4}"),
                near(r_prime, 0.009, 0.2) && near(r, 0.024, 0.2),
            );
            let grid = even(0.0, 0.04, 201);
            book.figure(
                "Figure 5.7. ξ and ξ′ for half-lines with 1,000 examples, and where they cross the line r/4.",
                Chart::new(Axis::linear(LEVEL), Axis::linear("expected supremum of the deviation"))
                    .line("ξ(r), both sides", curve(&grid, |r| Ok(profile.xi_abs(r).value))?)
                    .line("ξ′(r), one side", curve(&grid, |r| Ok(profile.xi(r).value))?)
                    .dashed("r/4", [(0.0, 0.0), (0.04, 0.01)])
                    .points("r*", [(r, r / 4.0)])
                    .points("r′*", [(r_prime, r_prime / 4.0)]),
            );
        }
    }
    let slopes = [log_slope(&two_sided), log_slope(&one_sided)];
    book.check(
        "Both fixed points fall like 1/n: the log-log slopes are within 0.15 of −1.",
        format!("{slopes:.2?}"),
        slopes.iter().all(|&slope| near(slope, -1.0, 0.15)),
    );
    let ratio = mean(quotient(&bounds, &truths).into_iter().map(|(_, ratio)| ratio));
    book.check(
        "Theorem 5.7 is about 9 times the truth, which is its constant.",
        format!("{ratio:.2} times"),
        near(ratio, 9.0, 0.02),
    );
    book.finding(format!(
        "On a class this small the confidence term 9 ln(1/δ)/n of Theorem 5.7 is above both fixed points, and the bound \
         is {ratio:.0} times the exact binomial limit."
    ));
    book.figure(
        "The fixed points against the sample size, with the 95% bound that follows and the true 95% quantile.",
        Chart::new(Axis::log("examples"), Axis::log("true mean"))
            .joined("r*", two_sided)
            .joined("r′*", one_sided)
            .dashed("Theorem 5.7", bounds)
            .line("worst minimiser, exact", truths),
    );
    Ok(())
}
