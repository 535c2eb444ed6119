//! Limits and tails for the mean of one variable.

use std::num::NonZeroU64;

use anyhow::Result;
use rademacher_complexity::entropy::Entropy;
use rademacher_concentration::{Inequality, Range, bentkus, binomial, bounded_mean, kl};
use rademacher_localization::sample_complexity::{Hypotheses, Problem};

use super::{Case, delta, sizes};
use crate::audit::laws::{largest, variance};
use crate::reproduce::summary::mean;

pub(super) fn case<'a>(name: &str, values: &'a [f64], n: NonZeroU64) -> Result<Case<'a>> {
    let (delta, size) = (delta()?, n.get() as f64);
    let (truth, spread) = (mean(values.iter().copied()), variance(values));
    let reach = (largest(values.iter().copied()) - truth).max(1e-9);
    let chance = mean(values.iter().map(|&value| f64::from(value > truth)));
    let radius = |(statement, inequality): (_, Inequality)| (statement, inequality.radius(n, delta));
    let above = [
        ("Inequality::markov", Inequality::markov(truth)?),
        ("Inequality::hoeffding", Inequality::hoeffding(Range::UNIT)),
        ("Inequality::bennett", Inequality::bennett(spread, reach)?),
        ("Inequality::bernstein", Inequality::bernstein(spread, reach)?),
        ("Inequality::bentkus_variance", Inequality::bentkus_variance(spread, reach)?),
    ]
    .map(radius);
    let below = [
        ("Inequality::hoeffding_kl", Inequality::hoeffding_kl(truth)?),
        ("Inequality::bentkus", Inequality::bentkus(truth)?),
    ]
    .map(radius);
    let chebyshev = Inequality::chebyshev(spread)?.radius(n, delta);
    let exact = Inequality::binomial(chance)?.radius(n, delta);
    // The sample mean is the least-squares fit among the constants from 0 to 1.
    let constants = Hypotheses::Entropy(Entropy::covering(|scale| libm::log((0.5 / scale).ceil())));
    let convex = Problem::improper(2.0, 1.0)?.excess(&constants, n, delta)?;
    Ok(Case::new(name, n, if n.get() < 100 { 30_000 } else { 10_000 }, move |stream, claims| {
        let sample: Vec<f64> = (0..n.get()).map(|_| values[stream.below(values.len())]).collect();
        let sum: f64 = sample.iter().sum();
        let (seen, events) = (sum / size, sample.iter().filter(|&&value| value > truth).count() as u64);
        above.iter().for_each(|&(statement, radius)| claims.check(statement, radius, seen - truth));
        below.iter().for_each(|&(statement, radius)| claims.check(statement, radius, truth - seen));
        claims.check("Inequality::chebyshev", chebyshev, (seen - truth).abs());
        claims.check("Inequality::binomial", exact, chance - events as f64 / size);
        let empirical =
            Inequality::empirical_bernstein(variance(&sample) * size / (size - 1.0), Range::UNIT)?;
        claims.check("Inequality::empirical_bernstein", empirical.radius(n, delta), truth - seen);
        claims.check("clopper_pearson_upper", binomial::clopper_pearson_upper(n, events, delta)?, chance);
        claims.check("clopper_pearson_lower", binomial::clopper_pearson_lower(n, events, delta)?, chance);
        claims.check("kl::mean_upper", kl::mean_upper(n, seen, delta)?, truth);
        claims.check("kl::mean_lower", kl::mean_lower(n, seen, delta)?, truth);
        claims.check("bentkus::mean_upper", bentkus::mean_upper(n, sum, delta)?, truth);
        claims.check("bounded_mean::upper", bounded_mean::upper(&sample, Range::UNIT, delta)?, truth);
        claims.check("bounded_mean::lower", bounded_mean::lower(&sample, Range::UNIT, delta)?, truth);
        claims.check("Problem::improper", convex, (seen - truth).powi(2));
        Ok(())
    }))
}

pub(super) fn without_replacement() -> Result<Vec<Case<'static>>> {
    const URN: usize = 120;
    let mut cases = Vec::new();
    for marked in [7, 60] {
        for n in sizes([4, 25, 110]) {
            let radius = Inequality::hypergeometric(URN as u64, marked)?.radius(n, delta()?);
            cases.push(Case::new(&format!("{marked} marked of {URN}"), n, 30_000, move |stream, claims| {
                let mut urn: Vec<f64> = (0..URN as u64).map(|ball| f64::from(ball < marked)).collect();
                stream.shuffle(&mut urn);
                let seen = mean(urn.into_iter().take(n.get() as usize));
                claims.check("Inequality::hypergeometric", radius, marked as f64 / URN as f64 - seen);
                Ok(())
            }));
        }
    }
    Ok(cases)
}
