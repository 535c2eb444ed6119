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
    if files.iter().any(|path| is_log(path)) {
        files.retain(|path| is_log(path));
    } else if files.iter().any(|path| name(path).starts_with(b"results_2") && has_extension(path, &["json"]))
    {
        fail!("{}", lm_eval::NO_SAMPLES);
    } else {
        files.retain(|path| path.parent() == Some(folder) && has_extension(path, &TABLES));
    }
    if files.is_empty() {
        fail!("the folder holds no samples_*.jsonl, no .eval log and no table. Name the files themselves");
    }
    Ok(files)
}

fn name(path: &Path) -> &[u8] {
    path.file_name().unwrap_or_default().as_encoded_bytes()
}

fn has_extension(path: &Path, known: &[&str]) -> bool {
    path.extension().is_some_and(|extension| known.iter().any(|&known| extension == known))
}

/// Inspect starts the name of a log with its time, as in `2025-01-31T09-30-00`.
fn is_log(path: &Path) -> bool {
    let is_dated = matches!(name(path), [b'2', _, _, _, b'-', _, _, b'-', _, _, b'T', ..]);
    lm_eval::task_of(path).is_some()
        || has_extension(path, &["eval"])
        || (is_dated && has_extension(path, &["json"]))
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
