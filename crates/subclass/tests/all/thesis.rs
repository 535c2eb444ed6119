//! The thesis's own forms, the paired average, luckiness and the control of the variance.

use std::f64::consts::LN_2;

use rademacher_classes::{Stream, Table, ln_sauer_sum};
use rademacher_complexity::links::massart_abs;
use rademacher_complexity::shattering::{DEFAULT_BUDGET, vc_dimension};
use rademacher_concentration::{Delta, Range, binomial};
use rademacher_subclass::compression::CompressionBound;
use rademacher_subclass::count::ErrorBound;
use rademacher_subclass::luckiness::{self, Kind};
use rademacher_subclass::paired::{self, Differences};
use rademacher_subclass::thesis::{self, Symmetrization};
use rademacher_subclass::{share, variance};

use crate::{close, delta, rows, thresholds};

#[test]
fn the_thesis_forms_have_their_constants() {
    let n = rows(100_000);
    let theorem = Symmetrization::new(n, 0.1, 0.25, 0.001).unwrap();
    close(theorem.factor(), 0.999, 1e-12);
    let by_range = (2.0 * (0.01 + (-1_000.0_f64 / 128.0).exp()) + 0.001) / 0.999;
    close(theorem.tail_by_range(0.01, 1.0).unwrap(), by_range, 1e-12);
    let by_norm = (2.0 * (0.01 + (-1_000.0_f64 / 64.0).exp() + 0.002) + 0.001) / 0.999;
    close(theorem.tail_by_norm(0.01, 0.5, 0.002).unwrap(), by_norm, 1e-12);
    assert_eq!(Symmetrization::new(rows(10), 0.1, 0.25, 0.0).unwrap().tail(0.0).unwrap(), 1.0);
    close(
        thesis::deviation(n, 0.0, 2.0, delta()).unwrap().value(),
        2.0 * (128e-5 * 80_f64.ln()).sqrt(),
        1e-12,
    );
    let average = massart_abs(rows(1_000), thresholds(2_000), 1.0).unwrap();
    close(thesis::deviation(rows(1_000), average, 1.0, delta()).unwrap().value(), 1.0304, 1e-4);
}

#[test]
fn the_relative_bound_has_its_reference_values() {
    for (rate, expected) in [(0.0, 0.047_934), (0.1, 0.197_232)] {
        close(
            thesis::relative_risk(rows(1_000), rate, &thresholds, delta()).unwrap().value(),
            expected,
            1e-6,
        );
    }
}

#[test]
fn gats_bound_fails_with_the_printed_sign() {
    // One fair 0/1 function on one point always deviates by 1/2.
    close(2.0 * (-0.25_f64 - 1.0).exp(), 0.573, 1e-3);
    assert_eq!(thesis::data_dependent_tail(rows(1), &|_| 0.0, 0.5).unwrap(), 1.0);
    for (n, k) in [(10, 1), (100, 30), (1_000, 420)] {
        let t = 0.5 - k as f64 / n as f64;
        let bound = thesis::data_dependent_tail(rows(n), &|_| 0.0, t).unwrap();
        assert!(2.0 * binomial::ln_cdf(n, k, 0.5).unwrap().exp() <= bound);
        assert!(bound <= 2.0 * (-(n as f64) * t * t + 2.0 * t).exp());
    }
}

#[test]
fn a_size_that_is_small_beside_two_to_the_n_does_not_give_learning() {
    // Among all 0/1 functions on n/2 points, one errs exactly on the points that were not drawn.
    let n = 20_000;
    let (mut stream, mut unseen) = (Stream::new(2, 0), vec![1.0; n / 2]);
    (0..n).for_each(|_| unseen[stream.below(n / 2)] = 0.0);
    let risk = unseen.iter().sum::<f64>() / unseen.len() as f64;
    close(risk, (-2.0_f64).exp(), 0.01);
    let bound = ErrorBound::new(rows(n as u64), &|_| 0.5 * n as f64 * LN_2, delta()).unwrap();
    assert!(bound.risk(0).unwrap().covers(risk));
}

#[test]
fn one_function_has_an_undivided_average_of_order_root_n() {
    for n in [100_u64, 10_000] {
        let term = |k: u64| binomial::ln_pmf(n, k, 0.5).unwrap().exp() * (2.0 * k as f64 - n as f64).abs();
        assert!((0..=n).map(term).sum::<f64>() >= (n as f64 / 2.0).sqrt());
    }
}

#[test]
fn the_paired_bound_holds_over_all_signs() {
    let (n, mut stream) = (14, Stream::new(3, 0));
    for scale in [0.2, 1.0] {
        let vectors: Vec<Vec<f64>> =
            (0..6).map(|_| (0..n).map(|_| scale * (2.0 * stream.uniform() - 1.0)).collect()).collect();
        let supremum = |signs: u32| {
            let mean = |vector: &Vec<f64>| {
                (0..n).map(|i| if signs >> i & 1 == 1 { vector[i] } else { -vector[i] }).sum::<f64>()
            };
            vectors.iter().map(mean).fold(f64::MIN, f64::max) / n as f64
        };
        let suprema: Vec<f64> = (0..1 << n).map(supremum).collect();
        let average = suprema.iter().sum::<f64>() / suprema.len() as f64;
        let norm = vectors
            .iter()
            .map(|vector| (vector.iter().map(|x| x * x).sum::<f64>() / n as f64).sqrt())
            .fold(0.0, f64::max);
        assert!(average <= Differences::from_count(rows(n as u64), 6_f64.ln(), norm).unwrap().average);
        for chance in [0.9, 0.5, 0.1] {
            let differences = Differences { average, norm, escape: 0.0 };
            let bound =
                paired::deviation(rows(n as u64), Range::UNIT, differences, Delta::new(chance).unwrap())
                    .unwrap();
            let failures = suprema.iter().filter(|&&supremum| !bound.covers(supremum)).count();
            assert!(failures as f64 <= chance * suprema.len() as f64);
        }
    }
    let escaping = Differences { average: 0.1, norm: 1.0, escape: 0.015 };
    let bound = paired::deviation(rows(10_000), Range::UNIT, escaping, delta()).unwrap();
    close(bound.value(), 0.105 + (2e-4 * 100_f64.ln()).sqrt(), 1e-12);
}

#[test]
fn the_empirical_vc_bound_has_its_reference_values() {
    let quarter = delta().half().half();
    for (dimension, doubled, risk) in [(3, 15, 0.129), (10, 33, 0.231)] {
        assert_eq!(luckiness::doubled_dimension(rows(1_000), dimension, quarter).unwrap(), doubled);
        assert!(doubled as f64 <= 4.0 * (dimension as f64 + quarter.ln_inverse()));
        close(luckiness::empirical_vc_risk(rows(1_000), dimension, 0, delta()).unwrap().value(), risk, 1e-12);
    }
    assert!(luckiness::empirical_vc_risk(rows(10), 10, 0, delta()).unwrap().is_vacuous());
    assert!(luckiness::empirical_vc_risk(rows(10), 11, 0, delta()).is_err());
}

/// The class of all sets of 8 points, of which the law all but ignores 6.
#[test]
fn a_kind_sample_lowers_the_empirical_vc_bound_and_it_still_covers() {
    let chances = [0.6, 0.399_994, 1e-6, 1e-6, 1e-6, 1e-6, 1e-6, 1e-6];
    let mut stream = Stream::new(5, 0);
    let mut draw = |_| {
        let mut left = stream.uniform();
        chances
            .iter()
            .take_while(|&chance| {
                left -= chance;
                left >= 0.0
            })
            .count()
    };
    let sample: Vec<usize> = (0..2_000).map(&mut draw).collect();
    let losses: Vec<f64> =
        sample.iter().flat_map(|point| (0..256).map(move |set| f64::from(set >> point & 1))).collect();
    let dimension =
        vc_dimension(&Table::from_rows(256, &losses, Range::UNIT).unwrap(), DEFAULT_BUDGET).unwrap();
    assert_eq!(dimension.upper, 2);
    let bound =
        |dimension, errors| luckiness::empirical_vc_risk(rows(2_000), dimension, errors, delta()).unwrap();
    for set in 0..256 {
        let errors = sample.iter().filter(|&point| set >> point & 1 == 1).count() as u64;
        let risk: f64 = (0..8).map(|point| f64::from(set >> point & 1) * chances[point]).sum();
        assert!(bound(2, errors).covers(risk.min(1.0)));
    }
    assert!(bound(2, 0).value() < 0.6 * bound(8, 0).value());
}

#[test]
fn sparsity_as_luckiness_is_weaker_than_compression() {
    let n = rows(1_000);
    let plain =
        ErrorBound::with_ghost_rows(n, n, &|points| ln_sauer_sum(points, 10), share(delta(), 10)).unwrap();
    close(plain.risk(0).unwrap().value(), 0.097, 1e-12);
    let tuned = luckiness::sparsity_risk(n, 10, 0, delta()).unwrap();
    let compression = CompressionBound::new(n, 10, 0.0, delta()).unwrap().risk(0).unwrap();
    assert!(compression.value() < tuned.value() && tuned.value() < 0.075 && tuned.delta() == 0.05);
}

#[test]
fn luckiness_pays_for_its_level_and_implies_the_thesis_form() {
    let n = rows(10_000);
    let ln_omega = |chance: Delta| {
        close(chance.get(), 0.0125, 1e-15);
        1_000_f64.ln()
    };
    let [class, algorithm] = [Kind::Class, Kind::Algorithm]
        .map(|kind| luckiness::deviation(kind, n, Range::UNIT, ln_omega, delta()).unwrap().value());
    close(class, 0.0051 + (10_001.0 * (1_024.0 * 80.0 * 132.0_f64).ln()).sqrt() / 1e4, 1e-12);
    close(algorithm - class, 1e-4, 1e-12);
    // With its level fixed, each side fails with probability 2(2δ′ + δ′), where δ′ = δ/12.
    for (n, bits, chance) in [(11, 1, 0.999), (100, 1, 0.999), (1_000, 3, 0.05), (1_000_000, 500, 1e-9)] {
        let (rows_f, exponent) = (n as f64, (bits - 1) as f64 * LN_2 + (12.0_f64 / chance).ln());
        let sharp = 0.5 / rows_f.sqrt() + 2.0 / rows_f + ((rows_f + 1.0) * exponent).sqrt() / rows_f;
        let thesis =
            thesis::luckiness_deviation(rows(n), Range::UNIT, rows(bits), Delta::new(chance).unwrap());
        assert!(sharp <= thesis.unwrap().value());
    }
    assert!(
        luckiness::rademacher_deviation(n, Range::UNIT, &[0.01], |_| 0.02, delta()).unwrap().is_vacuous()
    );
}

#[test]
fn the_union_of_small_lucky_sets_is_not_the_only_set_with_its_properties() {
    // Three distinct loss vectors, so the packing number of a set is its size.
    let luck = [2, 1, 1];
    let lucky_set = |member: usize| (0..3).filter(|&other| luck[other] >= luck[member]).count();
    let required: u32 = (0..3).filter(|&member| lucky_set(member) <= 2).map(|member| 1 << member).sum();
    let sets: Vec<u32> =
        (0..8_u32).filter(|set| set.count_ones() <= 2 && set & required == required).collect();
    assert_eq!(sets, [0b001, 0b011, 0b101]);
}

#[test]
fn the_ratio_inequality_needs_twice_the_printed_radius() {
    // The multiples of an indicator of mean 0.1, with t = 0.05 and n = 1,000.
    let (below, above) = (
        |k| binomial::ln_cdf(1_000, k, 0.1).unwrap().exp(),
        |k| binomial::ln_sf(1_000, k, 0.1).unwrap().exp(),
    );
    let left = below(50);
    // A mean square of at most t allows the multiple 1/√2, which must deviate by 0.05 √2.
    let printed = 2.0 * (below(29) + above(171));
    close(left, 6.0e-9, 1e-10);
    close(printed, 7.9e-12, 1e-13);
    assert!(left <= variance::ratio_tail(rows(1_000), 0.05, 1.0, 0.01).unwrap());
    let rise: f64 = 0.03 * 2.0 / 0.18;
    let bousquet = -1_000.0 * 0.18 / 4.0 * ((1.0 + rise) * rise.ln_1p() - rise);
    close(variance::ratio_tail(rows(1_000), 0.05, 1.0, 0.01).unwrap().ln(), bousquet, 1e-9);
}

/// The indicators of 0..s for s ≤ t: a signed sum is a random walk over the points below t.
#[test]
fn small_variance_gives_the_three_tails() {
    let (n, t, trials) = (2_500, 0.2, 300);
    let walk = |steps: usize, stream: &mut Stream| {
        let step = |sum: &mut i32, _| {
            *sum += 2 * stream.below(2) as i32 - 1;
            Some(sum.abs())
        };
        f64::from((0..steps).scan(0, step).max().unwrap_or(0)) / n as f64
    };
    let trial = |index: u64| {
        let mut stream = Stream::new(4, index);
        let below = (0..n).filter(|_| stream.uniform() <= t).count();
        let walks: Vec<f64> = (0..20).map(|_| walk(below, &mut stream)).collect();
        [walks[0], walks.iter().sum::<f64>() / 20.0, below as f64 / n as f64]
    };
    let outcomes: Vec<[f64; 3]> = (0..trials).map(trial).collect();
    let frequency = |event: &dyn Fn(&[f64; 3]) -> bool| {
        outcomes.iter().filter(|o| event(o)).count() as f64 / trials as f64
    };
    let average = outcomes.iter().map(|outcome| outcome[1]).sum::<f64>() / trials as f64;
    close(average, (std::f64::consts::FRAC_PI_2 * t / n as f64).sqrt(), 5e-4);
    let process = variance::process_tail(rows(n), t, average).unwrap();
    let projection = variance::large_projection_tail(rows(n), t, average).unwrap();
    let squares = variance::mean_square(rows(n), t, average, 1.0, delta()).unwrap();
    close(process, (-4_500.0_f64 / 608.0).exp(), 1e-15);
    close(projection, (-1_500.0_f64 / 128.0).exp() + (-1_500.0_f64 / 88.0).exp(), 1e-15);
    assert!(frequency(&|outcome| outcome[0] >= t / 4.0) <= process);
    assert!(frequency(&|outcome| outcome[1] > t / 8.0 || outcome[2] > 2.0 * t) <= projection);
    assert!(frequency(&|outcome| !squares.covers(outcome[2])) <= 0.05);
    assert!(variance::process_tail(rows(n), t, t / 15.0).is_err());
}

#[test]
fn each_level_of_rademacher_luckiness_has_its_share_of_delta() {
    let bound = luckiness::rademacher_deviation(rows(10_000), Range::UNIT, &[0.001, 0.02], |_| 0.01, delta());
    close(bound.unwrap().value(), 0.02 + 0.005 + (2.0 * f64::ln(4.0 * 6.0 / 0.05) / 1e4).sqrt(), 1e-12);
}
