use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_classes::{Class, Points, Stream};
use rademacher_localization::constructions::{Rearrangements, Union};

use super::profiles::{near, uniform_points};
use crate::reproduce::summary::log_slope;
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "indistinguishable",
    title: "Two classes that no sample can tell apart",
    source: "Philips (2005), Theorem 5.14, Lemma 5.15 and Theorem 5.16, repaired",
    claim: "Two classes show exactly the same vectors on every sample. In the first, an empirical minimiser has the true \
            mean 1/4. In the second it has a mean below 1/(2n). A bound that sees only the values on the sample must give \
            both the same answer, so it cannot reach the true rate of the second, nor even its fixed point.",
    seed: 516,
    run,
};

fn run(book: &mut Notebook) -> Result<()> {
    let sizes =
        book.size("rows", vec![30, 100, 300, 1_000], vec![30, 100, 300, 1_000, 3_000, 10_000, 30_000]);
    let runs = book.size("runs", 24, 100);
    same_suprema(book)?;
    one_size(book)?;
    let printed = (Union::printed_pair as fn(_) -> _, "printed", "F", 0.5, 2.0);
    for (pair, name, letter, floor, ceiling) in
        [(Union::repaired_pair as _, "repaired", "A", 0.25, 0.5), printed]
    {
        let [mut minimisers, mut fixed] = [(); 2].map(|()| [Vec::new(), Vec::new()]);
        for &n in &sizes {
            let classes: Result<[Union; 2], _> = pair(n);
            for (index, class) in classes?.iter().enumerate() {
                let means = book.replicate(n, runs, |seed| {
                    Ok(class.largest_minimizer_mean(&uniform_points(n, seed)?)?)
                })?;
                let profile = class.profile(n.try_into()?, (runs as u64).try_into()?, book.seed + n)?;
                minimisers[index].push((n as f64, means.into_iter().fold(0.0, f64::max)));
                fixed[index].push((n as f64, profile.fixed_point()));
            }
        }
        let least = minimisers[0].iter().map(|at| at.1).fold(1.0, f64::min);
        let (most, slope) =
            (minimisers[1].iter().map(|(n, mean)| n * mean).fold(0.0, f64::max), log_slope(&minimisers[1]));
        book.check(
            format!("In the {name} pair the worst minimisers have means of at least {floor} and below {ceiling}/n."),
            format!("at least {least:.3}; at most {most:.2}/n, with the log-log slope {slope:.2}"),
            least >= floor && most < ceiling && near(slope, -1.0, 0.1),
        );
        let mut chart = Chart::new(Axis::log("examples"), Axis::log("true mean"));
        for ((index, minimisers), fixed) in ["₁", "₂"].into_iter().zip(minimisers).zip(fixed) {
            chart = chart
                .points(format!("worst minimiser in {letter}{index}"), minimisers)
                .dashed(format!("fixed point r′* of {letter}{index}"), fixed);
        }
        book.figure(
            format!(
                "The {name} pair: fixed points, and the largest true mean of a minimiser over {runs} samples."
            ),
            chart,
        );
    }
    printed_pair_differs(book)
}

fn same_suprema(book: &mut Notebook) -> Result<()> {
    let (n, classes) = (book.parameter("rows for the suprema", 100), Union::repaired_pair(1 << 20)?);
    let gaps = book.replicate(0, 50, |seed| {
        let (points, mut stream) = (uniform_points(n, seed)?, Stream::new(seed, 1));
        let weights: Vec<f64> = (0..n).map(|_| stream.normal()).collect();
        let cube: f64 = weights.iter().map(|weight| weight.abs()).sum();
        let gap = |class: &Union| {
            anyhow::Ok((class.project(&points)?.maximize(&weights, None).middle() - cube).abs())
        };
        Ok(gap(&classes[0])?.max(gap(&classes[1])?))
    })?;
    let same = gaps.iter().filter(|&&gap| gap < 1e-9).count();
    book.check(
        "Under random weights, both repaired classes have the supremum of the whole cube [−1, 1]ⁿ.",
        format!("on {same} of {} samples", gaps.len()),
        same == gaps.len(),
    );
    Ok(())
}

/// The pair of Theorem 5.14, which is built for one sample size.
fn one_size(book: &mut Notebook) -> Result<()> {
    let n = book.parameter("rows for Theorem 5.14", 100);
    let (points, mut stream) = (uniform_points(n, book.seed)?, Stream::new(book.seed, 1));
    let weights: Vec<f64> = (0..n).map(|_| stream.normal()).collect();
    let (mut shown, mut means) = ([vec![0.0; n as usize], vec![0.0; n as usize]], Vec::new());
    for (part, shown) in Rearrangements::fixed_size_pair(n)?.into_iter().zip(&mut shown) {
        let class = Union::new(vec![part])?;
        class.project(&points)?.maximize(&weights, Some(shown));
        means.push(class.largest_minimizer_mean(&points)?);
    }
    book.check(
        "The pair of Theorem 5.14 fits random weights with one vector, yet its means are 1/4 and 5/(4n), to 3%.",
        format!("{means:.4?} with n = {n}"),
        shown[0] == shown[1] && near(means[0], 0.25, 0.03) && near(means[1], 1.25 / n as f64, 0.03),
    );
    Ok(())
}

/// Only the parts with k = 2 take the value 1/2, and a member that shows −1 has not been scaled.
fn printed_pair_differs(book: &mut Notebook) -> Result<()> {
    let points = Points::line((0..14).map(|cell| (f64::from(cell) + 0.5) / 14.0).collect())?;
    let (mut shown, mut counts) = ([0.0; 14], Vec::new());
    for part in Rearrangements::printed_pair(2)? {
        Union::new(vec![part])?.project(&points)?.maximize(&[1.0; 14], Some(&mut shown));
        counts.push([-1.0, 0.5, 1.0].map(|value| shown.iter().filter(|&&seen| seen == value).count()));
    }
    book.check(
        "With one point in each of the 14 cells for k = 2, F₁ shows eight 1s beside −1 and 1/2, and F₂ only four.",
        format!("counts of −1, 1/2 and 1: {counts:?}"),
        counts == [[2, 2, 8], [2, 4, 4]],
    );
    book.finding(
        "The printed pair (5.4) can be told apart. Only the parts with k = 2 show both −1 and 1/2, and there F₁ can show \
         eight 1s where F₂ has four. The repaired pair uses the values −1, 0 and 1 at every k, which saves the conclusion.",
    );
    Ok(())
}
