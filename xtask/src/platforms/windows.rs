//! Windows, under Wine: the hashes, the tests of files and paths, and bakes by the `sward` program.

use super::toolchain::Toolchain;
use super::{PROGRAM, QUICK_BUILD, debian, run_aside};
use crate::cargo::{self, Workspace};
use anyhow::{Result, ensure};
use std::path::Path;
use xshell::{Shell, cmd};

pub const TRIPLE: &str = "x86_64-pc-windows-gnu";
const LINKER: &str = "x86_64-w64-mingw32-gcc";
/// Under Wine, a test whose child overflows its stack would wait for it for ever.
const RUNNER: [&str; 3] = ["timeout", "30m", "wine"];

/// Every command selects all of these, or the dependencies would be built again with other features.
const SELECTION: [&str; 6] = [
    "--package=sward-cli",
    "--package=sward-platforms",
    "--package=sward-raster",
    "--package=sward-scene",
    "--no-default-features",
    QUICK_BUILD,
];

/// Each test program, with the arguments that choose its tests of files and paths.
const TESTS: [(&str, &[&str]); 3] = [
    ("raster", &[]),
    ("input", &["--skip=real_data::", "--skip=damage::"]),
    (
        "cli",
        &["failures::", "outputs::", "scenes::", "baked::", "bake::the_bytes_do_not_depend_on_the_paths"],
    ),
];

/// Gives what the platforms' program prints. `native` is that program for this machine.
pub fn run(shell: &Shell, workspace: &Workspace, toolchain: &Toolchain, native: &Path) -> Result<String> {
    debian::provide(shell, LINKER, &["gcc-mingw-w64-x86-64-win32"])?;
    debian::provide(shell, "wine", &["wine", "wine64"])?;
    let folder = shell.create_dir(workspace.target.join("platforms/windows"))?;
    let shell = &with_wine(shell, &folder)?;
    let cargo = |command| {
        let settings =
            [toolchain.setting("runner", RUNNER), toolchain.setting("rustflags", ["--cfg=without_viewer"])];
        toolchain.cargo(shell, command).args(SELECTION).args(settings)
    };
    run_aside(cargo("build").arg("--bins").args(TESTS.map(|(name, _)| format!("--test={name}"))))?;

    let programs = toolchain.folder("debug");
    let printed = cmd!(shell, "wine {programs}/{PROGRAM}.exe").read()?;
    let bakes = folder.join("bakes");
    bake_recorded_scenes(shell, &programs.join("sward.exe"), &bakes)?;
    run_aside(cmd!(shell, "{native} {bakes}"))?;

    let mut failed = Vec::new();
    for (name, choice) in TESTS {
        let tests = || cargo("test").args(["--test", name, "--"]);
        check_choice(choice, &tests().arg("--list").read()?)?;
        if run_aside(tests().arg("--quiet").args(choice)).is_err() {
            failed.push(name);
        }
    }
    ensure!(failed.is_empty(), "tests failed in {}", failed.join(" and "));
    Ok(printed)
}

/// A test program passes if a filter matches nothing, so a renamed module would drop out unseen.
fn check_choice(choice: &[&str], listing: &str) -> Result<()> {
    let tests = Vec::from_iter(listing.lines().filter_map(|line| line.strip_suffix(": test")));
    for argument in choice {
        let filter = argument.trim_start_matches("--skip=");
        ensure!(tests.iter().any(|test| test.contains(filter)), "`{argument}` matches no test on Windows");
    }
    Ok(())
}

/// A shell in which Wine keeps its Windows in `folder`, apart from the user's own.
fn with_wine(shell: &Shell, folder: &Path) -> Result<Shell> {
    let shell = shell.clone();
    let prefix = folder.join("wine");
    shell.set_var("WINEPREFIX", &prefix);
    shell.set_var("WINEDEBUG", "-all");
    // Wine would offer to download .NET and a browser engine, and would add entries to the desktop's menu.
    shell.set_var("WINEDLLOVERRIDES", "mscoree,mshtml,winemenubuilder.exe=");
    // Wine takes the encoding of file names from this.
    shell.set_var("LC_ALL", "C.UTF-8");
    // Snapshot tests would ask cargo for it, which a Windows program cannot start.
    shell.set_var("INSTA_WORKSPACE_ROOT", cargo::root());

    let random = prefix.join("drive_c/windows/system32/bcryptprimitives.dll");
    if !random.exists() {
        run_aside(cmd!(shell, "wine wineboot --init"))?;
    }
    // Rust's standard library gets its random numbers from this DLL, which Wine 8 lacks. An older function does the same.
    if !random.exists() {
        let exports = folder.join("bcryptprimitives.def");
        shell.write_file(&exports, "EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")?;
        run_aside(cmd!(shell, "{LINKER} -shared -o {random} {exports}"))?;
    }
    Ok(shell)
}

fn bake_recorded_scenes(shell: &Shell, sward: &Path, folder: &Path) -> Result<()> {
    shell.remove_path(folder)?;
    shell.create_dir(folder)?;
    for scene in shell.read_dir("tests/recorded/scenes")? {
        if scene.extension().is_some_and(|extension| extension == "toml") {
            let out = folder.join(scene.with_extension("sward").file_name().unwrap_or_default());
            let [scene, out] = [&scene, &out].map(|path| windows_path(path));
            run_aside(cmd!(shell, "wine {sward} bake {scene} --out {out} --grassmap cpu"))?;
        }
    }
    Ok(())
}

/// Wine shows this machine's files as the drive Z.
fn windows_path(absolute: &Path) -> String {
    format!("Z:{}", absolute.display()).replace('/', "\\")
}

#[test]
fn a_filter_that_matches_no_test_is_an_error() {
    let listing = "bake::paths: test\r\ndamage::cut: test\r\n\r\n2 tests, 0 benchmarks";
    assert!(check_choice(&["bake::", "--skip=damage::"], listing).is_ok());
    let error = check_choice(&["bake::", "benchmarks"], listing).unwrap_err();
    assert_eq!(error.to_string(), "`benchmarks` matches no test on Windows");
}
