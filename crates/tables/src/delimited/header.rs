//! Tells titles, a header and the first row of values apart.

use std::collections::HashSet;

use super::fields::Field;
use crate::error::{Result, fail};
use crate::keys::whole_number;
use crate::layout::names;
use crate::number::{Cell, Notation, Rules};
use crate::values::is_bit;

/// The number of rows above the header: short rows of text, where a fuller row of names follows.
pub(super) fn titles(rows: &[Vec<Field<'_>>], header: Option<bool>, notation: Notation) -> usize {
    let filled = |row: &Vec<Field<'_>>| row.iter().rposition(|cell| !cell.is_empty()).map_or(0, |at| at + 1);
    let is_text = |cell: &Field<'_>| notation.parse(cell) == Cell::Text;
    let mut widths: Vec<usize> = rows.iter().map(filled).collect();
    widths.sort_unstable();
    let usual = widths[widths.len() * 3 / 4];
    let is_title = |row: &&Vec<Field<'_>>| {
        let starts_with_text = row.iter().find(|cell| !cell.is_empty()).is_some_and(is_text);
        starts_with_text && (filled(row) < usual || row[0].starts_with(b"# "))
    };
    let titles = rows.iter().take_while(is_title).count();
    let below = &rows[titles..];
    let stated = header == Some(true) && rows[..titles].iter().all(|row| filled(row) == 1);
    if below.len() > 1 && (stated || has_names(below, notation)) { titles } else { 0 }
}

/// Whether the first row has text above numbers, or one of the usual names of an id.
fn has_names(rows: &[Vec<Field<'_>>], notation: Notation) -> bool {
    rows[0].iter().enumerate().any(|(column, cell)| {
        let mut below = rows[1..].iter().filter_map(|row| row.get(column)).map(|cell| notation.parse(cell));
        notation.parse(cell) == Cell::Text
            && (below.all(|cell| cell != Cell::Text) || names::is_key(&String::from_utf8_lossy(cell)))
    })
}

/// Whether the first row holds names.
pub(super) fn is_header(rows: &[Vec<Field<'_>>], rules: &Rules) -> Result<bool> {
    let number = |cell: &Field<'_>| match rules.notation.parse(cell) {
        Cell::Number(value) => Some(value),
        _ => None,
    };
    let (first, rest) = (&rows[0], &rows[1..]);
    let columns: Vec<usize> = (0..first.len()).filter(|&column| number(&first[column]).is_some()).collect();
    if columns.is_empty() || has_names(rows, rules.notation) || has_index(first, rest) {
        return Ok(true);
    }
    let top = || columns.iter().filter_map(|&column| number(&first[column]));
    let cells_below = || rest.iter().flat_map(|row| columns.iter().filter_map(|&column| row.get(column)));
    let below = || cells_below().filter_map(number);

    // pandas calls unnamed columns 0, 1, 2, …
    let counts =
        columns.iter().enumerate().all(|(index, &column)| whole_number(&first[column]) == Some(index));
    let spelled_apart = cells_below().all(|cell| whole_number(cell).is_none());
    if rest.is_empty() {
        return Ok(false);
    } else if counts && (spelled_apart || (columns.len() > 2 && !rules.allows(2.0))) {
        return Ok(true);
    } else if rules.range.is_none() && !(counts && columns.len() > 2) {
        return Ok(false);
    }
    let distinct = top().map(f64::to_bits).collect::<HashSet<_>>().len() == columns.len();
    let from_savetxt = columns.iter().all(|&column| matches!(first[column].get(20..22), Some(b"e+" | b"e-")));
    if (top().all(is_bit) && !counts) || from_savetxt {
        return Ok(false);
    }
    let only_top_is_outside =
        !top().any(|value| rules.allows(value)) && below().all(|value| rules.allows(value));
    let only_top_is_real = top().filter(|&value| !is_bit(value)).count() > 1 && below().all(is_bit);
    if distinct && columns.len() > 1 && rest.len() >= 10 && (only_top_is_outside || only_top_is_real) {
        return Ok(true);
    }
    fail!(
        "the first row is numbers, which could be names or values. Pass --header if they name the \
         columns, or --no-header if they are the first example"
    )
}

/// Whether the first column has no name and counts the rows, as pandas writes it.
fn has_index(first: &[Field<'_>], rest: &[Vec<Field<'_>>]) -> bool {
    let ids: HashSet<_> = rest.iter().map(|row| &row[0]).collect();
    let is_id = |id: &&Field<'_>| whole_number(id).is_some() || fast_float2::parse::<f64, _>(id).is_err();
    first[0].is_empty() && rest.len() > 2 && ids.len() == rest.len() && ids.iter().all(is_id)
}
