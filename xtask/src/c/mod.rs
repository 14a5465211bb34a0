//! `cargo xtask c`: the header is fresh and keeps its promises, and programs in C and C++ work with the library.

mod folder;
mod header;
mod programs;
mod released;

pub use folder::make_folder;
pub use programs::check_folder;

use crate::cargo::Workspace;
use crate::platforms::debian;
use anyhow::{Result, ensure};
use std::path::PathBuf;
use xshell::{Shell, cmd};

const CRATE: &str = "crates/sward-c";
const HEADER: &str = "crates/sward-c/include/sward.h";
const WARNINGS: [&str; 6] = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"];

#[derive(clap::Args)]
pub struct Options {
    /// Write the header, and do nothing else. This still refuses to change what was released.
    #[arg(long, group = "only")]
    bless: bool,
    /// For a release: add all of the header to the listing of what may never change.
    #[arg(long, group = "only")]
    freeze: bool,
    /// Time the open world's tick and cull through C and in Rust, and do nothing else.
    #[arg(long, group = "only")]
    bench: bool,
}

pub fn run(shell: &Shell, options: &Options) -> Result<()> {
    if options.bench {
        // The very build that `dist` ships.
        return Ok(cmd!(shell, "cargo bench --profile=release --package=sward-c --bench=open_world").run()?);
    }
    let workspace = Workspace::read(shell)?;
    if options.bless {
        let header = header::generate(shell, workspace.version_of("sward-c")?)?;
        released::check(shell, &header)?;
        return Ok(shell.write_file(HEADER, header)?);
    }
    check_header(shell, &workspace)?;
    if options.freeze {
        return released::freeze(shell, &shell.read_file(HEADER)?);
    }
    lint(shell)?;
    check_folder(shell, &make_folder(shell, &workspace, "dev")?)?;
    eprintln!("All passed.");
    Ok(())
}

fn check_header(shell: &Shell, workspace: &Workspace) -> Result<()> {
    let header = header::generate(shell, workspace.version_of("sward-c")?)?;
    released::check(shell, &header)?;
    let is_fresh = shell.read_file(HEADER)?.lines().eq(header.lines());
    ensure!(is_fresh, "{HEADER} is stale: `cargo xtask c --bless` writes it");
    Ok(())
}

fn lint(shell: &Shell) -> Result<()> {
    debian::provide(shell, "g++", &["g++"])?;
    debian::provide(shell, "clang-tidy", &["clang-tidy"])?;
    debian::provide(shell, "clang-format", &["clang-format"])?;
    cmd!(shell, "gcc -std=c99 {WARNINGS...} -Wstrict-prototypes -fsyntax-only -xc {HEADER}").run()?;
    cmd!(shell, "g++ -std=c++17 {WARNINGS...} -fsyntax-only -xc++ {HEADER}").run()?;

    let [c, cpp, headers] = [files(shell, "c")?, files(shell, "cpp")?, files(shell, "h")?];
    let all = [&c[..], &cpp, &headers].concat();
    cmd!(shell, "clang-format --dry-run --Werror {all...}").run()?;
    cmd!(shell, "clang-tidy --quiet {c...} -- -std=gnu99 {WARNINGS...} -I{CRATE}/include").run()?;
    Ok(cmd!(shell, "clang-tidy --quiet {cpp...} -- -std=c++17 {WARNINGS...} -I{CRATE}/include").run()?)
}

/// Those of the examples and the tests.
fn files(shell: &Shell, extension: &str) -> Result<Vec<PathBuf>> {
    let mut files = shell.read_dir(format!("{CRATE}/examples"))?;
    files.extend(shell.read_dir(format!("{CRATE}/tests"))?);
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    Ok(files)
}
