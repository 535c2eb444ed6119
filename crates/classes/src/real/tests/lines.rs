use std::assert_matches;

use super::*;
use crate::real::{Monotone, Smooth, Variation, hoelder_fat_dimension, variation_fat_dimension};
use crate::{Class, Error, Range, Result};

const DOMAIN: Range = Range::SIGNED_UNIT;

/// Runs `check` on many small samples, with a range that is not the unit interval.
fn for_samples(most_rows: usize, mut check: impl FnMut(&mut Stream, &Points, &[f64], Range) -> Result<()>) {
    for case in 0..300 {
        let mut stream = Stream::new(11, case);
        let rows = 1 + stream.below(most_rows);
        let (points, weights) = (cube(&mut stream, rows, 1, case % 3 == 0), weights(&mut stream, rows));
        check(&mut stream, &points, &weights, Range::new(-0.5, 1.5).unwrap()).unwrap();
    }
}

fn variables(problem: &mut Problem, weights: &[f64], range: Range) -> Vec<Variable> {
    weights.iter().map(|&weight| problem.add_var(weight, (range.low(), range.high()))).collect()
}

/// The supremum under `f(s) − f(t) ≤ limit(s, t)` for all pairs, which `witness` must satisfy.
fn pairwise(
    x: &[f64],
    weights: &[f64],
    range: Range,
    witness: &[f64],
    limit: impl Fn(f64, f64) -> f64,
) -> f64 {
    maximum(|problem| {
        let f = variables(problem, weights, range);
        for (i, j) in (0..x.len()).flat_map(|i| (0..i).flat_map(move |j| [(i, j), (j, i)])) {
            assert!(witness[i] - witness[j] <= limit(x[i], x[j]) + 1e-12);
            problem.add_constraint([(f[i], 1.0), (f[j], -1.0)], ComparisonOp::Le, limit(x[i], x[j]));
        }
    })
}

fn sorted_rows(x: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..x.len()).collect();
    order.sort_by(|&a, &b| x[a].total_cmp(&x[b]));
    order
}

/// The alpha-variation over every subsequence, or infinity if tied points differ.
fn variation_of(x: &[f64], values: &[f64], alpha: f64) -> f64 {
    let order = sorted_rows(x);
    if order.array_windows().any(|&[a, b]| x[a] == x[b] && values[a] != values[b]) {
        return f64::INFINITY;
    }
    let mut best: Vec<f64> = Vec::new();
    for &row in &order {
        let from =
            |(best, &earlier): (&f64, &usize)| best + (values[row] - values[earlier]).abs().powf(alpha);
        best.push(best.iter().zip(&order).map(from).fold(0.0, f64::max));
    }
    best[x.len() - 1]
}

#[test]
fn the_monotone_supremum_is_that_of_a_linear_programme() {
    for_samples(10, |_, points, weights, range| {
        let (bracket, witness) = attained(&*Monotone::new(range).project(points)?, weights);
        let limit = |s, t| if s <= t { 0.0 } else { 9.0 };
        assert_near(bracket.upper, pairwise(points.as_slice(), weights, range, &witness, limit), 1e-9);
        assert_eq!(bracket.lower, bracket.upper);
        Ok(())
    });
}

#[test]
fn lipschitz_suprema_are_exact_and_hoelder_brackets_hold() {
    for_samples(14, |stream, points, weights, range| {
        for exponent in [1.0, 0.05 + 0.95 * stream.uniform()] {
            let constant = (1.5 * stream.normal()).exp();
            let class = Smooth::hoelder(constant, exponent, DOMAIN, range)?;
            let (bracket, witness) = attained(&*class.project(points)?, weights);
            let limit = |s: f64, t: f64| constant * (s - t).abs().powf(exponent);
            let truth = pairwise(points.as_slice(), weights, range, &witness, limit);
            assert!(bracket.lower - 1e-9 <= truth && truth <= bracket.upper + 1e-9, "{bracket:?} {truth}");
            assert!(exponent < 1.0 || bracket.lower == bracket.upper);
        }
        Ok(())
    });
}

#[test]
fn the_total_variation_supremum_is_that_of_a_linear_programme() {
    for_samples(30, |stream, points, weights, range| {
        let x = points.as_slice();
        for budget in [stream.below(9) as f64, 20.0 * stream.uniform().powi(2)] {
            let (bracket, witness) = attained(&*Variation::total(budget, range)?.project(points)?, weights);
            let truth = maximum(|problem| {
                let f = variables(problem, weights, range);
                let mut steps = vec![(problem.add_var(0.0, (0.0, 0.0)), 1.0)];
                for &[a, b] in sorted_rows(x).array_windows() {
                    let step = [(f[a], 1.0), (f[b], -1.0)];
                    if x[a] == x[b] {
                        problem.add_constraint(step, ComparisonOp::Eq, 0.0);
                    }
                    steps.push((absolute(problem, 0.0, &step, 0.0), 1.0));
                }
                problem.add_constraint(steps, ComparisonOp::Le, budget);
            });
            assert_near(bracket.upper, truth, 1e-9);
            assert_eq!(bracket.lower, bracket.upper);
            assert!(variation_of(x, &witness, 1.0) <= budget + 1e-9);
        }
        Ok(())
    });
}

#[test]
fn the_alpha_variation_witness_is_a_member() {
    for_samples(40, |stream, points, weights, range| {
        let (budget, alpha) = (30.0 * stream.uniform().powi(3), 1.0 + 2.0 * stream.uniform());
        let (_, witness) = attained(&*Variation::alpha(budget, alpha, range)?.project(points)?, weights);
        assert!(variation_of(points.as_slice(), &witness, alpha) <= budget + 1e-9);
        Ok(())
    });
}

/// Every function on a grid is a member of the class with its own variation.
#[test]
fn no_function_on_a_grid_beats_the_alpha_variation_bracket() -> Result<()> {
    let mut stream = Stream::new(12, 0);
    let points = Points::line(vec![0.0, 1.0, 2.0, 3.0, 4.0, 5.0])?;
    for alpha in [1.2, 2.0, 3.0] {
        for code in 0..4_096 {
            let values = [0, 2, 4, 6, 8, 10].map(|shift| f64::from(code >> shift & 3) / 3.0);
            let class =
                Variation::alpha(variation_of(points.as_slice(), &values, alpha), alpha, Range::UNIT)?;
            let mean = values.iter().sum::<f64>() / 6.0;
            let weights = values.map(|value| value - mean + 0.1 * stream.normal());
            assert!(
                inner(&weights, &values) <= class.project(&points)?.maximize(&weights, None).upper + 1e-12
            );
        }
    }
    Ok(())
}

#[test]
fn brackets_stay_narrow_on_a_large_sample() -> Result<()> {
    let points = cube(&mut Stream::new(13, 0), 10_000, 1, false);
    let ratio = |class: &dyn Class<Points>| -> Result<f64> {
        let mut out = [Bracket::default(); 16];
        class.project(&points)?.maximize_signs(&SignBlock::random(10_000, 0..16, 1), &mut out);
        Ok(out.iter().map(|b| b.upper).sum::<f64>() / out.iter().map(|b| b.lower).sum::<f64>())
    };
    for exponent in [0.25, 0.5, 0.75, 0.9] {
        assert!(ratio(&Smooth::hoelder(1.0, exponent, DOMAIN, DOMAIN)?)? < 1.09);
    }
    for (alpha, most) in [(1.25, 1.2), (1.5, 1.35), (2.0, 1.5), (3.0, 1.4)] {
        assert!(ratio(&Variation::alpha(1.0, alpha, DOMAIN)?)? < most);
    }
    Ok(())
}

/// Whether every pattern of ±scale on equally spaced points of the domain is a member.
fn shatters(class: &dyn Class<Points>, rows: usize, scale: f64) -> bool {
    let points =
        Points::line((0..rows).map(|row| 2.0 * row as f64 / (rows - 1) as f64 - 1.0).collect()).unwrap();
    let (projection, mut signs) = (class.project(&points).unwrap(), vec![0.0; rows]);
    (0..1 << rows).all(|pattern| {
        SignBlock::enumerated(rows, pattern..pattern + 1).unpack(0, &mut signs);
        projection.maximize(&signs, None).lower >= rows as f64 * scale - 1e-9
    })
}

#[test]
fn the_declared_dimensions_are_attained() -> Result<()> {
    let range = Range::new(-0.25, 0.25)?;
    let classes: [&dyn Class<Points>; 3] = [
        &Smooth::lipschitz(1.0, DOMAIN, range)?,
        &Variation::total(2.0, range)?,
        &Variation::alpha(1.0, 2.0, range)?,
    ];
    for class in classes {
        assert_eq!([0.25, 0.26, 0.0].map(|scale| class.fat_dimension(scale)), [Some(5), Some(0), None]);
        assert!(shatters(class, 5, 0.25) && !shatters(class, 6, 0.25));
    }
    assert_eq!(Monotone::new(Range::UNIT).fat_dimension(0.1), Some(5));
    assert_eq!(Smooth::hoelder(1.0, 0.5, Range::UNIT, DOMAIN)?.fat_dimension(0.05), Some(101));
    Ok(())
}

#[test]
fn constants_shatter_a_point_however_small_the_hoelder_constant() -> Result<()> {
    let (class, point) = (Smooth::lipschitz(1e-9, DOMAIN, DOMAIN)?, Points::line(vec![0.0])?);
    let projection = class.project(&point)?;
    assert_eq!([1.0, -1.0].map(|sign| projection.maximize(&[sign], None).lower), [1.0, 1.0]);
    assert_eq!(hoelder_fat_dimension(1e-9, 1.0, 1, 0.5)?, 1.0);
    Ok(())
}

#[test]
fn bad_classes_and_samples_on_a_line_are_refused() -> Result<()> {
    let refused = [
        Smooth::lipschitz(f64::NAN, DOMAIN, DOMAIN).err(),
        Smooth::hoelder(1.0, 1.5, DOMAIN, DOMAIN).err(),
        Variation::total(-1.0, DOMAIN).err(),
        Variation::alpha(1.0, 0.5, DOMAIN).err(),
        hoelder_fat_dimension(1.0, 1.0, 0, 0.1).err(),
        variation_fat_dimension(1.0, 1.0, 0.0).err(),
    ];
    assert!(refused.iter().all(|error| matches!(error, Some(Error::Parameter { .. }))));
    let (outside, plane) = (Points::line(vec![0.0, 2.0])?, Points::new(2, vec![0.0, 0.0])?);
    let class = Smooth::lipschitz(1.0, DOMAIN, DOMAIN)?;
    assert_matches!(class.project(&outside).err(), Some(Error::OutOfRange { row: 1, .. }));
    assert_matches!(class.project(&plane).err(), Some(Error::Length { .. }));
    Ok(())
}
