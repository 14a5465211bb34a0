//! Makes the folder that a project in C or C++ builds against.

use super::{CRATE, HEADER, check_header};
use crate::cargo::{self, Workspace};
use crate::dist::notices;
use crate::test::PACKAGES;
use anyhow::{Context, Result};
use std::env::consts::DLL_SUFFIX;
use std::path::{Path, PathBuf};
use xshell::{Shell, cmd};

pub struct Folder {
    pub path: PathBuf,
    /// The example that prints the hashes which Rust gives, from the same build.
    pub reference: PathBuf,
}

/// A release build goes to `target/dist/sward-c`, and any other beside that.
pub fn make_folder(shell: &Shell, workspace: &Workspace, profile: &str) -> Result<Folder> {
    check_header(shell, workspace)?;
    // The tests have built the library already, with more features in its dependencies than a release has.
    let packages: &[&str] = if profile == "dev" { &PACKAGES } else { &["--package=sward-c"] };
    let build = cmd!(shell, "cargo build {packages...} --profile={profile} --example=c_reference");
    let artifacts = cargo::artifacts(build)?;
    let of = |target: &str| {
        let found = artifacts.iter().find(|artifact| artifact.name == target);
        found.with_context(|| format!("cargo did not build {target}"))
    };
    let reference = of("c_reference")?.executable.clone().context("the example has no executable")?;

    let name = if profile == "release" { "sward-c".into() } else { format!("sward-c-{profile}") };
    let path = workspace.target.join("dist").join(name);
    shell.remove_path(&path)?;
    let libraries = copy_libraries(shell, &of("sward_c")?.files, &shell.create_dir(path.join("lib"))?)?;
    let version = workspace.version_of("sward-c")?;
    let mut values =
        vec![("@VERSION@", version.to_owned()), ("@SYSTEM_LIBRARIES@", system_libraries(shell)?)];
    values.extend(libraries);
    for (folder, file) in [
        ("lib/pkgconfig", "sward.pc"),
        ("lib/cmake/sward", "sward-config.cmake"),
        ("lib/cmake/sward", "sward-config-version.cmake"),
    ] {
        let template = shell.read_file(format!("{CRATE}/package/{file}.in"))?;
        let filled = values.iter().fold(template, |text, (name, value)| text.replace(name, value));
        shell.write_file(path.join(folder).join(file), filled)?;
    }

    shell.copy_file(HEADER, shell.create_dir(path.join("include"))?)?;
    for file in ["README.md", "LICENSE-MIT", "LICENSE-APACHE"] {
        shell.copy_file(format!("{CRATE}/{file}"), &path)?;
    }
    notices::write(shell, "sward-c", &cmd!(shell, "rustc --print host-tuple").read()?, &path)?;
    let examples = shell.create_dir(path.join("examples"))?;
    for file in shell.read_dir(format!("{CRATE}/examples"))? {
        if file.extension().is_some_and(|extension| extension != "rs") {
            shell.copy_file(file, &examples)?;
        }
    }
    eprintln!("The C library is in {}", path.display());
    Ok(Folder { path, reference })
}

/// Gives the name of each for the templates. Only Windows has an import library.
fn copy_libraries(shell: &Shell, built: &[PathBuf], folder: &Path) -> Result<Vec<(&'static str, String)>> {
    let ending_in = |ends: &[&str]| {
        built.iter().find(|file| ends.iter().any(|end| file.to_string_lossy().ends_with(end)))
    };
    let shared = ending_in(&[DLL_SUFFIX]).context("cargo built no shared library")?;
    let import = ending_in(&[".dll.a", ".dll.lib"]).unwrap_or(shared);
    let archive = ending_in(&["sward_c.a", "sward_c.lib"]).context("cargo built no static library")?;
    let copy = |(placeholder, file): (&'static str, &PathBuf)| {
        shell.copy_file(file, folder)?;
        Ok((placeholder, file.file_name().unwrap_or_default().to_string_lossy().into_owned()))
    };
    [("@SHARED@", shared), ("@IMPORT@", import), ("@STATIC@", archive)].into_iter().map(copy).collect()
}

/// What a program must link beside the static library. Only Rust's standard library asks for any.
fn system_libraries(shell: &Shell) -> Result<String> {
    let scratch = shell.create_temp_dir()?;
    let folder = scratch.path();
    let list = folder.join("libraries");
    let rustc =
        cmd!(shell, "rustc --crate-type=staticlib --out-dir={folder} --print=native-static-libs={list} -");
    rustc.stdin("").quiet().ignore_stderr().run()?;
    Ok(shell.read_file(list)?.trim().into())
}
