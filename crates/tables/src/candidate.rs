//! One candidate's values while they arrive in any order, and their averaging.

use crate::Entries;

/// What is known of a candidate besides the first value it was given on each example.
#[derive(Debug, Default)]
pub(crate) struct Candidate {
    pub(crate) name: String,
    /// Which rows have a value. `None` while there is no gap.
    seen: Option<Entries>,
    /// Further values on rows that already have one.
    pub(crate) repeats: Vec<(u32, f64)>,
    /// Values that stand in for missing ones.
    pub(crate) holes: usize,
}

impl Candidate {
    pub(crate) fn new(name: String) -> Self {
        Self { name, ..Self::default() }
    }

    pub(crate) fn has_no_gap(&self) -> bool {
        self.seen.is_none()
    }

    #[inline]
    fn has(&self, values: &Entries, row: usize) -> bool {
        row < values.rows() && self.seen.as_ref().is_none_or(|seen| seen.get(row) == 1.0)
    }

    #[inline]
    pub(crate) fn put(&mut self, values: &mut Entries, row: usize, value: f64) {
        if self.has(values, row) {
            return self.repeats.push((row as u32, value));
        }
        if self.seen.is_none() && row > values.rows() {
            self.seen.insert(Entries::default()).extend(std::iter::repeat_n(1.0, values.rows()), 0);
        }
        if let Some(seen) = &mut self.seen {
            seen.set(row, 1.0);
        }
        values.set(row, value);
    }

    /// The rows below `rows` that have no value.
    pub(crate) fn gaps(&self, values: &Entries, rows: usize) -> Vec<usize> {
        let first = if self.has_no_gap() { values.rows() } else { 0 };
        (first..rows).filter(|&row| !self.has(values, row)).collect()
    }

    /// Replaces each row that has repeats by the mean of all its values.
    pub(crate) fn average_repeats(&mut self, values: &mut Entries) {
        let mut repeats = std::mem::take(&mut self.repeats);
        repeats.sort_unstable_by_key(|repeat| repeat.0);
        let mut all = Vec::new();
        for run in repeats.chunk_by(|a, b| a.0 == b.0) {
            let row = run[0].0 as usize;
            all.clear();
            all.extend(run.iter().map(|repeat| repeat.1).chain([values.get(row)]));
            values.set(row, mean(&mut all));
        }
    }
}

/// A column with one row for each list of rows: their mean.
pub(crate) fn pool<'a>(values: &Entries, lists: impl Iterator<Item = &'a [u32]>) -> Entries {
    let (mut pooled, mut all) = (Entries::default(), Vec::new());
    for (index, rows) in lists.enumerate() {
        all.clear();
        all.extend(rows.iter().map(|&row| values.get(row as usize)));
        pooled.set(index, mean(&mut all));
    }
    pooled
}

/// The mean of one or more values. Sorting makes it the same in any order, and the clamp keeps
/// rounding from leaving their range.
fn mean(values: &mut [f64]) -> f64 {
    values.sort_unstable_by(f64::total_cmp);
    (values.iter().sum::<f64>() / values.len() as f64).clamp(values[0], values[values.len() - 1])
}
