//! The certificate's level against the formula in `docs/math/certificate.md`, and its edges.

use approx::assert_relative_eq;
use rademacher_classes::{Range, Stream, Table};
use rademacher_concentration::{Delta, Side};
use rademacher_localization::certificate::{
    Direction, Request, SearchSpace, Target, certify, forecast, rows_needed,
};

use crate::support::{Outcome, count, delta, members};

/// δ/α at δ = 0.05, from the losses of every column.
fn effective_candidates(losses: &[Vec<f64>], winner: usize) -> f64 {
    let psi = |x: f64| x - (2.0 - (-x).exp()).ln();
    let least_rate = 5.0 / (losses[0].len() as f64).sqrt();
    let rates: Vec<f64> = (0..50).map(|t| 0.69 * 0.7_f64.powi(t)).filter(|&l| l >= least_rate).collect();
    let evidence = |column: &Vec<f64>| {
        let sum =
            |of: fn(f64) -> f64| column.iter().zip(&losses[winner]).map(|(x, w)| of(x - w)).sum::<f64>();
        let (s, p, v) = (sum(|d| d), sum(|d| d.max(0.0)), sum(|d| d.min(0.0).powi(2)));
        let tau = sum(|d| d.max(0.0).powi(2)) / p;
        let term = |&l: &f64| {
            let behind = if p > 0.0 { p / tau * psi(l * tau) } else { 0.0 };
            (l * s - behind - psi(-l) * v - l.exp_m1() * (losses.len() as f64).ln()).exp()
        };
        rates.iter().map(term).sum::<f64>() / rates.len() as f64
    };
    let mut evidence: Vec<f64> = losses.iter().map(evidence).collect();
    evidence.sort_by(f64::total_cmp);
    let dismissed = |i: usize| evidence[i..].iter().map(|a| a.recip()).sum::<f64>();
    0.05 / (1..=losses.len()).map(|i| (0.049 - (49.0 * dismissed(i)).sqrt()) / i as f64).fold(0.0, f64::max)
}

#[test]
fn the_effective_number_of_candidates_follows_its_formula() -> Outcome {
    let kinds: [fn(f64, f64) -> f64; 2] =
        [|j, u| u * (0.5 + 0.02 * j), |j, u| f64::from(u < 0.2 + 0.025 * j)];
    for (loss, rows) in kinds.into_iter().flat_map(|loss| [(loss, 1_500), (loss, 3_000)]) {
        let mut stream = Stream::new(3, 0);
        let values: Vec<f64> =
            (0..12 * rows).map(|cell| loss(f64::from(cell % 12), stream.uniform())).collect();
        let table = Table::from_rows(12, &values, Range::UNIT)?;
        let losses = members(&table);
        let scores = table.clone().map(Range::UNIT, |loss| 1.0 - loss)?;
        for (table, direction) in [(table, Direction::Losses), (scores, Direction::Scores)] {
            let found = certify(&table, &Request::new(direction, delta()))?;
            let direct = effective_candidates(&losses, found.winner);
            assert!((2.0..11.0).contains(&direct), "{direct}");
            assert_relative_eq!(found.effective_candidates, direct, max_relative = 1e-8);
        }
    }
    Ok(())
}

#[test]
fn one_row_gives_limits_in_closed_form() -> Outcome {
    // From one value y, the bound at level a is top − a (top − y). Here α is 0.98 δ/2, and the width 3.
    let table = Table::from_rows(2, &[3.0, 4.0], Range::new(2.0, 5.0)?)?;
    for delta in [0.05, 1e-30] {
        let mut request = Request::new(Direction::Losses, Delta::new(delta)?);
        (request.baseline, request.intervals) = (Some(1), true);
        let (found, alpha) = (certify(&table, &request)?, 0.49 * delta);
        let interval = found.intervals.ok_or("no intervals")?[1];
        for (guarantee, side, value) in [
            (found.bound, Side::Upper, 5.0 - 2.0 * alpha),
            (found.regret, Side::Upper, 3.0 - 4.0 * alpha),
            (found.lead.ok_or("no lead")?, Side::Lower, 4.0 * alpha - 3.0),
            (found.best_possible, Side::Lower, 2.0 + delta),
            (interval.lower, Side::Lower, 2.0 + 2.0 * delta / 4.0),
            (interval.upper, Side::Upper, 5.0 - delta / 4.0),
        ] {
            assert_eq!((guarantee.side(), guarantee.delta()), (side, delta));
            assert_eq!(guarantee.is_vacuous(), delta < 1e-20, "{guarantee:?}");
            assert_relative_eq!(guarantee.value(), value, max_relative = 1e-9);
        }
    }
    let ahead = forecast(&table, &Request::new(Direction::Losses, delta()), count(1))?;
    assert_relative_eq!(ahead.margin.value, 2.0 - 2.0 * 0.024_5, max_relative = 1e-9);
    assert_relative_eq!(ahead.regret.value, 3.0 - 4.0 * 0.024_5, max_relative = 1e-9);
    assert!(SearchSpace::new(2.0).is_ok() && SearchSpace::new(1.0).is_err());
    Ok(())
}

#[test]
fn a_forecast_interpolates_from_the_first_copy_on() -> Outcome {
    // With no loss on n rows the margin is 1 − δ^(1/n).
    let (table, request) =
        (Table::from_rows(1, &[0.0; 100], Range::UNIT)?, Request::new(Direction::Losses, delta()));
    for (n, needed) in [(50.0, 100.0), (140.5, 141.0)] {
        let target = Target::Margin(1.0 - 0.05_f64.powf(1.0 / n));
        assert_eq!(rows_needed(&table, &request, target)?.value, needed);
    }
    assert_eq!(forecast(&table, &request, count(7))?.rows, 700);
    assert!(rows_needed(&table, &request, Target::Margin(1e-10)).is_err());
    Ok(())
}
