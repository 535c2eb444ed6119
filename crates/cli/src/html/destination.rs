//! Where a page is written: whole or not at all, and never over an input.

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use same_file::Handle;

use super::Page;

#[derive(clap::Args)]
pub(crate) struct HtmlArg {
    /// Also write a report to share: one self-contained page
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
}

impl HtmlArg {
    pub(crate) fn is_given(&self) -> bool {
        self.html.is_some()
    }

    /// Refuses, before any work is done, a destination where something would be lost.
    pub(crate) fn check<'a>(&self, inputs: impl IntoIterator<Item = &'a PathBuf>) -> Result<()> {
        let Some(path) = &self.html else { return Ok(()) };
        let name = path.display();
        ensure!(path != Path::new("-"), "--html needs the name of a file, such as report.html");
        ensure!(
            folder(path).is_dir(),
            "--html {name}: its folder does not exist; create it, or choose another"
        );
        if !path.exists() {
            return Ok(());
        }
        ensure!(path.is_file(), "--html {name} is not a file: give a name such as report.html");
        let existing = Handle::from_path(path).with_context(|| format!("--html {name}"))?;
        for input in inputs {
            // Opening a named pipe would wait for its writer.
            let handle = if input == Path::new("-") {
                Handle::stdin().ok()
            } else {
                input.is_file().then(|| Handle::from_path(input).ok()).flatten()
            };
            ensure!(
                handle.as_ref() != Some(&existing),
                "--html {name} is an input: give the page another name"
            );
        }
        let is_page = path
            .extension()
            .is_some_and(|ending| ["html", "htm"].iter().any(|known| ending.eq_ignore_ascii_case(known)));
        ensure!(
            is_page,
            "--html {name} exists and is not a page, so it is left alone: give a name that ends in .html"
        );
        Ok(())
    }

    /// Writes the page, if one was asked for.
    pub(crate) fn write(&self, page: &Page) -> Result<()> {
        let Some(path) = &self.html else { return Ok(()) };
        let write = || -> Result<()> {
            // Unlike a temporary file's, these permissions are those of any new file.
            let mut file =
                tempfile::Builder::new().make_in(folder(path), |path| std::fs::File::create_new(path))?;
            file.write_all(page.render()?.as_bytes())?;
            file.as_file().sync_all()?;
            Ok(file.persist(path).map(drop)?)
        };
        write().with_context(|| format!("cannot write {}", path.display()))
    }
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}
