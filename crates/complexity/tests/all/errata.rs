//! Statements of Philips (2005) and Mendelson (2002) that fail as printed, beside what holds.

use std::f64::consts::{E, FRAC_2_PI, LN_2};

use rademacher_classes::{Range, ln_sauer_sum};
use rademacher_complexity::cover::{Curve, Norm};
use rademacher_complexity::ellipsoid::{self, Decay};
use rademacher_complexity::entropy::{Chain, Entropy};
use rademacher_complexity::shattering::{self, DEFAULT_BUDGET};
use rademacher_complexity::{Result, links, rates, uniform};

use crate::common::*;

#[test]
fn one_vector_has_a_positive_absolute_average() -> Result<()> {
    // Its entropy, its fat-shattering dimension and ln(1/τ) are all 0.
    let (one, nothing) = (vec![vec![1.0; 9]], Entropy::finite(0.0)?);
    let (truth, chain) = (rademacher_abs(&one), Chain::new(&nothing.symmetric(), size(9), 1.0)?);
    assert_eq!(shattering::fat_dimension(&signed(&one), 1e-9, DEFAULT_BUDGET)?.exact(), Some(0));
    assert!(links::massart(size(9), 0.0, 1.0)? == 0.0 && truth > 0.27);
    assert!(
        truth
            <= links::massart_abs(size(9), 0.0, 1.0)?
                .min(chain.average(1.0))
                .min(chain.local_rademacher(1.0))
    );
    Ok(())
}

#[test]
fn printed_sudakov_lacks_its_constant() -> Result<()> {
    // For {1, −1} on one point the Gaussian average is E|normal|.
    assert!(LN_2.sqrt() > FRAC_2_PI.sqrt());
    assert!(Curve::new(&signed(&cube(1, -1.0, 1.0)), Norm::L2)?.sudakov()? <= FRAC_2_PI.sqrt());
    Ok(())
}

#[test]
fn printed_sauer_sum_omits_the_empty_set() -> Result<()> {
    let thresholds: Vectors =
        (0..=10).map(|cut| (0..10).map(|row| f64::from(row >= cut)).collect()).collect();
    assert_eq!(shattering::vc_dimension(&signed(&thresholds), DEFAULT_BUDGET)?.exact(), Some(1));
    assert_eq!(shattering::patterns(&signed(&thresholds))?, 10 + 1);
    assert!(11_f64.ln() <= ln_sauer_sum(10, 1) && ln_sauer_sum(10, 1) < f64::ln(E * 10.0));
    Ok(())
}

#[test]
fn printed_symmetrization_compares_a_sum_with_a_mean() {
    // For f = 1 on two points the sum is 1 away from the mean, and equals that of any ghost sample.
    let (seen, _) = samples(&vec![vec![1.0]], &[1.0], 2).remove(0);
    assert_eq!(seen[0].iter().sum::<f64>() - 1.0, 1.0);
    assert_eq!(seen[0].iter().sum::<f64>() / 2.0 - 1.0, 0.0);
}

#[test]
fn printed_corollary_2_23_forgets_the_scale() -> Result<()> {
    // All functions into [0, 0.1] have no entropy at 0.9/8, and a deviation of 0.1 at every n.
    let ln_cover = |u: f64| if u >= 0.05 { 0.0 } else { f64::INFINITY };
    let printed = (128.0 / 1e6 * (ln_cover(0.9 / 8.0) + f64::ln(8.0 / 0.05))).sqrt();
    assert!(printed < 0.1);
    assert!(uniform::from_l1_cover(ln_cover, size(1_000_000), Range::UNIT, delta(0.05))?.covers(0.1));
    Ok(())
}

#[test]
fn printed_lemma_1_2_needs_errors_of_at_most_one() -> Result<()> {
    let hypotheses = vec![vec![0.9], vec![1.0]];
    assert!(hypotheses.iter().all(|g| distance(g, &[0.95], Norm::L2) <= 0.06));
    let losses = table(&mapped(&hypotheses, |g| (g + 1.0).powi(2)), Range::new(0.0, 4.0)?);
    assert_eq!(Curve::new(&losses, Norm::L2)?.covering(2.0 * 0.06)?.lower, 2);
    Ok(())
}

#[test]
fn printed_theorem_2_7_needs_rows_at_any_confidence() -> Result<()> {
    // All indicators on 40 equally likely points deviate by 1/2 or more on any 20 rows.
    let bound =
        uniform::from_local_entropy_abs(&Entropy::vc(40), size(20), Range::UNIT, 1.0, delta(1.0 - 1e-12))?;
    assert!(bound.covers(0.5));
    Ok(())
}

#[test]
fn printed_theorem_5_2_is_below_the_entropy_of_staircases() -> Result<()> {
    // Staircases on m blocks lie in the hull of half-lines, and exp(m/8) of them are 1/(2m) apart.
    for m in [4, 8, 11] {
        let rise =
            |steps: &Vec<f64>| steps.iter().enumerate().map(|(j, s)| (j as f64 + s) / m as f64).collect();
        let curve = Curve::new(&signed(&cube(m, 0.0, 1.0).iter().map(rise).collect()), Norm::L2)?;
        assert!(curve.packing(0.499 / m as f64)?.lower as f64 >= f64::exp(m as f64 / 8.0));
    }
    assert_eq!(rates::convex_hull_entropy(1).exponent, 1.0);
    Ok(())
}

#[test]
fn printed_corollary_6_5_forgets_the_offsets() -> Result<()> {
    let thin = ellipsoid::entropy(&Decay::exponential(1.0, 100.0, 1.0)?);
    assert_eq!(thin.at(0.25), 0.0);
    assert!(thin.with_offset(1.0)?.at(0.25) >= 4_f64.ln());
    Ok(())
}

#[test]
fn printed_steps_of_section_6_leave_the_ellipsoid() {
    let gauge =
        |z: &[f64], axes: &[f64]| z.iter().zip(axes).map(|(z, a)| (z / a).powi(2)).sum::<f64>().sqrt();
    // The projection of (1, 0) on the diagonal, and the point (1, z) for z at the end of an axis.
    assert!(gauge(&[1.0, 0.0], &[1.0, 0.1]) <= 1.0 && gauge(&[0.5, 0.5], &[1.0, 0.1]) > 5.0);
    assert_eq!(gauge(&[1.0, 0.3], &[1.0, 0.3]), 2_f64.sqrt());
    // Remark 6.10: a point with K = 1/4 is shattered at its norm, which is 1/2.
    let point = rademacher_classes::Points::line(vec![0.5]).unwrap();
    assert_eq!(ellipsoid::shattering_scale(&point).unwrap(), 0.5);
}

#[test]
fn printed_theorem_2_28_asks_for_a_size_that_is_never_reached() -> Result<()> {
    // For f = 1 the undivided average squared is at least n/2, so n ≥ R²/t² fails for every t < 0.7.
    for n in 1..=12 {
        assert!((n as f64 * rademacher_abs(&vec![vec![1.0; n]])).powi(2) >= n as f64 / 2.0);
    }
    let bound = |n| uniform::from_expected(n, Range::UNIT, links::massart_abs(n, 0.0, 1.0)?, delta(0.05));
    assert_eq!(uniform::sample_size(0.1, bound)?.get(), 1_281);
    Ok(())
}
