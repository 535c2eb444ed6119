//! Excess square risk where the inputs say nothing, so that the least risk is the labels' variance.

use std::num::NonZeroU64;

use anyhow::Result;
use rademacher_classes::compose::Loss;
use rademacher_classes::real::{Kernel, KernelBall, KernelLeastSquares};
use rademacher_classes::simulate::Population;
use rademacher_classes::{Labelled, Learner, Points, Range};
use rademacher_localization::excess;
use rademacher_subclass::sparse;

use super::{Case, delta, sizes};
use crate::audit::laws::{grid, variance};

pub(super) fn cases() -> Result<Vec<Case<'static>>> {
    let mut cases = Vec::new();
    for n in sizes([10, 200]) {
        cases.push(case("fair labels, idle inputs", &[0.0, 1.0], n)?);
        cases.push(case("rare outliers, idle inputs", &[&[0.1; 19][..], &[1.0]].concat(), n)?);
    }
    Ok(cases)
}

fn case(name: &str, labels: &[f64], n: NonZeroU64) -> Result<Case<'static>> {
    let (delta, least_risk) = (delta()?, variance(labels));
    let (inputs, labels) = grid(20).flat_map(|input| labels.iter().map(move |&label| (input, label))).unzip();
    let population = Population::uniform(Labelled::new(Points::line(inputs)?, labels)?);
    // The offset reaches the mean of the labels, which is the best of all predictors.
    let ball = KernelBall::new(Kernel::gaussian(0.1)?, 0.5)?.with_offset(0.5)?;
    Ok(Case::new(name, n, 200, move |stream, claims| {
        let (sample, seed) = (population.draw(n, stream)?, stream.bits());
        let fit = KernelLeastSquares::new(ball).fit(&sample)?;
        let truth = population.risk(&fit.function, Loss::SQUARE)? - least_risk;
        let global = excess::least_squares(ball, &sample, Range::UNIT, fit.gap, delta)?;
        claims.check("excess::least_squares", global, truth);
        let local = excess::least_squares_local(ball, &sample, Range::UNIT, fit.gap, delta)?;
        claims.check("excess::least_squares_local", local, truth);
        let fit = sparse::kernel_regression(&sample, Range::UNIT, delta, seed)?;
        let truth = population.risk(&fit.certified.predictor, Loss::SQUARE)? - least_risk;
        let bound = excess::sparse_regression(&fit, &sample, Range::UNIT, delta, seed)?;
        claims.check("excess::sparse_regression", bound, truth);
        Ok(())
    }))
}
