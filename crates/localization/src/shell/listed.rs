//! Shells of the star hull of a finite class, each in O(draws · log bands).

use fearless_simd::{Level, dispatch};
use rademacher_concentration::round;

use super::bands::{Band, Bands};
use super::{Local, larger, scaling};

/// Draws are handled this many at a time, so that a query allocates nothing.
const STRETCH: usize = 256;

pub(super) struct Listed {
    bands: Bands,
    draws: usize,
    /// The inner nodes of a tree of maxima over the bands. Node `i` has the children `2i` and
    /// `2i + 1`, and the bands are the nodes from `bands.each.len()` on.
    inner: Vec<f64>,
    /// For each band with a positive mean, the largest ratio of a sum to a mean from there on.
    ratios: Vec<f64>,
    /// The same for the ratio of a mean square to the square of a mean.
    square_ratios: Vec<f64>,
}

impl Listed {
    pub(super) fn new(bands: Bands, draws: usize) -> Self {
        let count = bands.each.len();
        let (mut inner, mut ratios) = (vec![0.0; count * draws], vec![0.0; (count + 1) * draws]);
        for node in (1..count).rev() {
            let (before, after) = inner.split_at_mut((node + 1) * draws);
            let child = |child: usize| match child.checked_sub(count) {
                Some(band) => &bands.maxima[band * draws..],
                None => &after[(child - node - 1) * draws..],
            };
            let children = child(2 * node).iter().zip(child(2 * node + 1));
            before[node * draws..].iter_mut().zip(children).for_each(|(out, (&a, &b))| *out = larger(a, b));
        }
        let mut square_ratios = vec![0.0; count + 1];
        for (index, band) in bands.each.iter().enumerate().rev().take_while(|(_, band)| band.least > 0.0) {
            let (own, later) = ratios[index * draws..].split_at_mut(draws);
            let inverse = band.least.recip();
            square_ratios[index] = larger(square_ratios[index + 1], band.square * inverse * inverse);
            for ((own, &later), sum) in own.iter_mut().zip(&*later).zip(&bands.maxima[index * draws..]) {
                *own = larger(later, (sum + bands.error) * inverse);
            }
        }
        Self { bands, draws, inner, ratios, square_ratios }
    }

    fn node(&self, node: usize) -> &[f64] {
        match node.checked_sub(self.bands.each.len()) {
            Some(band) => &self.bands.maxima[band * self.draws..][..self.draws],
            None => &self.inner[node * self.draws..][..self.draws],
        }
    }

    pub(super) fn upper(&self, low: f64, high: f64) -> Local {
        let (each, error) = (&self.bands.each, self.bands.error);
        // The bands from `first` to `end` enter unscaled, and the later ones scaled down to `high`.
        let first = each.partition_point(|band| band.most < low);
        let end = each.partition_point(|band| band.least <= high);
        let mut rows = vec![(&self.ratios[end * self.draws..][..self.draws], high, 0.0)];
        let (mut left, mut right) = (first + each.len(), end + each.len());
        while left < right {
            for (is_taken, node) in [(left % 2 == 1, left), (right % 2 == 1, right - 1)] {
                rows.extend(is_taken.then(|| (self.node(node), 1.0, error)));
            }
            (left, right) = (left.div_ceil(2), right / 2);
        }
        if low < 0.0 {
            let raised = |index: usize| (self.node(each.len() + index), low / each[index].most, error);
            rows.extend((0..first).map(raised));
        }
        let unscaled = each[first..end].iter().map(|band| band.square);
        let raised = each[..if low < 0.0 { first } else { 0 }]
            .iter()
            .map(|band| (low / band.most).powi(2) * band.square);
        let square = unscaled.chain(raised).fold(round::up(high * (high * self.square_ratios[end])), larger);
        Local { average: dispatch!(Level::new(), _ => total_of_maxima(&rows)) / self.draws as f64, square }
    }

    /// Counts a band only as far as every member of it fits the shell.
    pub(super) fn lower(&self, low: f64, high: f64) -> f64 {
        let each = &self.bands.each;
        let row = |(index, band): (usize, &Band)| {
            let scale = scaling(band.least, low, high).min(scaling(band.most, low, high));
            (self.node(each.len() + index), scale, -scale * self.bands.error)
        };
        total_of_maxima(&each.iter().enumerate().map(row).collect::<Vec<_>>()) / self.draws as f64
    }
}

/// The sum over the draws of the largest of 0 and each `scale · row + shift`.
#[inline(always)]
fn total_of_maxima(rows: &[(&[f64], f64, f64)]) -> f64 {
    let mut totals = [0.0; 16];
    for first in (0..rows[0].0.len()).step_by(STRETCH) {
        let mut best = [0.0; STRETCH];
        for &(row, scale, shift) in rows {
            for (best, value) in best.iter_mut().zip(&row[first..]) {
                *best = larger(*best, scale * value + shift);
            }
        }
        for best in best.as_chunks::<16>().0 {
            totals.iter_mut().zip(best).for_each(|(total, best)| *total += best);
        }
    }
    totals.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_of_the_sums_widens_every_shell() {
        let one_member = |mean: f64| {
            let each = vec![Band { least: mean, most: mean, square: 1.0 }];
            Listed::new(Bands { each, maxima: vec![0.75], error: 0.25 }, 1)
        };
        // The member is inside the shell, above it, and below it.
        for (mean, high, scale) in [(0.25, 0.5, 1.0), (1.0, 0.5, 0.5), (-1.0, 0.5, 0.5)] {
            let (shells, low) = (one_member(mean), -high);
            assert!(shells.upper(low, high).average >= scale, "{mean}");
            assert_eq!(shells.lower(low, high), scale * 0.5, "{mean}");
        }
    }
}
