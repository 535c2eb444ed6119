//! The compression and margin bounds, and the learners that return them.

use rademacher_classes::combinatorial::{CondensedNeighbour, Erm, Stump, Stumps, Trees};
use rademacher_classes::compose::Loss;
use rademacher_classes::real::{Kernel, KernelBall, KernelLeastSquares, Monotone, Perceptron, Svm};
use rademacher_classes::simulate::Population;
use rademacher_classes::{Labelled, Learner, Points, Predictor, Range, Sample, Stream};
use rademacher_concentration::{Result, binomial};
use rademacher_subclass::compression::{CompressionBound, Greedy, Kept, Scheme, certify};
use rademacher_subclass::count::ErrorBound;
use rademacher_subclass::margin::kernel_classifier;
use rademacher_subclass::votes::boosted_stumps;
use rademacher_subclass::{Certified, fixed, share};

use crate::{close, delta, rows};

/// 3,000 points in the unit square, labelled by their side of a slanted line, with `noise`.
fn population(noise: f64) -> Population<Labelled> {
    let mut stream = Stream::new(8, 0);
    let side = |point: &[f64]| point[0] + 0.4 * point[1] - 0.7;
    let points = std::iter::repeat_with(|| [stream.uniform(), stream.uniform()]);
    let points =
        Points::new(2, points.filter(|point| side(point).abs() > 0.03).take(3_000).flatten().collect());
    Population::classification(&points.unwrap(), |point| (f64::from(side(point) > 0.0) - noise).abs())
        .unwrap()
}

fn draw(population: &Population<Labelled>, n: u64, seed: u64) -> Labelled {
    population.draw(rows(n), &mut Stream::new(9, seed)).unwrap()
}

fn affine() -> Kernel {
    Kernel::LINEAR.with_bias(1.0).unwrap()
}

#[test]
fn compression_has_its_reference_values() {
    let general = CompressionBound::new(rows(1_000), 10, 0.0, delta()).unwrap();
    close(general.risk(0).unwrap().value(), 0.060_522, 1e-6);
    close(general.risk(50).unwrap().value(), 0.162_163, 1e-6);
    let stable = CompressionBound::stable(rows(1_000), 10, delta()).unwrap().risk(0).unwrap().value();
    close(stable, 0.037_083, 1e-6);
    let two_blocks_each = 2.0 * (10.0 * 4_f64.ln() + 2_640_f64.ln()) / 980.0;
    close(two_blocks_each, 0.044_370, 1e-6);
    let exponent = (binomial::ln_choose(1_000, 10) + 2_640_f64.ln()) / 990.0;
    close(general.additive_risk(99.0).unwrap().value(), 0.1 + (exponent / 2.0).sqrt(), 1e-12);
    close(general.loss_risk(0.0).unwrap().value(), -(-exponent).exp_m1(), 1e-12);
    // A size fixed in advance, with 132 messages, costs what the free size does.
    let messages = CompressionBound::of_fixed_size(rows(1_000), 10, 132_f64.ln(), delta()).unwrap();
    close(messages.risk(0).unwrap().value(), 0.060_522, 1e-6);
    assert!(general.risk(991).is_err() && CompressionBound::new(rows(5), 6, 0.0, delta()).is_err());
    assert!(CompressionBound::stable(rows(5), 5, delta()).unwrap().risk(0).unwrap().is_vacuous());
}

#[test]
fn the_stable_bound_finds_the_best_of_all_numbers_of_blocks() {
    for (n, kept) in [(1, 0), (7, 0), (50, 3), (333, 20), (1_000, 10), (1_000, 600)] {
        let at = |blocks: u64| {
            let exponent = binomial::ln_choose(blocks, kept) + share(delta(), kept).ln_inverse();
            -(-exponent / ((blocks - kept) * (n / blocks)) as f64).exp_m1()
        };
        let found = CompressionBound::stable(rows(n), kept, delta()).unwrap().risk(0).unwrap();
        close(found.value(), (kept + 1..=n).map(at).fold(1.0, f64::min), 1e-10);
    }
}

#[test]
fn each_rebuilt_predictor_equals_its_trained_one() {
    fn check<S: Scheme + Learner>(scheme: &S, noise: f64) {
        let population = population(noise);
        for seed in 0..4 {
            let (sample, everywhere) = (draw(&population, 300, seed), population.support().points());
            let rebuilt = certify(scheme, &sample, delta()).unwrap().certified.predictor;
            assert_eq!(rebuilt.predict_all(everywhere), scheme.fit(&sample).unwrap().predict_all(everywhere));
        }
    }
    check(&Svm::new(affine()), 0.0);
    check(&Svm::new(Kernel::gaussian(0.3).unwrap()), 0.0);
    check(&Perceptron::new(affine()), 0.0);
    check(&CondensedNeighbour, 0.1);
    let (learner, sample) = (Erm(Stumps::new(2).unwrap()), draw(&population(0.1), 300, 0));
    let fit = Greedy::new(learner, delta()).certify(&sample).unwrap();
    assert_eq!(fit.certified.predictor, learner.fit(&sample.select(&fit.kept.rows).unwrap()).unwrap());
}

#[test]
fn the_schemes_called_stable_ignore_the_rows_that_they_do_not_keep() {
    fn check(scheme: &impl Scheme, sample: &Labelled) {
        let fit = certify(scheme, sample, delta()).unwrap();
        assert_eq!(
            (fit.certified.risk.theorem().name, fit.certified.risk.delta()),
            ("compression-stable", 0.05)
        );
        for seed in 0..20 {
            let mut stream = Stream::new(10, seed);
            let left: Vec<usize> = (0..sample.rows())
                .filter(|row| fit.kept.rows.contains(row) || stream.below(2) == 0)
                .collect();
            let again = scheme.compress(&sample.select(&left).unwrap()).unwrap();
            assert_eq!(again.rows.iter().map(|&row| left[row]).collect::<Vec<_>>(), fit.kept.rows);
        }
    }
    let population = population(0.0);
    check(&Perceptron::new(affine()), &draw(&population, 400, 0));
    let once_each: Vec<usize> =
        (0..400).map(|point| 2 * point + usize::from(population.probabilities()[2 * point] == 0.0)).collect();
    check(&CondensedNeighbour, &population.support().select(&once_each).unwrap());
}

#[test]
fn repeated_points_and_an_inexact_solver_get_the_general_bound() {
    let sample = Labelled::new(
        Points::line(vec![0.0; 200]).unwrap(),
        (0..200).map(|row| f64::from(row >= 3)).collect(),
    )
    .unwrap();
    let fit = certify(&CondensedNeighbour, &sample, delta()).unwrap();
    // Without the later rows the majority would turn, so it is not stable here.
    assert_eq!(fit.kept.rows, [3]);
    assert_eq!(CondensedNeighbour.compress(&sample.select(&[0, 1, 2, 3]).unwrap()).unwrap().rows, [0]);
    let expected = CompressionBound::new(rows(200), 1, 0.0, delta().half()).unwrap().risk(3).unwrap();
    assert_eq!((fit.certified.risk.value(), fit.certified.training_loss), (expected.value(), 0.015));
    let machine = certify(&Svm::new(affine()), &draw(&population(0.0), 100, 0), delta()).unwrap();
    assert_eq!(machine.certified.risk.theorem().name, "compression");
}

#[test]
fn each_bound_covers_the_true_risk_and_says_something() {
    fn check<P: Predictor>(noise: f64, most: f64, fit: impl Fn(&Labelled) -> Result<Certified<P>>) {
        let population = population(noise);
        for seed in 0..5 {
            let sample = draw(&population, 600, seed);
            let Certified { predictor, training_loss, risk } = fit(&sample).unwrap();
            close(training_loss, Loss::ZERO_ONE.mean(&predictor, &sample).unwrap(), 1e-12);
            assert!(risk.covers(population.risk(&predictor, Loss::ZERO_ONE).unwrap()), "{predictor}");
            assert!(risk.value() < most && risk.delta() == 0.05, "{predictor}: {risk:?}");
        }
    }
    let kernels = [Kernel::gaussian(0.3).unwrap(), Kernel::gaussian(0.6).unwrap()];
    check(0.0, 0.05, |sample| Ok(certify(&Svm::new(affine()), sample, delta())?.certified));
    check(0.0, 0.4, |sample| Ok(certify(&Perceptron::new(affine()), sample, delta())?.certified));
    check(0.0, 0.25, |sample| Ok(certify(&CondensedNeighbour, sample, delta())?.certified));
    check(0.02, 0.4, |sample| Ok(Greedy::new(Svm::new(affine()), delta()).certify(sample)?.certified));
    check(0.05, 0.3, |sample| fixed::fit(&Stumps::new(2)?, sample, delta()));
    check(0.05, 0.3, |sample| fixed::fit(&Trees::new(2)?, sample, delta()));
    check(0.05, 0.3, |sample| boosted_stumps(50, sample, delta()));
    check(0.05, 0.65, |sample| kernel_classifier(&kernels, sample, delta()));
}

#[test]
fn the_wrapper_bounds_a_regression_loss() {
    let points = Points::line((0..200).map(|row| f64::from(row) / 200.0).collect()).unwrap();
    let population = Population::regression(&points, |point| 0.6 * (5.0 * point[0]).sin(), 0.05).unwrap();
    let learner = KernelLeastSquares::new(KernelBall::new(Kernel::gaussian(0.3).unwrap(), 1.2).unwrap());
    // Predictions are at most 1.2 in size, and labels 0.65.
    let greedy = Greedy::new(learner, delta()).with_loss(Loss::SQUARE, 3.5).unwrap().with_patience(10);
    let Certified { predictor, risk, .. } = greedy.certify(&draw(&population, 2_000, 0)).unwrap().certified;
    assert!(
        risk.covers(population.risk(&predictor, Loss::SQUARE).unwrap()) && risk.value() < 0.1,
        "{risk:?}"
    );
    assert!(greedy.with_loss(Loss::SQUARE, 0.01).unwrap().certify(&draw(&population, 100, 0)).is_err());
}

/// Hands over what it is told to, and rebuilds a stump at the first row that points as the message says.
struct Told(Kept);

impl Scheme for Told {
    type Predictor = Stump;

    fn compress(&self, _sample: &Labelled) -> Result<Kept> {
        Ok(self.0.clone())
    }

    fn rebuild(&self, kept: &Labelled, message: u64) -> Result<Stump> {
        Stump::new(1, 0, kept.points().row(0)[0], message == 1)
    }

    fn messages(&self, _kept: usize) -> std::num::NonZeroU64 {
        rows(2)
    }
}

#[test]
fn messages_are_paid_for_and_nothing_else_gets_through() {
    let inputs: Vec<f64> = (0..100).map(f64::from).collect();
    let labels = inputs.iter().map(|&x| f64::from(x >= 40.0)).collect();
    let sample = Labelled::new(Points::line(inputs).unwrap(), labels).unwrap();
    let run =
        |kept: &[usize], message| certify(&Told(Kept { rows: kept.to_vec(), message }), &sample, delta());
    // The one error is on the kept row, which is no part of the test set.
    let fit = run(&[40], 1).unwrap().certified;
    close(fit.risk.value(), 1.0 - (0.05_f64 / (6.0 * 2.0 * 100.0)).powf(1.0 / 99.0), 1e-12);
    assert_eq!(fit.training_loss, 0.01);
    for (kept, message) in [(&[40][..], 2), (&[41, 40], 1), (&[40, 40], 1), (&[100], 1), (&[], 1)] {
        assert!(run(kept, message).is_err());
    }
}

#[test]
fn classes_without_a_count_or_a_bound_are_refused() {
    assert!(fixed::error_bound(&Monotone::new(Range::UNIT), rows(10), delta()).is_err());
    let sample = draw(&population(0.0), 20, 0);
    assert!(kernel_classifier(&[affine()], &sample, delta()).is_err());
    assert!(
        kernel_classifier(&[], &sample, delta()).is_err() && boosted_stumps(0, &sample, delta()).is_err()
    );
}

#[test]
fn one_row_gives_a_vacuous_bound_and_no_error() {
    let sample = draw(&population(0.0), 1, 0);
    assert!(boosted_stumps(5, &sample, delta()).unwrap().risk.value() > 0.95);
    assert!(
        kernel_classifier(&[Kernel::gaussian(1.0).unwrap()], &sample, delta()).unwrap().risk.is_vacuous()
    );
    assert!(certify(&CondensedNeighbour, &sample, delta()).unwrap().certified.risk.is_vacuous());
    assert!(Greedy::new(CondensedNeighbour, delta()).certify(&sample).unwrap().certified.risk.is_vacuous());
}

/// 200 distinct points on a line, of which the upper half have the label 1.
fn halves() -> Labelled {
    let labels = (0..200).map(|row| f64::from(row >= 100)).collect();
    Labelled::new(Points::line((0..200).map(f64::from).collect()).unwrap(), labels).unwrap()
}

#[test]
fn stability_on_distinct_points_gets_half_of_delta() {
    let fit = certify(&CondensedNeighbour, &halves(), delta()).unwrap();
    let stable = CompressionBound::stable(rows(200), fit.kept.rows.len() as u64, delta().half()).unwrap();
    assert_eq!(fit.certified.risk.value(), stable.risk(0).unwrap().value());
}

#[test]
fn the_count_of_votes_gets_all_of_delta() {
    // There are 2n stumps on n points, and three ways to read one voter.
    let count = ErrorBound::new(rows(200), &|points| (6.0 * points as f64).ln(), share(delta(), 0));
    let expected = count.unwrap().risk(0).unwrap().value();
    close(boosted_stumps(10, &halves(), delta()).unwrap().risk.value(), expected, 1e-9);
}

#[test]
fn kernels_share_delta() {
    let (kernel, sample) = (Kernel::gaussian(50.0).unwrap(), halves());
    let alone = kernel_classifier(&[kernel], &sample, delta().half()).unwrap().risk;
    assert!(!alone.is_vacuous());
    assert_eq!(kernel_classifier(&[kernel; 2], &sample, delta()).unwrap().risk.value(), alone.value());
}
