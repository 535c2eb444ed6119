//! Entropy bounds against packings, and chaining against enumeration and its closed forms.

use approx::assert_relative_eq;
use rademacher_classes::combinatorial::Thresholds;
use rademacher_classes::compose::{ConvexHull, StarHull};
use rademacher_classes::real::{Monotone, hoelder_fat_dimension, variation_fat_dimension};
use rademacher_classes::{Class, Points, Projection, Range, Values};
use rademacher_complexity::entropy::{Chain, Entropy};
use rademacher_complexity::{Result, links, rates};

use crate::common::*;

/// Walks from 1/2 by the given steps, held between 0 and 1.
fn walks(steps: Vectors) -> Vectors {
    let advance = |at: &mut f64, step: f64| {
        *at = (*at + step).clamp(0.0, 1.0);
        Some(*at)
    };
    steps.into_iter().map(|steps| steps.into_iter().scan(0.5, advance).collect()).collect()
}

#[test]
fn derived_entropies_cover_their_classes() -> Result<()> {
    let (base, entropy) = (vectors(1, 3, 6, |u| 2.0 * u - 1.0), Entropy::finite(3_f64.ln())?);
    let family = |map: fn(f64, f64) -> f64| {
        (0..=100).flat_map(|t| mapped(&base, |f| map(f, f64::from(t) / 100.0))).collect()
    };
    assert_covers(&entropy.star_hull(1.0)?, &family(|f, t| t * f));
    assert_covers(&entropy.with_offset(1.0)?, &family(|f, t| f + 2.0 * t - 1.0));
    assert_covers(&entropy.symmetric(), &family(|f, t| f.copysign(t - 0.5) * f.signum()));
    assert_relative_eq!(entropy.star_hull(1.0)?.at(0.11), 15_f64.ln(), max_relative = 1e-13);
    assert_relative_eq!(entropy.with_offset(1.0)?.at(0.11), 30_f64.ln(), max_relative = 1e-13);
    let constants = Entropy::covering(|u| (0.5 / u).ceil().ln());
    for q in [1.0, 2.0, 5.0] {
        assert_covers(
            &constants.loss(q)?,
            &(0..=300).map(|g| vec![(f64::from(g) / 300.0).powf(q)]).collect(),
        );
    }
    assert_covers(&Entropy::vc(2), &intervals(25));
    Ok(())
}

#[test]
fn smooth_and_monotone_functions_are_covered() -> Result<()> {
    let (n, range) = (size(12), Range::UNIT);
    let (lipschitz, monotone) = (
        walks(vectors(2, 400, 12, |u| (u - 0.5).signum() / 12.0)),
        walks(vectors(3, 400, 12, |u| 0.3 * u.powi(5))),
    );
    assert_covers(&Entropy::hoelder(1.0, 1.0, range)?, &lipschitz);
    assert_covers(
        &Entropy::from_fat_dimension(n, range, |u| hoelder_fat_dimension(1.0, 1.0, 1, u).unwrap()),
        &lipschitz,
    );
    for class in [lipschitz, monotone] {
        assert_covers(&Entropy::bounded_variation(n, range, 1.0)?, &class);
        assert_covers(
            &Entropy::from_fat_dimension(n, range, |u| variation_fat_dimension(1.0, 1.0, u).unwrap()),
            &class,
        );
    }
    let close =
        |entropy: Entropy, value: f64| assert_relative_eq!(entropy.at(0.3), value, max_relative = 1e-13);
    close(Entropy::hoelder(1.0, 1.0, range)?, f64::ln(4.0 * 27.0));
    close(
        Entropy::bounded_variation(n, range, 1.0)?,
        4_f64.ln() + 4.0 * 7_f64.ln() + 24.0 * f64::ln(7.0 / 6.0),
    );
    close(Entropy::from_fat_dimension(n, range, |_| 2.0), 2_f64.ln() + 14.0 * f64::ln(12.0 * 49.0));
    close(Entropy::logarithmic(3.0, 6.0, 2.0)?, 3.0 * 20_f64.ln().powi(2));
    close(Entropy::polynomial_log(3.0, 1.0)?, 10.0 * f64::ln(2.0 / 0.3).powi(2));
    Ok(())
}

#[test]
fn declared_entropy_takes_the_least_bound() -> Result<()> {
    let entropy = Entropy::declared::<Points, _>(&Thresholds, size(1_000))?;
    assert_relative_eq!(entropy.at(0.0), 1_001_f64.ln(), max_relative = 1e-12);
    assert_relative_eq!(entropy.at(0.5), links::haussler(1, 2.0, 0.5)?, max_relative = 1e-12);
    assert!(Entropy::declared::<Points, _>(&ConvexHull(StarHull(Thresholds)), size(9)).is_err());
    Ok(())
}

#[test]
fn the_local_bound_dominates_enumerated_averages() -> Result<()> {
    for (seed, masses) in (0..9).zip([[0.3, 0.3, 0.4], [0.9, 0.09, 0.01], [0.98, 0.01, 0.01]].repeat(3)) {
        let class = vectors(seed, 2 + seed as usize % 3, 3, |u| (2.0 * u - 1.0).powi(3));
        let second_moment = largest(mapped(&class, |value| value * value).iter().map(|f| dot(f, &masses)));
        let all = samples(&class, &masses, 6);
        let expect = |of: fn(&Vectors) -> f64| all.iter().map(|(seen, mass)| mass * of(seen)).sum::<f64>();
        let entropy = Entropy::finite((class.len() as f64).ln())?;
        assert!(expect(rademacher) <= Chain::new(&entropy, size(6), 1.0)?.local_rademacher(second_moment));
        assert!(
            expect(rademacher_abs)
                <= Chain::new(&entropy.symmetric(), size(6), 1.0)?.local_rademacher(second_moment)
        );
        // Lemma 2.2.
        assert!(
            expect(|seen| largest(seen.iter().map(|f| norm(f).powi(2))))
                <= second_moment + 4.0 * expect(rademacher)
        );
    }
    Ok(())
}

#[test]
fn a_finite_class_has_the_one_link_chain() -> Result<()> {
    let chain = Chain::new(&Entropy::finite(2.0)?, size(40_000), 3.0)?;
    assert_relative_eq!(chain.average(0.5), 0.005, max_relative = 1e-13);
    assert_relative_eq!(chain.local_rademacher(0.0064), 0.0006 + 0.01 * 0.1, max_relative = 1e-13);
    assert_eq!((chain.average(f64::NAN), chain.local_rademacher(-1.0)), (f64::INFINITY, f64::INFINITY));
    assert_eq!(Chain::new(&Entropy::covering(|_| f64::NAN), size(9), 1.0)?.local_rademacher(0.1), 1.0);
    assert!(Entropy::polynomial(1.0, 0.0).is_err() && Entropy::finite(1.0)?.loss(0.5).is_err());
    Ok(())
}

#[test]
fn chains_are_at_least_as_good_as_the_closed_forms() -> Result<()> {
    for (p, n, tau2) in [(1.0_f64, 1e6, 0.04_f64), (0.5, 1e9, 1e-8), (1.5, 1e12, 0.01), (1.0, 1e12, 0.0)] {
        let chain = Chain::new(&Entropy::polynomial(2.0, p)?, size(n as usize), 1.0)?;
        let (rho, root) = ((p / 2.0).powf(2.0 / (2.0 - p)), f64::sqrt(2.0 / n));
        let a = (1.0 + rho) / (rho.powf(p / 2.0) - rho) * 2_f64.sqrt() * root;
        let closed = (a * (2.0 * tau2).powf((2.0 - p) / 4.0))
            .max(a.powf(4.0 / (2.0 + p)) * 8_f64.powf((2.0 - p) / (2.0 + p)));
        assert!((0.5..=1.0).contains(&(chain.local_rademacher(tau2) / closed)));
        let dudley = 6.0 * 2_f64.sqrt() * root * 0.5_f64.powf(1.0 - p / 2.0) / (1.0 - p / 2.0);
        assert!(chain.average(1.0) <= dudley);
    }
    Ok(())
}

#[test]
fn local_averages_have_their_orders() -> Result<()> {
    let slope = |entropy: Entropy, tau2: f64| {
        let at = |n: usize| Chain::new(&entropy, size(n), 1.0).unwrap().local_rademacher(tau2).log2();
        (at(1 << 60) - at(1 << 50)) / 10.0
    };
    assert_relative_eq!(slope(Entropy::polynomial(1.0, 1.0)?, 0.0), -2.0 / 3.0, epsilon = 0.005);
    assert_relative_eq!(slope(Entropy::polynomial(1.0, 1.0)?, 0.1), -0.5, epsilon = 0.005);
    assert_relative_eq!(slope(Entropy::polynomial_log(1.0, 1.0)?, 0.0), -2.0 / 3.0, epsilon = 0.05);
    assert_relative_eq!(slope(Entropy::logarithmic(5.0, 2.0, 1.0)?, 0.0), -1.0, epsilon = 0.04);
    assert_relative_eq!(
        slope(Entropy::polynomial(1.0, 4.0)?, 0.1),
        rates::rademacher_from_fat(4.0)?.exponent,
        epsilon = 0.005
    );
    Ok(())
}

#[test]
fn rates_have_their_exponents() -> Result<()> {
    assert_eq!(rates::entropy_from_fat(1.5)?.to_string(), "of order (1/u)^1.5 ln(1/u)^1");
    assert_eq!(rates::rademacher_from_fat(1.0)?.to_string(), "of order (n)^-0.5");
    assert_eq!(rates::rademacher_from_fat(2.0)?.to_string(), "of order (n)^-0.5 ln(n)^1.5");
    assert_eq!(rates::sample_size_from_fat(1.0)?.to_string(), "of order (1/eps)^1.5 ln(1/eps)^2");
    assert_eq!(rates::convex_hull_sample_size(3).exponent, 1.75);
    assert!(rates::sample_size_from_fat(2.0).is_err());
    Ok(())
}

/// Thresholds, declaring a bound on their covers that depends on the scale.
struct Covered;

impl Class<Points> for Covered {
    fn values(&self) -> Values {
        Values::BINARY
    }

    fn project<'a>(&'a self, points: &'a Points) -> Result<Box<dyn Projection + 'a>> {
        Thresholds.project(points)
    }

    fn ln_growth(&self, n: u64) -> Option<f64> {
        Thresholds.ln_growth(n)
    }

    fn entropy(&self, scale: f64) -> Option<f64> {
        Some(scale.powi(-2).ln_1p())
    }
}

#[test]
fn declared_covers_and_dimensions_are_read_at_a_finer_scale() -> Result<()> {
    let n = size(1_000);
    assert_relative_eq!(Entropy::declared(&Covered, n)?.at(0.5), 17_f64.ln(), max_relative = 1e-12);
    let monotone = Monotone::new(Range::UNIT);
    let fat = monotone.fat_dimension(0.3 / 4.0).unwrap() as f64;
    let expected = Entropy::from_fat_dimension(n, Range::UNIT, |_| fat).at(0.3);
    assert_relative_eq!(Entropy::declared(&monotone, n)?.at(0.3), expected, max_relative = 1e-12);
    Ok(())
}
