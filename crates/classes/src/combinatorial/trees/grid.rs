//! A line cut into cells of nearly equal size, which never part tied rows.

use std::ops::Range;

use crate::line::{Line, Step};

/// Some neighbouring groups of a line. Its roots are the cuts just before each of them.
#[derive(Clone, Copy)]
pub(super) struct Cell {
    /// The places of its rows on the line.
    pub(super) start: usize,
    pub(super) end: usize,
    /// Whether it is a single group, so that no threshold lies inside.
    pub(super) is_tied: bool,
}

impl Cell {
    pub(super) fn whole(line: &Line) -> Self {
        Self { start: 0, end: line.rows(), is_tied: line.groups() == 1 }
    }

    /// The places that some of its roots put on the low side, and others on the high side.
    pub(super) fn undecided(self) -> Range<usize> {
        self.start..if self.is_tied { self.start } else { self.end }
    }

    /// Cuts it into cells of about `width` rows. A large group gets a cell of its own, and any two
    /// neighbours have at least `width` rows between them.
    pub(super) fn split(self, steps: &[Step], width: usize) -> impl Iterator<Item = Self> {
        let inside = |step: &&Step| !step.ends_group();
        let mut next = self.start;
        std::iter::from_fn(move || {
            let (start, last) = (next, (next + width).min(self.end) - 1);
            if start == self.end {
                return None;
            }
            let group = last - steps[start..last].iter().rev().take_while(inside).count()
                ..last + 1 + steps[last..].iter().take_while(inside).count();
            next = if group.start > start && 2 * group.len() > width { group.start } else { group.end };
            Some(Self { start, end: next, is_tied: steps[start..next - 1].iter().all(|step| inside(&step)) })
        })
    }
}

/// The cells of a line, each with two slots in a histogram: one for the positive weights of its
/// rows, and one for the negative. A tied cell uses only the first.
pub(super) struct Grid {
    pub(super) cells: Vec<Cell>,
    /// For each row, the slot of a negative weight. Clearing the last bit gives that of any other.
    pub(super) slots: Vec<u16>,
}

impl Grid {
    /// Splits `cells`, which cover the line, into at most 2¹⁵.
    pub(super) fn new(line: &Line, cells: &[Cell], width: usize) -> Self {
        let cells: Vec<Cell> = cells.iter().flat_map(|cell| cell.split(line.steps(), width)).collect();
        let mut slots = vec![0; line.rows()];
        for (index, cell) in cells.iter().enumerate() {
            let slot = 2 * index as u16 + u16::from(!cell.is_tied);
            line.steps()[cell.start..cell.end].iter().for_each(|step| slots[step.row()] = slot);
        }
        Self { cells, slots }
    }
}
