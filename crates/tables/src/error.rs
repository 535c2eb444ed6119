//! The crate's one error type, and how a file's text is quoted in messages.

use std::fmt;

/// Why an input was refused: the place, the cause and the remedy. It holds no control characters.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    /// From the outside in: file, line, column.
    place: Vec<String>,
    message: String,
}

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Returns an [`Error`] with a formatted message.
macro_rules! fail {
    ($($argument:tt)*) => { return Err($crate::Error::new(format!($($argument)*))) };
}
pub(crate) use fail;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { place: Vec::new(), message: message.into() }
    }

    /// Adds a place that encloses those already named.
    pub(crate) fn at(mut self, place: impl fmt::Display) -> Self {
        self.place.insert(0, place.to_string());
        self
    }

    pub(crate) fn at_line(self, line: usize) -> Self {
        self.at(format_args!("line {line}"))
    }

    pub(crate) fn in_file(self, label: &str) -> Self {
        if label.is_empty() { self } else { self.at(label) }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.place.is_empty() {
            write!(formatter, "{}: ", printable(&self.place.join(", ")))?;
        }
        formatter.write_str(&printable(&self.message))
    }
}

impl std::error::Error for Error {}

impl From<std::io::Error> for Error {
    fn from(error: std::io::Error) -> Self {
        Self::new(format!("cannot be read: {error}"))
    }
}

/// `text` with the characters that could move a terminal's cursor or reorder a line spelled as escapes.
pub(crate) fn printable(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            out.extend(character.escape_default());
        } else {
            out.push(character);
        }
    }
    out
}

/// A name or a cell in quotation marks, cut short if it is long.
pub(crate) fn quote(text: impl AsRef<[u8]>) -> String {
    let text = String::from_utf8_lossy(text.as_ref());
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("\"{}…\"", &text[..end]),
        None => format!("\"{text}\""),
    }
}

/// The first few of `names`, quoted.
pub(crate) fn list<T: AsRef<[u8]>>(names: impl IntoIterator<Item = T>) -> String {
    let mut names = names.into_iter();
    let shown = names.by_ref().take(8).map(quote).collect::<Vec<_>>().join(", ");
    match names.count() {
        0 => shown,
        more => format!("{shown} and {more} more"),
    }
}

/// "1 row", "2 rows".
pub(crate) fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}
