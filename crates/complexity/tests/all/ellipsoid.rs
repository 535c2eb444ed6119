//! Ellipsoids and kernels against exact shattering, packings and closed forms.

use approx::assert_relative_eq;
use rademacher_classes::Points;
use rademacher_complexity::Result;
use rademacher_complexity::ellipsoid::{
    self, Decay, kernel_entropy, kernel_local_rademacher_abs, shattering_scale,
};

use crate::common::*;

/// Random points on the surface of an ellipsoid.
fn on_ellipsoid(seed: u64, count: usize, axes: &[f64]) -> Vectors {
    let stretch = |y: Vec<f64>| y.iter().zip(axes).map(|(y_j, a)| a * y_j / dot(&y, &y).sqrt()).collect();
    vectors(seed, count, axes.len(), |u| 2.0 * u - 1.0).into_iter().map(stretch).collect()
}

#[test]
fn shattered_sets_obey_the_bound() -> Result<()> {
    let axes = [1.0, 0.6, 0.2, 0.05];
    for seed in 0..400 {
        let points = on_ellipsoid(seed, 1 + seed as usize % 4, &axes);
        let scale = shattering_scale(&Points::new(4, points.concat())?)?;
        assert!(ellipsoid::fat_dimension(&Decay::list(&axes)?, scale)? >= points.len() as u64);
        if let [a, b] = &points[..] {
            // Lemma 6.2, and the distance from 0 to the nearest side of the hull of ±a and ±b.
            let (area, longest) = (
                (dot(a, a) * dot(b, b) - dot(a, b).powi(2)).sqrt(),
                dot(a, a) + dot(b, b) + 2.0 * dot(a, b).abs(),
            );
            assert_relative_eq!(scale, area / longest.sqrt(), max_relative = 1e-9);
            assert!(area.sqrt() >= scale * 2_f64.sqrt());
        }
    }
    assert_eq!(shattering_scale(&Points::line(vec![1.0, 2.0])?)?, 0.0);
    assert!(shattering_scale(&Points::line(vec![1.0; 17])?).is_err());
    Ok(())
}

#[test]
fn fat_dimensions_are_below_the_closed_forms() -> Result<()> {
    for (gamma, p, scale) in [(1.0, 1.0, 1e-3), (2.0, 0.25, 1e-7), (0.3, 2.0, 1e-9), (1.0, 0.5, 0.2)] {
        let power = ellipsoid::fat_dimension(&Decay::power(gamma, p)?, scale)? as f64;
        assert!(power <= 1.0001 * ((p + 1.0) * gamma / scale).powf(2.0 / (1.0 + 2.0 * p)));
        let exponential = ellipsoid::fat_dimension(&Decay::exponential(1.0, gamma, p)?, scale)? as f64;
        assert!(exponential <= ((p + 1.0).min(2.0) * -scale.ln() / gamma).powf(1.0 / p));
    }
    let ball = Decay::power(1.0, 0.0)?;
    assert_eq!(ellipsoid::fat_dimension(&ball, 0.5_f64.powi(15))?, 1 << 30);
    assert!(ellipsoid::fat_dimension(&ball, 1e-9).is_err() && Decay::list(&[-1.0]).is_err());
    // Constants shatter one point, and affine functions on a line two.
    assert_eq!(ellipsoid::fat_dimension_with_offset(&Decay::list(&[])?, 1.0)?, 1);
    assert_eq!(ellipsoid::fat_dimension_with_offset(&Decay::list(&[3.0])?, 0.5)?, 2);
    assert_eq!(ellipsoid::fat_dimension_with_offset(&ball, 0.1)?, 201);
    Ok(())
}

#[test]
fn entropy_covers_linear_classes() -> Result<()> {
    for axes in [&[1.0][..], &[1.0, 0.3], &[2.0, 1.0, 0.5, 0.1]] {
        let points = on_ellipsoid(1, 6, axes);
        let class = on_ellipsoid(2, 500, &vec![1.0; axes.len()])
            .iter()
            .map(|w| points.iter().map(|z| dot(w, z)).collect())
            .collect();
        assert_covers(&ellipsoid::entropy(&Decay::list(axes)?), &class);
    }
    Ok(())
}

#[test]
fn entropies_are_below_the_closed_forms() -> Result<()> {
    for (gamma, p, u) in [(1.0, 1.0, 0.01), (2.0, 0.5, 1e-6), (0.5, 2.0, 1e-12), (1.0, 0.25, 0.05)] {
        let c: f64 = 25.0 / (6.0 * u);
        let closed = (p + 0.5) * f64::exp(-1.0 / (1.0 + 2.0 * p)) * (gamma * c).powf(2.0 / (1.0 + 2.0 * p));
        assert!((0.8..1.002).contains(&(ellipsoid::entropy(&Decay::power(gamma, p)?).at(u) / closed)));
        let closed = p / (p + 1.0) * gamma.powf(-1.0 / p) * c.ln().powf(1.0 + 1.0 / p);
        assert!(ellipsoid::entropy(&Decay::exponential(1.0, gamma, p)?).at(u) <= closed);
        let closed = (1.0 + p) / 2.0 * (1.5 * c * (gamma * (1.0 + 1.0 / p)).sqrt()).powf(2.0 / (1.0 + p));
        assert!(
            (0.9..1.003).contains(&(kernel_entropy(&Decay::power(gamma, 1.0 + p)?, 1.5)?.at(u) / closed))
        );
    }
    assert_eq!(ellipsoid::entropy(&Decay::power(1.0, 0.0)?).at(1e-9), f64::INFINITY);
    assert_eq!(ellipsoid::entropy(&Decay::list(&[])?).at(0.1), 0.0);
    assert!(kernel_entropy(&Decay::power(1.0, 1.0)?, 1.0).is_err());
    Ok(())
}

#[test]
fn kernel_bounds_equal_direct_sums() -> Result<()> {
    let eigenvalues: Vec<f64> = (1..400).map(|j| 2.0 * f64::exp(-0.3 * f64::from(j))).collect();
    let (law, list) = (Decay::exponential(2.0, 0.3, 1.0)?, Decay::list(&eigenvalues)?);
    for u in [3.0, 0.1, 1e-6] {
        let sum = |k: usize| {
            let (c, tail): (f64, f64) = (25.0 * 1.5 / (6.0 * u), eigenvalues[k..].iter().sum());
            eigenvalues[..k]
                .iter()
                .map(|l| (c * c * l * (1.0 + tail / (k as f64 * eigenvalues[k - 1]))).ln() / 2.0)
                .sum::<f64>()
        };
        for decay in [&law, &list] {
            assert_relative_eq!(
                kernel_entropy(decay, 1.5)?.at(u),
                largest((1..399).map(sum)),
                max_relative = 1e-9
            );
        }
    }
    let inverse_squares: Vec<f64> = (1..100_000).map(|j| f64::from(j).powi(-2)).collect();
    for (law, terms) in [(law, eigenvalues), (Decay::power(1.0, 2.0)?, inverse_squares)] {
        let bound = |decay: &Decay| kernel_local_rademacher_abs(decay, size(100), 1e-4, 2.0).unwrap();
        let listed = bound(&Decay::list(&terms)?);
        assert!((1.0 - 1e-12..1.005).contains(&(bound(&law) / listed)));
        assert!(listed <= (0.02 * terms.iter().map(|l| (4.0 * l).min(1e-4)).sum::<f64>()).sqrt());
    }
    Ok(())
}
