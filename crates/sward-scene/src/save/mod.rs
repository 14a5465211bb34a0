//! Saving: what was edited goes to new files, and the scene is pointed at them in one atomic step.

mod colors;
mod exclusions;
mod flora;
mod ground;
mod names;
mod new_files;

use std::io::Write;
use std::path::{Path, PathBuf};

use sward_runtime::{Foliage, Removals, World};
use toml_edit::DocumentMut;

use crate::document::{self, Text};
use crate::keys::{self, TOP, TopKeys};
use crate::scene::Saved;
use crate::table::forms::Located;
use crate::{AtomicFile, Inputs, Meshes, Scene, SceneError};
use new_files::NewFiles;

/// The cause, to which [`Scene::save`] adds the name of the scene.
type Result<T> = std::result::Result<T, String>;

impl Scene {
    /// Makes the scene's file describe `world`, which then becomes [`Scene::world`].
    ///
    /// Heights, layers, holes, foliage and removals that differ from the last load or save go to **new** files
    /// beside the scene, which are returned; no other file but the scene is ever written over. In the scene
    /// only the keys that changed are touched, so comments stay, and so do edits made to it in the meantime.
    /// On an error nothing on disk has changed. Loading the scene again gives exactly the same plants.
    pub fn save(&mut self, world: &World) -> std::result::Result<Vec<PathBuf>, SceneError> {
        let Some(path) = self.path().map(Path::to_owned) else {
            return Err(SceneError::new(
                Path::new("scene"),
                "it has no file yet, so it needs a path to be saved to",
            ));
        };
        if !path.exists() {
            return self.write(&path, None, world);
        }
        self.write(&path, Some(Text::read(&path)?), world)
    }

    /// Saves `world` whole as a new scene at `path`, with its images beside it, and makes that this scene's file.
    /// The new scene has none of the old one's comments.
    ///
    /// Fails if there is a file at `path`, unless it is the scene's own, which is [saved](Self::save) as usual.
    pub fn save_as(
        &mut self,
        path: impl AsRef<Path>,
        world: &World,
    ) -> std::result::Result<Vec<PathBuf>, SceneError> {
        let path = path.as_ref();
        match (path.canonicalize(), self.path().map(Path::canonicalize)) {
            (Ok(target), Some(Ok(own))) if target == own => self.save(world),
            (Ok(_), _) => Err(SceneError::new(path, "cannot save: the file exists; choose another name")),
            (Err(_), _) => self.write(path, None, world),
        }
    }

    fn write(
        &mut self,
        path: &Path,
        text: Option<Text>,
        world: &World,
    ) -> std::result::Result<Vec<PathBuf>, SceneError> {
        let mut document = match &text {
            Some(Text { text, .. }) => {
                document::parse(text, keys::takes_paths).map_err(|fault| fault.locate(path, text))?.into_mut()
            }
            None => DocumentMut::new(),
        };
        let saved = self.saved.as_ref().filter(|_| text.is_some());
        let mut inputs = self.inputs.clone();
        let mut files = NewFiles::new(path);
        let written =
            describe(&mut document, saved, world, &self.meshes, &mut inputs, &mut files).and_then(|()| {
                colors::describe(&mut document, saved.is_some(), &self.colors, &mut inputs, &mut files)?;
                let new = document.to_string();
                if text.as_ref().is_some_and(|old| old.text == new) {
                    return Ok(());
                }
                let new =
                    if text.as_ref().is_some_and(|old| old.crlf) { new.replace('\n', "\r\n") } else { new };
                replace(path, &new)
            });
        written.map_err(|cause| SceneError::new(path, format_args!("cannot save: {cause}")))?;

        let files = files.keep();
        inputs.files.retain(|file| file != path);
        inputs.files.insert(0, path.into());
        inputs.files.extend(files.iter().cloned());
        self.inputs = inputs;
        self.world = world.clone();
        self.saved = Some(Saved { world: world.clone(), meshes: self.meshes.clone() });
        Ok(files)
    }
}

/// Puts a text in the scene's place, unless it is past what a load takes.
fn replace(path: &Path, text: &str) -> Result<()> {
    let mut file = AtomicFile::create(path).map_err(|error| error.to_string())?;
    file.write_all(text.as_bytes()).map_err(|error| error.to_string())?;
    if let Some(temporary) = file.temporary_path() {
        let refuse =
            |cause: &str| format!("the scene would be too large or too deeply nested to load: {cause}");
        let written = Text::read(temporary).map_err(|error| refuse(error.message()))?;
        document::parse(&written.text, keys::takes_paths).map_err(|fault| refuse(&fault.message))?;
    }
    file.commit().map_err(|error| error.to_string())
}

/// Brings `document` from `saved`, or from nothing, to `world`.
fn describe(
    document: &mut DocumentMut,
    saved: Option<&Saved>,
    world: &World,
    meshes: &Meshes,
    inputs: &mut Inputs,
    files: &mut NewFiles,
) -> Result<()> {
    let top = document.as_table_mut();
    let old = saved.map(|saved| &saved.world);
    TOP.update(top, old.map(top_keys).as_ref(), &top_keys(world))?;
    ground::describe(top, old.map(World::terrain), world.terrain(), inputs, files)?;
    names::describe(top, old.map(World::flora), world.flora())?;
    flora::describe(top, saved, world, meshes, inputs, files)?;
    exclusions::describe(top, old, world)?;

    let mut store = |extension, old: Vec<u8>, new: Vec<u8>| {
        let name = (old != new).then(|| files.write("", extension, |file| Ok(file.write_all(&new)?)));
        name.transpose().map(|name| name.map(Located::new))
    };
    let old_foliage = old.map_or_else(|| Foliage::default().to_bytes(), |old| old.foliage().to_bytes());
    let old_removals = old.map_or_else(|| Removals::default().to_bytes(), |old| old.removals().to_bytes());
    let with_new_files = TopKeys {
        foliage: store("foliage", old_foliage, world.foliage().to_bytes())?,
        removals: store("removals", old_removals, world.removals().to_bytes())?,
        ..TopKeys::default()
    };
    TOP.update(top, Some(&TopKeys::default()), &with_new_files)
}

/// Every field is named, so that a new one does not compile until a save provides for it.
fn top_keys(world: &World) -> TopKeys {
    TopKeys {
        seed: world.flora().seed,
        // The modules beside this one save these, table by table.
        terrain: Default::default(),
        layers: Vec::new(),
        paths: Vec::new(),
        masks: Vec::new(),
        grass: Vec::new(),
        foliage_varieties: Vec::new(),
        excludes: Vec::new(),
        // These change only when a new file is written.
        foliage: None,
        removals: None,
    }
}
