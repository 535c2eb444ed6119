use std::assert_matches;

use num_complex::Complex64;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use super::*;

/// Samples that are skewed, nearly constant, heavy-tailed or full of ties.
fn hard_sample(kind: usize, n: usize, random: &mut ChaCha8Rng) -> Vec<f64> {
    let mut draw = |row: usize| {
        let u: f64 = random.random();
        match kind % 8 {
            0 => 2.0 * u - 1.0,
            1 => u.powi(10),
            2 => 1.0 - u.powi(6),
            3 => {
                if row < 3 {
                    -1.0
                } else {
                    0.004 * u
                }
            }
            4 => 0.3 + 1e-6 * u,
            5 => (3.0 * u).floor() / 2.0,
            6 => {
                if u < 0.97 {
                    0.0
                } else {
                    60.0 * (u - 0.985)
                }
            }
            _ => libm::exp(-40.0 * u) * if row.is_multiple_of(2) { 1.0 } else { -1.0 },
        }
    };
    (0..n).map(&mut draw).collect()
}

fn summary(values: &[f64], delta: f64) -> Summary {
    let read = |first: usize, out: &mut [f64]| out.copy_from_slice(&values[first..][..out.len()]);
    Summary::from_blocks(values.len(), &read, Range::SIGNED_UNIT, Delta::new(delta).unwrap()).unwrap()
}

fn exact_tail(values: &[f64], level: f64) -> f64 {
    let groups: Vec<Group> =
        values.iter().chain(&[1.0]).map(|value| Group { value: value - level, count: 1.0 }).collect();
    tail_by_recursion(&groups)
}

#[test]
fn recursion_matches_the_closed_form_for_distinct_values() {
    // For distinct values the tail is the sum over the positive a of the product of a/(a − b).
    let values = [-0.9, -0.35, 0.1, 0.45, 0.8];
    let term = |&a: &f64| values.iter().filter(|&&b| b != a).map(|b| a / (a - b)).product::<f64>();
    let closed: f64 = values.iter().filter(|&&a| a > 0.0).map(term).sum();
    assert!((tail_by_recursion(&values.map(|value| Group { value, count: 1.0 })) - closed).abs() < 1e-14);
}

#[test]
fn the_exact_tail_at_the_bound_is_just_under_delta() {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut bulks = 0;
    for kind in 0..8 {
        for n in [1, 2, 7, 64, 65, 300, 2_500] {
            for delta in [0.9, 0.3, 0.05, 1e-4, 1e-12] {
                let values = hard_sample(kind, n, &mut random);
                let summary = summary(&values, delta);
                bulks += usize::from(summary.bulk.is_some());
                let bound = summary.upper().value();
                let ratio = exact_tail(&values, bound) / delta;
                assert!(ratio <= 1.0 || bound == 1.0, "kind {kind}, n {n}, delta {delta}: unsafe, {ratio}");
                // Next to the top of the range the tail is too steep to judge by its ratio.
                assert!(
                    ratio > 1.0 - 1e-4 || exact_tail(&values, bound - 2e-9) > delta,
                    "kind {kind}, n {n}, delta {delta}: loose, {ratio}"
                );
                assert!(summary.reaches(bound - 1e-6) && !summary.reaches(bound + 1e-9));
            }
        }
    }
    assert!(bulks >= 10, "only {bulks} samples used the series");
}

#[test]
fn the_series_agrees_with_the_values_themselves_on_large_samples() {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for kind in [0, 1, 2, 3, 5, 6, 7] {
        for delta in [0.05, 1e-300] {
            let values = hard_sample(kind, 40_000, &mut random);
            let (short, mean) = (summary(&values, delta), values.iter().sum::<f64>() / 4e4);
            let counts: Vec<_> = values.iter().map(|&value| (value, 1)).collect();
            let full = Summary::from_counts(&counts, short.range, short.delta).unwrap().upper().value();
            let looser = (short.upper().value() - full) / (full - mean);
            assert!((-1e-7..1e-5).contains(&looser), "kind {kind}, delta {delta}: {looser}");
        }
    }
}

#[test]
fn the_order_of_the_values_changes_no_bit() {
    let mut random = ChaCha8Rng::seed_from_u64(3);
    for kind in 0..8 {
        let mut values = hard_sample(kind, 5_000, &mut random);
        let shuffled = summary(&values, 0.01).upper();
        values.sort_by(f64::total_cmp);
        assert_eq!(summary(&values, 0.01).upper(), shuffled);
    }
}

#[test]
fn repeating_a_summary_is_repeating_the_sample() {
    let values = hard_sample(1, 1_500, &mut ChaCha8Rng::seed_from_u64(4));
    let repeated = summary(&values, 0.05).repeated(NonZeroU64::new(3).unwrap()).upper().value();
    assert!((repeated - summary(&values.repeat(3), 0.05).upper().value()).abs() < 1e-8);
}

#[test]
fn bad_samples_are_refused_with_their_row() {
    let delta = Delta::new(0.05).unwrap();
    assert_matches!(upper(&[], Range::UNIT, delta), Err(crate::Error::Empty { .. }));
    for bad in [f64::NAN, f64::INFINITY, 1.5, -0.1] {
        let mut values = vec![0.5; 3_000];
        values[2_000] = bad;
        for bound in [upper, lower] {
            assert_matches!(
                bound(&values, Range::UNIT, delta),
                Err(crate::Error::OutOfRange { row: 2_000, .. })
            );
        }
    }
}

#[test]
fn screening_never_dismisses_a_level_below_the_clopper_pearson_limit() {
    for n in [1_000, 1_000_000, 1_000_000_000_000_u64] {
        for delta in [0.05, 1e-300].map(|delta| Delta::new(delta).unwrap()) {
            let ones = 3 * n / 10;
            let limit = binomial::clopper_pearson_upper(n.try_into().unwrap(), ones, delta).unwrap().value();
            let summary = Summary::from_counts(&[(0.0, n - ones), (1.0, ones)], Range::UNIT, delta).unwrap();
            let step = 1e-4 * (limit - 0.3);
            assert!(summary.reaches(limit - step) && !summary.reaches(limit + step), "{n}, {delta:?}");
        }
    }
}

#[test]
fn the_series_is_within_its_stated_error() {
    let values = hard_sample(0, 5_000, &mut ChaCha8Rng::seed_from_u64(5));
    let bulk = summary(&values, 0.05).bulk.unwrap();
    assert_eq!(bulk.count, 5_000.0);
    for z in [Complex64::new(0.65, 0.0), Complex64::new(0.3, 0.6)] {
        let term = |value: &f64| -((1.0 - z * value) / (1.0 - z * bulk.centre)).ln();
        let (series, error) = bulk.series(z).unwrap();
        let missed = (values.iter().map(term).sum::<Complex64>() - series).norm();
        assert!(1e-3 * error < missed && missed <= error, "{missed} of {error}");
    }
}

#[test]
fn a_series_used_past_its_design_errs_on_the_safe_side() {
    let mut random = ChaCha8Rng::seed_from_u64(6);
    let mut loosest = 0.0_f64;
    for kind in [0, 1, 2] {
        let values = hard_sample(kind, 20_000, &mut random);
        let (summary, mean) = (summary(&values, 0.05), values.iter().sum::<f64>() / 2e4);
        for level in (1..60).map(|step| mean + 0.004 * f64::from(step)).filter(|&level| level < 0.99) {
            let group = |value: f64| Group { value: value - level, count: 1.0 };
            let all: Vec<_> = values.iter().copied().map(group).collect();
            let bulk = summary.bulk.as_ref().unwrap();
            assert_eq!(bulk.count, 2e4);
            let short = integral::ln_tail(&[group(1.0)], Some(&bulk.shifted(level)), 1.0 - level);
            let full = integral::ln_tail(&[all, vec![group(1.0)]].concat(), None, 1.0 - level);
            assert!(short >= full - 1e-7, "kind {kind}, level {level}: {short} against {full}");
            loosest = loosest.max(if short < 0.0 { short - full } else { 0.0 });
        }
    }
    assert!(loosest > 0.01, "the series never erred: {loosest}");
}
