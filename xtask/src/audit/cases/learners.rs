//! Classifiers that are learned and bounded on the same rows, against their risk on the population.

use std::num::NonZeroU64;

use anyhow::Result;
use rademacher_classes::combinatorial::{CondensedNeighbour, Erm, Stumps, Trees};
use rademacher_classes::compose::Loss;
use rademacher_classes::real::{Kernel, Perceptron, Svm};
use rademacher_classes::{Labelled, Learner, Points, Predictor, Range};
use rademacher_localization::excess;
use rademacher_subclass::compression::{self, Greedy};
use rademacher_subclass::margin::{self, MarginBound};
use rademacher_subclass::{Certified, fixed, luckiness, sparse, votes};

use super::{Case, delta};
use crate::audit::case::Claims;
use crate::audit::laws::{Examples, grid};
use crate::reproduce::summary::mean;

impl Examples {
    fn risk(&self, predictor: &dyn Predictor) -> Result<f64> {
        Ok(self.population.risk(predictor, Loss::ZERO_ONE)?)
    }

    fn check(
        &self,
        statement: &'static str,
        fit: &Certified<impl Predictor>,
        claims: &mut Claims,
    ) -> Result<()> {
        self.risk(&fit.predictor).map(|risk| claims.check(statement, fit.risk, risk))
    }
}

/// Rules that cut the features, and the nearest neighbour.
pub(super) fn classes(law: &Examples, n: NonZeroU64) -> Result<Case<'_>> {
    let (delta, features) = (delta()?, law.population.support().points().features());
    let (stumps, trees) = (Stumps::new(features)?, Trees::new(features)?);
    let least_risk = law.risk(&Erm(stumps).fit(law.population.support())?)?;
    Ok(Case::new(&law.name, n, 200, move |stream, claims| {
        let sample = law.population.draw(n, stream)?;
        let stump = fixed::fit(&stumps, &sample, delta)?;
        law.check("fixed::fit, stumps", &stump, claims)?;
        let regret = excess::zero_one(&stumps, &sample, &stump.predictor, delta)?;
        claims.check("excess::zero_one", regret, law.risk(&stump.predictor)? - least_risk);
        if features <= 12 {
            law.check("fixed::fit, trees", &fixed::fit(&trees, &sample, delta)?, claims)?;
        }
        law.check("votes::boosted_stumps", &votes::boosted_stumps(10, &sample, delta)?, claims)?;
        law.check("sparse::scorecard", &sparse::scorecard(&sample, delta, stream.bits())?.certified, claims)?;
        law.check(
            "sparse::prototypes",
            &sparse::prototypes(&sample, delta, stream.bits())?.certified,
            claims,
        )?;
        let greedy = Greedy::new(Erm(stumps), delta).with_patience(5).certify(&sample)?;
        law.check("Greedy", &greedy.certified, claims)?;
        let condensed = compression::certify(&CondensedNeighbour, &sample, delta)?;
        let risk = law.risk(&condensed.certified.predictor)?;
        claims.check("compression::certify, neighbour", condensed.certified.risk, risk);
        let errors = (condensed.certified.training_loss * n.get() as f64).round() as u64;
        let sparsity = luckiness::sparsity_risk(n, condensed.kept.rows.len() as u64, errors, delta)?;
        claims.check("luckiness::sparsity_risk", sparsity, risk);
        Ok(())
    }))
}

/// Sums of Gaussian bumps. The labels also serve as a target for regression.
pub(super) fn kernels(law: &Examples, n: NonZeroU64) -> Result<Case<'_>> {
    let (delta, kernels) = (delta()?, [Kernel::gaussian(0.1)?, Kernel::gaussian(1.0)?]);
    Ok(Case::new(&law.name, n, 100, move |stream, claims| {
        let (sample, seed) = (law.population.draw(n, stream)?, stream.bits());
        law.check(
            "margin::kernel_classifier",
            &margin::kernel_classifier(&kernels, &sample, delta)?,
            claims,
        )?;
        law.check(
            "sparse::kernel_classifier",
            &sparse::kernel_classifier(&sample, delta, seed)?.certified,
            claims,
        )?;
        let fit = sparse::kernel_regression(&sample, Range::UNIT, delta, seed)?.certified;
        claims.check(
            "sparse::kernel_regression",
            fit.risk,
            law.population.risk(&fit.predictor, Loss::SQUARE)?,
        );
        Ok(())
    }))
}

/// The learners that need labels with no noise.
pub(super) fn separable() -> Result<Case<'static>> {
    let (n, delta, kernel) = (NonZeroU64::try_from(100)?, delta()?, Kernel::gaussian(0.05)?);
    let law = Examples::new("separable", Points::line(grid(60).collect())?, [[0.0; 30], [1.0; 30]].concat())?;
    Ok(Case::new("a threshold on 60 points", n, 2_000, move |stream, claims| {
        let sample = law.population.draw(n, stream)?;
        let perceptron = compression::certify(&Perceptron::new(kernel), &sample, delta)?;
        law.check("compression::certify, perceptron", &perceptron.certified, claims)?;
        let machine = compression::certify(&Svm::new(kernel), &sample, delta)?;
        law.check("compression::certify, SVM", &machine.certified, claims)?;
        // The scores ±φ(x) have norm 1 under the kernel φ(x) φ(y), and the better sign is picked.
        let feature = |x: f64| (20.0 * (x - 0.45)).clamp(-1.0, 1.0);
        let margins = |sample: &Labelled, sign: f64| -> Vec<f64> {
            let rows = sample.points().feature(0).zip(sample.labels());
            rows.map(|(x, label)| sign * feature(x) * (2.0 * label - 1.0)).collect()
        };
        let sign = mean(margins(&sample, 1.0)).signum();
        let seen = margins(&sample, sign);
        let bound =
            MarginBound::kernel_trace(n, seen.iter().map(|margin| margin * margin).sum(), 1.0, delta)?;
        let errors =
            margins(law.population.support(), sign).into_iter().map(|margin| f64::from(margin <= 0.0));
        claims.check("MarginBound::kernel_trace", bound.risk(&seen)?, mean(errors));
        Ok(())
    }))
}
