//! A growing column that stays packed for as long as it holds only 0 and 1.

/// The values of one column.
#[derive(Clone, Debug, PartialEq)]
pub enum Entries {
    /// Zeros and ones. Row `i` is bit `i % 64` of word `i / 64`, and bits past the last row are clear.
    Bits {
        /// The number of values.
        rows: usize,
        /// Just enough words to hold them.
        words: Vec<u64>,
    },
    /// Any finite numbers.
    Reals(Vec<f64>),
}

impl Default for Entries {
    fn default() -> Self {
        Self::Bits { rows: 0, words: Vec::new() }
    }
}

#[inline]
pub(crate) fn is_bit(value: f64) -> bool {
    (value == 0.0) | (value == 1.0)
}

/// Makes room for `needed` items: all that are `expected`, or else an eighth more, since doubling
/// every column at once would double the peak memory.
#[inline]
fn grow<T>(items: &mut Vec<T>, needed: usize, expected: usize) {
    if needed > items.capacity() {
        let room = if expected >= needed { expected } else { needed + needed / 8 };
        items.reserve_exact(room - items.len());
    }
}

impl Entries {
    /// The number of values.
    #[must_use]
    #[inline]
    pub fn rows(&self) -> usize {
        match self {
            Self::Bits { rows, .. } => *rows,
            Self::Reals(values) => values.len(),
        }
    }

    /// The values, unpacked.
    #[must_use]
    pub fn into_vec(self) -> Vec<f64> {
        match self {
            Self::Bits { rows, .. } => (0..rows).map(|row| self.get(row)).collect(),
            Self::Reals(values) => values,
        }
    }

    #[inline]
    pub(crate) fn get(&self, row: usize) -> f64 {
        match self {
            Self::Bits { words, .. } => f64::from((words[row / 64] >> (row % 64) & 1) as u8),
            Self::Reals(values) => values[row],
        }
    }

    /// Overwrites a row. Rows up to it that do not exist yet become 0.
    #[inline]
    pub(crate) fn set(&mut self, row: usize, value: f64) {
        match self {
            Self::Bits { rows, words } if is_bit(value) => {
                if row >= *rows {
                    *rows = row + 1;
                    grow(words, row / 64 + 1, 0);
                    words.resize(row / 64 + 1, 0);
                }
                let word = &mut words[row / 64];
                *word = *word & !(1 << (row % 64)) | u64::from(value == 1.0) << (row % 64);
            }
            Self::Bits { .. } => {
                self.unpack();
                self.set(row, value);
            }
            Self::Reals(values) => {
                if row >= values.len() {
                    grow(values, row + 1, 0);
                    values.resize(row + 1, 0.0);
                }
                values[row] = value;
            }
        }
    }

    #[cold]
    fn unpack(&mut self) {
        *self = Self::Reals(std::mem::take(self).into_vec());
    }

    /// Appends the low `count` bits of `word`, whose other bits are clear. `expected` is a guess at
    /// the final number of rows, or 0.
    #[inline(always)]
    pub(crate) fn push_bits(&mut self, word: u64, count: usize, expected: usize) {
        match self {
            Self::Bits { rows, words } if *rows % 64 == 0 && count > 0 && words.len() < words.capacity() => {
                *rows += count;
                words.push(word);
            }
            _ => self.join_bits(word, count, expected),
        }
    }

    /// `push_bits` where there is more to do than to add a word.
    fn join_bits(&mut self, word: u64, count: usize, expected: usize) {
        match self {
            Self::Bits { rows, words } => {
                let used = *rows % 64;
                *rows += count;
                grow(words, rows.div_ceil(64), expected.div_ceil(64));
                if let Some(last) = words.last_mut().filter(|_| used > 0) {
                    *last |= word << used;
                }
                if words.len() * 64 < *rows {
                    words.push(word >> ((64 - used) % 64));
                }
            }
            Self::Reals(values) => {
                grow(values, values.len() + count, expected);
                values.extend((0..count).map(|bit| f64::from((word >> bit & 1) as u8)));
            }
        }
    }

    /// Appends values. `expected` is as for `push_bits`.
    #[inline]
    pub(crate) fn extend(&mut self, new: impl ExactSizeIterator<Item = f64> + Clone, expected: usize) {
        if matches!(self, Self::Bits { .. }) && !new.clone().all(is_bit) {
            self.unpack();
        }
        if let Self::Reals(values) = self {
            grow(values, values.len() + new.len(), expected);
            return values.extend(new);
        }
        let mut new = new;
        while new.len() > 0 {
            let count = new.len().min(64);
            let bits = new.by_ref().take(count).enumerate();
            let word = bits.fold(0, |word, (bit, value)| word | u64::from(value == 1.0) << bit);
            self.push_bits(word, count, expected);
        }
    }

    pub(crate) fn append(&mut self, other: Self, expected: usize) {
        match other {
            _ if self.rows() == 0 => *self = other,
            Self::Bits { rows, words } => {
                for (index, word) in words.into_iter().enumerate() {
                    self.push_bits(word, (rows - index * 64).min(64), expected);
                }
            }
            Self::Reals(values) => self.extend(values.iter().copied(), expected),
        }
    }
}
