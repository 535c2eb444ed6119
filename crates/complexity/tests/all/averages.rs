//! Rademacher and Gaussian averages, and the largest variance.

use std::f64::consts::FRAC_2_PI;

use approx::assert_abs_diff_eq;
use rademacher_classes::combinatorial::Thresholds;
use rademacher_classes::compose::{convex_hull, symmetric_hull};
use rademacher_classes::simulate::Population;
use rademacher_classes::{Class, Points, Range};
use rademacher_complexity::averages::{self, Average, MAX_DRAWS, Sampler};
use rademacher_complexity::{Result, variance};

use crate::common::*;

fn assert_near(average: Average, truth: f64) {
    let estimate = average.estimate();
    assert!(
        (estimate.value - truth).abs() <= 4.5 * estimate.standard_error.unwrap() + 1e-6,
        "{estimate:?}, {truth}"
    );
    assert!(
        average.lower(delta(1e-4)).covers(truth + 1e-15) && average.upper(delta(1e-4)).covers(truth - 1e-15)
    );
}

#[test]
fn averages_equal_enumeration() -> Result<()> {
    for (seed, class) in (0..).zip(small_classes()) {
        let (table, truth) = (signed(&class), rademacher(&class));
        let exact = averages::rademacher(&table, size(512), seed)?;
        assert_abs_diff_eq!(exact.estimate().value, truth, epsilon = 1e-14);
        assert_eq!((exact.draws(), exact.upper(delta(0.1)).delta()), (None, 0.0));
        assert_near(exact, truth);
        assert_near(averages::rademacher_abs(&table, size(512), seed)?, rademacher_abs(&class));
        assert_near(Sampler::rademacher(&table, seed)?.draw(size(2_000))?, truth);
    }
    Ok(())
}

#[test]
fn gaussian_averages_match_closed_forms() -> Result<()> {
    let mean_modulus = FRAC_2_PI.sqrt();
    assert_near(averages::gaussian(&signed(&cube(5, -1.0, 1.0)), size(4_000), 1)?, mean_modulus);
    assert_near(averages::gaussian(&signed(&cube(4, 0.5, 0.75)), size(4_000), 2)?, mean_modulus / 8.0);
    let one = averages::gaussian_abs(&signed(&vec![vec![0.5; 25]]), size(4_000), 3)?;
    assert_near(one, mean_modulus / 10.0);
    let margin = one.upper(delta(f64::exp(-2.0))).value() - one.estimate().value;
    assert_abs_diff_eq!(margin, 0.5 * (4.0 / 100_000_f64).sqrt(), epsilon = 1e-9);
    assert!(one.expected_upper(delta(0.1)).is_err());
    Ok(())
}

#[test]
fn monte_carlo_guarantees_fail_rarely_enough() -> Result<()> {
    for class in [vectors(1, 6, 9, |u| f64::from(u < 0.2)), vectors(2, 3, 9, |u| 0.8 + 0.1 * u)] {
        let (table, truth, mut failures) = (table(&class, Range::UNIT), rademacher(&class), [0, 0]);
        for seed in 0..1_000 {
            let average = Sampler::rademacher(&table, seed)?.draw(size(2))?;
            failures[0] += u32::from(!average.upper(delta(0.3)).covers(truth));
            failures[1] += u32::from(!average.lower(delta(0.3)).covers(truth));
        }
        assert!(failures.iter().all(|&count| count <= 300), "{failures:?}");
    }
    Ok(())
}

#[test]
fn centring_makes_the_error_follow_the_spread() -> Result<()> {
    // The members lie within 0.01 of a constant, far from 0 and from the middle of the range.
    for sign in [1.0, -1.0] {
        let class = mapped(&vec![[0.89, 0.91].repeat(50), [0.91, 0.89].repeat(50)], |value| sign * value);
        let draws = Sampler::rademacher(&signed(&class), 0)?.draws_for_error(1e-4, delta(f64::exp(-1.0)))?;
        assert!((400..1_000).contains(&draws.get()), "{draws}");
    }
    Ok(())
}

#[test]
fn a_requested_precision_is_reached() -> Result<()> {
    let table = table(&vectors(3, 20, 300, f64::round), Range::UNIT);
    let mut sampler = Sampler::rademacher(&table, 5)?;
    let draws = sampler.draws_for_error(0.002, delta(0.05))?;
    assert_eq!(draws.get(), 1_249);
    let average = sampler.clone().draw(draws)?;
    assert_abs_diff_eq!(average.upper(delta(0.05)).value() - average.estimate().value, 0.002, epsilon = 2e-6);
    let error = sampler.draw(sampler.draws_for_standard_error(3e-4)?)?.estimate().standard_error.unwrap();
    assert!((2e-4..3e-4).contains(&error), "{error}");
    assert!(
        sampler.draws_for_error(1e-9, delta(0.05)).is_err() && sampler.draws_for_standard_error(0.0).is_err()
    );
    assert!(sampler.draw(size(MAX_DRAWS as usize)).is_err() && averages::rademacher_exact(&table).is_err());
    Ok(())
}

#[test]
fn one_seed_gives_one_answer() {
    let table = signed(&vectors(4, 9, 130, |u| u));
    let on = |threads, instalments: &[usize]| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            [Sampler::rademacher(&table, 9).unwrap(), Sampler::gaussian(&table, 9).unwrap()].map(
                |mut sampler| {
                    instalments.iter().fold(None, |_, &draws| sampler.draw(size(draws)).ok()).unwrap()
                },
            )
        })
    };
    assert_eq!(on(1, &[1_000]), on(3, &[1, 700, 299]));
}

#[test]
fn expected_averages_equal_enumeration() -> Result<()> {
    let (class, masses) = (vectors(5, 4, 3, |u| u), [0.6, 0.3, 0.1]);
    let population = Population::weighted(table(&class, Range::UNIT), &masses)?;
    let all = samples(&class, &masses, 5);
    let truth: f64 = all.iter().map(|(seen, mass)| mass * rademacher(seen)).sum();
    let estimate =
        averages::expected_rademacher(population.support(), &population, size(5), size(40_000), 1)?;
    assert!((estimate.value - truth).abs() < 4.0 * estimate.standard_error.unwrap());
    let fails = |seen| {
        !averages::rademacher_exact(&table(seen, Range::UNIT))
            .unwrap()
            .expected_upper(delta(0.9))
            .unwrap()
            .covers(truth)
    };
    assert!(all.iter().filter(|(seen, _)| fails(seen)).map(|(_, mass)| mass).sum::<f64>() <= 0.9);
    // On a large sample signs and normals agree, and one constant has a closed form.
    let one = Population::uniform(signed(&vec![vec![1.0; 3]]));
    let hull = symmetric_hull(one.support())?;
    for expected in [averages::expected_rademacher, averages::expected_gaussian] {
        let estimate = expected(&hull, &one, size(10_000), size(10_000), 2)?;
        assert!((estimate.value - FRAC_2_PI.sqrt() / 100.0).abs() < 4.0 * estimate.standard_error.unwrap());
    }
    Ok(())
}

#[test]
fn the_largest_variance_equals_brute_force() -> Result<()> {
    let variance = |f: &Vec<f64>| norm(f).powi(2) - (f.iter().sum::<f64>() / f.len() as f64).powi(2);
    for class in small_classes() {
        let (table, truth) = (signed(&class), largest(class.iter().map(variance)));
        assert_abs_diff_eq!(variance::largest(&table), truth, epsilon = 1e-13);
        assert_abs_diff_eq!(variance::largest(&symmetric_hull(&table)?), truth, epsilon = 1e-13);
        assert!(variance::largest(&convex_hull(&table)) >= truth - 1e-15);
    }
    let points = Points::line(vec![1.0, 2.0, 3.0, 4.0, 5.0])?;
    assert_abs_diff_eq!(variance::largest(&*Thresholds.project(&points)?), 0.24, epsilon = 1e-13);
    for (p, level) in [(0.5, 0.9), (0.2, 0.5), (0.35, 0.05)] {
        let fails = |seen| {
            !variance::largest_upper(&table(seen, Range::UNIT), delta(level)).unwrap().covers(p * (1.0 - p))
        };
        let all = samples(&vec![vec![0.0, 1.0]], &[1.0 - p, p], 10);
        assert!(all.iter().filter(|(seen, _)| fails(seen)).map(|(_, mass)| mass).sum::<f64>() <= level);
    }
    Ok(())
}
