//! Turns what was gathered into a full table of independent rows, and says what that changed.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::Gather;
use crate::candidate::pool;
use crate::error::{Result, count, fail, list, printable, quote};
use crate::layout::names;
use crate::number::MISSING_REMEDY;
use crate::{Missing, Results};

impl Gather<'_> {
    pub(crate) fn finish(mut self) -> Result<Results> {
        if self.columns.is_empty() && !self.logs.other_tasks.is_empty() {
            fail!("--task matches none of the logs' tasks, which are {}", list(&self.logs.other_tasks));
        } else if self.columns.is_empty() {
            fail!("there is nothing to read. Name at least one file");
        }
        let label = if let [(label, _)] = &self.readings[..] { label.clone() } else { String::new() };
        self.settle().map_err(|error| error.in_file(&label))?;
        let names = self.distinct_names();
        let reading = printable(&self.reading());
        let notes = self.notes.iter().map(|note| printable(note)).collect();
        Ok(Results { names, columns: self.columns, reading, notes })
    }

    fn settle(&mut self) -> Result<()> {
        self.refuse_total()?;
        if self.blank_rows > 0 {
            self.note(format!("Skipped {} with every cell empty.", count(self.blank_rows, "row")));
        }
        if self.logs.tasks.len() > 1 && self.options.group.is_none() {
            self.note(format!(
                "Pooled the examples of {} ({}), so the result is about that mixture. --task picks some.",
                count(self.logs.tasks.len(), "task"),
                list(&self.logs.tasks)
            ));
        }
        self.fill_gaps()?;
        self.average_repeats();
        let is_kept =
            |&row: &u32| row as usize >= self.dropped.rows() || self.dropped.get(row as usize) == 0.0;
        if self.dropped.rows() == 0 && self.group_of.is_empty() {
            self.report_holes(self.examples);
            return Ok(());
        }
        let mut kept: Vec<u32> = (0..self.examples as u32).filter(is_kept).collect();
        if kept.is_empty() {
            fail!(
                "every example has a missing value, so --missing drop-rows leaves none. Try --missing worst"
            );
        }
        self.report_holes(kept.len());
        let group = |row: &u32| self.group_of.get(*row as usize).copied().unwrap_or(*row);
        kept.sort_by_key(group);
        let lists = || kept.chunk_by(|a, b| group(a) == group(b));
        self.columns.par_iter_mut().for_each(|column| *column = pool(column, lists()));
        if !self.group_of.is_empty() {
            let (examples, groups) = (count(kept.len(), "example"), count(lists().count(), "group"));
            self.note(format!(
                "--group averaged {examples} into {groups}. Each group counts once, whatever its size."
            ));
        }
        Ok(())
    }

    /// Refuses a last row that sums up the others.
    fn refuse_total(&self) -> Result<()> {
        let last = self.ids.len().checked_sub(1).map(|last| self.ids.text(last)).unwrap_or_default();
        if names::SUMMARY.contains(&names::plain(&last).as_str()) {
            fail!(
                "the last example is called {}, so it seems to sum up the others. Remove it",
                quote(&*last)
            );
        }
        Ok(())
    }

    /// Deals with the examples on which a candidate has no value at all.
    fn fill_gaps(&mut self) -> Result<()> {
        for index in 0..self.columns.len() {
            let gaps = self.candidates[index].gaps(&self.columns[index], self.examples);
            if let (Some(&row), Missing::Error) = (gaps.first(), self.options.missing) {
                let example =
                    if row < self.ids.len() { quote(&*self.ids.text(row)) } else { row.to_string() };
                fail!(
                    "candidate {} has no value on {} of the {} examples, the first being {example}. \
                     {MISSING_REMEDY}",
                    quote(&self.candidates[index].name),
                    gaps.len(),
                    self.examples
                );
            }
            for row in gaps {
                self.columns[index].set(row, self.options.worst());
                self.hole(index, row);
            }
        }
        Ok(())
    }

    fn average_repeats(&mut self) {
        let repeats: usize = self.candidates.iter().map(|candidate| candidate.repeats.len()).sum();
        if repeats > 0 {
            let pairs = self.candidates.par_iter_mut().zip(&mut self.columns);
            pairs.for_each(|(candidate, column)| candidate.average_repeats(column));
            self.note(format!(
                "Averaged {} of the same candidate on the same example, leaving {}.",
                count(repeats, "repeated value"),
                count(self.examples, "example")
            ));
        }
    }

    fn report_holes(&mut self, kept: usize) {
        let affected = self.candidates.iter().filter(|candidate| candidate.holes > 0);
        let holes = affected.clone().map(|candidate| candidate.holes).sum();
        let values =
            format!("{} (of {})", count(holes, "missing value"), list(affected.map(|one| &one.name)));
        match self.options.missing {
            _ if holes == 0 => {}
            Missing::DropRows => self.note(format!(
                "--missing drop-rows left out {} of {} examples for {values}. The result is about examples on \
                 which every candidate has a value.",
                self.examples - kept,
                self.examples
            )),
            _ => self.note(format!("--missing worst counted {values} as {}.", self.options.worst())),
        }
    }

    /// The names, with a number after any that repeats an earlier one.
    fn distinct_names(&mut self) -> Vec<String> {
        let mut names: Vec<String> =
            self.candidates.iter().map(|candidate| printable(&candidate.name)).collect();
        let given: HashSet<&str> = names.iter().map(String::as_str).collect();
        if given.len() == names.len() {
            return names;
        }
        let (mut copies, mut renamed) = (HashMap::new(), Vec::new());
        for (index, name) in names.iter().enumerate() {
            let copy = copies.entry(name).and_modify(|copy| *copy += 1).or_insert(1);
            while *copy > 1 && given.contains(format!("{name} ({copy})").as_str()) {
                *copy += 1;
            }
            renamed.extend((*copy > 1).then(|| (index, format!("{name} ({copy})"))));
        }
        let new_names = list(renamed.iter().map(|(_, name)| name));
        self.note(format!("Some candidates share a name. All were kept, the later ones as {new_names}."));
        renamed.into_iter().for_each(|(index, name)| names[index] = name);
        names
    }

    fn reading(&self) -> String {
        let mut seen = HashSet::new();
        let ways: Vec<&str> =
            self.readings.iter().map(|(_, way)| way.as_str()).filter(|way| seen.insert(*way)).collect();
        match self.readings.len() {
            1 => ways.concat(),
            files if ways.len() > 3 => format!("{files} files, the first as {}", ways[0]),
            files => format!("{files} files: {}", ways.join(" | ")),
        }
    }
}
