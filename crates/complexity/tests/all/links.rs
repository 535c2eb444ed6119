//! The inequalities between measures, against enumeration.

use std::f64::consts::{FRAC_2_PI, LN_2};

use approx::assert_relative_eq;
use rademacher_classes::Range;
use rademacher_complexity::cover::{Curve, Norm};
use rademacher_complexity::{Result, averages, links};

use crate::common::*;

#[test]
fn enumerated_averages_lie_between_the_bounds() -> Result<()> {
    for (seed, class) in (0..).zip(small_classes()) {
        let (n, ln_count, radius) =
            (size(class[0].len()), (class.len() as f64).ln(), largest(class.iter().map(|f| norm(f))));
        let (plain, abs) = (rademacher(&class).max(0.0) * (1.0 - 1e-14) - 1e-15, rademacher_abs(&class));
        assert!(
            plain <= links::massart(n, ln_count, radius)? && abs <= links::massart_abs(n, ln_count, radius)?
        );
        assert!(abs <= links::absolute_from_plain(n, plain.max(0.0), norm(&class[0]))?.upper + 1e-14);
        let gaussian = averages::gaussian(&signed(&class), size(1_000), seed)?;
        let (low, high) = (gaussian.lower(delta(1e-4)).value(), gaussian.upper(delta(1e-4)).value());
        let between = links::gaussian_from_rademacher(n, plain.max(0.0))?;
        assert!(between.lower <= high && low <= between.upper);
        let curve = Curve::new(&signed(&class), Norm::L2)?;
        assert!(curve.sudakov()? <= high && plain.max(low) <= curve.chaining()?);
        assert!(curve.chaining()? <= links::massart(n, ln_count, 1.0)? + 1e-14);
    }
    Ok(())
}

#[test]
fn contraction_holds_for_clipping_and_folding() -> Result<()> {
    for class in small_classes() {
        for map in [|value: f64| (3.0 * value).clamp(-1.0, 0.5), |value: f64| 3.0 * value.abs()] {
            let image = mapped(&class, map);
            assert!(rademacher(&image) <= links::contraction(rademacher(&class).max(0.0), 3.0)? + 1e-14);
            assert!(rademacher_abs(&image) <= links::contraction_abs(rademacher_abs(&class), 3.0)?);
        }
    }
    assert_relative_eq!(links::contraction_abs(0.1, 3.0)?, 0.6, max_relative = 1e-14);
    Ok(())
}

#[test]
fn sharp_cases_are_attained() -> Result<()> {
    // The full cube, and two vectors at distance 2 on one point.
    assert_relative_eq!(
        links::gaussian_from_rademacher(size(4), 1.0)?.lower,
        FRAC_2_PI.sqrt(),
        max_relative = 1e-14
    );
    assert_relative_eq!(
        links::gaussian_from_rademacher(size(4), 1.0)?.upper,
        (6.0 * LN_2).sqrt(),
        max_relative = 1e-14
    );
    assert_relative_eq!(links::sudakov(size(1), LN_2, 2.0)?, FRAC_2_PI.sqrt(), max_relative = 1e-14);
    assert!(links::massart(size(1), -1.0, 1.0).is_err() && links::haussler(1, 0.5, 0.1).is_err());
    Ok(())
}

#[test]
fn vc_bounds_hold_for_intervals() -> Result<()> {
    for rows in [2, 5, 11] {
        assert!(rademacher(&intervals(rows)) <= links::vc_average(size(rows), 2));
        assert!(rademacher_abs(&intervals(rows)) <= links::vc_average_abs(size(rows), 2));
    }
    for (norm, p) in [(Norm::L1, 1.0), (Norm::L2, 2.0)] {
        let curve = Curve::new(&table(&intervals(60), Range::UNIT), norm)?;
        for scale in [0.01, 0.1, 0.3, 0.9, 1.1] {
            assert!((curve.packing(scale)?.lower as f64).ln() <= links::haussler(2, p, scale)?);
        }
    }
    for (n, d) in [(1, 1), (1_000, 3), (1 << 50, 1), (1 << 50, 100)] {
        assert!(links::vc_average_abs(size(n), d) <= 6.0 * (d as f64 / n as f64).sqrt());
    }
    assert_eq!(links::vc_average(size(10), 0), 0.0);
    Ok(())
}

#[test]
fn symmetrization_holds_by_enumeration() -> Result<()> {
    for (seed, masses, n) in [(1, [0.5, 0.5], 8), (2, [0.8, 0.2], 7), (3, [0.3, 0.7], 6)] {
        let class = vectors(seed, 3, 2, |u| 2.0 * u - 1.0);
        let variance = largest(class.iter().map(|f| (f[0] - f[1]).powi(2) * masses[0] * masses[1]));
        let all = samples(&class, &masses, n);
        let expect =
            |of: &dyn Fn(&Vectors) -> f64| all.iter().map(|(seen, mass)| mass * of(seen)).sum::<f64>();
        let deviation = |seen: &Vectors, fold: fn(f64) -> f64| {
            largest(
                class
                    .iter()
                    .zip(seen)
                    .map(|(f, seen)| fold(dot(f, &masses) - seen.iter().sum::<f64>() / f64::from(n))),
            )
        };
        assert!(
            expect(&|seen| deviation(seen, |gap| gap)) <= links::expected_deviation(expect(&rademacher))?
        );
        assert!(
            expect(&|seen| deviation(seen, f64::abs)) <= links::expected_deviation(expect(&rademacher_abs))?
        );
        for t in [0.3, 0.6, 0.9] {
            let signed =
                expect(&|seen| suprema(seen, f64::abs).iter().filter(|&&z| z >= t / 4.0).count() as f64);
            let factor = links::symmetrization_factor(size(n as usize), variance, t)?;
            assert!(
                expect(&|seen| f64::from(deviation(seen, f64::abs) >= t))
                    <= factor * signed / f64::from(1 << n)
            );
        }
    }
    assert_relative_eq!(links::symmetrization_factor(size(200), 0.25, 0.1)?, 4.0, max_relative = 1e-13);
    Ok(())
}
