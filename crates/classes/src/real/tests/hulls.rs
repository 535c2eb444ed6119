use std::assert_matches;
use std::fmt;

use super::*;
use crate::real::{HullLearner, HullSolver, Monotone, Smooth};
use crate::{Class, Error, Labelled, Learner, Predictor, Range, Result};

/// The predictor that returns one of the features.
#[derive(Clone, Debug)]
struct Feature(usize, usize);

impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "feature {}", self.0)
    }
}

impl Predictor for Feature {
    fn features(&self) -> usize {
        self.1
    }

    fn predict(&self, point: &[f64]) -> f64 {
        point[self.0]
    }
}

fn problem(case: u64, features: usize) -> (Labelled, Vec<Feature>) {
    let mut stream = Stream::new(51, case);
    let rows = 1 + stream.below(25);
    let points = cube(&mut stream, rows, features, case.is_multiple_of(2));
    let labels = (0..rows).map(|_| 0.3 * stream.normal()).collect();
    (Labelled::new(points, labels).unwrap(), (0..features).map(|index| Feature(index, features)).collect())
}

fn mean_loss(sample: &Labelled, q: f64, predict: impl Fn(&[f64]) -> f64) -> f64 {
    let losses = sample.points().iter().zip(sample.labels()).map(|(x, y)| (predict(x) - y).abs().powf(q));
    losses.sum::<f64>() / sample.labels().len() as f64
}

#[test]
fn the_absolute_loss_reaches_the_value_of_a_linear_programme() -> Result<()> {
    for case in 0..60 {
        let (sample, members) = problem(case, 1 + case as usize % 12);
        let truth = -maximum(|problem| {
            let shares: Vec<_> = members.iter().map(|_| problem.add_var(0.0, (0.0, 1.0))).collect();
            problem.add_constraint(shares.iter().map(|&share| (share, 1.0)), ComparisonOp::Eq, 1.0);
            for (x, &y) in sample.points().iter().zip(sample.labels()) {
                let terms: Vec<_> = shares.iter().copied().zip(x.iter().copied()).collect();
                absolute(problem, -1.0 / sample.labels().len() as f64, &terms, y);
            }
        });
        let fit = HullLearner::new(members, HullSolver::new(1.0, 1e-6)?)?.fit(&sample)?;
        assert!(
            fit.gap <= 1e-6 && fit.loss - fit.gap - 1e-10 <= truth && truth <= fit.loss + 1e-10,
            "{case} {fit:?}"
        );
    }
    Ok(())
}

#[test]
fn no_mixture_on_a_grid_is_below_the_certified_floor() -> Result<()> {
    for case in 0..40 {
        let (q, (sample, members)) = ([1.2, 1.5, 2.0, 3.0, 6.0][case as usize % 5], problem(case, 3));
        let shares =
            (0..=40).flat_map(|a| (0..=40 - a).map(move |b| [a, b, 40 - a - b].map(|k| f64::from(k) / 40.0)));
        let least =
            shares.map(|shares| mean_loss(&sample, q, |x| inner(x, &shares))).fold(f64::MAX, f64::min);
        let solver = HullSolver::new(q, 1e-9)?;
        let fit = HullLearner::new(members.clone(), solver)?.fit(&sample)?;
        assert!(fit.gap <= 1e-9 && fit.loss <= least + 1e-9, "{case} {fit:?}");
        assert_near(mean_loss(&sample, q, |x| fit.predict(x)), fit.loss, 1e-12);
        assert_near(fit.function.terms().iter().map(|(share, _)| share.abs()).sum(), 1.0, 1e-12);
        let early = HullLearner::new(members, HullSolver { max_rounds: 1, ..solver })?.fit(&sample)?;
        assert!(early.loss - early.gap <= fit.loss + 1e-12);
    }
    Ok(())
}

#[test]
fn an_oracle_gives_the_same_minimum_as_a_list() -> Result<()> {
    for case in 0..20 {
        let ((sample, members), solver) =
            (problem(case, 40), HullSolver::new(2.0 + (case % 3) as f64, 1e-10)?);
        let fit = solver.with_oracle(&sample, |weights| {
            let sum = |member: &Feature| inner(weights, &member.predict_all(sample.points()).unwrap());
            Ok(members.iter().max_by(|a, b| sum(a).total_cmp(&sum(b))).unwrap().clone())
        })?;
        assert!(fit.gap <= 1e-10, "{case} {fit:?}");
        assert_near(fit.loss, HullLearner::new(members, solver)?.fit(&sample)?.loss, 1e-10);
    }
    Ok(())
}

#[test]
fn least_squares_over_monotone_functions_is_isotonic_regression() -> Result<()> {
    let mut stream = Stream::new(52, 0);
    let points = Points::line((0..60).map(f64::from).collect())?;
    let labels: Vec<f64> = points.feature(0).map(|x| x / 60.0 + 0.2 * stream.normal()).collect();
    let solver = HullSolver::new(2.0, 1e-13)?;
    let fit = solver.on_projection(&*Monotone::new(Range::UNIT).project(&points)?, &labels)?;
    let mean = |from: usize, to: usize| labels[from..=to].iter().sum::<f64>() / (to + 1 - from) as f64;
    for (row, &value) in fit.function.iter().enumerate() {
        let least_from = |from| (row..60).map(|to| mean(from, to)).fold(1.0, f64::min);
        assert_near(value, (0..=row).map(least_from).fold(0.0, f64::max), 1e-6);
    }
    // A bracketed class holds the constants, so its floor is below their loss.
    let class = Smooth::hoelder(0.1, 0.5, Range::new(0.0, 60.0)?, Range::UNIT)?;
    let rough = HullSolver { max_rounds: 100, ..solver }.on_projection(&*class.project(&points)?, &labels)?;
    let variance = labels.iter().map(|y| (y - mean(0, 59)).powi(2)).sum::<f64>() / 60.0;
    assert!(rough.gap > 0.0 && rough.loss < variance);
    Ok(())
}

#[test]
fn bad_hull_problems_are_refused() -> Result<()> {
    for (q, tolerance) in [(0.5, 1e-6), (f64::NAN, 1e-6), (2.0, 0.0)] {
        assert_matches!(HullSolver::new(q, tolerance), Err(Error::Parameter { .. }));
    }
    let (solver, class, point) =
        (HullSolver::new(2.0, 1e-6)?, Monotone::new(Range::UNIT), Points::line(vec![0.0])?);
    assert_matches!(HullLearner::<Feature>::new(Vec::new(), solver), Err(Error::Empty { .. }));
    let projection = class.project(&point)?;
    assert_matches!(solver.on_projection(&*projection, &[]), Err(Error::Length { .. }));
    assert_matches!(solver.on_projection(&*projection, &[f64::NAN]), Err(Error::NotFinite { .. }));
    assert_matches!(solver.on_projection(&*projection, &[1e200]), Err(Error::OutOfRange { .. }));
    Ok(())
}
