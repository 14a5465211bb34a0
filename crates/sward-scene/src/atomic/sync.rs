//! Waiting for the disk, where the file system offers that.

use std::env::consts::OS;
use std::fs::File;
use std::io::{self, ErrorKind};

/// Waits until a file's bytes are on the disk. A file system that cannot do that is no error.
pub fn sync(file: &File) -> io::Result<()> {
    let is_refused = |result: &io::Result<()>| result.as_ref().is_err_and(|error| is_not_offered(error, OS));
    let result = file.sync_all();
    // A share that refuses a full sync on macOS still takes a plain one, which is where a full disk shows.
    #[cfg(unix)]
    let result = if is_refused(&result) { rustix::fs::fsync(file).map_err(io::Error::from) } else { result };
    if is_refused(&result) { Ok(()) } else { result }
}

fn is_not_offered(error: &io::Error, system: &str) -> bool {
    // The standard library gives these numbers no kind.
    let numbers: &[i32] = match system {
        // ENOTTY and ENOTSUP. There, `sync_all` asks for F_FULLFSYNC, which network shares lack.
        "macos" | "ios" => &[25, 45],
        // ERROR_INVALID_FUNCTION and ERROR_NOT_SUPPORTED.
        "windows" => &[1, 50],
        _ => &[],
    };
    matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported)
        || error.raw_os_error().is_some_and(|number| numbers.contains(&number))
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_takes_no_sync_of_any_kind_is_no_error() {
        let (_reader, writer) = io::pipe().unwrap();
        let pipe = File::from(std::os::fd::OwnedFd::from(writer));
        assert!(pipe.sync_all().is_err());
        sync(&pipe).unwrap();
    }

    #[test]
    fn a_share_that_cannot_sync_is_told_from_a_failed_write() {
        let forgiven = |number, system| is_not_offered(&io::Error::from_raw_os_error(number), system);
        assert!(forgiven(45, "macos"));
        assert!(!forgiven(45, "linux"));
        let (input_output, no_space) = (5, 28);
        assert!(!forgiven(input_output, "macos"));
        assert!(!forgiven(no_space, "macos"));
    }
}
