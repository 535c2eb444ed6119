//! Shells against a search over scalings.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use rademacher_classes::real::{Gram, Kernel, KernelBall};
use rademacher_classes::{Points, Projection, Range, Stream, Table};
use rademacher_localization::shell::{BallShells, Shells, ball_suprema};

use crate::support::{Outcome, Unlisted, correlation, count, mean, members, random_table, signs};

const SHELLS: [(f64, f64); 6] = [(-1.0, 1.0), (0.0, 0.01), (0.3, 0.45), (-0.1, 0.2), (0.8, 3.0), (2.0, 3.0)];

/// The average over a shell, with each member scaled by the largest of 2,001 scalings that fits.
fn by_search(class: &dyn Projection, draws: u64, (low, high): (f64, f64)) -> f64 {
    let scaled = |member: Vec<f64>| {
        let mean = mean(member.iter().copied());
        let scale = (0..=2_000)
            .map(|step| f64::from(step) / 2_000.0)
            .rfind(|scale| (low..=high).contains(&(scale * mean)));
        (scale.unwrap_or(0.0), member)
    };
    let members: Vec<_> = members(class).into_iter().map(scaled).collect();
    let supremum = |signs: &Vec<f64>| {
        members.iter().map(|(scale, member)| scale * correlation(member, signs)).fold(0.0, f64::max)
    };
    mean(signs(class.rows(), draws, 3).iter().map(supremum))
}

#[test]
fn exact_shells_match_a_fine_grid_of_scalings() -> Outcome {
    for (columns, range, two_valued) in
        [(1, Range::UNIT, true), (37, Range::UNIT, true), (29, Range::SIGNED_UNIT, false)]
    {
        let table = random_table(23, columns, range, two_valued, 1);
        let shells = Shells::exact(&table, count(300), 3)?;
        for shell in SHELLS {
            let (found, searched) = (shells.average(shell.0, shell.1)?, by_search(&table, 300, shell));
            assert!(found.upper - found.lower < 1e-12, "{found:?}");
            assert!((-1e-12..2e-4).contains(&(found.upper - searched)), "{shell:?}: {found:?}, {searched}");
        }
    }
    Ok(())
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn every_bracket_holds_the_searched_shell(
        rows in 1..40_usize,
        columns in 1..200_usize,
        two_valued: bool,
        bottom in -1.0..0.5_f64,
        (low, width) in (-0.5..1.0_f64, 0.0..0.5_f64),
        seed: u64,
    ) {
        let table = random_table(rows, columns, Range::new(bottom, bottom + 1.0)?, false, seed);
        let table = if two_valued { random_table(rows, columns, Range::UNIT, true, seed) } else { table };
        let high = low.max(0.0) + width + 0.01;
        let searched = by_search(&table, 9, (low, high));
        for class in [&table as &dyn Projection, &Unlisted(&table)] {
            let found = Shells::new(class, count(9), 3)?.average(low, high)?;
            prop_assert!(found.lower <= searched + 1e-3 && searched <= found.upper + 1e-12, "{found:?}, {searched}");
        }
    }
}

#[test]
fn bands_bracket_the_shell_closely_on_tall_and_wide_tables() -> Outcome {
    for (rows, columns, range, two_valued) in [
        (301, 400, Range::UNIT, false),
        (41, 1_500, Range::UNIT, true),
        (41, 1_500, Range::SIGNED_UNIT, false),
    ] {
        let table = random_table(rows, columns, range, two_valued, 2);
        let shells = Shells::new(&table, count(37), 3)?;
        for shell in SHELLS {
            let (found, searched) = (shells.average(shell.0, shell.1)?, by_search(&table, 37, shell));
            assert!(
                found.lower <= searched + 2e-4 && searched <= found.upper + 1e-12,
                "{found:?}, {searched}"
            );
            assert!(found.upper <= 1.25 * searched + 1e-3, "{shell:?}: {found:?}, {searched}");
        }
    }
    Ok(())
}

#[test]
fn long_runs_of_one_mean_give_the_same_shells() -> Outcome {
    let columns = random_table(4, 200, Range::UNIT, true, 3);
    let (mut order, means): (Vec<usize>, _) = ((0..200).collect(), columns.means());
    order.sort_by(|&left, &right| means[left].total_cmp(&means[right]));
    let sorted =
        Table::new(order.iter().map(|&index| columns.columns()[index].clone()).collect(), Range::UNIT)?;
    for (low, high) in SHELLS {
        let average = |table: &Table| Shells::new(table, count(50), 3)?.average(low, high);
        assert_eq!(average(&sorted)?, average(&columns)?);
    }
    Ok(())
}

#[test]
fn lagrange_multipliers_bracket_the_exact_shell() -> Outcome {
    for range in [Range::UNIT, Range::SIGNED_UNIT] {
        let table = random_table(30, 20, range, false, 4);
        let (exact, bracketed) =
            (Shells::exact(&table, count(50), 3)?, Shells::new(&Unlisted(&table), count(50), 3)?);
        for (low, high) in SHELLS {
            let (exact, found) = (exact.average(low, high)?.upper, bracketed.average(low, high)?);
            assert!(found.lower <= exact + 1e-12 && exact <= found.upper + 1e-12, "{found:?}, {exact}");
            assert!(low > -1.0 || found.upper - found.lower < 1e-12);
        }
    }
    Ok(())
}

#[test]
fn a_cut_ball_matches_a_search_in_the_plane() -> Outcome {
    let mut stream = Stream::new(5, 0);
    let points = Points::new(2, (0..12).flat_map(|_| [stream.normal(), 0.2 * stream.normal()]).collect())?;
    let gram = Gram::new(Kernel::LINEAR, &points)?;
    for (weights, second_moment) in signs(12, 4, 3).iter().zip([1e-3, 0.1, 1.0, 100.0]) {
        let along = |step: u32| {
            let (sin, cos) = (f64::from(step) * std::f64::consts::TAU / 50_000.0).sin_cos();
            let values: Vec<f64> = points.iter().map(|point| cos * point[0] + sin * point[1]).collect();
            (second_moment / correlation(&values, &values)).sqrt().min(1.5) * correlation(&values, weights)
        };
        let searched = (0..50_000).map(along).fold(0.0, f64::max);
        approx::assert_relative_eq!(
            ball_suprema(&gram, weights, 1.5, second_moment)?[0],
            searched,
            max_relative = 1e-3
        );
    }
    Ok(())
}

#[test]
fn fewer_eigenvalues_only_raise_the_average_of_a_cut_ball() -> Outcome {
    let mut stream = Stream::new(6, 0);
    let points = Points::new(2, (0..160).map(|_| stream.normal()).collect())?;
    let ball = KernelBall::new(Kernel::gaussian(1.0)?, 1.0)?;
    let gram = Gram::new(ball.kernel(), &points)?;
    for second_moment in [1e-4, 1e-2, 1.0] {
        let simulated =
            mean(ball_suprema(&gram, &signs(80, 100, 3).concat(), 1.0, second_moment)?.into_iter());
        let bound = |leading| BallShells::new(ball, &points, leading)?.average(1.0, second_moment);
        assert!(simulated <= bound(80)? * 1.02 && bound(80)? < 1.15 * simulated);
        assert!([1, 5, 20, 60].into_iter().all(|leading| bound(leading).ok() >= bound(80).ok()));
        assert!(bound(60)? < 1.05 * bound(80)?);
        let with_constants =
            BallShells::new(ball, &points, 80)?.with_constants().average(1.0, second_moment)?;
        assert!(with_constants.powi(2) >= bound(80)?.powi(2) + 0.999 * second_moment / 80.0);
    }
    Ok(())
}
