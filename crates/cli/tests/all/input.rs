//! Reading tables of results: the inputs that have broken other tools, each as a whole kind.

use serde_json::{Value, json};

use crate::support::{Run, assert_near, root, run};

const DATA: &str = "crates/tables/tests/data";

/// The same table as wide CSV, long CSV and long JSON Lines. An empty cell is missing.
fn layouts(names: &[&str], rows: &[Vec<&str>]) -> [String; 3] {
    let wide = rows.iter().fold(names.join(",") + "\n", |text, row| text + &row.join(",") + "\n");
    let (mut long, mut lines) = ("question_id,model,score\n".to_owned(), String::new());
    for (id, row) in rows.iter().enumerate() {
        for (name, value) in names.iter().zip(row) {
            long += &format!("{id},{name},{value}\n");
            lines += &format!("{}\n", json!({ "item": id, "model": name, "score": value }));
        }
    }
    [wide, long, lines]
}

/// Runs `certify` with these flags on the table in each layout.
fn certify(flags: &str, names: &[&str], runs: &[(usize, &[&str])]) -> [Run; 3] {
    let rows: Vec<Vec<&str>> = runs.iter().flat_map(|&(count, row)| vec![row.to_vec(); count]).collect();
    layouts(names, &rows).map(|text| run(&format!("certify {flags}"), text))
}

/// The numbers of a certificate, without the names or how the file was read.
fn figures(run: &Run) -> Vec<Value> {
    let keys = [
        "/examples",
        "/effective_candidates",
        "/winner/observed",
        "/winner/bound",
        "/winner/regret",
        "/best_possible",
    ];
    let found = run.json();
    keys.map(|key| found.pointer(key).unwrap().clone()).into()
}

#[test]
fn one_table_in_every_format_gives_one_certificate() {
    let expected = figures(&run(&format!("certify --json --losses {DATA}/formats/wide.csv"), ""));
    assert_eq!(expected[0], 12);
    assert_near(&expected[2], 1.0 / 3.0, 1e-12);
    for entry in root().join(DATA).join("formats").read_dir().unwrap() {
        let name = entry.as_ref().unwrap().file_name().into_string().unwrap();
        if cfg!(feature = "parquet") || !name.ends_with(".parquet") {
            let piped = run("certify --json --losses -", std::fs::read(entry.unwrap().path()).unwrap());
            assert_eq!(figures(&piped), expected, "{name}");
            assert_eq!(
                figures(&run(&format!("certify --json --losses {DATA}/formats/{name}"), "")),
                expected,
                "{name}"
            );
        }
    }
}

#[test]
fn logs_are_certified_and_the_output_says_how_they_were_read() {
    run(&format!("certify --scores {DATA}/lm-eval --task sums --metric acc"), "").says(&[
        "first",
        "66.7%",
        "lm-evaluation-harness",
    ]);
    run(&format!("certify --scores {DATA}/inspect --metric includes"), "")
        .says(&["75.0% on 4 examples", "Inspect log"]);
    run(&format!("certify --scores {DATA}/promptfoo/output.json"), "")
        .says(&["66.7% on 3 examples", "promptfoo"]);
}

#[test]
#[cfg(feature = "parquet")]
fn a_damaged_parquet_page_is_an_error_and_nothing_else() {
    let mut file = std::fs::read(root().join(DATA).join("formats/wide.parquet")).unwrap();
    // The size of the first page, which the decoder trusts.
    file[9] = 0;
    let run = run("certify --losses -", file);
    run.refused(&["damaged"]);
    assert!(!run.err.contains("panic"), "{}", run.err);
}

#[test]
fn one_row_dismisses_nobody() {
    let headerless = run("certify --losses -", "0.1,0.2,0.3\n");
    for run in
        certify("--losses -", &["a", "b", "c"], &[(1, &["0.1", "0.2", "0.3"])]).iter().chain([&headerless])
    {
        run.says(&["nearly vacuous", "3 of 3"]);
    }
}

#[test]
fn identical_best_columns_tie() {
    for run in
        certify("--losses - --json", &["a", "b", "c"], &[(90, &["0", "0", "1"]), (10, &["0.5", "0.5", "1"])])
    {
        assert_eq!(
            (&run.json()["contenders"], &run.json()["winner"]["tied_with"]),
            (&json!(["a", "b"]), &json!(["b"]))
        );
    }
}

#[test]
fn columns_that_share_a_name_are_kept_and_told_apart() {
    for (flags, text) in [("", "m,m,m (2)\n0,0,0\n"), ("--transpose", "model,q\nm,0\nm,0\nm (2),0\n")] {
        let found = run(&format!("certify --json --losses - {flags}"), text).json();
        assert_eq!(found["contenders"], json!(["m", "m (3)", "m (2)"]));
        run(&format!("certify --losses - {flags}"), text).says(&["share a name"]);
    }
}

#[test]
fn a_column_of_zeros_has_a_positive_bound() {
    for (rows, bound) in [(25, 0.112_928), (5_000, 0.000_599)] {
        for run in certify("--losses - --json", &["only"], &[(rows, &["0"])]) {
            assert_near(&run.json()["winner"]["bound"], bound, 1e-6);
        }
    }
}

#[test]
fn seven_errors_in_a_hundred_count_as_seven() {
    // The Clopper-Pearson limit for 7 of 100, from scipy.stats.beta.ppf(0.95, 8, 93).
    let limit = 0.127458016;
    for (flags, [wrong, right]) in
        [("--losses", ["1", "0"]), ("--losses", ["1.0", "0.0"]), ("--scores", ["False", "True"])]
    {
        for run in certify(&format!("{flags} - --json"), &["only"], &[(7, &[wrong]), (93, &[right])]) {
            assert_near(
                &run.json()["winner"]["bound"],
                if flags == "--losses" { limit } else { 1.0 - limit },
                1e-8,
            );
        }
    }
}

#[test]
fn a_candidate_cannot_win_by_skipping_examples() {
    for gap in ["", "NA", "null"] {
        let table: [(usize, &[&str]); 3] = [(1, &["1", "1"]), (2, &[gap, "1"]), (1, &[gap, "0"])];
        for (run, line) in
            certify("--scores -", &["A", "B"], &table).iter().zip(["line 3", "line 4", "line 3"])
        {
            run.refused(&["standard input", line, "--missing"]);
        }
        for run in certify("--scores - --missing worst", &["A", "B"], &table) {
            run.says(&["winner is B", "3 missing values"]);
        }
        for run in certify("--scores - --missing drop-rows", &["A", "B"], &table) {
            run.says(&["left out 3 of 4 examples"]);
        }
    }
    run("certify --scores -", "id,model,score\n1,A,1\n1,B,1\n2,B,0\n").refused(&[
        "\"A\"",
        "\"2\"",
        "--missing",
    ]);
}

#[test]
fn a_value_outside_the_range_names_its_cell() {
    for value in ["1.5", "-0.1", "inf", "-Infinity", "NaN", "1e999"] {
        let runs = certify("--losses -", &["a", "b"], &[(1, &["0", "1"]), (1, &["0", value])]);
        let places = ["line 3, column \"b\"", "line 5, column \"score\"", "line 4, column \"score\""];
        runs.iter().zip(places).for_each(|(run, place)| run.refused(&[place, "--range"]));
    }
    run("certify --losses - --range -2 1.5", "a\n1.5\n-2\n").says(&["2 examples"]);
    run("certify --losses - --range 1 0", "a\n1\n").refused(&["--range"]);
}

#[test]
fn there_is_no_default_direction() {
    run("certify", "a\n1\n").refused(&["--losses", "--scores"]);
    run("certify --losses - --scores -", "a\n1\n").refused(&["--losses", "--scores"]);
    run("certify --losses -", "accuracy\n1\n").says(&["pass --scores"]);
}

#[test]
fn two_filters_are_never_twice_the_examples() {
    let pairs = [(0, "strict"), (1, "strict"), (0, "loose"), (1, "loose")];
    let log = pairs
        .map(|(id, filter)| format!("{}\n", json!({ "doc_id": id, "filter": filter, "acc": id })))
        .concat();
    let table = pairs.map(|(id, filter)| format!("{id},m,{filter},{id}\n")).concat();
    for text in [log, format!("id,model,filter,score\n{table}")] {
        run("certify --scores -", text.clone()).refused(&["strict", "loose", "--filter"]);
        assert_eq!(run("certify --scores - --filter loose --json", text).json()["examples"], 2);
    }
}

#[test]
fn two_passages_are_two_examples() {
    let rows = |line: fn(usize) -> String| (0..100).map(line).collect::<String>();
    for text in [
        format!("passage,a\n{}", rows(|at| format!("{},{}\n", at / 50, at % 2))),
        format!("id,passage,model,score\n{}", rows(|at| format!("{at},p{},a,1\n", at / 50))),
        format!("id,passage,model,score\n{}", rows(|at| format!("{},p{},a,1\n", at % 50, at / 50))),
    ] {
        assert_eq!(run("certify --scores - --group passage --json", text.clone()).json()["examples"], 2);
        run("certify --scores -", text).says(&["--group \"passage\""]);
    }
}

#[test]
fn candidates_are_compared_example_by_example() {
    for run in certify(
        "--losses - --json",
        &["A", "B"],
        &[(300, &["1", "1"]), (20, &["0", "1"]), (680, &["0", "0"])],
    ) {
        assert_eq!(run.json()["contenders"], json!(["A"]));
    }
}

#[test]
fn sorted_rows_give_the_result_of_mixed_rows() {
    for high in ["1", "0.7"] {
        let sorted = certify("--losses - --json", &["a"], &[(1_600, &["0"]), (400, &[high])]);
        let mixed = certify("--losses - --json", &["a"], &[(1, &[high][..]), (4, &["0"])].repeat(400));
        sorted.iter().chain(&mixed).for_each(|run| assert_eq!(figures(run), figures(&sorted[0])));
    }
}

/// Runs a shell line in which `$0` is the command, with so many kilobytes of memory to write to.
#[cfg(target_os = "linux")]
fn capped(kilobytes: u32, line: &str, stdin: impl Into<Vec<u8>>) -> Run {
    let mut shell = assert_cmd::Command::new("sh");
    shell.args(["-c", &format!("ulimit -d {kilobytes}; {line}"), env!("CARGO_BIN_EXE_rademacher")]);
    let output = shell.env("RAYON_NUM_THREADS", "2").write_stdin(stdin).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

#[test]
#[cfg(target_os = "linux")]
fn fifty_thousand_columns_need_no_square_array() {
    let row = |cell: &dyn Fn(usize) -> String| (0..50_000).map(cell).collect::<Vec<_>>().join(",") + "\n";
    let rows: String = (0..10).map(|bit| row(&|column| (column >> bit & 1).to_string())).collect();
    // Even at one bit a pair, a square array would take 312 MB.
    let found =
        capped(150_000, "\"$0\" certify --json --losses -", row(&|column| format!("m{column}")) + &rows)
            .json();
    assert_eq!((&found["examples"], &found["candidates"]), (&json!(10), &json!(50_000)));
}

#[test]
#[cfg(target_os = "linux")]
fn a_header_that_claims_a_huge_shape_takes_no_memory() {
    for (shape, said) in [("1000000000000, 1000", "limit"), ("1000000000, 20", "ends before")] {
        let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({shape}), }}\n");
        let array = [b"\x93NUMPY\x01\x00", &[header.len() as u8, 0][..], header.as_bytes()].concat();
        capped(150_000, "\"$0\" certify --losses -", array).refused(&[said]);
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_table_larger_than_memory_is_refused() {
    let endless = "(echo a,b; yes 0.25,0.5) | \"$0\" certify --losses -";
    capped(100_000, endless, "").refused(&["more memory than there is", "sample of the rows"]);
}

#[test]
fn bookkeeping_columns_are_not_silently_candidates() {
    for name in ["weight", "id", "Sample Weight", "fold", "index"] {
        let text = format!("{name},a\n0,1\n0.25,1\n0.5,1\n");
        assert_eq!(run("certify --losses - --json", text.clone()).json()["contenders"], json!(["a"]));
        run("certify --losses -", text.clone()).says(&[&format!("\"{name}\"")]);
        assert_eq!(
            run(&format!("certify --losses - --json --keep '{name}'"), text).json()["winner"]["name"],
            name
        );
    }
}

#[test]
fn a_first_row_of_numbers_needs_a_flag_unless_the_file_settles_it() {
    let text = "0.1,0.2,0.3\n0.5,0.4,0.6\n0.2,0.1,0.9\n";
    run("certify --losses -", text).refused(&["--header", "--no-header"]);
    for (flag, examples, winner) in [("--header", 2, "0.2"), ("--no-header", 3, "1")] {
        let found = run(&format!("certify --losses - --json {flag}"), text).json();
        assert_eq!((&found["examples"], &found["winner"]["name"]), (&json!(examples), &json!(winner)));
    }
    run("certify --losses -", format!("0.1,0.2,0.3\n{}", "1,0,1\n".repeat(20)))
        .says(&["winner is 0.2", "20 examples"]);
}

#[test]
fn names_stay_text() {
    for name in ["<script>", "=1+1", "{a}", "[a]"] {
        for run in certify("--losses - --json", &[name, "b"], &[(5, &["0", "1"])]) {
            assert_eq!(run.json()["winner"]["name"], name);
        }
    }
    for run in certify("--losses -", &["\u{1b}[2J", "b"], &[(5, &["0", "1"])]) {
        assert!(run.code == 0 && !run.out.contains('\u{1b}'));
    }
}
