//! Builds a flora from a scene's keys. Each mesh is made once, however many varieties name it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use sward_mesh::{Builtin, Mesh};
use sward_runtime::{Flora, FloraError, Variety};

use crate::document::Node;
use crate::error::{Fault, Result, nearest};
use crate::keys::{Exclude, MeshName, TopKeys, VarietyKeys};
use crate::table::forms::Located;
use crate::{Inputs, Meshes, Store, mesh_files};

pub struct FloraLoader<'a> {
    store: &'a Store<'a>,
    folder: &'a Path,
    inputs: &'a mut Inputs,
    /// By name and level of detail.
    builtins: BTreeMap<(&'static str, usize), Arc<Mesh>>,
    meshes: Meshes,
}

impl<'a> FloraLoader<'a> {
    pub fn new(store: &'a Store<'a>, folder: &'a Path, inputs: &'a mut Inputs) -> Self {
        Self { store, folder, inputs, builtins: BTreeMap::new(), meshes: Meshes::new() }
    }

    pub fn load(mut self, keys: &TopKeys) -> Result<(Flora, Meshes)> {
        let mut flora = Flora::new(keys.seed);
        for keys in &keys.grass {
            let mut grass = keys.grass.clone();
            grass.varieties = self.varieties(&keys.varieties)?;
            flora.grass.push(grass);
        }
        flora.foliage = self.varieties(&keys.foliage_varieties)?;
        Ok((flora, self.meshes))
    }

    fn varieties(&mut self, all: &[VarietyKeys]) -> Result<Vec<Variety>> {
        let variety = |keys: &VarietyKeys| {
            let meshes = self.levels_of_detail(keys)?;
            let bounds = keys.bounds.unwrap_or_else(|| Mesh::bounds_around(&meshes));
            self.meshes.insert(keys.variety.name.clone(), meshes);
            Ok(keys.variety.clone().with_bounds(bounds))
        };
        all.iter().map(variety).collect()
    }

    fn levels_of_detail(&mut self, keys: &VarietyKeys) -> Result<Vec<Arc<Mesh>>> {
        let mut meshes = Vec::new();
        for (level, name) in keys.meshes.iter().enumerate() {
            meshes.push(match name {
                MeshName::Builtin(builtin) => self.builtin(*builtin, level),
                MeshName::File(name) => self.file(name)?,
            });
        }
        // A built-in plant brings its own coarser meshes.
        if let MeshName::Builtin(builtin) = keys.meshes.last().unwrap_or(&MeshName::Builtin(Builtin::Tuft)) {
            let levels = (keys.variety.lod.len() + 1).min(Builtin::LODS);
            meshes.extend((meshes.len()..levels).map(|level| self.builtin(*builtin, level)));
        }
        Ok(meshes)
    }

    fn builtin(&mut self, builtin: Builtin, level: usize) -> Arc<Mesh> {
        self.builtins.entry((builtin.name(), level)).or_insert_with(|| Arc::new(builtin.mesh(level))).clone()
    }

    fn file(&mut self, name: &Located) -> Result<Arc<Mesh>> {
        let path = self.store.resolve(self.folder, &name.text);
        if let Some((mesh, _)) = self.inputs.mesh_files.iter().find(|(_, own)| *own == path) {
            return Ok(mesh.clone());
        }
        let say = |what: &str| format!("mesh {}: {what}", path.display());
        let read = mesh_files::read(self.store, &path).map_err(|cause| {
            let stem = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let help = match Builtin::from_name(&stem) {
                Some(_) => format!("; the built-in plant is \"builtin:{stem}\""),
                None => self.store.suggestion(&path),
            };
            Fault::new(name.at, say(&(cause + &help)))
        })?;
        self.inputs.notes.extend(read.notes.iter().map(|note| say(note)));
        read.files.into_iter().for_each(|file| self.inputs.add_file(file));
        let mesh = Arc::new(read.mesh);
        self.inputs.mesh_files.push((mesh.clone(), path));
        Ok(mesh)
    }
}

/// Fails if an exclusion names a variety that the flora lacks.
pub fn check_excluded_names(excludes: &[Exclude], flora: &Flora) -> Result<()> {
    let known: Vec<&str> = flora.varieties().map(|variety| variety.name.as_str()).collect();
    let mut names = excludes.iter().flat_map(|exclude| &exclude.varieties);
    let Some(unknown) = names.find(|name| !known.contains(&name.text.as_str())) else { return Ok(()) };
    let help = nearest(&unknown.text, known).map(|near| format!("; the nearest is {near:?}"));
    Err(Fault::new(
        unknown.at,
        format_args!("unknown variety {:?}{}", unknown.text, help.unwrap_or_default()),
    ))
}

/// Finds the line that the runtime's complaint is about.
pub fn locate<'a>(top: Node<'a>, error: FloraError) -> Fault {
    let member =
        |table: Node<'a>, key: &str, index: Option<usize>| table.get(key)?.list().get(index?).copied();
    let grass = member(top, "grass", error.grass_type());
    let variety = match grass {
        Some(grass) => member(grass, "variety", error.variety()),
        None => member(top, "foliage_variety", error.variety()),
    };
    Fault::new(variety.or(grass).unwrap_or(top).place_of(error.field()), error)
}
