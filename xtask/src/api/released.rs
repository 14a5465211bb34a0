//! What the releases offer, which every later version must offer too.

use anyhow::{Result, ensure};
use std::collections::BTreeSet;
use xshell::Shell;

#[derive(Default)]
pub struct Released {
    lines: BTreeSet<String>,
}

impl Released {
    pub fn read(shell: &Shell, folder: &str) -> Result<Self> {
        let mut lines = BTreeSet::new();
        for file in shell.read_dir(folder)? {
            let text = shell.read_file(file)?;
            lines.extend(text.lines().filter(|line| !line.starts_with("//")).map(str::to_owned));
        }
        ensure!(!lines.is_empty(), "{folder} lists no release");
        Ok(Self { lines })
    }

    /// Holds every path that a release describes an item under, and none of that item's other paths.
    pub fn homes(&self) -> BTreeSet<&str> {
        let descriptions = self.lines.iter().filter(|line| !line.contains("pub use "));
        let words =
            descriptions.flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)));
        words.map(|word| word.trim_end_matches(':')).collect()
    }

    /// The released lines that these do not make good.
    pub fn missing_from<'a>(&self, lines: impl Iterator<Item = &'a String>) -> Vec<&str> {
        // A function that has become `const` still serves its callers.
        let offered: BTreeSet<_> =
            lines.flat_map(|line| [line.clone(), line.replacen("pub const fn ", "pub fn ", 1)]).collect();
        let has = |line: &str| offered.contains(line) || offered.contains(without_features(line));
        // A program can neither build nor match a tuple struct whose one field is private, so it may get named fields.
        let is_offered = |line: &str| {
            has(line) || line.contains("pub struct ") && line.strip_suffix("(_)").is_some_and(has)
        };
        self.lines.iter().map(String::as_str).filter(|line| !is_offered(line)).collect()
    }
}

fn without_features(line: &str) -> &str {
    line.strip_prefix("with ").and_then(|rest| rest.split_once(": ")).map_or(line, |(_, rest)| rest)
}
