//! The notices that must go with other people's code, wherever we ship it compiled.

use anyhow::{Context, Result, ensure};
use serde::Deserialize;
use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

const CRATES: &str = "LICENSE-THIRD-PARTY";
const STANDARD_LIBRARY: &str = "LICENSE-RUST.html";
/// How the name of a file with a licence or a notice begins, in capitals.
const STEMS: [&str; 6] = ["LICENSE", "LICENCE", "UNLICENSE", "COPYING", "COPYRIGHT", "NOTICE"];

#[derive(Deserialize)]
struct Metadata {
    packages: Vec<Crate>,
}

#[derive(Deserialize)]
struct Crate {
    name: String,
    version: String,
    authors: Vec<String>,
    license: Option<String>,
    license_file: Option<PathBuf>,
    manifest_path: PathBuf,
    /// `None` for our own.
    source: Option<String>,
}

/// Writes into `folder` the notices for a package that is built for a target.
pub fn write(shell: &Shell, package: &str, triple: &str, folder: &Path) -> Result<()> {
    let rust = cmd!(shell, "rustc --version").read()?;
    let mut notices = format!(
        "sward is compiled with the crates below, and with the standard library of {rust}.\n\
         That is copyright the Rust Project Developers, under MIT OR Apache-2.0.\n"
    );
    // Not every distribution of Rust has this file.
    let sysroot = cmd!(shell, "rustc --print sysroot").read()?;
    let of_rust = Path::new(&sysroot).join("share/doc/rust/COPYRIGHT-library.html");
    if of_rust.exists() {
        shell.copy_file(of_rust, folder.join(STANDARD_LIBRARY))?;
        writeln!(notices, "{STANDARD_LIBRARY} has its notices.")?;
    }
    notices += &describe(shell, &linked_crates(shell, package, triple)?)?;
    Ok(shell.write_file(folder.join(CRATES), notices)?)
}

/// Macros and build scripts are left out, since they only run in the build.
fn linked_crates(shell: &Shell, package: &str, triple: &str) -> Result<Vec<Crate>> {
    let tree = cmd!(shell, "cargo tree --package={package} --target={triple} --edges=normal,no-proc-macro");
    let tree = tree.arg("--prefix=none").read()?;
    let linked: BTreeSet<&str> = tree.lines().map(|line| line.trim_end_matches(" (*)")).collect();

    let metadata = cmd!(shell, "cargo metadata --format-version=1 --filter-platform={triple}").read()?;
    let mut crates = serde_json::from_str::<Metadata>(&metadata)?.packages;
    crates.retain(|found| {
        let line = format!("{} v{}", found.name, found.version);
        let is_it = |listed: &&str| listed.split(" (").next() == Some(&line);
        found.source.is_some() && linked.iter().any(is_it)
    });
    Ok(crates)
}

/// Lists the crates, and then the texts of their licences. Many have the same text, which is given once.
fn describe(shell: &Shell, crates: &[Crate]) -> Result<String> {
    let mut list = String::new();
    let mut texts: Vec<String> = Vec::new();
    for found in crates {
        let licence = found.license.as_deref().unwrap_or("its own licence");
        writeln!(list, "\n{} {}, under {licence}", found.name, found.version)?;
        if !found.authors.is_empty() {
            writeln!(list, "    by {}", found.authors.join(", "))?;
        }
        let files = found.licence_files(shell)?;
        if files.is_empty() {
            let offers_apache = licence.split(" OR ").any(|choice| choice == "Apache-2.0");
            ensure!(offers_apache, "{} has no licence file, and we have no text of {licence}", found.name);
            writeln!(list, "    It has no licence file. It is used under Apache-2.0; see LICENSE-APACHE.")?;
        }
        for file in files {
            let text = String::from_utf8_lossy(&shell.read_binary_file(&file)?).replace("\r\n", "\n");
            let index = texts.iter().position(|known| *known == text).unwrap_or_else(|| {
                texts.push(text);
                texts.len() - 1
            });
            writeln!(list, "    {}: text {}", file.file_name().unwrap_or_default().display(), index + 1)?;
        }
    }
    for (number, text) in (1..).zip(texts) {
        write!(list, "\n======== text {number} ========\n\n{text}")?;
    }
    Ok(list)
}

impl Crate {
    fn licence_files(&self, shell: &Shell) -> Result<BTreeSet<PathBuf>> {
        let folder = self.manifest_path.parent().context("a manifest lies in a folder")?;
        let mut files = BTreeSet::from_iter(self.license_file.iter().map(|file| folder.join(file)));
        for path in shell.read_dir(folder)? {
            let name = path.file_name().unwrap_or_default().to_string_lossy().to_uppercase();
            if STEMS.iter().any(|stem| name.starts_with(stem)) {
                files.extend(if path.is_dir() { shell.read_dir(path)? } else { vec![path] });
            }
        }
        Ok(files)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each has a name and a text.
    type Files<'a> = &'a [(&'a str, &'a str)];

    /// Of crates that each have a name, a licence and files.
    fn notices_of(crates: &[(&str, &str, Files)]) -> Result<String> {
        let shell = Shell::new()?;
        let scratch = shell.create_temp_dir()?;
        let mut made = Vec::new();
        for &(name, licence, files) in crates {
            let folder = shell.create_dir(scratch.path().join(name))?;
            files.iter().try_for_each(|(file, text)| shell.write_file(folder.join(file), text))?;
            made.push(Crate {
                name: name.into(),
                version: "1.0.0".into(),
                authors: Vec::new(),
                license: Some(licence.into()),
                license_file: None,
                manifest_path: folder.join("Cargo.toml"),
                source: None,
            });
        }
        describe(&shell, &made)
    }

    #[test]
    fn each_crate_names_its_texts_and_an_equal_text_is_given_once() {
        let oak = [("LICENSE", "Take it.\n"), ("README.md", "An oak.\n")];
        let elm = [("Licence.md", "Take it.\r\n"), ("NOTICE", "Ours.\n")];
        assert_eq!(
            notices_of(&[("oak", "MIT", &oak), ("elm", "Zlib", &elm)]).unwrap(),
            "\noak 1.0.0, under MIT\n    LICENSE: text 1\n\
             \nelm 1.0.0, under Zlib\n    Licence.md: text 1\n    NOTICE: text 2\n\
             \n======== text 1 ========\n\nTake it.\n\
             \n======== text 2 ========\n\nOurs.\n"
        );
    }

    #[test]
    fn a_crate_with_no_licence_file_must_offer_one_whose_text_we_ship() {
        assert!(notices_of(&[("oak", "MIT OR Apache-2.0", &[])]).unwrap().contains("see LICENSE-APACHE"));
        assert!(notices_of(&[("oak", "MIT", &[])]).is_err());
    }
}
