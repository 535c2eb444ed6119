//! RSTAR and Theorem 5.9.

use approx::assert_abs_diff_eq;
use rademacher_classes::combinatorial::Thresholds;
use rademacher_classes::compose::{ExcessLoss, LossClass};
use rademacher_classes::simulate::NoisyThreshold;
use rademacher_classes::{Class, Range, Table};
use rademacher_complexity::averages::monte_carlo_error;
use rademacher_concentration::{self_bounding, talagrand};
use rademacher_localization::{Bernstein, RStar, rstar};

use crate::support::{Outcome, Unlisted, count, delta, mean, noisy_sample, random_table, signs};

#[test]
fn rstar_has_its_pinned_values() -> Outcome {
    let average = |_, high: f64, _| (high.min(1.0) / 1e4).sqrt();
    let local = RStar::from_averages(
        count(10_000),
        Range::UNIT,
        Bernstein::non_negative(Range::UNIT)?,
        delta(),
        average,
    );
    assert_eq!((local.levels().len(), local.fixed_point()), (54, Some(0.031_25)));
    assert_abs_diff_eq!(local.bound(0.0)?.value(), 0.011_048_5, epsilon = 1e-7);
    assert_abs_diff_eq!(local.bound(0.1)?.value(), 0.127_642, epsilon = 1e-6);
    assert!(local.levels().is_sorted_by(|larger, smaller| larger.lambda <= smaller.lambda));
    let visited = local.search();
    assert!(visited.len() <= 12 && visited.iter().any(|level| level.r == 0.031_25));
    Ok(())
}

#[test]
fn the_first_shell_pays_for_its_monte_carlo_error() -> Outcome {
    let table = Table::from_rows(1, &[0.5; 400], Range::UNIT)?;
    let simulated = mean(signs(400, 64, 3).into_iter().map(|signs| (0.5 * mean(signs.into_iter())).max(0.0)));
    let error = monte_carlo_error(count(400), count(64), 0.5, 1.0, delta().split(count(4 * 35)));
    let first = rstar(&table, delta(), count(64), 3)?.levels()[0].rounds[0];
    assert_abs_diff_eq!(first.average, simulated + error, epsilon = 1e-9);
    Ok(())
}

#[test]
fn thresholds_match_the_table_of_risk_bounds() -> Outcome {
    let class = LossClass::zero_one(Thresholds)?;
    for (n, noise, tabled) in
        [(1_000, 0.0, 0.177), (1_000, 0.1, 0.297), (10_000, 0.0, 0.018_6), (10_000, 0.3, 0.355)]
    {
        let sample = noisy_sample(n, noise, 0)?;
        let losses = class.project(&sample)?;
        let training = -losses.maximize(&vec![-1.0; n as usize], None).upper / n as f64;
        let bound = rstar(&*losses, delta(), count(200), 3)?.bound(training)?.value();
        assert!((0.7 * tabled..1.1 * tabled).contains(&bound), "{n}, {noise}: {bound}");
    }
    Ok(())
}

#[test]
fn a_class_that_cannot_be_listed_gets_nearly_the_same_bound() -> Outcome {
    let (class, sample) = (LossClass::zero_one(Thresholds)?, noisy_sample(3_000, 0.05, 1)?);
    let losses = class.project(&sample)?;
    let listed = rstar(&*losses, delta(), count(50), 3)?.bound(0.05)?.value();
    let unlisted = rstar(&Unlisted(&*losses), delta(), count(50), 3)?.bound(0.05)?.value();
    assert!((0.99 * listed..1.1 * listed).contains(&unlisted), "{listed}, {unlisted}");
    Ok(())
}

#[test]
fn approximate_minimizers_and_narrow_shells() -> Outcome {
    let (law, sample) = (NoisyThreshold::new(0.5, 0.1)?, noisy_sample(5_000, 0.1, 2)?);
    let class = ExcessLoss::new(LossClass::zero_one(Thresholds)?, law.best())?;
    let local = RStar::new(&*class.project(&sample)?, Bernstein::low_noise(0.8)?, delta(), count(100), 3)?;
    let fixed_point = local.fixed_point().ok_or("no fixed point")?;
    assert!((0.03..0.2).contains(&fixed_point), "{fixed_point}");
    for slack in [0.0, 0.01, 0.2] {
        assert!(local.bound(slack)?.value() <= fixed_point.max(2.0 * slack));
    }
    let wide =
        RStar::from_averages(count(1 << 20), Range::UNIT, Bernstein::new(1.0, 1.0)?, delta(), |_, _, _| 0.0);
    // The narrow shells of section 5.4 lie within r ± r/ln n.
    let reach = |r: f64| r / f64::from(1 << 20).ln();
    let narrow = wide.levels().iter().rfind(|level| {
        level
            .rounds
            .last()
            .is_some_and(|last| (last.high - level.r).max(level.r - last.low) <= reach(level.r))
    });
    let ratio = narrow.zip(wide.fixed_point()).map(|(narrow, wide)| narrow.r / wide);
    assert!(ratio.is_some_and(|ratio| (20.0..50.0).contains(&ratio)), "{ratio:?}");
    Ok(())
}

#[test]
fn a_small_sample_has_no_fixed_point_and_bad_input_is_refused() -> Outcome {
    let local = rstar(&random_table(1, 3, Range::UNIT, false, 1), delta(), count(10), 0)?;
    assert!(
        local.fixed_point().is_none() && local.bound(0.0)?.is_vacuous() && local.bound(f64::NAN).is_err()
    );
    let signed = rstar(&random_table(9, 3, Range::SIGNED_UNIT, false, 1), delta(), count(10), 0);
    assert!(signed.is_err_and(|error| error.to_string().contains("shift the losses")));
    assert!(rstar(&random_table(9, 3, Range::UNIT, true, 1), delta(), count(1 << 40), 0).is_err());
    Ok(())
}

#[test]
fn the_curve_does_not_depend_on_the_number_of_threads() -> Outcome {
    for table in
        [random_table(300, 100, Range::UNIT, false, 7), random_table(40, 1_200, Range::UNIT, false, 7)]
    {
        let on = |threads| -> Result<_, Box<dyn std::error::Error>> {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
            Ok(pool.install(|| rstar(&table, delta(), count(700), 3))?)
        };
        assert_eq!(on(1)?, on(3)?);
    }
    Ok(())
}

#[test]
fn negative_values_widen_the_range_and_the_reach() -> Outcome {
    let (n, bernstein, each) = (count(10_000), Bernstein::new(1.0, 1.0)?, delta().split(count(4 * 54)));
    let local = RStar::from_averages(n, Range::SIGNED_UNIT, bernstein, delta(), |_, _, _| 0.01);
    let (level, average) = (&local.levels()[8], self_bounding::rademacher_mean_upper(n, 0.01, 2.0, each));
    assert_abs_diff_eq!(level.local_average, average, epsilon = 1e-12);
    assert_abs_diff_eq!(
        level.lambda,
        talagrand::upper(n, 2.0 * average, 0.25, 1.25, each) / 0.25,
        epsilon = 1e-12
    );
    Ok(())
}
