use std::assert_matches;

use super::*;
use crate::real::{Gram, Kernel, KernelBall, KernelClassifier, KernelLeastSquares, Perceptron, Svm};
use crate::{Error, Labelled, Learner, Predictor, Result, Sample};

fn labelled(points: Points, label: impl FnMut(&[f64]) -> f64) -> Labelled {
    let labels = points.iter().map(label).collect();
    Labelled::new(points, labels).unwrap()
}

/// The least mean squared error by another route: an eigendecomposition, a search over the ridge for
/// each offset, and a ternary search over the offset.
fn least_loss(gram: &Gram, labels: &[f64], radius: f64, offset: f64) -> f64 {
    let eigen = dense(gram).symmetric_eigen();
    let parts = |(&value, vector): (&f64, &[f64])| {
        (if value > 1e-12 { value } else { 0.0 }, inner(vector, labels), vector.iter().sum::<f64>())
    };
    let vectors = eigen.eigenvectors.as_slice().chunks_exact(labels.len());
    let parts: Vec<_> = eigen.eigenvalues.iter().zip(vectors).map(parts).collect();
    let loss = |b: f64| {
        let terms =
            |ridge: f64| parts.iter().map(move |&(l, y, one)| (l, ((y - b * one) / (l + ridge)).powi(2)));
        let fits = |ridge| terms(ridge).map(|(l, square)| l * square).sum::<f64>() <= radius * radius;
        let ridge = rademacher_concentration::search::bisect(1e9, 1e-30, fits);
        terms(ridge).map(|(_, square)| ridge * ridge * square).sum::<f64>() / labels.len() as f64
    };
    loss(least_at(-offset, offset, loss))
}

#[test]
fn least_squares_reaches_the_minimum_within_its_gap() -> Result<()> {
    let kernels =
        [Kernel::gaussian(0.6)?, Kernel::laplacian(1.0)?, Kernel::LINEAR, Kernel::polynomial(2, 1.0)?];
    for case in 0..96 {
        let mut stream = Stream::new(41, case as u64);
        let (kernel, offset, rows) = (kernels[case % 4], [0.0, 0.2, 9.0][case % 3], 1 + stream.below(60));
        let points = cube(&mut stream, rows, 2, case % 5 == 0);
        let sample = labelled(points, |x| 1.0 + (3.0 * x[0]).sin() + 0.3 * stream.normal());
        let ball = KernelBall::on_inputs(kernel, 1.0, 2.0)?.with_offset(offset)?;
        let (gram, radii) = (ball.gram(sample.points())?, [0.05, 0.5, 3.0, 50.0]);
        for (fit, radius) in KernelLeastSquares::new(ball).fit_radii(&sample, &radii)?.iter().zip(radii) {
            let truth = least_loss(&gram, sample.labels(), radius, offset);
            assert!(
                fit.loss - fit.gap - 1e-9 <= truth && truth <= fit.loss + 1e-7,
                "{case}: {fit:?}, {truth}"
            );
            let allowed = if fit.function.norm() > 0.999 * radius { 1e-8 } else { 1e-6 * radius };
            assert!(fit.gap <= allowed, "{case}, {radius}: {}", fit.gap);
            let predictions = fit.predict_all(sample.points())?;
            let squares = predictions.iter().zip(sample.labels()).map(|(f, y)| (f - y).powi(2));
            assert_near(squares.sum::<f64>() / rows as f64, fit.loss, 1e-7);
            assert_eq!(fit.predict(sample.points().row(rows - 1)), predictions[rows - 1]);
            assert!(fit.function.norm() <= radius && fit.function.offset().abs() <= offset);
        }
    }
    Ok(())
}

#[test]
fn least_squares_fits_constant_labels_and_vanishing_kernels() -> Result<()> {
    let learner = KernelLeastSquares::new(KernelBall::on_inputs(Kernel::LINEAR, 1.0, 1.0)?.with_offset(2.0)?);
    for (x, label, loss) in [(0.5, 0.0, 0.0), (0.5, 1.0, 0.0), (0.0, 3.0, 1.0), (0.0, 1.0, 0.0)] {
        let fit = learner.fit(&labelled(Points::line(vec![x, -x, x])?, |_| label))?;
        assert_near(fit.loss + fit.gap, loss, 1e-9);
        assert_near(fit.predict(&[1.0]), label.min(2.0), 1e-6);
    }
    Ok(())
}

/// Samples that a kernel separates: by a disc with room to spare, or as noise under a narrow kernel.
fn separable() -> Result<Vec<(Kernel, Labelled)>> {
    let kernels =
        [Kernel::polynomial(2, 1.0)?, Kernel::gaussian(0.5)?.with_bias(1.0)?, Kernel::laplacian(0.3)?];
    let sample = |case: usize| {
        let mut stream = Stream::new(42, case as u64);
        let points = cube(&mut stream, 2 + 5 * case, 2, case.is_multiple_of(2));
        let clear: Vec<usize> = (0..points.rows())
            .filter(|&row| (inner(points.row(row), points.row(row)) - 0.7).abs() > 0.05)
            .collect();
        let score =
            |x: &[f64]| if case % 3 == 2 { (1e3 * x[0] + 77.0 * x[1]).sin() } else { inner(x, x) - 0.7 };
        Ok((kernels[case % 3], labelled(points.select(&clear)?, |x| f64::from(score(x) > 0.0))))
    };
    (0..45).map(sample).collect()
}

fn compressed(
    learner: &impl Learner<Predictor = KernelClassifier>,
    sample: &Labelled,
) -> Result<KernelClassifier> {
    let classifier = learner.fit(sample)?;
    assert_eq!(classifier.predict_all(sample.points())?, sample.labels());
    assert!(classifier.support().is_sorted_by(|a, b| a < b));
    let kept = sample.select(classifier.support())?;
    let score = classifier.score();
    assert_eq!(learner.fit(&kept)?.score(), score);
    let image = Gram::new(score.kernel(), kept.points())?.times(score.coefficients());
    assert_near(score.norm(), inner(&image, score.coefficients()).sqrt(), 1e-7);
    Ok(classifier)
}

/// The conditions of Karush, Kuhn and Tucker, which suffice in a convex programme.
#[test]
fn the_svm_is_optimal_and_its_support_rebuilds_it() -> Result<()> {
    for (kernel, sample) in separable()? {
        let (classifier, signs) = (compressed(&Svm::new(kernel), &sample)?, sample.label_signs()?);
        let scores = classifier.score().predict_all(sample.points())?;
        assert!(scores.iter().zip(&signs).all(|(score, sign)| score * sign > 1.0 - 1e-8));
        for (&row, coefficient) in classifier.support().iter().zip(classifier.score().coefficients()) {
            assert!(coefficient * signs[row] > 0.0);
            assert_near(scores[row], signs[row], 1e-8);
        }
    }
    Ok(())
}

#[test]
fn the_svm_fails_exactly_when_a_linear_programme_finds_no_separator() -> Result<()> {
    let (svm, mut failures) = (Svm::new(Kernel::LINEAR.with_bias(1.0)?), 0);
    for case in 0..300 {
        let mut stream = Stream::new(43, case);
        let sample = labelled(cube(&mut stream, 8, 3, case % 2 == 0), |_| stream.below(2) as f64);
        let signs = sample.label_signs()?;
        let margin = maximum(|problem| {
            let (v, margin) =
                ([0; 4].map(|_| problem.add_var(0.0, (-1.0, 1.0))), problem.add_var(1.0, (0.0, 1.0)));
            for (x, &y) in sample.points().iter().zip(&signs) {
                let terms = [(v[0], y * x[0]), (v[1], y * x[1]), (v[2], y * x[2]), (v[3], y), (margin, -1.0)];
                problem.add_constraint(terms, ComparisonOp::Ge, 0.0);
            }
        });
        let failed = matches!(svm.fit(&sample), Err(Error::NoSolution { .. }));
        assert_eq!(failed, margin < 1e-9, "{case}");
        failures += usize::from(failed);
    }
    assert!((100..200).contains(&failures));
    Ok(())
}

#[test]
fn the_perceptron_is_the_textbook_one_and_its_support_rebuilds_it() -> Result<()> {
    for (kernel, sample) in separable()?.into_iter().take(20) {
        let (gram, signs) = (Gram::new(kernel, sample.points())?, sample.label_signs()?);
        let (mut counts, mut before) = (vec![0.0; signs.len()], Vec::new());
        while counts != before {
            before.clone_from(&counts);
            for (row, sign) in signs.iter().enumerate() {
                let score: f64 = counts.iter().enumerate().map(|(j, count)| count * gram.entry(row, j)).sum();
                counts[row] += if sign * score <= 0.0 { *sign } else { 0.0 };
            }
        }
        counts.retain(|&count| count != 0.0);
        assert_eq!(compressed(&Perceptron::new(kernel), &sample)?.score().coefficients(), counts);
    }
    Ok(())
}

#[test]
fn bad_samples_for_kernel_learners_are_refused() -> Result<()> {
    let sample = |x: [f64; 3], y: [f64; 3]| Labelled::new(Points::line(x.to_vec())?, y.to_vec());
    let (kernel, narrow) = (Kernel::LINEAR.with_bias(1.0)?, Kernel::gaussian(0.1)?);
    let (bump, clash) =
        (sample([0.0, 1.0, 2.0], [0.0, 1.0, 0.0])?, sample([0.0, 1.0, -0.0], [0.0, 1.0, 1.0])?);
    for (kernel, sample) in [(kernel, &bump), (narrow, &clash)] {
        assert_matches!(Svm::new(kernel).fit(sample), Err(Error::NoSolution { .. }));
        assert_matches!(Perceptron::new(kernel).fit(sample), Err(Error::NoSolution { .. }));
    }
    let hasty = Perceptron { kernel: narrow, max_updates: 1 };
    assert_matches!(hasty.fit(&bump), Err(Error::NoSolution { .. }));
    assert_matches!(Svm { kernel: narrow, max_support: 2 }.fit(&bump), Err(Error::TooLarge { .. }));
    assert_matches!(Svm::new(kernel).fit(&sample([0.0; 3], [2.0; 3])?), Err(Error::Parameter { .. }));
    let learner = KernelLeastSquares::new(KernelBall::new(narrow, 1.0)?);
    assert_matches!(learner.fit_radii(&bump, &[]), Err(Error::Empty { .. }));
    assert_matches!(learner.fit_radii(&bump, &[1.0, -1.0]), Err(Error::Parameter { .. }));
    let plane = Points::new(2, vec![0.0, 0.0])?;
    assert_matches!(learner.fit(&bump)?.predict_all(&plane), Err(Error::Length { .. }));
    Ok(())
}
