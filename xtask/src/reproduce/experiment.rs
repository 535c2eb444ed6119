//! What an experiment is, and the notebook that it writes its results in.

use anyhow::Result;
use rademacher_charts::Chart;
use rademacher_classes::Stream;
use rayon::prelude::*;
use serde::Serialize;

/// One claim of a paper, or about our own bounds, put to a test.
pub(crate) struct Experiment {
    /// In kebab case. It names the files.
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    /// The results and figures that it is about, by author, year and number.
    pub(crate) source: &'static str,
    /// A few sentences for a student: what is claimed, and how it is tested here.
    pub(crate) claim: &'static str,
    pub(crate) seed: u64,
    pub(crate) run: fn(&mut Notebook) -> Result<()>,
}

/// A claim that can fail, with what was measured.
#[derive(Serialize)]
pub(crate) struct Check {
    pub(crate) claim: String,
    pub(crate) measured: String,
    pub(crate) holds: bool,
}

pub(crate) struct Figure {
    pub(crate) caption: String,
    pub(crate) chart: Chart,
}

/// The settings of one run of an experiment, and all that it finds.
pub(crate) struct Notebook {
    pub(crate) seed: u64,
    quick: bool,
    pub(super) parameters: serde_json::Map<String, serde_json::Value>,
    pub(super) figures: Vec<Figure>,
    pub(super) checks: Vec<Check>,
    pub(super) findings: Vec<String>,
}

impl Notebook {
    pub(super) fn new(seed: u64, quick: bool) -> Self {
        Self {
            seed,
            quick,
            parameters: serde_json::Map::new(),
            figures: Vec::new(),
            checks: Vec::new(),
            findings: Vec::new(),
        }
    }

    /// Records a parameter for the manifest, and passes it through.
    pub(crate) fn parameter<T: Serialize>(&mut self, name: &str, value: T) -> T {
        self.parameters.insert(name.to_owned(), serde_json::json!(value));
        value
    }

    /// A parameter with one value for `--quick` and another for the full run.
    pub(crate) fn size<T: Serialize>(&mut self, name: &str, quick: T, full: T) -> T {
        self.parameter(name, if self.quick { quick } else { full })
    }

    /// Adds a figure. Its points are also written as CSV.
    pub(crate) fn figure(&mut self, caption: impl Into<String>, chart: Chart) {
        self.figures.push(Figure { caption: caption.into(), chart });
    }

    /// Adds a check. If it does not hold, the run fails.
    pub(crate) fn check(&mut self, claim: impl Into<String>, measured: impl Into<String>, holds: bool) {
        self.checks.push(Check { claim: claim.into(), measured: measured.into(), holds });
    }

    /// Says that the result contradicts a paper, or that one of our bounds loses to a simpler one.
    pub(crate) fn finding(&mut self, text: impl Into<String>) {
        self.findings.push(text.into());
    }

    /// Runs `trial` on all threads and returns the results in order. Each run gets a seed of its
    /// own, which depends on `group` too.
    pub(crate) fn replicate<T: Send>(
        &self,
        group: u64,
        runs: usize,
        trial: impl Fn(u64) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut stream = Stream::new(self.seed, group);
        let seeds: Vec<u64> = (0..runs).map(|_| stream.bits()).collect();
        seeds.into_par_iter().map(&trial).collect()
    }
}
