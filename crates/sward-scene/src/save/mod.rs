//! Saving: what was edited goes to new files, and the scene is pointed at them in one atomic step.

mod before;
mod colors;
mod exclusions;
mod flora;
mod ground;
mod images;
mod names;
mod new_files;
mod renames;

use std::io::Write;
use std::path::{Path, PathBuf};

use sward_runtime::{Flora, World};
use toml_edit::DocumentMut;

use crate::document::{self, Node, Text};
use crate::keys::{self, TOP, TopKeys};
use crate::scene::Saved;
use crate::table::forms::Located;
use crate::{AtomicFile, GroundColors, Inputs, Scene, SceneError};
use before::Before;
pub(crate) use flora::{MeshNames, meshes_of, variety_keys};
use new_files::NewFiles;

/// The cause, to which [`Scene::save`] adds the name of the scene.
type Result<T> = std::result::Result<T, String>;

/// A document on its way to being saved.
struct Draft {
    document: DocumentMut,
    before: Before,
    /// They become the scene's once all is written.
    inputs: Inputs,
    /// The text of the file that it is to replace.
    on_disk: Option<String>,
    crlf: bool,
}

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
            return self.write(&path, self.copy(None), world);
        }
        let text = Text::read(&path)?;
        let document = document::parse(&text.text, keys::takes_paths)
            .map_err(|fault| fault.locate(&path, &text.text))?;
        let before = self.saved.as_ref().map(Before::of_saved).unwrap_or_default();
        let crlf = text.crlf;
        let draft = Draft {
            document: document.into_mut(),
            before,
            inputs: self.inputs.clone(),
            on_disk: Some(text.text),
            crlf,
        };
        self.write(&path, draft, world)
    }

    /// Saves `world` whole as a new scene at `path`, with its images beside it, and makes that this scene's file.
    /// The new scene keeps the old one's comments.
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
            (Err(_), _) => {
                self.write(path, self.copy(self.path().and_then(|own| Text::read(own).ok())), world)
            }
        }
    }

    /// Starts from the scene's text: as it is on the disk if that is valid, or else as it was last loaded or saved.
    fn copy(&self, on_disk: Option<Text>) -> Draft {
        let crlf = on_disk.as_ref().is_some_and(|text| text.crlf);
        let mut inputs = self.inputs.clone();
        let texts = on_disk.iter().map(|text| text.text.as_str()).chain([&*self.inputs.text]);
        let mut valid = texts.filter_map(|text| {
            let document = document::parse(text, keys::takes_paths).ok()?.into_mut();
            Some((keys::read(Node::root(&document)).ok()?, document))
        });
        let (before, document) = match valid.next() {
            Some((keys, mut document)) => {
                (Before::of_copy(&mut document, keys, self.saved.as_ref(), &mut inputs), document)
            }
            None => {
                inputs.colors = GroundColors::default();
                Default::default()
            }
        };
        Draft { document, before, inputs, on_disk: None, crlf }
    }

    fn write(
        &mut self,
        path: &Path,
        mut draft: Draft,
        world: &World,
    ) -> std::result::Result<Vec<PathBuf>, SceneError> {
        let mut files = NewFiles::new(path);
        let written = self.describe(&mut draft, world, &mut files).and_then(|()| {
            let new = draft.document.to_string();
            if draft.on_disk.as_ref() != Some(&new) {
                replace(path, &if draft.crlf { new.replace('\n', "\r\n") } else { new.clone() })?;
            }
            Ok(new)
        });
        let text = written.map_err(|cause| SceneError::new(path, format_args!("cannot save: {cause}")))?;

        let files = files.keep();
        let mut inputs = draft.inputs;
        inputs.files.retain(|file| file != path);
        inputs.files.insert(0, path.into());
        inputs.files.extend(files.iter().cloned());
        inputs.text = text.into();
        inputs.edits.saved_first_names = inputs.edits.first_names.clone();
        if let Some(ground) = inputs.edits.ground.take() {
            inputs.edits.edition = ground.edition.clone();
        }
        self.inputs = inputs;
        self.world = world.clone();
        self.saved = Some(Saved { world: world.clone(), meshes: self.meshes.clone() });
        Ok(files)
    }

    /// Brings the draft's document to `world`.
    fn describe(&self, draft: &mut Draft, world: &World, files: &mut NewFiles) -> Result<()> {
        let Draft { document, before, inputs, .. } = draft;
        let is_new = document.is_empty();
        let top = document.as_table_mut();
        let old_keys = (!is_new).then(|| top_keys(&before.flora));
        TOP.update(top, old_keys.as_ref(), &top_keys(world.flora()))?;

        if let Some(ground) = inputs.edits.ground.clone().filter(|_| before.terrain.is_some()) {
            // Its keys are of no use if they name the images of a scene in another folder.
            let tables = ground.tables.as_ref().filter(|_| ground.folder == files.folder());
            before.terrain = tables.map(|_| ground.terrain.clone());
            if let Some(tables) = tables {
                images::describe(top, &ground, tables, world.terrain(), inputs, files)?;
            }
        }
        if before.terrain.is_none() && !is_new {
            before::clear_ground(top, world, self.colors.image.is_some(), inputs)?;
        }
        ground::describe(top, before.terrain.as_ref(), world.terrain(), inputs, files)?;

        renames::describe(top, before, world.flora(), &inputs.edits)?;
        names::describe(top, &before.flora, world.flora())?;
        flora::describe(top, before, world, &self.meshes, inputs, files)?;
        exclusions::describe(top, &before.exclusions, world)?;

        let mut store = |extension, old: Vec<u8>, new: Vec<u8>| {
            let name = (old != new).then(|| files.write("", extension, |file| Ok(file.write_all(&new)?)));
            name.transpose().map(|name| name.map(Located::new))
        };
        let with_new_files = TopKeys {
            foliage: store("foliage", before.foliage.to_bytes(), world.foliage().to_bytes())?,
            removals: store("removals", before.removals.to_bytes(), world.removals().to_bytes())?,
            ..TopKeys::default()
        };
        TOP.update(top, Some(&TopKeys::default()), &with_new_files)?;
        colors::describe(document, &self.colors, inputs, files)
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

/// Every field is named, so that a new one does not compile until a save provides for it.
fn top_keys(flora: &Flora) -> TopKeys {
    TopKeys {
        seed: flora.seed,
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
