//! Covering curves against brute force and against a plain traversal.

use rademacher_classes::combinatorial::Thresholds;
use rademacher_classes::compose::symmetric_hull;
use rademacher_classes::{Class, Points, Projection, Range};
use rademacher_complexity::Result;
use rademacher_complexity::cover::{Count, Curve, Norm};

use crate::common::*;

const NORMS: [Norm; 3] = [Norm::L1, Norm::L2, Norm::Infinity];

#[test]
fn counts_bracket_the_true_cover_and_packing() -> Result<()> {
    for (class, norm) in small_classes().flat_map(|class| NORMS.map(|norm| (class.clone(), norm))) {
        let (curve, members) = (Curve::new(&signed(&class), norm)?, class.len());
        for scale in [0.0, 0.107, 0.31, 0.53, 0.97, 2.1] {
            let ball = |f: &Vec<f64>| {
                (0..members).filter(|&g| distance(f, &class[g], norm) <= scale).map(|g| 1 << g).sum()
            };
            let balls: Vec<u32> = class.iter().map(ball).collect();
            let chosen = |set: u32| balls.iter().enumerate().filter(move |(f, _)| set >> f & 1 == 1);
            let covers = |set: &u32| chosen(*set).fold(0, |all, (_, ball)| all | ball) == (1 << members) - 1;
            let packs = |set: &u32| chosen(*set).all(|(f, ball)| ball & set == 1 << f);
            let cover = (0..1 << members).filter(covers).map(u32::count_ones).min().unwrap() as usize;
            let packing = (0..1 << members).filter(packs).map(u32::count_ones).max().unwrap() as usize;
            for (count, truth) in [(curve.covering(scale)?, cover), (curve.packing(scale)?, packing)] {
                assert!((count.lower..=count.upper).contains(&truth), "{count:?}, {truth}");
            }
            assert_eq!(curve.covering(scale)?.upper, curve.packing(scale)?.lower);
        }
    }
    Ok(())
}

/// Checks each radius against the true distances, and each centre to be a farthest member.
fn assert_traversal(class: &Vectors, norm: Norm, curve: &Curve, width: f64) {
    let mut nearest = vec![f64::INFINITY; class.len()];
    for (index, (&centre, radius)) in curve.centres().iter().zip(curve.radii()).enumerate() {
        assert!(index == 0 || nearest[centre] >= curve.radii()[index - 1].lower);
        nearest
            .iter_mut()
            .zip(class)
            .for_each(|(least, f)| *least = least.min(distance(f, &class[centre], norm)));
        assert!((radius.lower..=radius.upper).contains(&largest(nearest.iter().copied())));
        assert!(radius.upper - radius.lower <= width);
    }
    assert!(curve.radii().is_sorted_by(|a, b| a.lower >= b.lower && a.upper >= b.upper));
}

#[test]
fn large_tables_follow_a_plain_traversal() -> Result<()> {
    // Noise, and clusters that hold copies, near copies and a column of bits.
    let mut clustered = vectors(2, 7, 203, |u| u);
    for (index, noise) in vectors(3, 290, 203, |u| u).into_iter().enumerate() {
        let weight = [0.0, 1e-6, 0.01, 0.3][index % 4];
        clustered.push(clustered[index % 7].iter().zip(noise).map(|(a, b)| a + weight * (b - a)).collect());
    }
    clustered.push(vec![1.0; 203]);
    let cases = [
        (vectors(1, 301, 190, |u| u), 5e-4),
        (clustered, 5e-4),
        (vectors(4, 150, 600, f64::round), 1e-14),
        (intervals(20), 1e-14),
    ];
    for (class, width) in cases {
        for norm in NORMS {
            let curve = Curve::new(&table(&class, Range::UNIT), norm)?;
            assert_traversal(&class, norm, &curve, width);
            assert!(curve.radii().last().unwrap().lower == 0.0);
        }
    }
    Ok(())
}

#[test]
fn bytes_serve_only_while_members_are_far_apart() -> Result<()> {
    let mut class = vectors(10, 130, 16_001, |u| u);
    let width = |curve: &Curve| curve.radii()[0].upper - curve.radii()[0].lower;
    let apart = Curve::new(&table(&class, Range::UNIT), Norm::L2)?;
    assert_traversal(&class, Norm::L2, &apart, 0.0047);
    class.push(class[77].iter().map(|value| 0.9 * value).collect());
    assert!(width(&apart) > 0.0045 && width(&Curve::new(&table(&class, Range::UNIT), Norm::L2)?) < 5e-4);
    Ok(())
}

#[test]
fn rounding_leaves_tiny_distances_bracketed() -> Result<()> {
    let tiny = |members| [vectors(8, members, 100, |u| 1e-200 * u), vectors(9, 1, 100, |u| u)].concat();
    let count = |members| Curve::new(&signed(&tiny(members)), Norm::L2)?.covering(1e-202);
    assert_eq!(count(60)?, Count { lower: 2, upper: 61 });
    // So small a table is not rounded.
    assert_eq!(count(30)?, Count { lower: 31, upper: 31 });
    Ok(())
}

#[test]
fn rounding_moves_chaining_up_and_sudakov_down() -> Result<()> {
    // Repeating the rows changes no distance, but it makes the table large enough to be rounded.
    let pair = vectors(10, 2, 100, |u| 0.5 * u);
    let scaled = |copies: usize| -> Result<_> {
        let curve =
            Curve::new(&signed(&pair.iter().map(|member| member.repeat(copies)).collect()), Norm::L2)?;
        Ok([curve.sudakov()?, curve.chaining()?].map(|bound| bound * (copies as f64).sqrt()))
    };
    let ([sudakov, chaining], [lower, upper]) = (scaled(1)?, scaled(1_000)?);
    assert!((0.999 * sudakov..sudakov).contains(&lower), "{lower} against {sudakov}");
    assert!((chaining..1.001 * chaining).contains(&upper), "{upper} against {chaining}");
    Ok(())
}

#[test]
fn a_partial_curve_stays_true_at_fine_scales() -> Result<()> {
    let class = vectors(5, 40, 9, |u| u);
    let curve = Curve::partial(&signed(&class), Norm::L2, 12)?;
    assert_traversal(&class, Norm::L2, &curve, 1e-14);
    assert_eq!(curve.covering(0.0)?, Count { lower: 13, upper: 40 });
    assert!(rademacher(&class) <= curve.chaining()?);
    assert!(curve.covering(f64::NAN).is_err() && Curve::partial(&signed(&class), Norm::L1, 0).is_err());
    assert!(Curve::new(&signed(&class), Norm::L1)?.chaining().is_err());
    assert!(Curve::new(&signed(&class), Norm::Infinity)?.sudakov().is_err());
    Ok(())
}

#[test]
fn classes_that_are_not_tables_have_curves() -> Result<()> {
    let points = Points::line((0..8).map(f64::from).collect())?;
    let thresholds = Thresholds.project(&points)?;
    assert_eq!(Curve::new(thresholds.as_finite().unwrap(), Norm::L1)?.packing(0.1)?.lower, 9);
    let (class, hull) =
        (vectors(6, 5, 4, |u| u), |class: &Vectors| [class.clone(), mapped(class, |value| -value)].concat());
    let curve = Curve::new(symmetric_hull(&signed(&class))?.as_finite().unwrap(), Norm::L2)?;
    assert_traversal(&hull(&class), Norm::L2, &curve, 1e-14);
    Ok(())
}

#[test]
fn chaining_beats_massart_on_near_copies() -> Result<()> {
    let class = vectors(7, 200, 2_000, |u| 0.5 + 0.001 * u);
    let apart = [class.clone(), mapped(&class, |value| value + 0.4)].concat();
    let bound = Curve::new(&table(&apart, Range::UNIT), Norm::L2)?.chaining()?;
    assert!((0.0105..0.0112).contains(&bound), "{bound}");
    Ok(())
}
