//! `cargo xtask dist`: every way in which someone else gets sward works.

pub mod notices;

use crate::c;
use crate::cargo::{Package, Workspace};
use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

/// The libraries that a small game takes alone.
const LIGHT: [&str; 3] = ["sward-scatter", "sward-hism", "sward-baked"];
/// What those must not bring with them.
const HEAVY: [&str; 5] = ["wgpu", "image", "png", "tiff", "exr"];

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Check {
    /// Make the C library's folder, target/dist/sward-c. On Linux, build and run programs against it.
    C,
    /// Package every crate, install the program from the packages, and run it.
    Packages,
    /// Install the program by git URL, and run it.
    Git,
    /// For each library, build a project that depends on it alone, by git URL.
    Dependents,
    /// Compile every combination of each package's features.
    Features,
}

#[derive(clap::Args)]
pub struct Options {
    /// The checks to run [default: all].
    checks: Vec<Check>,
}

pub fn run(shell: &Shell, options: &Options) -> Result<()> {
    let workspace = Workspace::read(shell)?;
    let scratch = tempfile::Builder::new().prefix("sward-dist-").tempdir()?;
    let dist = Dist::new(shell, &workspace, scratch.path())?;
    let checks = if options.checks.is_empty() { Check::value_variants() } else { &options.checks };
    for check in checks {
        match check {
            Check::C => c_library(shell, &workspace)?,
            Check::Packages => dist.packages()?,
            Check::Git => dist.install("from-git", &["--git".into(), dist.url(), "sward-cli".into()])?,
            Check::Dependents => {
                workspace.libraries().try_for_each(|library| dist.dependent(&library.name))?
            }
            Check::Features => workspace.packages.iter().try_for_each(|package| features(shell, package))?,
        }
    }
    eprintln!("All passed.");
    Ok(())
}

fn c_library(shell: &Shell, workspace: &Workspace) -> Result<()> {
    let folder = c::make_folder(shell, workspace, "release")?;
    if cfg!(target_os = "linux") { c::check_folder(shell, &folder) } else { Ok(()) }
}

/// A folder outside the checkout, where none of its settings or ignored files can help.
struct Dist<'a> {
    shell: Shell,
    workspace: &'a Workspace,
    /// A repository of the working tree as it is now, so that changes can be checked before they are committed.
    source: PathBuf,
    scratch: &'a Path,
}

impl<'a> Dist<'a> {
    fn new(checkout: &Shell, workspace: &'a Workspace, scratch: &'a Path) -> Result<Self> {
        let (shell, source) = (checkout.clone(), scratch.join("source"));
        let files = cmd!(checkout, "git ls-files -z --cached --others --exclude-standard").read()?;
        for file in files.split_terminator('\0').filter(|file| checkout.path_exists(file)) {
            let copy = source.join(file);
            shell.create_dir(copy.parent().unwrap_or(&source))?;
            shell.copy_file(file, copy)?;
        }
        shell.change_dir(&source);
        cmd!(shell, "git init --quiet").run()?;
        cmd!(shell, "git add --all --force").run()?;
        cmd!(shell, "git -c user.name=xtask -c user.email= commit --quiet --no-gpg-sign --message=Snapshot")
            .run()?;

        // The checks share one target folder. Its path is new each time, since cargo trusts what it has cached of a
        // packaged version, even after that version is packaged again.
        shell.set_var("CARGO_TARGET_DIR", scratch.join("target"));
        shell.set_var("CARGO_PROFILE_DEV_DEBUG", "false");
        shell.set_var("CARGO_INCREMENTAL", "0");
        shell.change_dir(scratch);
        Ok(Self { shell, workspace, source, scratch })
    }

    fn url(&self) -> String {
        format!("file:///{}", self.source.to_string_lossy().replace('\\', "/").trim_start_matches('/'))
    }

    fn packages(&self) -> Result<()> {
        let shell = &self.shell;
        let (published, private): (Vec<_>, Vec<_>) =
            self.workspace.packages.iter().partition(|p| p.is_published());
        let manifest = self.source.join("Cargo.toml");
        let excluded = private.iter().flat_map(|package| ["--exclude", &package.name]);
        cmd!(shell, "cargo package --manifest-path {manifest} --workspace {excluded...}").run()?;

        let mut arguments = Vec::new();
        for Package { name, version, rust_version, .. } in published {
            ensure!(rust_version.is_some(), "{name} does not state its minimum Rust version");
            let folder = format!("{name}-{version}");
            cmd!(shell, "tar -xzf target/package/{folder}.crate").run()?;
            let folder = self.scratch.join(folder);
            for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
                ensure!(folder.join(file).is_file(), "the package of {name} lacks {file}");
            }
            // The unpacked packages stand in for the registry.
            arguments.push(match name.as_str() {
                "sward-cli" => format!("--path={}", folder.display()),
                _ => format!("--config=patch.crates-io.{name}.path='{}'", folder.display()),
            });
        }
        self.install("from-packages", &arguments)
    }

    /// Installs the program from `source`, and has it do its main job in an empty folder.
    fn install(&self, name: &str, source: &[String]) -> Result<()> {
        let (shell, root) = (&self.shell, self.scratch.join(name));
        // A debug build is quick to make, but would take minutes over a bake if its kernel were not optimised.
        let kernel = "profile.dev.package.sward-scatter.opt-level=3";
        cmd!(shell, "cargo install --debug --config {kernel} --root {root} {source...}").run()?;

        let sward = root.join("bin/sward");
        let _in_empty_folder = shell.push_dir(shell.create_dir(root.join("empty"))?);
        cmd!(shell, "{sward} bake --out meadow.sward").run()?;
        cmd!(shell, "{sward} bake --out meadow.png").run()?;
        let info: serde_json::Value =
            serde_json::from_str(&cmd!(shell, "{sward} info meadow.sward --json").read()?)?;
        let instances = info["instances"].as_u64().context("`sward info --json` gave no `instances`")?;
        ensure!(instances > 0, "the built-in scene grew no plants");
        ensure!(shell.read_binary_file("meadow.png")?.starts_with(b"\x89PNG"), "meadow.png is not a PNG");
        Ok(())
    }

    fn dependent(&self, library: &str) -> Result<()> {
        let (shell, url) = (&self.shell, self.url());
        let _in_project = shell.push_dir(shell.create_dir(format!("uses-{library}"))?);
        let manifest = format!(
            "[package]\nname = 'uses-{library}'\nedition = '2024'\n\n\
             [dependencies]\n{library} = {{ git = '{url}' }}\n\n[workspace]\n"
        );
        shell.write_file("Cargo.toml", manifest)?;
        shell.write_file("src/lib.rs", format!("pub use {};\n", library.replace('-', "_")))?;
        cmd!(shell, "cargo build").run()?;
        if LIGHT.contains(&library) {
            let tree = cmd!(shell, "cargo tree --prefix=none").read()?;
            for name in tree.lines().filter_map(|line| line.split(' ').next()) {
                ensure!(!HEAVY.contains(&name), "{library} alone pulls in {name}");
            }
        }
        Ok(())
    }
}

fn features(shell: &Shell, package: &Package) -> Result<()> {
    let name = &package.name;
    let features: Vec<_> = package.features.keys().filter(|&feature| feature != "default").collect();
    // The tests build such a package already.
    if features.is_empty() && !package.is_published() {
        return Ok(());
    }
    for combination in 0..1_u32 << features.len() {
        let chosen = features.iter().enumerate().filter(|(bit, _)| combination >> bit & 1 == 1);
        let chosen = chosen.flat_map(|(_, feature)| ["--features", feature]);
        cmd!(shell, "cargo clippy --package {name} --no-default-features {chosen...} -- --deny warnings")
            .run()?;
    }
    Ok(())
}
