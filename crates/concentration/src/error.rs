//! The one error type of the whole stack.

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a computation was refused. Every crate of the stack returns this type.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A parameter is outside its domain.
    #[error("{name} is {value}, but it must be {requirement}")]
    Parameter {
        /// The parameter.
        name: &'static str,
        /// What was given.
        value: f64,
        /// What is allowed, to follow "it must be".
        requirement: &'static str,
    },
    /// An entry of a list is NaN or infinite.
    #[error("entry {index} of the {what} is {value}: give finite numbers")]
    NotFinite {
        /// The list.
        what: &'static str,
        /// The entry, counted from 0.
        index: usize,
        /// What was given.
        value: f64,
    },
    /// A value lies outside the range stated for it.
    #[error(
        "row {row}, column {column} of the {what} is {value}, outside {low} to {high}: \
         correct it or state a wider range"
    )]
    OutOfRange {
        /// The data.
        what: &'static str,
        /// The row, counted from 0.
        row: usize,
        /// The column, counted from 0.
        column: usize,
        /// What was given.
        value: f64,
        /// The least value allowed.
        low: f64,
        /// The greatest value allowed.
        high: f64,
    },
    /// Two things that must have one length do not.
    #[error("found {found} {what}, but there must be {expected}")]
    Length {
        /// What was counted.
        what: &'static str,
        /// The length needed.
        expected: usize,
        /// The length given.
        found: usize,
    },
    /// There is nothing to compute on.
    #[error("there are no {what}: give at least one")]
    Empty {
        /// What is missing.
        what: &'static str,
    },
    /// The job is past a stated limit.
    #[error("{size} {what} are too many: use at most {limit}")]
    TooLarge {
        /// What was counted.
        what: &'static str,
        /// How many there are.
        size: u64,
        /// How many are allowed.
        limit: u64,
    },
    /// The class or the data lack something that the method needs.
    #[error("{method} needs {needs}")]
    Unsupported {
        /// The method.
        method: &'static str,
        /// What it needs.
        needs: &'static str,
    },
    /// A search or a solver ended with no answer.
    #[error("{method} found no solution: {reason}")]
    NoSolution {
        /// The method.
        method: &'static str,
        /// The cause and the remedy.
        reason: &'static str,
    },
}
