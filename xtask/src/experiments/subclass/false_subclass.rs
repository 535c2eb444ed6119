use std::f64::consts::E;

use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_classes::combinatorial::Intervals;
use rademacher_classes::simulate::Population;
use rademacher_classes::{Class, Points, Stream, ln_sauer_sum};
use rademacher_concentration::binomial;
use rademacher_subclass::simulate::symmetric_extension;
use rademacher_subclass::{thesis, variance};

use crate::reproduce::summary::{curve, even, mean};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "false-subclass",
    title: "Random-subclass statements that fail as printed",
    source: "Philips (2005), sections 4.3.2 and 4.3.3 and inequality (4.31)",
    claim: "The chapter's main theorems hold, but four of the statements around them do not. Each meets a \
            counterexample here: one indicator and its multiples, one fair coin, all functions on n/2 \
            points, and a scheme that keeps the first two rows.",
    seed: 37,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    ratio(book)?;

    let printed = 2.0 * libm::exp(-0.25 - 1.0);
    let corrected = thesis::data_dependent_tail(1.try_into()?, &|_| 0.0, 0.5)?;
    book.check(
        "One toss of a fair coin is always 1/2 from its mean, which the printed form of Gat's bound forbids.",
        format!("probability 1, printed bound {printed:.3}, corrected {corrected:.3}"),
        printed < 1.0 && corrected >= 1.0,
    );
    book.finding("Gat's bound in section 4.3.2 is false as printed: −nt² − 2t must be −nt² + 2t.");

    let runs = book.size("runs", 200, 10_000);
    let deviations = curve(&[8.0, 16.0, 32.0, 64.0, 128.0, 256.0], |n| {
        let population = Population::uniform(Points::line(even(0.0, 1.0, n as usize / 2))?);
        let everything = Intervals::new(n as usize / 4)?;
        let class = everything.project(population.support())?;
        Ok(mean(book.replicate(n as u64, runs, |seed| {
            let counts = population.draw_counts((n as u64).try_into()?, &mut Stream::new(seed, 0));
            Ok(population.deviation(&*class, &counts)?.middle())
        })?))
    })?;
    let limit = 2.0 / (E * E);
    book.check(
        "All 0/1 functions on n/2 points are o(2ⁿ) in number, yet their deviation tends to 2/e² = 0.271, \
         not to 0.",
        format!("{:.3} on 256 rows", deviations[5].1),
        (deviations[5].1 - limit).abs() < 0.01,
    );
    book.finding("Section 4.3.2 says that d(n) = o(2ⁿ) ensures learning. The condition is ln d(n) = o(n).");
    let chart =
        Chart::new(Axis::log("sample size n"), Axis::linear("mean uniform deviation").between(0.0, 0.3))
            .joined("simulated", deviations)
            .dashed("limit, 2/e²", [(8.0, limit), (256.0, limit)]);
    book.figure("All 0/1 functions on n/2 equally likely points.", chart);

    // Only the first two rows matter, so their choices stand for all those of 100 rows.
    let pair = |sample: &[u32]| vec![(sample[0].min(sample[1]), sample[0].max(sample[1]))];
    let size = symmetric_extension(&Vec::from_iter(0..200), 2, pair)?.len() as f64;
    let (printed, corrected) = ((E * 50.0) * (E * 50.0), libm::exp(ln_sauer_sum(200, 2)));
    book.check(
        "Keeping 2 of 100 rows has a symmetric extension larger than the printed (en/K)^K.",
        format!("{size} members, printed bound {printed:.0}, corrected {corrected:.0}"),
        printed < size && size <= corrected,
    );
    book.finding("The count in section 4.3.3 is false as printed: the rows are chosen from 2n, not from n.");
    Ok(())
}

/// Inequality (4.31) at t = 0.05, for the multiples a f of an indicator f of mean 2t, with a ≤ 1.
fn ratio(book: &mut Notebook) -> Result<()> {
    let (t, chance, sizes) = (0.05, 0.1, even(100.0, 1_500.0, 15));
    let at_most =
        |n: f64, rate: f64| Ok(libm::exp(binomial::ln_cdf(n as u64, (n * rate + 1e-9) as u64, chance)?));
    let left = curve(&sizes, |n| at_most(n, t))?;
    // A mean square of at most t allows a² up to t/chance.
    let reach = t / (t / chance).sqrt();
    let printed = curve(&sizes, |n| {
        let above = binomial::ln_sf(n as u64, (n * (chance + reach)).ceil() as u64, chance)?;
        Ok(2.0 * (at_most(n, chance - reach)? + libm::exp(above)))
    })?;
    let bound =
        curve(&sizes, |n| Ok(variance::ratio_tail((n as u64).try_into()?, t, 1.0, (chance / n).sqrt())?))?;
    book.check(
        "The left side of (4.31) exceeds the printed right side, and stays below our bound from the \
         corrected one.",
        format!(
            "on 1,000 rows: left {:.1e}, printed right {:.1e}, ours {:.1e}",
            left[9].1, printed[9].1, bound[9].1
        ),
        left[9].1 > 100.0 * printed[9].1 && left.iter().zip(&bound).all(|(left, bound)| left.1 <= bound.1),
    );
    book.finding("Inequality (4.31) is false as printed: the radius Bt must be 2Bt.");
    book.finding(
        "Our bound from the corrected (4.31) is loose on one function: it knows only a variance and an \
         average.",
    );
    let chart = Chart::new(Axis::linear("sample size n"), Axis::log("probability"))
        .points("left side, exact", left)
        .line("printed right side, exact", printed)
        .line("corrected, by Talagrand", bound);
    book.figure("Inequality (4.31) for the multiples of an indicator of mean 0.1, at t = 0.05.", chart);
    Ok(())
}
