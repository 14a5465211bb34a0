//! Errors that point into a scene file.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};

use sward_raster::printable;

/// Why a scene could not be loaded, saved or started.
///
/// It displays as `scene.toml:12: cause`, with that line of the file below. Control characters in a key, a name or
/// a path are shown as escapes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SceneError {
    path: PathBuf,
    line: Option<(usize, String)>,
    message: String,
}

impl SceneError {
    pub(crate) fn new(path: &Path, message: impl Display) -> Self {
        Self { path: path.into(), line: None, message: printable(&message.to_string()) }
    }

    /// The scene file, or the other file at fault where no line of a scene names it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The line at fault, counted from 1.
    pub fn line(&self) -> Option<usize> {
        self.line.as_ref().map(|(number, _)| *number)
    }

    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl Display for SceneError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { path, line, message } = self;
        let path = printable(&path.to_string_lossy());
        match line {
            Some((number, text)) if text.is_empty() => write!(f, "{path}:{number}: {message}"),
            Some((number, text)) => {
                write!(f, "{path}:{number}: {message}\n  line {number}: {text}")
            }
            None => write!(f, "{path}: {message}"),
        }
    }
}

impl std::error::Error for SceneError {}

/// A cause, and the byte of the scene's text that it belongs to.
#[derive(Debug)]
pub(crate) struct Fault {
    pub at: usize,
    pub message: String,
    /// The key, if the fault is that its table does not know it.
    pub unknown_key: Option<String>,
}

pub(crate) type Result<T, E = Fault> = std::result::Result<T, E>;

impl Fault {
    pub fn new(at: usize, message: impl Display) -> Self {
        Self { at, message: message.to_string(), unknown_key: None }
    }

    pub fn locate(self, path: &Path, text: &str) -> SceneError {
        const MOST_SHOWN: usize = 100;
        let index = text.bytes().take(self.at).filter(|&byte| byte == b'\n').count();
        let line = text.lines().nth(index).unwrap_or_default().trim();
        let start: String = line.chars().take(MOST_SHOWN).collect();
        let mut shown = printable(&start.replace('\t', " "));
        if line.chars().count() > MOST_SHOWN {
            shown.push('…');
        }
        SceneError { line: Some((index + 1, shown)), ..SceneError::new(path, self.message) }
    }
}

/// The known word that `word` most resembles.
pub(crate) fn nearest<'a>(word: &str, known: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(100).collect();
    let likeness = |known: &str| {
        let known = known.to_lowercase();
        strsim::normalized_damerau_levenshtein(&word, &known) + strsim::jaro_winkler(&word, &known)
    };
    known
        .into_iter()
        .map(|known| (likeness(known), known))
        .max_by(|a, b| a.0.total_cmp(&b.0))
        .map(|best| best.1)
}
