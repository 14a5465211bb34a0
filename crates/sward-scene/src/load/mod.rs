//! From a scene's text to its world.

mod flora;
mod ground;
mod image;
mod notes;
mod planes;

use std::fmt::Display;
use std::path::Path;

use sward_runtime::{Foliage, Removals, World};

use crate::document::{self, Node, Text};
use crate::error::{Fault, Result};
use crate::scene::Saved;
use crate::table::forms::Located;
use crate::{Inputs, Meshes, Scene, SceneError, keys, paths};
use flora::FloraLoader;
use ground::Ground;

impl Scene {
    /// Reads a scene file and every file that it names. Images are decoded on rayon's threads.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let path = path.as_ref();
        let Text { text, note, .. } = Text::read(path)?;
        let mut inputs =
            Inputs { files: vec![path.into()], notes: Vec::from_iter(note), ..Inputs::default() };
        let (world, meshes) =
            load(&text, paths::folder_of(path), &mut inputs).map_err(|fault| fault.locate(path, &text))?;
        let saved = Some(Saved { world: world.clone(), meshes: meshes.clone() });
        Ok(Self { world, meshes, notes: std::mem::take(&mut inputs.notes), inputs, saved })
    }
}

/// Every key is checked before any image is decoded, so a slip in a large scene shows at once.
fn load(text: &str, folder: &Path, inputs: &mut Inputs) -> Result<(World, Meshes)> {
    let document = document::parse(text, keys::takes_paths)?;
    let top = Node::root(document.as_table());
    let keys = keys::read(top)?;
    let ground = Ground::new(&keys.terrain, &keys.layers, top.get("terrain").unwrap_or(top), folder)?;
    let (flora, meshes) = FloraLoader::new(folder, inputs).load(&keys)?;
    flora::check_excluded_names(&keys.excludes, &flora)?;
    let foliage = stored(keys.foliage.as_ref(), "foliage", folder, inputs, Foliage::from_bytes)?;
    let removals = stored(keys.removals.as_ref(), "removals", folder, inputs, Removals::from_bytes)?;

    let locate = |error| flora::locate(top, error);
    let terrain = ground.load(inputs, |layout| flora.check(layout).map_err(locate))?;
    let mut world = World::new(terrain, flora).map_err(locate)?;
    for exclude in keys.excludes {
        let varieties: Vec<&str> = exclude.varieties.iter().map(|name| name.text.as_str()).collect();
        world.add_exclusion(exclude.exclusion, &varieties).map_err(|error| Fault::new(exclude.at, error))?;
    }
    if let Some(foliage) = foliage {
        inputs.notes.extend(notes::idle_foliage(world.flora(), &foliage));
        world.set_foliage(foliage);
    }
    if let Some(removals) = removals {
        inputs.notes.extend(world.set_removals(removals).iter().map(ToString::to_string));
    }
    inputs.notes.extend(notes::idle_settings(world.flora()));
    Ok((world, meshes))
}

/// Reads the file of hand-placed plants or of removals, if the scene names one. `role` is for messages.
fn stored<T, E: Display>(
    name: Option<&Located>,
    role: &str,
    folder: &Path,
    inputs: &mut Inputs,
    from_bytes: impl FnOnce(&[u8]) -> Result<T, E>,
) -> Result<Option<T>> {
    let Some(name) = name else { return Ok(None) };
    let path = paths::resolve(folder, &name.text);
    let fault =
        |cause: &dyn Display| Fault::new(name.at, format_args!("{role} file {}: {cause}", path.display()));
    let bytes = paths::read(&path).map_err(|cause| fault(&(cause + &paths::suggestion(&path))))?;
    inputs.add_file(path.clone());
    from_bytes(&bytes).map(Some).map_err(|error| fault(&error))
}
