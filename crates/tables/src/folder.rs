//! The files that a folder stands for.

use std::path::{Path, PathBuf};

use crate::error::{Result, fail};
use crate::limits::FOLDER_DEPTH;
use crate::logs::lm_eval;

const TABLES: [&str; 6] = ["csv", "tsv", "jsonl", "json", "parquet", "npy"];

/// The logs anywhere in a folder or, if it has none, the tables directly in it. Sorted by path.
pub(crate) fn files(folder: &Path) -> Result<Vec<PathBuf>> {
    let mut files = Vec::new();
    walk(folder, FOLDER_DEPTH, &mut files)?;
    files.sort();
    let has_extension =
        |path: &Path, known: &[&str]| path.extension().is_some_and(|end| known.iter().any(|&k| end == k));
    let is_log = |path: &PathBuf| lm_eval::task_of(path).is_some() || has_extension(path, &["eval"]);
    let is_summary =
        |path: &PathBuf| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with("results_2"));
    if files.iter().any(is_log) {
        files.retain(is_log);
    } else if files.iter().any(|path| is_summary(path) && has_extension(path, &["json"])) {
        fail!("{}", lm_eval::NO_SAMPLES);
    } else {
        files.retain(|path| path.parent() == Some(folder) && has_extension(path, &TABLES));
    }
    if files.is_empty() {
        fail!("the folder holds no samples_*.jsonl, no .eval log and no table. Name the files themselves");
    }
    Ok(files)
}

fn walk(folder: &Path, depth: usize, files: &mut Vec<PathBuf>) -> Result<()> {
    for entry in folder.read_dir()? {
        let entry = entry?;
        if entry.file_name().as_encoded_bytes().starts_with(b".") {
            continue;
        }
        let path = entry.path();
        if !path.is_dir() {
            files.push(path);
        } else if depth > 0 {
            walk(&path, depth - 1, files)?;
        }
    }
    Ok(())
}
