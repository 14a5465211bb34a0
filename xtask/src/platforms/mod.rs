//! `cargo xtask platforms`.

pub mod debian;

use anyhow::{Context, Result, ensure};
use std::process::Command;
use xshell::Cmd;

#[derive(clap::Args)]
pub struct Options {}

pub fn run(_: &xshell::Shell, _: &Options) -> anyhow::Result<()> {
    anyhow::bail!("this task is not built yet")
}

/// Runs a command with all of its output on standard error, which keeps standard output for the results.
pub fn run_aside(command: Cmd) -> Result<()> {
    let shown = command.to_string();
    eprintln!("$ {shown}");
    let status = Command::from(command).stdout(std::io::stderr()).status();
    ensure!(status.with_context(|| format!("cannot run `{shown}`"))?.success(), "`{shown}` failed");
    Ok(())
}
