//! The `sward` program.

mod console;
mod outputs;
mod signals;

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
enum Command {}

fn run(command: Command) -> anyhow::Result<()> {
    signals::install()?;
    match command {}
}

fn main() -> ExitCode {
    match run(Cli::parse().command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => console::fail(&error),
    }
}
