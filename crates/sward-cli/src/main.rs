//! The `sward` program.

mod bake;
mod builtin;
mod console;
mod drivers;
mod escape;
mod info;
mod init;
mod mask;
mod outputs;
mod preview;
mod signals;
mod stage;
mod view;
#[cfg(feature = "viewer")]
mod viewer;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

/// Grows plants on a terrain from its painted layers.
#[derive(Parser)]
#[command(name = "sward", version)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

#[derive(Subcommand)]
enum Command {
    /// Grows a scene's plants and writes them to files
    Bake(bake::Args),
    /// Describes a scene or a baked file
    Info(info::Args),
    /// Writes a scene that works, to start from
    Init(init::Args),
    Mask(mask::Args),
    Preview(preview::Args),
    /// Prints a JSON Schema of the scene file, for editors
    Schema,
    View(view::Args),
}

/// Reads the command line, or ends the program with clap's help or error.
fn parse() -> Cli {
    Cli::try_parse().unwrap_or_else(|error| {
        // clap quotes an argument as it is, so the error is asked for again with the arguments spelt out.
        let spelt = std::env::args_os().map(|argument| escape::line(&argument.to_string_lossy()));
        match Cli::try_parse_from(spelt) {
            Err(spelt) if spelt.kind() == error.kind() => spelt.exit(),
            _ => clap::Error::new(error.kind()).exit(),
        }
    })
}

fn run(command: Command) -> anyhow::Result<()> {
    signals::install()?;
    match command {
        Command::Bake(args) => bake::run(args),
        Command::Info(args) => info::run(args),
        Command::Init(args) => init::run(args),
        Command::Mask(args) => mask::run(args),
        Command::Preview(args) => preview::run(args),
        Command::Schema => console::print_json(&format!("{:#}", sward_files::scene_schema())),
        Command::View(args) => view::run(args),
    }
}

#[allow(unsafe_code)]
fn main() -> ExitCode {
    // SAFETY: no thread has been started yet.
    unsafe { drivers::quieten() };
    match run(parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => console::fail(&error),
    }
}
