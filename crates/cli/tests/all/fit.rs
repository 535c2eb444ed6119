//! `rademacher fit`: its bounds, its predictions, its words and what it refuses.

use rademacher_classes::Stream;
use serde_json::{Value, json};

use crate::browser::look;
use crate::support::{Run, assert_near, root, run};

const TUMOURS: &str = "docs/example/tumours.csv";
const CLASSES: [&str; 5] = ["stumps", "trees", "boosted-stumps", "kernel", "nearest-neighbour"];

/// Rows sorted by label, which is `labels[1]` where x > 0.6, except on a tenth of them.
fn noisy(rows: usize, seed: u64, labels: [&str; 2]) -> String {
    let mut stream = Stream::new(seed, 0);
    let row = |_| {
        let x = stream.uniform();
        (usize::from((x > 0.6) != (stream.uniform() < 0.1)), x, 1e6 * stream.normal())
    };
    let mut rows: Vec<_> = (0..rows).map(row).collect();
    rows.sort_by_key(|row| row.0);
    rows.iter()
        .fold("x,noise,y\n".to_owned(), |text, (y, x, noise)| text + &format!("{x},{noise},{}\n", labels[*y]))
}

/// Fits on `training`, which comes on standard input, and predicts `new`.
fn predict(flags: &str, training: &str, new: &str) -> Run {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, new).unwrap();
    run(&format!("fit - {flags} --predict '{}'", file.path().display()), training)
}

fn last_cells(table: &str) -> impl Iterator<Item = &str> {
    table.lines().skip(1).filter_map(|line| line.rsplit(',').next())
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn error_rate(found: &Value, table: &str) -> f64 {
    let predictions = found["predictions"].as_array().unwrap();
    assert_eq!(predictions.len(), last_cells(table).count());
    let errors = predictions.iter().zip(last_cells(table)).filter(|(prediction, label)| prediction != label);
    errors.count() as f64 / predictions.len() as f64
}

#[test]
fn every_class_covers_its_error_on_fresh_rows_and_beats_the_constant() {
    let (training, fresh) = (noisy(1_000, 1, ["no", "yes"]), noisy(10_000, 2, ["no", "yes"]));
    for class in CLASSES {
        let found = predict(&format!("--label y --class {class} --json"), &training, &fresh).json();
        let (truth, bound) = (error_rate(&found, &fresh), number(&found["bound"]));
        assert!(truth < bound && bound < 0.25, "{class}: {truth}, {bound}");
        assert_near(
            &found["constant"]["loss"],
            last_cells(&training).filter(|&y| y == "yes").count() as f64 / 1e3,
            1e-12,
        );
        match class {
            "stumps" | "trees" => assert!((truth - 0.11..0.12).contains(&number(&found["excess"]))),
            _ => assert_eq!(found.get("excess"), None),
        }
    }
}

#[test]
fn the_training_loss_is_that_of_the_predictions() {
    let table = std::fs::read_to_string(root().join(TUMOURS)).unwrap();
    for class in CLASSES {
        let found =
            run(&format!("fit {TUMOURS} --label diagnosis --class {class} --json --predict {TUMOURS}"), "")
                .json();
        assert_near(&found["training_loss"], error_rate(&found, &table), 1e-12);
    }
}

#[test]
fn the_verdict_fits_one_screen_and_rounds_to_the_safe_side() {
    let line = format!("fit {TUMOURS} --label diagnosis --class stumps");
    let found = run(&format!("{line} --json"), "").json();
    assert_near(&found["bound"], 0.1483, 1e-4);
    assert_near(&found["excess"], 0.1073, 1e-4);
    let split = json!({ "feature": "radius", "threshold": 16.795, "at_most": { "label": "benign" }, "above": { "label": "malignant" } });
    assert_eq!(found["predictor"], split);
    let verdict = run(&line, "");
    verdict.says(&[
        "\"malignant\" if radius > 16.795",
        "7.7%",
        "at most 14.9%",
        "below the 37.3%",
        "within 10.8 points",
        "independent",
        "CSV",
    ]);
    assert!(verdict.out.lines().count() <= 24);
    assert!(number(&run(&format!("{line} --json --confidence 99%"), "").json()["bound"]) > 0.15);
    let gate = |required: &str| run(&format!("{line} --require-bound {required}"), "");
    assert_eq!([gate("0.15").code, gate("0.14").code], [0, 1]);
    gate("15").refused(&["from 0 to 1"]);
}

#[test]
fn any_two_labels_give_one_bound_and_come_back_as_they_were_written() {
    let new = "note,noise,y,x\nfirst,0,,0.1\nsecond,0,,0.9\n";
    let bound =
        |labels| run("fit - --label y --class stumps --json", noisy(300, 3, labels)).json()["bound"].clone();
    for (labels, expected) in [
        (["-1", "1"], "-1\n1\n"),
        (["1", "0"], "1\n0\n"),
        (["yes", "no"], "yes\nno\n"),
        (["False", "True"], "False\nTrue\n"),
        (["=SUM(A1)", "\"a, \"\"b\"\"\""], "'=SUM(A1)\n\"a, \"\"b\"\"\"\n"),
    ] {
        let found = predict("--label y --class stumps", &noisy(300, 3, labels), new);
        assert_eq!(found.out, expected, "{}", found.err);
        assert!(found.err.contains("true error rate") && found.err.contains("2 rows to predict"));
        assert_eq!(bound(labels), bound(["0", "1"]));
    }
}

#[test]
fn columns_with_no_names_are_matched_with_or_without_the_label() {
    let training = "0,1.5,7\n0,2.5,7\n1,8.5,7\n1,9.5,7\n";
    for new in ["9.5,7\n1.5,7\n", "0,9.5,7\n0,1.5,7\n"] {
        assert_eq!(
            predict("--label 0 --class stumps --json", training, new).json()["predictions"],
            json!([1, 0])
        );
    }
}

#[test]
fn regression_is_reported_in_the_units_of_the_label() {
    let table = |rows, seed| {
        let mut stream = Stream::new(seed, 0);
        let row = |_| (stream.uniform(), stream.uniform());
        let rows = (0..rows).map(row).map(|(x, noise)| format!("{x},{}\n", -50.0 + 80.0 * x + 20.0 * noise));
        rows.fold("x,y\n".to_owned(), |text, row| text + &row)
    };
    let (training, fresh) = (table(800, 1), table(5_000, 2));
    let found = predict("--label y --class kernel --label-range -50 50 --json", &training, &fresh).json();
    let pairs = found["predictions"].as_array().unwrap().iter().zip(last_cells(&fresh));
    let truth =
        pairs.map(|(value, label)| (number(value) - label.parse::<f64>().unwrap()).powi(2)).sum::<f64>()
            / 5e3;
    // The noise has variance 33, and the label 567.
    assert!(
        30.0 < truth && truth < number(&found["bound"]) && number(&found["bound"]) < 500.0,
        "{truth}, {}",
        found["bound"]
    );
    assert_near(&found["constant"]["loss"], 567.0, 60.0);
    assert!(number(&found["excess"]) > truth - 33.0);
}

#[test]
fn the_seed_decides_the_shuffle() {
    let with = |seed: u64| {
        run(&format!("fit {TUMOURS} --label diagnosis --class kernel --json --seed {seed}"), "").json()
    };
    let first = with(1);
    assert_eq!((&first, &first["set_aside"]), (&with(1), &json!(57)));
    assert_ne!(first["predictor"], with(2)["predictor"]);
}

#[test]
fn tiny_constant_conflicting_and_extreme_rows_get_an_honest_answer() {
    let tables = [
        "x,y\n1,0\n2,1\n",
        "x,y\n5,0\n5,1\n5,0\n5,1\n5,1\n",
        "x,z,y\n1e308,0,0\n-1e308,5e-324,1\n1e308,0,1\n",
    ];
    for table in tables {
        for class in CLASSES.into_iter().chain(["kernel --range 0 1"]) {
            let found = predict(&format!("--label y --class {class} --json"), table, table).json();
            assert!(number(&found["bound"]) >= number(&found["constant"]["loss"]), "{class} on {table}");
        }
    }
    run("fit - --label y --class kernel", tables[0]).says(&["vacuous"]);
}

#[test]
fn bad_input_is_named_with_its_remedy() {
    let fit = |flags: &str, table: &str| run(&format!("fit - --label y --class {flags}"), table);
    fit("stumps", "x,z\n1,0\n2,1\n").refused(&["--label", "\"y\"", "\"x\", \"z\""]);
    fit("stumps", "x,colour,y\n1,red,0\n2,blue,1\n").refused(&["\"colour\"", "--ignore"]);
    fit("trees", "x,y\n1,spam\n2,spam\n").refused(&["\"y\"", "only one class, \"spam\"", "both"]);
    fit("kernel", "x,y\n1,3\n2,4\n2,9\n").refused(&["3 classes (3, 4, 9)", "--range"]);
    fit("kernel --range 0 5", "x,y\n1,3\n2,9\n").refused(&["\"y\" is 9 in example 2", "--range 0 5"]);
    fit("kernel --range 0 5", "x,y\n1,a\n2,b\n").refused(&["holds text", "leave out --range"]);
    fit("kernel --range 5 0", "").refused(&["--range LOW HIGH"]);
    fit("trees --range 0 5", "").refused(&["--class kernel"]);
    fit("stumps", "x,y\n1,0\n").refused(&["only one example"]);
    fit("stumps --predict -", "").refused(&["only once"]);
    predict("--label y --class stumps", "x,y\n1,0\n2,1\n", "z\n1\n")
        .refused(&["--predict", "\"x\" is missing"]);
}

#[test]
fn input_past_a_limit_is_refused() {
    let fit = |class: &str, table: String| run(&format!("fit - --label 0 --class {class}"), table);
    let wide = |features: usize, pairs| format!("0{0}\n1{0}\n", ",2".repeat(features)).repeat(pairs);
    fit("kernel", wide(1, 50_001)).refused(&["100,002 rows", "limit of 100,000"]);
    fit("trees", wide(2_000, 126)).refused(&["252 rows", "limit of 250"]);
    fit("trees", wide(2_000, 7)).says(&["of the best tree of depth 2"]);
    fit("nearest-neighbour", wide(2_001, 1)).refused(&["2,001 features", "--class stumps"]);
}

#[test]
fn the_page_keeps_hostile_names_as_text_and_spares_both_inputs() {
    let hostile = format!("<img src=x onerror=alert(1)>{}", "W".repeat(200));
    let table = noisy(500, 4, ["</title><script>alert(1)</script>", "fine"]).replacen('x', &hostile, 1);
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("report.html");
    let line = format!("fit - --label y --class boosted-stumps --html '{}'", page.display());
    run(&line, table).says(&[&hostile]);
    let source = std::fs::read_to_string(&page).unwrap();
    assert!(!source.contains("<script") && !source.contains("<img"));
    run(&format!("{line} --predict '{}'", page.display()), "").refused(&["is an input"]);

    let Some(found) = look(folder.path()) else { return };
    let text = found["text"].as_str().unwrap();
    assert!(text.starts_with("Learned to predict y") && found["bars"] == 2);
    for phrase in [hostile.as_str(), "true error rate is at most", "independent draws", "rademacher fit -"] {
        assert!(text.contains(phrase), "no {phrase:?}");
    }
}
