//! Counterexamples to statements as they are printed.

use approx::assert_abs_diff_eq;
use rademacher_classes::simulate::Population;
use rademacher_classes::{Class, Points, Range, Table};
use rademacher_localization::Bernstein;
use rademacher_localization::constructions::{Rearrangements, Union};
use rademacher_localization::population::Profile;

use crate::support::{Outcome, count};

#[test]
fn the_printed_midpoint_of_rstar_stalls() {
    let search = |midpoint: fn(f64, f64) -> f64| {
        let (mut left, mut right) = (0.001, 1.0);
        for _ in 0..=10 {
            let r = midpoint(left, right);
            *(if r < 0.3 { &mut left } else { &mut right }) = r;
        }
        right
    };
    assert!(search(|left, right| (right - left) / 2.0) > 0.49);
    assert_abs_diff_eq!(search(f64::midpoint), 0.3, epsilon = 0.001);
}

#[test]
fn the_fixed_point_can_be_zero() -> Outcome {
    let zero = Table::from_rows(1, &[0.0], Range::UNIT)?;
    assert_eq!(
        Profile::new(&zero, &Population::uniform(zero.clone()), count(10), count(10), 1)?.fixed_point_abs(),
        0.0
    );
    Ok(())
}

#[test]
fn the_peak_can_lie_above_the_first_level_with_xi_at_most_r() -> Outcome {
    let [_, vanishing] = Rearrangements::gap_pair(20, 0.25)?;
    let profile = Union::new(vec![vanishing])?.profile(count(20), count(20), 1)?;
    assert!(profile.xi(1e-9).value <= 1e-9);
    assert_abs_diff_eq!(profile.peak().level, 0.25, epsilon = 1e-12);
    Ok(())
}

#[test]
fn claim_1_of_theorem_5_12_holds_for_k_at_least_n() -> Outcome {
    let profile = Union::gap(40)?.profile(count(20), count(100), 1)?;
    assert!(profile.xi(0.1).value < 0.1 + 0.6);
    assert_abs_diff_eq!(profile.xi(1.0 / 30.0).value, 1.0 / 30.0 + 1.0, epsilon = 1e-12);
    assert_abs_diff_eq!(profile.xi(0.25).value, 0.25, epsilon = 1e-12);
    Ok(())
}

#[test]
fn the_class_of_lemma_5_15_shatters_3n_points() -> Outcome {
    // With n = 4 there are 44 cells. Twelve points: 4 about the witness −1/2 and 8 about 1/2.
    let [_, small] = Rearrangements::printed_pair(4)?;
    let (class, points) = (
        Union::new(vec![small])?,
        Points::line((0..12).map(|cell| (f64::from(cell) + 0.5) / 44.0).collect())?,
    );
    let (class, mut member) = (class.project(&points)?, [0.0; 12]);
    for pattern in 0..1 << 12 {
        let is_high = |row: usize| pattern >> row & 1 == 1;
        // The extreme values go where they are needed, and the small ones elsewhere.
        let weight = |row: usize| match (row < 4, is_high(row)) {
            (true, false) => -2.0,
            (false, true) => 2.0,
            (true, true) => 1.0,
            (false, false) => -1.0,
        };
        class.maximize(&(0..12).map(weight).collect::<Vec<_>>(), Some(&mut member));
        let margin = |row: usize| {
            (member[row] - if row < 4 { -0.5 } else { 0.5 }) * if is_high(row) { 1.0 } else { -1.0 }
        };
        assert!((0..12).all(|row| margin(row) >= 0.25));
    }
    Ok(())
}

#[test]
fn a_sample_tells_the_printed_pair_apart() -> Outcome {
    let points = Points::line((0..14).map(|cell| (f64::from(cell) + 0.5) / 14.0).collect())?;
    let mut member = [0.0; 14];
    let [large, small] = Rearrangements::printed_pair(2)?.map(|part| Union::new(vec![part]));
    let mut rows_at = |class: Union, value: f64| -> rademacher_classes::Result<usize> {
        class.project(&points)?.maximize(&[1.0; 14], Some(&mut member));
        Ok(member.iter().filter(|&&other| other == value).count())
    };
    let large = large?;
    assert_eq!(
        [rows_at(large.clone(), -1.0)?, rows_at(large.clone(), 0.5)?, rows_at(large, 1.0)?],
        [2, 2, 8]
    );
    assert_eq!(rows_at(small?, 1.0)?, 4);
    // A −1 forbids scaling, and no other k has the value 1/2: its values i/k² are 1 or at most 1/4.
    assert!(
        (0..12)
            .filter(|&power| power != 1)
            .all(|power| (1..=1_u64 << power).all(|i| 2 * i != 1 << (2 * power)))
    );
    Ok(())
}

#[test]
fn the_exponent_of_mendelson_theorem_4_2_is_2_over_q() -> Outcome {
    let excess = [0.51_f64.powi(4) - 0.0625, 0.49_f64.powi(4) - 0.0625];
    let (mean, square) = (excess[0].midpoint(excess[1]), excess[0].powi(2).midpoint(excess[1].powi(2)));
    assert!(square > 17.0 * 64.0 * mean * mean);
    assert!(square <= Bernstein::convex(4.0, 1.0)?.variance(mean));
    Ok(())
}
