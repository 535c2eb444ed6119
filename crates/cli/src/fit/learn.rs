//! The classes on offer, their limits, and the learner and the bound that each one calls.

use anyhow::{Result, ensure};
use clap::ValueEnum;
use rademacher_classes::Predictor;
use rademacher_classes::combinatorial::{Argmax, Stumps, Trees};
use rademacher_concentration::Guarantee;
use rademacher_localization::excess;
use rademacher_subclass::sparse::{self, Sparse};
use rademacher_subclass::{Certified, fixed};

use super::Arguments;
use super::progress::Stages;
use super::rows::Training;
use super::rule::Rule;
use super::target::Target;
use crate::output::count;

/// The most rows times features, which then take about 4 GB.
const MAX_CELLS: usize = 200_000_000;

/// The most rows times features squared for trees.
const MAX_TRIPLES: usize = 1_000_000_000;

const MAX_KERNEL_ROWS: usize = 100_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Class {
    /// One threshold on one feature
    Stumps,
    /// A decision tree of depth 2
    Trees,
    /// A scorecard: points for each of several thresholds
    BoostedStumps,
    /// A sum of Gaussian bumps; with --range it predicts a number
    Kernel,
    /// The label of the nearest of a few chosen rows
    #[value(alias = "nearest-neighbor")]
    NearestNeighbour,
}

impl std::fmt::Display for Class {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.to_possible_value().map_or(Ok(()), |value| out.write_str(value.get_name()))
    }
}

impl Class {
    pub(super) fn check_size(self, rows: usize, features: usize) -> Result<()> {
        let most_features = match self {
            Self::Stumps => usize::MAX,
            _ => sparse::MAX_FEATURES,
        };
        ensure!(
            features <= most_features,
            "{} features are past the limit of {} for --class {self}: leave some out, or use --class stumps",
            count(features),
            count(most_features)
        );
        let most_rows = (MAX_CELLS / features).min(match self {
            Self::Trees => MAX_TRIPLES / features / features,
            Self::Kernel => MAX_KERNEL_ROWS,
            _ => usize::MAX,
        });
        let other = if rows * features <= MAX_CELLS { ", or use --class boosted-stumps" } else { "" };
        ensure!(
            rows <= most_rows,
            "{} rows are past the limit of {} for --class {self} on this many features: give a random sample of the rows{other}",
            count(rows),
            count(most_rows)
        );
        Ok(())
    }
}

/// A predictor of any class, and what is known about it.
pub(super) struct Learned {
    pub(super) predictor: Box<dyn Predictor>,
    pub(super) rule: Rule,
    pub(super) training_loss: f64,
    pub(super) risk: Guarantee,
    pub(super) excess: Option<Excess>,
    /// The number of rows that fixed the scales of the features.
    pub(super) set_aside: usize,
    /// The length of the description that the bound pays for, if it does not pay for the whole class.
    pub(super) bits: Option<f64>,
}

pub(super) struct Excess {
    pub(super) bound: Guarantee,
    /// What the predictor is compared with, to follow "the best".
    pub(super) rival: &'static str,
}

impl Learned {
    fn new(
        Certified { predictor, training_loss, risk }: Certified<impl Predictor + 'static>,
        rule: Rule,
    ) -> Self {
        Self {
            predictor: Box::new(predictor),
            rule,
            training_loss,
            risk,
            excess: None,
            set_aside: 0,
            bits: None,
        }
    }

    fn sparse<P: Predictor + 'static>(
        fit: Sparse<P>,
        training: &Training,
        rule: fn(&Sparse<P>, &Training) -> Rule,
    ) -> Self {
        let (rule, bits) = (rule(&fit, training), fit.description.nats() / std::f64::consts::LN_2);
        Self { set_aside: fit.set_aside.len(), bits: Some(bits), ..Self::new(fit.certified, rule) }
    }
}

const FITTING: &str = "Fitting";
const COMPARING: &str = "Bounding the excess risk";

pub(super) fn learn(arguments: &Arguments, training: &Training, stages: &Stages) -> Result<Learned> {
    let (sample, delta, seed) = (&training.sample, arguments.confidence.delta, arguments.seed);
    let features = training.names.len();
    if let Target::Number(range) = training.target {
        let fit = stages.run(FITTING, || sparse::kernel_regression(sample, range, delta, seed))?;
        let bound = stages.run(COMPARING, || excess::sparse_regression(&fit, sample, range, delta, seed))?;
        let rival = "function of this kernel whose norm is at most half the label's range";
        return Ok(Learned {
            excess: Some(Excess { bound, rival }),
            ..Learned::sparse(fit, training, Rule::regression)
        });
    }
    let exact = Exact { arguments, training, stages };
    Ok(match arguments.class {
        Class::Stumps => exact.learn(&Stumps::new(features)?, Rule::stump, "stump")?,
        Class::Trees => exact.learn(&Trees::new(features)?, Rule::tree, "tree of depth 2")?,
        Class::BoostedStumps => Learned::sparse(
            stages.run(FITTING, || sparse::scorecard(sample, delta, seed))?,
            training,
            Rule::scorecard,
        ),
        Class::Kernel => Learned::sparse(
            stages.run(FITTING, || sparse::kernel_classifier(sample, delta, seed))?,
            training,
            Rule::kernel,
        ),
        Class::NearestNeighbour => Learned::sparse(
            stages.run(FITTING, || sparse::prototypes(sample, delta, seed))?,
            training,
            Rule::prototypes,
        ),
    })
}

/// Learning in a class whose member with the fewest errors can be found.
struct Exact<'a> {
    arguments: &'a Arguments,
    training: &'a Training,
    stages: &'a Stages,
}

impl Exact<'_> {
    fn learn<C: Argmax<Member: 'static>>(
        &self,
        class: &C,
        rule: fn(&C::Member, &Training) -> Rule,
        rival: &'static str,
    ) -> Result<Learned> {
        let (sample, delta) = (&self.training.sample, self.arguments.confidence.delta);
        let fit = self.stages.run(FITTING, || fixed::fit(class, sample, delta))?;
        let bound = self.stages.run(COMPARING, || excess::zero_one(class, sample, &fit.predictor, delta))?;
        let rule = rule(&fit.predictor, self.training);
        Ok(Learned { excess: Some(Excess { bound, rival }), ..Learned::new(fit, rule) })
    }
}
