//! `cargo xtask web`: builds and packs the npm package, and tests what was packed.

mod speed;
mod trial;

use crate::cargo::{self, Workspace};
use crate::dist::notices;
use crate::platforms::toolchain::{self, Toolchain};
use crate::platforms::{debian, wasm};
use anyhow::{Result, ensure};
use std::path::{Path, PathBuf};
use trial::Trial;
use xshell::{Shell, cmd};

const PACKAGE: &str = "crates/sward-web/package";
const MODULE: &str = "wasm/sward_web_bg.wasm";
/// For `wasm-opt`. What counts is the size after gzip, which finds only the repeats that lie close together. Inlining
/// hides repeats, and the order of the names puts the copies of a generic function side by side.
const SHRINK: [&str; 4] =
    ["-O2", "--one-caller-inline-max-function-size=0", "--reorder-functions-by-name", "--strip-debug"];

#[derive(clap::Args)]
pub struct Options {
    /// Only build the package and the demo page. This needs no browser.
    #[arg(long)]
    no_tests: bool,
    /// Time the package's scatter beside the native SSE4.2 code, in place of the tests.
    #[arg(long, conflicts_with = "no_tests")]
    bench: bool,
    #[command(flatten)]
    toolchain: toolchain::Options,
}

pub fn run(shell: &Shell, options: &Options) -> Result<()> {
    ensure!(debian::find("npm").is_some(), "this task needs npm, and Node.js 20.19 or later");
    let workspace = Workspace::read(shell)?;
    let toolchain = Toolchain::provide(shell, &workspace, wasm::TRIPLE, &options.toolchain)?;
    let package = cargo::root().join(PACKAGE);
    let out = shell.create_dir(workspace.target.join("npm"))?;

    wasm::build(shell, &toolchain, "sward-web").run()?;
    wasm::bind(shell, "package", &toolchain.folder("web").join("sward_web.wasm"), &package.join("wasm"))?;
    let archive = pack(shell, &workspace, &package, &out)?;
    let trial = Trial::install(shell, &package, &archive)?;
    trial.build_demo(&out.join("demo"))?;

    if options.bench {
        speed::compare(shell, &trial)?;
    } else if !options.no_tests {
        // A build for this machine leaves the crate's code out, so the usual run of clippy does not see it.
        let clippy = wasm::cargo(shell, &toolchain, "clippy");
        clippy.args(["--package=sward-web", "--package=sward-platforms", "--", "--deny=warnings"]).run()?;
        cmd!(shell, "npm run --prefix {package} check").run()?;
        trial.test(&out)?;
        eprintln!("All passed.");
    }
    eprintln!(
        "The package is {}, and the demo page is in {}.",
        archive.display(),
        out.join("demo").display()
    );
    Ok(())
}

/// Shrinks the module, compiles the TypeScript, and gives the archive that npm would publish.
fn pack(shell: &Shell, workspace: &Workspace, package: &Path, out: &Path) -> Result<PathBuf> {
    let _in_package = shell.push_dir(package);
    for licence in ["LICENSE-APACHE", "LICENSE-MIT"] {
        shell.copy_file(cargo::root().join(licence), licence)?;
    }
    notices::write(shell, "sward-web", wasm::TRIPLE, package)?;
    shell.remove_path("dist")?;
    cmd!(shell, "npm ci --no-audit --no-fund --ignore-scripts --prefer-offline").run()?;
    cmd!(shell, "npx --no -- wasm-opt {SHRINK...} {MODULE} --output {MODULE}").run()?;
    cmd!(shell, "npm run build").run()?;
    let name = cmd!(shell, "npm pack --silent --pack-destination {out}").read()?;

    let version = workspace.version_of("sward-web")?;
    ensure!(name == format!("sward-{version}.tgz"), "package.json must have the crates' version, {version}");
    Ok(out.join(name))
}
