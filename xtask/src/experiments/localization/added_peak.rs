use anyhow::Result;
use rademacher_charts::{Axis, Chart};

use super::profiles::{LEVEL, graph, levels, marked, near, peaks};
use crate::reproduce::summary::curve;
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "added-peak",
    title: "A second peak never catches up with the first",
    source: "Philips (2005), appendix B.2, and Figures B.1 and B.2",
    claim: "Add to the class of Figure 5.11 the functions of mean 1/k that are −1 on any k cells, for one k below n. They \
            raise a second peak at 1/k. The gap example would fail if that peak were as high as the one at 1/n. But k \
            cells rarely hold all n points, so its height is only about k/n.",
    seed: 82,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let (n, replicates) = (book.parameter("rows", 100), book.size("replicates", 1_000, 100_000).try_into()?);
    let steps = book.parameter("k", [26, n - 1]);
    let profile =
        |k| Ok::<_, anyhow::Error>(peaks(n, &[n, k])?.profile(n.try_into()?, replicates, book.seed)?);
    let profiles = [profile(steps[0])?, profile(steps[1])?];
    let heights = [0, 1].map(|case| {
        let r = (steps[case] as f64).recip();
        profiles[case].xi(r).value - r
    });
    book.check(
        "The second peak has the height 1/4 at k = 26, to 4%, and 0.992 at k = 99, to 0.1%.",
        format!("{heights:.4?}"),
        near(heights[0], 0.25, 0.04) && near(heights[1], 0.992, 0.001),
    );
    let tops = profiles.each_ref().map(|profile| profile.peak().level);
    book.check(
        "In both cases s* stays at 1/n.",
        format!("{tops:.4?}"),
        tops.iter().all(|top| near(top * n as f64, 1.0, 1e-9)),
    );
    let [low, high] = &profiles;
    book.figure(
        format!("Figure B.1. A second peak of height 1/4, from k = {}, with {n} examples.", steps[0]),
        marked(graph(low, Axis::linear, 1e-6, 0.3), low),
    );
    book.figure(
        format!("Figure B.2. The thesis imagines a second peak of height 1, which no k below n reaches. This is the closest \
             case, k = {}, seen close up.", steps[1]),
        Chart::new(Axis::linear(LEVEL), Axis::linear("ξ′(r) − r").between(0.97, 1.005))
            .line("ξ′(r) − r", curve(&levels(high, 0.0097, 0.0102), |r| Ok(high.xi(r).value - r))?)
            .points("peak at 1/n", [(tops[1], high.peak().height)])
            .points("peak at 1/k", [((steps[1] as f64).recip(), heights[1])]),
    );
    Ok(())
}
