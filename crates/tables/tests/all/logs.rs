//! Logs: those that the real tools wrote, and small ones for what mock models cannot show.

use std::io::{Cursor, Write};

use rademacher_tables::limits;

use crate::support::{columns, data, is, open, parse, parse_files, refused};

#[test]
fn lm_eval_gives_the_means_that_it_printed() {
    let folder = data("lm-eval");
    for (metric, correct) in [("acc", [4.0, 3.0]), ("acc_norm", [0.0, 1.0])] {
        let table = open(&folder, &format!("--scores --task su* --metric {metric}")).unwrap();
        assert_eq!((table.names.join(" ").as_str(), table.columns[0].rows()), ("first second", 6));
        assert_eq!(columns(&table).iter().map(|column| column.iter().sum()).collect::<Vec<f64>>(), correct);
    }
    is(
        open(&folder, "--task words --filter strict"),
        "first: 1 0 | second: 1 0",
        &["exact_match", "--scores"],
    );
    is(open(&folder, "--task words --filter upper"), "first: 0 1 | second: 0 1", &["upper"]);
    refused(open(&folder, "--task words"), &["\"strict\", \"upper\"", "--filter"]);
    refused(open(&folder, "--task words --filter other"), &["\"strict\", \"upper\""]);
    refused(open(&folder, ""), &["\"acc\", \"acc_norm\"", "--metric"]);
    refused(open(&folder, "--metric acc"), &["exact_match", "--task"]);
    refused(open(&folder, "--metric brier_score"), &["no score for each"]);
    refused(open(&folder, "--task none"), &["\"sums\", \"words\""]);
}

#[test]
fn lm_eval_tasks_runs_and_documents_are_told_apart() {
    let sample = |hash: &str, acc: u8| {
        format!(r#"{{"doc_id":0,"doc":{{"topic":"t"}},"filter":"none","doc_hash":"{hash}","acc":{acc}}}"#)
    };
    let (right, wrong, other) = (sample("h", 1), sample("h", 0), sample("k", 0));
    let first = ("org__m/samples_a_2025-01-01T00-00-00.jsonl", &*right);
    let tasks = [first, ("org__m/samples_b_c_2025-01-01T00-00-00.jsonl", &*other)];
    is(parse_files(&tasks, ""), "org/m: 1 0", &["2 tasks", "\"b_c\""]);
    is(parse_files(&tasks, "--group topic"), "org/m: 0.5", &[]);
    let same_document = [first, (tasks[1].0, &*wrong)];
    is(parse_files(&same_document, ""), "org/m: 0.5", &["repeated"]);
    is(parse_files(&same_document, "--candidate task"), "org/m a: 1 | org/m b_c: 0", &[]);
    let rerun = "org__m/samples_a_2025-02-01T00-00-00.jsonl";
    is(parse_files(&[first, (rerun, &wrong)], ""), "org/m: 1 | org/m (run 2): 0", &["several logs"]);
    refused(parse_files(&[first, (rerun, &other)], ""), &["doc_hash"]);
    refused(parse_files(&[("m/results_2025.json", "{}")], ""), &["--log_samples"]);
}

#[test]
fn inspect_gives_the_means_that_it_printed() {
    let folder = data("inspect");
    let read = |flags| open(&folder, flags);
    is(read("--metric includes"), "mockllm/model: 1 1 1 0 | mockllm/other: 1 1 1 0", &["8 repeated values"]);
    is(read("--metric match --group pair"), "mockllm/model: 0 0.5 | mockllm/other: 0 0.5", &["Inspect"]);
    refused(read(""), &["\"includes\", \"match\"", "--metric"]);
    refused(read("--metric match --group nope"), &["\"pair\""]);
    is(open(&folder, "--metric match"), "mockllm/model: 0 0 1 0 | mockllm/other: 0 0 1 0", &[]);
    let archive = folder.join("2027-01-02T16-26-33-00-00_words_m2xvsnL6xUApYtRoiSTGMC.eval");
    is(parse(std::fs::read(archive).unwrap(), "--metric match"), "mockllm/model: 0 0 1 0", &[]);
}

#[test]
fn inspect_grades_are_numbers_and_a_bare_nan_is_missing() {
    let log = |values: &[&str]| {
        let sample =
            |(id, value)| format!(r#"{{"id":{id},"scores":{{"s":{{"value":{value},"answer":"\"NaN"}}}}}}"#);
        let samples: Vec<String> = values.iter().enumerate().map(sample).collect();
        format!(r#"{{"status":"error","eval":{{"model":"m"}},"samples":[{}]}}"#, samples.join(","))
    };
    let graded = log(&["\"C\"", "\"I\"", "\"P\"", "\"N\"", "true", "0.25", "NaN"]);
    refused(parse(&graded, ""), &["sample \"6\"", "--missing"]);
    is(parse(&graded, "--scores --worst"), "m: 1 0 0.5 0 1 0.25 0", &["ended as \"error\""]);
    is(parse(log(&[r#"{"x":1,"y":"P"}"#]), "--metric s.y"), "m: 0.5", &[]);
    refused(parse(log(&["\"maybe\""]), ""), &["\"maybe\" is not a number"]);
}

#[test]
fn promptfoo_repeats_are_one_example_though_their_indices_differ() {
    for file in ["promptfoo/output.json", "promptfoo/output.jsonl"] {
        let read = |flags| open(data(file), flags);
        is(
            read("--scores"),
            "echo: Say {{word}}: 1 1 0 | echo: Say nothing: 0 0 0",
            &["3 examples", "--metric score"],
        );
        is(read("--metric score"), "echo: Say {{word}}: 1 1 0 | echo: Say nothing: 0 0.5 0", &[]);
        is(read("--metric polite --drop-rows"), "echo: Say {{word}}: 1 | echo: Say nothing: 1", &[]);
    }
}

#[test]
fn promptfoo_tests_are_matched_whatever_their_layout() {
    let output = std::fs::read_to_string(data("promptfoo/output.json")).unwrap();
    let (start, end) = output.split_at(output.len() / 2);
    let table = parse(start.replace('\n', "\r\n") + end, "").unwrap();
    assert_eq!(table.columns[0].rows(), 3);
}

#[test]
fn a_promptfoo_error_is_not_a_score() {
    let result = |test, reason| {
        format!(
            r#"{{"testIdx":{test},"promptIdx":0,"provider":{{"id":"p"}},"success":false,"failureReason":{reason}}}"#
        )
    };
    let output = format!(r#"{{"results":{{"results":[{},{}]}}}}"#, result(0, 1), result(1, 2));
    refused(parse(&output, ""), &["test 1 of \"p\"", "an error", "--missing"]);
    is(parse(&output, "--drop-rows"), "p: 0", &[]);
}

#[test]
fn an_archive_never_unpacks_past_its_limit_or_its_claim() {
    let mut writer = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let size: u32 = 1 << 20;
    for name in ["header.json", "summaries.json"] {
        writer.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        writer.write_all(&vec![b' '; size as usize]).unwrap();
    }
    let archive = writer.finish().unwrap().into_inner();
    for (claim, said) in [(limits::UNPACKED_BYTES as u32 + 1, "limit"), (100, "damaged")] {
        let mut forged = archive.clone();
        for at in (0..archive.len()).filter(|&at| archive[at..].starts_with(&size.to_le_bytes())) {
            forged[at..at + 4].copy_from_slice(&claim.to_le_bytes());
        }
        refused(parse(forged, ""), &[said]);
    }
}

#[test]
fn deep_nesting_does_not_overflow_the_stack() {
    let deep = format!("{}{}", "[".repeat(200_000), "]".repeat(200_000));
    is(parse(format!("{{\"a\":1,\"trace\":{deep}}}\n"), ""), "a: 1", &[]);
    refused(parse(deep, ""), &["JSON"]);
}
