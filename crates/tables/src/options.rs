//! What a caller can say about the input. Each field is the command-line flag of the same name,
//! and errors name it as a flag.

/// How to read a table of results. The default reads ordinary files of losses between 0 and 1.
#[derive(Clone, Debug)]
pub struct Options {
    /// The least and the greatest value allowed.
    pub range: [f64; 2],
    /// Whether higher is better, so that the worst value is the low end of the range.
    pub scores: bool,
    /// What to do about a value that is not there.
    pub missing: Missing,
    /// Whether each row of a wide table is a candidate.
    pub transpose: bool,
    /// The column that identifies the example.
    pub example: Option<String>,
    /// The column that names the candidate.
    pub candidate: Option<String>,
    /// The one column that holds the values.
    pub value: Option<String>,
    /// The column that names clusters of examples. Each cluster is averaged into one row.
    pub group: Option<String>,
    /// The metric or scorer to take from a log that has several.
    pub metric: Option<String>,
    /// The filter to take from a log that has several.
    pub filter: Option<String>,
    /// The tasks to take from logs, or none for all. A name that ends in `*` matches any that starts so.
    pub tasks: Vec<String>,
    /// How the columns of the file are written.
    pub dialect: Dialect,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            range: [0.0, 1.0],
            scores: false,
            missing: Missing::Error,
            transpose: false,
            example: None,
            candidate: None,
            value: None,
            group: None,
            metric: None,
            filter: None,
            tasks: Vec::new(),
            dialect: Dialect::default(),
        }
    }
}

impl Options {
    pub(crate) fn worst(&self) -> f64 {
        self.range[usize::from(!self.scores)]
    }
}

/// How a file is written. What is left out is worked out from the file, or else asked for in an error.
#[derive(Clone, Debug, Default)]
pub struct Dialect {
    /// Whether the first row of delimited text holds names.
    pub header: Option<bool>,
    /// The byte between cells. A space stands for any run of spaces.
    pub delimiter: Option<u8>,
    /// The decimal mark. Once it is stated, the other mark may separate thousands.
    pub decimal: Option<Decimal>,
    /// Columns to leave out.
    pub ignore: Vec<String>,
    /// Columns that hold values, whatever their names suggest.
    pub keep: Vec<String>,
}

/// A decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decimal {
    /// One half is 0.5.
    Point,
    /// One half is 0,5.
    Comma,
}

/// What to do about an empty cell, a NaN, or a candidate that has no value on some example.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Missing {
    /// Refuse the input.
    Error,
    /// Count it as the worst value in the range.
    Worst,
    /// Leave that example out for every candidate.
    DropRows,
}
