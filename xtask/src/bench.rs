//! `cargo xtask bench-*`: builds the `sward-bench` package as a host would, and hands it the command line.

use anyhow::Result;
use std::ffi::OsString;
use std::process::Command;

/// Each of these flags needs the feature of the same name, which brings in heavy dependencies.
const FEATURES: [&str; 2] = ["peers", "scene"];

#[derive(clap::Args)]
#[command(disable_help_flag = true)]
pub struct Arguments {
    #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
    flags: Vec<OsString>,
}

/// Runs in the user's folder, so that paths among the flags mean what the user meant, and ends with the
/// benchmark's own exit status.
pub fn run(benchmark: &str, Arguments { flags }: &Arguments) -> Result<()> {
    let is_flagged = |feature: &&str| {
        flags.iter().any(|flag| flag.to_string_lossy().split('=').next() == Some(&format!("--{feature}")))
    };
    // Only this benchmark needs wgpu.
    let draw = (benchmark == "bench-draw").then_some("draw");
    let features =
        FEATURES.into_iter().filter(is_flagged).chain(draw).flat_map(|feature| ["--features", feature]);
    let mut cargo = Command::new("cargo");
    cargo
        .args(["run", "--profile=host", "--package=sward-bench"])
        .args(features)
        .args(["--", benchmark])
        .args(flags);
    std::process::exit(cargo.status()?.code().unwrap_or(1))
}
