//! The learners that minimise a description bound.

use rademacher_classes::compose::Loss;
use rademacher_classes::{Labelled, Points, Predictor, Range, Sample, Stream};
use rademacher_concentration::binomial::{ln_cdf, ln_choose};
use rademacher_subclass::sparse::{self, Description, Sparse};

use crate::{close, delta};

/// Points of a square, with features in very different units, and labels made from their place.
fn square(rows: usize, seed: u64, label: impl Fn(f64, f64, &mut Stream) -> f64) -> Labelled {
    let (mut stream, mut values, mut labels) = (Stream::new(seed, 0), Vec::new(), Vec::new());
    for _ in 0..rows {
        let (x, y) = (stream.uniform(), stream.uniform());
        values.extend([1e6 * x, 1e-6 * y]);
        labels.push(label(x, y, &mut stream));
    }
    Labelled::new(Points::new(2, values).unwrap(), labels).unwrap()
}

/// A disc that covers 38% of the square, with 5% of the labels flipped.
fn disc(rows: usize, seed: u64) -> Labelled {
    square(rows, seed, |x, y, stream| {
        f64::from(((x - 0.5).hypot(y - 0.5) < 0.35) != (stream.uniform() < 0.05))
    })
}

/// Checks the bound against fresh rows, and against a binomial tail on the rows that were not used.
fn check<P: Predictor>(fit: &Sparse<P>, sample: &Labelled, most: f64) {
    let (predictor, bound) = (&fit.certified.predictor, fit.certified.risk.value());
    let truth = Loss::ZERO_ONE.mean(predictor, &disc(20_000, 99)).unwrap();
    assert!(truth < bound && bound < most, "{truth}, {bound}");
    let is_unused = |row: &usize| !fit.kept.contains(row) && !fit.set_aside.contains(row);
    let unused = sample.select(&(0..sample.rows()).filter(is_unused).collect::<Vec<_>>()).unwrap();
    let errors = Loss::ZERO_ONE.of(predictor, &unused).unwrap().iter().sum::<f64>() as u64;
    close(ln_cdf(unused.rows() as u64, errors, bound).unwrap(), delta().ln() - fit.description.nats(), 1e-5);
    assert!(fit.kept.iter().all(|row| !fit.set_aside.contains(row)));
}

/// The length of whole-number weights and an offset, from the formula in the documentation.
fn numbers(weights: &[f64], offset: f64) -> f64 {
    let (k, total) = (weights.len() as f64, weights.iter().map(|weight| weight.abs()).sum::<f64>());
    let counts = [k, total - k, offset.abs()].map(|count| ((count + 1.0) * (count + 2.0)).ln());
    counts.iter().sum::<f64>() + (k + 1.0) * 2_f64.ln() + ln_choose(total as u64 - 1, k as u64 - 1)
}

#[test]
fn a_scorecard_pays_for_its_cells_and_its_points() {
    let sample = disc(2_000, 1);
    let fit = sparse::scorecard(&sample, delta(), 5).unwrap();
    check(&fit, &sample, 0.23);
    let (card, mut order) = (&fit.certified.predictor, (0..2_000).collect::<Vec<usize>>());
    Stream::new(5, 0).shuffle(&mut order);
    let weights: Vec<f64> = card.terms().iter().map(|&(weight, _)| weight as f64).collect();
    let mut nats = numbers(&weights, card.threshold() as f64);
    for (turn, ((_, test), row)) in card.terms().iter().zip(&fit.kept).enumerate() {
        assert_eq!(sample.points().row(*row)[test.feature()], test.threshold());
        let place = order.iter().position(|other| other == row).unwrap() + 1;
        nats += (2.0 * place as f64 * (1.0 + 2e3_f64.ln()) / (turn + 1) as f64).ln();
    }
    close(fit.description.nats(), nats, 1e-9);
}

#[test]
fn a_kernel_classifier_pays_for_its_centres_weights_and_bandwidth() {
    let sample = disc(2_000, 2);
    let fit = sparse::kernel_classifier(&sample, delta(), 0).unwrap();
    check(&fit, &sample, 0.19);
    let score = &fit.certified.predictor.inner.0;
    assert!(
        score
            .coefficients()
            .iter()
            .chain([&(16.0 * score.offset() + 0.5)])
            .all(|weight| weight.fract() == 0.0)
    );
    let centres = ln_choose(512, fit.kept.len() as u64);
    close(
        fit.description.nats(),
        numbers(score.coefficients(), 16.0 * score.offset() + 0.5) + centres + 6_f64.ln(),
        1e-9,
    );
}

#[test]
fn prototypes_ignore_noise_and_do_not_depend_on_the_threads() {
    let sample = disc(2_000, 3);
    let fit = sparse::prototypes(&sample, delta(), 0).unwrap();
    check(&fit, &sample, 0.2);
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(one_thread.install(|| sparse::prototypes(&sample, delta(), 0)).unwrap().kept, fit.kept);
    assert_eq!(fit.set_aside.len(), 128);
}

#[test]
fn prototypes_find_a_pattern_that_no_single_one_improves() {
    let board = square(3_000, 6, |x, y, _| ((4.0 * x).floor() + (4.0 * y).floor()) % 2.0);
    assert!(sparse::prototypes(&board, delta(), 0).unwrap().certified.risk.value() < 0.3);
}

#[test]
fn a_tiny_sample_gets_a_kernel_classifier_that_is_no_worse_than_a_coin() {
    for seed in 0..30 {
        let sample = square(20, seed, |x, _, _| f64::from(x > 0.75));
        let fit = sparse::kernel_classifier(&sample, delta(), seed).unwrap();
        assert!(fit.certified.training_loss <= 0.5, "seed {seed}");
    }
}

#[test]
fn regression_is_bounded_in_the_units_of_the_labels() {
    let wave = |rows, seed| {
        square(rows, seed, |x, _, stream| 150.0 + 40.0 * (6.0 * x).sin() + 20.0 * (stream.uniform() - 0.5))
    };
    let fit =
        sparse::kernel_regression(&wave(3_000, 4), Range::new(100.0, 200.0).unwrap(), delta(), 0).unwrap();
    let truth = Loss::SQUARE.mean(&fit.certified.predictor, &wave(20_000, 5)).unwrap();
    // The noise alone costs 33, and a constant 870.
    assert!(33.0 < truth && truth < fit.certified.risk.value() && fit.certified.risk.value() < 400.0);
    assert!(fit.risk(delta().half()).unwrap().value() > fit.certified.risk.value());
}

#[test]
fn labels_that_are_coin_flips_are_never_certified_below_a_half() {
    for seed in 0..12 {
        let sample = square(2 + 9 * seed as usize, seed, |_, _, stream| stream.uniform().round());
        assert!(sparse::scorecard(&sample, delta(), seed).unwrap().certified.risk.covers(0.5));
        assert!(sparse::prototypes(&sample, delta(), seed).unwrap().certified.risk.covers(0.5));
        assert!(sparse::kernel_classifier(&sample, delta(), seed).unwrap().certified.risk.covers(0.5));
    }
}

#[test]
fn both_forms_of_the_bound_agree_on_zeros_and_ones() {
    let (description, losses) =
        (Description::new(40.0).unwrap(), [[0.0; 9].as_slice(), &[1.0]].concat().repeat(50));
    let exact = description.risk(500, 50, delta()).unwrap().value();
    close(description.loss_risk(&losses, Range::UNIT, delta()).unwrap().value(), exact, 1e-6);
    assert!(description.loss_risk(&[], Range::UNIT, delta()).unwrap().is_vacuous());
}

#[test]
fn a_kernel_regression_pays_for_its_unit_and_its_cut_off_too() {
    let sample = square(1_000, 6, |x, _, _| 0.4 * (6.0 * x).sin());
    let fit = sparse::kernel_regression(&sample, Range::new(-0.5, 0.5).unwrap(), delta(), 0).unwrap();
    let function = &fit.certified.predictor.inner.function;
    let in_unit = |exponent: i32, value: f64| value / f64::exp2(-0.5 * f64::from(exponent));
    let is_whole = |value: f64| (value - value.round()).abs() < 1e-9;
    let fits =
        |&exponent: &i32| function.coefficients().iter().all(|&weight| is_whole(in_unit(exponent, weight)));
    let exponent = (-20..40).find(fits).unwrap();
    let weights: Vec<f64> =
        function.coefficients().iter().map(|&weight| in_unit(exponent, weight).round()).collect();
    let offset = in_unit(exponent, 16.0 * function.offset()).round();
    let unit = f64::from(2 * (exponent.abs() + 1) * (exponent.abs() + 2)).ln();
    let choices = ln_choose(512, fit.kept.len() as u64) + f64::ln(6.0 * 16.0);
    close(fit.description.nats(), numbers(&weights, offset) + unit + choices, 1e-9);
}
