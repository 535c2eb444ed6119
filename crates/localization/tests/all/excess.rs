//! The bounds on the excess risk from one sample.

use approx::{assert_abs_diff_eq, assert_relative_eq};
use rademacher_classes::combinatorial::{Erm, Thresholds, Trees};
use rademacher_classes::compose::{Loss, LossClass};
use rademacher_classes::real::{Kernel, KernelBall, KernelLeastSquares};
use rademacher_classes::simulate::{NoisyThreshold, Population};
use rademacher_classes::{Class, Columns, Labelled, Learner, Points, Range, Sample, Stream, Values};
use rademacher_complexity::averages::monte_carlo_error;
use rademacher_concentration::kl;
use rademacher_localization::excess::{self, ErrorExcess, Spread};
use rademacher_subclass::count::ErrorBound;
use rademacher_subclass::fixed::growth;
use rademacher_subclass::sparse::kernel_regression;

use crate::support::{
    Outcome, Unlisted, correlation, count, delta, mean, members, noisy_sample, random_table, signs,
};

#[test]
fn the_local_excess_bound_has_its_pinned_value() -> Outcome {
    let spread =
        |s: f64, _| Spread { average: (s.min(1.0) / 1e4).sqrt(), square_diameter: (2.0 * s).min(1.0) };
    let bound = excess::from_spreads(count(10_000), Range::UNIT, 0.0, delta(), spread)?;
    assert_abs_diff_eq!(bound.value(), 0.029_968, epsilon = 1e-6);
    let unknown = |_, _| Spread { average: f64::NAN, square_diameter: f64::NAN };
    assert!(excess::from_spreads(count(10_000), Range::UNIT, 0.0, delta(), unknown)?.is_vacuous());
    Ok(())
}

#[test]
fn the_local_excess_bound_matches_a_direct_computation() -> Outcome {
    for (two_valued, across, range) in [(true, 2.0, Range::UNIT), (false, 4.0, Range::new(-1.0, 2.0)?)] {
        let table = random_table(2_000, 30, range, two_valued, 8);
        let (mut all, signs) = (members(&table), signs(2_000, 20, 3));
        let mean_of = |member: &Vec<f64>| mean(member.iter().copied());
        all.sort_by(|left, right| mean_of(left).total_cmp(&mean_of(right)));
        let (chosen, gap) = (&all[1], mean_of(&all[1]) - mean_of(&all[0]));
        let spread = |slack: f64, share| {
            let near = all.iter().filter(|member| mean_of(member) <= mean_of(chosen) + slack);
            let near: Vec<Vec<f64>> =
                near.map(|member| member.iter().zip(chosen).map(|(f, h)| f - h).collect()).collect();
            let supremum =
                |signs: &Vec<f64>| near.iter().map(|member| correlation(member, signs)).fold(0.0, f64::max);
            let square = near.iter().map(|member| correlation(member, member)).fold(0.0, f64::max);
            let error = monte_carlo_error(count(2_000), count(20), square.sqrt(), range.width(), share);
            let by_mean = 2.0 * range.width() * (mean_of(chosen) + slack - range.low());
            Spread {
                average: mean(signs.iter().map(supremum)) + error,
                square_diameter: by_mean.min(across * square),
            }
        };
        let direct = excess::from_spreads(count(2_000), range, gap, delta(), spread)?.value();
        let listed = excess::of_member(&table, chosen, delta(), count(20), 3)?.value();
        assert_relative_eq!(listed, direct, max_relative = 2e-3);
        assert!(excess::of_member(&Unlisted(&table), chosen, delta(), count(20), 3)?.value() >= direct);
    }
    Ok(())
}

#[test]
fn thresholds_match_the_table_of_excess_bounds() -> Outcome {
    let class = LossClass::zero_one(Thresholds)?;
    for (n, noise, tabled) in [(1_000, 0.1, 0.271), (10_000, 0.0, 0.040_9), (10_000, 0.3, 0.074_8)] {
        let sample = noisy_sample(n, noise, 0)?;
        let losses = class.project(&sample)?;
        let bound = excess::of_minimizer(&*losses, delta(), count(200), 3)?.value();
        assert!((0.7 * tabled..1.1 * tabled).contains(&bound), "{n}, {noise}: {bound}");
        if n == 1_000 {
            let unlisted = excess::of_minimizer(&Unlisted(&*losses), delta(), count(200), 3)?.value();
            assert!((0.98 * bound..1.1 * bound).contains(&unlisted), "{bound}, {unlisted}");
        }
    }
    Ok(())
}

#[test]
fn the_exact_excess_bound_is_the_maximum_over_the_patterns() -> Outcome {
    let class = LossClass::zero_one(Thresholds)?;
    for (index, noise) in [0.0, 0.1, 0.3, 0.5].into_iter().enumerate() {
        let sample = noisy_sample(300, noise, index as u64)?;
        let (losses, excess) =
            (class.project(&sample)?, ErrorExcess::new(count(300), &growth(&class)?, delta())?);
        let patterns = members(&*losses);
        for chosen in [&Loss::ZERO_ONE.of(&Erm(Thresholds).fit(&sample)?, &sample)?, &patterns[100]] {
            let mut direct = 0.0_f64;
            for rival in &patterns {
                let rows =
                    |kind: (&f64, &f64)| chosen.iter().zip(rival).filter(|&pair| pair == kind).count() as u64;
                direct = direct.max(excess.against(rows((&1.0, &0.0)), rows((&0.0, &1.0)))?);
            }
            let listed = excess.bound(&*losses, chosen)?.value();
            let unlisted = excess.bound(&Unlisted(&*losses), chosen)?.value();
            assert!((direct..1.002 * direct).contains(&listed), "{noise}: {direct}, {listed}");
            assert!((direct..1.1 * direct).contains(&unlisted), "{noise}: {direct}, {unlisted}");
        }
    }
    Ok(())
}

#[test]
fn the_lines_come_down_to_the_hull_of_the_patterns() -> Outcome {
    let class = LossClass::zero_one(Thresholds)?;
    let excess = ErrorExcess::new(count(8_000), &growth(&class)?, delta())?;
    for (index, noise) in (0..9).zip([0.02, 0.1, 0.3].into_iter().cycle()) {
        let sample = noisy_sample(8_000, noise, index)?;
        let (losses, chosen) =
            (class.project(&sample)?, Loss::ZERO_ONE.of(&Erm(Thresholds).fit(&sample)?, &sample)?);
        let listed = losses.as_finite().ok_or("not listed")?;
        let [shared, all] = [&chosen, &vec![1.0; 8_000]].map(|weights| {
            let mut sums = vec![0.0; listed.members()];
            listed.sums(weights, &mut sums);
            sums
        });
        let errors: f64 = chosen.iter().sum();
        let patterns: Vec<_> =
            all.iter().zip(shared).map(|(all, shared)| (all - shared, errors - shared)).collect();
        // Wraps the pairs of errors added and fixed, from the chosen member's own.
        let (mut corner, mut largest) = ((0.0, 0.0), 0.0_f64);
        let slope = |from: (f64, f64), to: &(f64, f64)| (to.1 - from.1) / (to.0 - from.0);
        while let Some(next) = (patterns.iter().filter(|next| next.0 > corner.0 && next.1 > corner.1))
            .max_by(|left, right| slope(corner, left).total_cmp(&slope(corner, right)))
        {
            for added in corner.0 as u64..=(next.0 as u64).min(1_500) {
                let fixed = corner.1 + slope(corner, next) * (added as f64 - corner.0);
                largest = largest.max(excess.against((fixed + 1e-9) as u64, added)?);
            }
            corner = *next;
        }
        let bound = excess.bound(&Unlisted(&*losses), &chosen)?.value();
        assert!((largest..1.005 * largest).contains(&bound), "{index}, {noise}: {largest}, {bound}");
    }
    Ok(())
}

#[test]
fn the_exact_excess_bound_covers_the_truth_and_the_default_beats_the_plain_form() -> Outcome {
    let (class, law) = (LossClass::zero_one(Thresholds)?, NoisyThreshold::new(0.5, 0.1)?);
    let plain = ErrorExcess::with_ghost_rows(count(1_000), count(4_000), &growth(&class)?, delta())?;
    let mut bounds = Vec::new();
    for index in 0..21 {
        let sample = noisy_sample(1_000, 0.1, index)?;
        let fitted = Erm(Thresholds).fit(&sample)?;
        let default = excess::zero_one(&Thresholds, &sample, &fitted, delta())?;
        bounds.push(plain.bound(&*class.project(&sample)?, &Loss::ZERO_ONE.of(&fitted, &sample)?)?.value());
        assert!(default.covers(law.risk(&fitted)? - 0.1) && default.value() < bounds[index as usize] * 1.02);
    }
    bounds.sort_by(f64::total_cmp);
    assert_relative_eq!(bounds[10], 0.021, max_relative = 0.15);
    Ok(())
}

#[test]
fn trees_and_tables_get_the_exact_excess_bound() -> Outcome {
    let mut stream = Stream::new(9, 0);
    let points = Points::new(2, (0..4_000).map(|_| stream.normal()).collect())?;
    let labels = points
        .iter()
        .map(|point| f64::from((point[0] * point[1] > 0.0) != (stream.uniform() < 0.1)))
        .collect();
    let (sample, trees) = (Labelled::new(points, labels)?, Trees::new(2)?);
    let bound = excess::zero_one(&trees, &sample, &Erm(trees).fit(&sample)?, delta())?.value();
    assert!((0.015..0.05).contains(&bound), "{bound}");

    let (table, columns) = (random_table(500, 8, Range::UNIT, true, 1), Columns::new(8, Values::BINARY)?);
    let (excess, chosen) = (ErrorExcess::new(count(500), &growth(&columns)?, delta())?, &members(&table)[0]);
    let means = table.means();
    assert!(
        excess.bound(&*columns.project(&table)?, chosen)?.value()
            > means[0] - means.iter().copied().fold(1.0, f64::min)
    );
    assert!(
        excess.bound(&table, chosen).is_err()
            && excess.bound(&*columns.project(&table)?, &[0.5; 500]).is_err()
    );
    assert!(excess.against(400, 101).is_err());
    Ok(())
}

#[test]
fn least_squares_over_a_ball_is_the_local_bound_with_its_eigenvalues() -> Outcome {
    // On two points the linear kernel has one eigenvalue, so the set is an interval.
    let population = Population::regression(&Points::line(vec![-1.0, 1.0])?, |point| 0.25 * point[0], 0.25)?;
    let (sample, labels) = (population.draw(count(2_000), &mut Stream::new(1, 0))?, Range::new(-0.5, 0.5)?);
    let ball = KernelBall::on_inputs(Kernel::LINEAR, 0.5, 1.0)?;
    let fit = KernelLeastSquares::new(ball).fit(&sample)?;
    let bound = excess::least_squares_local(ball, &sample, labels, 0.01, delta())?;
    let spread = |s: f64, _| Spread {
        average: 2.0 * ((s + 0.01).min(1.0) / sample.rows() as f64).sqrt(),
        square_diameter: 16.0 * (s + 0.01),
    };
    let direct = excess::from_spreads(count(2_000), Range::UNIT, 0.01, delta(), spread)?;
    assert_relative_eq!(bound.value(), direct.value(), max_relative = 1e-4);
    assert!(!bound.is_vacuous() && bound.covers(population.risk(&fit, Loss::SQUARE)? - 0.0625));
    // The default is the excess at which Talagrand's bound rules it out, with
    // the average 2 · 0.5/√n, B = 4 and a slack of 1%.
    let default = excess::least_squares(ball, &sample, labels, fit.gap, delta())?.value();
    let (twice, y) = (2.0 / 2_000_f64.sqrt(), 20_f64.ln() / 2_000.0);
    let deviation = twice
        + (2.0 * y * (4.0 * default + 2.0 * (1.0 + default) * twice)).sqrt()
        + (1.0 + default) * y / 3.0;
    assert_relative_eq!(deviation, 0.99 * default, max_relative = 1e-9);
    assert_relative_eq!(
        excess::least_squares(ball, &sample, labels, 0.005, delta())?.value(),
        0.5,
        max_relative = 1e-9
    );
    assert!(
        default < bound.value() && excess::least_squares(ball, &sample, Range::UNIT, 0.0, delta()).is_err()
    );
    Ok(())
}

#[test]
fn fixed_and_added_errors_each_get_half_of_delta() -> Outcome {
    let (n, size, half) = (count(1_000), growth(&Thresholds)?, delta().half());
    let fixed = ErrorBound::anticipating(n, &[0.0, 0.1, 0.05], &size, half)?.risk(30)?.value();
    let kept = ErrorBound::anticipating(n, &[0.9, 0.95], &size, half)?.risk(980)?.value();
    let found = ErrorExcess::new(n, &size, delta())?.against(30, 20)?;
    assert_abs_diff_eq!(found, fixed - 1.0 + kept, epsilon = 1e-12);
    Ok(())
}

#[test]
fn a_sparse_regression_shares_delta_between_its_risk_and_the_floor() -> Outcome {
    // The feature says nothing, so the least mean loss is the variance of the labels.
    let sample = Labelled::new(Points::line(vec![0.0; 400])?, [0.0, 1.0].repeat(200))?;
    let fit = kernel_regression(&sample, Range::UNIT, delta(), 0)?;
    let ones = (200 - fit.set_aside.iter().filter(|&row| row % 2 == 1).count()) as f64 / 360.0;
    let floor =
        2.25 * kl::mean_lower(count(360), ones * (1.0 - ones) / 2.25, delta().split(count(12)))?.value();
    let found = excess::sparse_regression(&fit, &sample, Range::UNIT, delta(), 0)?.value();
    assert_abs_diff_eq!(found, fit.risk(delta().half())?.value() - floor, epsilon = 1e-5);
    Ok(())
}

#[test]
fn an_offset_costs_least_squares_one_more_direction() -> Outcome {
    // Every function of the ball is 0 on these points, so only the constants are left.
    let sample = Labelled::new(Points::line(vec![0.0; 2_000])?, vec![0.0; 2_000])?;
    let ball = KernelBall::on_inputs(Kernel::LINEAR, 0.25, 1.0)?.with_offset(0.25)?;
    let bound = excess::least_squares_local(ball, &sample, Range::new(-0.5, 0.5)?, 0.0, delta())?;
    let spread = |s: f64, _| Spread { average: 2.0 * (s.min(1.0) / 2e3).sqrt(), square_diameter: 16.0 * s };
    let direct = excess::from_spreads(count(2_000), Range::UNIT, 0.0, delta(), spread)?;
    assert_relative_eq!(bound.value(), direct.value(), max_relative = 1e-4);
    Ok(())
}
