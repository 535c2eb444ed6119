//! Packages the crates into a registry on disk, and uses them from there.

use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Result, ensure};

use crate::checksum::sha256;
use crate::shell::{self, cargo, root, target};

const STACK: [&str; 5] = ["concentration", "classes", "complexity", "subclass", "localization"];
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub(crate) fn run() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let registry = scratch.path().join("registry");
    publish(&registry)?;
    let stranger = |arguments: &str| {
        let mut command = cargo(arguments);
        command.args(["--config", "source.crates-io.replace-with='packaged'", "--config"]);
        command.arg(format!("source.packaged.directory='{}'", registry.display()));
        command.env("CARGO_TARGET_DIR", scratch.path().join("target"));
        command
    };
    for name in STACK.map(|name| format!("rademacher-{name}")) {
        let project = scratch.path().join(&name);
        fs::create_dir_all(project.join("src"))?;
        let manifest =
            format!("[package]\nname = 'user'\nedition = '2024'\n[dependencies]\n{name} = '{VERSION}'\n");
        fs::write(project.join("Cargo.toml"), manifest)?;
        fs::copy(registry.join(format!("{name}-{VERSION}/README.md")), project.join("src/README.md"))?;
        fs::write(project.join("src/lib.rs"), "#![doc = include_str!(\"README.md\")]\n")?;
        shell::run(stranger("test --doc --quiet").arg("--manifest-path").arg(project.join("Cargo.toml")))?;
    }
    shell::run(stranger("install --locked --quiet rademacher").arg("--root").arg(scratch.path()))?;
    fs::copy(root().join("docs/example/digits-sweep.csv"), scratch.path().join("losses.csv"))?;
    let mut installed = Command::new(scratch.path().join("bin/rademacher"));
    let output =
        installed.args(["certify", "--losses", "losses.csv"]).current_dir(scratch.path()).output()?;
    ensure!(
        String::from_utf8_lossy(&output.stdout).contains("at most 3.0%"),
        "the installed command gave {output:?}"
    );
    println!("Each crate runs its README alone, and the installed command certifies the example.");
    Ok(())
}

/// Fills a directory source with our packages and every dependency.
fn publish(registry: &Path) -> Result<()> {
    shell::run(cargo("vendor --locked --quiet --respect-source-config").arg(registry).stdout(Stdio::null()))?;
    shell::run(&mut cargo(
        "package --workspace --exclude xtask --exclude rademacher-benches --no-verify --allow-dirty --quiet",
    ))?;
    let libraries = STACK.into_iter().chain(["tables", "charts"]).map(|name| format!("rademacher-{name}"));
    for name in libraries.chain(["rademacher".to_owned()]) {
        let archive = target().join(format!("package/{name}-{VERSION}.crate"));
        shell::run(Command::new("tar").arg("-xzf").arg(&archive).arg("-C").arg(registry))?;
        let checksum = serde_json::json!({ "files": {}, "package": sha256(fs::read(archive)?) });
        fs::write(registry.join(format!("{name}-{VERSION}/.cargo-checksum.json")), checksum.to_string())?;
    }
    Ok(())
}
