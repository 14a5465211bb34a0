//! A compiler and a standard library for another target: rustup's, or else conda-forge's.

use super::{debian, run_aside};
use crate::cargo::Workspace;
use anyhow::{Context, Result, ensure};
use serde::Serialize;
use std::path::{Path, PathBuf};
use xshell::{Cmd, Shell, cmd};

#[derive(clap::Args)]
#[group(id = "toolchain")]
pub struct Options {
    /// Take Rust from conda-forge, as is done where rustup cannot add a target. This needs micromamba.
    #[arg(long)]
    conda: bool,
}

pub struct Toolchain {
    triple: &'static str,
    /// Where conda-forge's Rust is, which builds the standard library from its source.
    conda: Option<PathBuf>,
    /// Cargo's target folder.
    target: PathBuf,
}

impl Toolchain {
    pub fn provide(
        shell: &Shell,
        workspace: &Workspace,
        triple: &'static str,
        options: &Options,
    ) -> Result<Self> {
        let add_target = || run_aside(cmd!(shell, "rustup target add {triple}")).is_ok();
        if !options.conda && (is_installed(shell, triple)? || add_target()) {
            return Ok(Self { triple, conda: None, target: workspace.target.clone() });
        }
        // Two compilers in one folder would each throw away what the other has built.
        let target = workspace.target.join("conda");
        let conda =
            install_from_conda(shell, &target).with_context(|| format!("cannot get Rust for {triple}"))?;
        Ok(Self { triple, conda: Some(conda), target })
    }

    /// A command of cargo's, such as `build`, for the target.
    pub fn cargo<'a>(&self, shell: &'a Shell, command: &str) -> Cmd<'a> {
        let cargo = match &self.conda {
            None => cmd!(shell, "cargo {command}"),
            Some(conda) => {
                let path = std::env::var("PATH").unwrap_or_default();
                cmd!(shell, "{conda}/bin/cargo {command} -Zbuild-std=std,panic_abort")
                    .env("PATH", format!("{}/bin:{path}", conda.display()))
                    .env("RUSTC_BOOTSTRAP", "1")
                    .env("CARGO_TARGET_DIR", &self.target)
            }
        };
        // These are meant for this machine, and would take the place of the target's own flags.
        cargo.env_remove("RUSTFLAGS").env_remove("CARGO_ENCODED_RUSTFLAGS").args(["--target", self.triple])
    }

    /// The argument that sets a key of the target's table in cargo's configuration.
    pub fn setting(&self, key: &str, value: impl Serialize) -> String {
        // JSON's strings and lists are TOML's too.
        format!("--config=target.{}.{key}={}", self.triple, serde_json::json!(value))
    }

    /// Where cargo puts what it builds with a profile.
    pub fn folder(&self, profile: &str) -> PathBuf {
        self.target.join(self.triple).join(profile)
    }
}

fn is_installed(shell: &Shell, triple: &str) -> Result<bool> {
    Ok(shell.path_exists(cmd!(shell, "rustc --print target-libdir --target {triple}").read()?))
}

/// Installs the version that builds everything else here, and gives its folder.
fn install_from_conda(shell: &Shell, folder: &Path) -> Result<PathBuf> {
    let version = cmd!(shell, "rustc --version").read()?;
    let version = version.split([' ', '-']).nth(1).context("rustc gave no version")?;
    let conda = folder.join(format!("rust-{version}"));
    let done = conda.join("installed");
    if !done.exists() {
        ensure!(
            debian::find("micromamba").is_some(),
            "that takes a rustup that can add targets, or micromamba"
        );
        shell.remove_path(&conda)?;
        let packages = ["rust", "rust-src", "rust-std-x86_64-unknown-linux-gnu"];
        let create =
            cmd!(shell, "micromamba create --yes --no-deps --override-channels --channel conda-forge");
        run_aside(create.arg("--prefix").arg(&conda).args(packages.map(|name| format!("{name}={version}"))))?;
        shell.write_file(done, "")?;
    }
    Ok(conda)
}
