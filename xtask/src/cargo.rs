//! What cargo knows of the workspace.

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use xshell::{Cmd, Shell, cmd};

/// The top of the checkout.
pub fn root() -> PathBuf {
    // `cargo run` sets this afresh, so it holds for a checkout that has moved since xtask was built.
    let xtask = std::env::var_os("CARGO_MANIFEST_DIR").unwrap_or(env!("CARGO_MANIFEST_DIR").into());
    Path::new(&xtask).parent().expect("xtask is a folder of the checkout").to_owned()
}

#[derive(Deserialize)]
pub struct Workspace {
    pub packages: Vec<Package>,
    #[serde(rename = "target_directory")]
    pub target: PathBuf,
}

#[derive(Deserialize)]
pub struct Package {
    pub name: String,
    pub version: String,
    pub rust_version: Option<String>,
    pub features: BTreeMap<String, Vec<String>>,
    /// The registries that it may go to; `None` is any.
    publish: Option<Vec<String>>,
    targets: Vec<Value>,
}

impl Workspace {
    pub fn read(shell: &Shell) -> Result<Self> {
        Ok(serde_json::from_str(&cmd!(shell, "cargo metadata --no-deps --format-version 1").read()?)?)
    }

    pub fn version_of(&self, name: &str) -> Result<&str> {
        let package = self.packages.iter().find(|package| package.name == name);
        Ok(&package.with_context(|| format!("the workspace lacks {name}"))?.version)
    }

    /// The libraries and the program.
    pub fn published(&self) -> impl Iterator<Item = &Package> {
        self.packages.iter().filter(|package| package.is_published())
    }

    /// The packages that other projects depend on.
    pub fn libraries(&self) -> impl Iterator<Item = &Package> {
        self.published().filter(|package| package.targets.iter().any(|target| target["kind"][0] == "lib"))
    }
}

impl Package {
    pub fn is_published(&self) -> bool {
        self.publish.as_ref().is_none_or(|registries| !registries.is_empty())
    }

    /// The features that are on unless a user turns them off.
    pub fn default_features(&self) -> BTreeSet<&str> {
        let mut found = BTreeSet::new();
        let mut unread = vec!["default"];
        while let Some(feature) = unread.pop() {
            for next in self.features.get(feature).into_iter().flatten() {
                if self.features.contains_key(next) && found.insert(next.as_str()) {
                    unread.push(next);
                }
            }
        }
        found
    }
}

/// A program that cargo built.
pub struct Executable {
    pub name: String,
    /// The kind of its target, such as `bin`, `example` or `bench`.
    pub kind: String,
    pub path: PathBuf,
}

/// What cargo made of one target.
pub struct Artifact {
    pub name: String,
    kind: String,
    pub files: Vec<PathBuf>,
    pub executable: Option<PathBuf>,
}

/// Runs a `cargo build`, and returns all that it made or found fresh.
pub fn artifacts(build: Cmd) -> Result<Vec<Artifact>> {
    let shown = build.to_string();
    eprintln!("$ {shown}");
    let mut build = Command::from(build.arg("--message-format=json-render-diagnostics"));
    let output = build.stderr(Stdio::inherit()).output().with_context(|| format!("cannot run `{shown}`"))?;
    anyhow::ensure!(output.status.success(), "`{shown}` failed");
    let artifact = |line: &str| {
        let message: Value = serde_json::from_str(line).ok()?;
        Some(Artifact {
            name: message["target"]["name"].as_str()?.into(),
            kind: message["target"]["kind"][0].as_str()?.into(),
            files: Vec::deserialize(&message["filenames"]).ok()?,
            executable: message["executable"].as_str().map(PathBuf::from),
        })
    };
    Ok(String::from_utf8(output.stdout)?.lines().filter_map(artifact).collect())
}

/// Runs a `cargo build`, and returns the programs that it made or found fresh, by name.
pub fn executables(build: Cmd) -> Result<Vec<Executable>> {
    let executable =
        |Artifact { name, kind, executable, .. }| Some(Executable { name, kind, path: executable? });
    let mut executables: Vec<_> = artifacts(build)?.into_iter().filter_map(executable).collect();
    executables.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(executables)
}
