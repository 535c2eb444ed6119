//! JSON Lines, and arrays of objects: each object is a row and each key a column.

use std::borrow::Cow;

use hashbrown::HashMap;
use serde_json::value::RawValue;

use super::{Object, cell, invalid, invalid_line, lines, tame};
use crate::Decimal;
use crate::batch::{Batch, Sink};
use crate::blocks::{Blocks, Records, line_breaks};
use crate::error::{Error, Result, fail, quote};
use crate::layout::{Head, Plan, SAMPLE_CELLS, SAMPLE_ROWS};
use crate::number::{Cell, Notation, Rules};

/// Reads JSON Lines into `sink`.
pub(crate) fn read_lines(blocks: Blocks<'_>, sink: &mut impl Sink) -> Result<String> {
    let text = tame(blocks.whole_lines()?);
    let objects = lines(&text).map(|(start, line)| {
        let at_line = |error| invalid_line(error).at_line(1 + line_breaks(&text[..start]));
        serde_json::from_slice(line).map_err(at_line)
    });
    let (keys, plan) = plan(objects, sink)?;
    blocks.pour(0, &keys, &plan, sink)?;
    Ok("JSON Lines".into())
}

/// Reads a whole array of objects into `sink`.
pub(crate) fn read_array(text: &[u8], sink: &mut impl Sink) -> Result<String> {
    let elements: Vec<&RawValue> = serde_json::from_slice(text).map_err(invalid)?;
    let not_object =
        |_| Error::new("the JSON array holds something other than objects. Write one object for each row");
    let objects = elements.iter().map(|element| serde_json::from_str(element.get()).map_err(not_object));
    let (keys, plan) = plan(objects.clone(), sink)?;
    let (mut batch, mut record) = (Batch::default(), Vec::new());
    for (index, object) in objects.enumerate() {
        let pushed = keys.push(&plan, &object?, &mut record, &mut batch);
        pushed.map_err(|error| error.at(format_args!("object {}", index + 1)))?;
    }
    sink.take(&plan, &mut [batch], elements.len())?;
    Ok("a JSON array".into())
}

struct Keys {
    columns: HashMap<String, usize>,
}

/// Takes the keys of the first objects as the columns.
fn plan<'a>(objects: impl Iterator<Item = Result<Object<'a>>>, sink: &mut impl Sink) -> Result<(Keys, Plan)> {
    let (mut sample, mut cells) = (Vec::new(), 0);
    for object in objects.take(SAMPLE_ROWS) {
        let object = object?;
        cells += object.0.len();
        sample.push(object);
        if cells >= SAMPLE_CELLS {
            break;
        }
    }
    let (mut keys, mut names) = (Keys { columns: HashMap::new() }, Vec::new());
    for (key, _) in sample.iter().flat_map(|object| &object.0) {
        keys.columns.entry_ref(&**key).or_insert_with(|| {
            names.push(key.to_string());
            names.len() - 1
        });
    }
    if names.is_empty() {
        fail!("there is no row of values");
    }
    let mut rows = vec![Vec::new(); sample.len()];
    for (object, row) in sample.iter().zip(&mut rows) {
        keys.arrange(&names, object, row)?;
    }
    let rules = sink.rules();
    // A number in JSON has a decimal point, whatever the other files have.
    let rules = Rules { notation: Notation { decimal: Decimal::Point, ..rules.notation }, ..rules };
    Ok((keys, sink.plan(&Head::new(Some(names), &rows, rules))?))
}

impl Keys {
    /// Puts an object's values in the order of the columns. Returns a key that is not among them
    /// and has a number, if there is one.
    #[inline]
    fn arrange<'a, 'k>(
        &self,
        names: &[String],
        object: &'k Object<'a>,
        record: &mut Vec<Cow<'a, [u8]>>,
    ) -> Result<Option<&'k str>> {
        record.clear();
        record.resize(names.len(), Cow::Borrowed(&[]));
        let mut unknown = None;
        for (position, (key, value)) in object.0.iter().enumerate() {
            let in_place = names.get(position).is_some_and(|name| name == key).then_some(position);
            let text = match cell(value) {
                Cow::Borrowed(text) => Cow::Borrowed(text.as_bytes()),
                Cow::Owned(text) => Cow::Owned(text.into_bytes()),
            };
            match in_place.or_else(|| self.columns.get(&**key).copied()) {
                Some(column) if record[column].is_empty() => record[column] = text,
                Some(_) => fail!("the key {} occurs twice in one object. Rename one", quote(&**key)),
                None if matches!(Notation::new(None).parse(&text), Cell::Number(_)) => unknown = Some(&**key),
                None => {}
            }
        }
        Ok(unknown)
    }

    #[inline]
    fn push<'a>(
        &self,
        plan: &Plan,
        object: &Object<'a>,
        record: &mut Vec<Cow<'a, [u8]>>,
        batch: &mut Batch,
    ) -> Result<()> {
        match self.arrange(&plan.names, object, record)? {
            Some(key) if plan.takes_every_number => fail!(
                "the key {} is not in the first rows. Give every row the same keys, with null for a missing value",
                quote(key)
            ),
            _ => batch.push_record(plan, record),
        }
    }
}

impl Records for Keys {
    fn boundary(&self, text: &[u8], from: usize) -> Option<usize> {
        Some(from + memchr::memchr(b'\n', text.get(from..)?)? + 1)
    }

    fn parse(&self, plan: &Plan, text: &[u8], batch: &mut Batch) -> Result<(), (usize, Error)> {
        let tamed = tame(text);
        let mut record = Vec::new();
        // Taming moves bytes but no line breaks, so the lines pair up.
        for ((start, _), (_, line)) in lines(text).zip(lines(&tamed)) {
            // Checking the line once is quicker than checking each of its strings.
            str::from_utf8(line)
                .map_err(|_| Error::new("the line is not text in UTF-8. Save the file in UTF-8"))
                .and_then(|line| serde_json::from_str(line).map_err(invalid_line))
                .and_then(|object| self.push(plan, &object, &mut record, batch))
                .map_err(|error| (start, error))?;
        }
        Ok(())
    }
}
