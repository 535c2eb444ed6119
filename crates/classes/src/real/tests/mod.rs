//! Tests against linear programmes, enumeration and direct formulas.

mod contract;
mod hulls;
mod kernels;
mod learners;
mod linear;
mod lines;

use microlp::{ComparisonOp, OptimizationDirection, Problem, Variable};
use nalgebra::DMatrix;

use crate::real::Gram;
use crate::{Bracket, Points, Projection, SignBlock, Stream};

/// Points in the cube from −1 to 1. On a coarse grid many of them repeat.
fn cube(stream: &mut Stream, rows: usize, features: usize, coarse: bool) -> Points {
    let value = |_| if coarse { stream.below(5) as f64 / 2.0 - 1.0 } else { 2.0 * stream.uniform() - 1.0 };
    Points::new(features, (0..rows * features).map(value).collect()).unwrap()
}

/// Normal weights, or small integers that tie and cancel.
fn weights(stream: &mut Stream, rows: usize) -> Vec<f64> {
    let whole = stream.below(2) == 0;
    (0..rows).map(|_| if whole { stream.below(5) as f64 - 2.0 } else { stream.normal() }).collect()
}

fn inner(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(a, b)| a * b).sum()
}

fn dense(gram: &Gram) -> DMatrix<f64> {
    DMatrix::from_fn(gram.rows(), gram.rows(), |row, column| gram.entry(row, column))
}

/// Where a convex function is least, by ternary search.
fn least_at(mut low: f64, mut high: f64, function: impl Fn(f64) -> f64) -> f64 {
    for _ in 0..70 {
        let third = (high - low) / 3.0;
        if function(low + third) < function(high - third) { high -= third } else { low += third }
    }
    low
}

#[track_caller]
fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() <= tolerance * (1.0 + expected.abs()), "{found} is not {expected}");
}

/// The supremum and its witness, which is checked to attain the lower end within the declared bounds.
#[track_caller]
fn attained(projection: &dyn Projection, weights: &[f64]) -> (Bracket, Vec<f64>) {
    let mut witness = vec![f64::NAN; weights.len()];
    let bracket = projection.maximize(weights, Some(&mut witness));
    assert_near(inner(weights, &witness), bracket.lower, 1e-9);
    assert!(witness.iter().all(|&value| projection.values().range().contains(value)));
    assert!((inner(&witness, &witness) / weights.len() as f64).sqrt() <= projection.largest_norm() + 1e-9);
    (bracket, witness)
}

/// Checks the batched kernel against single calls, on draws that do not fill their last strip.
fn assert_batch_agrees(projection: &dyn Projection) {
    let signs = SignBlock::random(projection.rows(), 0..19, 5);
    let (mut batch, mut weights) = (vec![Bracket::default(); 19], vec![0.0; projection.rows()]);
    projection.maximize_signs(&signs, &mut batch);
    for (draw, bracket) in batch.iter().enumerate() {
        signs.unpack(draw, &mut weights);
        assert_near(bracket.upper, projection.maximize(&weights, None).upper, 1e-10);
    }
}

/// A new variable that is at least `|Σ terms − target|`, with this coefficient in the objective.
fn absolute(problem: &mut Problem, cost: f64, terms: &[(Variable, f64)], target: f64) -> Variable {
    let size = problem.add_var(cost, (0.0, f64::INFINITY));
    for (sign, comparison) in [(-1.0, ComparisonOp::Le), (1.0, ComparisonOp::Ge)] {
        problem.add_constraint([terms, &[(size, sign)]].concat(), comparison, target);
    }
    size
}

fn maximum(build: impl FnOnce(&mut Problem)) -> f64 {
    let mut problem = Problem::new(OptimizationDirection::Maximize);
    build(&mut problem);
    problem.solve().unwrap().into_solution().unwrap().objective()
}
