//! Samples follow their law, and true risks are right.

use std::num::NonZeroU64;

use approx::assert_abs_diff_eq;
use rademacher_classes::combinatorial::{Stump, Thresholds};
use rademacher_classes::compose::{Loss, LossClass, symmetric_hull};
use rademacher_classes::simulate::{NoisyThreshold, Population};
use rademacher_classes::{Class, Points, Result, Sample, Stream};

fn size(n: u64) -> NonZeroU64 {
    n.try_into().unwrap()
}

#[test]
fn counts_have_the_multinomial_means_and_variances() -> Result<()> {
    let points = Points::line(vec![0.0, 1.0, 2.0, 3.0, 4.0])?;
    let weighted = Population::weighted(points.clone(), &[0.0, 1.0, 6.0, 0.0, 3.0])?;
    assert_eq!(weighted.probabilities(), [0.0, 0.1, 0.6, 0.0, 0.3]);
    for population in [weighted, Population::uniform(points)] {
        for n in [20, 1_000, 1_000_000_000_000] {
            let draw = |index| population.draw_counts(size(n), &mut Stream::new(1, index));
            let samples: Vec<Vec<u64>> = (0..4_000).map(draw).collect();
            assert!(samples.iter().all(|counts| counts.iter().sum::<u64>() == n));
            for (row, p) in population.probabilities().iter().enumerate() {
                let gaps = samples.iter().map(|counts| counts[row] as f64 - n as f64 * p);
                let variance = n as f64 * p * (1.0 - p);
                assert!(gaps.clone().sum::<f64>().abs() <= 4.0 * (4_000.0 * variance).sqrt());
                assert!(
                    (gaps.map(|gap| gap * gap).sum::<f64>() / 4_000.0 - variance).abs() <= 0.1 * variance
                );
            }
        }
        let rows = population.draw_rows(size(30), &mut Stream::new(2, 0))?;
        assert_eq!(population.draw(size(30), &mut Stream::new(2, 0))?, population.support().select(&rows)?);
    }
    Ok(())
}

#[test]
fn the_deviation_of_thresholds_is_the_kolmogorov_smirnov_statistic() -> Result<()> {
    let weights: Vec<f64> = (1..=20).map(f64::from).collect();
    let population = Population::weighted(Points::line(weights.clone())?, &weights)?;
    let thresholds = Thresholds.project(population.support())?;
    for seed in 0..20 {
        let rows = population.draw_rows(size(15), &mut Stream::new(seed, 0))?;
        let below = |k: usize| rows.iter().filter(|&&row| row < k).count() as f64 / 15.0;
        let gaps = (0..=20).map(|k| below(k) - (k * (k + 1)) as f64 / 420.0);
        let counts = population.counts(&rows)?;
        let one_sided = population.deviation(&*thresholds, &counts)?.upper;
        assert_abs_diff_eq!(one_sided, gaps.clone().fold(0.0, f64::max), epsilon = 1e-12);
        let two_sided = population.deviation(&symmetric_hull(&*thresholds)?, &counts)?.upper;
        assert_abs_diff_eq!(two_sided, gaps.map(f64::abs).fold(0.0, f64::max), epsilon = 1e-12);
    }
    Ok(())
}

#[test]
fn the_closed_form_risk_is_that_of_a_grid_and_of_a_large_sample() -> Result<()> {
    let law = NoisyThreshold::new(0.3, 0.1)?;
    let (grid, sample) = (law.on_grid(size(100))?, law.draw(size(100_000), &mut Stream::new(1, 0))?);
    for threshold in [f64::NEG_INFINITY, 0.1, 0.3, 0.75, 2.0] {
        for above in [false, true] {
            let stump = Stump::new(1, 0, threshold, above)?;
            assert_abs_diff_eq!(law.risk(&stump)?, grid.risk(&stump, Loss::ZERO_ONE)?, epsilon = 1e-12);
            assert_abs_diff_eq!(law.risk(&stump)?, Loss::ZERO_ONE.mean(&stump, &sample)?, epsilon = 0.006);
        }
    }
    let least = grid.least_mean(&*LossClass::zero_one(Thresholds)?.project(grid.support())?)?;
    assert_abs_diff_eq!(least.upper, 0.1, epsilon = 1e-12);
    Ok(())
}

#[test]
fn square_risk_is_noise_plus_distance() -> Result<()> {
    let population = Population::regression(&Points::line(vec![0.25, 0.5])?, |point| point[0], 0.5)?;
    let distance = (0.25 * 0.25 + 0.5 * 0.5) / 2.0;
    assert_eq!(population.risk(&Stump::new(1, 0, 0.3, true)?, Loss::SQUARE)?, 0.25 + distance);
    Ok(())
}
