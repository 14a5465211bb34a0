//! Output files that appear whole or not at all.

mod sync;
mod target;
mod together;

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

pub(crate) use sync::sync;

/// A file that replaces its target only when [committed](Self::commit).
///
/// The bytes go to a temporary file in the target's folder, which is removed on drop. A symbolic link is
/// followed, and an earlier file's permissions are kept. A target that cannot be replaced, such as a pipe,
/// a device or `/dev/stdout`, is a *stream*, and is written directly. Writes are not buffered.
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
    /// `None` once it is closed.
    file: Option<File>,
    /// As the caller gave it.
    path: PathBuf,
    /// A stream has none.
    replacement: Option<Replacement>,
}

#[derive(Debug)]
struct Replacement {
    temporary: TempPath,
    target: PathBuf,
}

impl AtomicFile {
    /// Starts a file that will be `path`. Fails if `path` is a folder, a read-only file, or a name that no file
    /// can have there. Like any writer, it waits at a named pipe until that has a reader.
    pub fn create(path: impl AsRef<Path>) -> io::Result<Self> {
        let path = path.as_ref().to_owned();
        let Some(target) = target::resolve(&path)? else {
            let file = File::options().write(true).append(path.is_file()).open(&path)?;
            return Ok(Self { file: Some(file), path, replacement: None });
        };
        let permissions = match fs::metadata(&target) {
            Err(error) if error.kind() == ErrorKind::NotFound => target::try_name(&target).map(|()| None)?,
            earlier => Some(earlier?.permissions()),
        };
        if permissions.as_ref().is_some_and(fs::Permissions::readonly) {
            return Err(io::Error::new(ErrorKind::PermissionDenied, "it is read-only"));
        }

        // Opening it ourselves gives it an ordinary file's permissions, not a private one's.
        let folder = target.parent().unwrap_or(&target);
        let (file, temporary) = temporary_name().make_in(folder, |name| File::create_new(name))?.into_parts();
        if let Some(permissions) = permissions {
            // Some file systems have no permissions to set, which is no reason to lose the output.
            let _ = file.set_permissions(permissions);
        }
        Ok(Self { file: Some(file), path, replacement: Some(Replacement { temporary, target }) })
    }

    /// The file that a commit to `path` would replace or make, as an absolute path with every link followed, even
    /// one that leads to nothing yet. `None` for a stream. It changes nothing and never waits.
    #[doc(hidden)]
    pub fn target_of(path: impl AsRef<Path>) -> io::Result<Option<PathBuf>> {
        target::resolve(path.as_ref())
    }

    /// Where the bytes are until the commit, for a signal handler to remove.
    pub fn temporary_path(&self) -> Option<&Path> {
        self.replacement.as_ref().map(|replacement| &*replacement.temporary)
    }

    /// Waits until the bytes are on the disk, where a full one may first show. A commit does this too.
    pub fn sync(&self) -> io::Result<()> {
        self.file.as_ref().filter(|_| self.replacement.is_some()).map_or(Ok(()), sync)
    }

    /// Syncs the file and ends the writing, so that more files can wait for a commit than a process may hold open.
    #[doc(hidden)]
    pub fn close(&mut self) -> io::Result<()> {
        self.sync()?;
        self.file = None;
        Ok(())
    }

    /// Puts the file in its target's place.
    pub fn commit(mut self) -> io::Result<()> {
        self.close()?;
        self.replacement
            .map_or(Ok(()), |Replacement { mut temporary, target }| rename(&mut temporary, &target))
    }

    /// Puts all the files in their targets' places, or none: if one fails, those before it are taken back. The error
    /// starts with that file's path. Only what went to a stream cannot be taken back.
    ///
    /// ```
    /// use sward_scene::AtomicFile;
    ///
    /// # let folder = tempfile::tempdir()?;
    /// # let (plants, map) = (folder.path().join("plants.csv"), folder.path().join("map.png"));
    /// let files = [AtomicFile::create(&plants)?, AtomicFile::create(&map)?];
    /// std::fs::create_dir(&map)?;
    /// assert!(AtomicFile::commit_all(files).is_err());
    /// assert!(!plants.exists());
    /// # Ok::<(), std::io::Error>(())
    /// ```
    pub fn commit_all(files: impl IntoIterator<Item = Self>) -> io::Result<()> {
        together::commit(files.into_iter().collect())
    }
}

impl Write for AtomicFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.file.as_mut().ok_or_else(|| io::Error::other("it is closed"))?.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.file.as_mut().map_or(Ok(()), File::flush)
    }
}

fn temporary_name() -> tempfile::Builder<'static, 'static> {
    let mut builder = tempfile::Builder::new();
    builder.prefix(".sward-").suffix(".tmp");
    builder
}

/// Unlike `TempPath::persist`, the standard library's rename takes paths of over 260 characters on Windows.
fn rename(temporary: &mut TempPath, target: &Path) -> io::Result<()> {
    fs::rename(&temporary, target)?;
    temporary.disable_cleanup(true);
    Ok(())
}
