//! `rademacher fit`: its speed, and its bounds on real tables that are treated as populations.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use rademacher_benches::{command, data, input, peer, printed, report, wanted};
use rademacher_classes::Stream;
use serde_json::Value;

const CLASSES: [&str; 5] = ["stumps", "trees", "boosted-stumps", "kernel", "nearest-neighbour"];

/// The samples drawn from each population, for each class.
const SAMPLES: u64 = 10;

fn main() -> Result<()> {
    speed()?;
    if !wanted("fit, coverage") {
        return Ok(());
    }
    let raw = data().map(|folder| folder.join("raw"));
    println!("\nMeans over {SAMPLES} samples as large as the table, drawn from it with replacement.\n");
    println!(
        "| table | class | training loss | true risk | bound | excess bound | constant's risk | covered |"
    );
    println!("|---|---|--:|--:|--:|--:|--:|--:|");
    let regressions = ["kernel --range 3 9", "kernel --range 0 10"];
    for (name, label, classes) in [
        ("spambase", "57", &CLASSES[..]),
        ("phoneme", "5", &CLASSES),
        ("winequality-white", "quality", &regressions),
    ] {
        match raw.as_ref().map(|raw| raw.join(format!("{name}.csv"))).filter(|path| path.exists()) {
            Some(path) => classes.iter().try_for_each(|class| coverage(name, &path, label, class))?,
            None => eprintln!("skipped: raw/{name}.csv is not in the folder given to --data"),
        }
    }
    Ok(())
}

fn speed() -> Result<()> {
    let stump = ["stump", "pandas and scikit-learn, one stump, no bound"];
    let tree = ["tree", "pandas and scikit-learn, a greedy tree, no bound"];
    let optimal = ["optimal", "pandas and ConTree, the optimal tree, no bound"];
    let boosting = ["boosting", "pandas and scikit-learn, histogram boosting, no bound"];
    let cases = [
        ("stumps", 10_000, stump),
        ("stumps", 1_000_000, stump),
        ("trees", 1_000, tree),
        ("trees", 10_000, tree),
        ("trees", 100_000, tree),
        ("trees", 1_000, optimal),
        ("trees", 10_000, optimal),
        ("trees", 100_000, optimal),
        ("boosted-stumps", 10_000, boosting),
        ("boosted-stumps", 100_000, boosting),
        ("kernel", 10_000, ["svc", "pandas and scikit-learn SVC, no bound"]),
        ("kernel --range -1 1", 10_000, ["svr", "pandas and scikit-learn SVR, no bound"]),
        ("nearest-neighbour", 10_000, ["neighbour", "pandas and scikit-learn, every row kept, no bound"]),
        ("nearest-neighbour", 100_000, ["neighbour", "pandas and scikit-learn, every row kept, no bound"]),
    ];
    for (class, rows, [learner, against]) in cases {
        let name = format!("fit --class {class}, {rows} x 20: command");
        if wanted(&name) {
            let target = if class.contains("--range") { "number" } else { "classes" };
            let path =
                input(&format!("fit-{target}-{rows}x20.csv"), "fit.py", &[&rows.to_string(), "20", target])?;
            let ours =
                command(["fit", &path, "--label", "label", "--class"].into_iter().chain(class.split(' ')))?;
            report(&name, ours, against, peer("fit.py", [learner, &path])?);
        }
    }
    Ok(())
}

/// Prints one row of the table, and fails if a bound is wrong or useless. The label is the last column.
fn coverage(name: &str, path: &Path, label: &str, class: &str) -> Result<()> {
    let (text, population) = (std::fs::read_to_string(path)?, path.to_string_lossy());
    let label_of = |line: &str| line.rsplit([',', ';']).next()?.parse::<f64>().ok();
    let (rows, header): (Vec<&str>, Vec<&str>) = text.lines().partition(|line| label_of(line).is_some());
    let labels: Vec<f64> = rows.iter().filter_map(|line| label_of(line)).collect();
    // On zeros and ones the square loss counts errors.
    let risk = |predict: &dyn Fn(usize) -> f64| {
        labels.iter().enumerate().map(|(row, label)| (predict(row) - label).powi(2)).sum::<f64>()
            / labels.len() as f64
    };
    let mean = labels.iter().sum::<f64>() / labels.len() as f64;
    let constant = risk(&|_| if class.contains("--range") { mean } else { mean.round() });
    let mut means = [0.0; 4];
    for seed in 0..SAMPLES {
        let mut stream = Stream::new(seed, 7);
        let mut drawn: Vec<usize> = rows.iter().map(|_| stream.below(rows.len())).collect();
        // In the table's own order, which may be sorted by label.
        drawn.sort_unstable();
        let lines: Vec<&str> = header.iter().copied().chain(drawn.iter().map(|&row| rows[row])).collect();
        let file = tempfile::NamedTempFile::new()?;
        std::fs::write(&file, lines.join("\n"))?;
        let sample = file.path().to_string_lossy();
        let flags = ["fit", &sample, "--label", label, "--json", "--predict", &population, "--class"];
        let found: Value = serde_json::from_str(&printed(flags.into_iter().chain(class.split(' ')))?)?;
        let predictions: Vec<f64> = serde_json::from_value(found["predictions"].clone())?;
        let (truth, bound) = (risk(&|row| predictions[row]), found["bound"].as_f64().context("no bound")?);
        ensure!(truth <= bound, "{class} on {name}: the bound {bound} is below the true risk {truth}");
        ensure!(found["vacuous"] == false, "{class} on {name}: the bound is vacuous");
        let must_win = name == "spambase" && CLASSES[..3].contains(&class);
        ensure!(
            !must_win || bound < constant,
            "{class} on {name}: {bound} is not below the constant's {constant}"
        );
        let [training, excess] =
            ["training_loss", "excess"].map(|key| found[key].as_f64().unwrap_or(f64::NAN));
        for (mean, value) in means.iter_mut().zip([training, truth, bound, excess]) {
            *mean += value / SAMPLES as f64;
        }
    }
    let cells = means.map(|mean| if mean.is_nan() { String::new() } else { format!("{mean:.3}") });
    println!("| {name} | `{class}` | {} | {constant:.3} | {SAMPLES} of {SAMPLES} |", cells.join(" | "));
    Ok(())
}
