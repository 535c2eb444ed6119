use std::collections::BTreeSet;

use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_classes::combinatorial::{Erm, Intervals};
use rademacher_classes::compose::Loss;
use rademacher_classes::simulate::Population;
use rademacher_classes::{Learner, Points, Stream};
use rademacher_concentration::Delta;
use rademacher_subclass::{fixed, luckiness};

use crate::reproduce::summary::{even, mean};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "luckiness-bounds",
    title: "A lucky sample makes a large class small",
    source: "Philips (2005), section 4.3.4 and Theorem 4.8",
    claim: "Unions of 100 intervals have VC dimension 200. If the inputs take only a few values, the class \
            shatters only a few points of the sample, and a luckiness bound may use that smaller dimension \
            though nobody knew it beforehand. Luckiness is a bet: on a sample that is not lucky, the plain \
            bound would have been better.",
    seed: 34,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let (rows, intervals) = (book.parameter("rows", 5_000_u64), book.parameter("intervals", 100));
    let (noise, delta) = (book.parameter("noise", 0.05), Delta::new(book.parameter("delta", 0.05))?);
    let (runs, n, class) = (book.size("runs", 8, 400), rows.try_into()?, Intervals::new(intervals)?);
    let plain = fixed::error_bound(&class, n, delta)?;
    let (mut curves, mut failures): ([Vec<(f64, f64)>; 4], _) = (Default::default(), 0);
    let sizes = book.parameter("distinct inputs", [2, 5, 10, 20, 50, 100, 200, 500, 2_000]);
    for values in sizes {
        let chance = |point: &[f64]| if point[0] > 0.5 { 1.0 - noise } else { noise };
        let population = Population::classification(&Points::line(even(0.0, 1.0, values))?, chance)?;
        let found = book.replicate(values as u64, runs, |seed| {
            let sample = population.draw(n, &mut Stream::new(seed, 0))?;
            let fit = Erm(class).fit(&sample)?;
            let training = Loss::ZERO_ONE.mean(&fit, &sample)?;
            let errors = (training * rows as f64).round() as u64;
            // k intervals shatter any 2k distinct points, and no more.
            let distinct = sample.points().feature(0).map(f64::to_bits).collect::<BTreeSet<_>>().len();
            let lucky = luckiness::empirical_vc_risk(n, distinct.min(2 * intervals) as u64, errors, delta)?;
            Ok([population.risk(&fit, Loss::ZERO_ONE)?, lucky.value(), plain.risk(errors)?.value(), training])
        })?;
        failures += found.iter().filter(|found| found[1].min(found[2]) < found[0]).count();
        for (which, curve) in curves.iter_mut().enumerate() {
            curve.push((values as f64, mean(found.iter().map(|found| found[which]))));
        }
    }
    let [truth, lucky, plain, training] = curves;
    let (last, trials) = (sizes.len() - 1, runs * sizes.len());
    book.check(
        "The bounds fail at most 5% of the time.",
        format!("{failures} failures in {trials} runs"),
        failures as f64 <= delta.get() * trials as f64,
    );
    let gain = (plain[0].1 - truth[0].1) / (lucky[0].1 - truth[0].1);
    book.check(
        "On the luckiest samples, luckiness cuts the distance to the true risk by a factor of 3 or more.",
        format!("bounds {:.3} and {:.3} on a risk of {:.3}", lucky[0].1, plain[0].1, truth[0].1),
        gain > 3.0,
    );
    book.check(
        "The class overfits only when the inputs take many values.",
        format!(
            "true less training error: {:.4} with 2, {:.4} with 2,000",
            truth[0].1 - training[0].1,
            truth[last].1 - training[last].1
        ),
        (truth[0].1 - training[0].1).abs() < 0.005 && truth[last].1 - training[last].1 > 0.015,
    );
    if let Some(at) = (0..=last).find(|&at| lucky[at].1 > plain[at].1) {
        book.finding(format!(
            "From {} distinct inputs on, the luckiness bound loses to the plain VC bound. With no luck at \
             all they are {:.2} and {:.2}, because the dimension may double on the ghost sample.",
            sizes[at], lucky[last].1, plain[last].1
        ));
    }
    let chart = Chart::new(Axis::log("distinct values of the input"), Axis::log("risk"))
        .joined("true risk", truth)
        .joined("luckiness bound", lucky)
        .line("bound for the fixed class", plain)
        .dashed("training error", training);
    book.figure(
        "The empirical minimizer on 5,000 rows with 5% of the labels flipped. Means over the runs.",
        chart,
    );
    Ok(())
}
