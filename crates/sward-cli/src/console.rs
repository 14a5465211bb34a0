//! What the program prints. Unlike `println!`, nothing here panics when a stream is closed, or lets a name
//! drive the terminal.

use std::fmt::{self, Display};
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::process::ExitCode;

use anyhow::Context;
use indicatif::HumanCount;

use crate::escape;

/// An error in the command line that clap cannot see. It exits with status 2.
#[derive(Debug)]
pub struct UsageError(pub String);

impl Display for UsageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UsageError {}

/// Prints a message on standard error. Any further line of it starts with two spaces.
pub fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{}", escape::message(&message.to_string()));
}

/// Prints a scene's notes on standard error.
pub fn notes(notes: &[String]) {
    for note in notes {
        say(format_args!("note: {note}"));
    }
}

/// Prints a description on standard output.
pub fn print_lines(lines: &[String]) -> anyhow::Result<()> {
    print(&lines.iter().map(|line| escape::line(line)).collect::<Vec<_>>().join("\n"))
}

/// Prints JSON on standard output.
pub fn print_json(json: &str) -> anyhow::Result<()> {
    print(&escape::document(json))
}

/// Prints a scene on standard output. A file or a pipe gets it unchanged, as TOML's literal strings have no escapes.
pub fn print_scene(text: &str) -> anyhow::Result<()> {
    let text = text.trim_end();
    if io::stdout().is_terminal() { print(&escape::document(text)) } else { print(text) }
}

/// A reader that has left is no error.
fn print(result: &str) -> anyhow::Result<()> {
    match writeln!(io::stdout(), "{result}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// Prints an error with its causes and gives the exit status for it.
pub fn fail(error: &anyhow::Error) -> ExitCode {
    let mut message = error.to_string();
    for cause in error.chain().skip(1).map(ToString::to_string) {
        // Many errors already quote their cause.
        if !message.contains(&cause) {
            message = format!("{message}: {cause}");
        }
    }
    say(format_args!("error: {message}"));
    ExitCode::from(if error.is::<UsageError>() { 2 } else { 1 })
}

/// Such as "1,200". Unlike a bare [`HumanCount`], it can be measured and padded.
pub fn grouped(count: u64) -> String {
    HumanCount(count).to_string()
}

/// Such as "1,200 plants in 1 batch".
pub fn plants_in_batches(plants: u64, batches: u64) -> String {
    let counted = |count, one, many| format!("{} {}", grouped(count), if count == 1 { one } else { many });
    format!("{} in {}", counted(plants, "plant", "plants"), counted(batches, "batch", "batches"))
}
