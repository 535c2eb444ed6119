//! The bounds for a mean against exact convolutions.

use approx::assert_relative_eq;
use rademacher_concentration::{Inequality, Range, Result, hypergeometric, self_bounding, talagrand};

use crate::laws::{Law, convolve, delta, size};

const VARIABLES: [&[f64]; 6] =
    [&[0.5, 0.5], &[0.99, 0.01], &[0.1, 0.9], &[0.05, 0.9, 0.05], &[0.7, 0.29, 0.0, 0.01], &[0.2; 5]];

#[test]
fn bounds_for_a_mean_dominate_exact_tails() -> Result<()> {
    for (masses, n) in VARIABLES.into_iter().flat_map(|masses| [1, 2, 5, 20, 150].map(|n| (masses, n))) {
        let (one, law) = (Law::sample_mean(masses, 1), Law::sample_mean(masses, n));
        let (mean, variance) = (one.mean(), one.variance());
        law.above().assert_dominated(Inequality::markov(mean)?, n);
        law.above().map(f64::abs).assert_dominated(Inequality::chebyshev(variance)?, n);
        for (side, reach) in [(law.above(), 1.0 - mean), (law.below(), mean)] {
            let mut bounds = vec![
                Inequality::hoeffding(Range::UNIT),
                Inequality::bounded_differences(1.0)?,
                Inequality::hoeffding_kl(reach)?,
                Inequality::bentkus(reach)?,
                Inequality::bennett(variance, reach)?,
                Inequality::bernstein(variance, reach)?,
                Inequality::bentkus_variance(variance, reach)?,
            ];
            bounds.extend((masses.len() == 2).then_some(Inequality::binomial(reach)?));
            bounds.into_iter().for_each(|bound| side.clone().assert_dominated(bound, n));
        }
        law.above().assert_dominated(Inequality::self_bounding_above(mean)?, n);
        law.below().assert_dominated(Inequality::self_bounding_below(mean)?, n);
    }
    Ok(())
}

#[test]
fn sharp_cases_are_attained() -> Result<()> {
    let tail = |bound: Inequality, n, t| bound.ln_tail(size(n), t).unwrap().exp();
    // A variable that is 4 with probability 1/4, and one that is ±2 with probability 1/8 each.
    assert_relative_eq!(tail(Inequality::markov(1.0)?, 1, 3.0), 0.25, max_relative = 1e-13);
    assert_relative_eq!(tail(Inequality::chebyshev(1.0)?, 1, 2.0), 0.25, max_relative = 1e-13);
    assert_relative_eq!(
        tail(Inequality::hoeffding_kl(0.25)?, 9, 0.25),
        0.75_f64.powi(9),
        max_relative = 1e-11
    );
    assert_relative_eq!(tail(Inequality::binomial(0.5)?, 10, 0.2), 176.0 / 1024.0, max_relative = 1e-10);
    Ok(())
}

#[test]
fn hoeffdings_lemma_holds() {
    for (masses, s) in VARIABLES.into_iter().flat_map(|masses| [-9.0, -0.5, 0.1, 3.0].map(|s| (masses, s))) {
        let moment = Law::sample_mean(masses, 1).above().map(|value| f64::exp(s * value)).mean();
        assert!(moment.ln() <= s * s / 8.0);
    }
}

#[test]
fn the_bounds_are_ordered() -> Result<()> {
    for (n, mean, level) in [(40, 0.3, 0.05), (1_000, 0.1, 1e-6), (1_000_000_000, 0.01, 1e-300)] {
        let (n, level, variance) = (size(n), delta(level), mean * (1.0 - mean));
        let radius = |bound: Inequality| bound.radius(n, level).value();
        let exact = radius(Inequality::binomial(mean)?);
        assert!(
            [exact, radius(Inequality::hoeffding_kl(mean)?), radius(Inequality::hoeffding(Range::UNIT))]
                .is_sorted()
        );
        let (bennett, closed) =
            (radius(Inequality::bennett(variance, 1.0)?), talagrand::upper(n, 0.0, variance, 1.0, level));
        assert!([exact, bennett, closed, radius(Inequality::bernstein(variance, 1.0)?)].is_sorted());
    }
    Ok(())
}

#[test]
fn sampling_without_replacement_is_dominated() -> Result<()> {
    for n in [1, 10, 39, 40] {
        let atom = |k| (0.3 - k as f64 / n as f64, hypergeometric::ln_pmf(n, 40 - n, 12, k).unwrap().exp());
        let law = Law((0..=n).map(atom).collect());
        law.clone().assert_dominated(Inequality::hypergeometric(40, 12)?, n);
        law.assert_dominated(Inequality::hoeffding_kl(0.3)?, n);
    }
    Ok(())
}

#[test]
fn empirical_bernstein_covers_the_mean() {
    for (n, p, level) in [(2, 0.5, 0.9), (60, 0.05, 0.5), (200, 0.5, 0.3), (400, 0.02, 0.05)] {
        let failure = Law::sample_mean(&[1.0 - p, p], n).chance(|mean| {
            let variance = mean * (1.0 - mean) * n as f64 / (n - 1) as f64;
            let bound = Inequality::empirical_bernstein(variance, Range::UNIT).unwrap();
            !bound.radius(size(n), delta(level)).covers(p - mean)
        });
        assert!(failure <= level);
    }
}

#[test]
fn self_bounding_limits_cover_binomial_counts() -> Result<()> {
    for (n, p) in [(10, 0.3), (200, 0.01), (200, 0.1), (300, 0.9)] {
        let (law, mean) = (Law::sample_mean(&[1.0 - p, p], n).map(|share| share * n as f64), n as f64 * p);
        let masses = convolve(&[1.0 - p, p], n);
        // The chance that the count on 2n points passes a limit set from the first n.
        let doubling = |limit: &dyn Fn(f64) -> f64| -> f64 {
            let given = |first: f64, limit: f64| law.chance(|second| first + second > limit);
            masses.iter().enumerate().map(|(z, mass)| mass * given(z as f64, limit(z as f64))).sum()
        };
        for level in [0.5, 0.05, 1e-6] {
            assert!(law.chance(|z| self_bounding::mean_upper(z, 1.0, delta(level)) < mean) <= level);
            assert!(law.chance(|z| z > self_bounding::value_upper(mean, 1.0, delta(level))) <= level);
            assert!(doubling(&|z| self_bounding::doubled_upper(z, delta(level)).unwrap().value()) <= level);
        }
        for slack in [0.0, 5.0, 50.0] {
            assert!(doubling(&|z| 4.0 * z + slack).ln() <= self_bounding::doubled_ln_tail(mean, slack)?);
        }
    }
    let expected = f64::exp(-3.0) + f64::exp(-1.75);
    assert_relative_eq!(self_bounding::doubled_ln_tail(14.0, 14.0)?.exp(), expected, max_relative = 1e-13);
    Ok(())
}

#[test]
fn each_step_of_the_doubling_lemma_gets_half_of_delta() -> Result<()> {
    // With ln(2/δ) = 2 and Z = 3, the mean is at most W = 9.
    let bound = self_bounding::doubled_upper(3.0, delta(2.0 * f64::exp(-2.0)))?.value();
    assert_relative_eq!(bound, 18.0 + 2.0 * 18_f64.sqrt() + 2.0 / 3.0, max_relative = 1e-12);
    Ok(())
}
