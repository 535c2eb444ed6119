//! The plumbing under every guarantee, against values worked by hand.

use std::num::NonZeroU64;

use approx::assert_relative_eq;
use rademacher_concentration::{
    Delta, Estimate, Range, Result, Side, bentkus, binomial, bounded_mean, grid, kl, search, self_bounding,
};

#[test]
fn a_share_of_delta_agrees_with_its_logarithm_and_never_grows() -> Result<()> {
    let delta = Delta::new(0.06)?;
    for (share, value) in [
        (delta.half(), 0.03),
        (delta.split(NonZeroU64::MIN.saturating_add(2)), 0.02),
        (delta.split_ln(6_f64.ln()), 0.01),
        (delta.split_ln(-1.0), 0.06),
        (delta.split_ln(f64::NAN), 0.0),
    ] {
        assert_relative_eq!(share.get(), value, max_relative = 1e-14);
        assert_relative_eq!(share.ln().exp(), value, max_relative = 1e-14);
    }
    Ok(())
}

#[test]
fn each_limit_names_its_side_and_says_when_it_is_vacuous() -> Result<()> {
    let (one, delta) = (NonZeroU64::MIN, Delta::new(0.05)?);
    for (limit, side, is_vacuous) in [
        (kl::mean_upper(one, 1.0, delta)?, Side::Upper, true),
        (kl::mean_lower(one, 0.0, delta)?, Side::Lower, true),
        (kl::mean_lower(one, 1.0, delta)?, Side::Lower, false),
        (binomial::clopper_pearson_upper(one, 1, delta)?, Side::Upper, true),
        (binomial::clopper_pearson_lower(one, 0, delta)?, Side::Lower, true),
        (bounded_mean::upper(&[1.0], Range::UNIT, delta)?, Side::Upper, true),
        (bounded_mean::lower(&[0.0], Range::UNIT, delta)?, Side::Lower, true),
        (bentkus::mean_upper(one, 1.0, delta)?, Side::Upper, true),
        (self_bounding::doubled_upper(3.0, delta)?, Side::Upper, false),
    ] {
        assert_eq!((limit.side(), limit.is_vacuous(), limit.delta()), (side, is_vacuous, 0.05));
    }
    Ok(())
}

#[test]
fn one_value_moves_each_end_of_the_range_by_a_share_delta() -> Result<()> {
    let (range, delta) = (Range::new(-1.0, 4.0)?, Delta::new(0.05)?);
    assert_relative_eq!(bounded_mean::lower(&[2.0], range, delta)?.value(), -0.85, max_relative = 1e-12);
    assert_relative_eq!(bounded_mean::upper(&[2.0], range, delta)?.value(), 3.9, max_relative = 1e-12);
    Ok(())
}

/// The two shortcuts of `docs/math/certificate.md`, for values of at most 3 with a mean of 0.3.
#[test]
fn moments_settle_a_level_just_where_the_shortcuts_apply() -> Result<()> {
    for (count, variance, level) in [(100.0, 0.05, 0.7_f64), (1e12, 2.0, 0.300_06)] {
        let moments = bounded_mean::Moments { count, sum: 0.3 * count, spread: variance * count };
        let a = 3.0 - level;
        let (v, d) = (count * (variance + (level - 0.3).powi(2)) + a * a, count * (level - 0.3) - a);
        let u = a * d / v;
        let ln_tail = -v / (a * a) * (u - u.ln_1p());
        assert_eq!(moments.reaches(level, 3.0, Delta::from_ln(ln_tail * (1.0 - 3e-6))?), Some(false));
        assert_eq!(moments.reaches(level, 3.0, Delta::from_ln(ln_tail)?), None);
        assert_eq!(moments.reaches(0.3, 3.0, Delta::new(0.367)?), Some(true));
        assert_eq!(moments.reaches(0.3, 3.0, Delta::new(0.368)?), None);
    }
    Ok(())
}

#[test]
fn the_search_finds_every_least_integer_and_stays_in_its_span() {
    for (first, high) in (0..40).flat_map(|first| (3..40).map(move |high| (first, high))) {
        assert_eq!(search::least(3, high, |n| n >= first), (first <= high).then_some(first.max(3)));
    }
}

#[test]
fn magnitudes_sums_and_standard_errors_have_their_values() -> Result<()> {
    assert_eq!([Range::new(-3.0, 2.0)?, Range::new(-2.0, 3.0)?].map(Range::magnitude), [3.0; 2]);
    assert_eq!([0.6, -1.4].map(|steps| grid::round(steps * grid::STEP)), [grid::STEP, -grid::STEP]);
    let (mut repeated, mut listed) = (grid::Sum::default(), grid::Sum::default());
    repeated.add_repeated(-0.75, 3);
    listed.add(&[1.0; 10_000], |term| term);
    assert_eq!((listed - repeated).get(), 10_002.25);
    // The squares about the mean of 3 add up to 14.
    let estimate = Estimate::mean_of(&[1.0, 2.0, 6.0])?;
    assert_relative_eq!(estimate.standard_error.unwrap(), (14.0_f64 / 2.0 / 3.0).sqrt());
    let errors =
        [Estimate::mean_of(&[1.0])?, Estimate::mean_of(&[1.0, 3.0])?].map(|mean| mean.standard_error);
    assert_eq!(errors, [None, Some(1.0)]);
    Ok(())
}
