//! The certificate against reference values, its definition, and known laws.

use rademacher_classes::{Range, Sample, Stream, Table};
use rademacher_concentration::bounded_mean::{self, Summary};
use rademacher_concentration::{Delta, Side};
use rademacher_localization::certificate::{Certificate, Direction, Request, SearchSpace, certify, forecast};
use rayon::prelude::*;
use serde_json::Value;

fn reference() -> Value {
    serde_json::from_str(include_str!("../reference/certificates.json")).unwrap()
}

fn numbers(list: &Value) -> Vec<f64> {
    list.as_array().unwrap().iter().map(|number| number.as_f64().unwrap()).collect()
}

fn request(delta: f64) -> Request {
    Request::new(Direction::Losses, Delta::new(delta).unwrap())
}

/// An upper bound is never below the reference beyond 1e-9, nor above by 0.1% of the margin.
#[track_caller]
fn assert_safe_and_tight(upper: f64, expected: f64, observed: f64) {
    let excess = upper - expected;
    assert!(
        excess >= -1e-9 && excess <= 1e-3 * (expected - observed).abs() + 1e-14,
        "{upper} against {expected}"
    );
}

#[test]
fn one_mean_matches_the_reference() {
    for case in reference()["one_mean"].as_array().unwrap() {
        let counts: Vec<(f64, u64)> = numbers(&case["values"])
            .into_iter()
            .zip(numbers(&case["counts"]))
            .map(|(value, count)| (value, count as u64))
            .collect();
        let total: f64 = counts.iter().map(|&(_, count)| count as f64).sum();
        let mean = counts.iter().map(|&(value, count)| value * count as f64).sum::<f64>() / total;
        let range = Range::new(-1.0, case["top"].as_f64().unwrap()).unwrap();
        let summary =
            Summary::from_counts(&counts, range, Delta::new(case["alpha"].as_f64().unwrap()).unwrap());
        assert_safe_and_tight(summary.unwrap().upper().value(), case["upper"].as_f64().unwrap(), mean);
    }
}

#[test]
fn small_tables_match_the_reference() {
    for case in reference()["small_tables"].as_array().unwrap() {
        let rows = case["rows"].as_array().unwrap().iter().zip(numbers(&case["repeats"]));
        let values: Vec<f64> =
            rows.flat_map(|(row, repeats)| numbers(row).repeat(repeats as usize)).collect();
        let expected = |path: &str| case["expected"].pointer(path).unwrap().as_f64().unwrap();
        let table = Table::from_rows(expected("/candidates") as usize, &values, Range::UNIT).unwrap();
        let found = certify(&table, &request(1.0 - expected("/confidence"))).unwrap();
        let observed = expected("/winner/observed");
        assert_eq!(case["expected"]["winner"]["name"], found.winner.to_string());
        assert!((found.observed[found.winner] - observed).abs() < 1e-15);
        assert!((found.effective_candidates / expected("/effective_candidates") - 1.0).abs() < 1e-7);
        assert_safe_and_tight(found.bound.value(), expected("/winner/bound"), observed);
        assert_safe_and_tight(found.regret.value(), expected("/winner/regret"), 0.0);
        assert_safe_and_tight(-found.best_possible.value(), -expected("/best_possible"), -observed);
        let names: Vec<String> = found.contenders.iter().map(usize::to_string).collect();
        assert_eq!(case["expected"]["contenders"], serde_json::json!(names));
    }
}

fn simulate(rows: usize, columns: usize, stream: &mut Stream, cell: impl Fn(usize, f64) -> f64) -> Table {
    let values: Vec<f64> = (0..rows * columns).map(|index| cell(index % columns, stream.uniform())).collect();
    Table::from_rows(columns, &values, Range::UNIT).unwrap()
}

/// The failure rates at δ = 0.2 of the bound, the regret, the contenders and the best possible.
fn failure_rates(runs: u64, rows: usize, means: &[f64], cell: impl Fn(usize, f64) -> f64 + Sync) -> [f64; 4] {
    let least = means.iter().copied().fold(1.0, f64::min);
    let best = means.iter().position(|&mean| mean == least).unwrap();
    let run = |run| {
        let found =
            certify(&simulate(rows, means.len(), &mut Stream::new(11, run), &cell), &request(0.2)).unwrap();
        let truth = means[found.winner];
        [
            found.bound.covers(truth),
            found.regret.covers(truth - least),
            found.contenders.contains(&best),
            found.best_possible.covers(least),
        ]
    };
    let outcomes: Vec<[bool; 4]> = (0..runs).into_par_iter().map(run).collect();
    let rates = std::array::from_fn(|statement| {
        outcomes.iter().filter(|held| !held[statement]).count() as f64 / runs as f64
    });
    assert!(rates.iter().all(|&rate| rate <= 0.2), "{rates:?}");
    rates
}

fn bernoulli(means: &[f64]) -> impl Fn(usize, f64) -> f64 + Sync {
    |column, u| f64::from(u < means[column])
}

#[test]
fn the_bound_fails_nearly_as_often_as_it_may() {
    let tied = [0.3; 50];
    assert!(failure_rates(1_500, 400, &tied, bernoulli(&tied))[0] > 0.12);
    let mut lone = [0.9; 50];
    lone[0] = 0.2;
    assert!(failure_rates(1_500, 400, &lone, bernoulli(&lone))[0] > 0.12);
}

#[test]
fn coverage_holds_where_the_bootstrap_fails() {
    let rare = [0.01; 50];
    failure_rates(300, 200, &rare, bernoulli(&rare));
    failure_rates(300, 60, &[1.0 / 11.0; 20], |_, u| u.powi(10));
    let mut spiky = [0.09 * 0.98 + 0.02; 30];
    spiky[0] = 0.1;
    failure_rates(300, 150, &spiky, |column, u| {
        if column == 0 {
            0.1
        } else if u < 0.02 {
            1.0
        } else {
            0.09
        }
    });
}

/// Close candidates of every kind: 0/1, real, skewed, constant and nearly always 0.
fn mixed(rows: usize, seed: u64) -> Table {
    simulate(rows, 25, &mut Stream::new(seed, 0), |column, u| match column % 5 {
        0 => f64::from(u < 0.1 + column as f64 / 500.0),
        1 => u * (0.2 + column as f64 / 500.0),
        2 => u.powi(9),
        3 => 0.1 + column as f64 / 2_000.0,
        _ => {
            if u < 0.2 {
                5.0 * u
            } else {
                0.0
            }
        }
    })
}

fn full(table: &Table, mut request: Request) -> Certificate {
    (request.baseline, request.intervals, request.gaps) = (Some(7), true, true);
    certify(table, &request).unwrap()
}

/// Checks every statement against its definition, computed for every column with no screening.
fn assert_follows_definition(table: &Table, found: &Certificate, [winner, pair, best, each]: [f64; 4]) {
    let column =
        |index: usize| (0..table.rows()).map(|row| table.columns()[index].get(row)).collect::<Vec<_>>();
    let upper = |values: &[f64], level| {
        bounded_mean::upper(values, Range::SIGNED_UNIT, Delta::new(level).unwrap()).unwrap().value()
    };
    let lower = |values: &[f64], level| {
        bounded_mean::lower(values, Range::UNIT, Delta::new(level).unwrap()).unwrap().value()
    };
    let gap = |index, level| {
        let gaps: Vec<f64> =
            column(found.winner).iter().zip(column(index)).map(|(winning, loss)| winning - loss).collect();
        if index == found.winner { 0.0 } else { upper(&gaps, level) }
    };
    let close = |left: f64, right: f64| assert!((left - right).abs() < 1e-7, "{left} against {right}");
    let gaps: Vec<f64> = (0..25).map(|index| gap(index, pair)).collect();
    close(found.bound.value(), upper(&column(found.winner), winner));
    close(found.regret.value(), gaps.iter().copied().fold(0.0, f64::max));
    assert_eq!(found.contenders, (0..25).filter(|&index| gaps[index] >= 0.0).collect::<Vec<_>>());
    close(found.lead.unwrap().value(), -gap(7, winner));
    close(found.best_possible.value(), (0..25).map(|index| lower(&column(index), best)).fold(1.0, f64::min));
    for (index, interval) in found.intervals.as_ref().unwrap().iter().enumerate() {
        close(interval.lower.value(), lower(&column(index), each));
        close(interval.upper.value(), upper(&column(index), each));
    }
    found
        .contenders
        .iter()
        .zip(found.gaps.as_ref().unwrap())
        .for_each(|(&index, &gap)| close(gap, gaps[index]));
}

#[test]
fn screening_changes_no_statement() {
    for (seed, rows) in [1, 3, 40, 200, 1_000, 6_000].into_iter().enumerate() {
        let table = mixed(rows, seed as u64);
        let found = full(&table, request(0.05));
        let level = 0.05 / found.effective_candidates;
        assert_follows_definition(&table, &found, [level, level, 0.05, 0.001]);
    }
}

#[test]
fn a_search_space_pays_for_every_member_and_pair() {
    let (table, mut request) = (mixed(2_000, 9), request(0.05));
    request.search_space = Some(SearchSpace::new(100.0).unwrap());
    assert_follows_definition(&table, &full(&table, request), [5e-4, 0.05 / 4_950.0, 5e-4, 2.5e-4]);
    request.search_space = Some(SearchSpace::new(24.0).unwrap());
    assert!(certify(&table, &request).is_err());
}

#[test]
fn neither_row_order_nor_threads_change_a_bit() {
    let table = mixed(3_000, 5);
    let mut order: Vec<usize> = (0..3_000).collect();
    Stream::new(1, 1).shuffle(&mut order);
    let shuffled = table.select(&order).unwrap();
    for threads in [1, 5] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        assert_eq!(pool.install(|| full(&shuffled, request(0.05))), full(&table, request(0.05)));
    }
}

#[test]
fn scores_in_other_units_give_the_same_certificate() {
    let table = mixed(500, 6);
    let values: Vec<f64> =
        (0..500 * 25).map(|cell| 10.0 - 9.0 * table.columns()[cell % 25].get(cell / 25)).collect();
    let graded = Table::from_rows(25, &values, Range::new(1.0, 10.0).unwrap()).unwrap();
    let (losses, scores) = (
        full(&table, request(0.05)),
        full(&graded, Request::new(Direction::Scores, Delta::new(0.05).unwrap())),
    );
    assert_eq!((scores.bound.side(), scores.best_possible.side()), (Side::Lower, Side::Upper));
    assert_eq!(scores.contenders, losses.contenders);
    let (interval, mirrored) = (losses.intervals.unwrap()[3], scores.intervals.unwrap()[3]);
    for (score, loss) in [
        (scores.bound, losses.bound),
        (scores.best_possible, losses.best_possible),
        (mirrored.lower, interval.upper),
    ] {
        assert!((score.value() - (10.0 - 9.0 * loss.value())).abs() < 1e-7);
    }
    assert!((scores.regret.value() - 9.0 * losses.regret.value()).abs() < 1e-7);
    assert!((scores.lead.unwrap().value() - 9.0 * losses.lead.unwrap().value()).abs() < 1e-7);
}

#[test]
fn sums_equal_in_decimal_are_a_tie() {
    let table = Table::from_rows(3, &[0.1, 0.3, 0.15, 0.2, 0.0, 0.15], Range::UNIT).unwrap();
    let found = certify(&table, &request(0.05)).unwrap();
    assert_eq!((found.winner, found.ties), (0, vec![1, 2]));
}

#[test]
fn a_forecast_is_the_certificate_of_the_repeated_table() {
    let table = mixed(300, 8);
    let repeated =
        certify(&table.select(&(0..300).collect::<Vec<_>>().repeat(20)).unwrap(), &request(0.05)).unwrap();
    let expected = forecast(&table, &request(0.05), 20.try_into().unwrap()).unwrap();
    assert!(
        (expected.margin.value - (repeated.bound.value() - repeated.observed[repeated.winner])).abs() < 1e-8
    );
    assert!((expected.regret.value - repeated.regret.value()).abs() < 1e-8);
    assert_eq!(expected.contenders, repeated.contenders.len());
}
