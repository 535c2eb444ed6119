//! The commands in the README and the manual print what those pages show.

use std::path::PathBuf;

use crate::support::{root, run};

fn pages() -> Vec<PathBuf> {
    let listed = ["docs", "docs/math"].into_iter().flat_map(|folder| root().join(folder).read_dir().unwrap());
    let manual = listed
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|ending| ending == "md"));
    manual.chain(["README.md", "crates/cli/README.md"].map(|name| root().join(name))).collect()
}

/// Whether the lines are those shown, where `...` stands for any number of lines.
fn matches(shown: &[&str], lines: &[&str]) -> bool {
    match shown {
        [] => lines.is_empty(),
        ["...", rest @ ..] => (0..=lines.len()).any(|skipped| matches(rest, &lines[skipped..])),
        [first, rest @ ..] => lines.first() == Some(first) && matches(rest, &lines[1..]),
    }
}

#[test]
fn every_console_block_is_what_the_command_prints() {
    let mut commands = 0;
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let blocks = text.split("```console").skip(1).map(|rest| rest.split("\n```").next().unwrap());
        for transcript in blocks.flat_map(|block| block.split("\n$ ").skip(1)) {
            let shown: Vec<&str> = transcript.lines().collect();
            let line = ["rademacher ", "cargo run --release -- "]
                .into_iter()
                .find_map(|start| shown[0].strip_prefix(start));
            let finished = run(line.unwrap_or_else(|| panic!("cannot run {}", shown[0])), "");
            let printed = finished.out + &finished.err;
            assert!(
                matches(&shown[1..], &printed.lines().collect::<Vec<_>>()),
                "{}: {}\n{printed}",
                page.display(),
                shown[0]
            );
            commands += 1;
        }
    }
    assert!(commands >= 2);
}

#[test]
fn every_link_leads_to_a_file() {
    for page in pages() {
        let text = std::fs::read_to_string(&page).unwrap();
        let targets = text.split("](").skip(1).map(|rest| rest.split([')', '#']).next().unwrap());
        for target in targets
            .filter(|target| target.ends_with(".md") || target.ends_with(".svg") || target.ends_with(".rs"))
        {
            assert!(
                target.starts_with("http") || page.with_file_name(target).exists(),
                "{} links to {target}",
                page.display()
            );
        }
    }
}
