use std::assert_matches;

use super::*;
use crate::real::{Gram, Kernel, KernelBall, KernelFunction, Linear};
use crate::{Class, Error, Predictor, Result, Sample};

type Formula = fn(&[f64], &[f64]) -> f64;

fn distance(x: &[f64], y: &[f64], power: i32) -> f64 {
    x.iter().zip(y).map(|(a, b)| (a - b).abs().powi(power)).sum()
}

fn kernels() -> Result<[(Kernel, Formula); 4]> {
    Ok([
        (Kernel::gaussian(0.5)?, |x, y| (-2.0 * distance(x, y, 2)).exp()),
        (Kernel::laplacian(2.0)?.with_bias(3.0)?, |x, y| 3.0 + (-0.5 * distance(x, y, 1)).exp()),
        (Kernel::LINEAR, inner),
        (Kernel::polynomial(3, 0.5)?, |x, y| (inner(x, y) + 0.5).powi(3)),
    ])
}

/// The kernel at one pair of points, by the route that predictions take.
fn value(kernel: Kernel, left: &[f64], right: &[f64]) -> Result<f64> {
    Ok(KernelFunction::new(kernel, &Points::new(left.len(), left.to_vec())?, vec![1.0], 0.0)?.predict(right))
}

#[test]
fn entries_and_products_match_the_formulas() -> Result<()> {
    let mut stream = Stream::new(31, 0);
    for (kernel, formula) in kernels()? {
        for rows in [1, 2, 17, 530] {
            let (points, vector) = (cube(&mut stream, rows, 3, rows == 17), weights(&mut stream, rows));
            let gram = Gram::new(kernel, &points)?;
            for (row, product) in gram.times(&vector).into_iter().enumerate() {
                let expected: Vec<f64> = points.iter().map(|other| formula(points.row(row), other)).collect();
                (0..rows).for_each(|column| assert_near(gram.entry(row, column), expected[column], 1e-14));
                assert_near(product, inner(&expected, &vector), 1e-11);
                assert_near(value(kernel, points.row(row), points.row(0))?, expected[0], 1e-14);
            }
        }
    }
    Ok(())
}

#[test]
fn the_exponential_is_accurate_down_to_underflow() -> Result<()> {
    let kernel = Kernel::laplacian(1.0)?;
    for step in 0..7_000 {
        let distance = f64::from(step) * 0.099_99;
        assert_near(value(kernel, &[0.0], &[distance])? / libm::exp(-distance), 1.0, f64::EPSILON);
    }
    assert_eq!([701.0, f64::MAX].map(|far| value(kernel, &[-far], &[far])), [Ok(0.0), Ok(0.0)]);
    Ok(())
}

#[test]
fn moving_the_points_far_from_the_origin_changes_no_entry() -> Result<()> {
    let near = cube(&mut Stream::new(32, 0), 40, 3, true);
    let far = Points::new(3, near.as_slice().iter().map(|value| value + 1e14).collect())?;
    let kernel = Kernel::gaussian(0.7)?;
    let (near, far) = (Gram::new(kernel, &near)?, Gram::new(kernel, &far)?);
    assert!((0..1_600).all(|index| near.entry(index / 40, index % 40) == far.entry(index / 40, index % 40)));
    Ok(())
}

#[test]
fn eigenvalues_match_another_solver() -> Result<()> {
    let extremes = [Kernel::gaussian(1e-3)?, Kernel::gaussian(1e9)?];
    let all = kernels()?.map(|(kernel, _)| kernel).into_iter().chain(extremes);
    for (kernel, rows) in all.flat_map(|kernel| [1, 2, 3, 16, 17, 18, 33, 40, 150].map(|rows| (kernel, rows)))
    {
        let gram = Gram::new(kernel, &cube(&mut Stream::new(33, 0), rows, 2, rows == 40))?;
        let mut expected: Vec<f64> = dense(&gram).symmetric_eigenvalues().data.into();
        expected.sort_by(|a, b| b.total_cmp(a));
        let values = gram.eigenvalues()?;
        assert!(values.len() == rows && values.is_sorted_by(|a, b| a >= b) && values[rows - 1] >= 0.0);
        values.iter().zip(&expected).for_each(|(a, b)| assert_near((a - b) / expected[0], 0.0, 1e-14));
    }
    Ok(())
}

/// Row i has i ones, so the entries are min(i, j): the covariance of a random walk.
#[test]
fn a_random_walk_has_its_known_eigenvalues_at_any_scale() -> Result<()> {
    for (rows, scale) in [(420, 1.0), (50, 1e60), (50, 1e-140)] {
        let steps = (0..rows * rows).map(|index| scale * f64::from(index % rows <= index / rows));
        let values = Gram::new(Kernel::LINEAR, &Points::new(rows, steps.collect())?)?.eigenvalues()?;
        let angle = std::f64::consts::PI / (4 * rows + 2) as f64;
        let expected = |index: usize| (0.5 * scale / ((2 * index + 1) as f64 * angle).sin()).powi(2);
        for (index, value) in values.iter().enumerate() {
            assert_near((value - expected(index)) / expected(0), 0.0, 1e-14);
        }
    }
    assert_eq!(Gram::new(Kernel::LINEAR, &Points::line(vec![0.0; 3])?)?.eigenvalues()?, [0.0; 3]);
    Ok(())
}

#[test]
fn leading_eigenvalues_are_lower_bounds_that_hold_most_of_the_trace() -> Result<()> {
    for ((kernel, _), missed) in kernels()?.into_iter().zip([1e-3, 0.02, 1e-12, 1e-12]) {
        let (ball, points) =
            (KernelBall::on_inputs(kernel, 1.0, 2.0)?, cube(&mut Stream::new(37, 0), 150, 2, false));
        let (spectrum, all) = (ball.spectrum(&points, 50)?, ball.gram(&points)?.eigenvalues()?);
        assert!(spectrum.leading.iter().zip(&all).all(|(low, value)| *low <= value + 1e-12 * all[0]));
        assert_near(spectrum.trace, all.iter().sum(), 1e-12);
        assert_near(spectrum.leading.iter().sum(), spectrum.trace, missed);
        assert_eq!(ball.spectrum(&points, 150)?.leading, all);
    }
    Ok(())
}

/// `XX'` and `X'X` have the same eigenvalues above 0.
#[test]
fn leading_eigenvalues_need_no_gram_matrix() -> Result<()> {
    let points = cube(&mut Stream::new(38, 0), Gram::MAX_ROWS + 1, 3, false);
    let columns = Points::new(points.rows(), (0..3).flat_map(|feature| points.feature(feature)).collect())?;
    let leading = KernelBall::on_inputs(Kernel::LINEAR, 1.0, 2.0)?.spectrum(&points, 3)?.leading;
    let expected = Gram::new(Kernel::LINEAR, &columns)?.eigenvalues()?;
    (0..3).for_each(|index| assert_near(leading[index], expected[index], 1e-12));
    Ok(())
}

#[test]
fn the_bounds_on_the_largest_eigenvalue_are_true_and_close() -> Result<()> {
    for (kernel, _) in kernels()? {
        let gram = Gram::new(kernel, &cube(&mut Stream::new(34, 0), 270, 3, false))?;
        for bound in [gram.largest_eigenvalue(), gram.frobenius_bound()] {
            let ratio = bound / gram.eigenvalues()?[0];
            assert!((1.0..1.001).contains(&ratio), "{kernel}: {ratio}");
        }
    }
    Ok(())
}

/// In the eigenbasis the cut ball is the intersection of two ellipsoids, and the best weighted average
/// of their constraints has the same supremum.
#[test]
fn a_cut_ball_has_the_supremum_of_its_best_ellipsoid() -> Result<()> {
    for (case, (kernel, _)) in (0..48).zip(kernels()?.into_iter().cycle()) {
        let mut stream = Stream::new(39, case);
        let rows = 1 + stream.below(60);
        let gram = Gram::new(kernel, &cube(&mut stream, rows, 3, case % 3 == 0))?;
        let (eigen, weights) = (dense(&gram).symmetric_eigen(), weights(&mut stream, rows));
        let parts = eigen.eigenvectors.column_iter().map(|vector| inner(vector.as_slice(), &weights).powi(2));
        let parts: Vec<_> = parts.zip(&eigen.eigenvalues).filter(|&(_, &value)| value > 1e-12).collect();
        for length in [1e-2, 0.3, 1.0, 4.0, 1e50_f64] {
            let supremum = |share: f64| {
                let term = |&(square, value): &(f64, &f64)| {
                    square / (share / length.powi(2) + (1.0 - share) / (4.0 * value))
                };
                parts.iter().map(term).sum::<f64>().sqrt()
            };
            let expected = supremum(least_at(0.0, 1.0, supremum));
            // The vector is the last of 2 to 20, among which is one of zeros.
            let all = [vec![0.0; rows], vec![1.0; rows * (case as usize % 19)], weights.clone()].concat();
            let found = gram.cut_suprema(&all, 2.0, length)?;
            assert_eq!((found.len(), found[0]), (all.len() / rows, 0.0));
            let excess = found[found.len() - 1] - expected;
            // Along eigenvalues of 0 the allowance for rounding shows, magnified by a square root.
            let rounding = (4.0 * f64::EPSILON * gram.trace() * inner(&weights, &weights)).sqrt();
            let allowed =
                -1e-10 * expected..=1e-9 * expected + 2.0 * rounding * f64::from(parts.len() < rows);
            assert!(allowed.contains(&excess), "{case}, {length}: {excess} is outside {allowed:?}");
        }
    }
    Ok(())
}

/// The kernel (xy + 1)² has the features x², √2 x and 1.
#[test]
fn a_kernel_ball_is_the_euclidean_ball_of_its_features() -> Result<()> {
    let ball = KernelBall::on_inputs(Kernel::polynomial(2, 1.0)?, 3.0, 1.0)?.with_offset(0.5)?;
    let linear = Linear::ball(2.0, 3.0, 2.0)?.with_offset(0.5)?;
    assert_eq!((ball.values(), ball.fat_dimension(0.5)), (linear.values(), linear.fat_dimension(0.5)));
    for case in 0..200 {
        let mut stream = Stream::new(35, case);
        let rows = 1 + stream.below(8);
        let (points, weights) = (cube(&mut stream, rows, 1, case % 2 == 0), weights(&mut stream, rows));
        let features =
            Points::new(3, points.feature(0).flat_map(|x| [x * x, 2_f64.sqrt() * x, 1.0]).collect())?;
        let (ours, theirs) = (ball.project(&points)?, linear.project(&features)?);
        let (bracket, truth) = (attained(&*ours, &weights).0, theirs.maximize(&weights, None).upper);
        assert!(bracket.lower - 1e-9 <= truth && truth <= bracket.upper + 1e-9);
        assert!(bracket.upper - bracket.lower < 1e-5);
        assert_near(ours.largest_norm(), theirs.largest_norm(), 1e-9);
    }
    Ok(())
}

#[test]
fn batches_of_signs_agree_with_single_draws_of_a_kernel_ball() -> Result<()> {
    for (rows, (kernel, _)) in [301, 128, 1, 67].into_iter().zip(kernels()?) {
        let points = cube(&mut Stream::new(36, 0), rows, 3, false);
        assert_batch_agrees(&*KernelBall::on_inputs(kernel, 2.0, 2.0)?.with_offset(1.0)?.project(&points)?);
    }
    Ok(())
}

#[test]
fn bad_kernels_and_samples_are_refused() -> Result<()> {
    let gaussian = Kernel::gaussian(1.0)?;
    let refused = [
        Kernel::gaussian(0.0).err(),
        Kernel::laplacian(f64::NAN).err(),
        Kernel::polynomial(0, 1.0).err(),
        Kernel::polynomial(2, -1.0).err(),
        gaussian.with_bias(-1.0).err(),
        KernelBall::new(gaussian, f64::INFINITY).err(),
        KernelBall::new(gaussian, 1.0)?.with_offset(-1.0).err(),
        Gram::new(Kernel::LINEAR, &Points::line(vec![1e200])?).err(),
    ];
    assert!(refused.iter().all(|error| matches!(error, Some(Error::Parameter { .. }))));
    assert_matches!(KernelBall::new(Kernel::LINEAR, 1.0), Err(Error::Unsupported { .. }));
    let many = Points::line(vec![2.0; Gram::MAX_ROWS + 1])?;
    assert_matches!(Gram::new(gaussian, &many), Err(Error::TooLarge { .. }));
    let (two, ball) = (many.select(&[0, 1])?, KernelBall::on_inputs(Kernel::LINEAR, 1.0, 1.0)?);
    assert_matches!(ball.project(&two).err(), Some(Error::OutOfRange { .. }));
    let gram = Gram::new(gaussian, &two)?;
    assert_matches!(gram.cut_suprema(&[1.0], 1.0, 1.0), Err(Error::Length { .. }));
    assert_matches!(gram.cut_suprema(&[1.0, f64::NAN], 1.0, 1.0), Err(Error::NotFinite { .. }));
    assert_matches!(gram.cut_suprema(&[1.0, 1.0], 1.0, 0.0), Err(Error::Parameter { .. }));
    assert_matches!(ball.spectrum(&two, 1), Err(Error::OutOfRange { .. }));
    let ball = KernelBall::new(gaussian, 1.0)?;
    assert_matches!(ball.spectrum(&two, 0), Err(Error::Empty { .. }));
    assert_matches!(ball.spectrum(&many, Gram::MAX_SPECTRUM_ROWS), Err(Error::TooLarge { .. }));
    Ok(())
}
