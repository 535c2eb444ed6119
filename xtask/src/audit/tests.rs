use std::collections::BTreeSet;
use std::fs;

use anyhow::{Context, Result};
use rademacher_concentration::{Delta, Guarantee, binomial};

use super::{Case, Laws, Report, cases, count, data};
use crate::shell;

/// The names of the `Theorem` constants in a source file: the first text in quotes in each.
fn declared_in(source: &str) -> Result<Vec<String>> {
    let lines = source.lines().filter(|line| !line.trim_start().starts_with("//"));
    let code = lines.flat_map(str::split_whitespace).collect::<String>();
    let name = |rest: &str| rest.split('"').nth(1).map(str::to_owned).context("a theorem has no name");
    code.split(":Theorem=").skip(1).map(name).collect()
}

#[test]
fn every_theorem_is_audited_and_holds() -> Result<()> {
    let mut declared = BTreeSet::new();
    for package in shell::root().join("crates").read_dir()? {
        for path in data::files_under(&package?.path().join("src"))? {
            if path.extension().is_some_and(|extension| extension == "rs") {
                for name in declared_in(&fs::read_to_string(&path)?)? {
                    assert!(declared.insert(name.clone()), "two theorems are called {name}");
                }
            }
        }
    }
    let tallies = count(&cases::all(&Laws::hostile()?)?, true)?;
    let report = Report::new(&tallies)?;
    assert_eq!(report.broken(), 0, "{report}");
    let audited: BTreeSet<String> = report.theorems().into_iter().map(String::from).collect();
    let unmatched: Vec<_> = declared.symmetric_difference(&audited).collect();
    assert!(unmatched.is_empty(), "{unmatched:?} are not both declared and audited: see docs/audit.md");
    // A bound that is vacuous in every trial has not been tested.
    let telling = tallies.iter().filter(|tally| tally.vacuous < tally.trials);
    let tested: BTreeSet<_> = telling.flat_map(|tally| tally.theorems.iter().copied()).collect();
    let untested: Vec<_> = report.theorems().difference(&tested).copied().collect();
    assert!(untested.is_empty(), "{untested:?} are always vacuous: add a larger sample");
    Ok(())
}

/// The exact limit for a fair coin at `level`, said to hold at 0.2.
fn coin(level: f64) -> Result<Case<'static>> {
    let (n, level, delta) = (100.try_into()?, Delta::new(level)?, Delta::new(0.2)?);
    Ok(Case::new("a coin", n, 2_000, move |stream, claims| {
        let heads = (0..n.get()).map(|_| stream.bits() & 1).sum();
        let limit = binomial::clopper_pearson_upper(n, heads, level)?;
        claims.check("limit", Guarantee::upper(limit.value(), delta, limit.theorem()), 0.5);
        Ok(())
    }))
}

#[test]
fn a_bound_that_overspends_its_delta_is_caught() -> Result<()> {
    let tallies = count(&[coin(0.2)?, coin(0.4)?], false)?;
    // P(Bin(100, 1/2) ≤ 45) = 0.184.
    assert!(tallies[0].failed.abs_diff(368) < 60);
    let report = Report::new(&tallies)?;
    assert_eq!(report.broken(), 1);
    assert!(report.to_string().ends_with("audit: 1 passed, 1 failed\n"));
    Ok(())
}

#[test]
fn real_tables_give_the_same_counts_on_any_number_of_threads() -> Result<()> {
    let folder = tempfile::tempdir()?;
    fs::create_dir(folder.path().join("raw"))?;
    fs::write(folder.path().join("results.csv"), "a,b\n0,1\n1,1\n0,0\n0,1\n")?;
    fs::write(folder.path().join("raw/rows.csv"), "2.5,3\n7.5,9\n4.5,3\n1.5,3\n")?;
    fs::write(folder.path().join("notes.txt"), "These are not numbers.\n")?;
    let laws = data::read(folder.path())?;
    assert_eq!(laws.losses[0].means, [0.25, 0.75]);
    assert_eq!(laws.examples[0].population.support().labels(), [0.0, 1.0, 0.0, 0.0]);
    let cases = cases::on_populations(&laws)?;
    let on = |threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build()?.install(|| count(&cases, true))
    };
    assert_eq!(on(1)?, on(3)?);
    assert!(data::read(tempfile::tempdir()?.path()).is_err());
    Ok(())
}
