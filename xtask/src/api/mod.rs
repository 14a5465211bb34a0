//! `cargo xtask api`: the public API against what was released, and against its committed listings.

mod docs;
mod listing;
mod paths;
mod released;
#[cfg(test)]
mod tests;

use crate::cargo::Workspace;
use anyhow::{Result, ensure};
use docs::Docs;
use released::Released;
use std::collections::BTreeSet;
use xshell::Shell;

const LISTINGS: &str = "tests/api";
/// One listing for each release, of all its packages. Nothing here writes them.
const RELEASES: &str = "tests/api/released";

#[derive(clap::Args)]
pub struct Options {
    /// Write the listings instead of comparing with them. This still refuses to drop what was released.
    #[arg(long)]
    bless: bool,
    /// The packages whose listings to compare or write, such as sward-hism [default: all].
    packages: Vec<String>,
}

pub fn run(shell: &Shell, options: &Options) -> Result<()> {
    check(shell, &Released::read(shell, RELEASES)?, options)
}

/// For another workspace, in the shell's folder. Unlike ours, it may have had no release yet.
pub fn run_elsewhere(shell: &Shell, bless: bool) -> Result<()> {
    let released =
        if shell.path_exists(RELEASES) { Released::read(shell, RELEASES)? } else { Released::default() };
    check(shell, &released, &Options { bless, packages: Vec::new() })
}

fn check(shell: &Shell, released: &Released, options: &Options) -> Result<()> {
    let workspace = Workspace::read(shell)?;
    let known: Vec<_> = workspace.published().map(|package| package.name.clone()).collect();
    for name in &options.packages {
        ensure!(known.contains(name), "`{name}` is not one of the packages: {}", known.join(", "));
    }
    let listings = listing::list(&workspace, &Docs::build(shell, &workspace)?, released)?;

    let broken = released.missing_from(listings.values().flatten());
    ensure!(
        broken.is_empty(),
        "programs rely on these released items, which are gone or changed:\n- {}\n\
         Put them back, with a `pub use` for any that moved. `--bless` cannot accept this.",
        broken.join("\n- ")
    );

    let mut changed = 0;
    for name in if options.packages.is_empty() { &known } else { &options.packages } {
        let path = format!("{LISTINGS}/{name}.txt");
        let listing: String = listings[name].iter().map(|line| format!("{line}\n")).collect();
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
        "the public API differs from {changed} of its listings. Nothing released is lost, \
         so `cargo xtask api --bless` accepts this"
    );
    eprintln!("All that was released is still there, and the listings in {LISTINGS} match the public API.");
    Ok(())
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
