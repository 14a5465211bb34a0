//! How a scene names the files around it.

use std::path::{Component, Path, PathBuf};

/// The folder of a file, which is empty for the current one.
pub(crate) fn folder_of(path: &Path) -> &Path {
    path.parent().unwrap_or(Path::new(""))
}

/// How a scene in `folder` names `path`: relative where they share more than the root, with slashes.
pub(crate) fn relative(folder: &Path, path: &Path) -> Option<String> {
    let real = |folder: &Path| folder.join(".").canonicalize().ok();
    let (from, to) = (real(folder)?, real(folder_of(path))?.join(path.file_name()?));
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b);
    let named = shared.clone().filter(|(part, _)| matches!(part, Component::Normal(_))).count();
    let shared = shared.count();
    let ups = from.components().skip(shared).map(|_| Component::ParentDir);
    let way: PathBuf =
        if named == 0 { to.clone() } else { ups.chain(to.components().skip(shared)).collect() };
    let way = way.to_str()?;
    Some(if cfg!(windows) { way.trim_start_matches(r"\\?\").replace('\\', "/") } else { way.into() })
}
