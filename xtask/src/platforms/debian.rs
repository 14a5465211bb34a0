//! Installs missing programs with apt.

use super::run_aside;
use anyhow::{Result, ensure};
use std::path::PathBuf;
use std::sync::Once;
use xshell::{Shell, cmd};

/// Installs the packages, unless the program is on the path.
pub fn provide(shell: &Shell, program: &str, packages: &[&str]) -> Result<()> {
    if find(program).is_some() {
        return Ok(());
    }
    ensure!(
        can_install(shell),
        "`{program}` is missing. On Debian or Ubuntu: sudo apt-get install {}",
        packages.join(" ")
    );
    install(shell, packages)
}

pub fn can_install(shell: &Shell) -> bool {
    find("apt-get").is_some() && cmd!(shell, "id -u").read().is_ok_and(|user| user == "0")
}

pub fn install(shell: &Shell, packages: &[&str]) -> Result<()> {
    let apt = || cmd!(shell, "apt-get -o DPkg::Lock::Timeout=600").env("DEBIAN_FRONTEND", "noninteractive");
    // One unreachable source fails the update, though the others may well have the packages.
    static UPDATE: Once = Once::new();
    UPDATE.call_once(|| drop(run_aside(apt().arg("update"))));
    run_aside(apt().args(["install", "--yes", "--no-install-recommends"]).args(packages))
}

/// Where a program is on the path.
pub fn find(program: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    std::env::split_paths(&folders).map(|folder| folder.join(program)).find(|path| path.is_file())
}
