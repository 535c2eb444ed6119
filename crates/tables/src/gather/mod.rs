//! Gathers the values of every file under their example and candidate.

mod finish;

use crate::batch::{self, Batch, Sink};
use crate::candidate::Candidate;
use crate::error::{Result, count, fail, quote};
use crate::keys::Dictionary;
use crate::layout::results::{self, Shape};
use crate::layout::{Head, Key, Kind, Plan, Role, names};
use crate::limits;
use crate::logs::Seen;
use crate::number::Rules;
use crate::{Dialect, Entries, Missing, Options};

/// The file being read.
#[derive(Default)]
struct File {
    label: String,
    /// The name of its candidate if it holds only one. `None` if it is the only file.
    stem: Option<String>,
    shape: Option<Shape>,
    /// For each column of values, its candidate or, if the file is transposed, its example.
    targets: Vec<usize>,
    rows: usize,
    layout: String,
}

pub(crate) struct Gather<'a> {
    pub(crate) options: &'a Options,
    pub(crate) logs: Seen,
    file: File,
    columns: Vec<Entries>,
    candidates: Vec<Candidate>,
    /// The names met in rows, and the candidate of each.
    named: (Dictionary, Vec<usize>),
    /// Whether examples have ids. Without them, files are joined by position.
    has_ids: Option<bool>,
    ids: Dictionary,
    examples: usize,
    groups: Dictionary,
    group_of: Vec<u32>,
    /// 1 for each example to leave out.
    dropped: Entries,
    values_read: u64,
    blank_rows: usize,
    /// Each file's label, and how it was read.
    readings: Vec<(String, String)>,
    notes: Vec<String>,
}

impl<'a> Gather<'a> {
    pub(crate) fn new(options: &'a Options) -> Self {
        Self {
            options,
            logs: Seen::default(),
            file: File::default(),
            columns: Vec::new(),
            candidates: Vec::new(),
            named: Default::default(),
            has_ids: None,
            ids: Dictionary::default(),
            examples: 0,
            groups: Dictionary::default(),
            group_of: Vec::new(),
            dropped: Entries::default(),
            values_read: 0,
            blank_rows: 0,
            readings: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub(crate) fn start_file(&mut self, label: String, stem: Option<String>) {
        self.file = File { label, stem, ..File::default() };
    }

    pub(crate) fn end_file(&mut self, format: &str) -> Result<()> {
        let File { label, rows, layout, shape, targets, .. } = std::mem::take(&mut self.file);
        if rows == 0 {
            let chosen = self.options.filter.is_some() || self.options.metric.is_some();
            fail!("there is no row of values{}", if chosen { " with that --filter or --metric" } else { "" });
        }
        if shape == Some(Shape::Wide) && !self.options.transpose && targets.len() > 2 * rows && rows > 1 {
            self.note("There are far more columns than rows. If each row is a candidate, pass --transpose.");
        }
        if self.has_ids == Some(false) && shape == Some(Shape::Wide) && !self.readings.is_empty() {
            if self.columns[0].rows() != rows {
                fail!(
                    "there are {}, but {} in the first file, and no ids to join them on. Add a column \
                     called \"id\" to each",
                    count(rows, "row"),
                    self.columns[0].rows()
                );
            }
            self.note("The files have no example ids, so they were joined by the order of their rows.");
        }
        self.readings
            .push((label, if layout.is_empty() { format.into() } else { format!("{format}; {layout}") }));
        Ok(())
    }

    pub(crate) fn note(&mut self, note: impl Into<String>) {
        let note = note.into();
        if !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// The file's stem, if it is one of several.
    pub(crate) fn stem(&self) -> Option<&str> {
        self.file.stem.as_deref()
    }

    /// The plan for a log, whose reader makes records of an example, a candidate, a value and a group.
    pub(crate) fn plan_log(&mut self, metric: &str) -> Result<Plan> {
        self.expect_ids(true)?;
        self.file.shape = Some(Shape::Long);
        self.check_direction(metric);
        let group = if self.options.group.is_some() { Role::Key(Key::Group) } else { Role::Skip };
        let roles = vec![Role::Key(Key::Example), Role::Key(Key::Candidate), Role::Value, group];
        let names = ["example", "candidate", metric, "group"].map(str::to_owned).into();
        Plan::new(&Head::of_kinds(Some(names), vec![Kind::Text; 4], self.rules()), roles, Vec::new())
    }

    /// Warns if the name of the values suggests the other direction.
    fn check_direction(&mut self, name: &str) {
        let (opposite, given, other) = match self.options.scores {
            true => (names::LOWER_IS_BETTER, "higher", "--losses"),
            false => (names::HIGHER_IS_BETTER, "lower", "--scores"),
        };
        if opposite.contains(&names::plain(name).as_str()) {
            self.note(format!(
                "A {given} {} was taken to be better. If it is not, pass {other}.",
                quote(name)
            ));
        }
    }

    fn expect_ids(&mut self, has_ids: bool) -> Result<()> {
        if *self.has_ids.get_or_insert(has_ids) != has_ids {
            fail!(
                "only some of the files have example ids, so they cannot be joined. Add a column \"id\" to each"
            );
        }
        Ok(())
    }

    fn new_candidate(&mut self, name: String) -> usize {
        self.columns.push(Entries::default());
        self.candidates.push(Candidate::new(name));
        self.columns.len() - 1
    }

    #[inline]
    fn candidate_called(&mut self, name: &[u8]) -> usize {
        let index = self.named.0.index(name);
        if index == self.named.1.len() {
            let candidate = self.new_candidate(String::from_utf8_lossy(name).into_owned());
            self.named.1.push(candidate);
        }
        self.named.1[index]
    }

    /// The row of an example, given its id or else its position in the file.
    #[inline]
    fn example(&mut self, id: Option<&[u8]>, position: usize, group: Option<&[u8]>) -> usize {
        let mut row = id.map_or(position, |id| self.ids.index(id));
        if let Some(name) = group {
            let group = self.groups.index(name) as u32;
            if let Some(id) = id.filter(|_| self.group_of.get(row).is_some_and(|&known| known != group)) {
                row = self.ids.index(&[id, b" in group ", name].concat());
                self.note("Some ids occur in more than one group, and were taken to be different examples.");
            }
            if row == self.group_of.len() {
                self.group_of.push(group);
            }
        }
        self.examples = self.examples.max(row + 1);
        row
    }

    #[inline]
    fn put(&mut self, candidate: usize, example: usize, value: f64) -> Result<()> {
        self.values_read += 1;
        if self.examples as u64 * self.columns.len() as u64 > self.values_read + limits::ABSENT_CELLS {
            fail!(
                "{} examples by {} candidates have only {} values so far, past the limit of {} absent cells. \
                 Check --example and --candidate; if they are right, sort the file by either",
                self.examples,
                self.columns.len(),
                self.values_read,
                limits::ABSENT_CELLS
            );
        }
        self.candidates[candidate].put(&mut self.columns[candidate], example, value);
        Ok(())
    }

    fn hole(&mut self, candidate: usize, example: usize) {
        self.candidates[candidate].holes += 1;
        if self.options.missing == Missing::DropRows {
            self.dropped.set(example, 1.0);
        }
    }

    /// The example and the candidate of each row of `batch`, where rows have them.
    fn locate(&mut self, batch: &Batch, shape: Shape) -> Vec<(u32, u32)> {
        let key = |key: Key, row| {
            Some(&batch.keys[key as usize]).filter(|all| all.len() > 0).map(|all| all.get(row))
        };
        let first = self.file.rows;
        self.file.rows += batch.rows;
        let place = |row: usize| {
            let name = key(Key::Candidate, row);
            if shape == Shape::Transposed {
                let name =
                    name.map_or((first + row).to_string(), |name| String::from_utf8_lossy(name).into());
                return (0, self.new_candidate(name) as u32);
            }
            let example = self.example(key(Key::Example, row), first + row, key(Key::Group, row));
            (example as u32, name.map_or(0, |name| self.candidate_called(name)) as u32)
        };
        (0..batch.rows).map(place).collect()
    }

    /// The candidate and the example of a cell, from its row's place and its column.
    #[inline]
    fn cell(&self, shape: Shape, (example, candidate): (u32, u32), column: usize) -> (usize, usize) {
        match shape {
            Shape::Wide => (self.file.targets[column], example as usize),
            Shape::Long => (candidate as usize, example as usize),
            Shape::Transposed => (candidate as usize, self.file.targets[column]),
        }
    }

    /// Whether these rows of a wide file simply continue its columns.
    fn continues(&self, places: &[Vec<(u32, u32)>]) -> bool {
        let first = self.file.targets[0];
        let rows = self.columns[first].rows();
        self.candidates[first].has_no_gap()
            && places.iter().flatten().zip(rows..).all(|(place, row)| place.0 as usize == row)
    }
}

impl Sink for Gather<'_> {
    fn dialect(&self) -> &Dialect {
        &self.options.dialect
    }

    fn rules(&self) -> Rules {
        Rules::for_results(self.options)
    }

    fn transposes(&self) -> bool {
        self.options.transpose
    }

    fn plan(&mut self, head: &Head) -> Result<Plan> {
        if !self.options.tasks.is_empty() {
            fail!("--task chooses among logs, and this is a table. Leave it out");
        }
        let transpose = self.options.transpose && !head.is_array();
        let layout = results::decide(head, self.options, transpose, self.file.stem.is_some())?;
        let (plan, shape) = (layout.plan, layout.shape);
        self.expect_ids(if transpose { head.named } else { plan.key(Key::Example).is_some() })?;
        for (position, &column) in plan.values.iter().enumerate() {
            let name = &plan.names[column];
            let target = match (shape, &self.file.stem) {
                (Shape::Long, _) => continue,
                (Shape::Transposed, _) => self.example(head.named.then_some(name.as_bytes()), position, None),
                (Shape::Wide, Some(stem)) if plan.values.len() == 1 => self.new_candidate(stem.clone()),
                (Shape::Wide, Some(stem)) if !head.named => self.new_candidate(format!("{stem} {name}")),
                (Shape::Wide, _) if name.is_empty() => self.new_candidate(column.to_string()),
                (Shape::Wide, _) => self.new_candidate(name.clone()),
            };
            self.file.targets.push(target);
        }
        if let [column] = plan.values[..] {
            self.check_direction(&plan.names[column]);
        }
        layout.notes.into_iter().for_each(|note| self.note(note));
        (self.file.shape, self.file.layout) = (Some(shape), layout.description);
        Ok(plan)
    }

    fn take(&mut self, plan: &Plan, batches: &mut [Batch], expected: usize) -> Result<()> {
        let (shape, width) = (self.file.shape.unwrap_or(Shape::Wide), plan.values.len());
        let places: Vec<_> = batches.iter().map(|batch| self.locate(batch, shape)).collect();
        limits::check_shape(self.examples as u64, self.columns.len() as u64)?;
        for (batch, places) in batches.iter().zip(&places) {
            self.blank_rows += batch.blank_rows;
            for &(row, column) in &batch.holes {
                let (candidate, example) = self.cell(shape, places[row as usize], column as usize);
                self.hole(candidate, example);
            }
        }
        if shape == Shape::Wide && self.continues(&places) {
            self.values_read += batches.iter().map(|batch| (batch.rows * width) as u64).sum::<u64>();
            batch::append(&mut self.columns[self.file.targets[0]..], batches, expected);
            return Ok(());
        }
        for (batch, places) in batches.iter().zip(&places) {
            for (row, &place) in places.iter().enumerate() {
                for column in 0..width {
                    let (candidate, example) = self.cell(shape, place, column);
                    self.put(candidate, example, batch.get(row, column, width))?;
                }
            }
        }
        Ok(())
    }
}
