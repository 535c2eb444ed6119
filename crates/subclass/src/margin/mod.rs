//! Margin bounds, for kernel machines and for votes.
//!
//! The margin of a score on a row is the score times the label as a sign, so that an error has a
//! margin of at most 0. [`kernel_classifier`] learns and bounds in one call.

mod kernels;

pub use kernels::{Sign, kernel_classifier};

use std::num::NonZeroU64;

use rademacher_classes::compose::Loss;
use rademacher_complexity::links::massart;
use rademacher_concentration::{
    Delta, Guarantee, IID, Inequality, Range, Result, Side, Theorem, check, round,
};

use crate::share;

const KNOWN: Theorem = Theorem {
    name: "margin-known-average",
    source: "docs/math/subclass.md, after Philips (2005), section 4.3.4",
    assumptions: &[IID, "the class of scores and the bound on its average were fixed in advance"],
};

const MEASURED: Theorem = Theorem {
    name: "margin-measured-average",
    source: "docs/math/subclass.md, after Philips (2005), section 4.3.4",
    assumptions: &[IID, "the class of scores and the widest margin were fixed in advance"],
};

/// The narrowest margin tried is 2^−64 of the widest.
const STEPS: u64 = 129;

/// The 0/1 risk of the sign of any score in a class, from its margins on the sample.
///
/// # Statement
/// Let γⱼ = γ₀ 2^(−j/2), and let A bound the Rademacher average of the class. With probability at least
/// 1 − δ, for every score and every j, the risk is at most the mean ramp loss at margin γⱼ, plus
/// `2A/γⱼ + s sqrt(ln((j + 1)(j + 2)/δ)/(2n))`. Here s is 1 if A holds on every sample, and 2 if it
/// was measured on this one.
///
/// # Conditions
/// The examples are i.i.d. The class, γ₀ and the constructor were chosen before the data were seen.
///
/// # Source
/// Proved in `docs/math/subclass.md`, for the margin luckiness of Philips (2005), section 4.3.4.
///
/// # Example
/// ```
/// # use rademacher_concentration::Delta;
/// # use rademacher_subclass::margin::MarginBound;
/// let bound = MarginBound::kernel(10_000.try_into()?, 1.0, Delta::new(0.05)?)?;
/// assert!((bound.risk(&[0.25; 10_000])?.value() - 0.097_88).abs() < 1e-5);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MarginBound {
    n: NonZeroU64,
    average: f64,
    widest: f64,
    is_measured: bool,
    /// What the margins may spend, and what the whole statement does.
    budget: Delta,
    delta: Delta,
}

impl MarginBound {
    /// For scores of norm at most 1 in the Hilbert space of a kernel with k(x, x) ≤ `largest_diagonal`
    /// everywhere. Divide a trained score by its norm, and put any offset into the kernel.
    ///
    /// # Errors
    /// Unless `largest_diagonal` is between 1e-200 and 1e200.
    pub fn kernel(n: NonZeroU64, largest_diagonal: f64, delta: Delta) -> Result<Self> {
        let holds = (1e-200..=1e200).contains(&largest_diagonal);
        let widest =
            check::parameter("the largest k(x, x)", largest_diagonal, holds, "between 1e-200 and 1e200")?
                .sqrt();
        Ok(Self {
            n,
            average: widest / (n.get() as f64).sqrt(),
            widest,
            is_measured: false,
            budget: delta,
            delta,
        })
    }

    /// The same for any kernel, from the `trace` of its Gram matrix on the sample.
    ///
    /// # Errors
    /// Unless the trace is finite and at least 0, and `widest`, which is γ₀, finite and at least 1e-100.
    pub fn kernel_trace(n: NonZeroU64, trace: f64, widest: f64, delta: Delta) -> Result<Self> {
        let average = check::non_negative("the trace", trace)?.sqrt() / n.get() as f64;
        Self::measured(n, Guarantee::certain(average, Side::Upper, &MEASURED), widest, delta)
    }

    /// For convex combinations of voters with values from −1 to 1, which have at most
    /// `exp(ln_growth)` patterns on any `n` points. The number of voters combined does not matter.
    ///
    /// # Errors
    /// Unless `ln_growth` is finite and at least 0.
    pub fn convex_hull(n: NonZeroU64, ln_growth: f64, delta: Delta) -> Result<Self> {
        Ok(Self { average: massart(n, ln_growth, 1.0)?, ..Self::kernel(n, 1.0, delta)? })
    }

    /// For a class of scores, or its convex hull, from an upper bound on its Rademacher average on
    /// the sample, with no absolute value. That bound's own δ is added to `delta`.
    ///
    /// # Errors
    /// If `average` is not a finite upper bound, the two δ reach 1, or `widest`, which is γ₀, is below 1e-100.
    pub fn measured(n: NonZeroU64, average: Guarantee, widest: f64, delta: Delta) -> Result<Self> {
        let holds = average.side() == Side::Upper && average.value() >= 0.0;
        check::parameter("the average", average.value(), holds, "a finite upper bound, at least 0")?;
        check::parameter("the widest margin", widest, widest >= 1e-100, "finite and at least 1e-100")?;
        let total = if average.delta() == 0.0 { delta } else { Delta::new(delta.get() + average.delta())? };
        Ok(Self { n, average: average.value(), widest, is_measured: true, budget: delta, delta: total })
    }

    fn margin(&self, step: u64) -> f64 {
        self.widest * libm::exp2(-0.5 * step as f64)
    }

    /// What is added to the mean ramp loss at the margin with the number `step`.
    fn penalty(&self, step: u64) -> f64 {
        let spread = Inequality::hoeffding(Range::UNIT).radius(self.n, share(self.budget, step)).value();
        round::up(
            2.0 * self.average / self.margin(step) + if self.is_measured { 2.0 * spread } else { spread },
        )
    }

    /// The least bound over all margins, for a score with these `margins` on the sample.
    ///
    /// # Errors
    /// Unless there is one finite margin for each row.
    pub fn risk(&self, margins: &[f64]) -> Result<Guarantee> {
        check::length("margins", self.n.get() as usize, margins.len())?;
        check::finite("margins", margins)?;
        let (rows, mut best) = (margins.len() as f64, 1.0_f64);
        for step in 0..STEPS {
            let (penalty, ramp) = (self.penalty(step), Loss::ramp(self.margin(step))?);
            if penalty >= best {
                break;
            }
            let total: f64 = margins.iter().map(|&margin| ramp.value(margin, 1.0)).sum();
            best = best.min(round::up(total / rows + total * f64::EPSILON + f64::EPSILON + penalty));
        }
        let theorem = if self.is_measured { &MEASURED } else { &KNOWN };
        Ok(Guarantee::upper(best, self.delta, theorem).within(Range::UNIT))
    }
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn the_margin_bound_has_its_reference_values() {
        let (n, delta) = (10_000.try_into().unwrap(), Delta::new(0.05).unwrap());
        let measured = MarginBound::kernel_trace(n, 1e4, 1.0, delta).unwrap();
        assert_abs_diff_eq!(measured.penalty(4), 0.115_77, epsilon = 1e-5);
        assert_abs_diff_eq!(MarginBound::kernel(n, 1.0, delta).unwrap().penalty(4), 0.097_88, epsilon = 1e-5);
        assert_abs_diff_eq!(MarginBound::kernel(n, 9.0, delta).unwrap().penalty(4), 0.097_88, epsilon = 1e-5);
        let hull = MarginBound::convex_hull(n, 8.0, delta).unwrap();
        assert_abs_diff_eq!(hull.penalty(2), 0.16 + (240_f64.ln() / 2e4).sqrt(), epsilon = 1e-12);
        // A tenth of the rows are wrong, a tenth halfway up the ramp at 1/2, and the rest above it.
        let margins: Vec<f64> = (0..10_000).map(|row| [-0.3, 0.25, 0.5][(row / 1_000).min(2)]).collect();
        assert_abs_diff_eq!(hull.risk(&margins).unwrap().value(), 0.15 + hull.penalty(2), epsilon = 1e-9);
        assert!(hull.risk(&margins[1..]).is_err() && hull.risk(&[0.0; 10_000]).unwrap().is_vacuous());
        let average = Guarantee::upper(0.01, delta.half(), measured.risk(&margins).unwrap().theorem());
        let sampled = MarginBound::measured(n, average, 1.0, delta).unwrap();
        assert_abs_diff_eq!(sampled.penalty(4), measured.penalty(4), epsilon = 1e-12);
        assert_abs_diff_eq!(sampled.risk(&margins).unwrap().delta(), 0.075, epsilon = 1e-15);
    }
}
