//! Learn a noisy threshold, and compare the training error with the truth.

use rademacher_classes::combinatorial::{Describe, Erm, Thresholds};
use rademacher_classes::compose::{Loss, LossClass};
use rademacher_classes::real::{HullSolver, Monotone};
use rademacher_classes::simulate::NoisyThreshold;
use rademacher_classes::{Class, Learner, Range, Sample, Stream};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let population = NoisyThreshold::new(0.3, 0.1)?.on_grid(10_000.try_into()?)?;
    let mistakes = LossClass::zero_one(Thresholds)?;
    let everywhere = mistakes.project(population.support())?;
    println!("least risk in the class: {:.4}", population.least_mean(&*everywhere)?.upper);

    for n in [100, 1_000, 10_000, 100_000] {
        let rows = population.draw_rows(n.try_into()?, &mut Stream::new(1, n))?;
        let sample = population.support().select(&rows)?;
        let learned = Erm(Thresholds).fit(&sample)?;
        println!(
            "n = {n:>6}: training error {:.4}, risk {:.4}, largest gap in the class {:.4}; {}",
            Loss::ZERO_ONE.mean(&learned, &sample)?,
            population.risk(&learned, Loss::ZERO_ONE)?,
            population.deviation(&*everywhere, &population.counts(&rows)?)?.upper,
            learned.describe(&["dose"]),
        );
    }

    // With no threshold in mind, least squares over the monotone functions finds the same step.
    let sample =
        population.support().select(&population.draw_rows(1_000.try_into()?, &mut Stream::new(2, 0))?)?;
    let rising = Monotone::new(Range::UNIT);
    let fit =
        HullSolver::new(2.0, 1e-9)?.on_projection(&*rising.project(sample.points())?, sample.labels())?;
    println!("monotone regression: square loss {:.4}, beside the noise's 0.09", fit.loss);
    Ok(())
}
