//! The `rademacher` command.

fn main() {}
