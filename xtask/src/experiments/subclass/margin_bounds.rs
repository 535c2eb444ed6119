use std::f64::consts::SQRT_2;

use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_classes::{Stream, ln_sauer_sum};
use rademacher_concentration::Delta;
use rademacher_subclass::count::ErrorBound;
use rademacher_subclass::margin::MarginBound;

use crate::reproduce::summary::mean;
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "margin-bounds",
    title: "A margin bound ignores the dimension",
    source: "Philips (2005), section 4.3.4, with Theorems 2.28 and A.2",
    claim: "Two normal clouds overlap slightly along one axis. More and more axes of noise are added, of \
            the same total size, and the points are scaled to length 1. The classifier is the direction \
            between the two sample means, and its true risk is a normal tail. The VC bound grows with the \
            dimension until it is worse than guessing. The margin bound does not move.",
    seed: 35,
    run,
};

/// The mean and the spread of the first feature times the label, and the total spread of the others.
const SIGNAL: f64 = 0.6;
const SPREAD: f64 = 0.3;
const NOISE: f64 = 0.4;

fn normalize(vector: &mut [f64]) {
    let length = vector.iter().map(|value| value * value).sum::<f64>().sqrt();
    vector.iter_mut().for_each(|value| *value /= length);
}

/// The true risk of one fit, and its margins. Each point is drawn already multiplied by its label.
fn trial(rows: usize, features: usize, seed: u64) -> (f64, Vec<f64>) {
    let (mut stream, each) = (Stream::new(seed, 0), NOISE / ((features - 1) as f64).sqrt());
    let (mut points, mut direction) = (vec![0.0; rows * features], vec![0.0; features]);
    for point in points.chunks_exact_mut(features) {
        point[0] = SIGNAL + SPREAD * stream.normal();
        point[1..].fill_with(|| each * stream.normal());
        normalize(point);
        direction.iter_mut().zip(point).for_each(|(sum, value)| *sum += *value);
    }
    normalize(&mut direction);
    let along = direction[0];
    let spread = libm::hypot(SPREAD * along, each * (1.0 - along * along).max(0.0).sqrt());
    let margin = |point: &[f64]| point.iter().zip(&direction).map(|(value, weight)| value * weight).sum();
    (libm::erfc(SIGNAL * along / spread / SQRT_2) / 2.0, points.chunks_exact(features).map(margin).collect())
}

fn run(book: &mut Notebook) -> Result<()> {
    let (rows, runs) = (book.size("rows", 2_000, 4_000), book.size("runs", 2, 40));
    let (n, delta) = ((rows as u64).try_into()?, Delta::new(book.parameter("delta", 0.05))?);
    let sizes =
        book.size("dimensions", vec![2, 8, 32, 128, 1_024], (1..=11).map(|power| 1 << power).collect());
    let by_margin = MarginBound::kernel(n, 1.0 + 1e-9, delta)?;
    let (mut curves, mut failures): ([Vec<(f64, f64)>; 4], _) = (Default::default(), 0);
    for &features in &sizes {
        let by_count = ErrorBound::new(n, &|points| ln_sauer_sum(points, features as u64), delta)?;
        let found = book.replicate(features as u64, runs, |seed| {
            let (risk, margins) = trial(rows, features, seed);
            let errors = margins.iter().filter(|&&margin| margin <= 0.0).count() as u64;
            Ok([
                risk,
                by_margin.risk(&margins)?.value(),
                by_count.risk(errors)?.value(),
                errors as f64 / rows as f64,
            ])
        })?;
        failures += found.iter().filter(|found| found[1].min(found[2]) < found[0]).count();
        for (which, curve) in curves.iter_mut().enumerate() {
            curve.push((features as f64, mean(found.iter().map(|found| found[which]))));
        }
    }
    let [truth, margin, count, training] = curves;
    let (last, trials) = (sizes.len() - 1, runs * sizes.len());
    book.check(
        "The bounds fail at most 5% of the time.",
        format!("{failures} failures in {trials} runs"),
        failures as f64 <= delta.get() * trials as f64,
    );
    book.check(
        "Over all the dimensions the margin bound changes by under 15%, and the VC bound grows tenfold and \
         passes it.",
        format!(
            "{:.3} to {:.3}, against {:.3} to {:.3}",
            margin[0].1, margin[last].1, count[0].1, count[last].1
        ),
        margin.iter().all(|point| (point.1 / margin[0].1 - 1.0).abs() < 0.15)
            && count[last].1 > (10.0 * count[0].1).max(2.0 * margin[last].1),
    );
    if let Some(at) = (0..=last).rfind(|&at| count[at].1 < margin[at].1) {
        book.finding(format!(
            "The margin bound loses to the plain VC bound up to {} dimensions, and is {:.0} times the true \
             risk.",
            sizes[at],
            margin[last].1 / truth[last].1
        ));
    }
    let chart = Chart::new(Axis::log("dimension"), Axis::log("risk"))
        .joined("true risk", truth)
        .joined("margin bound", margin)
        .line("VC bound", count)
        .dashed("training error", training);
    book.figure(
        format!("A linear classifier on {rows} rows. Means over the runs, at 95% confidence."),
        chart,
    );
    Ok(())
}
