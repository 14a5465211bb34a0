//! Finds a graphics adapter for the GPU tests, or installs a software one.

use crate::platforms::debian;
use anyhow::{Result, bail};
use std::path::Path;
use xshell::{Shell, cmd};

const PACKAGES: [&str; 2] = ["mesa-vulkan-drivers", "libvulkan1"];

pub const HOW_TO_GET_ONE: &str = "Install your GPU's driver, or Mesa's software Vulkan driver. \
    On Debian or Ubuntu: sudo apt-get install mesa-vulkan-drivers libvulkan1";

/// Describes the adapter that the tests will get. `probe` is the `adapter` example.
/// With `CI` set, having none is an error.
pub fn provide(shell: &Shell, probe: &Path) -> Result<Option<String>> {
    let mut adapter = find(shell, probe)?;
    if adapter.is_none() && debian::can_install(shell) {
        eprintln!("There is no graphics adapter, so Mesa's software Vulkan driver is being installed.");
        match debian::install(shell, &PACKAGES) {
            Ok(()) => adapter = find(shell, probe)?,
            Err(error) => eprintln!("The driver was not installed: {error}"),
        }
    }
    if adapter.is_none() && shell.var_os("CI").is_some() {
        bail!(
            "there is no graphics adapter, and with CI set the GPU tests may not be skipped. {HOW_TO_GET_ONE}"
        );
    }
    Ok(adapter)
}

fn find(shell: &Shell, probe: &Path) -> Result<Option<String>> {
    let report = cmd!(shell, "{probe}").read()?;
    Ok(report.lines().find_map(|line| line.strip_prefix("adapter: ")).map(str::to_owned))
}
