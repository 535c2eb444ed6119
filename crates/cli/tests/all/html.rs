//! `--html`: the page, and where it may be written.

use crate::browser::look;
use crate::support::run;

#[test]
fn five_thousand_hostile_names_stay_text_on_a_phone() {
    let hostile = [
        "<script>document.write('run')</script>",
        "</title><img src=x onerror=alert(1)>",
        "=1+1 &amp; </svg>",
        &"W".repeat(300),
    ];
    let names =
        hostile.iter().map(|&name| name.to_owned()).chain((4..5_000).map(|column| format!("model {column}")));
    let mut table = names.collect::<Vec<_>>().join(",");
    for row in 0..40 {
        let cells = (0..5_000).map(|column| {
            if column >= 4_000 || (column + 1) * row % 7 == 1 && column > 0 { "0" } else { "1" }
        });
        table += &format!("\n{}", cells.collect::<Vec<_>>().join(","));
    }
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("report.html");
    let line = format!("certify --scores - --baseline '{}' --html '{}'", hostile[1], page.display());
    run(&line, table).says(&[hostile[0]]);
    let source = std::fs::read_to_string(&page).unwrap();
    assert!(!source.contains("<script") && !source.contains("<img"));

    let Some(found) = look(folder.path()) else { return };
    let text = found["text"].as_str().unwrap();
    assert!(text.starts_with(&format!("The winner is {}", hostile[0])));
    for phrase in hostile.into_iter().chain([
        "model 4999",
        "Paired gaps",
        "more examples",
        "independent draws",
        "rademacher certify --scores -",
    ]) {
        assert!(text.contains(phrase), "no {phrase:?}");
    }
    assert!(
        found["bars"].as_u64() > Some(5_000)
            && found["charts"] == 1
            && found["foldedHeight"].as_u64() < Some(6_000)
    );
}

#[test]
fn a_page_is_never_written_over_an_input_or_after_an_error() {
    let folder = tempfile::tempdir().unwrap();
    let path = |name: &str| folder.path().join(name).display().to_string();
    let table = "a,b\n0,1\n1,1\n";
    for name in ["table.csv", "table.html", "other.csv", "old.html"] {
        std::fs::write(path(name), table).unwrap();
    }
    let certify = |input: &str, page: &str| {
        run(&format!("certify --losses '{}' --html '{}'", path(input), path(page)), "")
    };
    certify("table.csv", "./table.csv").refused(&["is an input"]);
    certify("table.html", "table.html").refused(&["is an input"]);
    certify("table.csv", "other.csv").refused(&["left alone"]);
    certify("table.csv", "nowhere/new.html").refused(&["folder"]);
    certify("absent.csv", "old.html").refused(&["absent.csv"]);
    assert!(
        folder
            .path()
            .read_dir()
            .unwrap()
            .all(|file| std::fs::read_to_string(file.unwrap().path()).unwrap() == table)
    );
    certify("table.csv", "old.html").says(&["The winner is a."]);
    assert!(std::fs::read_to_string(path("old.html")).unwrap().ends_with("</html>"));
    assert_eq!(folder.path().read_dir().unwrap().count(), 4);
}
