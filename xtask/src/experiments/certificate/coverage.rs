use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_concentration::Delta;

use super::rivals::{METHODS, bounds, simulate};
use crate::reproduce::summary::Frequency;
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "certificate-coverage",
    title: "How often each bound fails",
    source: "Philips (2005), Definition 2.1 and Theorem 2.28, against the certificate",
    claim: "Fifty candidates share one error rate, so the winner is pure luck: the hardest case. Each method may fail \
            20% of the time. The naive interval ignores the selection. The bootstrap trusts a normal approximation, \
            which breaks down when errors are rare.",
    seed: 3,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let (rows, candidates, delta) =
        (book.parameter("rows", 200), book.parameter("candidates", 50), book.parameter("delta", 0.2));
    let (runs, risks) = (
        book.size("runs", 60, 1_500),
        book.size("error rates", vec![0.01, 0.1, 0.5], vec![0.003, 0.01, 0.03, 0.1, 0.3, 0.5]),
    );
    let mut failures: [Vec<Frequency>; 5] = Default::default();
    for (group, &risk) in risks.iter().enumerate() {
        let found = book.replicate(group as u64, runs, |seed| {
            bounds(
                &simulate(rows, candidates, seed, |_, own, _| f64::from(own < risk))?,
                Delta::new(delta)?,
                seed,
            )
        })?;
        for (method, failures) in failures.iter_mut().enumerate() {
            failures.push(Frequency::of(found.iter().map(|(_, _, bounds)| bounds[method] < risk))?);
        }
    }
    let mut chart = Chart::new(
        Axis::log("true error rate of every candidate"),
        Axis::linear("share of runs in which it fails"),
    );
    for ((name, failures), valid) in METHODS.into_iter().zip(&failures).zip([true, false, true, true, false])
    {
        let worst = failures
            .iter()
            .fold(failures[0], |worst, &failure| if failure.share > worst.share { failure } else { worst });
        let claim =
            if valid { "keeps its promise at every error rate" } else { "fails more often than it may" };
        book.check(
            format!("The {name} method {claim}."),
            format!("at worst {worst}"),
            worst.exceeds(delta) != valid,
        );
        chart = chart.joined(name, risks.iter().zip(failures).map(|(&risk, failure)| failure.at(risk)));
    }
    let allowed = [(risks[0], delta), (risks[risks.len() - 1], delta)];
    book.figure(
        "Failure rates on 200 examples. The certificate and exact Bonferroni nearly coincide here.",
        chart.dashed("allowed", allowed),
    );
    Ok(())
}
