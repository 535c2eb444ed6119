//! Every guarantee, set against a truth that is computed without it.

mod certificate;
mod known;
mod learners;
mod means;
mod regression;
mod signs;
mod subsets;
mod tables;

use std::num::NonZeroU64;

use anyhow::Result;
use rademacher_concentration::Delta;

use super::case::Case;
use super::laws::Laws;

pub(super) fn all(laws: &Laws) -> Result<Vec<Case<'_>>> {
    let mut cases = on_populations(laws)?;
    for more in [means::without_replacement, signs::cases, subsets::cases, known::cases, regression::cases] {
        cases.extend(more()?);
    }
    cases.push(learners::separable()?);
    Ok(cases)
}

/// The cases that suit any population. The others bring laws of their own.
pub(super) fn on_populations(laws: &Laws) -> Result<Vec<Case<'_>>> {
    let mut cases = Vec::new();
    for (name, values) in &laws.variables {
        for n in sizes([3, 37, 300]) {
            cases.push(means::case(name, values, n)?);
        }
    }
    for law in &laws.losses {
        for n in sizes([5, 150, 1_000]) {
            cases.extend([certificate::case(law, n)?, tables::counted(law, n)?]);
        }
        for n in sizes([20, 1_000]) {
            cases.push(tables::measured(law, n)?);
        }
    }
    for law in &laws.examples {
        for n in sizes([12, 150]) {
            cases.extend([learners::classes(law, n)?, learners::kernels(law, n)?]);
        }
    }
    Ok(cases)
}

/// Large enough for failures to be counted.
fn delta() -> Result<Delta> {
    Ok(Delta::new(0.2)?)
}

fn sizes<const N: usize>(sizes: [u64; N]) -> impl Iterator<Item = NonZeroU64> {
    sizes.into_iter().filter_map(NonZeroU64::new)
}
