use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_classes::Stream;
use rademacher_concentration::{Delta, Estimate, binomial};
use rademacher_subclass::count::ErrorBound;

use crate::reproduce::summary::{Frequency, quantile};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "data-dependent-class",
    title: "A class chosen from the data is not a fixed class",
    source: "Philips (2005), section 4.1, Definitions 4.2 and 4.4 and Theorem 4.5",
    claim: "Look at a uniform sample, then form the class whose only member errs on the longest stretch \
            with no sample point. It has one member and no training error, so a bound for fixed classes \
            promises a risk near 3/n. The true risk is near (ln n)/n. The random-subclass bound counts \
            every stretch that a reordering of the sample and a ghost sample could have produced, and \
            holds.",
    seed: 31,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let (runs, delta) = (book.size("runs", 300, 20_000), Delta::new(book.parameter("delta", 0.05))?);
    let sizes = book.parameter("rows", [10_u64, 30, 100, 300, 1_000, 3_000]);
    let stretches = |points: u64| binomial::ln_choose(points + 2, 2);
    let (mut truth, mut as_fixed, mut as_random) = (Vec::new(), Vec::new(), Vec::new());
    let (mut failures, mut worst_error) = (Vec::new(), 0.0_f64);
    for rows in sizes {
        let risks = book.replicate(rows, runs, |seed| {
            let mut stream = Stream::new(seed, 0);
            let mut points: Vec<f64> = (0..rows).map(|_| stream.uniform()).chain([0.0, 1.0]).collect();
            points.sort_unstable_by(f64::total_cmp);
            Ok(points.array_windows().map(|[low, high]| high - low).fold(0.0, f64::max))
        })?;
        let (n, x) = (rows.try_into()?, rows as f64);
        let bounds =
            [binomial::clopper_pearson_upper(n, 0, delta)?, ErrorBound::new(n, &stretches, delta)?.risk(0)?];
        let fails = |which: usize| Frequency::of(risks.iter().map(|&risk| !bounds[which].covers(risk)));
        failures.push((x, fails(0)?, fails(1)?));
        let (found, harmonic) =
            (Estimate::mean_of(&risks)?, (1..=rows + 1).map(|k| 1.0 / k as f64).sum::<f64>());
        worst_error =
            worst_error.max((found.value - harmonic / (x + 1.0)).abs() / found.standard_error.unwrap_or(0.0));
        truth.push((x, quantile(risks, 1.0 - delta.get())));
        as_fixed.push((x, bounds[0].value()));
        as_random.push((x, bounds[1].value()));
    }
    book.check(
        "The mean risk follows the exact law of the longest spacing, (1 + 1/2 + … + 1/(n + 1))/(n + 1).",
        format!("within {worst_error:.1} standard errors"),
        worst_error < 4.0,
    );
    let last = sizes.len() - 1;
    book.check(
        "Treated as fixed, the 95% bound fails too often at every n, and in the end almost always.",
        format!("{} on 10 rows, {} on 3,000", failures[0].1, failures[last].1),
        failures.iter().all(|(_, fixed, _)| fixed.exceeds(delta.get())) && failures[last].1.share > 0.99,
    );
    let factor = as_random[last].1 / truth[last].1;
    book.check(
        "The random-subclass bound keeps its promise, and is within a factor of 2.5 of the true quantile.",
        format!("{factor:.2} times it on 3,000 rows"),
        failures.iter().all(|(_, _, random)| !random.exceeds(delta.get())) && factor < 2.5,
    );
    let chart = Chart::new(Axis::log("sample size n"), Axis::log("risk"))
        .joined("true risk, 95% quantile", truth)
        .line("bound as a fixed class (invalid)", as_fixed)
        .line("bound as a random subclass", as_random);
    book.figure("The function that errs on the longest unseen stretch.", chart);
    let chart = Chart::new(Axis::log("sample size n"), Axis::linear("share of runs in which it fails"))
        .dashed("allowed", [sizes[0], sizes[last]].map(|rows| (rows as f64, delta.get())))
        .joined("bound as a fixed class (invalid)", failures.iter().map(|&(x, fixed, _)| fixed.at(x)))
        .joined("bound as a random subclass", failures.iter().map(|&(x, _, random)| random.at(x)));
    book.figure("How often each bound fails, with 99.9% intervals.", chart);
    Ok(())
}
