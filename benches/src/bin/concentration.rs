//! Tails and confidence limits, per value, against SciPy on an array. Both use one thread.

use std::num::NonZeroU64;

use anyhow::Result;
use rademacher_benches::{library, peer, report, wanted};
use rademacher_concentration::{self as concentration, Delta, Inequality, binomial, hypergeometric, kl};

/// One value, from a count `k` out of `n`.
type Job = fn(NonZeroU64, u64, Delta) -> concentration::Result<f64>;

fn share(n: NonZeroU64, k: u64) -> f64 {
    k as f64 / n.get() as f64
}

/// Times `job` on `count` counts spread evenly up to n/2.
fn compare(script: &str, against: &str, job: Job, (n, count, ln_delta): (u64, u64, f64)) -> Result<()> {
    let name = format!("{script}, n = {n:e}, ln delta = {ln_delta}");
    if wanted(&name) {
        let (size, delta) = (n.try_into()?, Delta::from_ln(ln_delta)?);
        let all = || (1..=count).map(|i| job(size, i * n / (2 * count), delta)).sum::<Result<f64, _>>();
        all()?;
        let theirs = peer("tails.py", [script, &n.to_string(), &count.to_string(), &ln_delta.to_string()])?;
        report(&name, library(all).per(count as usize), against, theirs.per(count as usize));
    }
    Ok(())
}

fn main() -> Result<()> {
    let limit: Job = |n, k, delta| Ok(binomial::clopper_pearson_upper(n, k, delta)?.value());
    for case in
        [(100, 2_000, -3.0), (10_000, 2_000, -3.0), (100_000, 2_000, -20.0), (1_000_000_000, 500, -3.0)]
    {
        compare("clopper-pearson", "scipy.special.betainccinv", limit, case)?;
    }
    let tail: Job = |n, k, _| binomial::ln_cdf(n.get(), k, share(n, k) + (n.get() as f64).sqrt().recip());
    let inverse: Job = |n, k, delta| Ok(kl::mean_upper(n, share(n, k), delta)?.value());
    let bennett: Job = |n, k, delta| Ok(Inequality::bennett(share(n, k), 1.0)?.radius(n, delta).value());
    for case in [(10_000, 2_000, -3.0), (1_000_000_000, 2_000, -3.0)] {
        compare("binomial-tail", "scipy.special.betaincc", tail, case)?;
        compare("kl-inverse", "bisection in NumPy", inverse, case)?;
        compare("bennett", "scipy.optimize.brentq", bennett, case)?;
    }
    let marked: Job = |n, k, delta| Ok(hypergeometric::least_marked(n, 4 * n.get(), k, delta)? as f64);
    for case in [(1_000, 20, -12.0), (1_000_000, 2, -3.0), (1_000_000, 2, -7e4), (10_000_000, 1, -20.0)] {
        compare("hypergeometric", "bisection on scipy.stats.hypergeom", marked, case)?;
    }
    Ok(())
}
