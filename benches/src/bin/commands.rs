//! The commands and flags that have no peer, each beside plain `certify` on the same table.

use anyhow::Result;
use rademacher_benches::{command, report, table_file, wanted};

fn main() -> Result<()> {
    let page = std::env::temp_dir().join("rademacher-bench.html");
    let jobs: [(&str, &[&str]); 5] = [
        ("certify --all", &["certify", "--all"]),
        ("certify --html", &["certify", "--html", &page.to_string_lossy()]),
        ("plan --margin", &["plan", "--margin", "0.001"]),
        ("plan --regret", &["plan", "--regret", "0.001"]),
        ("complexity", &["complexity"]),
    ];
    for (kind, rows) in [("binary", 5_000), ("binary", 50_000), ("real", 5_000), ("real", 50_000)] {
        for (job, arguments) in jobs {
            let name = format!("{job}, {kind} {rows} x 400 .npy: command");
            if wanted(&name) {
                let path = table_file(kind, rows, 400, "float64", "npy")?;
                let ours = command(arguments.iter().chain(&["--losses", &path]))?;
                report(&name, ours, "our plain certify", command(["certify", "--losses", &path])?);
            }
        }
    }
    for class in ["--candidates 100", "--vc-dimension 10", "--entropy 2 1 --convex", "--eigenvalues 0.1 2"] {
        let name = format!("plan {class} --regret 0.01: command");
        if wanted(&name) {
            let ours = command(format!("plan {class} --regret 0.01").split(' '))?;
            report(&name, ours, "our start-up alone", command(["--version"])?);
        }
    }
    Ok(())
}
