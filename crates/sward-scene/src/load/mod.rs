//! From a scene's text to its world.

mod color;
mod flora;
mod ground;
mod image;
mod mistakes;
mod notes;
mod planes;
mod plants;
mod vegetation;
mod weights;

use std::path::Path;

use sward_raster::printable;
use sward_runtime::World;

use crate::document::{self, Node, Text};
use crate::error::Result;
use crate::scene::Saved;
use crate::{Assets, Inputs, Meshes, Scene, SceneError, Store, keys, paths};
pub(crate) use flora::FloraLoader;
use ground::Ground;
use plants::Plants;
pub use vegetation::{Planted, Vegetation};

impl Scene {
    /// Reads a scene file and every file that it names. Images are decoded on rayon's threads.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let path = path.as_ref();
        Self::from_text(Text::read(path)?, &Store::disk(), path)
    }

    /// Reads a scene, and every file that it names, from a host's own assets. The disk is not touched.
    ///
    /// `path` is the scene's among the assets, and the paths in the scene are relative to its folder. The scene has
    /// no [file](Scene::path) until [`Scene::save_as`] gives it one.
    ///
    /// ```
    /// use std::collections::HashMap;
    ///
    /// let text = "[terrain]\nheightmap = 'flat.r16'\nheight_range = [0, 100]";
    /// let mut assets: HashMap<String, Vec<u8>> = HashMap::new();
    /// assets.insert("levels/scene.toml".into(), text.into());
    /// assets.insert("levels/flat.r16".into(), vec![0; 2 * 65 * 65]);
    ///
    /// let scene = sward_scene::Scene::load_from(&assets, "levels/scene.toml")?;
    /// assert_eq!(scene.world.terrain().height_at(32.0, 32.0), Some(0.0));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn load_from(assets: &dyn Assets, path: &str) -> Result<Self, SceneError> {
        let store = Store::of(assets);
        let path = store.resolve(Path::new(""), path);
        let mut scene = Self::from_text(text_in(&store, &path)?, &store, &path)?;
        // A save must not take the host's paths for places on the disk.
        scene.inputs.assets = std::mem::take(&mut scene.inputs.files);
        scene.inputs.mesh_files.clear();
        Ok(scene)
    }

    pub(crate) fn from_text(
        Text { text, note, .. }: Text,
        store: &Store<'_>,
        path: &Path,
    ) -> Result<Self, SceneError> {
        let mut inputs =
            Inputs { files: vec![path.into()], notes: Vec::from_iter(note), ..Inputs::default() };
        let (world, meshes) = load(&text, store, paths::folder_of(path), &mut inputs)
            .map_err(|fault| fault.locate(path, &text))?;
        inputs.drop_repeated_files();
        inputs.text = text.into();
        let saved = Some(Saved { world: world.clone(), meshes: meshes.clone() });
        let notes = inputs.notes.drain(..).map(|note| printable(&note)).collect();
        Ok(Self { world, meshes, colors: inputs.colors.clone(), notes, inputs, saved })
    }
}

fn text_in(store: &Store<'_>, path: &Path) -> Result<Text, SceneError> {
    let bytes = store
        .read(path)
        .map_err(|cause| SceneError::new(path, format_args!("cannot read the scene: {cause}")))?;
    Text::decode(&bytes).map_err(|cause| SceneError::new(path, cause))
}

/// Every key is checked before any image is decoded, so a slip in a large scene shows at once.
fn load(text: &str, store: &Store<'_>, folder: &Path, inputs: &mut Inputs) -> Result<(World, Meshes)> {
    let document = document::parse(text, keys::takes_paths)?;
    store.set_pasted(document::pasted_paths(&document, keys::takes_paths));
    let top = Node::root(document.as_table());
    let mut keys = keys::read(top)?;
    let excludes = std::mem::take(&mut keys.excludes);
    let ground = Ground::new(&keys.terrain, &keys.layers, top.get("terrain").unwrap_or(top), store, folder)?;
    let (plants, meshes) = Plants::read(&keys, excludes, store, folder, inputs)?;

    let locate = |error| mistakes::locate(top, text, error);
    let terrain = ground.load(inputs, |layout| plants.flora.check(layout).map_err(locate))?;
    Ok((plants.into_world(terrain, locate, &mut inputs.notes)?, meshes))
}
