//! The bounds for functions of independent points, against enumeration.

use rademacher_concentration::{Inequality, Result, talagrand};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::laws::{Law, delta, size};

/// Vectors with entries between −1 and 1, of which `density` are not 0.
fn vectors(seed: u64, count: u64, length: usize, density: f64) -> Vec<Vec<f64>> {
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut entry = || f64::from(random.random_bool(density)) * random.random_range(-1.0..1.0);
    (0..count).map(|_| (0..length).map(|_| entry()).collect()).collect()
}

fn largest(values: impl Iterator<Item = f64>) -> f64 {
    values.fold(f64::NEG_INFINITY, f64::max)
}

#[test]
fn rademacher_processes_obey_the_moment_and_tail_bounds() -> Result<()> {
    for seed in 0..24 {
        let n = 1 + seed as u32 % 10;
        let class = vectors(seed, 1 + seed % 7, n as usize, if seed % 2 == 0 { 1.0 } else { 0.4 });
        let norm =
            largest(class.iter().map(|f| (f.iter().map(|x| x * x).sum::<f64>() / f64::from(n)).sqrt()));
        for fold in [|x| x, f64::abs] {
            let law = Law::of(&[0.5, 0.5], n, |bits| {
                let sum =
                    |f: &Vec<f64>| f.iter().zip(bits).map(|(x, &bit)| x * (2.0 * bit as f64 - 1.0)).sum();
                largest(class.iter().map(sum).map(fold)) / f64::from(n)
            });
            for s in [-40.0, -5.0, -0.5, 0.5, 5.0, 40.0] {
                let moment = law.above().map(|z| f64::exp(s * z)).mean();
                assert!(moment.ln() <= s * s * norm * norm / f64::from(n) + 1e-12);
            }
            for side in [law.above(), law.below()] {
                side.assert_dominated(Inequality::rademacher_process(norm, 1.0)?, n.into());
            }
        }
    }
    Ok(())
}

#[test]
fn convex_functions_of_biased_bits_are_dominated() -> Result<()> {
    for (p, n) in [(0.5, 10), (0.1, 10), (0.9, 9), (0.3, 1)] {
        let mut law =
            Law::of(&[1.0 - p, p], n, |bits| (bits.iter().sum::<usize>() as f64 / f64::from(n)).sqrt());
        for side in [law.above(), law.below()] {
            side.assert_dominated(Inequality::convex_lipschitz(1.0)?, n.into());
        }
        law.0.sort_by(|a, b| a.0.total_cmp(&b.0));
        let median =
            law.0.iter().map(|atom| atom.0).find(|&z| law.chance(|other| other <= z) >= 0.5).unwrap();
        law.map(|z| (z - median).abs()).assert_dominated(Inequality::convex_lipschitz_median(1.0)?, n.into());
    }
    Ok(())
}

#[test]
fn unequal_differences_are_dominated() -> Result<()> {
    let widths = [0.1, 3.0, 1.0, 1.0, 0.0, 2.0, 0.5, 1.5];
    let law =
        Law::of(&[0.5, 0.5], 8, |bits| bits.iter().zip(widths).map(|(&bit, c)| bit as f64 * c / 8.0).sum());
    law.above().assert_dominated(Inequality::bounded_differences_of(&widths)?, 8);
    Ok(())
}

#[test]
fn talagrand_dominates_enumerated_suprema() -> Result<()> {
    for (seed, masses) in (0..).zip([[0.3, 0.3, 0.4], [0.9, 0.09, 0.01], [0.5, 0.5, 0.0]].repeat(4)) {
        let n = 1 + seed as u32 % 7;
        let centred = |f: Vec<f64>| Law(f.into_iter().zip(masses).collect()).above();
        let class: Vec<Law> = vectors(seed, 1 + seed % 4, 3, 1.0).into_iter().map(centred).collect();
        let variance = largest(class.iter().map(Law::variance));
        let values = || class.iter().flat_map(|g| g.0.iter().map(|atom| atom.0));
        let (top, reach) = (largest(values()), largest(values().map(f64::abs)));
        let law = Law::of(&masses, n, |points| {
            largest(class.iter().map(|g| points.iter().map(|&x| g.0[x].0).sum())) / f64::from(n)
        });
        let (mean, n) = (law.mean().max(0.0), u64::from(n));
        law.above().assert_dominated(Inequality::talagrand_above(mean, variance, top)?, n);
        law.below().assert_dominated(Inequality::talagrand_below(mean, variance, reach)?, n);
        law.above().assert_dominated(Inequality::bounded_differences(2.0)?, n);
        for level in [0.9, 0.3, 0.01] {
            assert!(
                law.chance(|z| z > talagrand::upper(size(n), mean, variance, top, delta(level))) <= level
            );
            assert!(
                law.chance(|z| z < talagrand::lower(size(n), mean, variance, reach, delta(level))) <= level
            );
        }
    }
    Ok(())
}
