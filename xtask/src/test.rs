//! `cargo xtask test`: everything that can run.

use crate::{adapter, cargo};
use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

/// The tests of the libraries all select these packages and features. Another selection would unify features differently, and build
/// the dependencies again.
pub const PACKAGES: [&str; 4] = ["--workspace", "--exclude", "xtask", "--features=sward-workspace/rapier"];

/// The workspace's profile spares `sward-scatter` the checks that a user's debug build has, because most tests grow
/// millions of plants. Its own tests run a second time with them.
const CHECKED_SCATTER: [&str; 3] = [
    "--config=profile.dev.package.sward-scatter.overflow-checks=true",
    "--config=profile.dev.package.sward-scatter.debug-assertions=true",
    "--config=profile.dev.package.sward-scatter.opt-level=1",
];

pub fn run(shell: &Shell) -> Result<()> {
    // Without it, Mesa prints a line that starts with "error:" each time that an adapter is asked for.
    if cfg!(target_os = "linux") && shell.var_os("XDG_RUNTIME_DIR").is_none() {
        shell.set_var("XDG_RUNTIME_DIR", std::env::temp_dir());
    }
    let built = cargo::executables(cmd!(shell, "cargo build {PACKAGES...} --tests --examples --benches"))?;
    let once: Vec<_> = built.iter().filter(|built| ["example", "bench"].contains(&&*built.kind)).collect();
    let probe =
        once.iter().find(|built| built.name == "adapter").context("the `adapter` example is missing")?;
    let adapter = adapter::provide(shell, &probe.path)?;

    let mut failed = Vec::new();
    // Without `--bench`, criterion runs each benchmark once and times nothing.
    for cargo::Executable { name, kind, path } in once {
        eprintln!("Running the {kind} `{name}`");
        if let Err(error) = cmd!(shell, "{path}").quiet().run() {
            eprintln!("{error}");
            failed.push(format!("the {kind} `{name}`"));
        }
    }
    if cmd!(shell, "cargo test {PACKAGES...} --no-fail-fast").run().is_err() {
        failed.push("the tests listed above".to_owned());
    }
    // The benchmarks have a test of the same name, which would build the runtime again.
    let scatter_tests = cmd!(shell, "cargo test {PACKAGES...} --exclude sward-bench --test scatter");
    if scatter_tests.args(CHECKED_SCATTER).run().is_err() {
        failed.push("the scatter tests with overflow checks and debug assertions".to_owned());
    }
    if cmd!(shell, "cargo test --package xtask").run().is_err() {
        failed.push("the tests of xtask".to_owned());
    }

    // A passing test's output is hidden, so what was skipped has to be said here.
    match adapter {
        Some(adapter) => eprintln!("The GPU tests ran on {adapter}."),
        None => {
            eprintln!("The GPU tests were SKIPPED: there is no graphics adapter. {}", adapter::HOW_TO_GET_ONE)
        }
    }
    if !shell.path_exists("../shared/data") {
        eprintln!("The tests on real terrains were SKIPPED: ../shared/data is absent.");
    }
    ensure!(failed.is_empty(), "these failed: {}", failed.join(", "));
    eprintln!("All passed.");
    Ok(())
}
