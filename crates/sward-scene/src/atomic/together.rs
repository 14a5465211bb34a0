//! Replaces several files, and takes every replacement back if one fails.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use tempfile::TempPath;

use super::target::is_a_folder;
use super::{AtomicFile, Replacement, rename, temporary_name};

/// The replacements so far, oldest first.
#[derive(Default)]
struct Journal {
    /// Each target, with the file that was there.
    steps: Vec<(PathBuf, Option<TempPath>)>,
    /// As the file system spells them, since it may take `a.csv` and `A.csv` for one name.
    placed: HashSet<PathBuf>,
}

pub fn commit(mut files: Vec<AtomicFile>) -> io::Result<()> {
    for file in &mut files {
        file.close().map_err(|error| about(&file.path, error))?;
    }
    let mut journal = Journal::default();
    let mut replacements =
        files.into_iter().filter_map(|file| Some((file.path, file.replacement?))).peekable();
    while let Some((path, replacement)) = replacements.next() {
        if let Err(error) = journal.replace(replacement, replacements.peek().is_none()) {
            let stuck = journal.undo();
            return Err(io::Error::new(error.kind(), format!("{}{stuck}", about(&path, error))));
        }
    }
    Ok(())
}

fn about(path: &Path, error: io::Error) -> io::Error {
    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
}

impl Journal {
    fn replace(&mut self, replacement: Replacement, is_last: bool) -> io::Result<()> {
        let Replacement { mut temporary, target } = replacement;
        if target.canonicalize().is_ok_and(|spelt| self.placed.contains(&spelt)) {
            return Err(io::Error::new(ErrorKind::AlreadyExists, "it is named as an output twice"));
        }
        if target.is_dir() {
            return Err(is_a_folder());
        }
        // Nothing can fail after the last, so a single output takes one rename on any file system.
        if is_last {
            return rename(&mut temporary, &target);
        }
        let earlier = set_aside(&target)?;
        let renamed = rename(&mut temporary, &target);
        self.placed.extend(target.canonicalize());
        if renamed.is_ok() || earlier.is_some() {
            self.steps.push((target, earlier));
        }
        renamed
    }

    /// Puts every target back as it was. Gives a remark on each for which that fails too.
    fn undo(self) -> String {
        let undo = |(target, earlier): (PathBuf, Option<TempPath>)| match earlier {
            None => fs::remove_file(&target).err().map(|_| format!("; the new {} stays", target.display())),
            Some(earlier) => put_back(earlier, &target)
                .err()
                .map(|kept| format!("; the earlier {} is now {}", target.display(), kept.display())),
        };
        self.steps.into_iter().rev().filter_map(undo).collect()
    }
}

/// Gives the file at `target`, if there is one, a temporary name that outlasts its replacement.
fn set_aside(target: &Path) -> io::Result<Option<TempPath>> {
    match fs::symlink_metadata(target) {
        Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
        found => found?,
    };
    let folder = target.parent().unwrap_or(target);
    // With a second name, the target is never missing.
    if let Ok(linked) = temporary_name().make_in(folder, |name| fs::hard_link(target, name)) {
        return Ok(Some(linked.into_temp_path()));
    }
    // FAT and many network shares have no hard links.
    let name = temporary_name().make_in(folder, |name| File::create_new(name))?.into_temp_path();
    fs::rename(target, &name)?;
    Ok(Some(name))
}

/// The error is where the earlier file is left.
fn put_back(mut earlier: TempPath, target: &Path) -> Result<(), PathBuf> {
    // If both are still names of one file, the rename does nothing, and the drop removes the second name.
    if fs::rename(&earlier, target).is_ok() {
        return Ok(());
    }
    earlier.disable_cleanup(true);
    Err(earlier.to_path_buf())
}
