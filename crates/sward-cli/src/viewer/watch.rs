//! Notices that files have changed, by their times and sizes.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// `None` for a file that is not there.
type Stamp = Option<(SystemTime, u64)>;

fn stamp(path: &Path) -> Stamp {
    let metadata = fs::metadata(path).ok()?;
    Some((metadata.modified().ok()?, metadata.len()))
}

#[derive(Clone, Default)]
pub struct Watch {
    /// The files as they were when they were last read.
    known: BTreeMap<PathBuf, Stamp>,
    /// What the last poll found, in the same order.
    polled: Vec<Stamp>,
}

impl Watch {
    /// Watches these files from now on. Those that were watched already keep any change not yet taken.
    pub fn follow(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        let stamped = |file: PathBuf| {
            let known = self.known.get(&file).copied().unwrap_or_else(|| stamp(&file));
            (file, known)
        };
        self.known = files.into_iter().map(stamped).collect();
    }

    /// Whether a file has changed, and all have been still since the last poll, as one half written is not.
    pub fn poll(&mut self) -> bool {
        let now: Vec<Stamp> = self.known.keys().map(|file| stamp(file)).collect();
        let changed = now == self.polled && !now.iter().eq(self.known.values());
        self.polled = now;
        changed
    }

    pub fn has_changed(&self, file: &Path) -> bool {
        self.known.get(file).is_some_and(|known| *known != stamp(file))
    }

    /// Takes one file as it is now.
    pub fn accept(&mut self, file: &Path) {
        self.known.insert(file.into(), stamp(file));
    }

    /// Takes every file as it is now. Call it before reading them, so that no change can slip in between.
    pub fn accept_all(&mut self) {
        self.known.iter_mut().for_each(|(file, known)| *known = stamp(file));
    }
}

/// The files beside this one.
pub fn siblings(file: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).chain([folder.into()])
}
