//! One law at one sample size, and the count of the claims that fail on it.

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroU64;

use anyhow::Result;
use rademacher_classes::Stream;
use rademacher_concentration::Guarantee;
use rayon::prelude::*;

/// A quick audit runs one trial in this many.
const QUICK: u64 = 50;

/// The truth is a sum in floating point, so a miss by less than this is not a failure.
const ROUNDING: f64 = 1e-12;

#[derive(Clone, Copy)]
struct Outcome {
    failed: bool,
    vacuous: bool,
    delta: f64,
    theorem: &'static str,
}

/// What the guarantees of one trial said, against the truth.
#[derive(Default)]
pub(super) struct Claims(Vec<(&'static str, Outcome)>);

impl Claims {
    /// Records a guarantee and the true value of what it bounds. Claims made in a row under one
    /// `statement` are said to hold at once: it fails if any of them does.
    pub(super) fn check(&mut self, statement: &'static str, guarantee: Guarantee, truth: f64) {
        let failed = !guarantee.covers(truth - ROUNDING) && !guarantee.covers(truth + ROUNDING);
        let (vacuous, delta, theorem) = (guarantee.is_vacuous(), guarantee.delta(), guarantee.theorem().name);
        match self.0.last_mut() {
            Some((last, outcome)) if *last == statement => {
                outcome.failed |= failed;
                outcome.vacuous &= vacuous;
            }
            _ => self.0.push((statement, Outcome { failed, vacuous, delta, theorem })),
        }
    }
}

type Trial<'a> = Box<dyn Fn(&mut Stream, &mut Claims) -> Result<()> + Sync + 'a>;

pub(super) struct Case<'a> {
    law: String,
    n: NonZeroU64,
    trials: u64,
    trial: Trial<'a>,
}

/// How one statement fared in one case.
#[derive(Debug, Default, PartialEq)]
pub(super) struct Tally {
    pub(super) statement: &'static str,
    pub(super) law: String,
    pub(super) n: u64,
    /// The theorems that its guarantees carried. A learner may pick among several.
    pub(super) theorems: BTreeSet<&'static str>,
    pub(super) delta: f64,
    pub(super) trials: u64,
    pub(super) failed: u64,
    pub(super) vacuous: u64,
}

impl<'a> Case<'a> {
    /// A full audit runs `trial` `trials` times. Each draws one sample and makes the same statements.
    pub(super) fn new(
        law: &str,
        n: NonZeroU64,
        trials: u64,
        trial: impl Fn(&mut Stream, &mut Claims) -> Result<()> + Sync + 'a,
    ) -> Self {
        Self { law: law.to_owned(), n, trials, trial: Box::new(trial) }
    }

    pub(super) fn name(&self) -> String {
        format!("{}, n = {}", self.law, self.n)
    }

    pub(super) fn run(&self, quick: bool) -> Result<Vec<Tally>> {
        // Seeded by the name, so that adding a case changes no other.
        let seed = self.name().bytes().fold(0_u64, |seed, byte| seed.wrapping_mul(257) ^ u64::from(byte));
        let trials = if quick { self.trials.div_ceil(QUICK) } else { self.trials };
        let one = |index| {
            let mut claims = Claims::default();
            (self.trial)(&mut Stream::new(seed, index), &mut claims).map(|()| claims.0)
        };
        let mut tallies = BTreeMap::new();
        for (statement, outcome) in (0..trials).into_par_iter().map(one).collect::<Result<Vec<_>>>()?.concat()
        {
            let tally = tallies.entry(statement).or_insert_with(|| Tally {
                statement,
                law: self.law.clone(),
                n: self.n.get(),
                ..Tally::default()
            });
            tally.theorems.insert(outcome.theorem);
            tally.delta = tally.delta.max(outcome.delta);
            tally.trials += 1;
            tally.failed += u64::from(outcome.failed);
            tally.vacuous += u64::from(outcome.vacuous);
        }
        Ok(tallies.into_values().collect())
    }
}
