//! Running the command.

use std::path::Path;

use serde_json::Value;

/// The example table, from the root of the workspace.
pub(crate) const EXAMPLE: &str = "docs/example/digits-sweep.csv";

pub(crate) fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// A finished run.
pub(crate) struct Run {
    pub(crate) code: i32,
    pub(crate) out: String,
    pub(crate) err: String,
}

/// Runs `rademacher` in the root of the workspace, on a line as a shell would split it.
pub(crate) fn run(line: &str, stdin: impl Into<Vec<u8>>) -> Run {
    let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_rademacher"));
    let output =
        command.current_dir(root()).args(shlex::split(line).unwrap()).write_stdin(stdin).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    Run { code: output.status.code().unwrap(), out: text(output.stdout), err: text(output.stderr) }
}

impl Run {
    /// The JSON that a successful run printed.
    #[track_caller]
    pub(crate) fn json(&self) -> Value {
        assert_eq!(self.code, 0, "{}", self.err);
        serde_json::from_str(&self.out).unwrap()
    }

    /// Checks that the run succeeded and said each of these, wherever its lines are folded.
    #[track_caller]
    pub(crate) fn says(&self, phrases: &[&str]) {
        assert_eq!(self.code, 0, "{}", self.err);
        let unfolded = self.out.split_whitespace().collect::<Vec<_>>().join(" ");
        for phrase in phrases {
            assert!(unfolded.contains(phrase), "no {phrase:?} in\n{}", self.out);
        }
    }

    /// Checks that the input was refused with a message that holds each of these.
    #[track_caller]
    pub(crate) fn refused(&self, phrases: &[&str]) {
        assert_eq!((self.code, self.out.as_str()), (2, ""), "{}", self.err);
        for phrase in phrases {
            assert!(self.err.contains(phrase), "no {phrase:?} in\n{}", self.err);
        }
    }
}

/// Checks a number in a JSON result.
#[track_caller]
pub(crate) fn assert_near(value: &Value, expected: f64, tolerance: f64) {
    assert!(
        value.as_f64().is_some_and(|value| (value - expected).abs() <= tolerance),
        "{value} is not {expected}"
    );
}
