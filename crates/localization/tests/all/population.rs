//! Bernstein conditions, ξ and ξ′, and the theorems that use them.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use rademacher_classes::combinatorial::Thresholds;
use rademacher_classes::compose::{ExcessLoss, LossClass};
use rademacher_classes::simulate::{NoisyThreshold, Population};
use rademacher_classes::{Class, Points, Range, Stream, Table};
use rademacher_concentration::{Delta, Side, binomial, search, talagrand};
use rademacher_localization::population::{KnownLaw, Profile};
use rademacher_localization::{Bernstein, rstar};

use crate::support::{Outcome, count, delta};

#[test]
fn measured_bernstein_constants_match_the_known_ones() -> Outcome {
    let law = NoisyThreshold::new(0.5, 0.3)?;
    let (population, class) =
        (law.on_grid(count(20))?, ExcessLoss::new(LossClass::zero_one(Thresholds)?, law.best())?);
    let measured = Bernstein::measure(&*class.project(population.support())?, &population, 1.0)?;
    assert_relative_eq!(measured.constant(), Bernstein::low_noise(0.4)?.constant(), max_relative = 1e-12);
    // Two minimisers with different losses leave no constant.
    let tied = Table::from_rows(1, &[-1.0, 1.0], Range::SIGNED_UNIT)?;
    assert!(Bernstein::measure(&tied, &Population::uniform(tied.clone()), 1.0).is_err());
    assert!(Bernstein::new(1.5, 1.0).is_err() && Bernstein::convex(1.0, 1.0).is_err());
    Ok(())
}

#[test]
fn the_variance_bound_for_convex_classes_is_true_and_tight() -> Outcome {
    for q in [1.2, 2.0, 4.0] {
        let grid = || (-200..=200).map(|step| f64::from(step) / 200.0);
        let ratio = |(a, b): (f64, f64)| {
            let excess = b.abs().powf(q) - a.abs().powf(q);
            excess * excess / (excess - q * a.signum() * a.abs().powf(q - 1.0) * (b - a))
        };
        let largest = grid().flat_map(|a| grid().map(move |b| (a, b))).map(ratio).fold(0.0, f64::max);
        assert!((0.98..=1.0).contains(&(largest / Bernstein::convex(q, 1.0)?.constant())), "{q}: {largest}");
    }
    Ok(())
}

#[test]
fn two_indicators_have_the_profile_of_figure_5_3() -> Outcome {
    let table = Table::from_rows(2, &[0.0, 0.0, 0.0, 1.0, 1.0, 0.0, 1.0, 1.0], Range::UNIT)?;
    let population = Population::weighted(table.clone(), &[0.63, 0.27, 0.07, 0.03])?;
    let profile = Profile::new(&table, &population, count(100), count(20_000), 1)?;
    for (r, ratio) in [(0.05, 0.268_435), (0.1, 0.268_435), (0.2, 0.121_497), (0.31, 0.0)] {
        let xi = profile.xi_abs(r);
        assert_abs_diff_eq!(xi.value, ratio * r, epsilon = 4.0 * xi.standard_error.ok_or("no error")?);
    }
    assert_abs_diff_eq!(profile.fixed_point_abs(), 0.1, epsilon = 1e-12);
    // One function deviates by 0 on average, and its positive part is half its absolute value.
    assert_abs_diff_eq!(profile.xi(0.3).value, 0.0, epsilon = 0.002);
    assert!((0.018..0.03).contains(&profile.xi_up_to(0.3).value));
    assert_eq!((profile.peak().level, profile.near_peak(0.01)?.lower), (0.0, 0.0));
    assert_relative_eq!(
        profile.near_peak(0.01)?.upper,
        0.01 / (1.0 - profile.xi(0.1).value / 0.1),
        max_relative = 1e-9
    );
    Ok(())
}

#[test]
fn intervals_have_the_profile_of_figures_5_5_to_5_8() -> Outcome {
    let population = Population::uniform(Points::line((0..10_000).map(f64::from).collect())?);
    let profile = Profile::new(
        &*Thresholds.project(population.support())?,
        &population,
        count(1_000),
        count(1_200),
        1,
    )?;
    for (r, one_sided, two_sided) in [(0.01, 0.233, 0.38), (0.1, 0.074, 0.118)] {
        assert_relative_eq!(profile.xi(r).value / r, one_sided, max_relative = 0.07);
        assert_relative_eq!(profile.xi_abs(r).value / r, two_sided, max_relative = 0.05);
    }
    assert_relative_eq!(profile.fixed_point(), 0.009, max_relative = 0.15);
    assert_relative_eq!(profile.fixed_point_abs(), 0.024, max_relative = 0.1);
    let sample = population.draw(count(1_000), &mut Stream::new(2, 0))?;
    let local = rstar(&*Thresholds.project(&sample)?, delta(), count(200), 3)?;
    assert!(local.levels().iter().all(|level| 4.0 * level.local_average >= profile.xi_abs(level.r).value));
    Ok(())
}

/// The probability that the share of ones among `n` draws satisfies `holds`.
fn chance(n: u64, p: f64, holds: impl Fn(f64) -> bool) -> f64 {
    (0..=n)
        .filter(|&k| holds(k as f64 / n as f64))
        .filter_map(|k| binomial::ln_pmf(n, k, p).ok())
        .map(f64::exp)
        .sum()
}

#[test]
fn theorems_5_5_to_5_8_hold_for_one_indicator() -> Outcome {
    let theorems = KnownLaw::new(count(2_000), Range::UNIT, Bernstein::new(1.0, 1.0)?, delta());
    for p in [0.01, 0.05, 0.3, 0.9] {
        assert!(
            chance(2_000, p, |share| theorems
                .mean_bound(p / 2.0, 0.0, share)
                .is_ok_and(|bound| !bound.covers(p)))
                < 0.05
        );
        let level = theorems.shell_level(0.0)?;
        assert!(level.covers(p) || chance(2_000, p, |share| (share - p).abs() > p / 2.0) < 0.05);
        if let Some(bound) = theorems.phase(p, (p / 2_000.0).sqrt(), 0.5, 0.5)? {
            assert!(p >= 0.3 && chance(2_000, p, |share| !bound.covers((share - p).abs())) < 0.05);
        }
    }
    Ok(())
}

#[test]
fn the_constants_of_theorems_5_5_to_5_8_are_pinned() -> Outcome {
    let theorems =
        KnownLaw::new(count(16_000), Range::UNIT, Bernstein::new(1.0, 1.0)?, Delta::from_ln(-1.0)?);
    let side = |r: f64, ratio: f64| {
        theorems.phase(r, ratio * r, 0.5, 0.5).map(|bound| bound.map(|bound| bound.side()))
    };
    assert_eq!([side(0.021_9, 0.8)?, side(0.022_1, 0.8)?], [None, Some(Side::Lower)]);
    assert_eq!([side(0.011_9, 0.2)?, side(0.012_1, 0.2)?, side(0.5, 0.5)?], [None, Some(Side::Upper), None]);
    assert_relative_eq!(theorems.shell_level(0.0)?.value(), 70.0 / 16_000.0, max_relative = 1e-12);
    let lambda = 0.1 + (2.0_f64 / 16_000.0 * 0.010_02).sqrt() / 0.01 + 1.0 / 48_000.0;
    assert_relative_eq!(
        theorems.mean_bound(0.01, 0.001, 0.2)?.value(),
        0.2 / (1.0 - lambda),
        max_relative = 1e-12
    );
    Ok(())
}

#[test]
fn theorem_5_10_brackets_the_peak_of_figure_5_11() -> Outcome {
    // The star hull of one F_n and one H^n, whose minimisers have the mean 1/n exactly.
    let n = 10_000.0;
    let xi = |r: f64| {
        if r <= 1.0 / n {
            (n + 1.0) * r
        } else if r <= 0.25 {
            r
        } else {
            0.0
        }
    };
    let theorems = KnownLaw::new(count(10_000), Range::SIGNED_UNIT, Bernstein::new(1.0, 1.0)?, delta());
    let upper = theorems.peak_upper(xi, 1.0 / n, 1.05)?.value();
    let lower = theorems.peak_lower(xi, 1.0 / n, 1.05, 0.01 / n, xi(0.01 / n))?.value();
    assert!((1.0..1.05).contains(&(upper * n)) && (0.75..0.9).contains(&(lower * n)), "{lower}, {upper}");
    assert!(theorems.peak_lower(xi, 1.0 / n, 1.05, 0.01 / n, 1.0)?.is_vacuous());
    assert!(theorems.peak_upper(|r| r / 2.0, 0.1, 1.05)?.is_vacuous());
    Ok(())
}

#[test]
fn the_peak_and_the_floor_each_pay_for_an_event() -> Outcome {
    let (n, half) = (count(10_000), delta().half());
    let theorems = KnownLaw::new(n, Range::SIGNED_UNIT, Bernstein::new(1.0, 1.0)?, delta());
    let gain = talagrand::lower(n, 0.2, 0.01, 2.0, half) - 0.01;
    let most = search::bisect(0.0, 1.0, |deviation| talagrand::upper(n, deviation, 1e-3, 2.0, half) < gain);
    let bound = |xi_up_to| theorems.peak_lower(|_| 0.2, 0.01, 1.05, 1e-3, xi_up_to);
    assert_eq!(bound(0.999 * most)?.value(), 1e-3);
    assert!(bound(1.001 * most)?.is_vacuous());
    Ok(())
}

#[test]
fn the_mean_bound_reaches_down_to_the_least_value() -> Outcome {
    let n = count(16_000);
    let theorems = KnownLaw::new(n, Range::SIGNED_UNIT, Bernstein::new(1.0, 1.0)?, delta());
    let lambda = talagrand::upper(n, 0.001, 0.01, 1.01, delta()) / 0.01;
    assert_relative_eq!(
        theorems.mean_bound(0.01, 0.001, 0.2)?.value(),
        0.2 / (1.0 - lambda),
        max_relative = 1e-12
    );
    Ok(())
}
