//! The program's output files: whole or absent, even after an interrupt, and never one of its inputs.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, bail};
use sward_files::AtomicFile;

/// The temporary files that an interrupt must remove. Holding the lock holds an interrupt off.
static TEMPORARIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

fn temporaries() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The context of every error in writing `path`.
pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// Starts an output file.
pub fn create(path: &Path) -> anyhow::Result<AtomicFile> {
    let mut temporaries = temporaries();
    let file = AtomicFile::create(path).with_context(|| cannot_write(path))?;
    temporaries.extend(file.temporary_path().map(Path::to_owned));
    Ok(file)
}

/// Puts finished files in place. None is replaced unless all have reached the disk.
pub fn commit(files: Vec<(&Path, AtomicFile)>) -> anyhow::Result<()> {
    for (path, file) in &files {
        file.sync().with_context(|| cannot_write(path))?;
    }
    let _no_interrupt = temporaries();
    files.into_iter().try_for_each(|(path, file)| file.commit().with_context(|| cannot_write(path)))
}

/// Removes every unfinished file and ends the process.
pub fn abandon_and_exit() -> ! {
    let temporaries = temporaries();
    for path in temporaries.iter() {
        let _ = fs::remove_file(path);
    }
    crate::console::say("error: interrupted");
    std::process::exit(1)
}

/// Fails if `output` is one of `inputs`, by whatever path.
pub fn refuse_input(output: &Path, inputs: impl IntoIterator<Item: AsRef<Path>>) -> anyhow::Result<()> {
    if inputs.into_iter().any(|input| same_file(output, input.as_ref())) {
        bail!("{}: the scene reads that file; choose another name", cannot_write(output));
    }
    Ok(())
}

/// Whether two paths name one file, which need not exist yet.
pub fn same_file(a: &Path, b: &Path) -> bool {
    let resolve = |path: &Path| {
        let path = std::path::absolute(path).ok()?;
        path.canonicalize().ok().or_else(|| Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?)))
    };
    resolve(a).is_some_and(|a| Some(a) == resolve(b))
}
