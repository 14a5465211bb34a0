//! `cargo xtask api`: the public API against its committed listings.

use crate::cargo::Workspace;
use anyhow::{Context, Result, ensure};
use std::collections::BTreeSet;
use std::path::Path;
use xshell::{Shell, cmd};

const LISTINGS: &str = "tests/api";

/// Auto traits that come and go with the compiler and with dependencies. `Send` and `Sync` are promised.
const UNPROMISED: [&str; 5] = ["::Freeze", "::Unpin", "::UnsafeUnpin", "::UnwindSafe", "::RefUnwindSafe"];

#[derive(clap::Args)]
pub struct Options {
    /// Write the listings instead of comparing with them.
    #[arg(long)]
    bless: bool,
    /// The libraries to list, such as sward-hism [default: all].
    libraries: Vec<String>,
}

pub fn run(shell: &Shell, options: &Options) -> Result<()> {
    let workspace = Workspace::read(shell)?;
    let known: Vec<_> = workspace.libraries().map(|library| library.name.clone()).collect();
    for name in &options.libraries {
        ensure!(known.contains(name), "`{name}` is not one of the libraries: {}", known.join(", "));
    }
    let names = if options.libraries.is_empty() { &known } else { &options.libraries };

    // Build scripts watch RUSTC_BOOTSTRAP, so sharing a folder would make the next ordinary build start over.
    let target = workspace.target.join("api");
    let packages = names.iter().flat_map(|name| ["--package", name]);
    cmd!(shell, "cargo doc --no-deps --lib --all-features --target-dir {target} {packages...}")
        .env("RUSTC_BOOTSTRAP", "1")
        .env("RUSTDOCFLAGS", "-Z unstable-options --output-format json")
        .run()?;

    let mut changed = 0;
    for name in names {
        let listing = list(&target.join("doc").join(name.replace('-', "_") + ".json"))?;
        let path = format!("{LISTINGS}/{name}.txt");
        if options.bless {
            shell.write_file(&path, &listing)?;
        } else if !shell.path_exists(&path) {
            eprintln!("{path} is missing");
            changed += 1;
        } else if print_differences(&path, &shell.read_file(&path)?, &listing) {
            changed += 1;
        }
    }
    ensure!(
        changed == 0,
        "the public API differs from {changed} of its listings. A `-` line breaks a promise; \
         accept `+` lines with `cargo xtask api --bless`"
    );
    eprintln!("The listings in {LISTINGS} match the public API.");
    Ok(())
}

/// One line for each public item.
fn list(rustdoc_json: &Path) -> Result<String> {
    let api = public_api::Builder::from_rustdoc_json(rustdoc_json).omit_blanket_impls(true).build();
    let api = api.with_context(|| {
        format!("cannot read {}; `public-api` must match this Rust's rustdoc format", rustdoc_json.display())
    })?;
    let is_promised = |line: &String| !UNPROMISED.iter().any(|name| line.contains(&format!("{name} for ")));
    Ok(api.items().map(|item| format!("{item}\n")).filter(is_promised).collect())
}

/// Returns whether there were any.
fn print_differences(path: &str, listed: &str, actual: &str) -> bool {
    let [listed, actual] = [listed, actual].map(|text| text.lines().collect::<BTreeSet<_>>());
    if listed != actual {
        eprintln!("{path}:");
        listed.difference(&actual).for_each(|line| eprintln!("- {line}"));
        actual.difference(&listed).for_each(|line| eprintln!("+ {line}"));
    }
    listed != actual
}
