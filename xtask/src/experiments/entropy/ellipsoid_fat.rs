use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_classes::Points;
use rademacher_complexity::ellipsoid::{Decay, fat_dimension, shattering_scale};

use crate::reproduce::summary::{curve, geometric, log_slope};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "ellipsoid-fat",
    title: "Thin ellipsoids shatter few points",
    source: "Mendelson (2002), Lemma 6.1, Corollary 6.3 and Theorem 6.4",
    claim: "Linear functions of norm 1 on a ball shatter ε^−2 points at the scale ε. If the inputs lie in an ellipsoid \
            whose axes fall like j^−p, they shatter only of order ε^(−2/(1 + 2p)), and with exponential axes only of \
            order ln(1/ε). The bound is nearly exact: the tips of the longest axes are shattered at almost the scale \
            that it allows.",
    seed: 64,
    run,
};

/// The largest scale at which the tips of the first `count` axes j^−`p` are shattered.
fn tips(p: f64, count: usize) -> Result<f64> {
    let mut values = vec![0.0; count * count];
    for axis in 0..count {
        values[axis * count + axis] = libm::pow(axis as f64 + 1.0, -p);
    }
    Ok(shattering_scale(&Points::new(count, values)?)?)
}

fn run(book: &mut Notebook) -> Result<()> {
    let most = book.size("most points", 10, 16);
    let bound =
        |axes: &Decay, scales: Vec<f64>| curve(&scales, |scale| Ok(fat_dimension(axes, scale)? as f64));
    let plane = || Chart::new(Axis::log("scale ε"), Axis::log("points shattered"));
    let (mut wide, mut close) = (plane(), plane());
    for (p, name) in [(0.0, "ball"), (0.5, "axes 1/√j"), (1.0, "axes 1/j"), (2.0, "axes 1/j²")] {
        let axes = Decay::power(1.0, p)?;
        let (slope, expected) = (log_slope(&bound(&axes, geometric(1e-6, 1e-4, 4))?), -2.0 / (1.0 + 2.0 * p));
        let shattered =
            (1..=most).map(|count| Ok((tips(p, count)?, count as f64))).collect::<Result<Vec<_>>>()?;
        let allowed = bound(&axes, shattered.iter().map(|at| at.0 * (1.0 - 1e-9)).collect())?;
        let spare: Vec<f64> =
            allowed.iter().zip(&shattered).map(|(allowed, found)| allowed.1 - found.1).collect();
        book.check(
            format!("For p = {p} the log-log slope is {expected:.2}, to 0.02, and the bound allows 0 to 2 points beyond the tips."),
            format!("{slope:.3}; at most {} more", spare.iter().copied().fold(0.0, f64::max)),
            (slope - expected).abs() < 0.02 && spare.iter().all(|spare| (0.0..=2.0).contains(spare)),
        );
        wide = wide.line(name, bound(&axes, geometric(1e-4, 0.1, 30))?);
        if p > 0.0 {
            close = close
                .line(format!("bound, {name}"), bound(&axes, geometric(shattered[most - 1].0, 1.0, 300))?)
                .points(format!("tips, {name}"), shattered);
        }
    }
    let axes = Decay::exponential(1.0, 0.5, 1.0)?;
    let gain = fat_dimension(&axes, 1e-16)? - fat_dimension(&axes, 1e-8)?;
    let expected = 2.0 * libm::log(1e8);
    book.check(
        format!("With the axes exp(−j/2), dividing ε by 10⁸ adds 2 ln 10⁸ = {expected:.1} points, to 2."),
        format!("{gain} points"),
        (gain as f64 - expected).abs() < 2.0,
    );
    book.figure(
        "The bound on the fat-shattering dimension, for five shapes of the inputs.",
        wide.line("axes exp(−j/2)", bound(&axes, geometric(1e-4, 0.1, 200))?),
    );
    book.figure(
        "The bound, against sets that are shown to be shattered by testing every pattern of signs.",
        close,
    );
    Ok(())
}
