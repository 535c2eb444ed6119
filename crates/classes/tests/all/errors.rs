//! Bad input gets a typed error.

use std::num::NonZeroU64;

use rademacher_classes::combinatorial::{
    Argmax, Boosting, Boxes, CondensedNeighbour, Erm, HalfPlanes, Intervals, Stump, Stumps, Thresholds, Trees,
};
use rademacher_classes::compose::{Loss, LossClass, SymmetricHull, excess, symmetric_hull};
use rademacher_classes::simulate::{NoisyThreshold, Population};
use rademacher_classes::{Class, Error, Labelled, Learner, Points, Range, Result, Stream, Table};

macro_rules! refused {
    ($kind:ident: $($call:expr),+ $(,)?) => {
        $(assert!(matches!($call, Err(Error::$kind { .. })), stringify!($call));)+
    };
}

#[test]
fn impossible_parameters_are_refused() -> Result<()> {
    let points = Points::line(vec![1.0, 2.0])?;
    let wide = Table::from_rows(1, &[0.0], Range::new(0.0, 1e150)?)?;
    refused!(Empty: Stumps::new(0), Trees::new(0), Intervals::new(0), Boosting::new(0));
    refused!(Parameter:
        Loss::ramp(0.0), Loss::ramp(f64::NAN), Loss::power(0.5), Loss::power(f64::INFINITY),
        LossClass::new(Thresholds, Loss::power(1e4)?, Range::SIGNED_UNIT), symmetric_hull(&wide),
        Stump::new(2, 2, 0.0, true), Stump::new(1, 0, f64::NAN, true),
        NoisyThreshold::new(0.5, 0.6), NoisyThreshold::new(f64::NAN, 0.1),
        Population::weighted(points.clone(), &[2.0, -1.0]), Population::weighted(points.clone(), &[0.0; 2]),
        Population::classification(&points, |point| point[0]), Population::uniform(points.clone()).counts(&[2]),
    );
    Ok(())
}

#[test]
fn bad_data_are_refused() -> Result<()> {
    let (line, wide) = (Points::line(vec![1.0, 2.0])?, Points::new(3, vec![0.0; 6])?);
    let (unlabelled, population) =
        (Labelled::new(line.clone(), vec![0.0, 2.0])?, Population::uniform(line.clone()));
    let thresholds = Thresholds.project(&line)?;
    refused!(Length:
        Thresholds.project(&wide), Intervals::ONE.project(&wide), Boxes.project(&wide), HalfPlanes.project(&line),
        Stumps::new(2)?.project(&wide), Trees::new(2)?.project(&wide), Thresholds.argmax(&line, &[1.0]),
        population.mean(&[1.0]), population.deviation(&*thresholds, &[1]), excess(&*thresholds, &[0.0]),
    );
    refused!(NotFinite: Thresholds.argmax(&line, &[1.0, f64::NAN]), population.mean(&[1.0, f64::INFINITY]));
    refused!(Parameter:
        Erm(Thresholds).fit(&unlabelled), Boosting::new(1)?.fit(&unlabelled), CondensedNeighbour.fit(&unlabelled),
        LossClass::zero_one(Thresholds)?.project(&unlabelled), Thresholds.argmax(&line, &[f64::MAX; 2]),
        HalfPlanes.project(&Points::new(2, vec![1e200, 0.0])?), population.deviation(&*thresholds, &[0, 0]),
        CondensedNeighbour.fit(&Labelled::new(Points::line(vec![1e200])?, vec![0.0])?),
    );
    refused!(OutOfRange:
        LossClass::new(Thresholds, Loss::SQUARE, Range::UNIT)?.project(&unlabelled), excess(&*thresholds, &[0.0, 2.0]),
    );
    Ok(())
}

#[test]
fn jobs_past_a_limit_are_refused() -> Result<()> {
    let values: Vec<f64> = (0..210_000).map(f64::from).collect();
    let plane = Points::new(2, values.clone())?;
    let long = Labelled::new(Points::line(values.clone())?, vec![0.0; values.len()])?;
    refused!(TooLarge:
        Boxes.project(&plane), HalfPlanes.project(&plane), CondensedNeighbour.fit(&long), Boosting::new(usize::MAX),
        Trees::new(values.len())?.project(&Points::new(values.len(), values.clone())?),
        LossClass::new(SymmetricHull(Thresholds), Loss::SQUARE, Range::UNIT)?.project(&long),
        Population::uniform(plane.clone()).draw(NonZeroU64::MAX, &mut Stream::new(0, 0)),
    );
    Ok(())
}
