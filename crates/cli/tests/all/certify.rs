//! `rademacher certify`: its words, its JSON and its gates.

use crate::support::{EXAMPLE, assert_near, root, run};

/// A errs on 300 of 1,000 rows, and B on those and 20 more.
fn nested() -> String {
    format!("A,B\n{}{}{}", "1,1\n".repeat(300), "0,1\n".repeat(20), "0,0\n".repeat(680))
}

#[test]
fn the_example_matches_the_reference() {
    let reference =
        std::fs::read(root().join("crates/localization/tests/reference/certificates.json")).unwrap();
    let reference: serde_json::Value = serde_json::from_slice(&reference).unwrap();
    let case =
        reference["files"].as_array().unwrap().iter().find(|case| case["file"] == "example/digits-sweep.csv");
    let (expected, found) =
        (&case.unwrap()["expected"], run(&format!("certify --losses {EXAMPLE} --json"), "").json());
    for key in ["/examples", "/candidates", "/confidence", "/winner/name", "/contenders"] {
        assert_eq!(found.pointer(key), expected.pointer(key));
    }
    for key in ["/winner/observed", "/winner/bound", "/winner/regret", "/best_possible"] {
        assert_near(found.pointer(key).unwrap(), expected.pointer(key).unwrap().as_f64().unwrap(), 1e-9);
    }
    assert_near(&found["effective_candidates"], expected["effective_candidates"].as_f64().unwrap(), 1e-6);
}

#[test]
fn the_verdict_fits_one_screen_and_rounds_to_the_safe_side() {
    let verdict = run(&format!("certify --losses {EXAMPLE}"), "");
    // The exact values are 2.9403%, 1.1692 points and 1.0242%.
    verdict.says(&[
        "svm C=3 gamma=0.4",
        "1.5%",
        "95% confidence",
        "at most 3.0%",
        "within 1.2 points",
        "below 1.0%",
        "independent",
    ]);
    assert!(verdict.out.lines().count() <= 36 && verdict.out.lines().all(|line| line.chars().count() <= 100));
}

#[test]
fn scores_are_bounded_from_below_in_their_own_range() {
    let grades = format!("only\n{}", "5.5\n".repeat(100));
    let found = run("certify --scores - --range 1 10 --json", grades.clone()).json();
    let weight_of_the_end = 1.0 - 0.05_f64.powf(0.01);
    assert_near(&found["winner"]["bound"], 5.5 - 4.5 * weight_of_the_end, 1e-12);
    assert_near(&found["best_possible"], 5.5 + 4.5 * weight_of_the_end, 1e-12);
    run("certify --scores - --range 1 10 --confidence 95%", grades).says(&["at least 5.367", "above 5.633"]);
}

#[test]
fn ties_and_weak_bounds_are_named() {
    run("certify --losses -", "a,b,c\n0.1,0.2,0.3\n").says(&["nearly vacuous", "these 3 of 3"]);
    run("certify --losses -", format!("a,b,c\n{}", "0,0,1\n".repeat(50)))
        .says(&["tied with b", "these 2 of 3"]);
    run("certify --losses -", "a\n1\n1\n").says(&["That is vacuous"]);
}

#[test]
fn a_baseline_is_compared_row_by_row() {
    assert_near(
        &run("certify --losses - --baseline B --json", nested()).json()["baseline"]["lead"],
        0.0108,
        2e-4,
    );
    run("certify --losses - --baseline B", nested())
        .says(&["beats the baseline, B, by at least 1.0 points", "only contender"]);
    run("certify --losses - --baseline A", nested()).says(&["It is the baseline"]);
    run("certify --losses - --baseline b", nested()).refused(&["--baseline \"b\"", "\"B\""]);
}

#[test]
fn every_candidate_gets_an_interval() {
    let table = format!("good,bad\n{}", "0,1\n".repeat(25));
    let found = run("certify --losses - --all --json", table.clone()).json();
    let limit = 0.0125_f64.powf(1.0 / 25.0);
    assert_near(&found["intervals"][0]["upper"], 1.0 - limit, 1e-12);
    assert_near(&found["intervals"][1]["lower"], limit, 1e-12);
    run("certify --losses - --all", table).says(&["0.0% 0.0% 16.1% yes good", "100.0% 83.9% 100.0% bad"]);
}

#[test]
fn a_search_space_is_paid_for_in_full() {
    let table = format!("good,bad\n{}", "0,1\n".repeat(100));
    let found = run("certify --losses - --search-space 1e6 --json", table.clone()).json();
    assert_near(&found["winner"]["bound"], 1.0 - 5e-8_f64.powf(0.01), 1e-12);
    run("certify --losses - --search-space 1e6", table.clone())
        .says(&["one set of 1,000,000", "candidate tried"]);
    run("certify --losses - --search-space 2.5", table).refused(&["--search-space", "whole number"]);
    run("certify --losses - --search-space 2", "a,b,c\n0,1,1\n").refused(&["--search-space", "3 candidates"]);
}

#[test]
fn gates_exit_with_one_and_still_print() {
    let code = |flags: &str| {
        let gated = run(&format!("certify {flags}"), nested());
        assert_eq!(
            (gated.out.is_empty(), gated.err.is_empty()),
            (gated.code == 2, gated.code == 0),
            "{flags}"
        );
        gated.code
    };
    assert_eq!(
        ["0.33", "0.329", "33"].map(|bound| code(&format!("--losses - --require-bound {bound}"))),
        [0, 1, 2]
    );
    assert_eq!(["0.29", "0.3"].map(|bound| code(&format!("--scores - --require-bound {bound}"))), [0, 1]);
    assert_eq!(
        ["0.95", "0.999999999"]
            .map(|level| code(&format!("--losses - --require-regret 0 --confidence {level}"))),
        [0, 1]
    );
    assert_eq!(
        ["B --require-lead 0.01", "B --require-lead 0.02", "A --require-lead 0"]
            .map(|rest| code(&format!("--losses - --baseline {rest}"))),
        [0, 1, 1]
    );
    assert_eq!(code("--losses - --require-lead 0"), 2);
}

#[test]
fn impossible_flags_name_their_remedy() {
    for confidence in ["1", "95", "0.05", "NaN"] {
        run(&format!("certify --losses - --confidence {confidence}"), nested())
            .refused(&["--confidence", "0.95"]);
    }
    run("certify --losses - --range 1 0", nested()).refused(&["--range"]);
    run("certify", nested()).refused(&["--losses", "--scores"]);
}

#[test]
fn completions_know_the_flags() {
    run("completions bash", "").says(&["--search-space"]);
}
