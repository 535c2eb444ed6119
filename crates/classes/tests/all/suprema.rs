//! Exact suprema, ERM and declared dimensions.

use approx::assert_abs_diff_eq;
use rademacher_classes::combinatorial::{
    Argmax, Boxes, Erm, HalfPlanes, Intervals, Stumps, Thresholds, Trees,
};
use rademacher_classes::compose::Loss;
use rademacher_classes::simulate::check_class;
use rademacher_classes::{Bracket, Class, Learner, Points, Predictor, Result, Sample, SignBlock, Stream};

use crate::brute::{self, Patterns, coin_labels, dot, grid, normals, pattern, supremum, vectors};

/// On grids with ties and repeats: the supremum, its witness, the member as a function of new
/// points, ERM, the list of members and the growth function.
fn agrees<C: Argmax + Copy>(class: C, features: usize, patterns: impl Fn(&Points) -> Patterns) -> Result<()> {
    for seed in 0..120 {
        let stream = &mut Stream::new(seed, 0);
        let rows = 1 + stream.below(11);
        let levels = 1 + stream.below(if features == 1 { 15 } else { 5 });
        let extended = grid(rows + 2, features, levels, stream);
        let points = extended.select(&(0..rows).collect::<Vec<_>>())?;
        let (all, on_extended) = (patterns(&points), patterns(&extended));
        let (members, projection) = (vectors(&all, rows), class.project(&points)?);
        assert!((all.len() as f64).ln() <= class.ln_growth(rows as u64).unwrap());
        let ones = |values: &[f64]| pattern(values.iter().map(|&value| value == 1.0));
        for trial in 0..8 {
            let mut weights = normals(rows, stream);
            if trial % 2 == 0 {
                weights.iter_mut().for_each(|weight| *weight = weight.round());
            }
            let (best, mut witness) = (supremum(&members, &weights), vec![f64::NAN; rows]);
            let sums =
                [projection.maximize(&weights, Some(&mut witness)), projection.maximize(&weights, None)];
            assert!(sums.iter().all(|sum| sum.lower == sum.upper) && all.contains(&ones(&witness)));
            let values = class.argmax(&points, &weights)?.predict_all(&extended)?;
            assert!(on_extended.contains(&ones(&values)));
            for sum in [sums[0].upper, sums[1].upper, dot(&witness, &weights), dot(&values, &weights)] {
                assert_abs_diff_eq!(sum, best, epsilon = 1e-12);
            }
        }
        if let Some(finite) = projection.as_finite() {
            let mut member = vec![0.0; rows];
            let listed = (0..finite.members()).map(|index| {
                finite.member(index, &mut member);
                ones(&member)
            });
            assert_eq!(listed.collect::<Patterns>(), all);
        }
        let sample = coin_labels(points.clone(), stream);
        let fewest = all.iter().map(|pattern| (pattern ^ ones(sample.labels())).count_ones()).min().unwrap();
        let mistakes: f64 = Loss::ZERO_ONE.of(&Erm(class).fit(&sample)?, &sample)?.iter().sum();
        assert_eq!(mistakes, f64::from(fewest));
    }
    check_class(&class, &grid(70, features, 21, &mut Stream::new(0, 1)), 0)
}

#[test]
fn thresholds_and_stumps_equal_brute_force() -> Result<()> {
    agrees(Thresholds, 1, brute::thresholds)?;
    [1, 3].into_iter().try_for_each(|features| agrees(Stumps::new(features)?, features, brute::stumps))
}

#[test]
fn unions_of_intervals_equal_brute_force() -> Result<()> {
    (1..=3).try_for_each(|most| agrees(Intervals::new(most)?, 1, |points| brute::unions(points, most)))
}

#[test]
fn boxes_equal_brute_force() -> Result<()> {
    agrees(Boxes, 2, brute::boxes)
}

#[test]
fn half_planes_equal_brute_force() -> Result<()> {
    agrees(HalfPlanes, 2, brute::half_planes)
}

#[test]
fn trees_equal_brute_force() -> Result<()> {
    (1..=3).try_for_each(|features| agrees(Trees::new(features)?, features, brute::trees))
}

#[test]
fn half_planes_are_exact_on_nearly_collinear_points() -> Result<()> {
    // Fibonacci numbers: a map of determinant ±1, which keeps the patterns and flattens the grid.
    let [a, b, c] = [190_392_490_709_135.0, 308_061_521_170_129.0, 498_454_011_879_264.0];
    for seed in 0..200 {
        let stream = &mut Stream::new(seed, 0);
        let (points, weights) = (grid(12, 2, 5, stream), normals(12, stream));
        let flat = points.iter().flat_map(|point| [dot(point, &[a, b]), dot(point, &[b, c])]);
        let flat = Points::new(2, flat.collect())?;
        let values = HalfPlanes.argmax(&flat, &weights)?.predict_all(&flat)?;
        let best = supremum(&vectors(&brute::half_planes(&points), 12), &weights);
        assert_abs_diff_eq!(dot(&values, &weights), best, epsilon = 1e-12);
    }
    Ok(())
}

#[test]
fn long_unions_equal_the_dynamic_programme() -> Result<()> {
    let points = Points::line((0..300).map(f64::from).collect())?;
    for most in 1..90 {
        let weights =
            normals(300, &mut Stream::new(most as u64, 0)).iter().map(|w| w.round()).collect::<Vec<_>>();
        let (mut inside, mut done) = (vec![0.0_f64; most + 1], vec![0.0_f64; most + 1]);
        for weight in &weights {
            for used in (1..=most).rev() {
                inside[used] = inside[used].max(done[used - 1]) + weight;
                done[used] = done[used].max(inside[used]);
            }
        }
        let member = Intervals::new(most)?.argmax(&points, &weights)?;
        assert!(member.intervals().len() <= most);
        assert_eq!(dot(&member.predict_all(&points)?, &weights), done[most]);
    }
    Ok(())
}

/// The supremum over trees and the sum of the best one, against the best stumps on both sides of every root.
fn trees_equal_every_root(points: &Points, weights: &[f64]) -> Result<()> {
    let features = points.features();
    let (stumps, trees) = (Stumps::new(features)?, Trees::new(features)?);
    let stumps = stumps.project(points)?;
    let with_root = |(index, &cut): (usize, &f64)| -> f64 {
        let side = |high: bool| {
            let kept =
                points.feature(index % features).zip(weights).map(|(x, w)| f64::from((x > cut) == high) * w);
            stumps.maximize(&kept.collect::<Vec<_>>(), None).upper
        };
        side(false) + side(true)
    };
    let best = points.as_slice().iter().enumerate().map(with_root).fold(0.0, f64::max);
    let epsilon = 1e-13 * weights.iter().map(|weight| weight.abs()).sum::<f64>();
    assert_abs_diff_eq!(trees.project(points)?.maximize(weights, None).upper, best, epsilon = epsilon);
    let values = trees.argmax(points, weights)?.predict_all(points)?;
    assert_abs_diff_eq!(dot(&values, weights), best, epsilon = epsilon);
    Ok(())
}

#[test]
fn pruned_trees_equal_a_search_of_every_root() -> Result<()> {
    for seed in 0..60 {
        let stream = &mut Stream::new(seed, 0);
        let (rows, features) = [(150, 3), (150, 3), (700, 2), (70, 7), (70, 21)][seed as usize % 5];
        let points = grid(rows, features, [9, 60, 1_000][seed as usize % 3], stream);
        // Half of each odd feature is one tie, as in counts of words.
        let sparse =
            |(index, &value): (usize, &f64)| if index % features % 2 == 1 { value.max(0.0) } else { value };
        let points = Points::new(features, points.as_slice().iter().enumerate().map(sparse).collect())?;
        let signal = |point: &[f64]| (seed % 4) as f64 * ((point[features - 1] - 2.0) * point[0]).signum();
        let weights: Vec<f64> = points.iter().map(|point| signal(point) + stream.normal()).collect();
        trees_equal_every_root(&points, &weights)?;
        trees_equal_every_root(&points, &weights.iter().map(|weight| weight.signum()).collect::<Vec<_>>())?;
    }
    Ok(())
}

#[test]
fn trees_are_exact_where_whole_numbers_cannot_tell_the_weights_apart() -> Result<()> {
    let stream = &mut Stream::new(1, 0);
    let (points, mut weights) = (grid(200, 3, 1_000, stream), normals(200, stream));
    for scale in [0.0, 1e-305, 1e290] {
        trees_equal_every_root(&points, &weights.iter().map(|weight| scale * weight).collect::<Vec<_>>())?;
    }
    (weights[0], weights[1]) = (1e10, -1e10);
    trees_equal_every_root(&points, &weights)
}

#[test]
fn a_stump_is_preferred_to_a_tree_that_ties() -> Result<()> {
    let points = grid(300, 3, 1_000, &mut Stream::new(2, 0));
    let weights: Vec<f64> = points.feature(2).map(|value| (value - 0.5).signum()).collect();
    let stump = Stumps::new(3)?.argmax(&points, &weights)?;
    assert_eq!((Trees::new(3)?.argmax(&points, &weights)?.branches(), stump.feature()), ([stump; 2], 2));
    Ok(())
}

#[test]
fn sign_kernels_equal_single_calls_on_long_runs_and_long_ties() -> Result<()> {
    for (rows, levels) in [(127, 1_000), (128, 1), (1_500, 3), (1_500, 100_000)] {
        let points = grid(rows, 1, levels, &mut Stream::new(5, 0));
        let all_down = SignBlock::enumerated(rows, 0..2);
        let classes: [&dyn Class<Points>; 3] = [&Thresholds, &Stumps::new(1)?, &Intervals::ONE];
        for signs in [SignBlock::random(rows, 0..130, 3), all_down.negated(), all_down] {
            for class in classes {
                let projection = class.project(&points)?;
                let (mut batch, mut weights) = (vec![Bracket::default(); signs.draws()], vec![0.0; rows]);
                projection.maximize_signs(&signs, &mut batch);
                for (draw, batch) in batch.into_iter().enumerate() {
                    signs.unpack(draw, &mut weights);
                    assert_eq!(batch, projection.maximize(&weights, None));
                }
            }
        }
    }
    Ok(())
}

fn growth(class: &impl Class<Points>, n: usize) -> usize {
    class.ln_growth(n as u64).unwrap().exp().floor() as usize
}

/// The number of patterns, counted through the supremum alone.
fn counted(class: &impl Class<Points>, points: &Points) -> Result<usize> {
    let signs = SignBlock::enumerated(points.rows(), 0..1 << points.rows());
    let mut sums = vec![Bracket::default(); signs.draws()];
    class.project(points)?.maximize_signs(&signs, &mut sums);
    Ok(sums.iter().zip(0_u32..).filter(|(sum, pattern)| sum.upper == f64::from(pattern.count_ones())).count())
}

#[test]
fn declared_growth_is_attained() -> Result<()> {
    for n in 1..=9 {
        let line = Points::line((0..n).map(|x| x as f64).collect())?;
        assert_eq!((growth(&Thresholds, n), counted(&Thresholds, &line)?), (n + 1, n + 1));
        for class in [Intervals::ONE, Intervals::new(3)?] {
            assert_eq!(growth(&class, n), counted(&class, &line)?);
        }
        assert_eq!(growth(&Trees::new(1)?, n), counted(&Trees::new(1)?, &line)?);
        let plane = Points::new(2, normals(2 * n, &mut Stream::new(1, 0)))?;
        assert_eq!(growth(&HalfPlanes, n), counted(&HalfPlanes, &plane)?);
    }
    for (n, features) in [(2, 3), (4, 2), (4, 3), (5, 3), (9, 2)] {
        let draw = |seed| Points::new(features, normals(n * features, &mut Stream::new(seed, 0))).unwrap();
        let most = (0..300).map(|seed| brute::stumps(&draw(seed)).len()).max();
        assert_eq!(most, Some(growth(&Stumps::new(features)?, n)));
    }
    Ok(())
}

#[test]
fn declared_dimensions_are_pinned() -> Result<()> {
    let stumps =
        [1, 2, 3, 5, 9, 10, 57].map(|features| Stumps::new(features).unwrap().vc_dimension().unwrap());
    assert_eq!(stumps, [2, 3, 4, 5, 5, 6, 8]);
    assert_eq!(growth(&Stumps::new(57)?, 4_601), 2 + 2 * 57 * 4_600);
    assert_eq!((Trees::new(1)?.vc_dimension(), HalfPlanes.vc_dimension()), (Some(4), Some(3)));
    let diamond = Points::new(2, vec![0.0, 1.0, 1.0, 0.0, 0.0, -1.0, -1.0, 0.0])?;
    assert_eq!((counted(&Boxes, &diamond)?, Boxes.vc_dimension()), (16, Some(4)));
    // Each root, and a stump that splits or does not on each side, summed term by term.
    let (d, n) = (5.0, 1_000.0);
    let sum: f64 =
        (1..1_000).map(f64::from).map(|k| 2.0 * d * (k - 1.0) * (2.0 * d * (n - k - 1.0) + 4.0)).sum();
    let expected = (2.0 + 2.0 * d * (n - 1.0) + d * sum).ln();
    assert_abs_diff_eq!(Trees::new(5)?.ln_growth(1_000).unwrap(), expected, epsilon = 1e-12);
    Ok(())
}

#[test]
fn the_growth_of_trees_holds_where_it_is_not_trivial() -> Result<()> {
    let points = Points::new(2, normals(60, &mut Stream::new(2, 0)))?;
    let (found, declared) = (brute::trees(&points).len(), growth(&Trees::new(2)?, 30));
    assert!(found <= declared && declared <= 4 * found, "{found} of {declared}");
    Ok(())
}
