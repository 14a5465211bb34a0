//! `cargo xtask bevy`: checks the Bevy plugin, which the workspace leaves out.

use crate::api;
use anyhow::Result;
use xshell::{Shell, cmd};

const FOLDER: &str = "crates/bevy_sward";
/// Bevy 0.20.1 declares Rust 1.97.1, and builds on sward's 1.95.
const FLAGS: [&str; 2] = ["--locked", "--ignore-rust-version"];

#[derive(clap::Args)]
pub struct Options {
    /// Only run the benchmark, which builds Bevy with optimisations.
    #[arg(long, conflicts_with = "bless")]
    bench: bool,
    /// Only write the listing of the plugin's public API.
    #[arg(long)]
    bless: bool,
}

pub fn run(shell: &Shell, options: &Options) -> Result<()> {
    let _inside = shell.push_dir(FOLDER);
    if options.bench {
        return Ok(cmd!(shell, "cargo bench {FLAGS...} --bench frame").run()?);
    }
    if !options.bless {
        cmd!(shell, "cargo fmt --check").run()?;
        cmd!(shell, "cargo clippy {FLAGS...} --all-targets -- --deny warnings").run()?;
        cmd!(shell, "cargo test {FLAGS...}").run()?;
    }
    api::run_elsewhere(shell, options.bless)
}
