//! The shape of the workspace.

use std::process::Command;

use serde_json::Value;

const STACK: [&str; 5] = ["concentration", "classes", "complexity", "subclass", "localization"];

/// The names of the crates that `package` needs in order to build.
fn dependencies(metadata: &Value, package: &str) -> Vec<String> {
    let package =
        metadata["packages"].as_array().unwrap().iter().find(|found| found["name"] == package).unwrap();
    let needed = package["dependencies"].as_array().unwrap().iter().filter(|needed| needed["kind"] != "dev");
    needed.map(|needed| needed["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn each_crate_depends_only_on_those_before_it() {
    let output =
        Command::new(env!("CARGO")).args(["metadata", "--format-version=1", "--no-deps"]).output().unwrap();
    let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
    let plumbing = [
        "clap",
        "indicatif",
        "comfy-table",
        "csv",
        "npyz",
        "parquet",
        "serde_json",
        "plotters",
        "maud",
        "anyhow",
    ];
    for (place, name) in STACK.into_iter().enumerate() {
        for needed in dependencies(&metadata, &format!("rademacher-{name}")) {
            let below = needed.strip_prefix("rademacher-").is_none_or(|ours| STACK[..place].contains(&ours));
            assert!(
                below && needed != "rademacher" && !plumbing.contains(&needed.as_str()),
                "{name} depends on {needed}"
            );
        }
    }
    for name in ["rademacher-tables", "rademacher-charts"] {
        assert!(
            !dependencies(&metadata, name).iter().any(|needed| needed.starts_with("rademacher")),
            "{name} knows mathematics"
        );
    }
}
