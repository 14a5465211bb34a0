//! Finds the name by which a scene file gives a mesh: that of a file, or of a built-in plant.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use sward_mesh::{Builtin, Mesh};

use crate::keys::{MeshName, VarietyKeys};
use crate::paths;
use crate::table::forms::Located;

static BUILTINS: LazyLock<Vec<(Builtin, [Mesh; Builtin::LODS])>> = LazyLock::new(|| {
    Builtin::ALL.iter().map(|&plant| (plant, std::array::from_fn(|level| plant.mesh(level)))).collect()
});

pub struct MeshNames {
    /// The file that each mesh came from, by the mesh's address.
    paths: HashMap<*const Mesh, PathBuf>,
    /// Each file's levels of detail.
    levels: HashMap<PathBuf, Vec<Arc<Mesh>>>,
    /// The files' meshes by the bits of their bounds, which a copy without vertex colours keeps.
    by_bounds: HashMap<[[u32; 3]; 2], Vec<Arc<Mesh>>>,
}

impl MeshNames {
    pub fn new(files: &[(Arc<Mesh>, PathBuf)]) -> Self {
        let mut names = Self { paths: HashMap::new(), levels: HashMap::new(), by_bounds: HashMap::new() };
        files.iter().for_each(|(mesh, path)| names.add(mesh, path));
        names
    }

    /// Takes `mesh` as the next level of detail in a file.
    pub fn add(&mut self, mesh: &Arc<Mesh>, path: &Path) {
        self.paths.insert(Arc::as_ptr(mesh), path.into());
        self.levels.entry(path.into()).or_default().push(mesh.clone());
        self.by_bounds.entry(bounds_bits(mesh)).or_default().push(mesh.clone());
    }

    /// Whether the meshes are what `vertex_colors = false` makes of files or built-in plants.
    pub fn lost_vertex_colors(&self, meshes: &[Arc<Mesh>]) -> bool {
        let mut vertices = meshes.iter().flat_map(|mesh| mesh.parts()).flat_map(|part| part.vertices());
        let is_copy = |(level, mesh): (usize, &Arc<Mesh>)| {
            !self.paths.contains_key(&Arc::as_ptr(mesh))
                && (self.colored_original(mesh).is_some()
                    || Self::builtin(level, |own| is_colorless_copy(mesh, own)).is_some())
        };
        meshes.iter().enumerate().any(is_copy) && vertices.all(|vertex| vertex.color == [1.0; 4])
    }

    /// The name that gives `mesh` as the next of `keys.meshes`, in a scene in `folder`.
    pub fn find(&self, mesh: &Arc<Mesh>, keys: &VarietyKeys, folder: &Path) -> Option<MeshName> {
        let gives =
            |own: &Mesh| if keys.vertex_colors { *own == **mesh } else { is_colorless_copy(mesh, own) };
        let file = self.file(mesh, keys, folder).map(|name| MeshName::File(Located::new(name)));
        file.or_else(|| Self::builtin(keys.meshes.len(), gives).map(MeshName::Builtin))
    }

    fn file(&self, mesh: &Arc<Mesh>, keys: &VarietyKeys, folder: &Path) -> Option<String> {
        let is_copy = !keys.vertex_colors && !self.paths.contains_key(&Arc::as_ptr(mesh));
        let original = if is_copy { self.colored_original(mesh)? } else { mesh };
        let path = self.paths.get(&Arc::as_ptr(original))?;
        let name = paths::relative(folder, path)?;
        // Each further mention of a file takes its next level of detail.
        let earlier = keys.meshes.iter().filter(|own| matches!(own, MeshName::File(own) if own.text == name));
        let level = self.levels[path].iter().take(earlier.count() + 1).next_back()?;
        Arc::ptr_eq(level, original).then_some(name)
    }

    fn colored_original(&self, mesh: &Mesh) -> Option<&Arc<Mesh>> {
        self.by_bounds.get(&bounds_bits(mesh))?.iter().find(|own| is_colorless_copy(mesh, own))
    }

    fn builtin(level: usize, is_wanted: impl Fn(&Mesh) -> bool) -> Option<Builtin> {
        let level = level.min(Builtin::LODS - 1);
        BUILTINS.iter().find(|(_, levels)| is_wanted(&levels[level])).map(|(plant, _)| *plant)
    }
}

fn bounds_bits(mesh: &Mesh) -> [[u32; 3]; 2] {
    mesh.bounds().map(|corner| corner.map(f32::to_bits))
}

/// A mesh whose vertices are all white is its own copy.
fn is_colorless_copy(mesh: &Mesh, original: &Mesh) -> bool {
    mesh.bounds() == original.bounds() && *mesh == original.without_vertex_colors()
}
