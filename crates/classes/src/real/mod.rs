//! Classes of real-valued functions, and their learners.
