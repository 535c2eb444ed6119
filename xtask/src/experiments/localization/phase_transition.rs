use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_concentration::{Delta, Range, Side};
use rademacher_localization::Bernstein;
use rademacher_localization::constructions::{Rearrangements, Union};
use rademacher_localization::population::KnownLaw;

use super::profiles::LEVEL;
use crate::reproduce::summary::{Frequency, log_slope, mean};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "phase-transition",
    title: "Sample means become trustworthy at one sharp level",
    source: "Philips (2005), Theorem 5.5",
    claim: "Cut a line into n/2 cells, and take the indicators of all unions of cells. Where ξ(r) is well above λr, some \
            member with the mean r almost surely deviates by λr. Where it is well below, almost surely none does. The \
            supremum concentrates around ξ(r), so the change from one phase to the other sharpens as n grows.",
    seed: 55,
    run,
};

/// The largest |Pf − Pₙf|/r on each sample, at the levels r = 1/`steps`, 2/`steps`, …
fn deviations(book: &Notebook, n: u64, steps: u64, runs: usize) -> Result<Vec<(f64, Vec<f64>)>> {
    let part =
        |step| Rearrangements::new(&[(1.0, n / 2 * step / steps), (0.0, n / 2 * (steps - step) / steps)]);
    let class = Union::new((1..steps).map(part).collect::<Result<_, _>>()?)?;
    let samples = book.replicate(n, runs, |seed| Ok(class.profile(n.try_into()?, 1.try_into()?, seed)?))?;
    let at = |r: f64| (r, samples.iter().map(|sample| sample.xi_abs(r).value / r).collect());
    Ok(class.parts().iter().map(|part| at(part.mean())).collect())
}

fn run(book: &mut Notebook) -> Result<()> {
    let (alpha, lambda) = (book.parameter("alpha", 0.5), book.parameter("lambda", 0.5));
    let (delta, sizes) = (book.parameter("delta", 0.05), book.parameter("rows", [80, 800, 8_000]));
    let (steps, runs) = (book.size("levels", 20, 40), book.size("runs", 24, 600));
    let mut chances = Chart::new(Axis::linear(LEVEL), Axis::linear("chance of a deviation of λr"));
    let (mut spreads, mut last) = (Vec::new(), Vec::new());
    for n in sizes {
        last = deviations(book, n, steps, runs)?;
        let share = |values: &[f64]| mean(values.iter().map(|&value| f64::from(value >= lambda)));
        chances = chances.joined(format!("n = {n}"), last.iter().map(|(r, values)| (*r, share(values))));
        let half = &last[last.len() / 2].1;
        let centre = mean(half.iter().copied());
        spreads.push((n as f64, mean(half.iter().map(|value| (value - centre).powi(2))).sqrt()));
    }
    let slope = log_slope(&spreads);
    book.check(
        "The spread of the supremum at r = 1/2 falls like 1/√n: the log-log slope is within 0.12 of −1/2.",
        format!("{slope:.3}"),
        (slope + 0.5).abs() < 0.12,
    );
    let n = sizes[2];
    let theorems =
        KnownLaw::new(n.try_into()?, Range::UNIT, Bernstein::non_negative(Range::UNIT)?, Delta::new(delta)?);
    let (mut ratios, mut above, mut below, mut failed) =
        (Vec::new(), Vec::new(), Vec::new(), vec![false; runs]);
    for (r, values) in last {
        let ratio = mean(values.iter().copied());
        ratios.push((r, ratio));
        if let Some(bound) = theorems.phase(r, ratio * r, alpha, lambda)? {
            if bound.side() == Side::Lower { &mut above } else { &mut below }.push((r, ratio));
            failed.iter_mut().zip(values).for_each(|(failed, value)| *failed |= !bound.covers(value * r));
        }
    }
    let failures = Frequency::of(failed)?;
    book.check(
        format!("With {n} examples both parts of the theorem apply, and they fail on at most a share δ of the samples."),
        format!("part 1 at {} levels, part 2 at {}; failures {failures}", above.len(), below.len()),
        !above.is_empty() && !below.is_empty() && !failures.exceeds(delta),
    );
    book.figure(
        format!("The chance that some member of the level r deviates by λr, for λ = {lambda}."),
        chances,
    );
    book.figure(
        format!("Where Theorem 5.5 applies, with {n} examples, α = {alpha} and its constants 22 and 12."),
        Chart::new(Axis::linear(LEVEL), Axis::linear("ξ(r)/r"))
            .line("ξ(r)/r", ratios)
            .dashed("λ", [(0.0, lambda), (1.0, lambda)])
            .points("part 1: some member deviates", above)
            .points("part 2: none does", below),
    );
    Ok(())
}
