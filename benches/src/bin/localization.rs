//! RSTAR and the excess-risk bounds: their speed, and their size on samples too large for a test.
//!
//! The tables of bounds go to standard error. A value or a slope that is off fails the suite.

use std::num::NonZeroU64;

use anyhow::{Result, ensure};
use rademacher_benches::{library, peer, report, wanted};
use rademacher_classes::combinatorial::{Erm, Stumps, Thresholds, Trees};
use rademacher_classes::compose::{Loss, LossClass};
use rademacher_classes::real::{Kernel, KernelBall, KernelLeastSquares};
use rademacher_classes::simulate::NoisyThreshold;
use rademacher_classes::{Class, Column, Labelled, Learner, Points, Range, Stream, Table};
use rademacher_complexity::averages::rademacher;
use rademacher_concentration::Delta;
use rademacher_localization::constructions::Union;
use rademacher_localization::excess::{self, ErrorExcess};
use rademacher_localization::rstar;
use rademacher_subclass::fixed::growth;
use rayon::prelude::*;

fn main() -> Result<()> {
    let delta = Delta::new(0.05)?;
    tables(delta)?;
    classes(delta)?;
    if wanted("bounds on thresholds") {
        thresholds(delta)?;
    }
    if wanted("bounds on constructions") {
        constructions()?;
    }
    Ok(())
}

/// Independent columns with means from 0.02 to 0.5, so that the shells differ.
fn spread_table(kind: &str, rows: usize, columns: usize) -> Result<Table> {
    let column = |index: usize| {
        let mut stream = Stream::new(1, index as u64);
        let mean = 0.02 + 0.48 * stream.uniform();
        let value =
            |uniform: f64| if kind == "real" { 2.0 * mean * uniform } else { f64::from(uniform < mean) };
        Column::new((0..rows).map(|_| value(stream.uniform())).collect())
    };
    Ok(Table::new((0..columns).into_par_iter().map(column).collect(), Range::UNIT)?)
}

fn tables(delta: Delta) -> Result<()> {
    for kind in ["binary", "real"] {
        for (rows, columns, draws) in
            [(10_000, 2_000, 1_024), (10_000, 2_000, 8_192), (200, 50_000, 1_024), (200, 50_000, 8_192)]
        {
            let name = format!("RSTAR, {kind} {rows} x {columns}, {draws} draws: library");
            if wanted(&name) {
                let (table, draws) = (spread_table(kind, rows, columns)?, NonZeroU64::try_from(draws)?);
                let average = library(|| rademacher(&table, draws, 7).map(|average| average.upper(delta)));
                let against = "our Rademacher average with the same draws";
                report(&name, library(|| rstar(&table, delta, draws, 7)), against, average);
                let name = name.replace("RSTAR", "excess risk");
                report(&name, library(|| excess::of_minimizer(&table, delta, draws, 7)), against, average);
            }
        }
    }
    Ok(())
}

/// Normal features, labelled by the sign of the first, with noise.
fn noisy_sample(rows: usize, features: usize, noise: f64) -> Result<Labelled> {
    let mut stream = Stream::new(3, 0);
    let points = Points::new(features, (0..rows * features).map(|_| stream.normal()).collect())?;
    let labels =
        points.feature(0).map(|value| f64::from((value > 0.0) != (stream.uniform() < noise))).collect();
    Ok(Labelled::new(points, labels)?)
}

fn classes(delta: Delta) -> Result<()> {
    let draws = NonZeroU64::try_from(200)?;
    for rows in [10_000, 1_000_000] {
        let name = format!("RSTAR, thresholds on {rows} rows, 200 draws: library");
        if wanted(&name) {
            let (class, sample) = (LossClass::zero_one(Thresholds)?, noisy_sample(rows, 1, 0.1)?);
            let ours = library(|| rstar(&*class.project(&sample)?, delta, draws, 7));
            let theirs = peer("localization.py", [rows.to_string(), draws.to_string()])?;
            report(&name, ours, "NumPy, one global average by prefix sums", theirs);
        }
    }
    for (rows, noise) in [(10_000, 0.1), (1_000_000, 0.1), (1_000_000, 0.5)] {
        let name = format!("exact excess risk, stumps on {rows} x 20, noise {noise}: library");
        if wanted(&name) {
            let (stumps, sample) = (Stumps::new(20)?, noisy_sample(rows, 20, noise)?);
            let fitted = Erm(stumps).fit(&sample)?;
            let ours = library(|| excess::zero_one(&stumps, &sample, &fitted, delta));
            report(&name, ours, "our fit of the stump", library(|| Erm(stumps).fit(&sample)));
        }
    }
    let name = "exact excess risk, trees on 10000 x 10: library";
    if wanted(name) {
        let (trees, sample) = (Trees::new(10)?, noisy_sample(10_000, 10, 0.1)?);
        let fitted = Erm(trees).fit(&sample)?;
        let ours = library(|| excess::zero_one(&trees, &sample, &fitted, delta));
        report(name, ours, "our fit of the tree", library(|| Erm(trees).fit(&sample)));
    }
    for rows in [1_000, 10_000] {
        let name = format!("excess risk, kernel least squares on {rows} x 5: library");
        if wanted(&name) {
            let (ball, sample) = (KernelBall::new(Kernel::gaussian(2.0)?, 1.0)?, noisy_sample(rows, 5, 0.1)?);
            let ours = library(|| excess::least_squares_local(ball, &sample, Range::UNIT, 0.0, delta));
            report(
                &name,
                ours,
                "our fit over the ball",
                library(|| KernelLeastSquares::new(ball).fit(&sample)),
            );
        }
    }
    Ok(())
}

/// RSTAR's risk bound, the global one, and the excess risk: local, global, exact and plain exact.
fn bounds(n: NonZeroU64, noise: f64, index: u64, delta: Delta) -> Result<[f64; 6]> {
    let (law, class, draws) =
        (NoisyThreshold::new(0.5, noise)?, LossClass::zero_one(Thresholds)?, 200.try_into()?);
    let sample = law.draw(n, &mut Stream::new(2, index))?;
    let (fitted, losses) = (Erm(Thresholds).fit(&sample)?, class.project(&sample)?);
    let (chosen, training) = (Loss::ZERO_ONE.of(&fitted, &sample)?, Loss::ZERO_ONE.mean(&fitted, &sample)?);
    let average = 2.0 * rademacher(&*losses, draws, index)?.estimate().value;
    let radius = (delta.ln_inverse() / (2.0 * n.get() as f64)).sqrt();
    let (size, ghost) = (growth(&class)?, n.saturating_mul(4.try_into()?));
    let bounds = [
        rstar(&*losses, delta, draws, index)?.bound(training)?.value(),
        training + average + 3.0 * radius,
        excess::of_member(&*losses, &chosen, delta, draws, index)?.value(),
        average + 4.0 * radius,
        ErrorExcess::new(n, &size, delta)?.bound(&*losses, &chosen)?.value(),
        ErrorExcess::with_ghost_rows(n, ghost, &size, delta)?.bound(&*losses, &chosen)?.value(),
    ];
    let risk = law.risk(&fitted)?;
    ensure!(
        bounds[0] >= risk && bounds[2..].iter().all(|&bound| bound >= risk - noise),
        "a bound is below the truth"
    );
    Ok(bounds)
}

fn thresholds(delta: Delta) -> Result<()> {
    // From an independent implementation with a larger Monte-Carlo term: RSTAR's bound, then the excess.
    let reference = [
        (0.0, [[0.177, 0.272], [0.018_6, 0.040_9], [0.001_95, 0.004_19], [0.000_205, 0.000_43]]),
        (0.1, [[0.297, 0.271], [0.137, 0.048_4], [0.109, 0.004_97], [0.102_8, 0.000_52]]),
        (0.3, [[0.564, 0.270], [0.355, 0.074_8], [0.314, 0.008_67], [0.304_9, 0.000_88]]),
    ];
    eprintln!(
        "| n | noise | RSTAR risk | global risk | local excess | global excess | exact excess | with m = 4n |"
    );
    eprintln!("|---|---|---|---|---|---|---|---|");
    let mut slopes = Vec::new();
    for (noise, expected) in reference {
        let mut rows = Vec::new();
        for ((n, samples), expected) in
            [(1_000, 21), (10_000, 21), (100_000, 5), (1_000_000, 1)].into_iter().zip(expected)
        {
            let all = (0..samples).map(|index| bounds(n.try_into()?, noise, index, delta));
            let mut all = all.collect::<Result<Vec<_>>>()?;
            let medians: [f64; 6] = std::array::from_fn(|column| {
                all.sort_by(|left, right| left[column].total_cmp(&right[column]));
                all[all.len() / 2][column]
            });
            eprintln!("| {n} | {noise} | {} |", medians.map(|median| format!("{median:.3e}")).join(" | "));
            for (found, expected) in [medians[0], medians[2]].into_iter().zip(expected) {
                ensure!((0.8..1.1).contains(&(found / expected)), "{found} is far from {expected}");
            }
            rows.push(medians);
        }
        slopes.push((noise, [2, 3, 4].map(|column| (rows[3][column] / rows[1][column]).log10() / 2.0)));
    }
    eprintln!("\n| noise | slope from 1e4 to 1e6: local | global | exact |\n|---|---|---|---|");
    for (noise, [local, global, exact]) in slopes {
        eprintln!("| {noise} | {local:.3} | {global:.3} | {exact:.3} |");
        ensure!((local + 1.0).abs() < 0.1 && (global + 0.5).abs() < 0.1, "a slope is off");
    }
    Ok(())
}

fn constructions() -> Result<()> {
    let profile = Union::gap(1_000)?.profile(1_000.try_into()?, 100.try_into()?, 1)?;
    eprintln!("\n| gap example, n = 1000: k | xi'(1/k) - 1/k |\n|---|---|");
    for (k, expected) in
        [(5.0, 0.0), (100.0, 0.112), (250.0, 0.249), (500.0, 0.5), (900.0, 0.9), (1_000.0, 1.0)]
    {
        let height = profile.xi(1.0 / k).value - 1.0 / k;
        eprintln!("| {k} | {height:.4} |");
        ensure!((height - expected).abs() < 0.002, "{height} is far from {expected}");
    }
    let edge = profile.near_peak(0.172_4)?.upper.recip();
    eprintln!("\nWithin 0.1724 of the peak up to 1/{edge:.0}.\n");
    ensure!((edge - 828.0).abs() < 1.5, "the edge of the peak is off");

    let (n, mut stream) = (NonZeroU64::try_from(10_000)?, Stream::new(1, 0));
    let points = Points::line((0..n.get()).map(|_| stream.uniform()).collect())?;
    let classes = [Union::printed_pair(n.get())?, Union::repaired_pair(n.get())?];
    let expected = [
        ("F1", 0.500_23, 0.5),
        ("F2", 17.0 / 152.0, 0.000_061),
        ("A1", 0.25, 0.25),
        ("A2", 0.062_5, 1.0 / 65_536.0),
    ];
    eprintln!("| class, n = 10000 | r'* | largest mean of a minimiser |\n|---|---|---|");
    for (class, (name, fixed_point, mean)) in classes.as_flattened().iter().zip(expected) {
        let found =
            [class.profile(n, 100.try_into()?, 1)?.fixed_point(), class.largest_minimizer_mean(&points)?];
        eprintln!("| {name} | {:.5} | {:.3e} |", found[0], found[1]);
        ensure!(
            (found[0] - fixed_point).abs() < 1e-5 && (found[1] / mean - 1.0).abs() < 0.01,
            "{name} is off"
        );
    }
    Ok(())
}
