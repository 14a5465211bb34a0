//! Graphics drivers on machines with no display, such as build servers.

use std::path::Path;

/// Keeps Mesa from looking for a desktop that is not there, which prints errors that mean nothing.
///
/// # Safety
/// No other thread may be running.
#[allow(unsafe_code)]
pub unsafe fn quieten() {
    let unset = |name: &&str| std::env::var_os(name).is_none();
    let unused = ["XDG_RUNTIME_DIR", "MESA_VK_DEVICE_SELECT", "DRI_PRIME"].iter().all(unset);
    if cfg!(target_os = "linux") && unused {
        // SAFETY: with no other thread, nothing can be reading the environment.
        unsafe { std::env::set_var("NODEVICE_SELECT", "1") };
    }
}

/// False only where there is surely no hardware GPU. Asking the drivers takes longer than a small bake.
pub fn hardware_is_possible() -> bool {
    let devices = ["/dev/dri", "/dev/nvidiactl", "/dev/dxg"];
    !cfg!(target_os = "linux") || devices.iter().any(|device| Path::new(device).exists())
}
