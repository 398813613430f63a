//! The command line. Data goes to standard output, and messages to standard error.

mod batch;
mod completions;
mod options;
mod params;
mod signals;
mod source;
mod audit;
mod export;
mod find;
mod kit;
mod view;

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use crate::base::error::{Error, ErrorKind, Result};

/// Generates 3D dungeons, shows them, and exports them. With no command, it opens the viewer.
#[derive(Parser)]
#[command(version, after_help = "Exit codes: 0 done, 1 failed, 2 bad usage or input, 130 interrupted.")]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Fly through a dungeon and tune it
    View(view::View),
    /// Write a dungeon to files
    Export(export::Export),
    /// Search for seeds whose dungeons are as you wish
    Find(find::Find),
    /// Check that a dungeon is sealed and walkable
    Audit(audit::Audit),
    /// Write a theme for a folder of your own models
    Kit(kit::KitCommand),
    /// List the parameters
    Params(params::Params),
    /// Print the script with which a shell completes these commands
    Completions(completions::Completions),
}

/// Runs the `undercroft` program.
#[doc(hidden)]
pub fn run_command_line() -> ExitCode {
    signals::catch();
    let result = match Cli::parse().command.unwrap_or_else(|| Command::View(view::View::default())) {
        Command::View(view) => view.run(),
        Command::Export(export) => export.run(),
        Command::Find(find) => find.run(),
        Command::Audit(audit) => audit.run(),
        Command::Kit(kit) => kit.run(),
        Command::Params(params) => params.run(),
        Command::Completions(completions) => completions.run(Cli::command()),
    };
    // The window may have been closed during an export.
    crate::base::files::write::abandon_drafts();
    let Err(error) = result else { return ExitCode::SUCCESS };
    say(format_args!("error: {error}"));
    ExitCode::from(if error.kind() == ErrorKind::Input { 2 } else { 1 })
}

/// Writes a message. If nobody is listening, there is nobody to tell of that either.
fn say(message: impl Display) {
    // In one piece, so that it stays whole among the lines of other programs.
    let _ = io::stderr().write_all(format!("{message}\n").as_bytes());
}

/// Writes data. A reader that has had enough, such as `head`, is no failure.
fn print(data: impl Display) -> Result<()> {
    offer(data).map(drop)
}

/// The same, and tells whether the reader wants more.
fn offer(data: impl Display) -> Result<bool> {
    match writeln!(io::stdout(), "{data}") {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::failed(format_args!("cannot write the output: {cause}")))
        }
        written => Ok(written.is_ok()),
    }
}
