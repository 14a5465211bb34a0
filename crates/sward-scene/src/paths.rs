//! Finds the files that a scene or a mesh names, also when it was written on Windows.

use std::path::{Component, Path, PathBuf};

use super::error::nearest;

/// The path of `written`, which is relative to `folder`. Backslashes separate folders, and a name that
/// exists in just one other letter case is taken in that case.
pub(crate) fn resolve(folder: &Path, written: &str) -> PathBuf {
    let exact = folder.join(written);
    if exact.exists() {
        return exact;
    }
    let mut path = folder.to_owned();
    for component in Path::new(&written.replace('\\', "/")).components() {
        let other_case = match component {
            Component::Normal(name) if !path.join(name).exists() => {
                let wanted = name.to_string_lossy().to_lowercase();
                let mut alike = names_in(&path).into_iter().filter(|name| name.to_lowercase() == wanted);
                alike.next().filter(|_| alike.next().is_none())
            }
            _ => None,
        };
        match other_case {
            Some(name) => path.push(name),
            None => path.push(component),
        }
    }
    path
}

/// Words to add to the message about a file, if it is missing and its folder has one of a like name.
pub(crate) fn suggestion(path: &Path) -> String {
    if path.exists() {
        return String::new();
    }
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let names = names_in(path.parent().unwrap_or(path));
    let near = nearest(&wanted, names.iter().map(String::as_str));
    let near = near.filter(|near| strsim::normalized_damerau_levenshtein(near, &wanted) > 0.65);
    near.map(|near| format!("; the nearest name there is {near:?}")).unwrap_or_default()
}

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

fn names_in(folder: &Path) -> Vec<String> {
    let entries = std::fs::read_dir(folder.join(".")).into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.filter_map(|entry| entry.file_name().into_string().ok()).collect();
    names.sort();
    names
}

/// The bytes of an ordinary file. A pipe or a device could keep a reader waiting for ever.
pub(crate) fn read(path: &Path) -> Result<Vec<u8>, String> {
    match std::fs::metadata(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Err("there is no such file".into()),
        Ok(metadata) if !metadata.is_file() => Err("it is not a file".into()),
        _ => std::fs::read(path).map_err(|error| error.to_string()),
    }
}
