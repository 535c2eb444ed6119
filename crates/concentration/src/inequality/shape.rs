//! The few formulas that all the inequalities reduce to, with deviations in their own unit.

use std::f64::consts::LN_2;
use std::num::NonZeroU64;

use crate::binomial::{self, deviance, round_ln_up};
use crate::round::{down, up};
use crate::talagrand::sub_gamma;
use crate::{Delta, bentkus, hypergeometric, kl};

/// A tail at the deviation t.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Shape {
    /// 1/(1 + t).
    Markov,
    /// 1/(n t²).
    Chebyshev,
    /// exp(ln_factor − n t²).
    Gaussian { ln_factor: f64 },
    /// exp(−n kl(mean − t, mean)).
    Kl { mean: f64 },
    /// exp(−n v h(t/v)), with h(u) = (1 + u) ln(1 + u) − u.
    Poisson { variance: f64 },
    /// exp(−n t²/(2v + 2t/3)).
    Bernstein { variance: f64 },
    /// exp(−n y) at t = sqrt(2 v y) + y.
    Gamma { variance: f64 },
    /// 2 exp(−n y) at t = sqrt(2 v y) + 7 n y/(3(n − 1)).
    EmpiricalBernstein { variance: f64 },
    /// P(Bin(n, mean) ≤ n (mean − t)).
    Binomial { mean: f64 },
    /// e P(Bin(n, mean) ≤ ⌈n (mean − t)⌉).
    Bentkus { mean: f64 },
    /// (e²/2) P(Bin(n, v/(1 + v)) ≥ ⌊n (t + v)/(1 + v)⌋).
    BentkusVariance { variance: f64 },
    /// The exact chance of a sample whose share of marked points is t or more too low.
    Hypergeometric { population: u64, marked: u64 },
}

impl Shape {
    /// The logarithm of the tail at `t > 0`, rounded up. It may be positive or NaN.
    pub(super) fn ln_tail(self, n: NonZeroU64, t: f64) -> f64 {
        let size = n.get() as f64;
        // The largest sum that lies `t` or more below `mean`.
        let sum_below = |mean: f64| (size * (up(mean) - t)).clamp(0.0, size);
        match self {
            Self::Markov => up(-libm::log1p(t)),
            Self::Chebyshev => up(-2.0 * libm::log(down(size.sqrt() * t).min(f64::MAX))),
            Self::Gaussian { ln_factor } => up(ln_factor) - down(size * t * t),
            Self::Kl { mean } => up(-size * down(kl::divergence_at(mean - t, mean, -t))),
            Self::Poisson { variance } => up(-size * down(deviance(variance + t, variance, t))),
            Self::Bernstein { variance } => up(-size * t / (2.0 * variance / t + 2.0 / 3.0)),
            Self::Gamma { variance } => up(-size * sub_gamma_exponent(variance, 1.0, t)),
            Self::EmpiricalBernstein { variance } => {
                up(LN_2) - down(size * sub_gamma_exponent(variance, empirical_scale(size), t))
            }
            // Past the limit of the exact tails the kl bound stands in for them.
            Self::Binomial { mean } => binomial::ln_cdf(n.get(), sum_below(mean) as u64, mean)
                .map_or_else(|_| Self::Kl { mean }.ln_tail(n, t), round_ln_up),
            Self::Bentkus { mean } => {
                bentkus::ln_cdf(n, sum_below(mean), mean).unwrap_or_else(|_| Self::Kl { mean }.ln_tail(n, t))
            }
            Self::BentkusVariance { variance } => {
                let count = down(size * ((t + variance) / (1.0 + variance))) as u64;
                binomial::ln_sf(n.get(), count, up(variance / (1.0 + variance)).min(1.0)).map_or_else(
                    |_| Self::Poisson { variance }.ln_tail(n, t),
                    |ln_tail| up(2.0 - LN_2) + round_ln_up(ln_tail),
                )
            }
            Self::Hypergeometric { population, .. } if n.get() >= population => f64::NEG_INFINITY,
            Self::Hypergeometric { population, marked } => {
                let count = sum_below(marked as f64 / population as f64) as u64;
                hypergeometric::ln_cdf(n.get(), population - n.get(), marked, count)
                    .map_or(0.0, |ln| if ln.is_finite() { ln + hypergeometric::rounding(ln) } else { ln })
            }
        }
    }

    /// The deviation whose tail is `delta`, where a formula gives it.
    pub(super) fn closed_radius(self, n: NonZeroU64, delta: Delta) -> Option<f64> {
        let (size, x) = (n.get() as f64, delta.ln_inverse());
        Some(match self {
            Self::Markov => libm::expm1(up(x)),
            Self::Chebyshev => libm::exp(up(x / 2.0)) / size.sqrt(),
            Self::Gaussian { ln_factor } => ((x + ln_factor) / size).sqrt(),
            Self::Bernstein { variance } => {
                let y = x / (3.0 * size);
                y + (y * (y + 6.0 * variance)).sqrt()
            }
            Self::Gamma { variance } => sub_gamma(variance, 1.0, x / size),
            Self::EmpiricalBernstein { variance } => {
                sub_gamma(variance, empirical_scale(size), (x + LN_2) / size)
            }
            _ => return None,
        })
    }
}

/// The y with sqrt(2 `variance` y) + `scale` y = `t`.
fn sub_gamma_exponent(variance: f64, scale: f64, t: f64) -> f64 {
    2.0 * (t / (variance.sqrt() + (variance + 2.0 * scale * t).sqrt())).powi(2)
}

/// Infinite for one point, which has no sample variance.
fn empirical_scale(size: f64) -> f64 {
    7.0 * size / (3.0 * (size - 1.0))
}

/// A variance in units of `reach` squared. A larger one is always safe, so it never underflows.
pub(super) fn relative_variance(variance: f64, reach: f64) -> f64 {
    up(variance / reach / reach).max(1e-300)
}
