//! Small classes, and their measures by brute force.

use std::num::NonZeroU64;

use rademacher_classes::{Column, Range, Stream, Table};
use rademacher_complexity::cover::{Curve, Norm};
use rademacher_complexity::entropy::Entropy;
use rademacher_concentration::Delta;
pub(crate) use rademacher_concentration::vector::dot;

pub(crate) type Vectors = Vec<Vec<f64>>;

pub(crate) fn size(n: usize) -> NonZeroU64 {
    (n as u64).try_into().unwrap()
}

pub(crate) fn delta(value: f64) -> Delta {
    Delta::new(value).unwrap()
}

pub(crate) fn largest(values: impl IntoIterator<Item = f64>) -> f64 {
    values.into_iter().fold(f64::NEG_INFINITY, f64::max)
}

/// Vectors whose entries are `shape` of a uniform number.
pub(crate) fn vectors(seed: u64, members: usize, rows: usize, shape: impl Fn(f64) -> f64) -> Vectors {
    let mut stream = Stream::new(seed, 0);
    (0..members).map(|_| (0..rows).map(|_| shape(stream.uniform())).collect()).collect()
}

/// Sixty classes with values from −1 to 1, on up to 9 rows.
pub(crate) fn small_classes() -> impl Iterator<Item = Vectors> {
    let shapes: [fn(f64) -> f64; 4] =
        [|u| 2.0 * u - 1.0, f64::round, |u| u.powi(6), |u| (4.0 * u).floor() / 4.0 - 0.8];
    (0..60).map(move |seed| vectors(seed as u64, 1 + seed % 11, 1 + seed % 9, shapes[seed % 4]))
}

/// The indicators of the intervals on `rows` points, the empty one included.
pub(crate) fn intervals(rows: usize) -> Vectors {
    let spans = (0..rows)
        .flat_map(|start| (start + 1..=rows).map(move |end| start..end))
        .chain(std::iter::once(0..0));
    spans.map(|span| (0..rows).map(|row| f64::from(span.contains(&row))).collect()).collect()
}

/// All vectors of `rows` entries that are `low` or `high`.
pub(crate) fn cube(rows: usize, low: f64, high: f64) -> Vectors {
    (0..1 << rows)
        .map(|bits| (0..rows).map(|row| if bits >> row & 1 == 1 { high } else { low }).collect())
        .collect()
}

pub(crate) fn table(class: &Vectors, range: Range) -> Table {
    Table::new(class.iter().cloned().map(Column::new).collect(), range).unwrap()
}

pub(crate) fn signed(class: &Vectors) -> Table {
    table(class, Range::SIGNED_UNIT)
}

pub(crate) fn mapped(class: &Vectors, map: impl Fn(f64) -> f64) -> Vectors {
    class.iter().map(|f| f.iter().map(|&value| map(value)).collect()).collect()
}

pub(crate) fn norm(f: &[f64]) -> f64 {
    (dot(f, f) / f.len() as f64).sqrt()
}

pub(crate) fn distance(left: &[f64], right: &[f64], kind: Norm) -> f64 {
    let gaps: Vec<f64> = left.iter().zip(right).map(|(left, right)| (left - right).abs()).collect();
    match kind {
        Norm::L1 => gaps.iter().sum::<f64>() / gaps.len() as f64,
        Norm::L2 => norm(&gaps),
        Norm::Infinity => largest(gaps),
    }
}

/// sup `fold`((1/n) Σ εᵢ fᵢ) for every sign vector.
pub(crate) fn suprema(class: &Vectors, fold: fn(f64) -> f64) -> Vec<f64> {
    let supremum = |signs: &Vec<f64>| largest(class.iter().map(|f| fold(dot(f, signs) / f.len() as f64)));
    cube(class[0].len(), -1.0, 1.0).iter().map(supremum).collect()
}

pub(crate) fn rademacher(class: &Vectors) -> f64 {
    suprema(class, |sum| sum).iter().sum::<f64>() / f64::from(1 << class[0].len())
}

pub(crate) fn rademacher_abs(class: &Vectors) -> f64 {
    suprema(class, f64::abs).iter().sum::<f64>() / f64::from(1 << class[0].len())
}

/// Every sample of `n` points from a law on the coordinates: the class on it, and its probability.
pub(crate) fn samples(class: &Vectors, masses: &[f64], n: u32) -> Vec<(Vectors, f64)> {
    let sample = |code: usize| {
        let points: Vec<usize> = (0..n).map(|i| code / masses.len().pow(i) % masses.len()).collect();
        let seen = class.iter().map(|f| points.iter().map(|&point| f[point]).collect()).collect();
        (seen, points.iter().map(|&point| masses[point]).product())
    };
    (0..masses.len().pow(n)).map(sample).collect()
}

/// Checks an entropy bound against the packings of some members of its class.
pub(crate) fn assert_covers(entropy: &Entropy, class: &Vectors) {
    let curve = Curve::new(&table(class, Range::new(-9.0, 9.0).unwrap()), Norm::L2).unwrap();
    for scale in (0..40).map(|step| 0.8_f64.powi(step)) {
        let needed = curve.covering(scale).unwrap().lower;
        assert!((needed as f64).ln() <= entropy.at(scale), "{needed} balls of radius {scale}");
    }
}
