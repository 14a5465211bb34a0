//! Where images come from: the disk, or a host's own store.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read, Seek};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use encoding_rs_io::DecodeReaderBytes;

/// Gives the files of a raster. It is asked only while the raster is being opened, and on that thread.
pub trait Source {
    /// Fails with [`io::ErrorKind::NotFound`] if there is no such file.
    fn open(&self, path: &Path) -> io::Result<Input>;

    /// The names in a folder, among which a tile set's files are found. The current folder is the empty path.
    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>>;
}

/// The file system.
#[derive(Clone, Copy, Debug)]
#[doc(hidden)]
pub struct Disk;

impl Source for Disk {
    fn open(&self, path: &Path) -> io::Result<Input> {
        let metadata = std::fs::metadata(path)?;
        // A pipe or a device could keep a reader waiting for ever.
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        Ok(Input { path: path.into(), len: metadata.len(), bytes: None })
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        std::fs::read_dir(folder.join("."))?.map(|entry| Ok(entry?.file_name())).collect()
    }
}

/// A file that can be read any number of times. One on the disk is not held open in between.
#[derive(Clone)]
pub struct Input {
    pub(crate) path: PathBuf,
    pub(crate) len: u64,
    bytes: Option<Shared>,
}

#[derive(Clone)]
struct Shared(Arc<Vec<u8>>);

impl AsRef<[u8]> for Shared {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

pub(crate) trait BufSeek: BufRead + Seek {}

impl<T: BufRead + Seek> BufSeek for T {}

pub(crate) type Reader = Box<dyn BufSeek>;

impl Input {
    /// A file that is already in memory. The extension of `path` tells the format of a file with no header.
    pub fn new(path: impl Into<PathBuf>, bytes: Vec<u8>) -> Self {
        Self { path: path.into(), len: bytes.len() as u64, bytes: Some(Shared(Arc::new(bytes))) }
    }

    pub(crate) fn reader(&self) -> io::Result<Reader> {
        Ok(match &self.bytes {
            Some(bytes) => Box::new(Cursor::new(bytes.clone())),
            None => {
                Box::new(BufReader::with_capacity(self.len.min(1 << 16) as usize, File::open(&self.path)?))
            }
        })
    }

    /// A text file as UTF-8, without its byte-order mark.
    pub(crate) fn text(&self) -> io::Result<impl BufRead + use<>> {
        Ok(BufReader::new(DecodeReaderBytes::new(self.reader()?)))
    }

    /// The first bytes, or all of a shorter file.
    pub(crate) fn start(&self, most: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader()?.take(most).read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

impl std::fmt::Debug for Input {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Input").field("path", &self.path).field("len", &self.len).finish_non_exhaustive()
    }
}
