use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_concentration::{Delta, Estimate, binomial};
use rademacher_localization::certificate::{Direction, Request, certify};

use super::rivals::simulate;
use crate::reproduce::summary::{Frequency, mean};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "winners-curse",
    title: "The winner's curse",
    source: "The problem behind Philips (2005), section 2.3",
    claim: "Every candidate here has the same true score, 70%. The best observed score still climbs with their number, \
            because picking the best picks the luckiest. The certificate's lower bound allows for that and stays below \
            the truth.",
    seed: 1,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let (rows, truth, delta) =
        (book.parameter("rows", 500), book.parameter("true score", 0.7), book.parameter("delta", 0.05));
    let runs = book.size("runs", 100, 2_000);
    let request = Request::new(Direction::Scores, Delta::new(delta)?);
    let (mut observed, mut exact, mut bounds) = (Vec::new(), Vec::new(), Vec::new());
    let (mut worst_error, mut failures) = (0.0_f64, Vec::new());
    for candidates in [1, 3, 10, 30, 100, 300, 1_000] {
        let found = book.replicate(candidates as u64, runs, |seed| {
            Ok(certify(&simulate(rows, candidates, seed, |_, own, _| f64::from(own < truth))?, &request)?)
        })?;
        let best =
            Estimate::mean_of(&found.iter().map(|found| found.observed[found.winner]).collect::<Vec<_>>())?;
        // The mean of a maximum is the sum over k of the chance that some count exceeds k.
        let mut expected = 0.0;
        for count in 0..rows as u64 {
            expected -=
                libm::expm1(candidates as f64 * binomial::ln_cdf(rows as u64, count, truth)?) / rows as f64;
        }
        worst_error = worst_error.max((best.value - expected).abs() / best.standard_error.unwrap_or(0.0));
        observed.push((candidates as f64, best.value));
        exact.push((candidates as f64, expected));
        bounds.push((candidates as f64, mean(found.iter().map(|found| found.bound.value()))));
        failures.push(Frequency::of(found.iter().map(|found| !found.bound.covers(truth)))?);
    }
    let excess = observed[observed.len() - 1].1 - truth;
    book.check(
        "The best observed score follows the exact law of a maximum of binomials.",
        format!(
            "within {worst_error:.1} standard errors; {:.1} points too high at 1,000 candidates",
            100.0 * excess
        ),
        worst_error < 4.0,
    );
    let worst = failures.iter().map(|failure| failure.share).fold(0.0, f64::max);
    book.check(
        "The 95% lower bound fails at most 5% of the time, up to sampling error.",
        format!("at worst {worst:.3} over {runs} runs"),
        !failures.iter().any(|failure| failure.exceeds(delta)),
    );
    let chart = Chart::new(Axis::log("candidates"), Axis::linear("score"))
        .line("best observed score, exact mean", exact)
        .points("best observed score, simulated", observed)
        .joined("certified lower bound, mean", bounds)
        .dashed("true score", [(1.0, truth), (1_000.0, truth)]);
    book.figure("Equal candidates scored on 500 examples.", chart);
    Ok(())
}
