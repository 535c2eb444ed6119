//! The ways in which one row can split the members into those below a level and those above it.

use rademacher_classes::Column;
use rayon::prelude::*;

/// The most members times splits that are kept, unless that leaves a row without any.
const MAX_BITS: usize = 1 << 26;

/// One row and one level.
struct Split {
    row: usize,
    level: f64,
    /// Whether no split of its row is more even.
    most_even: bool,
    /// The set of members below the level, then the set above it, as bits.
    sides: Vec<u64>,
}

/// The distinct splits of a class.
pub(super) struct Splits {
    splits: Vec<Split>,
    pub(super) members: usize,
    /// Whether every split that could matter is there.
    pub(super) complete: bool,
    /// Shattering d rows needs d rows with 2^(d−1) members on each side: the largest such d.
    pub(super) by_counting: usize,
}

/// What one row offers.
struct Row {
    splits: Vec<Split>,
    complete: bool,
    /// The most members on the smaller side of any split.
    balance: usize,
}

impl Splits {
    /// The splits whose sides are `gap` or more apart.
    pub(super) fn new(rows: usize, columns: &[&Column], gap: f64) -> Self {
        let members = columns.len();
        let bits: Option<Vec<&[u64]>> = columns.iter().map(|column| column.bits()).collect();
        let most = (MAX_BITS / members / rows).max(1);
        let of_block = |block: usize| {
            let span = 64 * block..rows.min(64 * block + 64);
            match &bits {
                Some(_) if gap > 1.0 => Vec::new(),
                Some(bits) => binary_rows(bits, span),
                None => {
                    let mut values = vec![Vec::with_capacity(members); span.len()];
                    for column in columns {
                        values
                            .iter_mut()
                            .zip(span.clone())
                            .for_each(|(values, row)| values.push(column.get(row)));
                    }
                    span.zip(values).map(|(row, values)| real_row(row, &values, gap, most)).collect()
                }
            }
        };
        let offers: Vec<Row> = (0..rows.div_ceil(64)).into_par_iter().flat_map_iter(of_block).collect();
        let enough = |d: usize| offers.iter().filter(|row| row.balance >> (d - 1) > 0).count() >= d;
        let by_counting = (1..=members.ilog2() as usize).take_while(|&d| enough(d)).count();
        let complete = offers.iter().all(|row| row.complete);
        let mut splits: Vec<Split> = offers.into_iter().flat_map(|row| row.splits).collect();
        splits.par_sort_by(|left, right| {
            left.sides.cmp(&right.sides).then(right.most_even.cmp(&left.most_even))
        });
        splits.dedup_by(|left, right| left.sides == right.sides);
        Self { splits, members, complete, by_counting }
    }

    /// The numbers of all the splits, and of the most even one of each row.
    pub(super) fn all_and_most_even(&self) -> (Vec<usize>, Vec<usize>) {
        let all = 0..self.splits.len();
        (all.clone().collect(), all.filter(|&split| self.splits[split].most_even).collect())
    }

    /// The two sets of members, in either order.
    #[inline(always)]
    pub(super) fn sides(&self, split: usize) -> (&[u64], &[u64]) {
        self.splits[split].sides.split_at(self.members.div_ceil(64))
    }

    /// The row and the level.
    pub(super) fn place(&self, split: usize) -> (usize, f64) {
        (self.splits[split].row, self.splits[split].level)
    }
}

impl Split {
    /// The sides are put in order, so that a split equals its mirror image.
    fn new(row: usize, level: f64, below: Vec<u64>, above: Vec<u64>) -> Self {
        Self {
            row,
            level,
            most_even: true,
            sides: if below < above { [below, above] } else { [above, below] }.concat(),
        }
    }
}

/// The set of the items that pass `test`, as bits.
fn set_of<T: Copy>(items: &[T], test: impl Fn(T) -> bool) -> Vec<u64> {
    let word =
        |items: &[T]| (0..).zip(items).fold(0, |word, (bit, &item)| word | u64::from(test(item)) << bit);
    items.chunks(64).map(word).collect()
}

/// Rows that share one word of each column.
fn binary_rows(columns: &[&[u64]], span: std::ops::Range<usize>) -> Vec<Row> {
    let words: Vec<u64> = columns.iter().map(|column| column[span.start / 64]).collect();
    let everyone = set_of(&words, |_| true);
    let of_row = |row: usize| {
        let above = set_of(&words, |word| word >> (row % 64) & 1 == 1);
        let below = above.iter().zip(&everyone).map(|(above, everyone)| above ^ everyone).collect();
        let ones = above.iter().map(|word| word.count_ones() as usize).sum::<usize>();
        let balance = ones.min(words.len() - ones);
        let splits = (balance > 0).then(|| Split::new(row, 0.5, below, above)).into_iter().collect();
        Row { splits, complete: true, balance }
    };
    span.map(of_row).collect()
}

fn real_row(row: usize, values: &[f64], gap: f64, most: usize) -> Row {
    let mut sorted = values.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    // The last index below and the first above. Of splits with one upper side, the last holds the others.
    let (mut ends, mut above): (Vec<(usize, usize)>, usize) = (Vec::new(), 0);
    for (below, low) in sorted.iter().enumerate() {
        above += sorted[above..].iter().take_while(|&high| high - low < gap || high == low).count();
        if above < sorted.len() {
            ends.pop_if(|last| last.1 == above);
            ends.push((below, above));
        }
    }
    let balance = |&(below, above): &(usize, usize)| (below + 1).min(sorted.len() - above);
    let best = (0..ends.len()).max_by_key(|&index| balance(&ends[index])).unwrap_or(0);
    let complete = ends.len() <= most;
    // Too many are thinned to the most even one and others spread around it.
    let stride = if complete { 1 } else { (ends.len() / (2 * most)).max(1) };
    let first =
        best % stride + (best / stride).saturating_sub(if complete { most } else { most / 2 }) * stride;
    let split = |&(below, above): &(usize, usize)| {
        let (low, high) = (sorted[below], sorted[above]);
        let sides = (set_of(values, |value| value <= low), set_of(values, |value| value >= high));
        Split {
            most_even: (below, above) == ends[best],
            ..Split::new(row, low.midpoint(high), sides.0, sides.1)
        }
    };
    let splits = ends.iter().skip(first).step_by(stride).take(most).map(split).collect();
    Row { splits, complete, balance: ends.get(best).map_or(0, balance) }
}
