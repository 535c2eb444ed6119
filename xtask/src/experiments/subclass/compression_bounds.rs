use std::f64::consts::PI;

use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_classes::real::{Kernel, Svm};
use rademacher_classes::{Labelled, Points, Predictor, Stream, ln_sauer_sum};
use rademacher_concentration::Delta;
use rademacher_subclass::compression::{self, CompressionBound};
use rademacher_subclass::count::ErrorBound;
use rademacher_subclass::luckiness;

use crate::reproduce::summary::{log_slope, mean, quantile, quotient};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "compression-bounds",
    title: "Few support vectors, small risk",
    source: "Philips (2005), section 4.3.3, inequality (4.16) and Theorem 4.12",
    claim: "A hard-margin SVM can be rebuilt from its k support vectors, so the other rows act as a test \
            set. Its risk falls as k/n. The additive bound (4.16) has only the square root of that rate, \
            the exact binomial form loses a logarithm, and the bound for stable schemes loses only a \
            constant. Inputs are normal in 5 dimensions, so the true risk is the angle to the true \
            separator, divided by π.",
    seed: 33,
    run,
};

const FEATURES: usize = 5;

/// The true risk, the rows kept and the training errors of one fit.
fn trial(rows: u64, delta: Delta, seed: u64) -> Result<(f64, u64, u64)> {
    let mut stream = Stream::new(seed, 0);
    let points = Points::new(FEATURES, (0..FEATURES * rows as usize).map(|_| stream.normal()).collect())?;
    let labels = points.feature(0).map(|first| f64::from(first > 0.0)).collect();
    let fit =
        compression::certify(&Svm::new(Kernel::polynomial(1, 0.0)?), &Labelled::new(points, labels)?, delta)?;
    let weight = |axis| {
        fit.certified
            .predictor
            .score()
            .predict(&std::array::from_fn::<_, FEATURES, _>(|j| f64::from(j == axis)))
    };
    let angle = libm::atan2((1..FEATURES).map(weight).fold(0.0, libm::hypot), weight(0));
    let errors = (fit.certified.training_loss * rows as f64).round() as u64;
    Ok((angle / PI, fit.kept.rows.len() as u64, errors))
}

fn run(book: &mut Notebook) -> Result<()> {
    let (runs, delta) = (book.size("runs", 60, 1_000), Delta::new(book.parameter("delta", 0.05))?);
    let sizes = book.size("rows", vec![100, 300, 1_000, 3_000], vec![100, 300, 1_000, 3_000, 10_000, 30_000]);
    let (mut curves, mut failures, mut shares): ([Vec<(f64, f64)>; 6], _, _) =
        (Default::default(), 0, Vec::new());
    for &rows in &sizes {
        let (n, found) = (rows.try_into()?, book.replicate(rows, runs, |seed| trial(rows, delta, seed))?);
        let fixed = ErrorBound::new(n, &|points| ln_sauer_sum(points, FEATURES as u64), delta)?;
        let mut bounds = Vec::new();
        for &(risk, kept, errors) in &found {
            let plain = CompressionBound::new(n, kept, 0.0, delta)?;
            let each = [
                CompressionBound::stable(n, kept, delta)?.risk(errors)?.value(),
                plain.risk(errors)?.value(),
                luckiness::sparsity_risk(n, kept, errors, delta)?.value(),
                plain.additive_risk(errors as f64)?.value(),
                fixed.risk(errors)?.value(),
            ];
            failures += usize::from(each.iter().any(|&bound| bound < risk));
            bounds.push(each);
        }
        curves[0].push((rows as f64, quantile(found.iter().map(|found| found.0), 1.0 - delta.get())));
        for (which, curve) in curves[1..].iter_mut().enumerate() {
            curve.push((rows as f64, mean(bounds.iter().map(|each| each[which]))));
        }
        shares.push(
            mean(found.iter().map(|found| found.0)) * rows as f64
                / mean(found.iter().map(|found| found.1 as f64)),
        );
    }
    book.check(
        "The mean risk is below k/n, as leaving one out predicts, and above a third of it.",
        format!("{shares:.2?} times k/n"),
        shares.iter().all(|share| (1.0 / 3.0..1.0).contains(share)),
    );
    let (last, slopes) = (sizes.len() - 1, curves.each_ref().map(|curve| log_slope(curve)));
    let factor = curves[1][last].1 / curves[0][last].1;
    book.check(
        "The bounds fail at most 5% of the time, and the stable one is within a factor of 7 of the true \
         quantile.",
        format!("{failures} failures in {} runs; {factor:.1} times it", runs * sizes.len()),
        failures as f64 <= delta.get() * (runs * sizes.len()) as f64 && factor < 7.0,
    );
    book.check(
        "The truth and the stable bound have slope −1, the plain bound is slower, and (4.16) is slower than \
         −1/2.",
        format!("slopes {:.2}, {:.2}, {:.2} and {:.2}", slopes[0], slopes[1], slopes[2], slopes[4]),
        slopes[..2].iter().all(|slope| (slope + 1.0).abs() < 0.12)
            && slopes[2] > slopes[1]
            && slopes[4] > -0.5,
    );
    let [plain, lucky, fixed] = [2, 3, 5].map(|which| curves[which][last].1);
    if lucky > plain {
        book.finding(format!(
            "Sparsity as algorithmic luckiness loses to the simpler compression bound, by a factor of {:.2}.",
            lucky / plain
        ));
    }
    if fixed < plain {
        book.finding(format!(
            "With as many support vectors as dimensions, plain compression gains nothing on the bound for \
             the fixed class of all separators: it is {:.2} times as large.",
            plain / fixed
        ));
    }
    book.finding(format!(
        "The stable bound needs the exact SVM. Our solver is approximate, so the library certifies its \
         output with the plain bound, which is {:.1} times as large on {} rows.",
        plain / curves[1][last].1,
        sizes[last]
    ));
    let [truth, stable, plain, lucky, additive, fixed] = curves;
    let relative = |bound: &[(f64, f64)]| quotient(bound, &truth);
    let factors = Chart::new(Axis::log("sample size n"), Axis::linear("bound ÷ true quantile"))
        .joined("fixed class, VC dimension 5", relative(&fixed))
        .joined("stable compression", relative(&stable))
        .joined("plain compression", relative(&plain))
        .joined("sparsity as luckiness", relative(&lucky));
    let chart = Chart::new(Axis::log("sample size n"), Axis::log("risk"))
        .joined("true risk, 95% quantile", truth)
        .line("stable compression", stable)
        .line("plain compression", plain)
        .dashed("additive form (4.16)", additive);
    book.figure(
        "The linear SVM on separable data. Each bound is a mean over the runs, at 95% confidence.",
        chart,
    );
    book.figure("The bounds as multiples of the truth. Only the stable one has no logarithm of n.", factors);
    Ok(())
}
