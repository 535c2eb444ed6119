use anyhow::Result;
use rademacher_charts::{Axis, Chart};
use rademacher_classes::compose::{star_hull, symmetric_hull};
use rademacher_classes::simulate::Population;
use rademacher_classes::{Column, Range, Stream, Table};
use rademacher_localization::population::Profile;

use super::profiles::near;
use crate::reproduce::{Experiment, Notebook};

pub(super) const EXPERIMENT: Experiment = Experiment {
    name: "star-hull",
    title: "One level of a star hull sees all the levels above it",
    source: "Philips (2005), Definition 5.2, Lemma 5.4, and Figures 5.2, 5.4 and 5.6",
    claim: "Draw each of nine indicators at its true mean Pf and its deviation Pf − Pₙf on one sample. Both are linear \
            in f, so the star hull joins each dot to 0. Every member with a mean of r or more has a scaled copy at the \
            level r. So if the copies deviate by at most λr, all those members lie in the cone |Pf − Pₙf| ≤ λ Pf. \
            Members below r are new atoms, about which the level says nothing.",
    seed: 51,
    run,
};

const MEANS: [f64; 9] = [0.02, 0.04, 0.07, 0.13, 0.17, 0.21, 0.25, 0.3, 0.35];

/// The table whose column with the mean m is `scale(m)` on a random share m of the rows.
fn indicators(seed: u64, scale: impl Fn(f64) -> f64) -> Result<Table> {
    let mut stream = Stream::new(seed, 1);
    let column = |mean: f64| {
        let mut values = vec![0.0; 400];
        values[..(400.0 * mean).round() as usize].fill(scale(mean));
        stream.shuffle(&mut values);
        Column::new(values)
    };
    Ok(Table::new(MEANS.map(column).into(), Range::UNIT)?)
}

fn run(book: &mut Notebook) -> Result<()> {
    let (n, r) = (book.parameter("rows", 100_u64).try_into()?, book.parameter("level", 0.1));
    let class = indicators(book.seed, |_| 1.0)?;
    let level = indicators(book.seed, |mean| if mean >= r { r / mean } else { 0.0 })?;
    let population = Population::uniform(class.clone());
    let counts = population.draw_counts(n, &mut Stream::new(book.seed, 0));
    let mut dots = Vec::new();
    for (column, mean) in class.columns().iter().zip(MEANS) {
        let member = Table::new(vec![column.clone()], Range::UNIT)?;
        dots.push((mean, population.deviation(&member, &counts)?.middle()));
    }
    let (above, below): (Vec<_>, Vec<_>) = dots.iter().copied().partition(|&(mean, _)| mean >= r);
    let widest = |dots: &[(f64, f64)]| dots.iter().map(|(mean, off)| off.abs() / mean).fold(0.0, f64::max);
    let lambda = population.deviation(&symmetric_hull(&level)?, &counts)?.middle() / r;
    let profiled = Profile::new(&class, &population, n, 1.try_into()?, book.seed)?.xi_abs(r).value / r;
    book.check(
        "The deviation at the level r, over r, is the largest relative deviation above r.",
        format!(
            "{lambda:.6} over the copies, {:.6} over the members, {profiled:.6} by the profile",
            widest(&above)
        ),
        near(lambda, widest(&above), 1e-9) && near(lambda, profiled, 1e-9),
    );
    book.check(
        "On this sample an atom below r lies outside the cone.",
        format!("relative deviation {:.3}", widest(&below)),
        widest(&below) > lambda,
    );
    let hull = population.deviation(&star_hull(&class)?, &counts)?.middle();
    let highest = dots.iter().map(|dot| dot.1).fold(0.0, f64::max);
    book.check(
        "The star hull deviates no more than the class with 0 added.",
        format!("{hull:.4} and {highest:.4}"),
        (hull - highest).abs() < 1e-12,
    );

    let rays = |dots: &[(f64, f64)]| dots.iter().flat_map(|&dot| [(0.0, 0.0), dot]).collect::<Vec<_>>();
    let copies = || above.iter().map(|&(mean, off)| (r, off * r / mean));
    let plane = || Chart::new(Axis::linear("true mean Pf"), Axis::linear("deviation Pf − Pₙf"));
    book.figure(
        "Figure 5.2. A class, and its star hull around 0.",
        plane().line("star hull", rays(&dots)).points("class", dots.clone()),
    );
    let seen = |chart: Chart| {
        chart
            .points("members above r", above.clone())
            .points(format!("their copies at r = {r}"), copies())
            .points("atoms below r", below.clone())
    };
    book.figure(
        "Figure 5.4. The level r holds a scaled copy of every member above it.",
        seen(plane().line("star hull of the members above r", rays(&above))),
    );
    book.figure(
        "Figure 5.6. The narrowest cone that holds the level r holds every member above it.",
        seen(plane().dashed(
            format!("|Pf − Pₙf| = λ Pf, λ = {lambda:.2}"),
            [(0.37, 0.37 * lambda), (0.0, 0.0), (0.37, -0.37 * lambda)],
        )),
    );
    Ok(())
}
