//! Distances without rounding the values: between bits, and between floats.

use fearless_simd::{Level, dispatch};
use rademacher_classes::Bracket;
use rademacher_concentration::round::{down, up};

use super::Norm;
use super::traversal::Metric;
use crate::listed::Listed;

impl Norm {
    /// The distance whose sum of absolute values, sum of squares or largest value is `key`.
    pub(super) fn of_key(self, key: f64, rows: usize) -> f64 {
        match self {
            Self::L1 => key / rows as f64,
            Self::L2 => (key / rows as f64).sqrt(),
            Self::Infinity => key,
        }
    }
}

/// Writes `key` of each pair, in the order of [`Metric::keys`].
#[inline(always)]
pub(super) fn each_pair(
    members: &[usize],
    centres: &[usize],
    out: &mut [f64],
    key: impl Fn(usize, usize) -> f64,
) {
    for (&member, out) in members.iter().zip(out.chunks_exact_mut(centres.len())) {
        for (&centre, out) in centres.iter().zip(out) {
            *out = key(member, centre);
        }
    }
}

/// Members with values 0 and 1.
pub(super) struct Bits<'a> {
    pub(super) rows: usize,
    pub(super) columns: Vec<&'a [u64]>,
    pub(super) norm: Norm,
}

impl Metric for Bits<'_> {
    fn keys(&self, members: &[usize], centres: &[usize], out: &mut [f64]) {
        if self.norm == Norm::Infinity {
            return each_pair(members, centres, out, |a, b| f64::from(self.columns[a] != self.columns[b]));
        }
        dispatch!(Level::new(), _ => each_pair(members, centres, out, #[inline(always)] |a, b| {
            let ((left, left_rest), (right, right_rest)) = (self.columns[a].as_chunks::<8>(), self.columns[b].as_chunks::<8>());
            let mut counts = [0_u64; 8];
            for (left, right) in left.iter().zip(right) {
                counts = std::array::from_fn(|lane| counts[lane].wrapping_add((left[lane] ^ right[lane]).count_ones().into()));
            }
            let rest = left_rest.iter().zip(right_rest).map(|(left, right)| u64::from((left ^ right).count_ones()));
            counts.into_iter().chain(rest).fold(0, u64::wrapping_add) as f64
        }));
    }

    fn distance(&self, key: f64) -> Bracket {
        let distance = self.norm.of_key(key, self.rows);
        if distance == 1.0 {
            Bracket::exact(1.0)
        } else {
            Bracket { lower: down(distance), upper: up(distance) }
        }
    }
}

/// Members as floats, for small classes.
pub(super) struct Reals {
    columns: Vec<Vec<f64>>,
    norm: Norm,
}

impl Reals {
    pub(super) fn new(listed: &Listed, norm: Norm) -> Self {
        let columns =
            listed.columns.iter().map(|column| (0..listed.rows).map(|row| column.get(row)).collect());
        Self { columns: columns.collect(), norm }
    }
}

impl Metric for Reals {
    /// The keys are the distances themselves.
    fn keys(&self, members: &[usize], centres: &[usize], out: &mut [f64]) {
        each_pair(members, centres, out, |a, b| {
            let gaps = self.columns[a].iter().zip(&self.columns[b]).map(|(left, right)| (left - right).abs());
            // Measured against the largest gap, squares neither overflow nor vanish.
            let largest = gaps.clone().fold(0.0, |largest, gap| if gap > largest { gap } else { largest });
            let key = match self.norm {
                _ if largest == 0.0 => 0.0,
                Norm::L1 => gaps.map(|gap| gap / largest).sum(),
                Norm::L2 => gaps.map(|gap| (gap / largest).powi(2)).sum(),
                Norm::Infinity => 1.0,
            };
            largest * self.norm.of_key(key, self.columns[a].len())
        });
    }

    fn distance(&self, key: f64) -> Bracket {
        Bracket::around(key, key * (self.columns[0].len() + 8) as f64 * f64::EPSILON)
    }
}
