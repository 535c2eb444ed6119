use std::assert_matches;
use std::f64::consts::TAU;

use super::*;
use crate::real::Linear;
use crate::{Class, Error, Result};

#[test]
fn l1_and_box_suprema_are_those_of_a_linear_programme() -> Result<()> {
    for case in 0..100 {
        let mut stream = Stream::new(21, case);
        let (rows, features) = (1 + stream.below(9), 1 + stream.below(6));
        let (points, weights) =
            (cube(&mut stream, rows, features, case % 2 == 0), weights(&mut stream, rows));
        for (p, budget) in [(1.0, 2.0), (f64::INFINITY, 99.0)] {
            let truth = maximum(|problem| {
                problem.add_var(weights.iter().sum(), (-0.5, 0.5));
                let size = |feature| {
                    let sum = inner(&weights, &points.feature(feature).collect::<Vec<_>>());
                    let coefficient = problem.add_var(sum, (-2.0, 2.0));
                    (absolute(problem, 0.0, &[(coefficient, 1.0)], 0.0), 1.0)
                };
                let sizes: Vec<_> = (0..features).map(size).collect();
                problem.add_constraint(sizes, ComparisonOp::Le, budget);
            });
            let class = Linear::ball(p, 2.0, 6.0)?.with_offset(0.5)?;
            assert_near(attained(&*class.project(&points)?, &weights).0.upper, truth, 1e-9);
        }
    }
    Ok(())
}

#[test]
fn suprema_and_norms_in_the_plane_match_a_sweep_of_the_boundary() -> Result<()> {
    let cases = [
        (Linear::ball(1.0, 2.0, 1.0)?, 1.0, [2.0, 2.0]),
        (Linear::ball(1.3, 2.0, 2.0)?, 1.3, [2.0, 2.0]),
        (Linear::ball(2.0, 2.0, 2.0)?, 2.0, [2.0, 2.0]),
        (Linear::ball(5.0, 2.0, 2.0)?, 5.0, [2.0, 2.0]),
        (Linear::ellipsoid(&[3.0, 0.5], 2.0)?, 2.0, [3.0, 0.5]),
        (Linear::on_ellipsoid(&[3.0, 1.5], 0.7)?, 2.0, [0.7, 0.7]),
    ];
    let mut stream = Stream::new(22, 0);
    for (class, p, [a, b]) in cases {
        for rows in [1, 3, 8] {
            let (points, weights) = (cube(&mut stream, rows, 2, rows == 8), weights(&mut stream, rows));
            let (mut best, mut longest) = (0.0_f64, 0.0_f64);
            for step in 0..4_000 {
                let (sin, cos) = (f64::from(step) * TAU / 4_000.0).sin_cos();
                let length = (cos.abs().powf(p) + sin.abs().powf(p)).powf(1.0 / p);
                let values: Vec<f64> =
                    points.iter().map(|x| (a * cos * x[0] + b * sin * x[1]) / length).collect();
                best = best.max(inner(&weights, &values));
                longest = longest.max((inner(&values, &values) / rows as f64).sqrt());
            }
            let projection = class.project(&points)?;
            assert_near(attained(&*projection, &weights).0.upper, best, 1e-4);
            let slack = if p == 1.0 || p == 2.0 { 1.0001 } else { 1.25 };
            assert!((longest - 1e-12..=slack * longest).contains(&projection.largest_norm()));
        }
    }
    Ok(())
}

#[test]
fn batches_of_signs_agree_with_single_draws_of_a_linear_class() -> Result<()> {
    for (rows, features, p) in [(1, 1, 2.0), (129, 7, 1.0), (300, 4, 3.0), (70, 90, f64::INFINITY)] {
        let points = cube(&mut Stream::new(23, 0), rows, features, false);
        assert_batch_agrees(&*Linear::ball(p, 2.0, 90.0)?.with_offset(1.0)?.project(&points)?);
    }
    Ok(())
}

#[test]
fn rounded_batches_bracket_single_draws_on_many_rows() -> Result<()> {
    let (points, signs) =
        (cube(&mut Stream::new(24, 0), 4_100, 19, false), SignBlock::random(4_100, 0..7, 5));
    for p in [1.0, 2.0, 3.0, f64::INFINITY] {
        let class = Linear::ball(p, 2.0, 90.0)?.with_offset(1.0)?;
        let (projection, mut batch, mut weights) =
            (class.project(&points)?, [Bracket::default(); 7], [0.0; 4_100]);
        projection.maximize_signs(&signs, &mut batch);
        for (draw, Bracket { lower, upper }) in batch.into_iter().enumerate() {
            signs.unpack(draw, &mut weights);
            let single = projection.maximize(&weights, None).upper;
            assert!(lower <= single && single <= upper && upper - lower < 5e-4 * single);
        }
    }
    Ok(())
}

#[test]
fn a_euclidean_ball_declares_the_dimension_that_orthogonal_points_attain() -> Result<()> {
    let class = Linear::ball(2.0, 1.0, 1.0)?;
    let basis = Points::new(4, (0..16).map(|index| f64::from(index % 5 == 0)).collect())?;
    assert_eq!(attained(&*class.project(&basis)?, &[1.0, -1.0, 1.0, 1.0]).1, [0.5, -0.5, 0.5, 0.5]);
    assert_eq!(class.fat_dimension(0.5), Some(4));
    assert_eq!(class.with_offset(1.0)?.fat_dimension(0.5), Some(9));
    assert_eq!(Linear::ellipsoid(&[1.0, 1.0], 1.0)?.fat_dimension(0.01), Some(2));
    Ok(())
}

#[test]
fn bad_linear_classes_and_samples_are_refused() -> Result<()> {
    for [p, radius, bound] in [[0.5, 1.0, 1.0], [f64::NAN, 1.0, 1.0], [2.0, 0.0, 1.0], [2.0, 1e200, 1e200]] {
        assert_matches!(Linear::ball(p, radius, bound), Err(Error::Parameter { .. }));
    }
    assert_matches!(Linear::ellipsoid(&[], 1.0), Err(Error::Empty { .. }));
    assert_matches!(Linear::ellipsoid(&[1.0, -1.0], 1.0), Err(Error::Parameter { .. }));
    let points = Points::new(2, vec![0.6, 0.8, 0.8, 0.8])?;
    for class in [Linear::ball(2.0, 1.0, 1.0)?, Linear::on_ellipsoid(&[1.0, 1.0], 5.0)?] {
        assert_matches!(class.project(&points).err(), Some(Error::OutOfRange { row: 1, .. }));
    }
    assert_matches!(Linear::ellipsoid(&[1.0], 9.0)?.project(&points).err(), Some(Error::Length { .. }));
    Ok(())
}
