//! A scene's plants, for a terrain that the host has already.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sward_mesh::Mesh;
use sward_raster::printable;
use sward_runtime::{Flora, FloraError, TerrainSource, World};

use super::mistakes;
use super::plants::Plants;
use crate::document::{self, Node, Text};
use crate::error::{Fault, Result};
use crate::{Assets, Inputs, Meshes, SceneError, Store, keys, paths};

/// What errors call a text that has no file.
const UNNAMED: &str = "flora";

/// A scene without its ground: the flora, the exclusions, the hand-placed plants and the removals.
///
/// It is for a host that has its own terrain. The text is a scene's, in which `[terrain]` and `[layers]` may be left out.
/// If they are there they are passed over, so one file can serve both the `sward` program and a game.
///
/// ```
/// use sward_runtime::{Layout, Rect, Terrain};
/// use sward_scene::Vegetation;
///
/// let text = r#"
///     [[grass]]
///     name = "meadow"
///
///     [[grass.variety]]
///     name = "tuft"
///     density = 10
/// "#;
/// let terrain = Terrain::flat(Layout::new(Default::default())?, Rect::new([0, 0], [64, 64]), 0.0)?;
/// let planted = Vegetation::from_text(text)?.plant_on(terrain)?;
/// assert!(planted.world.nearest([32.0, 0.0, 32.0], 1.0, &["tuft"])?.is_some());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone)]
pub struct Vegetation {
    plants: Plants,
    meshes: Meshes,
    notes: Vec<String>,
    written: Written,
}

/// A host's terrain with a [`Vegetation`] on it.
#[derive(Debug)]
#[non_exhaustive]
pub struct Planted<S: TerrainSource> {
    /// The terrain and all that grows or was placed on it.
    pub world: World<S>,
    /// By variety, from the finest level of detail on. Any further level uses the last mesh.
    pub meshes: BTreeMap<String, Vec<Arc<Mesh>>>,
    /// What loading found doubtful but could go on with. Show them to the user.
    pub notes: Vec<String>,
}

/// Kept to give the line of a fault that shows only on a terrain, such as a layer that it lacks.
#[derive(Clone)]
struct Written {
    path: PathBuf,
    text: String,
}

impl Vegetation {
    /// Reads a text that names no file, so its meshes are built-in ones. Errors call it `flora`.
    pub fn from_text(text: &str) -> Result<Self, SceneError> {
        Self::read(Text::of(text), &Store::empty(), Path::new(UNNAMED))
    }

    /// Reads a text whose paths run from the root of a host's assets. The disk is not touched.
    pub fn from_text_with(text: &str, assets: &dyn Assets) -> Result<Self, SceneError> {
        Self::read(Text::of(text), &Store::of(assets), Path::new(UNNAMED))
    }

    /// Reads a scene file, and the meshes, foliage and removals that it names. It opens none of its images.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let path = path.as_ref();
        Self::read(Text::read(path)?, &Store::disk(), path)
    }

    /// As [`Vegetation::load`], from a host's own assets. The disk is not touched.
    pub fn load_from(assets: &dyn Assets, path: &str) -> Result<Self, SceneError> {
        let store = Store::of(assets);
        let path = store.resolve(Path::new(""), path);
        Self::read(super::text_in(&store, &path)?, &store, &path)
    }

    fn read(Text { text, note, .. }: Text, store: &Store<'_>, path: &Path) -> Result<Self, SceneError> {
        let mut inputs = Inputs { notes: Vec::from_iter(note), ..Inputs::default() };
        let mut read = || {
            let document = document::parse(&text, keys::takes_paths)?;
            store.set_pasted(document::pasted_paths(&document, keys::takes_paths));
            let mut keys = keys::read(Node::root(document.as_table()).on_hosts_terrain())?;
            let excludes = std::mem::take(&mut keys.excludes);
            Plants::read(&keys, excludes, store, paths::folder_of(path), &mut inputs)
        };
        let (plants, meshes) = read().map_err(|fault: Fault| fault.locate(path, &text))?;
        Ok(Self { plants, meshes, notes: inputs.notes, written: Written { path: path.into(), text } })
    }

    /// What grows. It has not been checked against a terrain yet.
    pub fn flora(&self) -> &Flora {
        &self.plants.flora
    }

    /// By variety, from the finest level of detail on. Any further level uses the last mesh.
    pub fn meshes(&self) -> &BTreeMap<String, Vec<Arc<Mesh>>> {
        &self.meshes
    }

    /// Makes a world of it and a terrain.
    pub fn plant_on<S: TerrainSource>(self, terrain: S) -> Result<Planted<S>, SceneError> {
        let Self { plants, meshes, mut notes, written } = self;
        let world = plants.into_world(terrain, |error| written.place_of(error), &mut notes);
        let world = world.map_err(|fault| written.error(fault))?;
        Ok(Planted { world, meshes, notes: notes.iter().map(|note| printable(note)).collect() })
    }

    /// Does [`World::set_flora`], with the line of any fault. The world keeps its own exclusions, foliage and removals.
    pub fn set_flora_of<S: TerrainSource>(&self, world: &mut World<S>) -> Result<(), SceneError> {
        let written = &self.written;
        world.set_flora(self.flora().clone()).map_err(|error| written.error(written.place_of(error)))
    }
}

impl Written {
    fn place_of(&self, error: FloraError) -> Fault {
        match document::parse(&self.text, keys::takes_paths) {
            Ok(document) => mistakes::locate(Node::root(document.as_table()), &self.text, error),
            Err(fault) => fault,
        }
    }

    fn error(&self, fault: Fault) -> SceneError {
        fault.locate(&self.path, &self.text)
    }
}

impl std::fmt::Debug for Vegetation {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Vegetation").field("flora", self.flora()).finish_non_exhaustive()
    }
}
