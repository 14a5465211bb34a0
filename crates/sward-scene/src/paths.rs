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
    Some(if cfg!(windows) { from_windows(way) } else { way.into() })
}

/// A Windows path with slashes. The prefix that makes a canonical one verbatim is left off a drive or a share.
fn from_windows(path: &str) -> String {
    let path = path.replace('\\', "/");
    if let Some(share) = path.strip_prefix("//?/UNC/") {
        return format!("//{share}");
    }
    match path.strip_prefix("//?/") {
        Some(drive) if drive.get(1..2) == Some(":") => drive.into(),
        _ => path,
    }
}

#[cfg(test)]
mod tests {
    use super::from_windows;

    #[test]
    fn a_canonical_windows_path_stays_absolute() {
        assert_eq!(from_windows(r"\\?\UNC\server\art\h.png"), "//server/art/h.png");
        assert_eq!(from_windows(r"\\?\D:\art\h.png"), "D:/art/h.png");
        assert_eq!(from_windows(r"\\?\Volume{12ab}\h.png"), "//?/Volume{12ab}/h.png");
    }

    #[test]
    fn a_relative_windows_path_only_gets_slashes() {
        assert_eq!(from_windows(r"..\UNC\h.png"), "../UNC/h.png");
    }
}
