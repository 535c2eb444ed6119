use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_classes::combinatorial::{Erm, Thresholds};
use rademacher_classes::compose::{Loss, LossClass};
use rademacher_classes::simulate::NoisyThreshold;
use rademacher_classes::{Class, Learner, Stream};
use rademacher_complexity::{averages, uniform};
use rademacher_concentration::Delta;
use rademacher_localization::sample_complexity::{Hypotheses, Problem};
use rademacher_localization::{excess, rstar};

use crate::reproduce::summary::{log_slope, mean, quotient};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "local-rates",
    title: "Local bounds fall like 1/n, global ones like 1/√n",
    source: "Philips (2005), Theorems 2.28 and 5.9, and section 5.4",
    claim: "A threshold is learned from uniform inputs. A global bound pays for the variance of every threshold, and \
            falls like 1/√n. A local one pays only for those near the best, which hardly differ from it, and falls like \
            1/n as the truth does. With clean labels we bound the risk. With 10% of them flipped we bound the excess \
            over the best threshold. Localizing has larger constants, so it needs enough data to win.",
    seed: 59,
    run,
};

/// The global bound, the local bound, the bound by counting, and the truth, on one sample.
fn trial(n: u64, noise: f64, delta: Delta, seed: u64) -> Result<[f64; 4]> {
    let (law, class) = (NoisyThreshold::new(0.5, noise)?, LossClass::zero_one(Thresholds)?);
    let (n, draws) = (n.try_into()?, 200.try_into()?);
    let sample = law.draw(n, &mut Stream::new(seed, 0))?;
    let (fitted, losses, signs) = (Erm(Thresholds).fit(&sample)?, class.project(&sample)?, seed ^ 1);
    let [global, local, counted] = if noise == 0.0 {
        [
            uniform::from_average(&averages::rademacher(&*losses, draws, signs)?, delta)?,
            rstar(&*losses, delta, draws, signs)?.bound(0.0)?,
            uniform::consistent_risk(n, 1, delta),
        ]
    } else {
        [
            Problem::agnostic(1.0, 1.0)?.excess(&Hypotheses::Vc(1), n, delta)?,
            excess::of_member(&*losses, &Loss::ZERO_ONE.of(&fitted, &sample)?, delta, draws, signs)?,
            excess::zero_one(&Thresholds, &sample, &fitted, delta)?,
        ]
    };
    Ok([global.value(), local.value(), counted.value(), law.risk(&fitted)? - noise])
}

fn run(book: &mut Notebook) -> Result<()> {
    let sizes =
        book.size("rows", vec![1_000, 5_000, 25_000], vec![1_000, 3_000, 10_000, 30_000, 100_000, 300_000]);
    let (runs, delta) = (book.size("runs", 2, 16), Delta::new(book.parameter("delta", 0.05))?);
    let cases = [
        (0.0, "risk", ["global Rademacher bound", "RSTAR", "classical VC bound, no errors", "truth"]),
        (
            0.1,
            "excess risk",
            ["global VC bound", "local, for any loss", "exact tails, for the 0/1 loss", "truth"],
        ),
    ];
    for (noise, quantity, names) in cases {
        let mut curves = [const { Vec::new() }; 4];
        for &n in &sizes {
            let found = book.replicate(n, runs, |seed| trial(n, noise, delta, seed))?;
            for (index, curve) in curves.iter_mut().enumerate() {
                curve.push((n as f64, mean(found.iter().map(|values| values[index]))));
            }
        }
        let [global, local, counted, truth] = &curves;
        let slopes = [log_slope(global), log_slope(local)];
        book.check(
            format!("For the {quantity}, the global log-log slope is within 0.05 of −1/2, and the local one below −0.75."),
            format!("{slopes:.2?}"),
            (slopes[0] + 0.5).abs() < 0.05 && (-1.1..-0.75).contains(&slopes[1]),
        );
        let (gain, last) = (quotient(global, local), sizes.len() - 1);
        book.check(
            format!("At the largest size the local bound on the {quantity} beats the global one. All are above the truth."),
            format!("{:.1} times smaller", gain[last].1),
            gain[last].1 > 1.5 && curves[..3].iter().all(|bound| quotient(bound, truth).iter().all(|at| at.1 > 1.0)),
        );
        book.finding(format!(
            "With {} examples the local bound on the {quantity} is {:.2} times the global one. With {} it is still {:.1} \
             times a bound that only counts patterns ({}).",
            sizes[0],
            gain[0].1.recip(),
            sizes[last],
            local[last].1 / counted[last].1,
            names[2]
        ));
        let chart = Chart::new(Axis::log("examples"), Axis::log(quantity));
        book.figure(
            format!(
                "The {quantity} and its 95% bounds, with {:.0}% label noise. Means of {runs} samples.",
                100.0 * noise
            ),
            names.into_iter().zip(curves).fold(chart, |chart, (name, curve)| chart.joined(name, curve)),
        );
    }
    Ok(())
}
