use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_classes::combinatorial::{Erm, Stump, Thresholds};
use rademacher_classes::compose::Loss;
use rademacher_classes::simulate::NoisyThreshold;
use rademacher_classes::{Learner, Stream};
use rademacher_concentration::Estimate;

use crate::reproduce::summary::{curve, even};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "risk-curves",
    title: "True and empirical risk across a class",
    source: "Philips (2005), Figures 2.1 and 2.2",
    claim: "The empirical risk of any one hypothesis is an unbiased guess at its true risk. But an \
            algorithm chooses its hypothesis where the sample happens to flatter it, so its training error \
            is too low (Figure 2.1) and its risk is above the best in the class (Figure 2.2). The thesis \
            sketches the curves. Here they are computed, for thresholds with a quarter of the labels \
            flipped.",
    seed: 21,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let (n, noise) = (book.parameter("rows", 60_u64).try_into()?, book.parameter("noise", 0.25));
    let law = NoisyThreshold::new(0.5, noise)?;
    let runs = book.size("runs", 1_001, 40_001);
    let found = book.replicate(0, runs, |seed| {
        let sample = law.draw(n, &mut Stream::new(seed, 0))?;
        let chosen = Erm(Thresholds).fit(&sample)?;
        let (training, fixed) =
            (Loss::ZERO_ONE.mean(&chosen, &sample)?, Loss::ZERO_ONE.mean(&law.best(), &sample)?);
        Ok((seed, chosen, law.risk(&chosen)?, training, fixed))
    })?;
    let over = |values: Vec<f64>| -> Result<(f64, f64)> {
        let estimate = Estimate::mean_of(&values)?;
        Ok((estimate.value, 4.0 * estimate.standard_error.unwrap_or(0.0)))
    };
    let (bias, error) = over(found.iter().map(|&(.., fixed)| noise - fixed).collect())?;
    book.check(
        "The empirical risk of the best threshold, which is fixed in advance, is unbiased.",
        format!("true less empirical risk {bias:.4} ± {error:.4}"),
        bias.abs() < error,
    );
    let (gap, error) = over(found.iter().map(|&(_, _, risk, training, _)| risk - training).collect())?;
    book.check(
        "That of the empirical minimizer is too low.",
        format!("true less empirical risk {gap:.4} ± {error:.4}"),
        gap > error,
    );
    let (excess, _) = over(found.iter().map(|&(_, _, risk, ..)| risk - noise).collect())?;
    book.check(
        "The minimizer never trains worse than the best threshold, so its mean excess risk is at most that \
         gap.",
        format!("mean excess risk {excess:.4}"),
        found.iter().all(|&(.., training, fixed)| training <= fixed) && 0.0 < excess && excess < gap,
    );

    let mut by_risk = found;
    by_risk.sort_by(|left, right| left.2.total_cmp(&right.2));
    let (seed, chosen, risk, training, _) = by_risk[by_risk.len() * 9 / 10];
    let (sample, grid, at) =
        (law.draw(n, &mut Stream::new(seed, 0))?, even(0.0, 1.0, 501), chosen.threshold());
    let stump = |threshold| Stump::new(1, 0, threshold, true);
    let curves = Chart::new(Axis::linear("hypothesis: the threshold"), Axis::linear("risk"))
        .line("true risk", curve(&grid, |threshold| Ok(law.risk(&stump(threshold)?)?))?)
        .line(
            "empirical risk",
            curve(&grid, |threshold| Ok(Loss::ZERO_ONE.mean(&stump(threshold)?, &sample)?))?,
        );
    book.figure(
        "Figure 2.1: the gap at the algorithm's output. The sample has 60 rows, and is at the 90th \
         percentile of excess risk.",
        curves.clone().joined("gap at the output", [(at, training), (at, risk)]),
    );
    book.figure(
        "Figure 2.2: the empirical minimizer and the true one, on the same sample.",
        curves
            .joined("excess risk of the minimizer", [(at, noise), (at, risk)])
            .points("empirical minimizer", [(at, training)])
            .points("best in the class", [(0.5, noise)])
            .dashed("least risk", [(0.0, noise), (1.0, noise)]),
    );
    Ok(())
}
