//! Delimited text, as people and programs write it.

use proptest::prelude::*;
use rademacher_tables::{Entries, limits, read_from};

use crate::support::{cell, columns, is, options, parse, refused, seeded};

#[test]
fn every_usual_spelling_gives_the_same_table() {
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect::<Vec<_>>();
    let expected = "a: 1 0 1 | b: 0.5 0.25 0";
    for (text, said) in [
        ("a,b\n1,0.5\n0,0.25\n1,0", "CSV, a header"),
        ("\u{feff}a,b\r\n1,.5\r\n0,2.5e-1\r\n1,0\r\n", "CSV"),
        ("a,b\r1,0.5\r0,0.25\r1,0\r", "CSV"),
        ("a,b\r\r\n1,0.5\r\r\n0,0.25\r\r\n1,0\r\r\n", "CSV"),
        ("a\tb\n1\t0.5\n0\t0.25\n1\t0\n", "TSV"),
        ("a|b\n1|0.5\n0|0.25\n1|0\n", "bars"),
        ("a   b\n1   0.5\n0  0.25 \n1 0\n", "spaces"),
        ("a;b\n1;0,5\n0;0,25\n1;0\n", "semicolons, decimal commas"),
        ("sep=;\na;b\n1;0.5\n0;0.25\n1;0\n", "1 title line"),
        ("a,b\n1,\"0,5\"\n0,\"0,25\"\n1,0\n", "decimal commas"),
        ("\"a\",\"b\"\n\"1\",\"0.5\"\n\"0\",\"0.25\"\n\"1\",\"0\"\n", "CSV"),
        (" a , \"b\" \n 1 , 0.5 \n\t0,\u{a0}0.25\n1 ,0\n", "CSV"),
        ("a,b\nTrue,50%\nFALSE,25 %\ntrue,0%\n", "100% read as 1"),
        ("\n\na,b\n1,0.5\n\n0,0.25\n,\n1,0\n\n", "Skipped 1 row"),
        ("Results\nRun 7,\n\na,b\n1,0.5\n0,0.25\n1,0\n", "2 title lines"),
        ("# seed 1, fold 2, of 5\na,b\n1,0.5\n0,0.25\n1,0\n", "1 title line"),
        (",a,b\n0,1,0.5\n1,0,0.25\n2,1,0\n", "examples in column 1"),
        ("Unnamed: 0,a,b\n7,1,0.5\n3,0,0.25\n5,1,0\n", "examples in column \"Unnamed: 0\""),
        ("a,b,Question ID\n1,0.5,x\n0,0.25,y\n1,0,z\n", "examples in column \"Question ID\""),
        ("a,b,\n1,0.5,\n0,0.25\n1,0,,\n", "CSV"),
        (",a,b\n,1,0.5\n,0,0.25\n,1,0\n", "CSV"),
        ("a,note,b\n1,\"x,\n\"\"y\"\"\",0.5\n0,5\" disk,0.25\n1,,0\n", "holding text, not numbers: \"note\""),
    ] {
        is(parse(text, ""), expected, &[said]);
    }
    for bytes in [u16::to_le_bytes, u16::to_be_bytes] {
        is(parse(utf16("\u{feff}a\tb\r\n1\t0.5\r\n0\t0.25\r\n1\t0\r\n", bytes), ""), expected, &[]);
    }
}

#[test]
fn numbers_with_two_readings_need_a_flag() {
    let text = "a;b\n1,250;2\n3;4\n";
    refused(parse(text, "--range 0 2000"), &["line 2, column \"a\"", "1,250", "--decimal"]);
    is(parse(text, "--range 0 2000 --comma"), "a: 1.25 3 | b: 2 4", &[]);
    is(parse(text, "--range 0 2000 --point"), "a: 1250 3 | b: 2 4", &[]);
    is(parse("a;b\n1,250;0,5\n", "--range 0 2000"), "a: 1.25 | b: 0.5", &[]);
    refused(parse("a;b\n1.250;0,5\n", "--range 0 2000"), &["1.250", "--decimal"]);
    is(parse("a;b\n1.250,5;−0,5\n", "--range -1 2000"), "a: 1250.5 | b: -0.5", &[]);
    is(parse("a,b\n79.2%,5%\n", "--range 0 100"), "a: 79.2 | b: 5", &["100% read as 100"]);
    is(parse("a,b\n79.2%,5%\n", ""), "a: 0.792 | b: 0.05", &[]);
    refused(parse("a\n0,1\n0,0\n0,1\n", ""), &["line 2", "--decimal comma"]);
    is(parse("a\n0,1\n0,0\n0,1\n", "--comma"), "a: 0.1 0 0.1", &[]);
}

#[test]
fn a_first_row_of_numbers_is_settled_by_the_file_or_by_a_flag() {
    is(parse("0.1,0.2,0.3\n", ""), "0: 0.1 | 1: 0.2 | 2: 0.3", &["no header"]);
    is(parse("1,0,1\n0,0,1\n", ""), "0: 1 0 | 1: 0 0 | 2: 1 1", &["no header"]);
    is(parse("0,1,2\n0,0,1\n", ""), "0: 0 | 1: 0 | 2: 1", &["a header"]);
    is(parse("0,1\n0.0,1.0\n", ""), "0: 0 | 1: 1", &["a header"]);
    is(parse(",0.1,0.2\n0,1,0\n1,1,1\n2,0,0\n", ""), "0.1: 1 1 0 | 0.2: 0 1 0", &[]);
    is(parse("x,1,0\ny,0,0\n", ""), "1: 1 0 | 2: 0 0", &["no header"]);
    for top in ["0.1,0.2", "10,100"] {
        assert_eq!(parse(format!("{top}\n{}", "0,1\n".repeat(10)), "").unwrap().names.join(","), top);
    }
    for text in ["0,1\n1,1\n", "0.1,0.2\n0.5,0.7\n", "x,0.1,0.2\ny,0.5,0.7\n", "0\n1\n"] {
        refused(parse(text, ""), &["line 1", "--header", "--no-header"]);
    }
}

#[test]
fn errors_name_the_line_as_an_editor_shows_it() {
    refused(
        parse("Title\n\nid,a\n\"x\ny\",1\nz,2\n", ""),
        &["line 6, column \"a\"", "2.0 is outside", "--range"],
    );
    refused(parse("a,b\r1,0\r1,x\r", ""), &["line 3, column \"b\"", "\"x\" is not a number"]);
    refused(parse("a,b\n1,0\n1\n", ""), &["line 3", "1 cell", "2 columns"]);
    refused(parse("a,b\n1,0\n1,0,1\n", ""), &["line 3", "3 cells"]);
    refused(parse("a,b\n1,0,1\n1,0,1\n", ""), &["line 2", "3 cells"]);
    refused(parse("a,b\n1,0\n1,\"0\n", ""), &["line 3", "never closed"]);
    refused(parse("a\n1\n\"\"\n", ""), &["line 3", "empty", "--missing"]);
    refused(parse("a,b\n1,\n0,\n", ""), &["line 2, column \"b\"", "empty"]);
    refused(parse("a,b\n1,0\n1,1\n", "--range 0.5 1"), &["line 2, column \"b\"", "--range"]);
    refused(parse("id,a\nx,1\ny,0\nAverage,0.5\n", ""), &["Average", "Remove"]);
    for empty in ["", " \n\n", "\u{feff}", ",\n,\n"] {
        refused(parse(empty, ""), &["empty"]);
    }
    refused(parse("a,b\n", ""), &["no row of values"]);
}

#[test]
fn nothing_from_a_file_can_move_the_cursor() {
    let message = parse("\u{1b}[2J\u{202e},b\n1,0\n\u{7}\u{9b},0\n", "").unwrap_err().to_string();
    assert!(message.contains(r"\u{1b}[2J\u{202e}") && message.is_ascii(), "{message}");
    is(parse("\"a\nb\",\u{1b}c\n1,0\n", ""), r"a\nb: 1 | \u{1b}c: 0", &[]);
}

#[test]
fn a_line_past_the_limit_is_refused() {
    use std::io::Read;
    let endless = b"a,b\n1,0\n1,1\n0,0\n0,\"".chain(std::io::repeat(b'1'));
    refused(read_from(endless, &options("")), &["line 5", &format!("{} MiB", limits::LINE_BYTES >> 20)]);
}

/// Several rounds of blocks, with line breaks inside cells, and a column that turns real late.
#[test]
fn a_long_file_is_the_same_on_any_number_of_threads() {
    let (rows, width) = (30_000, 70);
    let value = |row, column| cell(row, column, column == 3 && row > 20_000);
    let mut text =
        format!("note,{}\r\n", (0..width).map(|at| format!("m{at}")).collect::<Vec<_>>().join(","));
    for row in 0..rows {
        text += ["\"a\r\n\"\"b\"\",\r\n\"", "5\" disk", ""][row % 3];
        (0..width).for_each(|column| text += &format!(",{}", value(row, column)));
        text += "\r\n";
    }
    let expected: Vec<Vec<f64>> =
        (0..width).map(|at| (0..rows).map(|row| value(row, at)).collect()).collect();
    for threads in [1, 7] {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let table = pool.install(|| parse(&text, "")).unwrap();
        assert!(columns(&table) == expected && matches!(table.columns[4], Entries::Bits { .. }));
    }
    let line = text.lines().count() + 1;
    refused(parse(text + "x,1", ""), &[&format!("line {line}:")]);
}

proptest! {
    #![proptest_config(seeded(200))]

    /// The `csv` crate is the independent writer.
    #[test]
    fn what_a_csv_library_writes_is_read_back(
        names in prop::collection::hash_set("m[a-c,;\"| ]{0,6}x", 2..5),
        values in prop::collection::vec(prop_oneof![Just(0.0), Just(1.0), 0.0..1.0], 4..40),
        delimiter in prop::sample::select(&b",;\t|"[..]),
        quote_all: bool,
    ) {
        let mut names: Vec<String> = names.into_iter().collect();
        names.sort();
        let style = if quote_all { csv::QuoteStyle::Always } else { csv::QuoteStyle::Necessary };
        let mut writer = csv::WriterBuilder::new().delimiter(delimiter).quote_style(style).from_writer(Vec::new());
        writer.write_record(&names).unwrap();
        let rows = values.chunks_exact(names.len());
        rows.clone().for_each(|row| writer.write_record(row.iter().map(f64::to_string)).unwrap());
        let table = parse(writer.into_inner().unwrap(), "").unwrap();
        let expected: Vec<Vec<f64>> = (0..names.len()).map(|at| rows.clone().map(|row| row[at]).collect()).collect();
        prop_assert_eq!((columns(&table), table.names), (expected, names));
    }
}

#[test]
fn a_comment_above_json_lines_is_named_as_the_cause() {
    let rows = "{\"a\":1,\"b\":0}\n{\"a\":0,\"b\":0}\n";
    for first in ["// run 3", "```json"] {
        refused(parse(format!("{first}\n{rows}"), ""), &["the first line is not JSON", "Remove that line"]);
    }
    is(parse("doc\ta\tb\n{\"q\":1}\t1\t0\n{\"q\":2}\t0\t0\n", ""), "a: 1 0 | b: 0 0", &[]);
    refused(parse("doc\ta\tb\n{\"q\":1}\t1\t0\n{\"q\":2}\t7\t0\n", ""), &["line 3", "outside the range"]);
    refused(parse(format!("```json\n{rows}```\n"), ""), &["the first line is not JSON"]);
}

#[test]
fn settings_in_json_above_a_header_do_not_hide_a_bad_cell() {
    let titled = |cell| parse(format!("Run 3\n{{\"lr\":0.1}}\na,b\n1,0\n{cell},0\n0,1\n"), "");
    is(titled(0), "a: 1 0 0 | b: 0 0 1", &[]);
    refused(titled(7), &["line 5", "outside the range"]);
}
