//! The guide to adding a class shows a program that runs.

use std::path::Path;

#[path = "../../examples/discs.rs"]
mod discs;

#[test]
fn the_example_class_passes_its_check() {
    assert_eq!(discs::main(), Ok(()));
}

#[test]
fn the_guide_shows_the_whole_example_in_under_sixty_lines() {
    let example = include_str!("../../examples/discs.rs");
    assert!(example.lines().count() < 60);
    let guide =
        std::fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join("../../docs/extending.md"));
    assert!(
        guide.unwrap().contains(&format!("```rust\n{example}```")),
        "copy examples/discs.rs into the guide"
    );
}
