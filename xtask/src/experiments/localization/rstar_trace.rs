use anyhow::{Context, Result};
use rademacher_charts::{Axis, Chart};
use rademacher_classes::Class;
use rademacher_classes::combinatorial::Thresholds;
use rademacher_concentration::Delta;
use rademacher_localization::{Level, RStar, rstar};

use super::profiles::{LEVEL, half_lines, uniform_points};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "rstar-trace",
    title: "RSTAR, step by step",
    source: "Philips (2005), Theorem 5.9, and Figures 5.8 and 5.9, corrected",
    claim: "RSTAR bounds ξ from one sample, by the Rademacher average of the members whose sample mean is near r. It \
            starts from a shell that holds everything, and each round proves that a narrower one will do. A search then \
            finds r̄, the least level at which the relative deviation λ is provably at most 1/2. The class is the \
            half-lines, whose true ξ is simulated for comparison.",
    seed: 58,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let (n, delta) = (book.size("rows", 4_000, 10_000), Delta::new(book.parameter("delta", 0.05))?);
    let truth = half_lines(n, book.size("replicates", 64, 2_000), book.seed)?;
    let (points, draws) = (uniform_points(n, book.seed)?, book.parameter("draws", 200_u64).try_into()?);
    let local = rstar(&*Thresholds.project(&points)?, delta, draws, book.seed + 1)?;
    let (output, fixed_point) =
        (local.fixed_point().context("RSTAR gave no bound")?, truth.fixed_point_abs());
    // Near r = 1 only the constant is left, and it does not deviate.
    let levels = || local.levels().iter().filter(|level| level.r < 0.6);
    let ratios = || levels().map(|level| 4.0 * level.local_average / truth.xi_abs(level.r).value);
    let (least, most) = (ratios().fold(f64::INFINITY, f64::min), ratios().fold(0.0, f64::max));
    book.check(
        "The empirical bound is above ξ at every level, and within 10 times it at the best.",
        format!("from {least:.1} to {most:.0} times"),
        (1.0..10.0).contains(&least),
    );
    let crossing =
        levels().rfind(|level| 4.0 * level.local_average <= level.r / 4.0).context("no crossing")?.r;
    book.finding(format!(
        "The empirical fixed point of Figure 5.8 is {crossing:.3}, which is {:.0} times the true r* of {fixed_point:.4}. \
         RSTAR's own test needs only one side of the deviation, and passes from {output:.3} on.",
        crossing / fixed_point
    ));
    book.figure(
        format!("Figure 5.8. An empirical upper bound on ξ from {n} examples, and the fixed points of both."),
        Chart::new(Axis::log(LEVEL), Axis::log("supremum of |Pf − Pₙf|"))
            .line("bound from one sample", levels().map(|level| (level.r, 4.0 * level.local_average)))
            .line("true ξ(r)", levels().map(|level| (level.r, truth.xi_abs(level.r).value)))
            .dashed("r/4", levels().map(|level| (level.r, level.r / 4.0)))
            .points("empirical fixed point", [(crossing, crossing / 4.0)])
            .points("r*", [(fixed_point, fixed_point / 4.0)]),
    );
    let (mut low, mut high) = ((n as f64).recip(), 1.0);
    for _ in 0..=n.next_power_of_two().ilog2() {
        let r = (high - low) / 2.0;
        if r < output { low = r } else { high = r }
    }
    book.finding(format!(
        "Figure 5.9 prints the midpoint of its search as (rR − rL)/2. With that slip, and the same test, it stops \
         improving at the first failure and returns {high:.3} for {output:.3}."
    ));
    trace(book, &local, output);
    Ok(())
}

fn trace(book: &mut Notebook, local: &RStar, output: f64) {
    let visited = local.search();
    let passes = |level: &Level| level.lambda <= 0.5;
    let found = visited.iter().filter(|level| passes(level)).map(|level| level.r).fold(1.0, f64::min);
    book.check(
        "The search finds the least level that passes, in at most 12 tests.",
        format!("{found:.4} in {} tests of {} levels", visited.len(), local.levels().len()),
        found == output && visited.len() <= 12,
    );
    let steps = || visited.iter().zip(1..).map(|(level, step)| ((f64::from(step), level.r), passes(level)));
    book.figure(
        "Figure 5.9, corrected, at work. Our search lengthens its step until a test fails, and then bisects.",
        Chart::new(Axis::linear("test"), Axis::log(LEVEL))
            .line("search", steps().map(|step| step.0))
            .points("passes: λ ≤ 1/2", steps().filter(|step| step.1).map(|step| step.0))
            .points("fails", steps().filter(|step| !step.1).map(|step| step.0))
            .dashed("output", [(1.0, output), (visited.len() as f64, output)]),
    );
    let mut chart = Chart::new(Axis::linear("round"), Axis::log("top of the shell, divided by r"));
    let (mut narrows, mut rounds) = (true, 0);
    for level in local.levels().iter().skip(4).step_by(12) {
        narrows &=
            level.rounds.is_sorted_by(|wide, narrow| wide.high >= narrow.high && wide.low <= narrow.low);
        rounds = rounds.max(level.rounds.len());
        let tops =
            level.rounds.iter().zip(1..).map(|(round, count)| (f64::from(count), round.high / level.r));
        chart = chart.joined(format!("r = 1/{:.0}", level.r.recip()), tops);
    }
    book.check(
        "The shells are nested, and settle within 20 rounds.",
        format!("at most {rounds} rounds"),
        narrows && rounds <= 20,
    );
    book.figure("The shell of sample means that holds the level r, round by round.", chart);
}
