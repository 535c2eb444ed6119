//! The texts that identify examples, candidates and groups, and their numbering.

use std::borrow::Cow;
use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashTable};

/// Texts stored end to end.
#[derive(Debug, Default)]
pub(crate) struct Texts {
    bytes: Vec<u8>,
    ends: Vec<usize>,
}

impl Texts {
    #[inline]
    pub(crate) fn push(&mut self, text: &[u8]) {
        self.bytes.extend_from_slice(text);
        self.ends.push(self.bytes.len());
    }

    #[inline]
    pub(crate) fn get(&self, index: usize) -> &[u8] {
        &self.bytes[index.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[index]]
    }

    pub(crate) fn len(&self) -> usize {
        self.ends.len()
    }

    pub(crate) fn clear(&mut self) {
        self.bytes.clear();
        self.ends.clear();
    }
}

/// Numbers texts in the order they first appear.
#[derive(Debug, Default)]
pub(crate) struct Dictionary {
    /// The first `run` texts are the integers from `first` up, as in a row index, and take no memory.
    first: usize,
    run: usize,
    others: Texts,
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
    /// The last of `others` asked for. In a sorted file the next is this one or its successor.
    last: usize,
    /// How far `last` was from the one before it.
    step: usize,
}

impl Dictionary {
    pub(crate) fn len(&self) -> usize {
        self.run + self.others.len()
    }

    pub(crate) fn text(&self, index: usize) -> Cow<'_, str> {
        match index.checked_sub(self.run) {
            Some(other) => String::from_utf8_lossy(self.others.get(other)),
            None => (self.first + index).to_string().into(),
        }
    }

    #[inline]
    pub(crate) fn index(&mut self, text: &[u8]) -> usize {
        if let Some(number) = whole_number(text) {
            if self.len() == 0 {
                self.first = number;
            }
            let offset = number.wrapping_sub(self.first);
            self.run += usize::from(offset == self.run && self.others.len() == 0);
            if offset < self.run {
                return offset;
            }
        }
        let guess = self.last.wrapping_add(self.step);
        let is_right = self.step < 2 && guess < self.others.len() && self.others.get(guess) == text;
        let found = if is_right { guess } else { self.look_up(text) };
        (self.last, self.step) = (found, found.wrapping_sub(self.last));
        self.run + found
    }

    fn look_up(&mut self, text: &[u8]) -> usize {
        let Self { others, table, hasher, .. } = self;
        let hash = hasher.hash_one(text);
        if let Some(&found) = table.find(hash, |&other| others.get(other as usize) == text) {
            return found as usize;
        }
        table.insert_unique(hash, others.len() as u32, |&other| hasher.hash_one(others.get(other as usize)));
        others.push(text);
        others.len() - 1
    }
}

/// The number that `text` spells in the one usual way: no sign, no leading zero, under ten digits.
#[inline]
pub(crate) fn whole_number(text: &[u8]) -> Option<usize> {
    if !(1..10).contains(&text.len()) || (text[0] == b'0' && text.len() > 1) {
        return None;
    }
    text.iter().try_fold(0, |sum, byte| byte.is_ascii_digit().then(|| sum * 10 + usize::from(byte - b'0')))
}
