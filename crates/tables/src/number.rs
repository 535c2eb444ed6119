//! From the text of a cell to a value that is allowed.

use crate::error::{Result, fail, quote};
use crate::{Decimal, Missing, Options};

/// What the text of a cell holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cell {
    Number(f64),
    /// Nothing, or a word for nothing.
    Absent,
    /// Digits whose marks can be read in two ways, such as 1,234, or in none.
    Unclear,
    Text,
}

/// How numbers are spelled.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Notation {
    pub(crate) decimal: Decimal,
    /// Whether the caller stated the mark.
    pub(crate) stated: bool,
    /// Whether 85% is 85, not 0.85.
    pub(crate) percent_points: bool,
}

impl Notation {
    pub(crate) fn new(decimal: Option<Decimal>) -> Self {
        Self { decimal: decimal.unwrap_or(Decimal::Point), stated: decimal.is_some(), percent_points: false }
    }

    #[inline]
    pub(crate) fn parse(self, text: &[u8]) -> Cell {
        match text {
            [] => Cell::Absent,
            [digit @ b'0'..=b'9'] => Cell::Number(f64::from(digit - b'0')),
            _ if text.eq_ignore_ascii_case(b"true") => Cell::Number(1.0),
            _ if text.eq_ignore_ascii_case(b"false") => Cell::Number(0.0),
            _ => match (self.decimal, fast_float2::parse::<f64, _>(text)) {
                (Decimal::Point, Ok(value)) if !value.is_nan() => Cell::Number(value),
                _ => self.parse_rare(text),
            },
        }
    }

    fn parse_rare(self, text: &[u8]) -> Cell {
        const ABSENT: [&str; 10] = ["", "nan", "-nan", "na", "n/a", "#n/a", "<na>", "null", "none", "-"];
        let Ok(text) = str::from_utf8(text).map(str::trim) else { return Cell::Text };
        if ABSENT.iter().any(|word| word.eq_ignore_ascii_case(text)) {
            return Cell::Absent;
        }
        let (text, percent) = text.strip_suffix('%').map_or((text, false), |rest| (rest.trim_end(), true));
        let unsigned = text.trim_start_matches(['-', '+', '−']);
        let sign = &text[..text.len() - unsigned.len()];
        let value = self.with_point(unsigned).and_then(|mut plain| {
            plain.insert_str(0, if sign == "−" { "-" } else { sign });
            if percent && !self.percent_points {
                // Moving the exponent rounds once, where a division would round twice.
                plain.push_str("e-2");
            }
            fast_float2::parse::<f64, _>(plain).ok()
        });
        let is_mark = |character: char| character.is_whitespace() || ".,'’$€£()".contains(character);
        let digits = unsigned.chars().filter(char::is_ascii_digit).count();
        match value {
            Some(value) if value.is_nan() => Cell::Absent,
            Some(value) => Cell::Number(value),
            None if digits > 0 && unsigned.chars().filter(|&c| !is_mark(c)).count() == digits => {
                Cell::Unclear
            }
            None => Cell::Text,
        }
    }

    /// The same number with a decimal point and no separators of thousands, if it has one reading.
    fn with_point(self, text: &str) -> Option<String> {
        let (mark, other) = if self.decimal == Decimal::Point { ('.', ',') } else { (',', '.') };
        let (whole, fraction) = text.split_once(mark).map_or((text, None), |(a, b)| (a, Some(b)));
        if !whole.contains(other) {
            return Some(text.replacen(mark, ".", 1));
        }
        if is_grouped(whole, other) {
            let settled = self.stated || fraction.is_some();
            return settled.then(|| format!("{}.{}", whole.replace(other, ""), fraction.unwrap_or("0")));
        }
        (!self.stated && fraction.is_none()).then(|| text.replacen(other, ".", 1))
    }
}

/// Whether `separator` could be dividing `text` into thousands.
fn is_grouped(text: &str, separator: char) -> bool {
    let mut groups = text.split(separator);
    let digits = |group: &str| group.bytes().all(|byte| byte.is_ascii_digit());
    groups
        .next()
        .is_some_and(|first| (1..=3).contains(&first.len()) && digits(first) && !first.starts_with('0'))
        && groups.all(|group| group.len() == 3 && digits(group))
}

/// Which values are allowed.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Rules {
    /// `None` for raw features, which may be any finite numbers.
    pub(crate) range: Option<[f64; 2]>,
    /// What stands in for a missing value. With none, a missing value is an error.
    pub(crate) fill: Option<f64>,
    pub(crate) notation: Notation,
}

pub(crate) const MISSING_REMEDY: &str = "Pass --missing worst to count a missing value as the worst in the range, \
    or --missing drop-rows to leave out every example that has one";

impl Rules {
    pub(crate) fn for_results(options: &Options) -> Self {
        let percent_points = options.range[1] == 100.0;
        Self {
            range: Some(options.range),
            fill: (options.missing != Missing::Error).then(|| options.worst()),
            notation: Notation { percent_points, ..Notation::new(options.dialect.decimal) },
        }
    }

    #[inline]
    pub(crate) fn allows(&self, value: f64) -> bool {
        self.allows_all(&[value])
    }

    /// With no early exit, so that it vectorises.
    #[inline(always)]
    pub(crate) fn allows_all(&self, values: &[f64]) -> bool {
        let [low, high] = self.range.unwrap_or([f64::MIN, f64::MAX]);
        values.iter().fold(true, |all, &value| all & (low <= value) & (value <= high))
    }

    /// The value of a cell of text, and whether it stands in for a missing one.
    #[inline]
    pub(crate) fn text(&self, text: &[u8]) -> Result<(f64, bool)> {
        match (self.notation.parse(text), self.range) {
            (Cell::Number(value), _) => self.number(value),
            (Cell::Absent, _) if text.is_empty() => self.absent("the cell is empty"),
            (Cell::Absent, _) if text.eq_ignore_ascii_case(b"nan") => self.number(f64::NAN),
            (Cell::Absent, _) => self.absent(&format!("the value is missing ({})", quote(text))),
            (Cell::Unclear, _) => fail!(
                "{} is not plainly one number. If it has a decimal mark or separates thousands, pass \
                 --decimal comma or --decimal point; otherwise write it as plain digits",
                quote(text)
            ),
            (Cell::Text, Some(_)) => {
                fail!("{} is not a number. Correct it, or leave the column out with --ignore", quote(text))
            }
            (Cell::Text, None) => fail!(
                "{} is not a number, and a feature must be one. Encode the column as numbers, or leave it \
                 out with --ignore",
                quote(text)
            ),
        }
    }

    /// A number if it is allowed, and whether it stands in for a NaN.
    #[inline]
    pub(crate) fn number(&self, value: f64) -> Result<(f64, bool)> {
        match self.range {
            _ if self.allows(value) => Ok((value, false)),
            Some([low, high]) if value.is_nan() => {
                self.absent(&format!("NaN is not a number from {low} to {high}, and no --range can hold it"))
            }
            Some([low, high]) => fail!(
                "{value:?} is outside the range {low} to {high}. Pass --range LOW HIGH with the least and \
                 greatest values that were possible, or correct the cell"
            ),
            None => fail!("{value} is not a finite number. Correct it, or remove the row"),
        }
    }

    pub(crate) fn absent(&self, cause: &str) -> Result<(f64, bool)> {
        match (self.fill, self.range) {
            (Some(fill), _) => Ok((fill, true)),
            (None, Some(_)) => fail!("{cause}. {MISSING_REMEDY}"),
            (None, None) => fail!("{cause}. Fill it in, or remove the row"),
        }
    }
}
