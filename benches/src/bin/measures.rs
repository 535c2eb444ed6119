//! Covering curves, dimensions, Gaussian averages and chaining. The peers start from float32 in memory.

use std::num::NonZeroU64;

use anyhow::Result;
use rademacher_benches::{Cost, library, limit, peer, report, wanted};
use rademacher_classes::{Column, Range, Stream, Table};
use rademacher_complexity::cover::{Curve, Norm};
use rademacher_complexity::ellipsoid::{self, Decay};
use rademacher_complexity::entropy::{Chain, Entropy};
use rademacher_complexity::shattering::{self, DEFAULT_BUDGET};
use rademacher_complexity::{self as complexity, averages, variance};
use rayon::prelude::*;

const DRAWS: NonZeroU64 = NonZeroU64::new(512).unwrap();

/// The kind of values, the rows and the members.
type Shape = (&'static str, usize, usize);

fn table((kind, rows, members): Shape) -> Result<Table> {
    let column = |member: usize| {
        // The members of a cluster share most of their values.
        let (mut own, mut shared) = (Stream::new(1, member as u64), Stream::new(2, member as u64 % 20));
        // As in make_table.py: rows differ in difficulty, and members in skill and family.
        let (mut all, mut family) = (Stream::new(3, 0), Stream::new(4, member as u64 % 8));
        let skill = 1.5 + 0.4 * (1.0 - Stream::new(5, member as u64).uniform()).ln();
        let value = |_| match kind {
            "correlated" => {
                let margin = all.normal() + 0.5 * family.normal() + 0.4 * own.normal() - skill;
                (1.0 + (-2.0 * margin).exp()).powi(-2)
            }
            "0/1" => f64::from(own.uniform() < 0.3),
            "clustered" => shared.uniform() + (own.uniform() - 0.5) * 0.9_f64.powi(member as i32 / 20),
            _ => own.uniform(),
        };
        Column::new((0..rows).map(value).collect())
    };
    let range = if kind == "clustered" { Range::new(-0.5, 1.5)? } else { Range::UNIT };
    Ok(Table::new((0..members).into_par_iter().map(column).collect(), range)?)
}

fn time<T>(mut job: impl FnMut() -> complexity::Result<T>) -> Result<Cost> {
    job()?;
    Ok(library(job))
}

/// Times `job` beside the peer's job called `theirs`.
fn compare<T>(
    name: &str,
    theirs: &str,
    against: &str,
    shape: Shape,
    job: impl Fn(&Table) -> complexity::Result<T>,
) -> Result<()> {
    let (kind, rows, members) = shape;
    let name = format!("{name}, {kind}, {rows} by {members}");
    if wanted(&name) {
        let table = table(shape)?;
        let arguments = [theirs, kind, &rows.to_string(), &members.to_string(), &DRAWS.to_string()];
        let ours = time(|| job(&table))?;
        report(&name, ours, against, peer("measures.py", arguments)?);
        if theirs == "gaussian" {
            let products = limit::multiply_adds((rows * members) as f64 * DRAWS.get() as f64);
            report(&name, ours, "the machine's limit on multiply-adds", products);
        }
    }
    Ok(())
}

fn dimensions() -> Result<()> {
    for shape @ (kind, rows, members) in
        [("0/1", 10_000, 2_000), ("real", 10_000, 2_000), ("0/1", 100_000, 2_000)]
    {
        let name = format!("dimension, {kind}, {rows} by {members}");
        if wanted(&name) {
            let table = table(shape)?;
            let search = |budget| match kind {
                "0/1" => shattering::vc_dimension(&table, budget),
                _ => shattering::fat_dimension(&table, 0.1, budget),
            };
            let found = search(DEFAULT_BUDGET)?;
            let name = format!("{name}: {} to {}", found.lower(), found.upper);
            report(&name, library(|| search(DEFAULT_BUDGET)), "its set-up alone", library(|| search(0)));
        }
    }
    Ok(())
}

fn chains() -> Result<()> {
    let plain = Entropy::polynomial(2.0, 1.0)?;
    let kernel = ellipsoid::kernel_entropy(&Decay::power(1.0, 2.0)?, 1.0)?.with_offset(1.0)?.loss(2.0)?;
    for n in [10_000, 1_000_000_000] {
        let (name, size) = (format!("local chain for a kernel's loss, n = {n:e}"), NonZeroU64::try_from(n)?);
        if wanted(&name) {
            let cost = |entropy| time(|| Ok(Chain::new(entropy, size, 1.0)?.local_rademacher(0.01)));
            report(&name, cost(&kernel)?, "the same for a power law", cost(&plain)?);
        }
    }
    Ok(())
}

fn main() -> Result<()> {
    let usual = [("0/1", 5_000, 2_000), ("real", 5_000, 2_000)];
    let others = [
        ("correlated", 5_000, 2_000),
        ("clustered", 5_000, 2_000),
        ("real", 300, 200),
        ("real", 50_000, 2_000),
        ("real", 200, 10_000),
    ];
    for shape in usual.into_iter().chain(others) {
        compare("L2 curve", "L2", "NumPy distance matrix, greedy pass", shape, |table| {
            Curve::new(table, Norm::L2)
        })?;
    }
    for norm in [Norm::L1, Norm::Infinity] {
        let (theirs, shape) = (format!("{norm:?}"), ("real", 5_000, 500));
        compare(&format!("{theirs} curve"), &theirs, "SciPy pdist, greedy pass", shape, |table| {
            Curve::new(table, norm)
        })?;
    }
    for shape in usual {
        compare("Gaussian average", "gaussian", "NumPy product", shape, |table| {
            averages::gaussian(table, DRAWS, 1)
        })?;
    }
    compare("patterns", "patterns", "numpy.unique", usual[0], |table| shattering::patterns(table))?;
    compare("largest variance", "variance", "NumPy var", usual[1], |table| Ok(variance::largest(table)))?;
    dimensions()?;
    chains()
}
