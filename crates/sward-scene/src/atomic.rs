//! Output files that appear whole or not at all.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

/// A file that replaces its target only when [committed](Self::commit).
///
/// The bytes go to a temporary file in the target's folder, which is removed on drop. A symbolic link is
/// followed, and an earlier file's permissions are kept. A target that cannot be replaced, such as a pipe
/// or a device, is written directly. Writes are not buffered.
///
/// ```
/// use std::io::Write;
///
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("notes.txt");
/// let mut file = sward_scene::AtomicFile::create(&path)?;
/// file.write_all(b"whole")?;
/// assert!(!path.exists());
/// file.commit()?;
/// assert_eq!(std::fs::read(&path)?, b"whole");
/// # Ok::<(), std::io::Error>(())
/// ```
#[derive(Debug)]
pub struct AtomicFile {
    file: File,
    temporary: Option<TempPath>,
    target: PathBuf,
}

impl AtomicFile {
    /// Starts a file that will be `path`. Fails if `path` is a folder or a read-only file.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref();
        let earlier = fs::metadata(path).ok();
        match &earlier {
            Some(earlier) if earlier.is_dir() => {
                return Err(io::Error::new(ErrorKind::IsADirectory, "it is a folder"));
            }
            Some(earlier) if !earlier.is_file() => {
                let file = File::options().write(true).open(path)?;
                return Ok(Self { file, temporary: None, target: path.to_owned() });
            }
            Some(earlier) if earlier.permissions().readonly() => {
                return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
            }
            _ => {}
        }

        let target = follow_links(path)?;
        let folder = target.parent().unwrap_or(&target);
        if !folder.is_dir() {
            let message = format!("the folder {} does not exist", folder.display());
            return Err(io::Error::new(ErrorKind::NotFound, message));
        }
        // Opening it ourselves gives it an ordinary file's permissions, not a private one's.
        let (file, temporary) = tempfile::Builder::new()
            .prefix(".sward-")
            .suffix(".tmp")
            .make_in(folder, |path| File::create_new(path))?
            .into_parts();
        if let Some(earlier) = earlier {
            // Some file systems have no permissions to set, which is no reason to lose the output.
            let _ = file.set_permissions(earlier.permissions());
        }
        Ok(Self { file, temporary: Some(temporary), target })
    }

    /// Where the bytes are until the commit, for a signal handler to remove.
    pub fn temporary_path(&self) -> Option<&Path> {
        self.temporary.as_deref()
    }

    /// Waits until the bytes are on the disk, where a full one may first show.
    ///
    /// [`commit`](Self::commit) does this too. To replace several files together, sync them all first.
    pub fn sync(&self) -> io::Result<()> {
        match self.file.sync_all() {
            // Pipes, devices and some network file systems cannot sync.
            Err(error) if matches!(error.kind(), ErrorKind::InvalidInput | ErrorKind::Unsupported) => Ok(()),
            result => result,
        }
    }

    /// Puts the file in its target's place.
    pub fn commit(self) -> io::Result<()> {
        self.sync()?;
        drop(self.file);
        self.temporary.map_or(Ok(()), |temporary| Ok(temporary.persist(&self.target)?))
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.flush()
    }
}

/// The absolute path that a write to `path` would reach, whether or not a file is there yet.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    const MOST_LINKS: usize = 40;
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let Ok(link) = fs::read_link(&path) else { return Ok(path) };
        path.pop();
        path.push(link);
    }
    Err(io::Error::other("its symbolic links form a loop"))
}
