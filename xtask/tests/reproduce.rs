//! `cargo xtask reproduce`, run as a user runs it.

use std::collections::BTreeMap;
use std::process::{Command, Output};

fn reproduce(arguments: &[&str], threads: &str) -> (Output, BTreeMap<String, Vec<u8>>) {
    let out = tempfile::tempdir().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_xtask"));
    let output = command
        .arg("reproduce")
        .args(arguments)
        .arg("--out")
        .arg(out.path())
        .env("RAYON_NUM_THREADS", threads)
        .output()
        .unwrap();
    let files = out.path().read_dir().unwrap().map(|entry| entry.unwrap());
    (
        output,
        files
            .map(|file| (file.file_name().into_string().unwrap(), std::fs::read(file.path()).unwrap()))
            .collect(),
    )
}

#[test]
fn one_thread_and_several_write_the_same_bytes() {
    let ((output, one), (_, several)) = (reproduce(&["--quick"], "1"), reproduce(&["--quick"], "3"));
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert!(one.keys().eq(several.keys()));
    for (name, bytes) in &one {
        assert!(*bytes == several[name], "{name} differs");
    }
    let page = String::from_utf8_lossy(&one["index.html"]);
    assert_eq!(page.matches("<svg").count(), one.keys().filter(|name| name.ends_with(".svg")).count());
    assert!(!page.contains("src=") && !page.contains("href=\"http"));
}

#[test]
fn an_unknown_name_is_refused_before_anything_runs() {
    let (output, files) = reproduce(&["winners-curse", "no-such-thing"], "1");
    assert!(!output.status.success() && files.is_empty());
    assert!(String::from_utf8_lossy(&output.stderr).contains("--list"));
}
