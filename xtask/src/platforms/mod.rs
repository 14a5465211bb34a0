//! `cargo xtask platforms`: the program in `xtask/platforms` must print the same hashes on every platform.

pub mod debian;
mod report;
pub mod toolchain;
pub mod wasm;
mod windows;

use crate::cargo::{self, Workspace};
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use report::Report;
use std::path::{Path, PathBuf};
use std::process::Command;
use toolchain::Toolchain;
use xshell::{Cmd, Shell, cmd};

const PROGRAM: &str = "sward-platforms";
/// Nothing here runs for long, so optimising would cost more than it saves. The scatter kernel keeps its own level.
const QUICK_BUILD: &str = "--config=profile.dev.opt-level=0";

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Platform {
    /// Linux on this processor.
    #[value(name = "x86_64")]
    X86_64,
    /// Linux on ARM with NEON, under QEMU.
    Aarch64,
    /// Windows on x86-64, under Wine. This also runs the tests of files and paths, and the `sward` program.
    Windows,
    /// WebAssembly with SIMD, under node.
    Wasm32,
}

impl Platform {
    fn name(self) -> &'static str {
        match self {
            Self::X86_64 => "x86_64",
            Self::Aarch64 => "aarch64",
            Self::Windows => "windows",
            Self::Wasm32 => "wasm32",
        }
    }

    /// A SIMD level that it must have tried.
    fn simd(self) -> &'static str {
        match self {
            Self::X86_64 | Self::Windows => "sse2",
            Self::Aarch64 => "neon",
            Self::Wasm32 => "simd128",
        }
    }
}

#[derive(clap::Args)]
pub struct Options {
    /// The platforms to compare with x86_64 [default: all].
    platforms: Vec<Platform>,
    /// Print one JSON object, with each platform's hash.
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    toolchain: toolchain::Options,
}

pub fn run(shell: &Shell, options: &Options) -> Result<()> {
    ensure!(cfg!(all(target_os = "linux", target_arch = "x86_64")), "this task runs on x86-64 Linux");
    let workspace = Workspace::read(shell)?;
    let is_chosen = |platform: &Platform| {
        *platform == Platform::X86_64 || options.platforms.is_empty() || options.platforms.contains(platform)
    };
    let toolchain = |triple| Toolchain::provide(shell, &workspace, triple, &options.toolchain);
    // With their packages and any one test, the libraries get the features that `cargo xtask test` has built them with.
    let build = cmd!(shell, "cargo build --bin {PROGRAM} --test round_trip").args(crate::test::PACKAGES);
    let native = program(build, PROGRAM)?;

    let mut reports = Vec::new();
    for platform in Platform::value_variants().iter().copied().filter(is_chosen) {
        let printed = match platform {
            Platform::X86_64 => cmd!(shell, "{native}").read().map_err(Into::into),
            Platform::Aarch64 => on_arm(shell, &toolchain("aarch64-unknown-linux-gnu")?),
            Platform::Windows => windows::run(shell, &workspace, &toolchain(windows::TRIPLE)?, &native),
            Platform::Wasm32 => in_node(shell, &workspace.target, &toolchain(wasm::TRIPLE)?),
        };
        let report = printed.and_then(|printed| Report::parse(platform, &printed));
        reports.push(report.with_context(|| format!("on {}", platform.name()))?);
    }

    if options.json {
        println!("{}", report::as_json(&reports));
    } else {
        reports.iter().for_each(|report| println!("{report}"));
    }
    report::compare(&reports)?;
    eprintln!("All platforms agree.");
    Ok(())
}

fn on_arm(shell: &Shell, toolchain: &Toolchain) -> Result<String> {
    let linker = "aarch64-linux-gnu-gcc";
    debian::provide(shell, linker, &["gcc-aarch64-linux-gnu", "libc6-dev-arm64-cross"])?;
    debian::provide(shell, "qemu-aarch64", &["qemu-user"])?;
    let build = toolchain.cargo(shell, "build").arg(toolchain.setting("linker", linker));
    let program = program(build.args(["--package", PROGRAM, QUICK_BUILD]), PROGRAM)?;
    Ok(cmd!(shell, "qemu-aarch64 -cpu cortex-a72 -L /usr/aarch64-linux-gnu {program}").read()?)
}

fn in_node(shell: &Shell, target: &Path, toolchain: &Toolchain) -> Result<String> {
    debian::provide(shell, "node", &["nodejs"])?;
    let module = program(wasm::build(shell, toolchain, PROGRAM), PROGRAM)?;
    let folder = target.join("platforms/wasm32");
    wasm::bind(shell, "program", &module, &folder)?;
    // A `package.json` further up could make node take the script for another kind.
    shell.write_file(folder.join("package.json"), r#"{ "type": "commonjs" }"#)?;
    Ok(cmd!(shell, "node {folder}/{PROGRAM}.js").read()?)
}

/// Runs a `cargo build`, and gives the program of this name.
fn program(build: Cmd, name: &str) -> Result<PathBuf> {
    let built = cargo::executables(build)?.into_iter().find(|built| built.name == name);
    Ok(built.with_context(|| format!("cargo built no {name}"))?.path)
}

/// Runs a command with all of its output on standard error, which keeps standard output for the results.
pub fn run_aside(command: Cmd) -> Result<()> {
    let shown = command.to_string();
    eprintln!("$ {shown}");
    let status = Command::from(command).stdout(std::io::stderr()).status();
    ensure!(status.with_context(|| format!("cannot run `{shown}`"))?.success(), "`{shown}` failed");
    Ok(())
}
