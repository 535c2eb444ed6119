use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_classes::compose::LossClass;
use rademacher_classes::{Class, Labelled, Points, Stream};
use rademacher_complexity::{averages, uniform};
use rademacher_concentration::Delta;
use rademacher_localization::rstar;
use rademacher_subclass::fixed;

use super::discs::Discs;
use crate::reproduce::summary::log_slope;
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "new-class",
    title: "A new class, through the whole stack",
    source: "Philips (2005), Theorems 2.28, 4.5 and 5.9",
    claim: "Points in a square are labelled by a disc, so some disc makes no error on the sample. The class of \
            discs supplies one supremum and its VC dimension, and gets three bounds on that disc's risk.",
    seed: 60,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let (delta, draws) =
        (Delta::new(book.parameter("delta", 0.05))?, book.size("draws", 16, 200).try_into()?);
    let [mut global, mut counted, mut local] = [Vec::new(), Vec::new(), Vec::new()];
    for n in book.size("rows", vec![1_000, 8_000], vec![1_000, 3_000, 10_000, 30_000]) {
        let mut stream = Stream::new(book.seed, n);
        let points = Points::new(2, (0..2 * n).map(|_| stream.uniform()).collect())?;
        let labels = points.iter().map(|x| f64::from(x[0] * x[0] + x[1] * x[1] < 0.5)).collect();
        let (class, sample) = (LossClass::zero_one(Discs)?, Labelled::new(points, labels)?);
        let (losses, seed) = (class.project(&sample)?, stream.bits());

        let average = averages::rademacher(&*losses, draws, seed)?;
        global.push((n as f64, uniform::from_average(&average, delta)?.value()));
        counted.push((n as f64, fixed::error_bound(&Discs, n.try_into()?, delta)?.risk(0)?.value()));
        local.push((n as f64, rstar(&*losses, delta, draws, seed)?.bound(0.0)?.value()));
    }
    let mut chart = Chart::new(Axis::log("examples"), Axis::log("bound on the risk"));
    let methods = [("Rademacher", global, -0.5), ("random-subclass", counted, -1.0), ("RSTAR", local, -1.0)];
    for (name, points, rate) in methods {
        let slope = log_slope(&points);
        let claim = format!("The {name} bound falls like n^{rate}.");
        book.check(claim, format!("slope {slope:.2}"), (slope - rate).abs() < 0.2);
        chart = chart.joined(name, points);
    }
    book.figure("Three bounds for a class that the libraries do not ship.", chart);
    Ok(())
}
