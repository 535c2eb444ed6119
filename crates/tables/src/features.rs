//! Tables of raw features, with a label to predict.

use crate::batch::{self, Batch, Sink};
use crate::error::{Result, count, fail, list, printable, quote};
use crate::keys::Dictionary;
use crate::layout::{Head, Key, Kind, Plan, Role, names};
use crate::number::{Notation, Rules};
use crate::{Dialect, Entries, limits};

/// Named columns of finite numbers, all of the same positive length.
#[derive(Clone, Debug, PartialEq)]
pub struct Features {
    /// The features' names, free of control characters. Those of a file with no header are their
    /// positions in it: 0, 1, 2, …
    pub names: Vec<String>,
    /// The features, without the label and without ids.
    pub columns: Vec<Vec<f64>>,
    /// The label of each row. `None` only if it was [unused](LabelColumn::Unused).
    pub labels: Option<Labels>,
    /// One line that says how the file was read.
    pub reading: String,
    /// Warnings, and what was left out.
    pub notes: Vec<String>,
}

/// The column to predict.
#[derive(Clone, Debug, PartialEq)]
pub struct Labels {
    /// Each row's number or, for labels that are text, its index in `texts`.
    pub values: Vec<f64>,
    /// The distinct texts in sorted order. Empty if the labels are numbers.
    pub texts: Vec<String>,
}

/// The name of the label's column.
#[derive(Clone, Copy, Debug)]
pub enum LabelColumn<'a> {
    /// The file must have it, as rows to learn from do.
    Required(&'a str),
    /// The rows are to be predicted, so any label is passed over with every other column not named.
    Unused {
        /// The columns to read, in the order wanted. A file with no header and just this many
        /// columns gives them in its own order.
        features: &'a [String],
    },
}

pub(crate) struct FeatureSink<'a> {
    dialect: &'a Dialect,
    label: LabelColumn<'a>,
    names: Vec<String>,
    columns: Vec<Entries>,
    /// Where the label is among `columns`, if it is numbers.
    label_at: Option<usize>,
    /// How the label spells false and true, if it does.
    truth_words: Option<[&'static str; 2]>,
    /// Where each feature goes, if they are wanted in another order than the file's.
    places: Vec<usize>,
    texts: Dictionary,
    codes: Vec<u32>,
    blank_rows: usize,
    notes: Vec<String>,
}

impl<'a> FeatureSink<'a> {
    pub(crate) fn new(dialect: &'a Dialect, label: LabelColumn<'a>) -> Self {
        Self {
            dialect,
            label,
            names: Vec::new(),
            columns: Vec::new(),
            label_at: None,
            truth_words: None,
            places: Vec::new(),
            texts: Dictionary::default(),
            codes: Vec::new(),
            blank_rows: 0,
            notes: Vec::new(),
        }
    }

    pub(crate) fn finish(mut self, reading: &str) -> Result<Features> {
        if self.columns.first().is_none_or(|column| column.rows() == 0) {
            fail!("there is no row of values");
        }
        let labels = match self.label_at {
            Some(at) => {
                self.names.remove(at);
                let values = self.columns.remove(at).into_vec();
                let words =
                    self.truth_words.filter(|_| values.iter().all(|&value| value == 0.0 || value == 1.0));
                Some(Labels { values, texts: words.into_iter().flatten().map(String::from).collect() })
            }
            None => (!self.codes.is_empty()).then(|| self.text_labels()),
        };
        if self.columns.is_empty() {
            fail!("there is no feature beside the label. If one was taken for an id, name it with --keep");
        }
        if self.blank_rows > 0 {
            self.notes.push(format!("Skipped {} with every cell empty.", count(self.blank_rows, "row")));
        }
        if !self.places.is_empty() {
            let mut placed: Vec<_> = self.places.iter().zip(self.columns).collect();
            placed.sort_by_key(|&(place, _)| place);
            self.columns = placed.into_iter().map(|(_, column)| column).collect();
        }
        Ok(Features {
            names: self.names,
            columns: self.columns.into_iter().map(Entries::into_vec).collect(),
            labels,
            reading: printable(reading),
            notes: self.notes.iter().map(|note| printable(note)).collect(),
        })
    }

    /// Reads the named `features` and nothing else.
    fn plan_only(&mut self, head: &Head, features: &[String]) -> Result<Plan> {
        let by_position = !head.named && head.names.len() == features.len();
        let shown: Vec<String> = head.names.iter().map(|name| printable(name)).collect();
        let mut places = vec![None; shown.len()];
        for (place, name) in features.iter().enumerate() {
            let exact =
                || (0..shown.len()).find(|&column| places[column].is_none() && shown[column] == *name);
            let column = if by_position { Some(place) } else { exact().or_else(|| head.find("", name).ok()) };
            let Some(column) = column.filter(|&column| places[column].is_none()) else {
                fail!(
                    "the feature {} is missing: the columns are {}. Name them as in the file that was learned from",
                    quote(name),
                    list(&shown)
                );
            };
            places[column] = Some(place);
        }
        if by_position && features != shown {
            self.notes
                .push("The rows to predict have no header, so their columns were taken in order.".to_owned());
        }
        let roles = places.iter().map(|place| place.map_or(Role::Skip, |_| Role::Value)).collect();
        (self.names, self.places) = (features.to_vec(), places.into_iter().flatten().collect());
        self.columns = vec![Entries::Reals(Vec::new()); features.len()];
        Plan::new(head, roles, Vec::new())
    }

    /// Numbers the texts in sorted order, so that the order of the rows does not matter.
    fn text_labels(&self) -> Labels {
        let mut order: Vec<usize> = (0..self.texts.len()).collect();
        order.sort_by_key(|&code| self.texts.text(code));
        let mut ranks = vec![0.0; order.len()];
        order.iter().enumerate().for_each(|(rank, &code)| ranks[code] = rank as f64);
        Labels {
            values: self.codes.iter().map(|&code| ranks[code as usize]).collect(),
            texts: order.iter().map(|&code| printable(&self.texts.text(code))).collect(),
        }
    }
}

impl Sink for FeatureSink<'_> {
    fn dialect(&self) -> &Dialect {
        self.dialect
    }

    fn rules(&self) -> Rules {
        Rules { range: None, fill: None, notation: Notation::new(self.dialect.decimal) }
    }

    fn transposes(&self) -> bool {
        false
    }

    fn plan(&mut self, head: &Head) -> Result<Plan> {
        let (stated, label) = match self.label {
            LabelColumn::Required(name) => {
                (head.stated_roles(self.dialect)?, Some(head.find("--label", name)?))
            }
            LabelColumn::Unused { features } => return self.plan_only(head, features),
        };
        self.truth_words = label.and_then(|column| head.truth_words(column));
        let (mut roles, mut ids) = (Vec::new(), Vec::new());
        for (column, name) in head.names.iter().enumerate() {
            let is_id = head.is_named_index(column) || head.is_called(column, names::EXAMPLE);
            roles.push(match stated[column] {
                _ if label == Some(column) && head.is_text(column) => Role::Key(Key::Label),
                _ if label == Some(column) => Role::Value,
                Some(role) => role,
                None if is_id => {
                    ids.push(name);
                    Role::Skip
                }
                None if head.is_text(column) => fail!(
                    "column {} holds text, and a feature must be a number. Encode it as numbers, or leave it \
                     out with --ignore {0}",
                    quote(name)
                ),
                None if head.kinds[column] == Kind::Counter => {
                    let name = quote(name);
                    self.notes.push(format!(
                        "Feature {name} counts the rows. If it is an id, pass --ignore {name}."
                    ));
                    Role::Value
                }
                None => Role::Value,
            });
        }
        if !ids.is_empty() {
            self.notes.push(format!("Left out as ids or row numbers: {}. --keep takes one in.", list(ids)));
        }
        let plan = Plan::new(head, roles, Vec::new())?;
        self.names = plan.values.iter().map(|&column| printable(&head.names[column])).collect();
        self.columns = vec![Entries::Reals(Vec::new()); plan.values.len()];
        self.label_at = plan.values.iter().position(|&column| Some(column) == label);
        Ok(plan)
    }

    fn take(&mut self, _: &Plan, batches: &mut [Batch], expected: usize) -> Result<()> {
        for batch in &*batches {
            let labels = &batch.keys[Key::Label as usize];
            self.codes.extend((0..labels.len()).map(|row| self.texts.index(labels.get(row)) as u32));
            self.blank_rows += batch.blank_rows;
        }
        batch::append(&mut self.columns, batches, expected);
        limits::check_shape(self.columns[0].rows() as u64, self.columns.len() as u64)
    }
}
