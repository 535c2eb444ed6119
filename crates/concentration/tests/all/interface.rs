//! The three directions agree, at any scale, and bad input is refused.

use std::assert_matches;

use rademacher_concentration::{Delta, Error, Inequality, Range, Result, self_bounding, talagrand};

use crate::laws::{delta, size};

/// Every inequality, built from two parameters. Those that refuse them are left out.
fn inequalities(small: f64, scale: f64) -> Vec<Inequality> {
    let range = Range::new(0.0, scale);
    let all = [
        Inequality::markov(small),
        Inequality::chebyshev(small),
        Inequality::hoeffding_kl(small),
        Inequality::bentkus(small),
        Inequality::binomial(small),
        Inequality::bennett(small, scale),
        Inequality::bernstein(small, scale),
        Inequality::bentkus_variance(small, scale),
        range.clone().and_then(|range| Inequality::empirical_bernstein(small, range)),
        range.map(Inequality::hoeffding),
        Inequality::bounded_differences(scale),
        Inequality::bounded_differences_of(&[small, scale]),
        Inequality::convex_lipschitz(scale),
        Inequality::convex_lipschitz_median(scale),
        Inequality::rademacher_process(small, scale),
        Inequality::talagrand_above(small, small, scale),
        Inequality::talagrand_below(small, small, scale),
        Inequality::self_bounding_above(small),
        Inequality::self_bounding_below(small),
    ];
    all.into_iter().flatten().collect()
}

#[test]
fn the_three_directions_agree() -> Result<()> {
    let mut bounds = inequalities(0.07, 1.5);
    assert_eq!(bounds.len(), 19);
    bounds.push(Inequality::hypergeometric(4_000_000_000, 300_000_000)?);
    for bound in bounds {
        for (n, level) in [(3_000, 0.05), (100_000, 1e-12), (1_000_000_000, 1e-300)] {
            let (name, n, level) = (bound.theorem().name, size(n), delta(level));
            let radius = bound.radius(n, level).value();
            assert!(bound.ln_tail(n, radius * (1.0 + 1e-9))? <= level.ln(), "{name}");
            assert!(bound.ln_tail(n, radius * (1.0 - 1e-9))? > level.ln(), "{name}");
            let needed = bound.sample_size(radius, level)?;
            assert!(bound.radius(needed, level).value() <= radius, "{name}");
            if name != "markov" {
                assert!(bound.radius(size(needed.get() - 1), level).value() > radius, "{name}");
                assert!(needed.get().abs_diff(n.get()) <= n.get() / 4, "{name}");
            }
        }
    }
    Ok(())
}

#[test]
fn extreme_arguments_give_numbers() -> Result<()> {
    for (small, scale) in
        [0.0, 1e-310, 1e-9, 1.0, 1e300].into_iter().flat_map(|a| [1e-140, 1.0, 1e300].map(|b| (a, b)))
    {
        for (bound, n) in
            inequalities(small, scale).into_iter().flat_map(|b| [1, 1_000, u64::MAX].map(|n| (b, size(n))))
        {
            let levels = [-1e-15, -3.0, -1e5, -1e300].map(|ln| Delta::from_ln(ln).unwrap());
            let radii = levels.map(|level| bound.radius(n, level).value());
            assert!(radii[0] >= 0.0 && radii.is_sorted(), "{bound:?} at {n}: {radii:?}");
            let tails = [1e305, 1.0, 1e-20, 1e-320, 0.0].map(|t| bound.ln_tail(n, t).unwrap());
            assert!(tails.iter().all(|&tail| tail <= 0.0), "{bound:?} at {n}: {tails:?}");
        }
    }
    Ok(())
}

#[test]
fn bad_arguments_are_refused() -> Result<()> {
    for bad in [f64::NAN, f64::INFINITY, -1.0] {
        assert!(inequalities(bad, bad).is_empty());
        assert!(Inequality::markov(1.0)?.ln_tail(size(1), bad).is_err());
        assert!(Inequality::markov(1.0)?.sample_size(bad, delta(0.1)).is_err());
        assert_eq!(talagrand::upper(size(9), 0.1, bad, 1.0, delta(0.1)), f64::INFINITY);
        assert_eq!(talagrand::lower(size(9), 0.1, 0.1, bad, delta(0.1)), f64::NEG_INFINITY);
        assert_eq!(self_bounding::mean_upper(1.0, bad, delta(0.1)), f64::INFINITY);
        assert_eq!(self_bounding::value_upper(1.0, bad, delta(0.1)), f64::INFINITY);
    }
    assert_eq!(talagrand::upper(size(9), f64::NAN, 0.1, 1.0, delta(0.1)), f64::INFINITY);
    assert_matches!(Inequality::markov(1.0)?.sample_size(1.0, delta(0.1)), Err(Error::NoSolution { .. }));
    assert!(Inequality::hypergeometric(5, 6).is_err() && Inequality::bounded_differences_of(&[]).is_err());
    Ok(())
}
