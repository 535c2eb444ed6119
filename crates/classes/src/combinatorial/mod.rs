//! Classes with the values 0 and 1, and their learners.
