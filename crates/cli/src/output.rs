//! Writing to the terminal.

use std::io::{ErrorKind, Write};

use anyhow::{Context, Result};
use comfy_table::{CellAlignment, Table, presets};

/// Writes a result to standard output. A reader that stops early, as `head` does, is no error.
pub(crate) fn print(text: &str) -> Result<()> {
    let mut out = std::io::stdout().lock();
    match writeln!(out, "{}", text.trim_end()).and_then(|()| out.flush()) {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Writes a result as JSON.
pub(crate) fn print_json(value: &impl serde::Serialize) -> Result<()> {
    print(&serde_json::to_string_pretty(value)?)
}

/// Writes a labelled message to standard error.
pub(crate) fn complain(label: &str, message: &str) {
    let lines: Vec<String> = message.lines().map(plain).collect();
    // There is nowhere left to report a failure to write here.
    let _ = writeln!(std::io::stderr(), "{label}: {}", lines.join("\n"));
}

/// Users' text with every character that a terminal would act on spelled out.
pub(crate) fn plain(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        let reorders = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
        if character.is_control() || reorders {
            out.extend(character.escape_default())
        } else {
            out.push(character)
        }
    }
    out
}

/// A paragraph of users' and our text, folded to the width of a terminal.
pub(crate) fn paragraph(first_indent: &str, text: &str) -> String {
    let indent = " ".repeat(first_indent.len());
    let options = textwrap::Options::new(100).initial_indent(first_indent).subsequent_indent(&indent);
    textwrap::fill(
        &plain(text),
        options.break_words(false).word_splitter(textwrap::WordSplitter::NoHyphenation),
    )
}

/// Rows in aligned columns. The first `numeric` columns are aligned to the right.
pub(crate) fn columns(rows: impl IntoIterator<Item = Vec<String>>, numeric: usize) -> String {
    let mut table = Table::new();
    table.load_style(presets::NOTHING);
    table.add_rows(rows.into_iter().map(|row| row.iter().map(|cell| plain(cell)).collect::<Vec<_>>()));
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((2, 0));
        if index < numeric {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

/// A count with its thousands separated.
pub(crate) fn count(value: impl TryInto<u64>) -> String {
    indicatif::HumanCount(value.try_into().unwrap_or(u64::MAX)).to_string()
}

/// A count and its noun, in the plural if need be.
pub(crate) fn counted(value: usize, noun: &str) -> String {
    format!("{} {noun}{}", count(value), if value == 1 { "" } else { "s" })
}
