//! What the program prints. Unlike `println!`, nothing here panics when a stream is closed.

use std::fmt::{self, Display};
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;

use anyhow::Context;
use indicatif::HumanCount;

/// An error in the command line that clap cannot see. It exits with status 2.
#[derive(Debug)]
pub struct UsageError(pub String);

impl Display for UsageError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for UsageError {}

/// Prints a line of message on standard error.
pub fn say(message: impl Display) {
    let _ = writeln!(io::stderr(), "{message}");
}

/// Prints a scene's notes on standard error.
pub fn notes(notes: &[String]) {
    for note in notes {
        say(format_args!("note: {note}"));
    }
}

/// Prints a command's result, and a newline, on standard output. A reader that has left is no error.
pub fn print(result: impl Display) -> anyhow::Result<()> {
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

/// A name from a file, with any control characters spelt out so that they cannot drive the terminal.
pub fn name(name: &str) -> String {
    name.chars()
        .map(|c| if c.is_control() { c.escape_default().to_string() } else { c.to_string() })
        .collect()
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
