//! `rademacher complexity`.

use crate::browser::look;
use crate::support::{EXAMPLE, assert_near, run};

/// The eight patterns on three rows, each row given 20 times.
fn cube(zero: &str, one: &str) -> String {
    let row = |bit: usize| {
        (0..8).map(|column| if column >> bit & 1 == 1 { one } else { zero }).collect::<Vec<_>>().join(",")
            + "\n"
    };
    "a,b,c,d,e,f,g,h\n".to_owned() + &(0..3).map(row).collect::<String>().repeat(20)
}

#[test]
fn the_measures_of_a_cube_are_its_known_ones() {
    let found = run("complexity --losses - --draws 20000 --json", cube("0", "1")).json();
    // Each block of 20 signs adds the positive part of its sum, whose mean is 10 C(20, 10)/2^20.
    let exact = 3.0 * 10.0 * 184_756.0 / 1_048_576.0 / 60.0;
    assert_near(&found["rademacher"]["estimate"], exact, 2e-3);
    assert_near(&found["rademacher"]["upper"], exact + 2e-3, 2e-3);
    assert_near(&found["gaussian"]["estimate"], (20.0 / std::f64::consts::TAU).sqrt() / 20.0, 0.02);
    assert_eq!(
        [&found["patterns"], &found["vc_dimension"]["lower"], &found["vc_dimension"]["upper"]],
        [8, 3, 3]
    );
    let finest = &found["covers"][1]["curve"][16];
    assert_eq!([&finest["lower"], &finest["upper"]], [8, 8]);
}

#[test]
fn other_units_scale_the_average_and_mirror_the_bounds() {
    let losses = run("complexity --losses - --json", cube("0", "1")).json();
    let scores = run("complexity --scores - --range 2 10 --json", cube("10", "2")).json();
    assert_near(
        &scores["rademacher"]["estimate"],
        8.0 * losses["rademacher"]["estimate"].as_f64().unwrap(),
        0.08,
    );
    assert_eq!(scores["fat_dimensions"][0]["lower"], 3);
    let bound = |found: &serde_json::Value, method: &str| {
        found["bounds"].as_array().unwrap().iter().find(|bound| bound["method"] == method).unwrap()["bound"]
            .clone()
    };
    let hoeffding = (160_f64.ln() / 120.0).sqrt();
    assert_near(&bound(&losses, "Hoeffding, union bound"), hoeffding, 1e-9);
    assert_near(&bound(&scores, "Hoeffding, union bound"), 10.0 - 8.0 * hoeffding, 1e-9);
    assert_near(&bound(&losses, "exact tail, union bound"), 1.0 - (0.05_f64 / 8.0).powf(1.0 / 60.0), 1e-9);
}

#[test]
fn only_computes_what_was_asked_and_the_seed_fixes_it() {
    let line =
        |seed| format!("complexity --losses {EXAMPLE} --json --only rademacher --draws 3000 --seed {seed}");
    let found = run(&line(1), "").json();
    assert!(
        found["rademacher"]["draws"] == 3_000
            && found.get("bounds").is_none()
            && found.get("covers").is_none()
    );
    assert_eq!(found, run(&line(1), "").json());
    assert_ne!(found["rademacher"], run(&line(2), "").json()["rademacher"]);
    run("complexity --losses - --only nothing", cube("0", "1")).refused(&["--only", "rademacher"]);
    run("complexity --losses - --draws 0", cube("0", "1")).refused(&["--draws"]);
}

#[test]
fn the_smallest_tables_give_numbers() {
    for table in ["a\n0\n", "a\n1\n", "a,b\n0.5,0.5\n", "a,b,c\n0,1,0.3\n1,1,0.3\n"] {
        for direction in ["losses", "scores"] {
            let finished = run(&format!("complexity --{direction} -"), table);
            finished.says(&["valid on its own", "vacuous"]);
            assert!(!finished.out.contains("NaN") && !finished.out.contains(" inf "), "{}", finished.out);
        }
    }
}

#[test]
fn the_page_opens_with_the_certificate() {
    let folder = tempfile::tempdir().unwrap();
    let table = cube("0", "1").replacen('a', "<script>a</script>", 1);
    run(&format!("complexity --losses - --html '{}'", folder.path().join("report.html").display()), table)
        .says(&["certificate"]);
    let Some(found) = look(folder.path()) else { return };
    let text = found["text"].as_str().unwrap();
    assert!(
        text.contains("The winner is <script>a</script>")
            && text.contains("by the certificate")
            && found["charts"] == 2
    );
}

#[test]
fn bounds_round_outward_in_a_range_far_from_zero() {
    // Floats near 1e15 are an eighth apart, and Hoeffding's margin here is 0.0173.
    let table = format!("a\n{}", "1000000000000000.5\n".repeat(5_000));
    for (direction, sign) in [("losses", 1.0), ("scores", -1.0)] {
        let line = format!("complexity --{direction} - --range 1e15 1000000000000001 --only bounds --json");
        for bound in run(&line, table.clone()).json()["bounds"].as_array().unwrap() {
            assert!(sign * (bound["bound"].as_f64().unwrap() - 1e15 - 0.5) > 0.0, "{bound}");
        }
    }
}
