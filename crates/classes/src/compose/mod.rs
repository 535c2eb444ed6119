//! Losses, and classes built from other classes.
