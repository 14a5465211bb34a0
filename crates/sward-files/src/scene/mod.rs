//! The scene file: a terrain's images, its plants and their meshes, in TOML.

mod error;
mod exclude_keys;
mod flora_keys;
mod ground;
mod image_keys;
mod keys;
mod load;
mod meshes;
mod node;
pub(crate) mod paths;
mod planes;
mod save;
mod starter;
mod terrain_keys;
mod text;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sward_mesh::Mesh;
use sward_runtime::World;

pub use error::SceneError;
pub(crate) use meshes::tint_of;
pub use starter::Starter;

use crate::raster::Raster;
use image_keys::ImageKeys;

type Meshes = BTreeMap<String, Vec<Arc<Mesh>>>;

/// A world and the meshes of its varieties.
#[derive(Clone)]
pub struct Scene {
    /// The terrain and all that grows or was placed on it.
    pub world: World,
    /// By variety, from the finest level of detail on. The last one serves for any further level.
    pub meshes: BTreeMap<String, Vec<Arc<Mesh>>>,
    /// What loading found doubtful but could go on with. Show them to the user.
    pub notes: Vec<String>,
    inputs: Inputs,
    saved: Option<save::Saved>,
}

/// An image that a scene was loaded from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ImageInfo {
    /// The file, or the pattern of a tile set.
    pub path: PathBuf,
    /// For people, as in `16-bit PNG`.
    pub format: String,
    /// Its own width and height, before any resampling.
    pub size: [u32; 2],
}

/// What loading read and noticed.
#[derive(Clone, Default)]
struct Inputs {
    /// The scene file first.
    files: Vec<PathBuf>,
    notes: Vec<String>,
    heightmap: Option<ImageInfo>,
    layers: Vec<ImageInfo>,
    mesh_files: Vec<(Arc<Mesh>, PathBuf)>,
    /// Whether the heightmap itself makes holes.
    has_voids: bool,
}

impl Scene {
    /// A scene made by code. It has no file until it is saved.
    pub fn new(world: World, meshes: BTreeMap<String, Vec<Arc<Mesh>>>) -> Self {
        Self { world, meshes, notes: Vec::new(), inputs: Inputs::default(), saved: None }
    }

    /// Reads a scene file and every file that it names. Images are decoded on rayon's threads.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, SceneError> {
        let path = path.as_ref();
        let text = text::Text::read(path)?;
        let mut inputs =
            Inputs { files: vec![path.into()], notes: Vec::from_iter(text.note), ..Inputs::default() };
        let (world, meshes) = load::load(&text.text, paths::folder_of(path), &mut inputs)
            .map_err(|fault| fault.locate(path, &text.text))?;
        let saved = Some(save::Saved { world: world.clone(), meshes: meshes.clone() });
        Ok(Self { world, meshes, notes: std::mem::take(&mut inputs.notes), inputs, saved })
    }

    /// The scene file, unless it was made by code and never saved.
    pub fn path(&self) -> Option<&Path> {
        self.inputs.files.first().map(PathBuf::as_path)
    }

    /// The scene file and every file that it was loaded from or saved to: the ones to watch, and never to
    /// write over.
    pub fn files(&self) -> &[PathBuf] {
        &self.inputs.files
    }

    /// The image that the heights were loaded from.
    pub fn heightmap_image(&self) -> Option<&ImageInfo> {
        self.inputs.heightmap.as_ref()
    }

    /// The image that a layer was loaded from, by the layer's index in the terrain.
    pub fn layer_image(&self, layer: usize) -> Option<&ImageInfo> {
        self.inputs.layers.get(layer)
    }
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scene")
            .field("files", &self.files())
            .field("notes", &self.notes)
            .finish_non_exhaustive()
    }
}

impl Inputs {
    fn add_file(&mut self, path: PathBuf) {
        if !self.files.contains(&path) {
            self.files.push(path);
        }
    }

    fn add_image(&mut self, image: &ImageKeys<'_>, raster: &Raster) {
        raster.files().for_each(|file| self.add_file(file.into()));
        self.notes.extend(raster.header.notes.iter().map(|note| image.say(note)));
    }
}
