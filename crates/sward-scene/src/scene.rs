//! A world with its meshes, and the files that it came from.

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sward_mesh::Mesh;
use sward_runtime::World;

use crate::GroundColors;
use crate::editor::Edits;

pub(crate) type Meshes = BTreeMap<String, Vec<Arc<Mesh>>>;

/// A world and the meshes of its varieties.
#[derive(Clone)]
pub struct Scene {
    /// The terrain and all that grows or was placed on it.
    pub world: World,
    /// By variety, from the finest level of detail on. Any further level uses the last mesh.
    pub meshes: BTreeMap<String, Vec<Arc<Mesh>>>,
    /// What the ground looks like.
    pub colors: GroundColors,
    /// What loading found doubtful but could go on with. Show them to the user.
    pub notes: Vec<String>,
    pub(crate) inputs: Inputs,
    pub(crate) saved: Option<Saved>,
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
pub(crate) struct Inputs {
    /// The scene file first.
    pub files: Vec<PathBuf>,
    /// In place of `files`, for a scene that a host gave and that is not yet saved.
    pub assets: Vec<PathBuf>,
    pub notes: Vec<String>,
    pub heightmap: Option<ImageInfo>,
    pub layers: Vec<ImageInfo>,
    pub mesh_files: Vec<(Arc<Mesh>, PathBuf)>,
    /// Whether the heightmap itself makes holes.
    pub has_voids: bool,
    pub cropped: Cropped,
    /// As the scene's files have them.
    pub colors: GroundColors,
    /// The scene's text, as it was last loaded or saved.
    pub text: Arc<str>,
    pub edits: Edits,
}

/// The images that were cropped to the heightmap's extent, and so lie elsewhere under another heightmap.
#[derive(Clone, Default)]
pub(crate) struct Cropped {
    pub layers: Vec<usize>,
    pub holes: bool,
    pub color: bool,
}

/// What the scene's files hold. It shares its memory with the world until that is edited.
#[derive(Clone)]
pub(crate) struct Saved {
    pub world: World,
    pub meshes: Meshes,
}

impl Scene {
    /// A scene made by code. It has no file until it is saved.
    pub fn new(world: World, meshes: BTreeMap<String, Vec<Arc<Mesh>>>) -> Self {
        Self {
            world,
            meshes,
            colors: GroundColors::default(),
            notes: Vec::new(),
            inputs: Inputs::default(),
            saved: None,
        }
    }

    /// The scene file, unless it was made by code or given by a host, and never saved.
    pub fn path(&self) -> Option<&Path> {
        self.inputs.files.first().map(PathBuf::as_path)
    }

    /// The scene file and every file that it was loaded from or saved to: the ones to watch, and never to
    /// write over. After [`Scene::load_from`] they are paths among the host's assets, until the scene is saved.
    pub fn files(&self) -> &[PathBuf] {
        if self.inputs.files.is_empty() { &self.inputs.assets } else { &self.inputs.files }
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
    /// A file may be added again: loading ends with [`Inputs::drop_repeated_files`].
    pub fn add_file(&mut self, path: PathBuf) {
        self.files.push(path);
    }

    pub fn drop_repeated_files(&mut self) {
        let mut seen = HashSet::new();
        self.files.retain(|path| seen.insert(path.clone()));
    }
}
