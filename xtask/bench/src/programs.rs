//! Builds and runs other programs that are measured.

use anyhow::{Context, Result, ensure};
use std::path::PathBuf;
use std::process::{Command, Stdio};

/// A release build, to which the caller adds what to build.
pub fn cargo() -> Command {
    let mut cargo = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["build", "--release", "--message-format=json-render-diagnostics"]).stderr(Stdio::inherit());
    cargo
}

/// Runs a [`cargo`] command, and returns the program that it built.
pub fn build(cargo: &mut Command) -> Result<PathBuf> {
    let executable =
        |line| Some(serde_json::from_str::<serde_json::Value>(line).ok()?["executable"].as_str()?.into());
    output(cargo)?.lines().rev().find_map(executable).context("cargo built no program")
}

/// Runs a command that must succeed, and returns what it printed.
pub fn output(command: &mut Command) -> Result<String> {
    let output = command.output().with_context(|| format!("cannot run {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}
