//! A Cholesky factor that gains and loses rows.

use fearless_simd::{Level, dispatch};

use super::simd::{INNER, LANES, Lanes, Wide, add_scaled_with, dot_with, tile};

/// The lower triangle `L` of a matrix `L L'`, row after row.
#[derive(Clone, Default)]
pub(super) struct Cholesky {
    rows: usize,
    entries: Vec<f64>,
}

/// Where a row starts.
fn start(row: usize) -> usize {
    row * (row + 1) / 2
}

impl Cholesky {
    #[inline(always)]
    fn row(&self, index: usize) -> &[f64] {
        &self.entries[start(index)..][..index + 1]
    }

    /// Replaces `vector` by `L⁻¹ vector`.
    pub(super) fn forward(&self, vector: &mut [f64]) {
        dispatch!(Level::new(), simd => for index in 0..self.rows {
            // The newest entries are still on their way to memory, where a wide load would wait.
            let (row, settled) = (self.row(index), index.saturating_sub(4) / 8 * 8);
            let mut value = vector[index] - dot_with(simd, row, &vector[..settled]);
            for (entry, known) in row[settled..index].iter().zip(&vector[settled..index]) {
                value -= entry * known;
            }
            vector[index] = value * row[index].recip();
        });
    }

    /// [`forward`](Self::forward) for a strip of vectors, whose first `done` entries are already replaced.
    pub(super) fn forward_strip(&self, strip: &mut [Lanes], done: usize) {
        dispatch!(Level::new(), simd => for first in (done..self.rows).step_by(4) {
            let four = std::array::from_fn(|row| self.row((first + row).min(self.rows - 1)));
            let sums = tile::<_, INNER, 4>(simd, four, &strip[..first]);
            for ((index, row), sum) in (first..self.rows).zip(four).zip(&sums) {
                let mut value = Wide::load(simd, &strip[index].0).plus(-1.0, Wide::load(simd, sum));
                for (entry, known) in row[first..index].iter().zip(&strip[first..index]) {
                    value = value.plus(-entry, Wide::load(simd, &known.0));
                }
                strip[index].0 = value.times(row[index].recip()).to_array();
            }
        });
    }

    /// Replaces `vector` by `L'⁻¹ vector`.
    pub(super) fn backward(&self, vector: &mut [f64]) {
        dispatch!(Level::new(), simd => for index in (0..self.rows).rev() {
            let row = self.row(index);
            let value = vector[index] * row[index].recip();
            vector[index] = value;
            add_scaled_with(simd, &mut vector[..index], -value, row);
        });
    }

    /// Replaces `vector` by `(L L')⁻¹ vector`.
    pub(super) fn solve(&self, vector: &mut [f64]) {
        self.forward(vector);
        self.backward(vector);
    }

    /// Adds a row and column to the matrix. `reduced` is the column after [`forward`](Self::forward),
    /// and `pivot > 0` is the new diagonal entry less the squared length of that.
    pub(super) fn push(&mut self, reduced: &[f64], pivot: f64) {
        self.entries.extend_from_slice(reduced);
        self.entries.push(pivot.sqrt());
        self.rows += 1;
    }

    /// Removes the rows and columns in `gone`, which rises. Plane rotations fold what those columns held
    /// into the others, on a strip of rows at a time.
    pub(super) fn remove(&mut self, gone: &[usize]) {
        let Some(&first) = gone.first() else { return };
        let kept: Vec<usize> = (first..self.rows).filter(|row| gone.binary_search(row).is_err()).collect();
        // The `[cos, sin]` of each kept column with each removed column to its left.
        let mut rotations: Vec<[f64; 2]> = Vec::new();
        for (done, rows) in (0..).step_by(LANES).zip(kept.chunks(LANES)) {
            // Past its diagonal a row reads on into the next ones, which changes nothing that is kept.
            let last = rows[rows.len() - 1];
            let lanes: [_; LANES] =
                std::array::from_fn(|lane| &self.entries[start(*rows.get(lane).unwrap_or(&last))..][..=last]);
            let gather = |&column: &usize| Lanes(std::array::from_fn(|lane| lanes[lane][column]));
            let mut spilled: Vec<Lanes> =
                gone.iter().take_while(|&&column| column < last).map(gather).collect();
            let mut strip: Vec<Lanes> = kept[..done + rows.len()].iter().map(gather).collect();
            let mut used = 0;
            dispatch!(Level::new(), simd => for (index, column) in strip.iter_mut().enumerate() {
                let spilled = &mut spilled[..kept[index] - first - index];
                if let Some(lane) = index.checked_sub(done) {
                    let (mut length, mut square) = (column.0[lane], column.0[lane] * column.0[lane]);
                    for other in &*spilled {
                        square += other.0[lane] * other.0[lane];
                        let before = std::mem::replace(&mut length, square.sqrt());
                        rotations.push([before / length, other.0[lane] / length]);
                    }
                }
                let mut left = Wide::load(simd, &column.0);
                for (other, &[cos, sin]) in spilled.iter_mut().zip(&rotations[used..]) {
                    let right = Wide::load(simd, &other.0);
                    other.0 = right.times(cos).plus(-sin, left).to_array();
                    left = right.times(sin).plus(cos, left);
                }
                (column.0, used) = (left.to_array(), used + spilled.len());
            });
            for (lane, &row) in rows.iter().enumerate() {
                let target = start(first + done + lane);
                self.entries.copy_within(start(row)..start(row) + first, target);
                let rest = &mut self.entries[target + first..][..=done + lane];
                rest.iter_mut().zip(&strip).for_each(|(entry, column)| *entry = column.0[lane % LANES]);
            }
        }
        self.rows -= gone.len();
        self.entries.truncate(start(self.rows));
    }
}

#[cfg(test)]
mod tests {
    use nalgebra::DMatrix;

    use super::*;
    use crate::Stream;

    #[test]
    fn removing_rows_leaves_the_factor_of_the_rest() {
        for case in 0..40 {
            let mut stream = Stream::new(61, case);
            let (rows, share) = (1 + stream.below(70), stream.uniform());
            let root = DMatrix::from_fn(rows, 2 * rows, |_, _| stream.normal());
            let (matrix, mut factor) = (&root * root.transpose(), Cholesky::default());
            for row in 0..rows {
                let mut reduced = matrix.column(row).as_slice()[..row].to_vec();
                factor.forward(&mut reduced);
                factor.push(&reduced, matrix[(row, row)] - reduced.iter().map(|x| x * x).sum::<f64>());
            }
            let gone: Vec<usize> = (0..rows).filter(|_| stream.uniform() < share * share).collect();
            factor.remove(&gone);
            let expected = matrix.remove_rows_at(&gone).remove_columns_at(&gone).cholesky().unwrap().unpack();
            assert_eq!(factor.rows, expected.nrows());
            for row in 0..factor.rows {
                assert!(factor.row(row).iter().zip(&expected.row(row)).all(|(a, b)| (a - b).abs() < 1e-12));
            }
        }
    }
}
