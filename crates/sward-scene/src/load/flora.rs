//! Builds a flora from a scene's keys. Each mesh is made once, however many varieties name it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use sward_mesh::{Builtin, Mesh};
use sward_runtime::{Flora, Variety};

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
    reader: mesh_files::Reader,
    /// Each file's levels of detail.
    files: HashMap<PathBuf, Vec<Arc<Mesh>>>,
    /// By the address of a mesh in `builtins` or `files`, its copy without vertex colours.
    colorless: HashMap<*const Mesh, Arc<Mesh>>,
    /// By the same address, whether a mesh is cut by its vertex colours.
    is_cut: HashMap<*const Mesh, bool>,
    meshes: Meshes,
}

impl<'a> FloraLoader<'a> {
    pub fn new(store: &'a Store<'a>, folder: &'a Path, inputs: &'a mut Inputs) -> Self {
        Self {
            store,
            folder,
            inputs,
            builtins: BTreeMap::new(),
            reader: Default::default(),
            files: HashMap::new(),
            colorless: HashMap::new(),
            is_cut: HashMap::new(),
            meshes: Meshes::new(),
        }
    }

    pub fn load(mut self, keys: &TopKeys) -> Result<(Flora, Meshes)> {
        let mut flora = Flora::new(keys.seed);
        flora.paths.extend(keys.paths.iter().cloned());
        flora.masks.extend(keys.masks.iter().cloned());
        for keys in &keys.grass {
            let mut grass = keys.grass.clone();
            grass.varieties = self.varieties(&keys.varieties)?;
            flora.grass.push(grass);
        }
        flora.foliage = self.varieties(&keys.foliage_varieties)?;
        if let Err(error) = sward_mesh::check_textures(self.meshes.values().flatten().map(|mesh| &**mesh)) {
            self.inputs.notes.push(format!("the meshes cannot be drawn, since {error}"));
        }
        Ok((flora, self.meshes))
    }

    fn varieties(&mut self, all: &[VarietyKeys]) -> Result<Vec<Variety>> {
        let variety = |keys: &VarietyKeys| {
            let mut meshes = self.levels_of_detail(keys)?;
            if !keys.vertex_colors {
                meshes = meshes.iter().map(|mesh| self.without_vertex_colors(mesh)).collect();
            } else if self.is_cut_by_vertex_colors(&meshes[0]) {
                self.inputs.notes.push(format!(
                    "variety {:?} is partly cut away by its mesh's vertex colours; \
                     if they hold wind weights, give it `vertex_colors = false`",
                    keys.variety.name
                ));
            }
            let bounds = keys.bounds.unwrap_or_else(|| Mesh::bounds_around(&meshes));
            self.meshes.insert(keys.variety.name.clone(), meshes);
            Ok(keys.variety.clone().with_bounds(bounds))
        };
        all.iter().map(variety).collect()
    }

    fn levels_of_detail(&mut self, keys: &VarietyKeys) -> Result<Vec<Arc<Mesh>>> {
        let wanted = keys.variety.lod.len() + 1;
        let mut meshes = Vec::new();
        // Each further mention of a file takes its next level.
        let mut mentions: BTreeMap<PathBuf, usize> = BTreeMap::new();
        let mut last_file = None;
        for (level, name) in keys.meshes.iter().enumerate() {
            last_file = None;
            meshes.push(match name {
                MeshName::Builtin(builtin) => self.builtin(*builtin, level),
                MeshName::File(name) => {
                    let path = self.file(name)?;
                    let levels = &self.files[&path];
                    let used = mentions.entry(last_file.insert(path).clone()).or_default();
                    *used += 1;
                    levels[levels.len().min(*used) - 1].clone()
                }
            });
        }
        // The last file or built-in plant brings its own coarser meshes.
        if let Some(path) = last_file {
            let coarser = self.files[&path].iter().skip(mentions[&path]);
            let coarser = coarser.take(wanted.saturating_sub(meshes.len()));
            *mentions.entry(path).or_default() += coarser.len();
            meshes.extend(coarser.cloned());
        } else if let MeshName::Builtin(builtin) =
            keys.meshes.last().unwrap_or(&MeshName::Builtin(Builtin::Tuft))
        {
            meshes
                .extend((meshes.len()..wanted.min(Builtin::LODS)).map(|level| self.builtin(*builtin, level)));
        }
        for (path, used) in mentions {
            let levels = self.files[&path].len();
            if used < levels {
                let first = if used == 1 { "the first".into() } else { format!("the first {used}") };
                self.inputs.notes.push(format!(
                    "mesh {}: it has {levels} levels of detail, of which variety {:?} draws only {first}; \
                     give `lod` a distance for each switch",
                    path.display(),
                    keys.variety.name
                ));
            }
        }
        Ok(meshes)
    }

    fn without_vertex_colors(&mut self, mesh: &Arc<Mesh>) -> Arc<Mesh> {
        self.colorless
            .entry(Arc::as_ptr(mesh))
            .or_insert_with(|| Arc::new(mesh.without_vertex_colors()))
            .clone()
    }

    fn is_cut_by_vertex_colors(&mut self, mesh: &Arc<Mesh>) -> bool {
        *self.is_cut.entry(Arc::as_ptr(mesh)).or_insert_with(|| mesh_files::is_cut_by_vertex_colors(mesh))
    }

    fn builtin(&mut self, builtin: Builtin, level: usize) -> Arc<Mesh> {
        self.builtins.entry((builtin.name(), level)).or_insert_with(|| Arc::new(builtin.mesh(level))).clone()
    }

    /// Reads a file unless it has been read, and gives its key in `files`.
    fn file(&mut self, name: &Located) -> Result<PathBuf> {
        let path = self.store.resolve(self.folder, &name.text);
        if self.files.contains_key(&path) {
            return Ok(path);
        }
        let say = |what: &str| format!("mesh {}: {what}", path.display());
        let read = self.reader.read(self.store, &path).map_err(|cause| {
            let stem = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
            let help = match Builtin::from_name(&stem) {
                Some(_) => format!("; the built-in plant is \"builtin:{stem}\""),
                None => self.store.suggestion(&path),
            };
            Fault::new(name.at, say(&(cause + &help)))
        })?;
        self.inputs.notes.extend(read.notes.iter().map(|note| say(note)));
        read.files.into_iter().for_each(|file| self.inputs.add_file(file));
        let levels: Vec<_> = read.levels.into_iter().map(Arc::new).collect();
        self.inputs.mesh_files.extend(levels.iter().map(|mesh| (mesh.clone(), path.clone())));
        self.files.insert(path.clone(), levels);
        Ok(path)
    }
}

/// Fails if an exclusion names a variety that the flora lacks.
pub fn check_excluded_names(excludes: &[Exclude], flora: &Flora) -> Result<()> {
    let varieties = || flora.varieties().map(|variety| variety.name.as_str());
    let known: HashSet<&str> = varieties().collect();
    let mut names = excludes.iter().flat_map(|exclude| &exclude.varieties);
    let Some(unknown) = names.find(|name| !known.contains(name.text.as_str())) else { return Ok(()) };
    let help = nearest(&unknown.text, varieties()).map(|near| format!("; the nearest is {near:?}"));
    Err(Fault::new(
        unknown.at,
        format_args!("unknown variety {:?}{}", unknown.text, help.unwrap_or_default()),
    ))
}
