//! Saves grass types and varieties into the tables that hold them.

mod mesh_names;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use sward_mesh::Mesh;
use sward_runtime::{GrassType, Sampler, Variety, World};
use toml_edit::Table;

use super::{Before, NewFiles, Result};
use crate::document::edit;
use crate::keys::{GRASS, GrassKeys, MeshName, VARIETY, VarietyKeys, default_jitter};
use crate::table::forms::Located;
use crate::{Inputs, Meshes, mesh_files};
pub use mesh_names::MeshNames;

struct Writer<'a> {
    old_meshes: &'a Meshes,
    meshes: &'a Meshes,
    names: MeshNames,
    inputs: &'a mut Inputs,
    files: &'a mut NewFiles,
}

pub fn describe(
    top: &mut Table,
    before: &Before,
    world: &World,
    meshes: &Meshes,
    inputs: &mut Inputs,
    files: &mut NewFiles,
) -> Result<()> {
    let Before { flora: old, meshes: old_meshes, .. } = before;
    let new = world.flora();
    let mut writer = Writer { old_meshes, meshes, names: MeshNames::new(&inputs.mesh_files), inputs, files };

    let same =
        |old: &GrassType, new: &GrassType| old == new && same_meshes(&new.varieties, old_meshes, meshes);
    let update = |table: &mut Table, old: Option<&GrassType>, new: &GrassType| {
        GRASS.update(table, old.map(grass_keys).as_ref(), &grass_keys(new))?;
        writer.varieties(table, "variety", old.map_or(&[], |old| &old.varieties), &new.varieties)
    };
    each_changed(top, "grass", &old.grass, &new.grass, |grass| &grass.name, same, update)?;
    writer.varieties(top, "foliage_variety", &old.foliage, &new.foliage)
}

/// Its varieties are saved apart, table by table.
fn grass_keys(grass: &GrassType) -> GrassKeys {
    GrassKeys { grass: grass.clone(), varieties: Vec::new() }
}

/// Its meshes are named only when they change, since that can write files.
pub fn variety_keys(variety: &Variety, meshes: &Meshes) -> VarietyKeys {
    let around_meshes = Mesh::bounds_around(meshes_of(meshes, variety));
    let bounds = (variety.bounds != around_meshes).then_some(variety.bounds);
    let mut variety = variety.clone();
    if variety.placement.sampler == Sampler::Path {
        // A path has no use for the second, and a scene no room.
        variety.placement.spacing[1] = variety.placement.spacing[0];
    }
    VarietyKeys { variety, bounds, ..VarietyKeys::default() }
}

/// Arranges the list of tables at `key` as `new` is, and calls `update` for each member that is not the same.
fn each_changed<T>(
    parent: &mut Table,
    key: &str,
    old: &[T],
    new: &[T],
    name: fn(&T) -> &str,
    same: impl Fn(&T, &T) -> bool,
    mut update: impl FnMut(&mut Table, Option<&T>, &T) -> Result<()>,
) -> Result<()> {
    if old.len() == new.len() && old.iter().zip(new).all(|(old, new)| same(old, new)) {
        return Ok(());
    }
    let list = edit::list(parent, key)?;
    // A table that has gone from the file in the meantime is written whole.
    let present: HashSet<&str> = list.iter().filter_map(edit::name_of).collect();
    let old: Vec<&T> = old.iter().filter(|old| present.contains(name(old))).collect();
    let old_names: Vec<&str> = old.iter().map(|old| name(old)).collect();
    edit::arrange(list, &old_names, &new.iter().map(name).collect::<Vec<_>>());

    let old: HashMap<&str, &T> = old_names.into_iter().zip(old).collect();
    let mut new: HashMap<&str, &T> = new.iter().map(|new| (name(new), new)).collect();
    for table in list.iter_mut() {
        let Some(new) = edit::name_of(table).and_then(|name| new.remove(name)) else { continue };
        let old = old.get(name(new)).copied();
        if !old.is_some_and(|old| same(old, new)) {
            update(table, old, new)?;
        }
    }
    Ok(())
}

/// The meshes that a variety has levels for.
pub fn meshes_of<'a>(meshes: &'a Meshes, variety: &Variety) -> &'a [Arc<Mesh>] {
    let all = meshes.get(&variety.name).map_or(&[][..], Vec::as_slice);
    &all[..all.len().min(variety.lod.len() + 1)]
}

fn same_meshes(varieties: &[Variety], old: &Meshes, new: &Meshes) -> bool {
    varieties.iter().all(|variety| are_equal(meshes_of(old, variety), meshes_of(new, variety)))
}

/// Looks inside only those meshes that were replaced.
fn are_equal(old: &[Arc<Mesh>], new: &[Arc<Mesh>]) -> bool {
    old.len() == new.len() && old.iter().zip(new).all(|(old, new)| Arc::ptr_eq(old, new) || old == new)
}

impl Writer<'_> {
    fn varieties(&mut self, parent: &mut Table, key: &str, old: &[Variety], new: &[Variety]) -> Result<()> {
        let Self { old_meshes, meshes, .. } = *self;
        let same = |old: &Variety, new: &Variety| {
            old == new && are_equal(meshes_of(old_meshes, old), meshes_of(meshes, new))
        };
        let update = |table: &mut Table, old: Option<&Variety>, new: &Variety| {
            self.variety(table, old, new).map_err(|cause| format!("variety {:?}: {cause}", new.name))
        };
        each_changed(parent, key, old, new, |variety| &variety.name, same, update)
    }

    fn variety(&mut self, table: &mut Table, old: Option<&Variety>, new: &Variety) -> Result<()> {
        let meshes = meshes_of(self.meshes, new);
        if old.is_none_or(|old| !are_equal(meshes_of(self.old_meshes, old), meshes)) {
            let vertex_colors = !self.names.lost_vertex_colors(meshes);
            let mut keys = VarietyKeys { vertex_colors, ..VarietyKeys::default() };
            for mesh in meshes {
                keys.meshes.push(self.mesh_name(&new.name, mesh, &keys)?);
            }
            VARIETY.overwrite(table, "mesh", &keys)?;
            if !vertex_colors || table.contains_key("vertex_colors") {
                VARIETY.overwrite(table, "vertex_colors", &keys)?;
            }
        }
        let old = old.map(|old| variety_keys(old, self.old_meshes));
        let keys = variety_keys(new, self.meshes);
        VARIETY.update(table, old.as_ref(), &keys)?;
        // The default differs between the samplers, so a new sampler may need the same jitter stated.
        if !table.contains_key("jitter") && new.placement.jitter != default_jitter(new.placement.sampler) {
            VARIETY.overwrite(table, "jitter", &keys)?;
        }
        Ok(())
    }

    /// The name that gives `mesh` as the next of `keys.meshes`. One that is neither built in nor from a file is
    /// written to a new file.
    fn mesh_name(&mut self, variety: &str, mesh: &Arc<Mesh>, keys: &VarietyKeys) -> Result<MeshName> {
        if let Some(name) = self.names.find(mesh, keys, self.files.folder()) {
            return Ok(name);
        }
        let name = self.files.write(variety, "glb", |out| mesh_files::write(variety, mesh, out))?;
        let path = self.files.folder().join(&name);
        self.names.add(mesh, &path);
        self.inputs.mesh_files.push((mesh.clone(), path));
        Ok(MeshName::File(Located::new(name)))
    }
}
