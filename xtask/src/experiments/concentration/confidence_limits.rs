use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_concentration::{Delta, Inequality, Range, binomial, kl};

use crate::reproduce::summary::geometric;
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "confidence-limits",
    title: "Upper limits for a rate whose variance is unknown",
    source: "Philips (2005), Definition 2.1 and Theorem 3.3; Maurer and Pontil (2009)",
    claim: "A limit that may fail 5% of the time and fails far less often is wider than it has to be. For \
            an error rate of 5%, the width and the chance of failure of four limits are summed exactly over \
            every count. The empirical Bernstein bound learns the variance from the sample, and pays for \
            that in a term of order 1/n.",
    seed: 13,
    run,
};

const NAMES: [&str; 4] = ["Hoeffding", "empirical Bernstein", "Hoeffding, kl form", "Clopper–Pearson"];

fn limits(rows: u64, errors: u64, delta: Delta) -> Result<[f64; 4]> {
    let (n, rate) = (rows.try_into()?, errors as f64 / rows as f64);
    let variance = rate * (1.0 - rate) * rows as f64 / (rows - 1) as f64;
    Ok([
        rate + Inequality::hoeffding(Range::UNIT).radius(n, delta).value(),
        rate + Inequality::empirical_bernstein(variance, Range::UNIT)?.radius(n, delta).value(),
        kl::mean_upper(n, rate, delta)?.value(),
        binomial::clopper_pearson_upper(n, errors, delta)?.value(),
    ])
}

fn run(book: &mut Notebook) -> Result<()> {
    let (truth, delta) = (book.parameter("error rate", 0.05), Delta::new(book.parameter("delta", 0.05))?);
    let sizes = geometric(20.0, 20_000.0, book.size("sample sizes", 10, 25));
    let [mut widths, mut failures]: [[Vec<(f64, f64)>; 4]; 2] = Default::default();
    for rows in sizes.iter().map(|size| size.round() as u64) {
        let (mut width, mut failure) = ([0.0; 4], [0.0; 4]);
        for errors in 0..=rows {
            let mass = libm::exp(binomial::ln_pmf(rows, errors, truth)?);
            if mass > 1e-30 {
                for (method, limit) in limits(rows, errors, delta)?.into_iter().enumerate() {
                    width[method] += mass * (limit - truth);
                    failure[method] += mass * f64::from(limit < truth);
                }
            }
        }
        for method in 0..4 {
            widths[method].push((rows as f64, width[method]));
            failures[method].push((rows as f64, failure[method]));
        }
    }
    let worst = failures.each_ref().map(|curve| curve.iter().fold(0.0_f64, |most, point| most.max(point.1)));
    book.check(
        "No limit fails more than 5% of the time, and that of Clopper and Pearson uses nearly all of it.",
        format!("at worst {:.1e}, {:.1e}, {:.4} and {:.4}", worst[0], worst[1], worst[2], worst[3]),
        worst.iter().all(|&chance| chance <= delta.get()) && worst[3] > 0.9 * delta.get(),
    );
    let last = widths.each_ref().map(|curve| curve[curve.len() - 1].1);
    book.check(
        "On 20,000 rows each limit is narrower than the one before, and knowing the variance gains 40% or \
         more.",
        format!("widths {last:.4?}"),
        last.is_sorted_by(|wide, narrow| wide > narrow) && last[1] < 0.6 * last[0],
    );
    if let Some(((rows, _), _)) = widths[0].iter().zip(&widths[1]).rfind(|(plain, other)| plain.1 < other.1) {
        book.finding(format!(
            "The empirical Bernstein bound loses to Hoeffding's up to about {rows} rows here."
        ));
    }
    let draw = |y: Axis, curves: [Vec<(f64, f64)>; 4]| {
        let chart = Chart::new(Axis::log("sample size n"), y);
        NAMES.into_iter().zip(curves).fold(chart, |chart, (name, curve)| chart.joined(name, curve))
    };
    book.figure(
        "The mean distance from the true rate up to each limit.",
        draw(Axis::log("mean width"), widths),
    );
    let chart = draw(Axis::log("probability of failure").between(1e-10, 0.1), failures);
    book.figure(
        "The exact chance that each limit is below the true rate. On small samples it is 0, and is not \
         drawn.",
        chart.dashed("allowed", [(20.0, delta.get()), (20_000.0, delta.get())]),
    );
    Ok(())
}
