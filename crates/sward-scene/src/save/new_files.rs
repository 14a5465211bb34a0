//! The files that one save adds beside a scene.

use std::error::Error;
use std::fs::{self, File};
use std::io::{BufWriter, ErrorKind, Write};
use std::path::{Path, PathBuf};

use super::Result;
use crate::{atomic, paths};

/// Removes its files when dropped, unless they were [kept](Self::keep).
pub(crate) struct NewFiles {
    folder: PathBuf,
    stem: String,
    written: Vec<PathBuf>,
}

impl NewFiles {
    pub fn new(scene: &Path) -> Self {
        let stem = plain(&scene.file_stem().unwrap_or_default().to_string_lossy());
        Self { folder: paths::folder_of(scene).into(), stem, written: Vec::new() }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// Writes `SCENE.WHAT.N.EXTENSION`, with the first N that is free, and gives that name.
    pub fn write(
        &mut self,
        what: &str,
        extension: &str,
        fill: impl FnOnce(&mut dyn Write) -> std::result::Result<(), Box<dyn Error>>,
    ) -> Result<String> {
        let start =
            if what.is_empty() { self.stem.clone() } else { format!("{}.{}", self.stem, plain(what)) };
        let mut number = 0;
        let (name, file) = loop {
            number += 1;
            let name = format!("{start}.{number}.{extension}");
            match File::create_new(self.folder.join(&name)) {
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
                Err(error) => return Err(format!("{name}: {error}")),
                Ok(file) => break (name, file),
            }
        };
        self.written.push(self.folder.join(&name));
        let mut file = BufWriter::new(file);
        // The file must be on the disk before the scene names it.
        let filled =
            fill(&mut file).and_then(|()| Ok(file.flush().and_then(|()| atomic::sync(file.get_ref()))?));
        filled.map_err(|error| format!("{name}: {error}"))?;
        Ok(name)
    }

    pub fn keep(mut self) -> Vec<PathBuf> {
        std::mem::take(&mut self.written)
    }
}

impl Drop for NewFiles {
    fn drop(&mut self) {
        for path in &self.written {
            let _ = fs::remove_file(path);
        }
    }
}

/// A name as part of a file's name: short, and never a path or a tile pattern.
fn plain(name: &str) -> String {
    name.chars().take(28).map(|c| if c.is_alphanumeric() || c == '-' { c } else { '_' }).collect()
}
