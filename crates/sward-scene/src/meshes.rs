//! The `mesh` key: built-in plants and glTF files, each made once however many varieties name it.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use sward_mesh::{Builtin, Mesh};
use sward_runtime::Variety;

use super::error::{Fault, Result};
use super::node::Node;
use super::{Inputs, Meshes, mesh_files, paths};

pub(crate) struct MeshLoader<'a> {
    folder: &'a Path,
    inputs: &'a mut Inputs,
    builtins: BTreeMap<(&'static str, usize), Arc<Mesh>>,
    pub meshes: Meshes,
}

impl<'a> MeshLoader<'a> {
    pub fn new(folder: &'a Path, inputs: &'a mut Inputs) -> Self {
        Self { folder, inputs, builtins: BTreeMap::new(), meshes: Meshes::new() }
    }

    /// Loads a variety's meshes and gives the box around them.
    pub fn load(&mut self, variety: &Variety, node: Option<Node<'_>>) -> Result<[[f32; 3]; 2]> {
        let levels = variety.lod.len() + 1;
        let names = node.map(Node::list).unwrap_or_default();
        match node {
            Some(node) if names.is_empty() => return Err(node.fault("is an empty list")),
            Some(node) if names.len() > levels => {
                return Err(node.fault(format_args!(
                    "lists {} meshes, but `lod` makes only {levels} of them show; give it a distance for each switch",
                    names.len()
                )));
            }
            _ => {}
        }
        let mut meshes = Vec::new();
        let mut last_builtin = names.is_empty().then_some(Builtin::Tuft);
        for (level, &name) in names.iter().enumerate() {
            last_builtin = builtin_named(name)?;
            meshes.push(match last_builtin {
                Some(builtin) => self.builtin(builtin, level),
                None => self.file(name)?,
            });
        }
        // A built-in plant brings its own coarser meshes.
        if let Some(builtin) = last_builtin {
            meshes
                .extend((meshes.len()..levels.min(Builtin::LODS)).map(|level| self.builtin(builtin, level)));
        }
        let bounds = Mesh::bounds_around(&meshes);
        self.meshes.insert(variety.name.clone(), meshes);
        Ok(bounds)
    }

    fn builtin(&mut self, builtin: Builtin, level: usize) -> Arc<Mesh> {
        self.builtins.entry((builtin.name(), level)).or_insert_with(|| Arc::new(builtin.mesh(level))).clone()
    }

    fn file(&mut self, node: Node<'_>) -> Result<Arc<Mesh>> {
        let path = paths::resolve(self.folder, &node.string()?);
        if let Some((mesh, _)) = self.inputs.mesh_files.iter().find(|(_, own)| *own == path) {
            return Ok(mesh.clone());
        }
        let say = |what: &str| format!("mesh {}: {what}", path.display());
        let read = mesh_files::read(&path).map_err(|cause| {
            let stem = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let help = match Builtin::from_name(&stem) {
                Some(_) => format!("; the built-in plant is \"builtin:{stem}\""),
                None => paths::suggestion(&path),
            };
            Fault::new(node.at, say(&(cause + &help)))
        })?;
        self.inputs.notes.extend(read.notes.iter().map(|note| say(note)));
        read.files.into_iter().for_each(|file| self.inputs.add_file(file));
        let mesh = Arc::new(read.mesh);
        self.inputs.mesh_files.push((mesh.clone(), path));
        Ok(mesh)
    }
}

fn builtin_named(node: Node<'_>) -> Result<Option<Builtin>> {
    let written = node.string()?.to_lowercase();
    let Some(name) = written.strip_prefix("builtin:").or(written.strip_prefix(':')) else { return Ok(None) };
    Builtin::from_name(name.trim()).map(Some).ok_or_else(|| {
        let known: Vec<String> =
            Builtin::ALL.iter().map(|plant| format!("\"builtin:{}\"", plant.name())).collect();
        node.expected(format_args!("a glTF file or one of {}", known.join(", ")))
    })
}
