//! The binomial and hypergeometric tails, kl, and their inverses.

use approx::assert_relative_eq;
use rademacher_concentration::binomial::{self, MAX_TRIALS, clopper_pearson_lower, clopper_pearson_upper};
use rademacher_concentration::{Delta, Guarantee, Result, bentkus, hypergeometric, kl};
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::laws::{Law, convolve, delta, size};

#[test]
fn binomial_tails_equal_convolution() -> Result<()> {
    for n in [0, 1, 2, 3, 7, 15, 16, 17, 40, 130, 1_700] {
        for p in [0.0, 1.0 / 128.0, 0.25, 0.5, 0.625, 127.0 / 128.0, 1.0] {
            let masses = convolve(&[1.0 - p, p], n);
            for (k, &mass) in (0..).zip(&masses) {
                let (low, high) = (&masses[..=k as usize], &masses[k as usize..]);
                assert_relative_eq!(
                    binomial::ln_pmf(n, k, p)?.exp(),
                    mass,
                    epsilon = 1e-290,
                    max_relative = 1e-12
                );
                for (ours, part) in [(binomial::ln_cdf(n, k, p)?, low), (binomial::ln_sf(n, k, p)?, high)] {
                    assert_relative_eq!(
                        ours.exp(),
                        part.iter().sum(),
                        epsilon = 1e-290,
                        max_relative = 1e-12
                    );
                }
            }
            assert_eq!(binomial::ln_sf(n, n + 1, p)?, f64::NEG_INFINITY);
        }
    }
    Ok(())
}

#[test]
fn limits_cover_the_mean() {
    type Limit = fn(u64, u64, Delta) -> Result<Guarantee>;
    let limits: [Limit; 5] = [
        |n, k, delta| clopper_pearson_upper(size(n), k, delta),
        |n, k, delta| clopper_pearson_lower(size(n), k, delta),
        |n, k, delta| kl::mean_upper(size(n), k as f64 / n as f64, delta),
        |n, k, delta| kl::mean_lower(size(n), k as f64 / n as f64, delta),
        |n, k, delta| bentkus::mean_upper(size(n), k as f64, delta),
    ];
    for (index, limit) in limits.into_iter().enumerate() {
        for n in [1, 6, 30] {
            let bounds: Vec<Guarantee> = (0..=n).map(|k| limit(n, k, delta(0.05)).unwrap()).collect();
            let failure = |p: f64| {
                Law::sample_mean(&[1.0 - p, p], n)
                    .chance(|mean| !bounds[(mean * n as f64).round() as usize].covers(p))
            };
            // Failure is likeliest just past a limit.
            let past = bounds.iter().flat_map(|bound| [bound.value().next_up(), bound.value().next_down()]);
            let worst = past.map(|p| failure(p.clamp(0.0, 1.0))).fold(0.0, f64::max);
            assert!(worst <= 0.05, "limit {index} at n {n}: {worst}");
            assert!(index > 1 || worst > 0.05 - 1e-10, "Clopper-Pearson is exact");
        }
    }
}

#[test]
fn clopper_pearson_is_safe_and_tight_at_extreme_arguments() -> Result<()> {
    let mut random = ChaCha8Rng::seed_from_u64(1);
    for _ in 0..20_000 {
        let n = (MAX_TRIALS as f64).powf(random.random::<f64>().powi(2)) as u64;
        let few = (n as f64 + 1.0).powf(random.random()) as u64 - 1;
        let k = if random.random() { few } else { n - few };
        let level = Delta::from_ln(-(10_f64.powf(random.random_range(-17.0..7.0))))?;
        let upper = clopper_pearson_upper(size(n), k, level)?.value();
        let lower = clopper_pearson_lower(size(n), k, level)?.value();
        let case = format!("n {n}, k {k}, {level:?}: {lower} to {upper}");
        assert!(upper == 1.0 || binomial::ln_cdf(n, k, upper)? <= level.ln(), "{case}");
        assert!(lower == 0.0 || binomial::ln_sf(n, k, lower)? <= level.ln(), "{case}");
        assert!(binomial::ln_cdf(n, k, upper * (1.0 - 1e-10))? > level.ln(), "{case}");
        assert!(binomial::ln_sf(n, k, (lower * (1.0 + 1e-10) + 1e-300).min(1.0))? > level.ln(), "{case}");
    }
    Ok(())
}

#[test]
fn hypergeometric_tails_equal_enumerated_splits() -> Result<()> {
    for (n, rest) in (1..=7_u64).flat_map(|n| (0..=5).map(move |rest| (n, rest))) {
        let samples: Vec<u32> =
            (0..1_u32 << (n + rest)).filter(|set| u64::from(set.count_ones()) == n).collect();
        let chance = |marked: u64, event: &dyn Fn(u64) -> bool| {
            let hits = samples.iter().filter(|&set| event((set & ((1 << marked) - 1)).count_ones().into()));
            hits.count() as f64 / samples.len() as f64
        };
        for k in 0..=n {
            for marked in 0..=n + rest {
                let close = |ours: f64, exact| assert_relative_eq!(ours.exp(), exact, max_relative = 1e-13);
                close(hypergeometric::ln_pmf(n, rest, marked, k)?, chance(marked, &|x| x == k));
                close(hypergeometric::ln_cdf(n, rest, marked, k)?, chance(marked, &|x| x <= k));
                close(hypergeometric::ln_sf(n, rest, marked, k)?, chance(marked, &|x| x >= k));
            }
            for level in [0.0013, 0.051, 0.49, 0.93] {
                let least = (0..=n + rest).find(|&marked| chance(marked, &|x| x <= k) <= level);
                assert_eq!(
                    hypergeometric::least_marked(size(n), rest, k, delta(level))?,
                    least.unwrap_or(rest + k + 1)
                );
            }
        }
    }
    Ok(())
}

#[test]
fn the_hypergeometric_inversion_is_the_least_that_passes() -> Result<()> {
    for (rest, k, least) in [(1_000, 0, 17), (1_000, 100, 265), (4_000, 0, 55), (4_000, 100, 714)] {
        let level = delta(0.025 / (rest + 1_001) as f64);
        assert_eq!(hypergeometric::least_marked(size(1_000), rest, k, level)?, least);
    }
    for (n, rest) in [(1_000_000, 4_000_000), (200_000_000, 800_000_000), (900_000_000, 100_000)] {
        for (k, ln) in
            [0, 1, n / 1_000, n / 3].into_iter().flat_map(|k| [-0.01, -3.0, -7e4].map(|ln| (k, ln)))
        {
            let least = hypergeometric::least_marked(size(n), rest, k, Delta::from_ln(ln)?)?;
            assert!(hypergeometric::ln_cdf(n, rest, least, k)? <= ln);
            assert!(hypergeometric::ln_cdf(n, rest, least - 1, k)? > ln - 1e-8);
        }
    }
    Ok(())
}

#[test]
fn kl_is_accurate_at_its_edges() -> Result<()> {
    assert_relative_eq!(
        kl::divergence(0.1, 0.5)?,
        0.1 * 0.2_f64.ln() + 0.9 * 1.8_f64.ln(),
        max_relative = 1e-15
    );
    assert_relative_eq!(
        kl::divergence(0.5, 0.5 + 0.5_f64.powi(30))? * 2_f64.powi(59),
        1.0,
        max_relative = 1e-15
    );
    assert_eq!((kl::divergence(0.0, 0.0)?, kl::divergence(1.0, 1.0)?), (0.0, 0.0));
    assert_eq!((kl::divergence(0.1, 0.0)?, kl::divergence(0.1, 1.0)?), (f64::INFINITY, f64::INFINITY));
    assert_eq!((kl::inverse_upper(0.3, 0.0)?, kl::inverse_upper(0.3, 1e300)?), (0.3, 1.0));
    Ok(())
}

#[test]
fn kl_inverses_are_safe_and_tight() -> Result<()> {
    let mut random = ChaCha8Rng::seed_from_u64(2);
    for _ in 0..20_000 {
        let small = 10_f64.powf(random.random_range(-16.0..0.0));
        let q = if random.random() { small } else { 1.0 - small };
        let level = 10_f64.powf(random.random_range(-25.0..3.0));
        let (lower, upper) = (kl::inverse_lower(q, level)?, kl::inverse_upper(q, level)?);
        assert!(lower <= q && kl::divergence(q, lower)? >= level || lower == 0.0);
        assert!(upper >= q && kl::divergence(q, upper)? >= level || upper == 1.0);
        assert!(kl::divergence(q, (lower * (1.0 + 1e-10) + 1e-300).min(q))? < level, "{q}, {level}");
        assert!(kl::divergence(q, (upper * (1.0 - 1e-13)).max(q))? < level, "{q}, {level}");
    }
    Ok(())
}

#[test]
fn impossible_counts_are_refused() {
    assert!(clopper_pearson_upper(size(3), 4, delta(0.1)).is_err());
    assert!(clopper_pearson_lower(size(MAX_TRIALS + 1), 4, delta(0.1)).is_err());
    assert!(binomial::ln_cdf(3, 1, f64::NAN).is_err());
    assert!(hypergeometric::ln_cdf(3, 3, 7, 1).is_err());
    assert!(hypergeometric::least_marked(size(3), u64::MAX, 1, delta(0.1)).is_err());
    assert!(hypergeometric::least_marked(size(3), 3, 4, delta(0.1)).is_err());
    assert!(bentkus::mean_upper(size(3), 3.5, delta(0.1)).is_err());
    assert!(kl::inverse_upper(1.1, 0.1).is_err() && kl::inverse_lower(0.1, -1.0).is_err());
}
