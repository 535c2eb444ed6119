use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_localization::constructions::Union;

use super::profiles::{graph, marked, near, uniform_points};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "gap",
    title: "The gap between r* and s*",
    source: "Philips (2005), Theorem 5.12, Corollary 5.13 and Figure 5.12",
    claim: "One fixed class holds, for every k, functions of mean 1/k that are −1 on any k points, and functions of mean \
            1/4 that are 0 on them. Its fixed point r* is 1/4 at every sample size, so a bound by r* never improves. Yet \
            the peak s* is at 1/n, and no empirical minimiser has a true mean above 2/n.",
    seed: 512,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let n = book.parameter("rows for Figure 5.12", 100);
    let replicates = book.size("replicates", 100, 4_000).try_into()?;
    let profile = Union::gap(3 * n)?.profile(n.try_into()?, replicates, book.seed)?;
    let heights = [0.25, 0.5, 1.0, 2.0].map(|share| {
        let r = (share * n as f64).recip();
        profile.xi(r).value - r
    });
    book.check(
        "ξ′(1/k) − 1/k is min(1, k/n), to 3%, at k = n/4, n/2, n and 2n.",
        format!("{heights:.3?}"),
        heights.iter().zip([0.25, 0.5, 1.0, 1.0]).all(|(&height, target)| near(height, target, 0.03)),
    );
    book.finding(format!(
        "Claim 1 of Theorem 5.12 prints ξ′(1/k) − 1/k = 1 for k ≤ n. That holds for k ≥ n: at k = n/2 it is {:.3}. So the \
         peak is reached again at every 1/k below 1/n, and Theorem 5.10 gives no lower bound for this class.",
        heights[1]
    ));
    book.figure(
        format!("Figure 5.12. ξ′ for the gap example with {n} examples. It has a tooth at every level 1/k."),
        marked(graph(&profile, Axis::log, 0.4 / n as f64, 0.4), &profile),
    );

    let sizes = book.size("rows", vec![25_u64, 50, 100, 200], vec![25, 50, 100, 200, 400, 800, 1_600]);
    let runs = book.size("runs", 16, 64);
    let [mut fixed, mut peaks, mut worst] = [const { Vec::new() }; 3];
    for n in sizes {
        let class = Union::gap(n)?;
        let profile = class.profile(n.try_into()?, (runs as u64).try_into()?, book.seed + n)?;
        let means =
            book.replicate(n, runs, |seed| Ok(class.largest_minimizer_mean(&uniform_points(n, seed)?)?))?;
        fixed.push((n as f64, profile.fixed_point_abs()));
        peaks.push((n as f64, profile.peak().level));
        worst.push((n as f64, means.into_iter().fold(0.0, f64::max)));
    }
    let (last, most) = (fixed.len() - 1, worst.iter().map(|(n, mean)| n * mean).fold(0.0, f64::max));
    book.check(
        "r* = 1/4 and s* = 1/n at every size.",
        format!("r*/s* = {:.0} with {} examples", fixed[last].1 / peaks[last].1, fixed[last].0),
        fixed.iter().all(|at| near(at.1, 0.25, 1e-9))
            && peaks.iter().all(|(n, peak)| near(n * peak, 1.0, 1e-9)),
    );
    book.check("No minimiser has a true mean of 2/n.", format!("at most {most:.2}/n"), most < 2.0);
    book.figure(
        format!("The fixed point, the peak, and the largest true mean of a minimiser over {runs} samples."),
        Chart::new(Axis::log("examples"), Axis::log("true mean"))
            .joined("r*, the fixed point", fixed)
            .dashed("2/n, Corollary 5.13", peaks.iter().map(|&(n, _)| (n, 2.0 / n)))
            .line("s*, the peak", peaks)
            .points("worst minimiser", worst),
    );
    Ok(())
}
