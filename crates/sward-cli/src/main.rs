//! The `sward` program.

mod builtin;
mod console;
mod outputs;
mod preview;
mod signals;
mod stage;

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
    Preview(preview::Args),
}

fn run(command: Command) -> anyhow::Result<()> {
    signals::install()?;
    match command {
        Command::Preview(args) => preview::run(args),
    }
}

fn main() -> ExitCode {
    match run(Cli::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => console::fail(&error),
    }
}
