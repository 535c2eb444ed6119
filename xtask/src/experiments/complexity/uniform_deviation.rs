use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_classes::combinatorial::Thresholds;
use rademacher_classes::simulate::Population;
use rademacher_classes::{Class, Points, Range, Stream};
use rademacher_complexity::{averages, links, uniform};
use rademacher_concentration::{Delta, Inequality, search};
use rademacher_subclass::count::DeviationBound;
use rademacher_subclass::fixed;

use crate::reproduce::summary::{even, log_slope, quantile, quotient};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "uniform-deviation",
    title: "The true uniform deviation and the bounds on it",
    source: "Philips (2005), Theorems 2.22, 2.25, 2.28 and 2.30 and Corollaries 2.23, 2.24 and 2.26",
    claim: "How far can the true mean of some threshold lie above its sample mean? The truth is the \
            one-sided Kolmogorov–Smirnov statistic, which falls as 1/√n. The Rademacher bounds have that \
            rate exactly. One cover, or a count of patterns, costs a further √(ln n). All are at 95% \
            confidence.",
    seed: 22,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let (cells, runs) = (book.size("cells", 500, 5_000), book.size("runs", 600, 5_000));
    let (delta, draws) =
        (Delta::new(book.parameter("delta", 0.05))?, book.size("draws", 200_u64, 1_000).try_into()?);
    let sizes = book.size(
        "rows",
        vec![100, 1_000, 10_000, 100_000],
        (2..=6).map(|power| 10_u64.pow(power)).collect(),
    );
    let population = Population::uniform(Points::line(even(0.0, 1.0, cells))?);
    let class = Thresholds.project(population.support())?;
    let ln_cover = |scale| links::haussler(1, 1.0, scale).unwrap_or(f64::INFINITY);
    let (mut curves, mut thesis, mut limit): ([Vec<(f64, f64)>; 6], _, _) =
        (Default::default(), Vec::new(), 0.0);
    for &rows in &sizes {
        let n = rows.try_into()?;
        let deviations = book.replicate(rows, runs, |seed| {
            Ok(population.deviation(&*class, &population.draw_counts(n, &mut Stream::new(seed, 0)))?.middle())
        })?;
        let sample = population.draw(n, &mut Stream::new(book.seed, rows + 1))?;
        let measured = averages::rademacher(&*Thresholds.project(&sample)?, draws, book.seed)?;
        let expected = averages::expected_rademacher(&*class, &population, n, draws, book.seed)?;
        let values = [
            quantile(deviations, 1.0 - delta.get()),
            uniform::from_expected(n, Range::UNIT, expected.value, delta)?.value(),
            uniform::from_average(&measured, delta)?.value(),
            uniform::from_vc_dimension(n, 1, delta)?.value(),
            uniform::from_l1_cover(ln_cover, n, Range::UNIT, delta)?.value(),
            DeviationBound::new(n, Range::UNIT, &fixed::growth(&Thresholds)?, delta)?.deviation().value(),
        ];
        curves.iter_mut().zip(values).for_each(|(curve, value)| curve.push((rows as f64, value)));
        let printed =
            |t: f64| t * t * rows as f64 >= 128.0 * (ln_cover(t / 8.0) + libm::log(8.0 / delta.get()));
        thesis.push((rows as f64, search::bisect(8.0, 1e-9, printed)));
        limit = Inequality::hoeffding(Range::UNIT).radius(n, delta).value();
    }
    let last = sizes.len() - 1;
    let truth = curves[0].clone();
    book.check(
        "The true 95% quantile is within 10% of Smirnov's limit, which is Hoeffding's radius for a single \
         function.",
        format!("{:.3} times it", truth[last].1 / limit),
        (truth[last].1 / limit - 1.0).abs() < 0.1,
    );
    let relative = |curve: &[(f64, f64)]| quotient(curve, &truth);
    let factors = curves.each_ref().map(|curve| relative(curve)[last].1);
    book.check(
        "Every bound is above the truth at every n. On the largest sample the Rademacher bounds are within \
         factors of 2.7 and 3.7 of it, then comes the VC bound, then the cover.",
        format!("factors {:.1?}", &factors[1..5]),
        curves[1..].iter().all(|curve| relative(curve).iter().all(|point| point.1 > 1.0))
            && factors[1] < 2.7
            && factors[2] < 3.7
            && factors[..5].is_sorted(),
    );
    let slopes = curves.each_ref().map(|curve| log_slope(curve));
    book.check(
        "The truth and the Rademacher bounds have slope −1/2, and the cover is slower.",
        format!("slopes {:.3?} and {:.3}", &slopes[..3], slopes[4]),
        slopes[..3].iter().all(|slope| (slope + 0.5).abs() < 0.025)
            && slopes[4] > slopes[1].max(slopes[2]) + 0.01,
    );
    book.finding(format!(
        "With the thesis's constants, Corollary 2.24 is {:.0} times the truth on {} rows.",
        relative(&thesis)[last].1,
        sizes[last]
    ));
    if let Some(at) = (0..=last).rfind(|&at| curves[5][at].1 < curves[2][at].1) {
        book.finding(format!(
            "On {} rows the bound from the measured Rademacher average, {:.4}, still loses to a plain count \
             of patterns with a ghost sample, {:.4}.",
            sizes[at], curves[2][at].1, curves[5][at].1
        ));
    }
    let chart = Chart::new(Axis::log("sample size n"), Axis::log("uniform deviation"))
        .joined("true 95% quantile", truth.clone())
        .line("Rademacher, measured", curves[2].clone())
        .line("VC dimension", curves[3].clone())
        .dashed("one cover", curves[4].clone())
        .dashed("one cover, thesis's constants", thesis);
    book.figure("Thresholds on uniform inputs. A bound above 1 says nothing.", chart);
    let chart =
        Chart::new(Axis::log("sample size n"), Axis::linear("bound ÷ true quantile").between(1.0, 6.0))
            .joined("Rademacher, expected", relative(&curves[1]))
            .joined("Rademacher, measured", relative(&curves[2]))
            .joined("VC dimension", relative(&curves[3]))
            .joined("one cover", relative(&curves[4]))
            .joined("count of patterns", relative(&curves[5]));
    book.figure("The same bounds as multiples of the truth. A rising line has a logarithm too many.", chart);
    Ok(())
}
