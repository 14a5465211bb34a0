//! The one way in which loading finds and reads the files that a scene or a mesh names.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Component, Path, PathBuf};
use std::rc::Rc;

use sward_raster::{Disk, Input, Source, folded, is_tile_pattern};

use crate::Assets;
use crate::error::nearest;
use crate::paths::folder_of;

/// The disk, or a host's assets. It lasts for one load, so it remembers what it has seen.
pub(crate) struct Store<'a> {
    assets: Option<&'a dyn Assets>,
    /// Takes a name's letter case and Unicode form away. A program that opens no file is spared its tables.
    fold: fn(&str) -> String,
    /// The assets that are known to exist. Finding that out reads one, so its bytes wait here to be taken.
    found: RefCell<HashMap<String, Option<Vec<u8>>>>,
    folders: RefCell<HashMap<PathBuf, Rc<Folder>>>,
    /// The scene's paths that hold an escape: as TOML reads each, and as it is written.
    pasted: RefCell<HashMap<String, String>>,
    /// Those of them that lead nowhere in either reading, by the path that they were resolved to.
    lost: RefCell<HashMap<PathBuf, String>>,
}

/// The names in a folder, by what is left of each without its letter case and its Unicode form.
type Folder = HashMap<String, Vec<String>>;

impl<'a> Store<'a> {
    pub fn disk() -> Self {
        Self::new(None, folded)
    }

    pub fn of(assets: &'a dyn Assets) -> Self {
        Self::new(Some(assets), folded)
    }

    /// One in which there is no file.
    pub fn empty() -> Self {
        static NONE: BTreeMap<String, &[u8]> = BTreeMap::new();
        Self::new(Some(&NONE), str::to_owned)
    }

    fn new(assets: Option<&'a dyn Assets>, fold: fn(&str) -> String) -> Self {
        Self {
            assets,
            fold,
            found: RefCell::default(),
            folders: RefCell::default(),
            pasted: RefCell::default(),
            lost: RefCell::default(),
        }
    }

    /// Takes what [`crate::document::pasted_paths`] found.
    pub fn set_pasted(&self, paths: HashMap<String, String>) {
        self.pasted.replace(paths);
    }

    /// The path of `written`, which is relative to `folder`. Backslashes separate folders, and a name that
    /// exists in just one other letter case or Unicode form is taken in that one.
    pub fn resolve(&self, folder: &Path, written: &str) -> PathBuf {
        let path = self.spelled(folder, written);
        let pasted = self.pasted.borrow();
        let Some(pasted) = pasted.get(written).filter(|_| !self.has(&path)) else { return path };
        let other = self.spelled(folder, pasted);
        if self.has(&other) {
            return other;
        }
        self.lost.borrow_mut().insert(path.clone(), pasted.clone());
        path
    }

    fn spelled(&self, folder: &Path, written: &str) -> PathBuf {
        let exact = self.tidy(folder.join(written));
        if self.exists(&exact) {
            return exact;
        }
        let mut path = folder.to_owned();
        for component in Path::new(&written.replace('\\', "/")).components() {
            match component {
                Component::Normal(name) => path.push(self.spelling(&path, name.into())),
                other => path.push(other),
            }
        }
        self.tidy(path)
    }

    /// The bytes of a file. The error is the cause, to which the caller adds the name of the file.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, String> {
        let bytes = match self.assets {
            Some(assets) => self.take(assets, path),
            None => Disk.open(path).and_then(|_| std::fs::read(path)),
        };
        bytes.map_err(|error| match error.kind() {
            ErrorKind::NotFound => "there is no such file".into(),
            _ => error.to_string(),
        })
    }

    /// Words to add to the message about a file, if it is missing and its path has an escape, or its folder has a
    /// file of a like name.
    pub fn suggestion(&self, path: &Path) -> String {
        if self.exists(path) {
            return String::new();
        }
        if let Some(pasted) = self.lost.borrow().get(path)
            && let Some(escape) = first_unicode_escape(pasted)
        {
            let other = pasted.replace('\\', "/");
            return format!("; in double quotes `{escape}` is one character, and there is no {other} either");
        }
        let wanted = path.file_name().unwrap_or_default().to_string_lossy();
        let folder = self.folder(path.parent().unwrap_or(path));
        let mut names: Vec<&str> = folder.values().flatten().map(String::as_str).collect();
        names.sort_unstable();
        let near = nearest(&wanted, names);
        let near = near.filter(|near| strsim::normalized_damerau_levenshtein(near, &wanted) > 0.65);
        near.map(|near| format!("; the nearest name there is {near:?}")).unwrap_or_default()
    }

    /// An asset has one path, so that a file that is named in two ways is known to be the same.
    fn tidy(&self, path: PathBuf) -> PathBuf {
        if self.assets.is_some() { asset_path(&path).into() } else { path }
    }

    /// Whether there is this file, or one that begins as the tiles of this pattern do.
    fn has(&self, path: &Path) -> bool {
        if !is_tile_pattern(path) {
            return self.exists(path);
        }
        let pattern = (self.fold)(&path.file_name().unwrap_or_default().to_string_lossy());
        let start = pattern.split('{').next().unwrap_or_default();
        self.folder(folder_of(path)).keys().any(|name| name.starts_with(start))
    }

    fn exists(&self, path: &Path) -> bool {
        let Some(assets) = self.assets else { return path.exists() };
        let path = asset_path(path);
        if self.found.borrow().contains_key(&path) {
            return true;
        }
        match assets.read(&path) {
            Err(error) if error.kind() == ErrorKind::NotFound => false,
            // Any other failure comes again when the file is read, and is reported then.
            bytes => {
                self.found.borrow_mut().insert(path, bytes.ok());
                true
            }
        }
    }

    fn take(&self, assets: &dyn Assets, path: &Path) -> io::Result<Vec<u8>> {
        let path = asset_path(path);
        let waiting = self.found.borrow_mut().get_mut(&path).and_then(Option::take);
        waiting.map_or_else(|| assets.read(&path), Ok)
    }

    /// `name` as `folder` spells it.
    fn spelling(&self, folder: &Path, name: OsString) -> OsString {
        if self.assets.is_none() && folder.join(&name).exists() {
            return name;
        }
        match self.folder(folder).get(&(self.fold)(&name.to_string_lossy())).map(Vec::as_slice) {
            Some([only]) => only.into(),
            _ => name,
        }
    }

    fn folder(&self, path: &Path) -> Rc<Folder> {
        let listed = || {
            let mut folder = Folder::new();
            for name in self.list(path).into_iter().flatten().filter_map(|name| name.into_string().ok()) {
                folder.entry((self.fold)(&name)).or_default().push(name);
            }
            Rc::new(folder)
        };
        self.folders.borrow_mut().entry(path.into()).or_insert_with(listed).clone()
    }
}

impl Source for Store<'_> {
    fn open(&self, path: &Path) -> io::Result<Input> {
        match self.assets {
            Some(assets) => Ok(Input::new(asset_path(path), self.take(assets, path)?)),
            None => Disk.open(path),
        }
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<OsString>> {
        match self.assets {
            Some(assets) => Ok(assets.list(&asset_path(folder))?.into_iter().map(OsString::from).collect()),
            None => Disk.list(folder),
        }
    }
}

/// In a string whose only other escape is a doubled backslash.
fn first_unicode_escape(written: &str) -> Option<&str> {
    written.split(r"\\").find_map(|part| part.get(part.find('\\')?..)?.get(..6))
}

/// A path in the form that [`Assets`] promises.
fn asset_path(path: &Path) -> String {
    let path = path.to_string_lossy();
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|&last| last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    let root = if path.starts_with(['/', '\\']) { "/" } else { "" };
    format!("{root}{}", parts.join("/"))
}
