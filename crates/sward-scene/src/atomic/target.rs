//! Where a write to a path would land, and whether a file can be made there.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{self, Path, PathBuf};

use super::temporary_name;

/// The file that a write to `path` would replace or make, with every link resolved. `None` for a stream.
pub fn resolve(path: &Path) -> io::Result<Option<PathBuf>> {
    const MOST_LINKS: usize = 40;
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => return Err(is_a_folder()),
        Ok(found) if !found.is_file() => return Ok(None),
        _ => {}
    }
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        if names_a_folder(&path) {
            return Err(io::Error::new(ErrorKind::InvalidFilename, "its name ends as only a folder's can"));
        }
        let whole = path::absolute(&path)?;
        let (folder, name) = whole.parent().zip(whole.file_name()).ok_or_else(is_a_folder)?;
        let folder = real_folder(folder)?;
        path = folder.join(name);
        if holds_descriptors(&folder) {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(link) => path = folder.join(link),
            Err(_) => return Ok(Some(path)),
        }
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

/// Fails if the file system refuses the name of `target`, which would otherwise show only at the rename.
pub fn try_name(target: &Path) -> io::Result<()> {
    let (Some(folder), Some(name)) = (target.parent(), target.file_name()) else { return Err(is_a_folder()) };
    // A folder that takes no sub-folder may still take the file.
    let Ok(trial) = temporary_name().tempdir_in(folder) else { return Ok(()) };
    File::create_new(trial.path().join(name)).map(drop)
}

pub fn is_a_folder() -> io::Error {
    io::Error::new(ErrorKind::IsADirectory, "it is a folder")
}

/// `Path` reads `a/` and `a/.` as `a`, and the system does not.
fn names_a_folder(path: &Path) -> bool {
    let text = path.to_string_lossy();
    !text.is_empty() && matches!(text.rsplit(path::is_separator).next(), Some("" | "." | ".."))
}

fn real_folder(folder: &Path) -> io::Result<PathBuf> {
    match fs::metadata(folder) {
        // Some virtual drives on Windows have no canonical paths.
        Ok(found) if found.is_dir() => Ok(folder.canonicalize().unwrap_or_else(|_| folder.to_owned())),
        Err(error) if error.kind() != ErrorKind::NotFound => Err(error),
        _ => {
            let message = format!("the folder {} does not exist", folder.display());
            Err(io::Error::new(ErrorKind::NotFound, message))
        }
    }
}

/// `/dev/stdout` leads into such a folder. The file behind it is the shell's, and may be a log that is being added to.
fn holds_descriptors(folder: &Path) -> bool {
    folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd")
}
