//! The program's output files: all changed or none, even after an interrupt, and never one of its inputs.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use anyhow::{Context, anyhow, bail};
use sward_files::AtomicFile;

/// The temporary files that an interrupt must remove. Holding the lock holds an interrupt off.
static TEMPORARIES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// Whether the outputs are in place, so that an interrupt comes too late to be an error.
static COMMITTED: AtomicBool = AtomicBool::new(false);

fn temporaries() -> MutexGuard<'static, Vec<PathBuf>> {
    TEMPORARIES.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The context of every error in writing `path`.
pub fn cannot_write(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// An interrupt waits until the result is dropped.
pub fn hold_off_interrupts() -> impl Sized {
    temporaries()
}

/// Whether `path` is a pipe, a device or the like, which is written directly.
pub fn is_stream(path: &Path) -> bool {
    matches!(AtomicFile::target_of(path), Ok(None))
}

/// Whether a name ends in `.png`, in any letter case.
pub fn is_png(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("png"))
}

/// Starts an output file.
pub fn create(path: &Path) -> anyhow::Result<AtomicFile> {
    // A stream leaves nothing to remove, and a pipe may wait for its reader for ever.
    let held = (!is_stream(path)).then(temporaries);
    let file = AtomicFile::create(path).with_context(|| cannot_write(path))?;
    held.unwrap_or_else(temporaries).extend(file.temporary_path().map(Path::to_owned));
    Ok(file)
}

/// Starts a file for each path. Streams are opened last, so that a name is refused before a pipe is waited for.
pub fn create_all(paths: &[&Path]) -> anyhow::Result<Vec<AtomicFile>> {
    let files = paths.iter().map(|path| (!is_stream(path)).then(|| create(path)).transpose());
    let files = files.collect::<anyhow::Result<Vec<_>>>()?;
    files.into_iter().zip(paths).map(|(file, path)| file.map_or_else(|| create(path), Ok)).collect()
}

/// Puts finished files in place: all of them, or none. It is the last step of a command that can fail.
pub fn commit(files: Vec<(&Path, AtomicFile)>) -> anyhow::Result<()> {
    // This is the slow part, which an interrupt may still cut short.
    for (path, file) in &files {
        file.sync().with_context(|| cannot_write(path))?;
    }
    let _whole_commit = hold_off_interrupts();
    AtomicFile::commit_all(files.into_iter().map(|(_, file)| file))
        .map_err(|error| anyhow!("cannot write {error}"))?;
    COMMITTED.store(true, Ordering::Relaxed);
    Ok(())
}

/// Removes every unfinished file and ends the process.
pub fn abandon_and_exit() -> ! {
    let temporaries = temporaries();
    if COMMITTED.load(Ordering::Relaxed) {
        std::process::exit(0)
    }
    for path in temporaries.iter() {
        let _ = fs::remove_file(path);
    }
    crate::console::say("error: interrupted");
    std::process::exit(1)
}

/// Fails if an output is one of `inputs`, by whatever path.
pub fn refuse_inputs(outputs: &[&Path], inputs: impl IntoIterator<Item: AsRef<Path>>) -> anyhow::Result<()> {
    let inputs: HashSet<_> = inputs.into_iter().filter_map(|input| place_of(input.as_ref())).collect();
    if let Some(output) =
        outputs.iter().find(|output| place_of(output).is_some_and(|place| inputs.contains(&place)))
    {
        bail!("{}: the scene reads that file; choose another name", cannot_write(output));
    }
    Ok(())
}

/// The first path that names the same file as an earlier one.
pub fn named_twice<'a>(paths: &[&'a Path]) -> Option<&'a Path> {
    let mut places = HashSet::new();
    paths.iter().copied().find(|path| place_of(path).is_some_and(|place| !places.insert(place)))
}

/// One path for all the names of a file, which need not exist yet.
fn place_of(path: &Path) -> Option<PathBuf> {
    if let Ok(place) = path.canonicalize() {
        return Some(place);
    }
    // A nameless pipe has no path of its own.
    AtomicFile::target_of(path).ok()?.or_else(|| std::path::absolute(path).ok())
}
