//! A segment tree over the groups of a line, for sweeps that add rows one group at a time.

use crate::line::{Line, Step};

/// What is kept of a stretch of weights.
pub(super) trait Summary: Copy + Default {
    /// The summary of one weight.
    fn leaf(weight: f64) -> Self;

    /// The sum of the weights.
    fn total(self) -> f64;

    /// The summary of this stretch followed by `next`.
    fn then(self, next: Self) -> Self;
}

/// The larger of two numbers that are not NaN, in one instruction.
#[inline(always)]
pub(super) fn max(left: f64, right: f64) -> f64 {
    if left > right { left } else { right }
}

/// The group of each row of a line.
pub(super) struct Ranks {
    pub(super) of_row: Vec<u32>,
    groups: usize,
}

impl Ranks {
    pub(super) fn new(line: &Line) -> Self {
        let mut of_row = vec![0; line.rows()];
        line.spread(&mut of_row, |group| group as u32);
        Self { of_row, groups: line.groups() }
    }
}

/// Node 1 is the root, node i has the children 2i and 2i + 1, and the second half are the leaves.
#[derive(Default)]
pub(super) struct Segments<S> {
    nodes: Vec<S>,
}

impl<S: Summary> Segments<S> {
    /// Empties the tree, with a leaf for each group of `ranks`.
    pub(super) fn reset(&mut self, ranks: &Ranks) {
        self.nodes.clear();
        self.nodes.resize(2 * ranks.groups.next_power_of_two(), S::default());
    }

    /// Adds the weights of some rows, and returns the summary of everything added so far.
    #[inline]
    pub(super) fn add(&mut self, rows: &[Step], ranks: &Ranks, weights: &[f64]) -> S {
        let nodes = &mut self.nodes[..];
        let leaves = nodes.len() / 2;
        let rebuild = rows.len() * leaves.ilog2() as usize >= ranks.groups;
        for row in rows.iter().map(|step| step.row()) {
            let mut index = leaves + ranks.of_row[row] as usize;
            let mut node = S::leaf(nodes[index].total() + weights[row]);
            nodes[index] = node;
            while !rebuild && index > 1 {
                node = nodes[index & !1].then(nodes[index | 1]);
                index /= 2;
                nodes[index] = node;
            }
        }
        if rebuild {
            for level in 1..=leaves.ilog2() {
                for index in leaves >> level..=(leaves + ranks.groups - 1) >> level {
                    nodes[index] = nodes[2 * index].then(nodes[2 * index + 1]);
                }
            }
        }
        nodes[1]
    }
}
