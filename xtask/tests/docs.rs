//! The manual is complete, and names only things that exist.

use std::collections::BTreeSet;
use std::path::Path;
use std::process::Command;

/// Each chapter of a paper with its number of results.
const PAPERS: [(&str, &[(&str, usize)]); 2] = [
    ("Philips", &[("1", 1), ("2", 32), ("3", 20), ("4", 15), ("5", 16), ("A", 5)]),
    ("Mendelson", &[("1", 7), ("2", 7), ("3", 4), ("4", 9), ("5", 9), ("6", 10), ("A", 7)]),
];

fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

/// All the Rust source under a folder.
fn source(path: &Path) -> String {
    if path.is_dir() {
        path.read_dir().unwrap().map(|entry| source(&entry.unwrap().path())).collect()
    } else if path.extension().is_some_and(|ending| ending == "rs") {
        std::fs::read_to_string(path).unwrap()
    } else {
        String::new()
    }
}

fn cells(page: &str) -> impl Iterator<Item = Vec<&str>> {
    page.lines()
        .filter(|line| line.starts_with("| "))
        .map(|line| line.split(" |").map(|cell| cell.trim_matches(['|', ' '])).collect())
}

fn quoted(cell: &str) -> impl Iterator<Item = &str> {
    cell.split('`').skip(1).step_by(2)
}

#[test]
fn every_numbered_result_has_one_row() {
    let page = std::fs::read_to_string(root().join("docs/results.md")).unwrap();
    for (section, (author, chapters)) in page.split("\n## ").skip(1).zip(PAPERS) {
        assert!(section.starts_with(author));
        let rows: Vec<_> =
            cells(section).filter(|row| row[0].contains(' ') && !row[0].starts_with("Section")).collect();
        let numbers: Vec<&str> = rows.iter().map(|row| row[0].split(' ').nth(1).unwrap()).collect();
        let expected = chapters
            .iter()
            .flat_map(|&(chapter, count)| (1..=count).map(move |index| format!("{chapter}.{index}")));
        assert_eq!(numbers, expected.collect::<Vec<_>>());
        for row in rows {
            let implemented = !row[2].is_empty() && !row[3].is_empty();
            assert!(
                implemented || row[1].starts_with("definition") || row[1].starts_with("proof step"),
                "{row:?}"
            );
        }
    }
}

#[test]
fn every_item_test_and_experiment_exists() {
    let words = |text: &str| -> BTreeSet<String> {
        text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').map(str::to_owned).collect()
    };
    let everything = source(&root().join("crates"));
    let listed =
        Command::new(env!("CARGO_BIN_EXE_xtask")).args(["reproduce", "--list"]).output().unwrap().stdout;
    let listed = String::from_utf8(listed).unwrap();
    let mut crates = std::collections::BTreeMap::new();
    let [results, errata, choosing] = ["results", "errata", "choosing"]
        .map(|name| std::fs::read_to_string(root().join(format!("docs/{name}.md"))).unwrap());
    let advised =
        quoted(&choosing).filter(|item| item.starts_with(char::is_lowercase) && item.contains("::"));
    for item in cells(&results).flat_map(|row| quoted(row[2])).chain(advised) {
        let (name, path) = item.split_once("::").unwrap();
        let known = crates
            .entry(name)
            .or_insert_with(|| words(&source(&root().join("crates").join(name).join("src"))));
        assert!(path.split("::").all(|segment| known.contains(segment)), "no {item}");
    }
    for experiment in cells(&results).flat_map(|row| quoted(row[4])) {
        assert!(listed.lines().any(|line| line.split(' ').next() == Some(experiment)), "no {experiment}");
    }
    for test in cells(&results).map(|row| row[3]).chain(cells(&errata).map(|row| row[4])).flat_map(quoted) {
        assert!(everything.contains(&format!("fn {test}(")), "no {test}");
    }
}

#[test]
fn the_experiment_in_the_guide_is_the_one_that_runs() {
    assert!(
        include_str!("../../docs/extending.md")
            .contains(include_str!("../src/experiments/extending/new_class.rs"))
    );
}
