//! Random inputs, and the patterns of each class straight from its definition.

use std::collections::BTreeSet;

use rademacher_classes::{Labelled, Points, Sample, Stream};
pub(crate) use rademacher_concentration::vector::dot;

/// Sets of rows, as bits.
pub(crate) type Patterns = BTreeSet<u32>;

/// Points on a grid with this many levels about 0, where both zeros occur.
pub(crate) fn grid(rows: usize, features: usize, levels: usize, stream: &mut Stream) -> Points {
    let value = |_| (stream.below(levels) as f64 - (levels / 2) as f64) * [1.0, -1.0][stream.below(2)];
    Points::new(features, (0..rows * features).map(value).collect()).unwrap()
}

pub(crate) fn normals(count: usize, stream: &mut Stream) -> Vec<f64> {
    (0..count).map(|_| stream.normal()).collect()
}

pub(crate) fn coin_labels(points: Points, stream: &mut Stream) -> Labelled {
    let labels = (0..points.rows()).map(|_| stream.below(2) as f64).collect();
    Labelled::new(points, labels).unwrap()
}

pub(crate) fn pattern(bits: impl IntoIterator<Item = bool>) -> u32 {
    bits.into_iter().enumerate().map(|(row, bit)| u32::from(bit) << row).sum()
}

pub(crate) fn vectors(patterns: &Patterns, rows: usize) -> Vec<Vec<f64>> {
    patterns.iter().map(|pattern| (0..rows).map(|row| f64::from(pattern >> row & 1)).collect()).collect()
}

pub(crate) fn supremum(members: &[Vec<f64>], weights: &[f64]) -> f64 {
    members.iter().map(|member| dot(member, weights)).fold(f64::NEG_INFINITY, f64::max)
}

fn above(values: impl Iterator<Item = f64> + Clone) -> Patterns {
    let cuts = values.clone().chain([f64::NEG_INFINITY]);
    cuts.map(|cut| pattern(values.clone().map(|value| value > cut))).collect()
}

fn pairs(left: &Patterns, right: &Patterns, join: impl Fn(u32, u32) -> u32 + Copy) -> Patterns {
    left.iter().flat_map(|&left| right.iter().map(move |&right| join(left, right))).collect()
}

fn spans(points: &Points, feature: usize) -> Patterns {
    let rays = above(points.feature(feature));
    pairs(&rays, &rays, |from, to| from & !to)
}

pub(crate) fn thresholds(points: &Points) -> Patterns {
    above(points.feature(0))
}

pub(crate) fn stumps(points: &Points) -> Patterns {
    let rays = (0..points.features()).flat_map(|feature| above(points.feature(feature)));
    rays.flat_map(|ray| [ray, ray ^ ((1 << points.rows()) - 1)]).collect()
}

pub(crate) fn unions(points: &Points, most: usize) -> Patterns {
    (0..most).fold([0].into(), |unions, _| pairs(&unions, &spans(points, 0), |union, span| union | span))
}

pub(crate) fn boxes(points: &Points) -> Patterns {
    pairs(&spans(points, 0), &spans(points, 1), |across, up| across & up)
}

/// For whole coordinates at most 4 apart, where these normals meet every cell of directions.
pub(crate) fn half_planes(points: &Points) -> Patterns {
    let normals = (-8..=8).flat_map(|a| (-8..=8).map(move |b| [f64::from(a), f64::from(b)]));
    normals.flat_map(|normal| above(points.iter().map(move |point| dot(point, &normal)))).collect()
}

pub(crate) fn trees(points: &Points) -> Patterns {
    let stumps = stumps(points);
    stumps
        .iter()
        .flat_map(|&root| pairs(&stumps, &stumps, move |low, high| root & low | !root & high))
        .collect()
}
