//! Uniform deviation bounds against simulation and against the classical forms.

use approx::assert_relative_eq;
use rademacher_classes::combinatorial::Thresholds;
use rademacher_classes::simulate::Population;
use rademacher_classes::{Class, Points, Range, Stream};
use rademacher_complexity::entropy::Entropy;
use rademacher_complexity::{Result, averages, links, uniform, variance};
use rademacher_concentration::{kl, self_bounding};

use crate::common::*;

#[test]
fn bounds_cover_the_kolmogorov_smirnov_statistic() -> Result<()> {
    let population = Population::uniform(Points::line((0..2_000).map(f64::from).collect())?);
    let (truth, n, level) = (Thresholds.project(population.support())?, size(400), delta(0.2));
    let fixed = [
        uniform::from_vc_dimension(n, 1, level)?,
        uniform::from_class::<Points, _>(&Thresholds, n, level)?,
        uniform::from_l1_cover(|u| (0.5 / u + 1.0).ceil().ln(), n, Range::UNIT, level)?,
        uniform::from_local_entropy_abs(&Entropy::vc(1), n, Range::UNIT, 1.0, level)?,
    ];
    assert_relative_eq!(fixed[0].value(), fixed[1].value(), max_relative = 1e-12);
    // The one-sided statistic exceeds t with probability about exp(−2 n t²).
    assert!(fixed.iter().all(|bound| f64::exp(-800.0 * bound.value().powi(2)) <= 0.2));
    for seed in 0..100 {
        let rows = population.draw_rows(n, &mut Stream::new(seed, 0))?;
        let deviation = population.deviation(&*truth, &population.counts(&rows)?)?.upper;
        let sample = rademacher_classes::Sample::select(population.support(), &rows)?;
        let class = Thresholds.project(&sample)?;
        let average = averages::rademacher(&*class, size(20), seed + 100)?;
        let measured = [
            uniform::from_average(&average, level)?,
            uniform::from_average_and_variance(&*class, &average, level)?,
        ];
        assert!(fixed.iter().chain(&measured).all(|bound| bound.covers(deviation)));
        assert!(measured[0].value() < fixed[0].value());
    }
    Ok(())
}

#[test]
fn bounds_hold_by_enumeration() -> Result<()> {
    let (class, masses, n) = (cube(2, 0.0, 1.0), [0.6, 0.4], 8);
    let all = samples(&class, &masses, n);
    let expected: f64 = all.iter().map(|(seen, mass)| mass * rademacher(seen)).sum();
    for level in [0.99, 0.5, 0.1] {
        let mut failures = [0.0; 3];
        for (seen, mass) in &all {
            let gaps =
                class.iter().zip(seen).map(|(f, seen)| dot(f, &masses) - seen.iter().sum::<f64>() / 8.0);
            let bounds = [
                uniform::from_average(&averages::rademacher_exact(&table(seen, Range::UNIT))?, delta(level))?,
                uniform::from_expected(size(8), Range::UNIT, expected, delta(level))?,
                uniform::from_expected_and_variance(size(8), Range::UNIT, expected, 0.24, delta(level))?,
            ];
            let deviation = largest(gaps);
            failures
                .iter_mut()
                .zip(bounds)
                .for_each(|(sum, bound)| *sum += mass * f64::from(!bound.covers(deviation)));
        }
        assert!(failures.iter().all(|&failure| failure <= level));
    }
    Ok(())
}

#[test]
fn sample_sizes_beat_the_classical_ones() -> Result<()> {
    let level = delta(0.05);
    for (d, t) in [(1, 0.1), (10, 0.02), (1_000, 0.3)] {
        let ln_cover = |u: f64| links::haussler(d, 1.0, u).unwrap_or(f64::INFINITY);
        let by_cover = uniform::sample_size(t, |n| {
            uniform::from_l1_cover(ln_cover, n, Range::SIGNED_UNIT, level.half())
        })?;
        assert!(by_cover.get() as f64 <= 128.0 / (t * t) * (ln_cover(t / 8.0) + 160_f64.ln()) / 8.0);
        let by_dimension = uniform::sample_size(t, |n| uniform::from_vc_dimension(n, d, level.half()))?;
        assert!(by_dimension.get() as f64 <= 32.0 * (d as f64 + level.ln_inverse()) / (t * t));
        assert!(
            uniform::from_vc_dimension(size(by_dimension.get() as usize - 1), d, level.half())?.value() >= t
        );
    }
    let finite = uniform::from_l1_cover(|_| 2.0, size(400), Range::SIGNED_UNIT, delta(f64::exp(-2.0)))?;
    assert_relative_eq!(finite.value(), 0.2 + 0.1, max_relative = 1e-13);
    assert!(uniform::sample_size(0.1, |n| uniform::from_expected(n, Range::UNIT, 0.06, level)).is_err());
    assert!(uniform::sample_size(0.1, |n| uniform::from_expected(n, Range::UNIT, -1.0, level)).is_err());
    assert!(uniform::from_vc_dimension(size(3), 5, level)?.is_vacuous());
    Ok(())
}

#[test]
fn local_sample_sizes_have_their_orders() -> Result<()> {
    for (entropy, order, tolerance) in [
        (Entropy::polynomial(1.0, 1.0)?, 3.0, 0.02),
        (Entropy::polynomial_log(1.0, 0.5)?, 2.5, 0.3),
        (Entropy::logarithmic(2.0, 2.0, 1.0)?, 2.0, 0.15),
    ] {
        let ln_size = |tau: f64| {
            let bound = |n| uniform::from_local_entropy_abs(&entropy, n, Range::UNIT, tau * tau, delta(0.05));
            (uniform::sample_size(tau * tau, bound).unwrap().get() as f64).log10()
        };
        assert!((order - 0.02..order + tolerance).contains(&(ln_size(1e-3) - ln_size(1e-2))));
    }
    Ok(())
}

#[test]
fn small_variances_give_a_smaller_bound() -> Result<()> {
    let rare = table(&vectors(1, 30, 20_000, |u| f64::from(u < 0.005)), Range::UNIT);
    let average = averages::rademacher(&rare, size(64), 1)?;
    let plain = uniform::from_average(&average, delta(0.05))?.value();
    assert!(uniform::from_average_and_variance(&rare, &average, delta(0.05))?.value() < 0.5 * plain);
    Ok(())
}

#[test]
fn consistent_thresholds_have_small_risk() {
    // The worst consistent threshold has risk above t only if no point falls in a gap of mass t.
    for (n, level) in [(30, 0.5), (1_000, 0.05), (1_000_000, 1e-9)] {
        let risk = uniform::consistent_risk(size(n), 1, delta(level)).value();
        assert!(2.0 * (1.0 - risk).powi(n as i32) <= level);
    }
}

#[test]
fn mendelsons_theorem_2_1_holds_with_the_constant_six() {
    let h = |u: f64| (1.0 + u) * u.ln_1p() - u;
    let printed = |u: f64| if u <= 1.0 { u * u } else { u * (1.0 + u.ln()).sqrt() };
    // Bousquet's exponent over the printed one, at the deviation t S.
    let ratio = |c: f64, t: f64| 4.0 * h((1.0 - 2.0 / c) * t / 4.0) / printed(t / c);
    let least = |c: f64| {
        (-400..800).map(|step| ratio(c, 10_f64.powf(f64::from(step) / 100.0))).fold(f64::INFINITY, f64::min)
    };
    assert_relative_eq!(least(6.0), 1.545, max_relative = 0.002);
    assert!(least(5.0) < 1.0);
}

#[test]
fn the_measured_variance_bound_pays_for_each_of_its_events() -> Result<()> {
    let (n, class) = (size(2_001), table(&vectors(1, 30, 2_001, |u| f64::from(u < 0.05)), Range::UNIT));
    let (average, third) = (averages::rademacher(&class, size(64), 1)?, delta(0.01));
    let expected =
        self_bounding::rademacher_mean_upper(n, average.upper(delta(0.005)).value(), 1.0, delta(0.005));
    assert_relative_eq!(average.expected_upper(third)?.value(), expected, max_relative = 1e-12);
    let largest =
        0.5 * kl::inverse_upper(2.0 * variance::largest(&class) * 1.000_5, third.ln_inverse() / 1e3)?;
    assert_relative_eq!(variance::largest_upper(&class, third)?.value(), largest, max_relative = 1e-12);
    assert_relative_eq!(
        uniform::from_average_and_variance(&class, &average, delta(0.03))?.value(),
        uniform::from_expected_and_variance(n, Range::UNIT, expected, largest, third)?.value(),
        max_relative = 1e-12
    );
    Ok(())
}
