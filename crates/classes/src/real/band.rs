//! Reducing a symmetric matrix to a tridiagonal one with the same eigenvalues.
//!
//! It takes two stages of Householder reflections. The first leaves a band, and holds nearly all the
//! arithmetic, in products of small blocks. The second chases the band away in cache.
//!
//! It is written here because nalgebra's and faer's solvers take several times as long, and faer's
//! results depend on the number of threads.

use fearless_simd::{Level, dispatch, prelude::*};
use rayon::prelude::*;

use super::simd::{LANES, Lanes, Wide};
use crate::table::prefetch;

/// A square of the matrix, row by row.
pub(super) type Block = [Lanes; LANES];

const ZERO: Block = [Lanes([0.0; LANES]); LANES];

/// The diagonal and the entries beside it. Each of `panels` is a column of blocks from the diagonal
/// down, and no entry is much above 1. Rows of zeros at the end stay there.
///
/// Each reflection `I − v v'` is shown in turn to `reflected`, with the first row that it changes.
pub(super) fn tridiagonalize(
    mut panels: Vec<Vec<Block>>,
    mut reflected: impl FnMut(usize, &[f64]),
) -> Vec<[f64; 2]> {
    let mut band = Band::new(panels.len() * LANES);
    let mut owed = Update { v: vec![ZERO; panels.len()], w: vec![ZERO; panels.len()] };
    while !panels.is_empty() {
        let first = band.size - panels.len() * LANES;
        owed.pay(0, &mut panels[..1], |_, _, _| {});
        let mut panel = panels.remove(0);
        let v = triangulate(&mut panel[1..]);
        band.set(first, panel.as_flattened());
        for column in 0..LANES {
            reflected(first + LANES, &v.as_flattened().iter().map(|row| row.0[column]).collect::<Vec<_>>());
        }
        owed = owed.next(v, &mut panels);
    }
    let mut rows = vec![[0.0; 2]; band.size];
    dispatch!(Level::new(), simd => for (column, row) in rows.iter_mut().enumerate() {
        *row = band.sweep(simd, column, &mut reflected);
    });
    rows
}

/// Adds `left · right` to `out`, with `left` transposed if asked. `ROWS` rows are summed in registers.
#[inline(always)]
fn multiply<S: Simd, const TRANSPOSED: bool, const ROWS: usize>(
    simd: S,
    out: &mut Block,
    left: &Block,
    right: &Block,
) {
    // The block below is the next to be changed.
    let below = out.as_ptr().wrapping_add(LANES).cast::<[f64; 8]>();
    for (top, out) in (0..LANES).step_by(ROWS).zip(out.as_chunks_mut::<ROWS>().0) {
        let mut sums = [Wide::zero(simd); ROWS];
        for row in 0..ROWS {
            sums[row] = Wide::load(simd, &out[row].0);
        }
        for inner in 0..LANES {
            prefetch(below.wrapping_add(2 * top + inner * ROWS / 8));
            let lanes = Wide::load(simd, &right[inner].0);
            for row in 0..ROWS {
                let entry = if TRANSPOSED { left[inner].0[top + row] } else { left[top + row].0[inner] };
                sums[row] = sums[row].plus(entry, lanes);
            }
        }
        for row in 0..ROWS {
            out[row].0 = sums[row].to_array();
        }
    }
}

fn add_product<const TRANSPOSED: bool>(out: &mut Block, left: &Block, right: &Block) {
    #[inline(always)]
    fn fitted<S: Simd, const TRANSPOSED: bool>(simd: S, out: &mut Block, left: &Block, right: &Block) {
        if S::f64s::LEN == 8 {
            multiply::<S, TRANSPOSED, 8>(simd, out, left, right);
        } else {
            multiply::<S, TRANSPOSED, 2>(simd, out, left, right);
        }
    }
    dispatch!(Level::new(), simd => fitted::<_, TRANSPOSED>(simd, out, left, right));
}

/// `left' · right`, for two columns of blocks.
fn inner_products(left: &[Block], right: &[Block]) -> Block {
    let mut out = ZERO;
    left.iter().zip(right).for_each(|(left, right)| add_product::<true>(&mut out, left, right));
    out
}

fn scaled_transpose(factor: f64, block: &Block) -> Block {
    std::array::from_fn(|row| Lanes(std::array::from_fn(|column| factor * block[column].0[row])))
}

/// The reflection `I − v v'` that takes a vector `x` to `(image, 0, …, 0)` has
/// `v = scale · (x₀ − image, x₁, …)`. This returns `(image, scale)`.
#[inline(always)]
fn reflection(head: f64, squared_length: f64) -> (f64, f64) {
    let length = squared_length.sqrt();
    if length > 1e-100 {
        (-length.copysign(head), (length * (length + head.abs())).sqrt().recip())
    } else {
        (head, 0.0)
    }
}

/// Reflects a column of blocks to an upper triangle, and returns the `v` of each reflection as a column.
fn triangulate(blocks: &mut [Block]) -> Vec<Block> {
    let mut v = vec![ZERO; blocks.len()];
    let (rows, v_rows) = (blocks.as_flattened_mut(), v.as_flattened_mut());
    dispatch!(Level::new(), simd => {
        for column in 0..LANES.min(rows.len()) {
            let mut products = Wide::zero(simd);
            for row in &rows[column..] {
                products = products.plus(row.0[column], Wide::load(simd, &row.0));
            }
            let (image, scale) = reflection(rows[column].0[column], products.to_array()[column]);
            let along = products.plus(-image, Wide::load(simd, &rows[column].0)).times(scale);
            let mut less = image;
            for (row, v) in rows[column..].iter_mut().zip(&mut v_rows[column..]) {
                v.0[column] = scale * (row.0[column] - std::mem::take(&mut less));
                row.0 = Wide::load(simd, &row.0).plus(-v.0[column], along).to_array();
            }
        }
    });
    v
}

/// The change `− V W' − W V'` that one panel's reflections make to the rest of the matrix. It is made
/// in the same pass as the next panel's products.
struct Update {
    v: Vec<Block>,
    w: Vec<Block>,
}

impl Update {
    /// Changes `panels`, whose numbers start at `first`. Each block is handed over while it is in
    /// cache, with its row and column counted from there.
    fn pay(&self, first: usize, panels: &mut [Vec<Block>], mut then: impl FnMut(usize, usize, &Block)) {
        let pairs = self.v[first..].iter().zip(&self.w[first..]);
        let turned = |(v, w)| [v, w].map(|block| scaled_transpose(-1.0, block));
        let turned: Vec<_> = pairs.clone().take(panels.len()).map(turned).collect();
        for (row, (v, w)) in pairs.enumerate() {
            for (column, (panel, [turned_v, turned_w])) in (0..=row).zip(panels.iter_mut().zip(&turned)) {
                let block = &mut panel[row - column];
                add_product::<false>(block, v, turned_w);
                add_product::<false>(block, w, turned_v);
                then(row, column, block);
            }
        }
    }

    /// Changes `panels`, which are all but the first, and returns what the reflections `v` owe them.
    fn next(&self, v: Vec<Block>, panels: &mut [Vec<Block>]) -> Self {
        // The product of the reflections is `I − Y V'`, where `Y = V T` for a triangle `T`.
        let (overlaps, mut triangle) = (inner_products(&v, &v), ZERO);
        for row in (0..LANES).rev() {
            let mut sum = Lanes(std::array::from_fn(|column| f64::from(column == row)));
            for (overlap, later) in overlaps[row].0.iter().zip(&triangle).skip(row + 1) {
                sum.0.iter_mut().zip(&later.0).for_each(|(sum, entry)| *sum -= overlap * entry);
            }
            triangle[row] = sum;
        }
        let mut y = vec![ZERO; v.len()];
        y.iter_mut().zip(&v).for_each(|(y, v)| add_product::<false>(y, v, &triangle));
        // Each group's share of `A Y`. The groups do not depend on the threads.
        let size = (panels.len() / 6).clamp(4, 16);
        let share = |(group, panels): (usize, &mut [Vec<Block>])| {
            let (y, mut out) = (&y[group * size..], vec![ZERO; y.len() - group * size]);
            self.pay(1 + group * size, panels, |row, column, block| {
                add_product::<false>(&mut out[row], block, &y[column]);
                if row > column {
                    add_product::<true>(&mut out[column], block, &y[row]);
                }
            });
            out
        };
        let shares: Vec<_> = panels.par_chunks_mut(size).enumerate().with_max_len(1).map(share).collect();
        let mut shares = shares.into_iter();
        let mut w = shares.next().unwrap_or_default();
        dispatch!(Level::new(), simd => for share in shares {
            for (sum, row) in w.as_flattened_mut().iter_mut().rev().zip(share.as_flattened().iter().rev()) {
                sum.0 = Wide::load(simd, &sum.0).add(Wide::load(simd, &row.0)).to_array();
            }
        });
        let middle = scaled_transpose(-0.5, &inner_products(&w, &y));
        w.iter_mut().zip(&v).for_each(|(w, v)| add_product::<false>(w, v, &middle));
        Self { v, w }
    }
}

/// The entries from [`LANES`] above the diagonal to twice that below it, by columns.
struct Band {
    size: usize,
    entries: Vec<f64>,
}

/// From an entry of a [`Band`] to the one on its right.
const STRIDE: usize = 3 * LANES;

impl Band {
    fn new(size: usize) -> Self {
        Self { size, entries: vec![0.0; (size + 3 * LANES) * (STRIDE + 1)] }
    }

    /// Takes the band of the panel whose first column is `first`.
    fn set(&mut self, first: usize, rows: &[Lanes]) {
        for column in 0..LANES {
            for (row, lanes) in rows.iter().enumerate().skip(column).take(LANES + 1) {
                self.entries[(first + column) * STRIDE + first + row] = lanes.0[column];
                self.entries[(first + row) * STRIDE + first + column] = lanes.0[column];
            }
        }
    }

    /// Clears `column` below its first two entries, which it returns, and chases the bulge that this
    /// makes off the end.
    #[inline(always)]
    fn sweep<S: Simd>(
        &mut self,
        simd: S,
        column: usize,
        reflected: &mut impl FnMut(usize, &[f64]),
    ) -> [f64; 2] {
        let diagonal = column * (STRIDE + 1);
        let (image, mut v) = Self::reflect(simd, Wide::load(simd, part(&mut self.entries, diagonal + 1)));
        for first in (column + 1..self.size).step_by(LANES) {
            let (entries, v_lanes) =
                (&mut self.entries[first * (STRIDE + 1)..][..LANES * STRIDE], v.to_array());
            reflected(first, &v_lanes);
            // The square on the diagonal has moved one step since the last sweep, and gained a column.
            for row in 0..LANES - 1 {
                entries[(LANES - 1) * STRIDE + row] = entries[row * STRIDE + LANES - 1];
            }
            let (mut w, mut y) = (Wide::zero(simd), Wide::zero(simd));
            for (index, &entry) in v_lanes.iter().enumerate() {
                y = y.plus(entry, Wide::load(simd, part(entries, index * STRIDE + LANES)));
                w = w.plus(entry, Wide::load(simd, part(entries, index * STRIDE)));
            }
            let w = w.plus(-0.5 * w.dot(v), v);
            // The square below is reflected from the right, and then from the left to clear its first column.
            let (_, next) = Self::reflect(simd, Wide::load(simd, part(entries, LANES)).plus(-v_lanes[0], y));
            for (index, (&v_entry, w_entry)) in v_lanes.iter().zip(w.to_array()).enumerate() {
                let square = part(entries, index * STRIDE);
                *square = Wide::load(simd, square).plus(-v_entry, w).plus(-w_entry, v).to_array();
                let below = part(entries, index * STRIDE + LANES);
                let turned = Wide::load(simd, below).plus(-v_entry, y);
                *below = turned.plus(-turned.dot(next), next).to_array();
            }
            v = next;
        }
        [self.entries[diagonal], image]
    }

    /// The image of the [`reflection`] of `x`, and its `v`.
    #[inline(always)]
    fn reflect<S: Simd>(simd: S, x: Wide<S>) -> (f64, Wide<S>) {
        const FIRST: [f64; LANES] = [1., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0., 0.];
        let (image, scale) = reflection(x.0[0][0], x.dot(x));
        (image, x.plus(-image, Wide::load(simd, &FIRST)).times(scale))
    }
}

#[inline(always)]
fn part(entries: &mut [f64], start: usize) -> &mut [f64; LANES] {
    &mut entries[start..].as_chunks_mut().0[0]
}
