//! Signals that would otherwise end the program with a temporary file left behind.

use anyhow::Context;

/// Makes an interrupt remove unfinished outputs, and a file size limit an ordinary write error.
pub fn install() -> anyhow::Result<()> {
    #[cfg(unix)]
    let under_nohup = {
        ignore(libc::SIGXFSZ);
        ignore(libc::SIGHUP)
    };
    ctrlc::set_handler(|| crate::outputs::abandon_and_exit()).context("cannot watch for interrupts")?;
    #[cfg(unix)]
    if under_nohup {
        ignore(libc::SIGHUP);
    }
    Ok(())
}

/// Ignores a signal, and says whether it was ignored already.
#[cfg(unix)]
#[allow(unsafe_code)]
fn ignore(signal: libc::c_int) -> bool {
    // SAFETY: `SIG_IGN` installs no code, and the earlier handler is compared but never called.
    unsafe { libc::signal(signal, libc::SIG_IGN) == libc::SIG_IGN }
}
