//! The random-subclass bounds: their cost, their size beside published bounds, and each learner's
//! bound beside its held-out error on real tables.

use std::num::NonZeroU64;
use std::path::Path;

use anyhow::{Context, Result};
use rademacher_benches::{Cost, data, library, peer, report, wanted};
use rademacher_classes::combinatorial::{CondensedNeighbour, Erm, Stumps, Trees};
use rademacher_classes::compose::Loss;
use rademacher_classes::real::{Kernel, KernelBall, KernelLeastSquares, Perceptron, Svm};
use rademacher_classes::{Labelled, Learner, Points, Predictor, Range, Sample, Stream, ln_sauer_sum};
use rademacher_concentration::{Delta, hypergeometric};
use rademacher_subclass::compression::{CompressionBound, Greedy, certify};
use rademacher_subclass::count::{DeviationBound, ErrorBound, LossBound};
use rademacher_subclass::{Certified, fixed, luckiness, margin, thesis, votes};

fn main() -> Result<()> {
    let delta = Delta::new(0.05)?;
    time_bounds(delta)?;
    time_learners(delta)?;
    if wanted("subclass, margins beside published bounds") {
        compare_margins(delta)?;
    }
    if wanted("subclass, learners on real tables") {
        match data().map(|folder| folder.join("raw")).filter(|folder| folder.is_dir()) {
            Some(folder) => report_tables(&folder, delta)?,
            None => println!("Learners on real tables: skipped. Give --data a folder with a subfolder raw."),
        }
    }
    Ok(())
}

fn time_peer(method: &str, rows: u64, size: u64) -> Result<Cost> {
    peer("subclass_peers.py", [method, &rows.to_string(), &size.to_string()])
}

/// Each time includes the search for the ghost size or the number of blocks.
fn time_bounds(delta: Delta) -> Result<()> {
    for (rows, dimension) in [(1_000, 3), (1_000_000, 20), (1_000_000, 13_000), (10_000_000, 20)] {
        let (n, size) = (NonZeroU64::try_from(rows)?, |points| ln_sauer_sum(points, dimension));
        let name = |bound: &str| format!("subclass, {bound}, n = {rows}, dimension {dimension}");
        let bounds: [(&str, &dyn Fn() -> rademacher_subclass::Result<_>); 4] = [
            ("0/1 bound", &|| ErrorBound::new(n, &size, delta)?.risk(rows / 10)),
            ("loss bound", &|| LossBound::new(n, Range::UNIT, &size, delta)?.risk(0.1)),
            ("deviation bound", &|| Ok(DeviationBound::new(n, Range::UNIT, &size, delta)?.deviation())),
            ("empirical VC bound", &|| luckiness::empirical_vc_risk(n, dimension, rows / 10, delta)),
        ];
        let chosen: Vec<_> = bounds.iter().filter(|(bound, _)| wanted(&name(bound))).collect();
        if !chosen.is_empty() {
            let theirs = time_peer("inversion", rows, dimension)?;
            for (bound, job) in chosen {
                let _ = job()?;
                report(&name(bound), library(job), "SciPy, tail inversion at one ghost size", theirs);
            }
        }
        // SciPy's quantile takes no logarithm, so its level must not underflow.
        if dimension <= 20 && wanted(&name("compression bound")) {
            let general = library(|| CompressionBound::new(n, dimension, 0.0, delta)?.risk(rows / 10));
            report(&name("compression bound"), general, "SciPy", time_peer("compression", rows, dimension)?);
            let stable = library(|| CompressionBound::stable(n, dimension, delta)?.risk(rows / 10));
            report(&name("compression bound, stable"), stable, "ours, with no search over blocks", general);
        }
    }
    Ok(())
}

/// Uniform points, labelled 1 where the first two features lie in a disc.
fn disc(rows: u64, features: u64) -> Result<Labelled> {
    let mut stream = Stream::new(1, 0);
    let points = Points::new(features as usize, (0..rows * features).map(|_| stream.uniform()).collect())?;
    let labels = points.iter().map(|point| f64::from((point[0] - 0.5).hypot(point[1] - 0.5) < 0.4)).collect();
    Ok(Labelled::new(points, labels)?)
}

fn time_learners(delta: Delta) -> Result<()> {
    let kernel = Kernel::gaussian(0.5)?;
    for rows in [2_000, 20_000] {
        let (sample, name) =
            (disc(rows, 4)?, |learner: &str| format!("subclass, certified {learner}, {rows} x 4"));
        if wanted(&name("boosted stumps")) {
            let ours = library(|| votes::boosted_stumps(100, &sample, delta).expect("valid labels"));
            report(
                &name("boosted stumps"),
                ours,
                "scikit-learn AdaBoost, no bound",
                time_peer("boosting", rows, 4)?,
            );
        }
        if wanted(&name("SVM")) {
            let ours = library(|| certify(&Svm::new(kernel), &sample, delta).expect("separable labels"));
            report(&name("SVM"), ours, "scikit-learn SVC, no bound", time_peer("svm", rows, 4)?);
        }
        if wanted(&name("nearest neighbour")) {
            let ours = library(|| certify(&CondensedNeighbour, &sample, delta).expect("valid labels"));
            report(
                &name("nearest neighbour"),
                ours,
                "ours, no bound",
                library(|| CondensedNeighbour.fit(&sample)),
            );
        }
        if wanted(&name("greedy SVM")) {
            let ours =
                library(|| Greedy::new(Svm::new(kernel), delta).certify(&sample).expect("valid labels"));
            report(
                &name("greedy SVM"),
                ours,
                "ours, one fit and no bound",
                library(|| Svm::new(kernel).fit(&sample)),
            );
        }
    }
    for rows in [500, 5_000] {
        let (sample, name) = (disc(rows, 4)?, format!("subclass, certified kernel classifier, {rows} x 4"));
        if wanted(&name) {
            let ours =
                library(|| margin::kernel_classifier(&[kernel], &sample, delta).expect("valid labels"));
            let learner = KernelLeastSquares::new(KernelBall::new(kernel, 8.0)?);
            report(&name, ours, "ours, one norm and no bound", library(|| learner.fit(&sample)));
        }
    }
    Ok(())
}

/// Leboeuf, LeBlanc and Marchand (2021), Theorem 5, at the best of 641 ghost sizes for these errors.
fn tail_inversion(n: NonZeroU64, dimension: u64, errors: u64, delta: Delta) -> Result<f64> {
    (-64..=576).try_fold(1.0_f64, |best, step| {
        let ghost = (n.get() as f64 * (f64::from(step) / 64.0).exp2()) as u64;
        let level = delta.half().half().split_ln(ln_sauer_sum(n.get() + ghost, dimension));
        let marked = hypergeometric::least_marked(n, ghost, errors, level)?;
        Ok(best.min((marked - 1 - errors).max(1) as f64 / ghost as f64))
    })
}

fn compare_margins(delta: Delta) -> Result<()> {
    println!("\nOur margin (bound less training error) divided by each published one, at delta = 0.05.\n");
    println!(
        "| n | VC dimension | training error | our bound | tail inversion | Vapnik, additive | Vapnik, relative |"
    );
    println!("|--:|--:|--:|--:|--:|--:|--:|");
    for rows in [1_000, 10_000, 100_000, 1_000_000] {
        for dimension in [1, 10, 50] {
            let (n, size) = (NonZeroU64::try_from(rows)?, |points| ln_sauer_sum(points, dimension));
            let bound = ErrorBound::new(n, &size, delta)?;
            for errors in [0, rows / 10, rows / 2] {
                let (rate, ours) = (errors as f64 / rows as f64, bound.risk(errors)?.value());
                let additive = ((size(2 * rows) + delta.half().half().ln_inverse()) / rows as f64).sqrt();
                let theirs = [
                    tail_inversion(n, dimension, errors, delta)?,
                    (rate + 1.0 / rows as f64 + additive).min(1.0),
                    thesis::relative_risk(n, rate, &size, delta)?.value(),
                ];
                let ratios =
                    theirs.map(|theirs| format!("{:.3}", (ours - rate) / (theirs - rate))).join(" | ");
                println!("| {rows} | {dimension} | {rate} | {ours:.6} | {ratios} |");
            }
        }
    }
    println!();
    Ok(())
}

/// A table whose last column is at least `cut` for the label 1, shuffled and split into training and
/// held-out rows. The features are standardised on 200 further rows, which are then dropped.
fn read_split(path: &Path, cut: f64) -> Result<[Labelled; 2]> {
    let text = std::fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))?;
    let numbers = |line: &str| line.split([',', ';']).map(|cell| cell.trim().parse().ok()).collect();
    let mut rows: Vec<Vec<f64>> = text.lines().filter_map(numbers).collect();
    anyhow::ensure!(rows.len() > 400, "{} has too few rows of numbers", path.display());
    Stream::new(1, 0).shuffle(&mut rows);
    let (aside, rest) = rows.split_at(200);
    let features = aside[0].len() - 1;
    let spread = |feature: usize| {
        let mean = aside.iter().map(|row| row[feature]).sum::<f64>() / 200.0;
        let variance = aside.iter().map(|row| (row[feature] - mean).powi(2)).sum::<f64>() / 200.0;
        if variance > 0.0 { variance.sqrt() } else { 1.0 }
    };
    let spreads: Vec<f64> = (0..features).map(spread).collect();
    let sample = |rows: &[Vec<f64>]| {
        let values =
            rows.iter().flat_map(|row| row.iter().zip(&spreads).map(|(value, spread)| value / spread));
        let labels = rows.iter().map(|row| f64::from(row[features] >= cut)).collect();
        Labelled::new(Points::new(features, values.collect())?, labels)
    };
    let (held_out, training) = rest.split_at(rest.len() / 5);
    Ok([sample(training)?, sample(held_out)?])
}

/// The cells of one learner's row.
fn cells<P: Predictor>(
    fit: rademacher_subclass::Result<Certified<P>>,
    held_out: &Labelled,
) -> Result<String> {
    Ok(match fit {
        Ok(Certified { predictor, training_loss, risk }) => {
            let error = Loss::ZERO_ONE.mean(&predictor, held_out)?;
            format!("{training_loss:.3} | {error:.3} | {:.3} | {}", risk.value(), risk.theorem().name)
        }
        Err(error) => format!(" | | | {error}"),
    })
}

fn report_tables(folder: &Path, delta: Delta) -> Result<()> {
    println!("\nEach learner's bound at delta = 0.05, beside its error on a held-out fifth of the rows.\n");
    println!(
        "| table | learner | training error | held-out error | bound | theorem |\n|---|---|--:|--:|--:|---|"
    );
    for (table, cut) in [("spambase", 1.0), ("phoneme", 1.0), ("winequality-white", 6.0)] {
        let [sample, held_out] = &read_split(&folder.join(format!("{table}.csv")), cut)?;
        let features = sample.points().features();
        let gaussian = |scale: f64| Kernel::gaussian(scale * (features as f64).sqrt());
        let kernels = [gaussian(0.25)?, gaussian(0.5)?, gaussian(1.0)?];
        let (stumps, machine) = (Stumps::new(features)?, Svm::new(kernels[1]));
        let ones = held_out.labels().iter().sum::<f64>() / held_out.rows() as f64;
        let rows = [
            ("best constant", format!(" | {:.3} | | {} training rows", ones.min(1.0 - ones), sample.rows())),
            ("stumps", cells(fixed::fit(&stumps, sample, delta), held_out)?),
            ("trees", cells(fixed::fit(&Trees::new(features)?, sample, delta), held_out)?),
            ("boosted stumps", cells(votes::boosted_stumps(200, sample, delta), held_out)?),
            ("kernel margin", cells(margin::kernel_classifier(&kernels, sample, delta), held_out)?),
            (
                "nearest neighbour",
                cells(certify(&CondensedNeighbour, sample, delta).map(|fit| fit.certified), held_out)?,
            ),
            ("SVM", cells(certify(&machine, sample, delta).map(|fit| fit.certified), held_out)?),
            (
                "perceptron",
                cells(
                    certify(&Perceptron::new(kernels[0]), sample, delta).map(|fit| fit.certified),
                    held_out,
                )?,
            ),
            (
                "greedy SVM",
                cells(Greedy::new(machine, delta).certify(sample).map(|fit| fit.certified), held_out)?,
            ),
            (
                "greedy stumps",
                cells(Greedy::new(Erm(stumps), delta).certify(sample).map(|fit| fit.certified), held_out)?,
            ),
        ];
        rows.iter().for_each(|(learner, cells)| println!("| {table} | {learner} | {cells} |"));
    }
    println!();
    Ok(())
}
