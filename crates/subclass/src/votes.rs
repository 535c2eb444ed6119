//! Boosted stumps, stopped by their bound.

use std::num::NonZeroU64;

use rademacher_classes::combinatorial::{Boosting, Stumps, Vote};
use rademacher_classes::{Labelled, Learner, Predictor, Sample, ln_sauer_sum};
use rademacher_concentration::{Delta, Guarantee, Range, Result, check};

use crate::certified::errors;
use crate::count::ErrorBound;
use crate::{Certified, Size, fixed, share};

/// Boosts stumps for at most `rounds` rounds, and returns the vote with the best bound.
///
/// δ is shared among an [`ErrorBound`] for each of the votes of 1, 2, 3, 4, 6, 8, 11, … stumps. Each
/// covers all its votes at once, so the best may be picked. None goes to the bound from the
/// [margins](crate::margin::MarginBound::convex_hull): where they are wide, a short vote makes few errors.
///
/// # Errors
/// If a label is not 0 or 1, or `rounds` is not from 1 to 100,000.
///
/// ```
/// # use rademacher_classes::{Labelled, Points};
/// # use rademacher_concentration::Delta;
/// let inputs: Vec<f64> = (0..3_000).map(f64::from).collect();
/// let labels = inputs.iter().map(|x| f64::from((1_000.0..2_000.0).contains(x))).collect();
/// let sample = Labelled::new(Points::line(inputs)?, labels)?;
/// let fit = rademacher_subclass::votes::boosted_stumps(100, &sample, Delta::new(0.05)?)?;
/// assert_eq!((fit.predictor.rounds(), fit.training_loss), (3, 0.0));
/// assert!((0.012..0.016).contains(&fit.risk.value()));
/// # Ok::<(), rademacher_subclass::Error>(())
/// ```
pub fn boosted_stumps(rounds: usize, sample: &Labelled, delta: Delta) -> Result<Certified<Vote>> {
    let n = check::non_empty("rows", sample.rows())?;
    let stumps = Stumps::new(sample.points().features())?;
    let growth = fixed::growth(&stumps)?;
    let mut predictor = Boosting::new(rounds)?.fit(sample)?;
    let (length, count) = best_length(&predictor, sample, n, &growth, delta)?;
    if length < predictor.rounds() {
        predictor = Boosting::new(length)?.fit(sample)?;
    }
    // The errors are counted afresh, so the bound is about exactly the vote that is returned.
    let errors = errors(&predictor, sample)?;
    let (risk, training_loss) = (count.risk(errors)?, errors as f64 / n.get() as f64);
    let risk = Guarantee::upper(risk.value(), delta, risk.theorem()).within(Range::UNIT);
    Ok(Certified { predictor, training_loss, risk })
}

/// The number of leading rounds of `vote` whose count gives the best bound, and that bound.
fn best_length(
    vote: &Vote,
    sample: &Labelled,
    n: NonZeroU64,
    growth: &impl Size,
    delta: Delta,
) -> Result<(usize, ErrorBound)> {
    let bound = |rung: u64, length: usize| {
        ErrorBound::new(
            n,
            &|points| ln_votes(growth.ln_size(points), points, length as u64),
            share(delta, rung),
        )
    };
    let (mut scores, mut summed) = (vec![0.0; sample.rows()], 0);
    let (mut best, mut least) = ((1, bound(0, 1)?), f64::INFINITY);
    let lengths = std::iter::successors(Some(1_usize), |length| Some(length + length.div_ceil(3)));
    for (rung, length) in (0..).zip(lengths) {
        let bound = bound(rung, length)?;
        if summed == vote.rounds() || bound.risk(0)?.value() >= least {
            break;
        }
        let terms = &vote.terms()[summed..length.min(vote.rounds())];
        summed += terms.len();
        let mut errors = 0;
        for ((score, point), &label) in scores.iter_mut().zip(sample.points().iter()).zip(sample.labels()) {
            *score +=
                terms.iter().map(|(weight, stump)| weight * (2.0 * stump.predict(point) - 1.0)).sum::<f64>();
            errors += u64::from(f64::from(*score > 0.0) != label);
        }
        let risk = bound.risk(errors)?.value();
        if risk < least {
            (best, least) = ((summed, bound), risk);
        }
    }
    Ok(best)
}

/// An upper bound on the logarithm of the number of patterns of weighted votes of `length` voters:
/// the multisets of voters, times the half-spaces through 0 on the corners of a cube that occur.
fn ln_votes(ln_voters: f64, points: u64, length: u64) -> f64 {
    let terms = length as f64;
    let ln_multisets = terms * libm::log(libm::exp(ln_voters) + terms - 1.0) - libm::lgamma(terms + 1.0);
    (ln_multisets + ln_sauer_sum(points.min(1 << length.min(62)), length)) * (1.0 + 1e-12)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn the_count_of_votes_covers_those_of_three_voters() {
        let voters = [[1, 1, -1, -1, 1, -1], [1, -1, 1, -1, -1, 1], [-1, 1, 1, 1, -1, -1]];
        let weights = (0..9 * 9 * 9).map(|code| [code % 9 - 4, code / 9 % 9 - 4, code / 81 - 4]);
        let vote = |weights: [i32; 3]| {
            (0..6).map(|row| (0..3).map(|j| weights[j] * voters[j][row]).sum::<i32>() > 0).collect()
        };
        let patterns: BTreeSet<Vec<bool>> = weights.map(vote).collect();
        assert!((patterns.len() as f64).ln() <= ln_sauer_sum(6, 3));
        // Fewer than 12³/3! multisets of 3 in 10 voters, and 1 + 8 + 28 + 56 patterns on the 8 corners.
        assert!((ln_votes(10_f64.ln(), 100, 3) - (288.0 * 93.0_f64).ln()).abs() < 1e-9);
    }
}
