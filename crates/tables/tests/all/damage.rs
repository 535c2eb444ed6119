//! Truncated, corrupt and arbitrary bytes give a sound table or an error, and never a panic.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{Index, select};

use crate::support::{columns, data, parse, seeded};

const FLAGS: [&str; 7] = [
    "",
    "--worst --metric match",
    "--drop-rows --metric acc",
    "--transpose --worst",
    "--group a --drop-rows",
    "--no-header --comma --ignore 0",
    "--header --metric brier",
];

static FILES: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let folders = ["", "formats", "inspect", "promptfoo", "lm-eval/first"];
    let entries = folders.into_iter().flat_map(|folder| data(folder).read_dir().unwrap());
    let mut paths: Vec<_> =
        entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file()).collect();
    paths.sort();
    paths.iter().map(|path| std::fs::read(path).unwrap()).collect()
});

fn check(bytes: &[u8], flags: &str) {
    match parse(bytes, flags) {
        Ok(table) => {
            let columns = columns(&table);
            assert!(table.names.len() == columns.len() && !columns[0].is_empty());
            assert!(columns.iter().all(|column| column.len() == columns[0].len()));
            assert!(columns.concat().iter().all(|value| (0.0..=1.0).contains(value)));
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
}

proptest! {
    #![proptest_config(seeded(3000))]

    #[test]
    fn damaged_files(
        file: Index,
        edits in prop::collection::vec(any::<(Index, u8)>(), 0..4),
        cut in prop::option::weighted(0.2, any::<Index>()),
        flags in select(&FLAGS[..]),
    ) {
        let mut bytes = file.get(&FILES).clone();
        edits.iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = *byte);
        bytes.truncate(cut.map_or(usize::MAX, |cut| cut.index(bytes.len())));
        check(&bytes, flags);
    }

    #[test]
    fn arbitrary_bytes(
        magic in select(vec![&b""[..], b"\x93NUMPY\x01\x00", b"PAR1\x15", b"PK\x03\x04", b"\xff\xfe", b"{\""]),
        rest in prop::collection::vec(any::<u8>(), 0..200),
    ) {
        check(&[magic, &rest].concat(), "");
    }

    #[test]
    fn arbitrary_cells(text in "(id|model|score|a|0|1|0\\.5|NaN|%|\"|,|,|,|;| |\t|\n|\n|\r){0,40}", flags in select(&FLAGS[..])) {
        check(text.as_bytes(), flags);
    }
}
