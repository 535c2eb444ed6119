//! Works out the delimiter, the decimal mark and where the table starts, from the first rows.

use super::fields::{Cursor, Field};
use super::header;
use crate::blocks::line_breaks;
use crate::error::{Result, count, fail};
use crate::layout::{Head, SAMPLE_CELLS, SAMPLE_ROWS};
use crate::number::{Cell, Notation, Rules};
use crate::{Decimal, Dialect};

pub(super) struct Found {
    pub(super) head: Head,
    pub(super) delimiter: u8,
    /// The byte where the first row of values starts.
    pub(super) start: usize,
    pub(super) description: String,
}

/// The first rows that are not blank, each with the byte where it starts.
struct Sample<'a> {
    starts: Vec<usize>,
    rows: Vec<Vec<Field<'a>>>,
}

/// In order of preference: a comma also turns up as a decimal mark, and a space as padding.
const DELIMITERS: [(u8, &str); 5] = [
    (b'\t', "TSV"),
    (b';', "CSV with semicolons"),
    (b',', "CSV"),
    (b'|', "text divided by bars"),
    (b' ', "text divided by spaces"),
];

pub(super) fn sniff(text: &[u8], dialect: &Dialect, mut rules: Rules) -> Result<Found> {
    if memchr::memchr(0, &text[..text.len().min(4096)]).is_some() {
        fail!("the file is not text in UTF-8, or in UTF-16 with a byte-order mark. Save it as CSV in UTF-8");
    }
    let delimiter = dialect.delimiter.unwrap_or_else(|| choose_delimiter(text, dialect));
    let Sample { mut starts, mut rows } = sample(text, delimiter, SAMPLE_ROWS, true)?;
    if rows.is_empty() {
        fail!("every cell is empty. The file needs a row for each example and a column for each candidate");
    }
    let cells = || rows.iter().skip(usize::from(rows.len() > 1)).flatten();
    let is_number = |cell: &[u8]| matches!(rules.notation.parse(cell), Cell::Number(_));
    let commas = cells().any(|cell| cell.contains(&b',') && !cell.contains(&b'.') && is_number(cell));
    let percentages = cells().any(|cell| cell.ends_with(b"%") && is_number(cell));
    if commas && !rules.notation.stated {
        rules.notation.decimal = Decimal::Comma;
    }

    let titles = header::titles(&rows, dialect.header, rules.notation);
    rows.drain(..titles);
    starts.drain(..titles);
    let at_first_row = |error: crate::Error| error.at_line(1 + line_breaks(&text[..starts[0]]));
    let named = dialect.header.map_or_else(|| header::is_header(&rows, &rules), Ok).map_err(at_first_row)?;
    let Some(&start) = starts.get(usize::from(named)) else {
        fail!("there is a header but no row of values. Add a row for each example")
    };
    let name = |cell: &Field<'_>| String::from_utf8_lossy(cell).into_owned();
    let names = named.then(|| rows[0].iter().map(name).collect());
    let head = Head::new(names, &rows[usize::from(named)..], rules);

    let known = DELIMITERS.iter().find(|known| known.0 == delimiter);
    let format = known.map_or(format!("text divided by {:?}", char::from(delimiter)), |known| known.1.into());
    let percent = if rules.notation.percent_points { "100% read as 100" } else { "100% read as 1" };
    let details = [
        Some(format),
        (rules.notation.decimal == Decimal::Comma).then(|| "decimal commas".into()),
        percentages.then(|| percent.into()),
        (titles > 0).then(|| format!("{} skipped", count(titles, "title line"))),
        Some(if named { "a header" } else { "no header" }.into()),
    ];
    let description = details.into_iter().flatten().collect::<Vec<_>>().join(", ");
    Ok(Found { head, delimiter, start, description })
}

/// The delimiter that divides the first rows into the most numbers.
fn choose_delimiter(text: &[u8], dialect: &Dialect) -> u8 {
    let notation = Notation::new(None);
    let score = |delimiter: u8| {
        let rows = sample(text, delimiter, 20, false).map_or(Vec::new(), |sample| sample.rows);
        let divided = rows.iter().filter(|row| row.len() > 1).flatten();
        let numbers = divided.filter(|cell| matches!(notation.parse(cell), Cell::Number(_) | Cell::Unclear));
        // One column of numbers with decimal commas divides at those commas, but its header does not.
        let splits_numbers = dialect.decimal == Some(Decimal::Comma) && delimiter == b',';
        if splits_numbers && rows.first().is_some_and(|row| row.len() == 1) { 0 } else { numbers.count() }
    };
    let start = &text[..text.len().min(1 << 20)];
    let present = || DELIMITERS.iter().map(|known| known.0).filter(|&byte| start.contains(&byte));
    let scored = present().filter(|&byte| byte != b' ').map(|byte| (score(byte), byte));
    match scored.rev().max_by_key(|&(score, _)| score) {
        Some((1.., delimiter)) => delimiter,
        _ if start.contains(&b' ') && is_spaced(text) => b' ',
        Some((_, delimiter)) if dialect.decimal != Some(Decimal::Comma) => delimiter,
        _ => b'\t',
    }
}

/// Whether the last row sampled is several numbers with spaces between, as `numpy.savetxt` writes them.
fn is_spaced(text: &[u8]) -> bool {
    let is_number = |cell: &&Field<'_>| fast_float2::parse::<f64, _>(cell).is_ok();
    let rows = sample(text, b' ', 20, false).map_or(Vec::new(), |sample| sample.rows);
    rows.last().is_some_and(|row| row.iter().filter(is_number).count() > 1)
}

/// Up to `limit` rows. A row that cannot be read ends the sample, and is an error if `strict` and
/// too few came before it to judge by.
fn sample(text: &[u8], delimiter: u8, limit: usize, strict: bool) -> Result<Sample<'_>> {
    let mut cursor = Cursor { rest: text, delimiter };
    let (mut starts, mut rows, mut cells) = (Vec::new(), Vec::new(), 0);
    while !cursor.rest.is_empty() && rows.len() < limit && (cells < SAMPLE_CELLS || rows.len() < 3) {
        let (start, mut row) = (text.len() - cursor.rest.len(), Vec::new());
        match cursor.record(&mut row) {
            Ok(true) => {}
            Ok(false) => {
                cells += row.len();
                starts.push(start);
                rows.push(row);
            }
            Err(error) if strict && rows.len() < 2 => {
                return Err(error.at_line(1 + line_breaks(&text[..start])));
            }
            Err(_) => break,
        }
    }
    Ok(Sample { starts, rows })
}
