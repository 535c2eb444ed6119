//! The bounds from a count.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rademacher_classes::ln_sauer_sum;
use rademacher_concentration::{Delta, Range, binomial, hypergeometric};
use rademacher_subclass::Declared;
use rademacher_subclass::count::{DeviationBound, ErrorBound, LossBound, MAX_ROWS, risk_at_level};

use crate::{close, delta, rows, thresholds};

#[test]
fn the_three_forms_have_their_reference_values() {
    let table = [
        (1_000, [0.102_994, 0.017, 0.165, 0.027_638, 0.214_987]),
        (4_000, [0.084_838, 0.013_75, 0.153_5, 0.017_222, 0.172_555]),
    ];
    for (ghost, expected) in table {
        let (m, n) = (rows(ghost), rows(1_000));
        let any = DeviationBound::with_ghost_rows(n, m, Range::UNIT, &thresholds, delta()).unwrap();
        let errors = ErrorBound::with_ghost_rows(n, m, &thresholds, delta()).unwrap();
        let loss = LossBound::with_ghost_rows(n, m, Range::UNIT, &thresholds, delta()).unwrap();
        let found = [Ok(any.deviation()), errors.risk(0), errors.risk(100), loss.risk(0.0), loss.risk(0.1)];
        found.into_iter().zip(expected).for_each(|(found, value)| close(found.unwrap().value(), value, 1e-6));
        close(any.tail(any.deviation().value()).unwrap(), 0.05, 1e-12);
    }
}

#[test]
fn the_inversion_agrees_with_every_split_of_up_to_twelve_points() {
    for all in 2..=12_u32 {
        for n in 1..all {
            let splits: Vec<u32> = (0..1_u32 << all).filter(|split| split.count_ones() == n).collect();
            let (ghost, level) = (u64::from(all - n), 0.123_4);
            for k in 0..=n {
                let tail = |marked: u32| {
                    let few = splits.iter().filter(|&split| (split & ((1 << marked) - 1)).count_ones() <= k);
                    few.count() as f64 / splits.len() as f64
                };
                for marked in 0..=all {
                    let ln_tail = hypergeometric::ln_cdf(n.into(), ghost, marked.into(), k.into()).unwrap();
                    close(ln_tail.exp(), tail(marked), 1e-12);
                }
                let least = (0..=all - n + k).find(|&marked| tail(marked) <= level);
                let found = risk_at_level(rows(n.into()), rows(ghost), k.into(), Delta::new(level).unwrap());
                close(found.unwrap(), least.map_or(1.0, |least| f64::from(least - k) / ghost as f64), 1e-12);
            }
        }
    }
}

/// One function is a class of size 1, and the chance that its bound fails is a binomial sum.
#[test]
fn one_function_is_covered_at_every_risk() {
    for n in [1, 5, 30, 200] {
        let bound = ErrorBound::new(rows(n), &|_| 0.0, delta()).unwrap();
        for errors in 0..n {
            let risk = bound.risk(errors).unwrap().value();
            assert!(binomial::ln_cdf(n, errors, risk).unwrap() <= delta().ln());
        }
    }
}

/// In the class of all sets of at most d points, some member errs on d unseen points and on no others.
#[test]
fn the_default_covers_the_class_of_small_sets() {
    for (n, dimension) in [(100, 5), (1_000, 50), (1_000, 300)] {
        let bound = ErrorBound::new(rows(n), &|points| ln_sauer_sum(points, dimension), delta()).unwrap();
        // Among n + dimension points, `dimension` are surely unseen.
        assert!(bound.risk(0).unwrap().covers(dimension as f64 / (n + dimension) as f64));
    }
}

#[test]
fn tuning_beats_the_usual_ghost_sizes() {
    let (n, size) = (rows(5_000), |points| ln_sauer_sum(points, 8));
    for ghost in [n, rows(20_000)] {
        let plain = DeviationBound::with_ghost_rows(n, ghost, Range::UNIT, &size, delta()).unwrap();
        let tuned = DeviationBound::new(n, Range::UNIT, &size, delta()).unwrap();
        assert!(tuned.deviation().value() < plain.deviation().value() && tuned.ghost() > ghost);
        let plain = LossBound::with_ghost_rows(n, ghost, Range::UNIT, &size, delta()).unwrap();
        let tuned = LossBound::new(n, Range::UNIT, &size, delta()).unwrap();
        assert!(tuned.risk(0.2).unwrap().value() < plain.risk(0.2).unwrap().value() && tuned.ghost() > ghost);
    }
    let [usual, high] =
        [ErrorBound::new(n, &size, delta()), ErrorBound::anticipating(n, &[0.98], &size, delta())];
    assert!(high.unwrap().risk(4_900).unwrap().value() < usual.unwrap().risk(4_900).unwrap().value());
}

#[test]
fn an_escape_is_paid_for_twice() {
    let (n, size) = (rows(1_000), Declared { points: 2_000, ln_size: thresholds(2_000), escape: 0.012_5 });
    let any = DeviationBound::new(n, Range::UNIT, &size, delta()).unwrap();
    close(any.deviation().value(), 0.5 / 1e3_f64.sqrt() + (160_080_f64.ln() * 1_001.0).sqrt() / 1e3, 1e-12);
    close(any.tail(any.deviation().value()).unwrap(), 0.05, 1e-12);
    let halved = ErrorBound::with_ghost_rows(n, n, &thresholds, delta().half()).unwrap().risk(100).unwrap();
    close(
        ErrorBound::with_ghost_rows(n, n, &size, delta()).unwrap().risk(100).unwrap().value(),
        halved.value(),
        0.0,
    );
    assert_eq!(ErrorBound::new(n, &size, delta()).unwrap().ghost(), n);
    assert!(ErrorBound::new(n, &Declared { escape: 0.025, ..size }, delta()).is_err());
}

#[test]
fn a_range_only_shifts_and_scales() {
    let (n, range) = (rows(1_000), Range::new(-3.0, 5.0).unwrap());
    let bound = LossBound::with_ghost_rows(n, n, range, &thresholds, delta()).unwrap();
    close(bound.risk(-2.2).unwrap().value(), -3.0 + 8.0 * 0.214_987, 1e-5);
    assert!(bound.risk(5.0).unwrap().is_vacuous() && bound.risk(5.1).is_err());
}

#[test]
fn huge_sizes_do_not_overflow_and_bad_ones_are_refused() {
    let (n, huge) = (rows(1_000_000), |_| 100_000.0 * 2_f64.ln());
    // No bound can beat the union over 2^100000 fixed functions, which gives 0.066969.
    let risk = ErrorBound::new(n, &huge, delta()).unwrap().risk(0).unwrap().value();
    assert!((0.066_96..0.067).contains(&risk), "{risk}");
    assert!(LossBound::new(n, Range::UNIT, &huge, delta()).unwrap().risk(0.0).unwrap().value() < 0.067_1);
    assert!(ErrorBound::new(n, &|_| f64::INFINITY, delta()).unwrap().risk(0).unwrap().is_vacuous());
    assert!(ErrorBound::new(rows(MAX_ROWS), &thresholds, delta()).unwrap().risk(0).unwrap().value() < 1e-9);
    assert!(ErrorBound::new(rows(MAX_ROWS + 1), &thresholds, delta()).is_err());
    assert!(ErrorBound::new(n, &|_| f64::NAN, delta()).is_err());
    assert!(ErrorBound::new(n, &thresholds, delta()).unwrap().risk(1_000_001).is_err());
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_default_rises_with_errors_and_never_beats_a_single_function(
        n in 1_u64..20_000, dimension in 0_u64..300, part in 0.0..1.0, ln_delta in -40.0..-0.01,
    ) {
        let (delta, errors) = (Delta::from_ln(ln_delta).unwrap(), (part * n as f64) as u64);
        let bound = ErrorBound::new(rows(n), &|points| ln_sauer_sum(points, dimension), delta).unwrap();
        let risk = bound.risk(errors).unwrap().value();
        prop_assert!(risk <= bound.risk(errors + 1).unwrap().value());
        prop_assert!(risk >= binomial::clopper_pearson_upper(rows(n), errors, delta).unwrap().value());
    }
}

#[test]
fn the_two_plans_of_the_default_share_delta() {
    let (n, size) = (rows(1_000), |points| ln_sauer_sum(points, 10));
    let plans = [([0.0, 0.1, 0.5], 15.0 / 16.0), ([0.65, 0.85, 0.95], 1.0 / 16.0)].map(|(shares, part)| {
        ErrorBound::anticipating(n, &shares, &size, Delta::new(0.05 * part).unwrap()).unwrap()
    });
    let default = ErrorBound::new(n, &size, delta()).unwrap();
    for errors in (0..1_000).step_by(25) {
        let [usual, reserve] = plans.map(|plan| plan.risk(errors).unwrap().value());
        close(default.risk(errors).unwrap().value(), usual.min(reserve), 1e-12);
    }
}
