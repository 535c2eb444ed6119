//! The constructions of section 5.5.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use rademacher_classes::compose::StarHull;
use rademacher_classes::{Class, Points, Stream};
use rademacher_localization::constructions::{Rearrangements, Union};

use crate::support::{Outcome, count, mean};

fn uniform_points(n: usize, index: u64) -> rademacher_classes::Result<Points> {
    let mut stream = Stream::new(4, index);
    Points::line((0..n).map(|_| stream.uniform()).collect())
}

#[test]
fn the_supremum_matches_all_subsets_of_cells() -> Outcome {
    for (k, cells) in [(2, 12), (3, 24)] {
        let [dipping, _] = Rearrangements::gap_pair(k, 0.5)?;
        let (class, rest) =
            (Union::new(vec![dipping])?, (0.5 * f64::from(cells) + k as f64) / (f64::from(cells) - k as f64));
        let subsets: Vec<u32> =
            (0..1 << cells).filter(|subset: &u32| subset.count_ones() == k as u32).collect();
        for (index, n) in [1, 5, 60].into_iter().enumerate() {
            let (points, mut stream) = (uniform_points(n, index as u64)?, Stream::new(5, k));
            let weights: Vec<f64> = (0..n).map(|_| stream.normal()).collect();
            let sum = |subset: &u32| -> f64 {
                let value = |point: f64| {
                    if subset >> (point * f64::from(cells)) as u32 & 1 == 1 { -1.0 } else { rest }
                };
                points.feature(0).zip(&weights).map(|(point, weight)| weight * value(point)).sum()
            };
            let mut witness = vec![0.0; n];
            let found = class.project(&points)?.maximize(&weights, Some(&mut witness)).upper;
            assert_abs_diff_eq!(found, subsets.iter().map(sum).fold(f64::MIN, f64::max), epsilon = 1e-12);
            assert_abs_diff_eq!(
                found,
                witness.iter().zip(&weights).map(|(f, w)| f * w).sum::<f64>(),
                epsilon = 1e-12
            );
        }
    }
    Ok(())
}

#[test]
fn the_constructions_have_their_printed_moments() -> Outcome {
    for size in [2_u64, 5, 8, 1_000] {
        let (k, m) = (size as f64, (2 * size * size + 3 * size) as f64);
        let pairs = [
            (Rearrangements::gap_pair(size, 1.0 / k)?, [1.0 / k; 2], 2.0),
            (
                Rearrangements::fixed_size_pair(size)?,
                [k * k + 2.0 * k - 1.0, 5.0 * k - 3.0].map(|sum| sum / (4.0 * k * k)),
                2.0,
            ),
            (Rearrangements::printed_pair(size)?, [0.5 + 0.5 / m, (2.0 * k + 1.0) / m], 3.0),
            (Rearrangements::repaired_pair(size)?, [0.25, 0.25 / k], 3.0),
        ];
        for (pair, means, constant) in pairs {
            for (part, mean) in pair.iter().zip(means) {
                assert_relative_eq!(part.mean(), mean, max_relative = 1e-12);
                assert!(part.second_moment() <= constant * mean * (1.0 + 1e-12));
            }
        }
    }
    assert!(Union::gap(50)?.parts().iter().all(|part| part.second_moment() <= 0.855 * part.mean()));
    assert!(
        Union::gap(4).is_err() && Union::gap(u64::MAX).is_err() && Rearrangements::gap_pair(5, 0.1).is_err()
    );
    Ok(())
}

#[test]
fn the_gap_example_matches_its_table() -> Outcome {
    let profile = Union::gap(120)?.profile(count(100), count(1_500), 1)?;
    for (k, height) in
        [(5.0, 0.002), (10.0, 0.110), (25.0, 0.246), (50.0, 0.495), (90.0, 0.901), (100.0, 1.0), (120.0, 1.0)]
    {
        assert_abs_diff_eq!(profile.xi(1.0 / k).value - 1.0 / k, height, epsilon = 0.002);
    }
    assert_abs_diff_eq!(profile.xi(0.22).value, 0.22, epsilon = 1e-12);
    assert_eq!((profile.xi(0.26).value, profile.xi_abs(0.1)), (0.0, profile.xi(0.1)));
    assert_abs_diff_eq!(profile.fixed_point_abs(), 0.25, epsilon = 1e-12);
    assert_abs_diff_eq!(profile.peak().level, 0.01, epsilon = 1e-12);
    assert_abs_diff_eq!(profile.near_peak(0.477_5)?.upper, 1.0 / 53.0, epsilon = 1e-12);
    Ok(())
}

#[test]
fn the_minimizer_of_the_gap_example_has_a_mean_near_1_over_n() -> Outcome {
    let class = Union::gap(100)?;
    let steps =
        (0..500).map(|index| Ok(class.largest_minimizer_mean(&uniform_points(100, index)?)?.recip().round()));
    let steps = steps.collect::<rademacher_classes::Result<Vec<f64>>>()?;
    for (k, frequency) in [(100.0, 0.77), (99.0, 0.19), (98.0, 0.03)] {
        assert_abs_diff_eq!(mean(steps.iter().map(|&step| f64::from(step == k))), frequency, epsilon = 0.05);
    }
    assert!(steps.iter().all(|&step| step > 50.0));
    Ok(())
}

#[test]
fn the_pairs_match_their_table() -> Outcome {
    let rows = [
        (100, [15.0 / 28.0, 5.0 / 14.0, 0.25, 0.25], [0.007_752, 1.0 / 512.0]),
        (1_000, [153.0 / 304.0, 9.0 / 44.0, 0.25, 0.125], [0.000_976, 1.0 / 4_096.0]),
    ];
    for (n, fixed_points, small_means) in rows {
        let classes = [Union::printed_pair(n)?, Union::repaired_pair(n)?];
        for (class, fixed_point) in classes.as_flattened().iter().zip(fixed_points) {
            assert_relative_eq!(
                class.profile(count(n), count(200), 1)?.fixed_point(),
                fixed_point,
                max_relative = 1e-12
            );
        }
        let points = uniform_points(n as usize, 0)?;
        for ([large, small], small_mean) in classes.iter().zip(small_means) {
            assert!(large.largest_minimizer_mean(&points)? >= 0.25);
            assert_abs_diff_eq!(small.largest_minimizer_mean(&points)?, small_mean, epsilon = 1e-6);
        }
    }
    Ok(())
}

#[test]
fn the_repaired_pair_looks_the_same_on_a_sample() -> Outcome {
    let (points, mut stream) = (uniform_points(14, 1)?, Stream::new(6, 0));
    for class in Union::repaired_pair(1_024)?.map(StarHull) {
        let weights: Vec<f64> = (0..14).map(|_| stream.normal()).collect();
        let everything: f64 = weights.iter().map(|weight| weight.abs()).sum();
        assert_abs_diff_eq!(
            class.project(&points)?.maximize(&weights, None).upper,
            everything,
            epsilon = 1e-12
        );
    }
    Ok(())
}
