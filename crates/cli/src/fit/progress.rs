//! Signs of life during a long fit.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

/// A bar on a terminal's standard error. It appears once a stage has taken half a second.
pub(super) struct Stages(ProgressBar);

impl Stages {
    pub(super) fn new() -> Self {
        // A search stops when its bound does, so its length is not known: the bar goes to and fro.
        let frame = |at: usize| format!("[{}====={}]", " ".repeat(at), " ".repeat(25 - at));
        let frames: Vec<String> = (0..25).chain((0..=25).rev()).map(frame).collect();
        let style = ProgressStyle::with_template("{msg} {spinner} {elapsed}")
            .unwrap_or_else(|_| ProgressStyle::default_spinner());
        Self(
            ProgressBar::no_length()
                .with_style(style.tick_strings(&frames.iter().map(String::as_str).collect::<Vec<_>>())),
        )
    }

    pub(super) fn run<T>(&self, stage: &'static str, job: impl FnOnce() -> T) -> T {
        let (running, finished) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            scope.spawn(move || {
                let mut wait = 500;
                while finished.recv_timeout(Duration::from_millis(wait)) == Err(RecvTimeoutError::Timeout) {
                    self.0.set_message(stage);
                    self.0.tick();
                    wait = 80;
                }
            });
            let _running = running;
            job()
        })
    }
}

impl Drop for Stages {
    fn drop(&mut self) {
        self.0.finish_and_clear();
    }
}
