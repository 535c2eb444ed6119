//! `rademacher plan`.

use crate::support::run;

fn rows(flags: &str) -> f64 {
    let found = run(&format!("plan {flags} --json"), "").json();
    assert_eq!(found["kind"], "guarantee");
    found["rows"].as_f64().unwrap()
}

#[test]
fn a_pilot_gives_an_estimate() {
    let pilot = format!("only\n{}", "1\n".repeat(25));
    let found = run("plan --scores - --margin 0.01 --json", pilot.clone()).json();
    // With no errors the margin is 1 − 0.05^(1/n).
    assert!(found["rows"] == 299 && found["kind"] == "estimate");
    run("plan --scores - --margin 0.2", pilot).says(&[
        "Estimate: about 25",
        "not a guarantee",
        "already meet",
    ]);
}

#[test]
fn a_number_of_candidates_gives_hoeffdings_sizes() {
    assert_eq!(rows("--candidates 100 --margin 0.02"), (2_000_f64.ln() / (2.0 * 0.02 * 0.02)).ceil());
    assert_eq!(rows("--candidates 100 --margin 2 --range 0 100"), rows("--candidates 100 --margin 0.02"));
    assert_eq!(rows("--candidates 101 --regret 0.02"), (2.0 * 2_000_f64.ln() / (0.02 * 0.02)).ceil());
    assert_eq!(rows("--candidates 101 --regret 0.01 --noiseless"), (-2_000_f64.ln() / 0.99_f64.ln()).ceil());
    assert_eq!(rows("--candidates 1 --regret 0.01"), 1.0);
}

#[test]
fn each_kind_of_class_has_its_known_exponent() {
    let laws = [
        ("--vc-dimension 10 --margin", 2.0),
        ("--vc-dimension 10 --regret", 2.0),
        ("--vc-dimension 10 --noiseless --regret", 1.0),
        ("--entropy 2 1 --margin", 2.0),
        ("--entropy 2 1 --regret", 2.0),
        ("--entropy 2 1 --convex --regret", 1.5),
        ("--entropy 3 1 --logarithmic 5 --convex --regret", 1.0),
        ("--eigenvalues 0.1 2 --margin", 2.0),
        ("--eigenvalues 0.1 2 --regret", 1.5),
        ("--eigenvalues 1 1 --exponential 1 --regret", 1.0),
    ];
    for (flags, exponent) in laws {
        let slope = (rows(&format!("{flags} 0.00003")) / rows(&format!("{flags} 0.0003"))).log10();
        assert!((exponent - 0.06..exponent + 0.2).contains(&slope), "{flags}: {slope}");
    }
}

#[test]
fn a_question_that_makes_no_sense_is_refused() {
    run("plan --margin 0.1", "").refused(&["--candidates"]);
    run("plan --candidates 5", "").refused(&["--margin"]);
    run("plan --candidates 5 --vc-dimension 3 --margin 0.1", "").refused(&["--vc-dimension"]);
    run("plan --candidates 5 --margin 2", "").refused(&["--margin", "below 1"]);
    run("plan --candidates 5 --margin 0", "").refused(&["--margin", "above 0"]);
    run("plan --candidates 2.5 --margin 0.1", "").refused(&["whole number"]);
    run("plan --candidates 5 --margin 1e-30", "").refused(&["error"]);
    run("plan --entropy 0 1 --margin 0.1", "").refused(&["--entropy"]);
}
