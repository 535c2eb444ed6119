//! The default bound for 0/1 losses beside the best published ones.

use rademacher_classes::ln_sauer_sum;
use rademacher_concentration::hypergeometric::least_marked;
use rademacher_subclass::count::ErrorBound;
use rademacher_subclass::thesis::relative_risk;

use crate::{delta, rows};

/// Leboeuf, LeBlanc and Marchand (2021), Theorem 5, with the best of 161 ghost sizes from n/2 to
/// 512 n for this very number of errors.
fn tail_inversion(n: u64, dimension: u64, errors: u64) -> f64 {
    let at = |step: i32| {
        let ghost = (n as f64 * (f64::from(step) / 16.0).exp2()) as u64;
        let level = delta().half().half().split_ln(ln_sauer_sum(n + ghost, dimension));
        (least_marked(rows(n), ghost, errors, level).unwrap() - 1 - errors).max(1) as f64 / ghost as f64
    };
    (-16..=144).map(at).fold(1.0, f64::min)
}

/// Calls `compare` with n, the VC dimension, the errors and our bound.
fn for_each_case(shares: &[f64], mut compare: impl FnMut(u64, u64, u64, f64)) {
    for n in [1_000, 3_000, 10_000, 100_000, 1_000_000] {
        for dimension in [1, 2, 5, 20, 100, 1_000].into_iter().filter(|dimension| 10 * dimension <= n) {
            let bound = ErrorBound::new(rows(n), &|points| ln_sauer_sum(points, dimension), delta()).unwrap();
            for errors in shares.iter().map(|share| (share * n as f64) as u64) {
                compare(n, dimension, errors, bound.risk(errors).unwrap().value());
            }
        }
    }
}

const UP_TO_HALF: [f64; 8] = [0.0, 0.001, 0.01, 0.05, 0.1, 0.2, 0.35, 0.5];

#[test]
fn the_default_beats_tail_inversion_at_its_best_ghost_size() {
    for_each_case(&UP_TO_HALF, |n, dimension, errors, ours| {
        let rate = errors as f64 / n as f64;
        let ratio = (ours - rate) / (tail_inversion(n, dimension, errors) - rate);
        assert!(ratio < 0.97, "n {n}, dimension {dimension}, {errors} errors: {ratio}");
    });
}

#[test]
fn tail_inversion_wins_only_where_both_bounds_are_above_nine_tenths() {
    for_each_case(&[0.55, 0.6, 0.7, 0.8, 0.9, 0.97], |n, dimension, errors, ours| {
        let theirs = tail_inversion(n, dimension, errors);
        assert!(
            ours <= theirs || theirs > 0.9,
            "n {n}, dimension {dimension}, {errors} errors: {ours}, {theirs}"
        );
    });
}

#[test]
fn the_default_beats_both_of_vapniks_bounds() {
    for_each_case(&UP_TO_HALF, |n, dimension, errors, ours| {
        let (rate, size) = (errors as f64 / n as f64, |points| ln_sauer_sum(points, dimension));
        let additive = rate + 1.0 / n as f64 + ((size(2 * n) + 80_f64.ln()) / n as f64).sqrt();
        let relative = relative_risk(rows(n), rate, &size, delta()).unwrap().value();
        assert!(ours < additive && ours < relative, "n {n}, dimension {dimension}, {errors} errors");
    });
}
