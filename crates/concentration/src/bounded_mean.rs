//! The exact confidence bound for the mean of a bounded variable.
