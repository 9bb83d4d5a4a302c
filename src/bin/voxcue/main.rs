//! The `voxcue` command: parses the arguments, runs a sub-command and turns its outcome into an exit status.

mod analyze;
mod evaluate;
mod features;
mod info;
mod inputs;
mod listener;
mod manual;
mod models;
mod pool;
mod record;
mod report;
mod stop;
mod text;

use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::stop::{Failure, Failures, Result, complain};

/// Hears anger and word emphasis in speech
#[derive(Parser)]
#[command(name = "voxcue", version, after_help = "Exit status: 0 all was read, 1 some input failed, 2 wrong usage.")]
struct Arguments {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Find anger and emphasis in recordings, folders of them, or standard input
    Analyze(Box<analyze::Options>),
    /// Write acoustic features to NumPy, CSV, ARFF or HTK files
    Features(Box<features::Options>),
    /// Score the models on labelled data, as analyze would run them
    Evaluate(Box<evaluate::Options>),
    /// Show the version, the runtime, the provider in use, the SIMD level and the models
    Info(Box<info::Options>),
    /// Print a shell's completion script
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
}

fn main() -> ExitCode {
    // SAFETY: no other thread exists yet, so none can be reading the environment.
    unsafe { std::env::set_var("ORT_DISABLE_TELEMETRY", "1") };
    let command = match Arguments::try_parse() {
        Ok(arguments) => arguments.command,
        Err(mistake) if mistake.use_stderr() => {
            // The message may quote a file name that the shell put where an option belongs.
            let lines: String =
                mistake.to_string().lines().map(|line| text::printable(line).into_owned() + "\n").collect();
            let _ = io::stderr().write_all(lines.as_bytes());
            return ExitCode::from(2);
        }
        Err(help) => help.exit(),
    };
    let status = match run(command) {
        Ok(Failures(0)) | Err(Failure::PipeClosed) => 0,
        Ok(Failures(_)) => 1,
        Err(Failure::Error(message)) => {
            complain(&message);
            1
        }
        Err(Failure::Usage(message)) => {
            complain(&message);
            2
        }
        Err(Failure::Stopped) => stop::INTERRUPTED_STATUS,
    };
    let _ = io::stdout().flush();
    // SAFETY: all output is written and every file is closed. The exit handlers that this skips only free ONNX
    // Runtime's memory, which takes a tenth of a short run.
    unsafe { libc::_exit(status.into()) }
}

fn run(command: Command) -> Result<Failures> {
    stop::catch_interrupt()?;
    let mut text = Vec::new();
    match command {
        Command::Analyze(options) => return analyze::run(&options),
        Command::Features(options) => return features::run(&options),
        Command::Evaluate(options) => return evaluate::run(&options),
        Command::Info(options) => info::run(&options)?,
        Command::Completions { shell } => {
            clap_complete::generate(shell, &mut Arguments::command(), "voxcue", &mut text)
        }
        Command::Man => manual::write(Arguments::command(), &mut text)?,
    }
    io::stdout().write_all(&text)?;
    Ok(Failures(0))
}
