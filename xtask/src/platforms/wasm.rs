//! Building for the web, which `cargo xtask web` does too.

use super::run_aside;
use super::toolchain::Toolchain;
use anyhow::Result;
use std::path::Path;
use xshell::{Cmd, Shell, cmd};

pub const TRIPLE: &str = "wasm32-unknown-unknown";

/// A command of cargo's for WebAssembly with SIMD.
pub fn cargo<'a>(shell: &'a Shell, toolchain: &Toolchain, command: &str) -> Cmd<'a> {
    let mut flags = vec!["-Ctarget-feature=+simd128".to_owned()];
    // The messages of panics hold the paths of sources, and a package should not tell whose machine built it.
    flags.extend(std::env::home_dir().map(|home| format!("--remap-path-prefix={}=~", home.display())));
    toolchain.cargo(shell, command).arg(toolchain.setting("rustflags", flags))
}

/// Builds a package as the npm package is built, so that both tasks share the libraries.
pub fn build<'a>(shell: &'a Shell, toolchain: &Toolchain, package: &str) -> Cmd<'a> {
    cargo(shell, toolchain, "build").args(["--profile=web", "--package", package])
}

/// Fills a folder with the module and the JavaScript that it needs. `kind` is `program` or `package`.
pub fn bind(shell: &Shell, kind: &str, module: &Path, folder: &Path) -> Result<()> {
    shell.remove_path(folder)?;
    run_aside(cmd!(
        shell,
        "cargo run --package sward-bindgen --features generator -- {kind} {module} {folder}"
    ))
}
