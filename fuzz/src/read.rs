//! Feeds arbitrary bytes to the readers. The last byte picks the options, and a line break picks none.
//!
//! `cargo +nightly fuzz run read fuzz/corpus crates/tables/tests/data -- -max_len=4096`
#![no_main]

use rademacher_tables::{Missing, Options, read_from};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let choice = bytes.last().map_or(0, |last| last ^ b'\n');
    let is_set = |bit: u8| choice >> bit & 1 == 1;
    let mut options = Options {
        missing: [Missing::Error, Missing::Worst, Missing::DropRows, Missing::Worst][usize::from(choice & 3)],
        transpose: is_set(2),
        group: is_set(3).then(|| "a".into()),
        metric: is_set(4).then(|| "acc".into()),
        ..Options::default()
    };
    options.dialect.header = is_set(5).then(|| is_set(6));
    match read_from(&bytes[..bytes.len().saturating_sub(1)], &options) {
        Ok(table) => {
            let rows = table.columns[0].rows();
            assert!(rows > 0 && table.names.len() == table.columns.len());
            for values in table.columns.into_iter().map(|column| column.into_vec()) {
                assert!(values.len() == rows && values.iter().all(|value| (0.0..=1.0).contains(value)));
            }
        }
        Err(error) => assert!(!error.to_string().contains(char::is_control)),
    }
});
