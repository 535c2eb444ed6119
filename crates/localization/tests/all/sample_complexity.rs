//! Excess risk and sample size from global entropy.

use approx::assert_relative_eq;
use rademacher_classes::Range;
use rademacher_complexity::ellipsoid::{Decay, kernel_local_rademacher_abs};
use rademacher_complexity::entropy::{Chain, Entropy};
use rademacher_concentration::{binomial, talagrand};
use rademacher_localization::Bernstein;
use rademacher_localization::sample_complexity::{Hypotheses, Problem};

use crate::support::{Outcome, count, delta};

/// The slope of the sample size against the excess risk, on logarithmic scales.
fn slope(problem: Problem, hypotheses: &Hypotheses) -> rademacher_localization::Result<f64> {
    let rows = |excess| problem.sample_size(hypotheses, excess, delta()).map(|n| (n.get() as f64).log10());
    Ok((rows(1e-3)? - rows(1e-5)?) / 2.0)
}

#[test]
fn the_convex_case_has_its_pinned_values() -> Outcome {
    // The square losses then have the entropy 2/u.
    let (problem, hypotheses) =
        (Problem::improper(2.0, 1.0)?, Hypotheses::Entropy(Entropy::polynomial(1.0, 1.0)?));
    for (n, tabled) in [(10_000, 0.207), (1_000_000, 0.008_95), (100_000_000, 0.000_400)] {
        let excess = problem.excess(&hypotheses, count(n), delta())?.value();
        assert!((0.9 * tabled..1.01 * tabled).contains(&excess), "{n}: {excess}");
        let rows = problem.sample_size(&hypotheses, excess, delta())?.get();
        assert_relative_eq!(rows as f64, n as f64, max_relative = 1e-3);
    }
    Ok(())
}

#[test]
fn the_sample_size_has_the_slope_1_plus_half_of_p() -> Outcome {
    for p in [0.5, 1.0, 1.5] {
        let hypotheses = Hypotheses::Entropy(Entropy::polynomial(1.0, p)?);
        for problem in
            [Problem::proper(2.0, 1.0)?, Problem::improper(2.0, 1.0)?, Problem::improper(4.0, 1.0)?]
        {
            let slope = slope(problem, &hypotheses)?;
            assert!((slope + 1.0 + p / 2.0).abs() < 0.1, "{p}, {problem:?}: {slope}");
        }
        assert!((slope(Problem::agnostic(2.0, 1.0)?, &hypotheses)? + 2.0).abs() < 0.1);
    }
    Ok(())
}

#[test]
fn each_kind_of_class_has_its_rate() -> Outcome {
    let (improper, quiet) =
        (Problem::improper(2.0, 1.0)?, Problem::bernstein(1.0, 1.0, Bernstein::low_noise(0.5)?)?);
    let cases = [
        (Problem::proper(1.0, 1.0)?, Hypotheses::Vc(10), 1.0..1.15),
        (quiet, Hypotheses::Vc(10), 1.0..1.15),
        (improper, Hypotheses::VcHull(3), 1.95..2.05),
        (improper, Hypotheses::Entropy(Entropy::hoelder(1.0, 1.0, Range::UNIT)?), 1.45..1.55),
        (improper, Hypotheses::Variation { variation: 1.0, range: Range::UNIT }, 1.5..1.65),
        (improper, Hypotheses::Kernel { eigenvalues: Decay::power(1.0, 3.0)?, radius: 1.0 }, 1.28..1.38),
        (
            improper,
            Hypotheses::Kernel { eigenvalues: Decay::exponential(0.1, 1.0, 1.0)?, radius: 1.0 },
            1.0..1.15,
        ),
    ];
    for (problem, hypotheses, expected) in cases {
        let slope = slope(problem, &hypotheses)?;
        assert!(expected.contains(&-slope), "{hypotheses:?}: {slope}");
    }
    Ok(())
}

#[test]
fn the_proper_bound_from_haussler_alone_is_ten_times_the_classical_one() -> Outcome {
    let excess = |hypotheses| Problem::proper(1.0, 1.0)?.excess(&hypotheses, count(1_000_000), delta());
    assert!((0.003_3..0.004).contains(&excess(Hypotheses::Entropy(Entropy::vc(10)))?.value()));
    assert_relative_eq!(excess(Hypotheses::Vc(10))?.value(), 0.000_39, max_relative = 0.02);
    Ok(())
}

#[test]
fn the_bound_for_constants_fails_rarely_and_scales_with_the_reach() -> Outcome {
    let constants =
        |width: f64| Hypotheses::Entropy(Entropy::covering(move |u| (width / (2.0 * u)).ceil().ln()));
    let (problem, n) = (Problem::improper(2.0, 1.0)?, 10_000);
    let excess = problem.excess(&constants(1.0), count(n), delta())?.value();
    // The minimiser is the share of ones, and its excess risk is the square of its error.
    let far = (n as f64 * (0.5 - excess.sqrt())) as u64;
    assert!(excess < 0.1 && 2.0 * binomial::ln_cdf(n, far, 0.5)?.exp() < 0.05);
    let wider = Problem::improper(2.0, 4.0)?.excess(&constants(4.0), count(n), delta())?.value();
    assert_relative_eq!(wider, 16.0 * excess, max_relative = 1e-6);
    assert!(problem.with_slack(0.5)?.excess(&constants(1.0), count(n), delta())?.value() > 1.9 * excess);
    assert!(problem.excess(&constants(1.0), count(3), delta())?.is_vacuous());
    Ok(())
}

#[test]
fn impossible_problems_are_refused() -> Outcome {
    let problem = Problem::improper(2.0, 1.0)?;
    assert!(problem.excess(&Hypotheses::Vc(3), count(100), delta()).is_err());
    assert!(problem.sample_size(&Hypotheses::VcHull(3), 1e-12, delta()).is_err());
    assert!(problem.sample_size(&Hypotheses::VcHull(3), f64::NAN, delta()).is_err());
    assert!(
        Problem::improper(1.0, 1.0).is_err()
            && Problem::proper(0.5, 1.0).is_err()
            && problem.with_slack(1.0).is_err()
    );
    Ok(())
}

#[test]
fn the_excess_is_where_talagrands_bound_meets_it() -> Outcome {
    let n = count(1_000_000);
    let assert_root = |excess: f64, average: f64, constant: f64| {
        let deviation = talagrand::upper(n, 2.0 * average, constant * excess, 1.0 + excess, delta());
        assert_relative_eq!(deviation, excess, max_relative = 1e-6);
    };
    // A class that need not be convex pays for its star hull.
    let (entropy, quiet) = (Entropy::finite(5.0)?, Problem::bernstein(1.0, 1.0, Bernstein::low_noise(0.5)?)?);
    let excess = quiet.excess(&Hypotheses::Entropy(entropy.clone()), n, delta())?.value();
    assert_root(excess, Chain::new(&entropy.star_hull(1.0)?, n, 1.0)?.local_rademacher(2.0 * excess), 2.0);
    // Two members of a ball differ by a function of twice its radius.
    let eigenvalues = Decay::power(1.0, 3.0)?;
    let ball = Hypotheses::Kernel { eigenvalues: eigenvalues.clone(), radius: 1.0 };
    let excess = Problem::improper(2.0, 1.0)?.excess(&ball, n, delta())?.value();
    assert_root(excess, 2.0 * kernel_local_rademacher_abs(&eigenvalues, n, excess, 2.0)?, 4.0);
    Ok(())
}
