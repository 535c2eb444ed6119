//! Patterns and dimensions against brute force.

use std::collections::HashSet;

use rademacher_classes::combinatorial::{Stumps, Thresholds};
use rademacher_classes::compose::symmetric_hull;
use rademacher_classes::simulate::Population;
use rademacher_classes::{Class, Columns, Points, Range, Values, ln_sauer_sum};
use rademacher_complexity::Result;
use rademacher_complexity::shattering::{self, DEFAULT_BUDGET, Dimension, fat_dimension, vc_dimension};

use crate::common::*;

fn is_shattered(class: &Vectors, places: &[(usize, f64)], scale: f64) -> bool {
    let pattern = |f: &Vec<f64>| -> Option<Vec<bool>> {
        places
            .iter()
            .map(|&(row, level)| ((f[row] - level).abs() >= scale - 1e-12).then_some(f[row] > level))
            .collect()
    };
    class.iter().filter_map(pattern).collect::<HashSet<_>>().len() == 1 << places.len()
}

/// The largest shattered set that extends `places` with later rows.
fn brute_force(class: &Vectors, places: &[(usize, f64)], scale: f64) -> usize {
    let rows = places.last().map_or(0, |&(row, _)| row + 1)..class[0].len();
    let levels = |row: usize| class.iter().map(|f| (f[row] + scale).to_bits()).collect::<HashSet<_>>();
    rows.flat_map(|row| {
        levels(row).into_iter().map(move |level| [places, &[(row, f64::from_bits(level))]].concat())
    })
    .filter(|places| is_shattered(class, places, scale))
    .map(|places| brute_force(class, &places, scale))
    .fold(places.len(), usize::max)
}

fn assert_witness(class: &Vectors, found: &Dimension, scale: f64) {
    let places: Vec<_> = found.rows.iter().copied().zip(found.levels.iter().copied()).collect();
    assert!(is_shattered(class, &places, scale), "{found:?}");
}

#[test]
fn vc_dimensions_equal_brute_force_and_obey_sauer() -> Result<()> {
    for seed in 0..120 {
        let (rows, density) = (1 + seed % 9, [0.5, 0.15, 0.8][seed / 9 % 3]);
        let class = vectors(seed as u64, 1 + seed * 7 % 90, rows, |u| f64::from(u < density));
        let (table, truth) = (table(&class, Range::UNIT), brute_force(&class, &[], 0.5));
        for budget in [0, 3_000, 20_000, DEFAULT_BUDGET] {
            let found = vc_dimension(&table, budget)?;
            assert_witness(&class, &found, 0.5);
            assert!((found.lower()..=found.upper).contains(&truth));
            assert!(budget < DEFAULT_BUDGET || found.exact() == Some(truth));
        }
        let distinct: HashSet<Vec<u64>> =
            class.iter().map(|f| f.iter().map(|value| value.to_bits()).collect()).collect();
        assert_eq!(shattering::patterns(&table)?, distinct.len());
        assert!(1 << truth <= distinct.len());
        assert!(shattering::vc_entropy(&table)? <= ln_sauer_sum(rows as u64, truth as u64));
    }
    Ok(())
}

#[test]
fn fat_dimensions_equal_brute_force() -> Result<()> {
    for seed in 0..90 {
        let shape = [|u| u, |u: f64| (5.0 * u).floor() / 4.0, f64::round][seed % 3];
        let class = vectors(seed as u64, 1 + seed * 5 % 22, 1 + seed % 4, shape);
        for scale in [0.01, 0.125, 0.25, 0.5, 0.6] {
            let found = fat_dimension(&table(&class, Range::UNIT), scale, DEFAULT_BUDGET)?;
            assert_witness(&class, &found, scale);
            assert_eq!(found.exact(), Some(brute_force(&class, &[], scale)), "seed {seed} at {scale}");
        }
    }
    Ok(())
}

#[test]
fn large_tables_get_a_witness_and_a_bracket() -> Result<()> {
    let class = vectors(1, 600, 400, |u| u);
    let found = fat_dimension(&table(&class, Range::UNIT), 0.05, 1 << 25)?;
    assert_witness(&class, &found, 0.05);
    assert!(found.lower() >= 6 && found.upper == 9, "{found:?}");
    assert!(vc_dimension(&table(&class, Range::UNIT), 1).is_err());
    assert!(fat_dimension(&table(&class, Range::UNIT), 0.0, 1).is_err());
    Ok(())
}

#[test]
fn known_classes_attain_the_sauer_sum() -> Result<()> {
    let class = table(&intervals(30), Range::UNIT);
    assert_eq!(vc_dimension(&class, DEFAULT_BUDGET)?.exact(), Some(2));
    assert!((shattering::vc_entropy(&class)? - ln_sauer_sum(30, 2)).abs() < 1e-12);
    let points = Points::line((0..200).map(f64::from).collect())?;
    assert_eq!(
        vc_dimension(Thresholds.project(&points)?.as_finite().unwrap(), DEFAULT_BUDGET)?.exact(),
        Some(1)
    );
    // Two draws from 200 points coincide once in 200, and then leave two patterns of three.
    let entropy =
        shattering::expected_vc_entropy(&Thresholds, &Population::uniform(points), size(2), size(4_000), 1)?;
    assert!(
        (entropy.value - (0.995 * 3_f64.ln() + 0.005 * 2_f64.ln())).abs()
            < 4.0 * entropy.standard_error.unwrap()
    );
    Ok(())
}

#[test]
fn two_values_other_than_0_and_1_keep_their_scale() -> Result<()> {
    let (signs, class) = (signed(&cube(3, -1.0, 1.0)), Columns::new(8, Values::Two(Range::SIGNED_UNIT))?);
    let projection = class.project(&signs)?;
    for listed in [
        projection.as_finite().unwrap(),
        rademacher_classes::Projection::as_finite(&symmetric_hull(&*projection)?).unwrap(),
    ] {
        assert_eq!(vc_dimension(listed, DEFAULT_BUDGET)?.levels, [0.0; 3]);
        assert_eq!(fat_dimension(listed, 1.0, DEFAULT_BUDGET)?.exact(), Some(3));
        assert_eq!(fat_dimension(listed, 1.01, DEFAULT_BUDGET)?.exact(), Some(0));
    }
    Ok(())
}

#[test]
fn patterns_are_listed_from_suprema_alone() -> Result<()> {
    let (points, stumps) =
        (Points::new(3, vectors(2, 1, 36, |u| (6.0 * u).floor()).remove(0))?, Stumps::new(3)?);
    let projection = stumps.project(&points)?;
    let listed = shattering::list_patterns(&*projection, 10_000)?;
    assert_eq!(listed.columns().len(), shattering::patterns(projection.as_finite().unwrap())?);
    assert_eq!(listed.columns().len(), shattering::patterns(&listed)?);
    assert!(
        shattering::list_patterns(&*projection, 20).is_err()
            && shattering::list_patterns(&listed, 10_000).is_err()
    );
    Ok(())
}

#[test]
fn the_measures_are_self_bounding() -> Result<()> {
    let measures: [fn(&Vectors) -> f64; 5] = [
        |class| vc_dimension(&signed(&mapped(class, f64::round)), DEFAULT_BUDGET).unwrap().upper as f64,
        |class| fat_dimension(&signed(class), 0.1, DEFAULT_BUDGET).unwrap().upper as f64,
        |class| (shattering::patterns(&signed(&mapped(class, f64::round))).unwrap() as f64).log2(),
        |class| 2.0 * class[0].len() as f64 * rademacher(class),
        |class| class[0].len() as f64 * rademacher_abs(class),
    ];
    for (seed, measure) in (0..20).flat_map(|seed| measures.map(|measure| (seed, measure))) {
        let class = vectors(seed as u64, 2 + seed, 2 + seed % 5, |u| u);
        let without = |row: usize| class.iter().map(|f| [&f[..row], &f[row + 1..]].concat()).collect();
        let drops: Vec<f64> =
            (0..class[0].len()).map(|row| measure(&class) - measure(&without(row))).collect();
        assert!(drops.iter().all(|drop| (-1e-12..=1.0 + 1e-12).contains(drop)));
        assert!(drops.iter().sum::<f64>() <= measure(&class) + 1e-12);
    }
    Ok(())
}
