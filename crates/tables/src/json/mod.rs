//! JSON: tables of one object a row, and the syntax that the log readers share.

pub(crate) mod table;

use std::borrow::Cow;
use std::fmt;

use memchr::memmem;
use serde::Deserialize;
use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use crate::Error;

/// Whether text starts as JSON does. A CSV header may start with a bracket too, but not with these.
pub(crate) fn is_json(text: &[u8]) -> bool {
    let mut signs = text.iter().filter(|byte| !byte.is_ascii_whitespace());
    matches!(
        (signs.next(), signs.next()),
        (Some(b'{'), Some(b'"' | b'}')) | (Some(b'['), Some(b'{' | b'[' | b']'))
    )
}

/// Puts quotation marks around the bare `NaN` and `Infinity` that Python writes, which are not JSON.
pub(crate) fn tame(text: &[u8]) -> Cow<'_, [u8]> {
    if memmem::find(text, b"NaN").is_none() && memmem::find(text, b"Infinity").is_none() {
        return Cow::Borrowed(text);
    }
    let (mut tamed, mut rest, mut in_string) = (Vec::with_capacity(text.len() + 64), text, false);
    while let Some(&byte) = rest.first() {
        let words = [&b"NaN"[..], b"Infinity", b"-Infinity"];
        let word = words.into_iter().find(|word| !in_string && rest.starts_with(word));
        let length = word.map_or(if byte == b'\\' { rest.len().min(2) } else { 1 }, <[u8]>::len);
        in_string ^= byte == b'"';
        let mark = word.map(|_| b'"');
        tamed.extend(mark.iter().chain(&rest[..length]).chain(&mark));
        rest = &rest[length..];
    }
    Cow::Owned(tamed)
}

/// The error for a whole document.
pub(crate) fn invalid(error: serde_json::Error) -> Error {
    let remedy = if error.is_eof() { "It seems cut short: write" } else { "Write" };
    Error::new(format!("the JSON cannot be read: {error}. {remedy} it again"))
}

/// The error for one line, whose number the caller adds.
pub(crate) fn invalid_line(error: serde_json::Error) -> Error {
    let message = error.to_string();
    let cause = message.split(" at line ").next().unwrap_or_default();
    Error::new(format!("{cause} at character {}. Each line must be one whole JSON object", error.column()))
}

#[derive(Deserialize)]
struct Text<'a>(#[serde(borrow)] Cow<'a, str>);

/// An object's members in order, with their values not yet parsed.
#[derive(Default)]
pub(crate) struct Object<'a>(pub(crate) Vec<(Cow<'a, str>, &'a RawValue)>);

impl<'a> Object<'a> {
    pub(crate) fn get(&self, key: &str) -> Option<&'a RawValue> {
        self.0.iter().find(|member| member.0 == key).map(|member| member.1)
    }

    /// The text of a member that is a string, a number or a truth value.
    pub(crate) fn text(&self, key: &str) -> Option<Cow<'a, str>> {
        self.get(key).filter(|value| !is_nested(value)).map(cell).filter(|text| !text.is_empty())
    }

    /// A member that is an object, or else an empty one.
    pub(crate) fn inner(&self, key: &str) -> Self {
        self.get(key).and_then(|value| serde_json::from_str(value.get()).ok()).unwrap_or_default()
    }

    /// The elements of a member that is an array.
    pub(crate) fn array<T: Deserialize<'a>>(&self, key: &str) -> Option<Vec<T>> {
        serde_json::from_str(self.get(key)?.get()).ok()
    }
}

impl<'de> Deserialize<'de> for Object<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Members;
        impl<'de> Visitor<'de> for Members {
            type Value = Object<'de>;

            fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
                formatter.write_str("an object")
            }

            fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
                let mut members = Vec::with_capacity(8);
                while let Some((Text(key), value)) = map.next_entry()? {
                    members.push((key, value));
                }
                Ok(Object(members))
            }
        }
        deserializer.deserialize_map(Members)
    }
}

pub(crate) fn is_nested(value: &RawValue) -> bool {
    value.get().starts_with(['{', '['])
}

/// A value as the cell of a table: a string's content, nothing for `null`, and anything else as written.
#[inline]
pub(crate) fn cell(value: &RawValue) -> Cow<'_, str> {
    match value.get() {
        "null" => Cow::Borrowed(""),
        text if !text.starts_with('"') => Cow::Borrowed(text),
        text if !text.contains('\\') => Cow::Borrowed(text[1..text.len() - 1].trim_ascii()),
        text => serde_json::from_str::<String>(text)
            .map_or(text.into(), |text| text.trim_ascii().to_owned().into()),
    }
}

/// The lines of `text` that are not blank, each with the byte where it starts.
pub(crate) fn lines(text: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    let mut start = 0;
    let lines = memchr::memchr_iter(b'\n', text).chain([text.len()]).map(move |end| {
        let from = std::mem::replace(&mut start, end + 1);
        (from, &text[from..end])
    });
    lines.filter(|(_, line)| !line.trim_ascii().is_empty())
}
