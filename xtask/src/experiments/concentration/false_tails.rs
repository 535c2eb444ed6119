use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_concentration::Inequality;

use super::law::{Law, allowed, ratios, tail_chart};
use crate::reproduce::summary::{curve, geometric, quotient};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "false-tails",
    title: "Tail bounds that fail as printed",
    source: "Philips (2005), Theorems 3.5, 3.10, 3.13 and 3.17 and Corollary 3.9",
    claim: "One exact probability above a bound refutes it. Four statements of the chapter fail in this \
            way, and a fifth is true but says nothing. The printed formulas are copied here only to be \
            tested. The library has the corrected ones.",
    seed: 17,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    self_bounding(book)?;
    dependent_coordinates(book)?;
    bennett(book)?;

    let two_signs = Law::binomial(2, 0.5)?.map(|heads| (heads - 1.0).abs());
    let exact = two_signs.chance(|value| (value - two_signs.mean()).abs() >= 0.5 - 1e-9);
    let one_side = libm::exp(Inequality::rademacher_process(1.0, 1.0)?.ln_tail(2.try_into()?, 0.5)?);
    book.check(
        "Corollary 3.9 fails for the vector (1, 1): |ε₁ + ε₂| is always 1 from its mean.",
        format!("probability {exact:.3}, printed bound {one_side:.3}, corrected {:.3}", 2.0 * one_side),
        one_side < exact && exact <= 2.0 * one_side,
    );
    book.finding("Corollary 3.9 is false as printed: a bound on both sides needs a factor of 2.");
    book.finding(
        "Theorem 3.17 is false as printed: it compares a sum with a mean. For f = 1, n = 2 and t = 1 the \
         sum is always 1 from the mean and never differs from a ghost sample's, so it reads 1 ≤ 0.",
    );
    Ok(())
}

fn self_bounding(book: &mut Notebook) -> Result<()> {
    let count = Law::binomial(200, 0.1)?;
    let (mean, exact) = (count.mean(), count.above_mean());
    let printed: Vec<_> =
        exact.iter().map(|&(t, _)| (t, libm::exp(-t * t / (mean + 2.0 * t / 3.0)))).collect();
    let corrected = allowed(&Inequality::self_bounding_above(mean)?, 1, &exact)?;
    let (excess, room) = (ratios(&exact, &printed)[1], ratios(&corrected, &exact)[0]);
    book.check(
        "Theorem 3.13 fails for a binomial count, and the corrected bound holds.",
        format!("the exact tail is up to {excess:.1} times the printed bound"),
        excess > 2.0 && room >= 1.0,
    );
    book.finding("Theorem 3.13 is false as printed: E Z + 2t/3 in the upper tail must be 2 E Z + 2t/3.");
    let relative = |bound: &[(f64, f64)]| quotient(bound, &exact);
    let chart = Chart::new(Axis::linear("deviation t"), Axis::log("bound ÷ exact tail"))
        .dashed("exact", relative(&exact))
        .joined("printed", relative(&printed))
        .joined("corrected", relative(&corrected));
    book.figure("Theorem 3.13 on the heads in 200 tosses with chance 0.1. Below 1 a bound is false.", chart);
    Ok(())
}

fn dependent_coordinates(book: &mut Notebook) -> Result<()> {
    // The sum of 36 coordinates, divided by 6, has Lipschitz constant 1.
    let (copied, independent) = (Law::new([(0.0, 0.5), (36.0, 0.5)]), Law::binomial(36, 0.5)?);
    let grid: Vec<f64> = (1..=36).map(|step| f64::from(step) / 6.0).collect();
    let tail = |law: &Law| {
        let median = law.median();
        curve(&grid, |t| Ok(law.chance(|sum| (sum - median).abs() / 6.0 >= t)))
    };
    let (copied, independent) = (tail(&copied)?, tail(&independent)?);
    let bound = allowed(&Inequality::convex_lipschitz_median(1.0)?, 1, &copied)?;
    let (excess, room) = (ratios(&copied, &bound)[1], ratios(&bound, &independent)[0]);
    book.check(
        "Theorem 3.10 fails when 36 coordinates copy one coin, and holds when they are independent.",
        format!("the exact tail is up to {excess:.0} times the bound"),
        excess > 100.0 && room >= 1.0,
    );
    book.finding(
        "Theorem 3.10 is false as printed: it allows any measure on the cube, and needs independence.",
    );
    let chart = tail_chart()
        .points("exact, independent coins", independent)
        .points("exact, one coin copied", copied)
        .line("bound", bound);
    book.figure("Theorem 3.10 on the sum of 36 coordinates divided by 6, about its median.", chart);
    Ok(())
}

fn bennett(book: &mut Notebook) -> Result<()> {
    let (chance, t) = (0.01, 0.02);
    let inequality = Inequality::bennett(chance * (1.0 - chance), 1.0)?;
    let sizes: Vec<f64> = geometric(1.0, 30.0, 9).iter().map(|size| 100.0 * size.round()).collect();
    let bound = |n: f64, t: f64| Ok(libm::exp(inequality.ln_tail((n as u64).try_into()?, t)?));
    let exact = curve(&sizes, |n| {
        Ok(Law::binomial(n as u64, chance)?.chance(|heads| heads / n >= chance + t - 1e-9))
    })?;
    let (printed, corrected) = (curve(&sizes, |n| bound(n, t / n))?, curve(&sizes, |n| bound(n, t))?);
    let last = sizes.len() - 1;
    book.check(
        "Theorem 3.5 as printed tends to the trivial bound as n grows, and the corrected one follows the \
         truth.",
        format!(
            "on 3,000 rows: printed {:.5}, corrected {:.1e}, exact {:.1e}",
            printed[last].1, corrected[last].1, exact[last].1
        ),
        printed[last].1 > 0.9999 && (1.0..100.0).contains(&(corrected[last].1 / exact[last].1)),
    );
    book.finding("Theorem 3.5 (Bennett) is true but empty as printed: the argument of h has an n too many.");
    let chart = Chart::new(Axis::linear("sample size n"), Axis::log("probability"))
        .points("exact", exact)
        .line("printed", printed)
        .line("corrected", corrected);
    book.figure(
        "Theorem 3.5, on one side: the chance that an error rate of 1% is measured as 3% or more.",
        chart,
    );
    Ok(())
}
