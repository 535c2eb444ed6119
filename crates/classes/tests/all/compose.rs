//! Losses and wrappers, against their members listed by hand.

use std::assert_matches;

use approx::assert_abs_diff_eq;
use rademacher_classes::combinatorial::{Intervals, Stump, Stumps, Thresholds};
use rademacher_classes::compose::{
    ConvexHull, ExcessLoss, Loss, LossClass, StarHull, SymmetricHull, convex_hull, excess, star_hull,
    symmetric_hull,
};
use rademacher_classes::simulate::check_class;
use rademacher_classes::{
    Class, Columns, Error, Labelled, Points, Projection, Range, Result, Sample, Stream, Table, Values,
};

use crate::brute::{self, coin_labels, grid, normals, supremum, vectors};

fn has_suprema_of(projection: &dyn Projection, members: &[Vec<f64>]) {
    for seed in 0..30 {
        let weights = normals(projection.rows(), &mut Stream::new(seed, 9));
        let found = projection.maximize(&weights, None);
        assert_eq!(found.lower, found.upper);
        assert_abs_diff_eq!(found.upper, supremum(members, &weights), epsilon = 1e-9);
    }
}

fn mapped(members: &[Vec<f64>], map: impl Fn(usize, f64) -> f64) -> Vec<Vec<f64>> {
    let one = |member: &Vec<f64>| member.iter().enumerate().map(|(row, &value)| map(row, value)).collect();
    members.iter().map(one).collect()
}

fn with_negatives(members: &[Vec<f64>]) -> Vec<Vec<f64>> {
    [members, &mapped(members, |_, value| -value)].concat()
}

#[test]
fn losses_have_their_values_ranges_and_lipschitz_constants() -> Result<()> {
    let (ramp, cube) = (Loss::ramp(0.5)?, Loss::power(3.0)?);
    assert_eq!([-1.0, 0.0, 0.125, 0.5, 1.0].map(|score| ramp.value(score, 1.0)), [1.0, 1.0, 0.75, 0.0, 0.0]);
    let (predictions, labels) = (Range::SIGNED_UNIT, Range::new(0.0, 2.0)?);
    assert_eq!(cube.range(predictions, labels)?, Range::new(0.0, 27.0)?);
    let constants =
        [Loss::ZERO_ONE, ramp, Loss::power(1.0)?, cube].map(|loss| loss.lipschitz(predictions, labels));
    assert_eq!(constants, [None, Some(2.0), Some(1.0), Some(27.0)]);
    assert_abs_diff_eq!((cube.value(-1.0, 2.0) - cube.value(-1.0 + 1e-7, 2.0)) / 1e-7, 27.0, epsilon = 1e-4);
    Ok(())
}

#[test]
fn loss_classes_and_their_excess_equal_brute_force() -> Result<()> {
    let stream = &mut Stream::new(1, 0);
    let binary = coin_labels(grid(20, 2, 7, stream), stream);
    let real = Labelled::new(binary.points().clone(), (0..20).map(|_| stream.uniform()).collect())?;
    let (stumps, centre) = (Stumps::new(2)?, Stump::new(2, 1, 0.5, true)?);
    let patterns = vectors(&brute::stumps(binary.points()), 20);
    let classes: [(&dyn Class<Points>, _); 2] =
        [(&stumps, patterns.clone()), (&SymmetricHull(stumps), with_negatives(&patterns))];
    for (loss, sample) in [(Loss::ZERO_ONE, &binary), (Loss::ramp(2.0)?, &binary), (Loss::power(1.5)?, &real)]
    {
        for (class, members) in &classes[..if loss == Loss::ZERO_ONE { 1 } else { 2 }] {
            let losses = LossClass::new(*class, loss, Range::UNIT)?;
            let members = mapped(members, |row, value| loss.value(value, sample.labels()[row]));
            has_suprema_of(&*losses.project(sample)?, &members);
            assert!(losses.project(sample)?.as_finite().is_some());
            check_class(&losses, sample, 1)?;

            let (shifted, of_centre) = (ExcessLoss::new(losses, centre)?, loss.of(&centre, sample)?);
            let members = mapped(&members, |row, value| value - of_centre[row]);
            has_suprema_of(&*shifted.project(sample)?, &members);
            has_suprema_of(&excess(&*losses.project(sample)?, &of_centre)?, &members);
            check_class(&shifted, sample, 2)?;
            check_class(&StarHull(shifted), sample, 3)?;
        }
    }
    Ok(())
}

#[test]
fn wrappers_keep_their_contract_past_one_word_of_rows() -> Result<()> {
    let stream = &mut Stream::new(2, 0);
    let sample = coin_labels(grid(150, 1, 60, stream), stream);
    let centre = Stump::new(1, 0, 0.0, true)?;
    check_class(&SymmetricHull(ExcessLoss::new(LossClass::zero_one(Thresholds)?, centre)?), &sample, 1)?;
    check_class(&LossClass::zero_one(Intervals::new(2)?)?, &sample, 1)
}

#[test]
fn the_norm_of_a_two_valued_excess_is_that_of_its_farthest_member() -> Result<()> {
    let sample = Labelled::new(Points::line(vec![1.0, 2.0, 3.0, 4.0])?, vec![0.0, 1.0, 0.0, 1.0])?;
    let class = ExcessLoss::new(LossClass::zero_one(Thresholds)?, Stump::new(1, 0, 1.5, true)?)?;
    assert_abs_diff_eq!(class.project(&sample)?.largest_norm(), 0.75_f64.sqrt(), epsilon = 1e-12);
    Ok(())
}

#[test]
fn hulls_equal_their_extreme_points() -> Result<()> {
    let stream = &mut Stream::new(3, 0);
    let values: Vec<f64> = (0..280).map(|_| 1.0 + stream.uniform()).collect();
    let table = Table::from_rows(4, &values, Range::new(1.0, 2.0)?)?;
    let members: Vec<Vec<f64>> =
        (0..4).map(|j| values.iter().skip(j).step_by(4).copied().collect()).collect();
    has_suprema_of(&convex_hull(&table), &members);
    has_suprema_of(&star_hull(&table)?, &[&members[..], &[vec![0.0; table.rows()]]].concat());
    has_suprema_of(&symmetric_hull(&table)?, &with_negatives(&members));
    let columns = Columns::of(&table);
    let hulls: [&dyn Class<Table>; 3] = [&StarHull(columns), &ConvexHull(columns), &SymmetricHull(columns)];
    for (hull, (low, is_finite)) in hulls.into_iter().zip([(0.0, false), (1.0, false), (-2.0, true)]) {
        assert_eq!(hull.values(), Values::Within(Range::new(low, 2.0)?));
        assert_eq!(hull.project(&table)?.as_finite().is_some(), is_finite);
        check_class(hull, &table.select(&[0, 1, 2, 3, 3, 4, 5])?, 1)?;
        check_class(hull, &table, 2)?;
    }
    Ok(())
}

#[test]
fn wrappers_declare_only_what_carries_over() -> Result<()> {
    let losses = LossClass::zero_one(Thresholds)?;
    assert_eq!((losses.values(), losses.vc_dimension()), (Values::BINARY, Some(1)));
    assert_eq!(losses.ln_growth(9), Thresholds.ln_growth(9));
    assert_abs_diff_eq!(SymmetricHull(Thresholds).ln_growth(9).unwrap(), 20.0_f64.ln(), epsilon = 1e-12);
    assert_eq!([StarHull(Thresholds).ln_growth(9), ConvexHull(Thresholds).ln_growth(9)], [None; 2]);
    assert_eq!([StarHull(Thresholds).vc_dimension(), SymmetricHull(Thresholds).vc_dimension()], [None; 2]);
    let signs = Columns::new(4, Values::Two(Range::SIGNED_UNIT))?;
    assert_eq!(SymmetricHull(signs).vc_dimension(), Some(5));
    assert_abs_diff_eq!(StarHull(signs).entropy(0.125).unwrap(), 32.0_f64.ln(), epsilon = 1e-12);
    Ok(())
}

#[test]
fn a_loss_class_with_no_exact_supremum_points_to_contraction() -> Result<()> {
    let sample = Labelled::new(Points::line(vec![1.0])?, vec![1.0])?;
    let error =
        LossClass::new(ConvexHull(Thresholds), Loss::SQUARE, Range::UNIT)?.project(&sample).err().unwrap();
    assert_matches!(error, Error::Unsupported { needs, .. } if needs.contains("contraction"));
    assert_matches!(LossClass::zero_one(ConvexHull(Thresholds)), Err(Error::Unsupported { .. }));
    Ok(())
}

/// Thresholds, declaring a bound on their covers that depends on the scale.
struct Covered;

impl Class<Points> for Covered {
    fn values(&self) -> Values {
        Values::BINARY
    }

    fn project<'a>(&'a self, points: &'a Points) -> Result<Box<dyn Projection + 'a>> {
        Thresholds.project(points)
    }

    fn entropy(&self, scale: f64) -> Option<f64> {
        Some(scale.powi(-2).ln_1p())
    }
}

#[test]
fn wrappers_cover_their_class_at_a_finer_scale() -> Result<()> {
    assert_abs_diff_eq!(StarHull(Covered).entropy(0.125).unwrap(), f64::ln(257.0 * 8.0), epsilon = 1e-12);
    let squares = LossClass::new(Covered, Loss::SQUARE, Range::UNIT)?;
    assert_abs_diff_eq!(squares.entropy(0.5).unwrap(), 17_f64.ln(), epsilon = 1e-12);
    Ok(())
}
