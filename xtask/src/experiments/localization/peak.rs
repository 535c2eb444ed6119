use anyhow::Result;
use rademacher_charts::Axis;
use rademacher_concentration::{Delta, Range};
use rademacher_localization::Bernstein;
use rademacher_localization::constructions::Union;
use rademacher_localization::population::KnownLaw;

use super::profiles::{graph, marked, near, peaks, uniform_points};
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "peak",
    title: "The minimiser lies at the peak of ξ′(r) − r",
    source: "Philips (2005), Theorem 5.10, Lemma 5.11, and Figures 5.10 and 5.11",
    claim: "The least sample mean at the level r is close to r − ξ′(r). So the empirical minimiser has a true mean near \
            s*, where ξ′(r) − r peaks, and that can be far below the fixed point. Take one class of mean 1/n that can be \
            −1 on any n points, and one of mean 1/4 that can be 0 on them. The second holds the fixed point at 1/4, but \
            the first supplies every minimiser.",
    seed: 510,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let (n, epsilon) = (book.parameter("rows for Figure 5.10", 20), book.parameter("epsilon", 0.4));
    let profile =
        Union::gap(n)?.profile(n.try_into()?, book.size("replicates", 500, 20_000).try_into()?, book.seed)?;
    let (band, lift) = (profile.near_peak(epsilon)?, profile.peak().height - epsilon);
    book.check(
        "The levels within ε of the peak start at (1 − ε)/n, and end below half the fixed point.",
        format!("{:.4} to {:.4}, against {:.2}", band.lower, band.upper, profile.fixed_point()),
        near(band.lower, (1.0 - epsilon) / n as f64, 1e-9) && band.upper < profile.fixed_point() / 2.0,
    );
    book.figure(
        format!("Figure 5.10. The gap example cut off at k = n = {n}, and the levels within ε = {epsilon} of its peak."),
        marked(graph(&profile, Axis::linear, 1e-6, 0.3), &profile)
            .dashed("r + peak height − ε", [0.0, 0.3].map(|r| (r, r + lift)))
            .points("r(ε,−) and r(ε,+)", [band.lower, band.upper].map(|r| (r, r + lift))),
    );

    let profile = peaks(n, &[n])?.profile(n.try_into()?, 8.try_into()?, book.seed)?;
    let slopes = [0.5 / n as f64, 0.2, 0.26].map(|r| profile.xi(r).value / r);
    book.check(
        "For the two classes ξ′(r)/r is n + 1 up to 1/n, then 1 up to 1/4, then 0.",
        format!("{slopes:.3?} with n = {n}"),
        near(slopes[0], n as f64 + 1.0, 1e-9) && near(slopes[1], 1.0, 1e-9) && slopes[2] == 0.0,
    );
    book.figure(
        format!("Figure 5.11. ξ′ for the star hull of the two classes, with {n} examples."),
        marked(graph(&profile, Axis::linear, 1e-6, 0.3), &profile),
    );

    let (n, delta) = (book.parameter("rows", 10_000), Delta::new(book.parameter("delta", 0.05))?);
    let class = peaks(n, &[n])?;
    let profile = class.profile(n.try_into()?, 2.try_into()?, book.seed)?;
    let theorems = KnownLaw::new(n.try_into()?, Range::SIGNED_UNIT, Bernstein::new(1.0, 1.0)?, delta);
    let (xi, peak) = (|r| profile.xi(r).value, profile.peak().level);
    let [lower, truth, upper, coarse] = [
        theorems.peak_lower(xi, peak, 1.05, peak / 100.0, profile.xi_up_to(peak / 100.0).value)?.value(),
        class.largest_minimizer_mean(&uniform_points(n, book.seed)?)?,
        theorems.peak_upper(xi, peak, 1.05)?.value(),
        theorems.minimizer_mean(profile.fixed_point())?.value(),
    ]
    .map(|mean| mean * n as f64);
    book.check(
        format!("With {n} examples Theorem 5.10 brackets the minimiser's mean within a factor of 1.5."),
        format!("{truth:.2}/n lies from {lower:.2}/n to {upper:.2}/n; Theorem 5.7 gives {coarse:.0}/n"),
        (lower..=upper).contains(&truth) && upper < 1.5 * lower,
    );
    Ok(())
}
