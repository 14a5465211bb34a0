//! The yardstick: a separate program with the same workload, its own plain port, and a spike in raw AVX2.

use super::suite::Figure;
use crate::programs;
use anyhow::{Context, Result, ensure};
use std::path::{Path, PathBuf};
use std::process::Command;

pub const FOLDER: &str = "../shared/yardstick";

/// Its name for a row, ours, and what the row is.
const ROWS: [[&str; 3]; 2] = [
    [
        "plain_scatter_and_tree",
        "yardstick_plain",
        "the yardstick's plain port, run after our rounds: the least of its 5",
    ],
    ["spike_scatter_and_tree", "yardstick_spike", "its AVX2 spike: one sampler, no rules, leaf boxes only"],
];

pub fn build(folder: &Path) -> Result<PathBuf> {
    let manifest = folder.join("Cargo.toml");
    ensure!(manifest.is_file(), "there is no yardstick at {}", folder.display());
    // Its folder may be read-only, so it is built beside this program.
    let target = std::env::current_exe()?.with_file_name("yardstick");
    programs::build(
        programs::cargo()
            .arg("--locked")
            .arg("--manifest-path")
            .arg(manifest)
            .arg("--target-dir")
            .arg(target),
    )
}

/// The spike's row is absent on a processor without AVX2.
pub fn run(program: &Path) -> Result<Vec<Figure>> {
    let mut figures = Vec::new();
    for line in programs::output(&mut Command::new(program))?.lines() {
        if let [theirs, nanoseconds, _, plants, _] = line.split_whitespace().collect::<Vec<_>>()[..]
            && let Some(&[_, name, about]) = ROWS.iter().find(|row| row[0] == theirs)
        {
            let numbers = nanoseconds.parse().ok().zip(plants.parse().ok());
            let (nanoseconds, plants) = numbers.with_context(|| format!("the yardstick printed `{line}`"))?;
            figures.push(Figure { name: name.into(), about, nanoseconds, plants });
        }
    }
    ensure!(!figures.is_empty(), "the yardstick printed none of the rows that it should");
    Ok(figures)
}
