//! How a host gives a scene's files from memory or an archive.

use std::collections::{BTreeMap, HashMap};
use std::io::{self, ErrorKind};

/// A host's own store of files, such as an archive, for [`Scene::load_from`](crate::Scene::load_from).
///
/// A path runs from the store's root, with `/` between its parts, as in `maps/height.png`. It has no `.` in it, and
/// no `..` unless the scene names a file above the root. The store is asked only on the thread that loads.
///
/// A map from paths to bytes is such a store.
pub trait Assets {
    /// The whole of a file.
    ///
    /// Fail with [`ErrorKind::NotFound`] if there is none. That is no fault in itself, since sward also asks for the
    /// files that GIS tools may have put beside an image.
    fn read(&self, path: &str) -> io::Result<Vec<u8>>;

    /// The names of the files and folders directly inside a folder, in any order. The root is `""`.
    ///
    /// A store that cannot list leaves this out. It then has no tile sets, and a scene must spell its paths exactly.
    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let _ = folder;
        Err(io::Error::new(ErrorKind::Unsupported, "the host's assets cannot be listed"))
    }
}

impl<T: AsRef<[u8]>> Assets for BTreeMap<String, T> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        copy(self.get(path))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        let prefix = prefix_of(folder);
        let paths = self.range(prefix.clone()..).map(|(path, _)| path);
        Ok(names_after(&prefix, paths.take_while(|path| path.starts_with(&prefix))))
    }
}

impl<T: AsRef<[u8]>, S: std::hash::BuildHasher> Assets for HashMap<String, T, S> {
    fn read(&self, path: &str) -> io::Result<Vec<u8>> {
        copy(self.get(path))
    }

    fn list(&self, folder: &str) -> io::Result<Vec<String>> {
        Ok(names_after(&prefix_of(folder), self.keys()))
    }
}

fn copy(file: Option<impl AsRef<[u8]>>) -> io::Result<Vec<u8>> {
    file.map(|bytes| bytes.as_ref().to_vec()).ok_or(ErrorKind::NotFound.into())
}

fn prefix_of(folder: &str) -> String {
    if folder.is_empty() || folder.ends_with('/') { folder.into() } else { format!("{folder}/") }
}

fn names_after<'a>(prefix: &str, paths: impl Iterator<Item = &'a String>) -> Vec<String> {
    let mut names: Vec<&str> =
        paths.filter_map(|path| path.strip_prefix(prefix)?.split('/').next()).collect();
    names.sort_unstable();
    names.dedup();
    names.into_iter().map(String::from).collect()
}
