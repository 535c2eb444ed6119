//! The `rademacher` command: arguments in, text, JSON or HTML out.

mod allocator;
mod certify;
mod complexity;
mod fit;
mod html;
mod input;
mod options;
mod output;
mod plan;
mod units;

use std::process::ExitCode;

use clap::{CommandFactory, Parser};

/// Learning theory that returns numbers.
///
/// You scored several models, prompts or settings on the same examples and picked the best.
/// `certify` says, with a finite-sample guarantee, how good the winner really is.
#[derive(Parser)]
#[command(name = "rademacher", version, after_help = AFTER_HELP)]
enum Command {
    Certify(certify::Arguments),
    Complexity(complexity::Arguments),
    Fit(fit::Arguments),
    Plan(plan::Arguments),
    /// Write a completion script for a shell to standard output.
    #[command(after_help = "Example:\n  source <(rademacher completions bash)")]
    Completions {
        /// The shell.
        shell: clap_complete::Shell,
    },
}

const AFTER_HELP: &str = "\
Examples:
  rademacher certify --scores results.csv
  rademacher help certify

Exit codes: 0 done, 1 a --require-... gate was not met, 2 bad input.";

/// The gates that a run did not meet, each as a sentence.
type Unmet = Vec<String>;

fn run(command: Command) -> anyhow::Result<Unmet> {
    // As one of the pool, this thread does not sleep and wake around every parallel step.
    rayon::ThreadPoolBuilder::new().use_current_thread().build_global()?;
    match command {
        Command::Certify(arguments) => certify::run(&arguments),
        Command::Complexity(arguments) => complexity::run(&arguments),
        Command::Fit(arguments) => fit::run(&arguments),
        Command::Plan(arguments) => plan::run(&arguments),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Command::command(), "rademacher", &mut script);
            output::print(&String::from_utf8(script)?).map(|()| Unmet::new())
        }
    }
}

fn main() -> ExitCode {
    match run(Command::parse()) {
        Ok(unmet) => {
            unmet.iter().for_each(|gate| output::complain("not met", gate));
            ExitCode::from(u8::from(!unmet.is_empty()))
        }
        Err(error) => {
            output::complain("error", &format!("{error:#}"));
            ExitCode::from(2)
        }
    }
}
