use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_classes::Points;
use rademacher_classes::real::{Gram, Kernel};
use rademacher_complexity::ellipsoid::{Decay, kernel_entropy};
use rademacher_localization::sample_complexity::{Hypotheses, Problem};

use super::problems::{excess_curve, exponent, farthest};
use crate::reproduce::summary::{curve, even, geometric, log_slope};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "kernel-rates",
    title: "A kernel's eigenvalues set its rate",
    source: "Mendelson (2002), Corollary 6.5, Lemma 6.6, Examples 6.7 and 6.8, and Theorem 6.9",
    claim: "If a kernel's eigenvalues fall like j^−(1 + α), least squares over its ball needs of order \
            ε^−(1 + 1/(1 + α)) examples for an excess risk ε. If they fall exponentially, it needs 1/ε up to logarithms. \
            On a line the Laplacian kernel is of the first kind, with α = 1, and the Gaussian kernel of the second. We \
            compute the bound both by the paper's route, through entropy, and straight from the eigenvalues.",
    seed: 69,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    spectra(book)?;
    let alphas = book.size("alpha", vec![0.5, 1.0, 3.0], vec![0.25, 0.5, 1.0, 2.0, 3.0, 5.0]);
    let (sizes, radius) =
        (geometric(1e4, 1e16, book.size("sample sizes", 4, 13)), book.parameter("radius", 0.5));
    let problem = Problem::improper(2.0, 1.0)?;
    let direct = |eigenvalues| excess_curve(problem, &Hypotheses::Kernel { eigenvalues, radius }, &sizes);
    let late = |curve: &[(f64, f64)]| exponent(&curve[curve.len() - 2..]);
    let mut chart = Chart::new(Axis::log("examples"), Axis::log("excess risk"));
    let (mut straight, mut chained) = (Vec::new(), Vec::new());
    for alpha in alphas {
        let eigenvalues = Decay::power(0.25, 1.0 + alpha)?;
        let entropy = Hypotheses::Entropy(kernel_entropy(&eigenvalues, 1.0)?.lipschitz(radius)?);
        let (short, long) = (direct(eigenvalues)?, excess_curve(problem, &entropy, &sizes)?);
        straight.push((alpha, late(&short)));
        chained.push((alpha, late(&long)));
        if alpha == 1.0 {
            let last = sizes.len() - 1;
            book.finding(format!(
                "The route through entropy has the right exponent, but for α = 1 its bound ends {:.0} times as large as \
                 the one straight from the eigenvalues, which needs no bound on the eigenfunctions either.",
                long[last].1 / short[last].1
            ));
            chart = chart.dashed("α = 1, through entropy", long);
        }
        if [0.5, 1.0, 3.0].contains(&alpha) {
            chart = chart.joined(format!("α = {alpha}"), short);
        }
    }
    let expected = |alpha: f64| 1.0 + (1.0 + alpha).recip();
    let off = [farthest(&straight, expected), farthest(&chained, expected)];
    book.check(
        "By both routes the exponent is 1 + 1/(1 + α), to 0.03.",
        format!("off by at most {off:.3?}"),
        off.iter().all(|&off| off < 0.03),
    );
    let smooth = direct(Decay::exponential(0.25, 1.0, 1.0)?)?;
    book.check(
        "With exponential eigenvalues the exponent is between 1 and 1.06.",
        format!("{:.3}", late(&smooth)),
        (1.0..1.06).contains(&late(&smooth)),
    );
    book.figure(
        "The 95% bound on the excess square risk over a ball, for the eigenvalues j^−(1 + α).",
        chart.joined("eigenvalues exp(−j)", smooth),
    );
    book.figure(
        "The exponent s of the sample size ε^−s, at the largest sizes.",
        Chart::new(
            Axis::linear("α, the decay of the eigenvalues"),
            Axis::linear("exponent of the sample size"),
        )
        .line("1 + 1/(1 + α)", curve(&even(0.0, 5.0, 51), |alpha| Ok(expected(alpha)))?)
        .points("straight from the eigenvalues", straight)
        .points("through entropy", chained),
    );
    Ok(())
}

fn spectra(book: &mut Notebook) -> Result<()> {
    let (n, bandwidth) = (book.size("rows", 200, 1_000), book.parameter("bandwidth", 0.2));
    let points = Points::line(even(0.0, 1.0, n))?;
    let spectrum = |kernel, count| {
        let values = Gram::new(kernel, &points)?.eigenvalues()?.into_iter().take(count);
        anyhow::Ok(values.zip(1..).map(|(value, j)| (f64::from(j), value / n as f64)).collect::<Vec<_>>())
    };
    let (rough, smooth) =
        (spectrum(Kernel::laplacian(bandwidth)?, 40)?, spectrum(Kernel::gaussian(bandwidth)?, 13)?);
    let slopes = [log_slope(&rough[15..]), log_slope(&smooth[3..8]), log_slope(&smooth[8..])];
    book.check(
        "The Laplacian spectrum has the log-log slope −2, to 0.15. The Gaussian one gets ever steeper.",
        format!("{:.2}; {:.1} and then {:.1}", slopes[0], slopes[1], slopes[2]),
        (slopes[0] + 2.0).abs() < 0.15 && slopes[2] < 2.0 * slopes[1] && slopes[1] < -4.0,
    );
    book.figure(
        format!(
            "The eigenvalues of two kernels of bandwidth {bandwidth}, for {n} evenly spaced inputs in [0, 1]."
        ),
        Chart::new(Axis::log("index j"), Axis::log("eigenvalue"))
            .joined("Laplacian", rough)
            .joined("Gaussian", smooth),
    );
    Ok(())
}
