//! The inner loop for real columns. The sums of all 32 subsets of five rows are tabulated once, and
//! each draw then adds five rows with one load.

use fearless_simd::{prelude::*, u32x16};

use super::{LANES, Lanes, TILE, prefetch};

/// The number of rows in one table of subset sums.
const GROUP: usize = 5;
/// The number of tables in use together: 24 kB, which fits any first-level cache.
pub(super) const TABLES: usize = 12;
/// The number of rows in one pass over the draws.
pub(super) const PASS: usize = GROUP * TABLES;
/// The last pass may be one or two thirds as long.
pub(super) const THIRD: usize = PASS / 3;

/// The sums of every subset of a group of rows. It is flat, so that an entry's address is one
/// shift and one mask away from the signs.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(super) struct Subsets(pub(super) [u32; LANES << GROUP]);

/// One row of a panel, in registers.
pub(super) trait Row: Copy {
    fn load(self, values: &[u32; LANES]) -> Self;
    fn plus(self, other: Self) -> Self;
    fn values(self) -> [u32; LANES];
}

impl<S: Simd> Row for u32x16<S> {
    #[inline(always)]
    fn load(self, values: &[u32; LANES]) -> Self {
        Self::from_slice(self.simd, values)
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        self + other
    }

    #[inline(always)]
    fn values(self) -> [u32; LANES] {
        self.to_array()
    }
}

/// Sets each draw's sum to that of its subset of `rows`. For each pass and draw, `subsets` has the
/// bits of the rows to add, times [`LANES`].
#[inline(always)]
pub(super) fn add_up<S: Simd>(
    simd: S,
    rows: &[Lanes<u32>],
    subsets: &[u64],
    tables: &mut [Subsets; TABLES],
    sums: &mut [Lanes<u32>],
) {
    #[cfg(target_arch = "x86_64")]
    if S::u32s::LEN == LANES / 2
        && super::wide::run(
            #[inline(always)]
            |zero| passes(zero, rows, subsets, tables, sums),
        )
    {
        return;
    }
    passes(u32x16::splat(simd, 0), rows, subsets, tables, sums);
}

#[inline(always)]
fn passes(
    zero: impl Row,
    rows: &[Lanes<u32>],
    subsets: &[u64],
    tables: &mut [Subsets; TABLES],
    sums: &mut [Lanes<u32>],
) {
    sums.fill(Lanes::default());
    for (rows, subsets) in rows.chunks(PASS).zip(subsets.chunks_exact(sums.len().max(1))) {
        match rows.len() / THIRD {
            1 => pass::<{ TABLES / 3 }>(zero, rows, subsets, tables, sums),
            2 => pass::<{ 2 * TABLES / 3 }>(zero, rows, subsets, tables, sums),
            _ => pass::<TABLES>(zero, rows, subsets, tables, sums),
        }
    }
}

/// Adds to each draw's sum its subset of `rows`, which fill `USED` tables.
#[inline(always)]
fn pass<const USED: usize>(
    zero: impl Row,
    rows: &[Lanes<u32>],
    subsets: &[u64],
    tables: &mut [Subsets; TABLES],
    sums: &mut [Lanes<u32>],
) {
    for (table, rows) in tables.iter_mut().zip(rows.as_chunks().0) {
        tabulate(zero, rows, table);
    }
    // The next pass's rows arrive while this one runs.
    let mut coming = rows.as_ptr_range().end;
    for (sums, subsets) in sums.as_chunks_mut::<TILE>().0.iter_mut().zip(subsets.as_chunks::<TILE>().0) {
        prefetch(coming);
        coming = coming.wrapping_add(1);
        let mut vectors = [zero; TILE];
        for (index, table) in tables[..USED].iter().enumerate() {
            for draw in 0..TILE {
                let entry = (subsets[draw] >> (index * GROUP)) as usize & ((LANES << GROUP) - LANES);
                vectors[draw] = vectors[draw].plus(zero.load(&table.0[entry..][..LANES].as_chunks().0[0]));
            }
        }
        for (sum, vector) in sums.iter_mut().zip(vectors) {
            sum.0 = vector.plus(zero.load(&sum.0)).values();
        }
    }
}

/// Writes the sum of every subset of five rows.
#[inline(always)]
fn tabulate(none: impl Row, rows: &[Lanes<u32>; GROUP], table: &mut Subsets) {
    let mut vectors = [none; GROUP];
    for (vector, row) in vectors.iter_mut().zip(rows) {
        *vector = none.load(&row.0);
    }
    let [a, b, c, d, e] = vectors;
    let lows = [none, a, b, a.plus(b), c, a.plus(c), b.plus(c), a.plus(b).plus(c)];
    for (entries, high) in table.0.as_chunks_mut::<{ 8 * LANES }>().0.iter_mut().zip([none, d, e, d.plus(e)])
    {
        for (entry, low) in entries.as_chunks_mut().0.iter_mut().zip(lows) {
            *entry = high.plus(low).values();
        }
    }
}
