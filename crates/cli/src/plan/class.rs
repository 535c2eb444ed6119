//! The rows that are sure to be enough, from the size of a class.

use std::num::NonZeroU64;

use anyhow::{Context, Result, ensure};
use rademacher_classes::compose::Loss;
use rademacher_classes::ln_sauer_sum;
use rademacher_complexity::ellipsoid::{self, Decay};
use rademacher_complexity::entropy::Entropy;
use rademacher_complexity::{links, uniform};
use rademacher_concentration::{Delta, Inequality, Range, binomial, least_sample_size};
use rademacher_localization::certificate::Target;
use rademacher_localization::sample_complexity::{Hypotheses, Problem};
use rademacher_subclass::count::DeviationBound;

use super::Answer;
use crate::options::number;

const CLASS: &str = "A guarantee, from the size of a class";
const IID: &str = "The examples are independent draws from one distribution, and the candidates are fixed before they are seen.";

#[derive(clap::Args)]
pub(super) struct ClassArgs {
    /// The number of candidates, such as 100 or 1e9
    #[arg(long, value_name = "M", value_parser = number, help_heading = CLASS)]
    candidates: Option<f64>,
    /// The VC dimension of a class of classifiers
    #[arg(long, value_name = "D", help_heading = CLASS)]
    vc_dimension: Option<u64>,
    /// The class's entropy at radius u is at most GAMMA / u^P
    #[arg(long, num_args = 2, value_names = ["GAMMA", "P"], value_parser = number, action = clap::ArgAction::Set, help_heading = CLASS)]
    entropy: Vec<f64>,
    /// With --entropy: it is at most D ln(GAMMA / u)^P instead
    #[arg(long, value_name = "D", value_parser = number, requires = "entropy", conflicts_with_all = ["losses", "scores", "candidates", "vc_dimension", "eigenvalues"], help_heading = CLASS)]
    logarithmic: Option<f64>,
    /// A kernel's eigenvalue number j, under the true law of the inputs, is at most SCALE / j^P
    #[arg(long, num_args = 2, value_names = ["SCALE", "P"], value_parser = number, action = clap::ArgAction::Set, help_heading = CLASS)]
    eigenvalues: Vec<f64>,
    /// With --eigenvalues: it is at most SCALE exp(-RATE j^P) instead
    #[arg(long, value_name = "RATE", value_parser = number, conflicts_with_all = ["losses", "scores", "candidates", "vc_dimension", "entropy"], help_heading = CLASS)]
    exponential: Option<f64>,
    /// With --eigenvalues: the largest norm of a function [default: 1]
    #[arg(long, value_name = "NORM", value_parser = number, conflicts_with_all = ["losses", "scores", "candidates", "vc_dimension", "entropy"], help_heading = CLASS)]
    radius: Option<f64>,
    /// With --entropy or --eigenvalues: the loss is |prediction - label|^Q [default: 2]
    #[arg(long, value_name = "Q", value_parser = number, conflicts_with_all = ["losses", "scores", "candidates", "vc_dimension"], help_heading = CLASS)]
    power: Option<f64>,
    /// With --regret: some member of the class makes no error at all
    #[arg(long, conflicts_with_all = ["losses", "scores", "margin"], help_heading = CLASS)]
    noiseless: bool,
    /// With --regret and --entropy: the class is convex
    #[arg(long, conflicts_with_all = ["losses", "scores", "margin", "candidates", "vc_dimension", "noiseless"], help_heading = CLASS)]
    convex: bool,
}

impl ClassArgs {
    fn is_regression(&self) -> bool {
        !self.entropy.is_empty() || !self.eigenvalues.is_empty()
    }

    fn power(&self) -> f64 {
        self.power.unwrap_or(2.0)
    }

    /// The range of the loss. For regression, `range` holds the predictions and the labels.
    pub(super) fn loss_range(&self, range: Range) -> Result<Range> {
        if self.is_regression() {
            Ok(Loss::power(self.power()).context("--power")?.range(range, range)?)
        } else {
            Ok(range)
        }
    }

    pub(super) fn rows(&self, target: Target, range: Range, delta: Delta) -> Result<Answer> {
        let (rows, method, assumption) = if let Some(candidates) = self.candidates {
            self.finite(candidates, target, range, delta)?
        } else if let Some(dimension) = self.vc_dimension {
            ensure!(
                range == Range::UNIT,
                "--vc-dimension is about error rates, which lie from 0 to 1: leave --range out"
            );
            self.classifiers(dimension, target, delta)?
        } else {
            self.regression(target, range, delta)?
        };
        let mut assumptions = vec![IID.to_owned(), assumption];
        assumptions.extend(
            matches!(target, Target::Regret(_))
                .then(|| "The winner has the best observed mean of the whole class.".to_owned()),
        );
        assumptions
            .extend(self.noiseless.then(|| "Some member of the class makes no error at all.".to_owned()));
        assumptions.extend(self.convex.then(|| "The class is convex.".to_owned()));
        Ok(Answer { rows: rows.get(), method: method.to_owned(), assumptions })
    }

    fn finite(
        &self,
        candidates: f64,
        target: Target,
        range: Range,
        delta: Delta,
    ) -> Result<(NonZeroU64, &'static str, String)> {
        ensure!(
            candidates >= 1.0 && candidates.fract() == 0.0,
            "--candidates is {candidates}: give a whole number, at least 1"
        );
        let each_rival = delta.split_ln((candidates - 1.0).ln());
        let rows = match target {
            Target::Margin(margin) => {
                Inequality::hoeffding(range).sample_size(margin, delta.split_ln(candidates.ln()))?
            }
            Target::Regret(_) if candidates == 1.0 => NonZeroU64::MIN,
            // A candidate that is worse by the target wins only by showing no loss at all.
            Target::Regret(regret) if self.noiseless => {
                let share = regret / range.width();
                least_sample_size(|n| {
                    binomial::clopper_pearson_upper(n, 0, each_rival)
                        .is_ok_and(|limit| limit.value() <= share)
                })?
            }
            Target::Regret(regret) => Inequality::hoeffding(Range::new(-range.width(), range.width())?)
                .sample_size(regret, each_rival)?,
        };
        let method = "It is a tail bound for each candidate with a union over them, so it holds for any distribution. A pilot table usually shows that fewer will do.";
        Ok((rows, method, format!("Every value lies from {} to {}.", range.low(), range.high())))
    }

    fn classifiers(
        &self,
        dimension: u64,
        target: Target,
        delta: Delta,
    ) -> Result<(NonZeroU64, &'static str, String)> {
        let assumption =
            format!("The loss is the error rate, and the class has VC dimension at most {dimension}.");
        Ok(match target {
            Target::Margin(margin) => {
                // Neither bound depends on the data, so the better one is free.
                let growth = |points| ln_sauer_sum(points, dimension);
                let counted = uniform::sample_size(margin, |n| {
                    Ok(DeviationBound::new(n, Range::UNIT, &growth, delta)?.deviation())
                });
                let chained =
                    uniform::sample_size(margin, |n| uniform::from_vc_dimension(n, dimension, delta))?;
                let method = "It is the better of the random-subclass bound and chaining (Philips 2005, section 4.3.1 and Corollary 2.26).";
                (counted.map_or(chained, |counted| counted.min(chained)), method, assumption)
            }
            Target::Regret(regret) => {
                let problem =
                    if self.noiseless { Problem::proper(1.0, 1.0) } else { Problem::agnostic(1.0, 1.0) }?;
                (
                    problem.sample_size(&Hypotheses::Vc(dimension), regret, delta)?,
                    "It follows Mendelson (2002), sections 4 and 5, with explicit constants.",
                    assumption,
                )
            }
        })
    }

    fn regression(
        &self,
        target: Target,
        range: Range,
        delta: Delta,
    ) -> Result<(NonZeroU64, &'static str, String)> {
        let (q, radius) = (self.power(), self.radius.unwrap_or(1.0));
        let (hypotheses, size) = match (&self.entropy[..], &self.eigenvalues[..]) {
            (&[gamma, p], _) => {
                let entropy = self
                    .logarithmic
                    .map_or(Entropy::polynomial(gamma, p), |d| Entropy::logarithmic(d, gamma, p));
                (
                    Hypotheses::Entropy(entropy.context("--entropy")?),
                    "The entropy bound holds on every sample",
                )
            }
            (_, values) => {
                let decay = self.exponential.map_or(Decay::power(values[0], values[1]), |rate| {
                    Decay::exponential(values[0], rate, values[1])
                });
                let size = "The eigenvalues are those under the true law of the inputs, not a Gram matrix's";
                (Hypotheses::Kernel { eigenvalues: decay.context("--eigenvalues")?, radius }, size)
            }
        };
        let assumption = format!(
            "{size}. The loss is |prediction − label|^{q}, and every prediction and label lies from {} to {}.",
            range.low(),
            range.high()
        );
        let (Target::Margin(goal) | Target::Regret(goal)) = target;
        if matches!(target, Target::Regret(_)) {
            let convex = q > 1.0 && (self.convex || !self.eigenvalues.is_empty());
            let problem = if self.noiseless {
                Problem::proper
            } else if convex {
                Problem::improper
            } else {
                Problem::agnostic
            };
            let rows = problem(q, range.width())?.sample_size(&hypotheses, goal, delta)?;
            return Ok((
                rows,
                "It follows Mendelson (2002), sections 4 to 6, with explicit constants.",
                assumption,
            ));
        }
        let (losses, lipschitz) = (
            self.loss_range(range)?,
            Loss::power(q)?.lipschitz(range, range).context("the loss is not Lipschitz")?,
        );
        let rows = uniform::sample_size(goal, |n| match &hypotheses {
            Hypotheses::Entropy(entropy) => {
                uniform::from_entropy(&entropy.lipschitz(lipschitz)?, n, losses, delta)
            }
            Hypotheses::Kernel { eigenvalues, .. } => {
                let average = ellipsoid::kernel_local_rademacher_abs(
                    eigenvalues,
                    n,
                    range.magnitude().powi(2),
                    radius,
                )?;
                uniform::from_expected(n, losses, links::contraction(average, lipschitz)?, delta)
            }
            _ => unreachable!("only these two were built above"),
        })?;
        Ok((
            rows,
            "It is the uniform deviation bound from a Rademacher average (Philips 2005, Theorem 2.28).",
            assumption,
        ))
    }
}
