//! The evidence, from one sample, that a candidate would not win on another.

/// The first rate tried. It must stay below ln 2.
const FIRST_RATE: f64 = 0.69;
/// Each rate is this share of the one before.
const RATE_RATIO: f64 = 0.7;
/// The rates stop at this over the square root of the number of rows.
const LAST_RATE: f64 = 5.0;

/// Sums over the rows of a candidate's excess D over the winner's loss.
#[derive(Clone, Copy)]
pub(super) struct Excess {
    /// Σ D, or less.
    pub(super) total: f64,
    /// Σ max(D, 0).
    pub(super) behind: f64,
    /// Σ max(D, 0)², or more.
    pub(super) behind_squares: f64,
    /// Σ min(D, 0)², or more.
    pub(super) ahead_squares: f64,
}

struct Rate {
    rate: f64,
    /// ψ(−rate).
    ahead_cost: f64,
    /// (exp(rate) − 1) ln M.
    field_cost: f64,
}

/// Computes ln A for each candidate, where (the chance that it wins) · E A ≤ 1.
pub(super) struct Evidence(Vec<Rate>);

impl Evidence {
    pub(super) fn new(rows: f64, candidates: usize) -> Self {
        let next = |rate: &f64| Some(rate * RATE_RATIO).filter(|&rate| rate >= LAST_RATE / rows.sqrt());
        let ln_candidates = libm::log(candidates as f64);
        let rate =
            |rate| Rate { rate, ahead_cost: psi(-rate), field_cost: libm::expm1(rate) * ln_candidates };
        Self(std::iter::successors(Some(FIRST_RATE), next).map(rate).collect())
    }

    pub(super) fn ln(&self, excess: Excess) -> f64 {
        let Excess { total, behind, behind_squares, ahead_squares } = excess;
        let typical = behind_squares / behind;
        let (mut largest, mut sum) = (f64::NEG_INFINITY, 0.0);
        for Rate { rate, ahead_cost, field_cost } in &self.0 {
            let behind_cost = if behind > 0.0 { behind / typical * psi(rate * typical) } else { 0.0 };
            let cost = behind_cost + ahead_cost * ahead_squares + field_cost;
            let exponent = rate * total - cost * (1.0 + 1e-10);
            let smaller = libm::exp(-(exponent - largest).abs());
            (largest, sum) =
                if exponent > largest { (exponent, sum * smaller + 1.0) } else { (largest, sum + smaller) };
        }
        largest + libm::log(sum / self.0.len() as f64)
    }
}

/// ψ(x) = x − ln(2 − exp(−x)), which is −ln(1 − (1 − exp(−x))²) and so has no cancellation near 0.
fn psi(x: f64) -> f64 {
    if x > 1.0 { x - libm::log(2.0 - libm::exp(-x)) } else { -libm::log1p(-libm::expm1(-x).powi(2)) }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The claim q·E A ≤ 1, by enumerating every sample of two candidates' 0/1 losses.
    #[test]
    fn evidence_against_a_candidate_is_small_when_it_often_wins() {
        let n = 60_u32;
        let evidence = Evidence::new(f64::from(n), 2);
        let ln_factorial = |k: u32| libm::lgamma(f64::from(k + 1));
        let mut largest = 0.0_f64;
        for (p_behind, p_ahead) in [(0.05_f64, 0.05_f64), (0.2, 0.05), (0.1, 0.001), (0.6, 0.3), (0.02, 0.2)]
        {
            let (mut wins, mut mean_evidence) = (0.0, 0.0);
            for behind in 0..=n {
                for ahead in 0..=n - behind {
                    let (b, a, rest) = (f64::from(behind), f64::from(ahead), n - behind - ahead);
                    let ways =
                        ln_factorial(n) - ln_factorial(behind) - ln_factorial(ahead) - ln_factorial(rest);
                    let mass = (ways
                        + b * p_behind.ln()
                        + a * p_ahead.ln()
                        + f64::from(rest) * (1.0 - p_behind - p_ahead).ln())
                    .exp();
                    let (b, a) = if behind <= ahead { (0.0, 0.0) } else { (b, a) };
                    wins += if behind <= ahead { mass } else { 0.0 };
                    mean_evidence += mass
                        * evidence
                            .ln(Excess { total: b - a, behind: b, behind_squares: b, ahead_squares: a })
                            .exp();
                }
            }
            largest = largest.max(wins * mean_evidence);
        }
        assert!((0.2..=1.0).contains(&largest), "{largest}");
    }
}
