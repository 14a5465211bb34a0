//! Saves grass types and varieties into the tables that hold them.

use std::sync::Arc;

use sward_mesh::{Builtin, Mesh};
use sward_runtime::{Flora, GrassType, Variety, World};
use toml_edit::Table;

use super::{NewFiles, Result};
use crate::document::edit;
use crate::keys::{GRASS, GrassKeys, MeshName, VARIETY, VarietyKeys};
use crate::scene::Saved;
use crate::table::forms::Located;
use crate::{Inputs, Meshes, mesh_files, paths};

struct Writer<'a> {
    old_meshes: &'a Meshes,
    meshes: &'a Meshes,
    inputs: &'a mut Inputs,
    files: &'a mut NewFiles,
}

pub fn describe(
    top: &mut Table,
    saved: Option<&Saved>,
    world: &World,
    meshes: &Meshes,
    inputs: &mut Inputs,
    files: &mut NewFiles,
) -> Result<()> {
    let no_flora = Flora::default();
    let no_meshes = Meshes::new();
    let old = saved.map_or(&no_flora, |saved| saved.world.flora());
    let old_meshes = saved.map_or(&no_meshes, |saved| &saved.meshes);
    let new = world.flora();
    let mut writer = Writer { old_meshes, meshes, inputs, files };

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
fn variety_keys(variety: &Variety, meshes: &Meshes) -> VarietyKeys {
    let around_meshes = Mesh::bounds_around(meshes_of(meshes, variety));
    let bounds = (variety.bounds != around_meshes).then_some(variety.bounds);
    VarietyKeys { variety: variety.clone(), bounds, ..VarietyKeys::default() }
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
    let old: Vec<&T> =
        old.iter().filter(|old| list.iter().any(|table| edit::is_named(table, name(old)))).collect();
    let old_names: Vec<&str> = old.iter().map(|old| name(old)).collect();
    edit::arrange(list, &old_names, &new.iter().map(name).collect::<Vec<_>>());
    for new in new {
        let old = old.iter().copied().find(|old| name(old) == name(new));
        if let Some(table) = list.iter_mut().find(|table| edit::is_named(table, name(new)))
            && !old.is_some_and(|old| same(old, new))
        {
            update(table, old, new)?;
        }
    }
    Ok(())
}

/// The meshes that a variety has levels for.
fn meshes_of<'a>(meshes: &'a Meshes, variety: &Variety) -> &'a [Arc<Mesh>] {
    let all = meshes.get(&variety.name).map_or(&[][..], Vec::as_slice);
    &all[..all.len().min(variety.lod.len() + 1)]
}

fn same_meshes(varieties: &[Variety], old: &Meshes, new: &Meshes) -> bool {
    varieties.iter().all(|variety| meshes_of(old, variety) == meshes_of(new, variety))
}

impl Writer<'_> {
    fn varieties(&mut self, parent: &mut Table, key: &str, old: &[Variety], new: &[Variety]) -> Result<()> {
        let Self { old_meshes, meshes, .. } = *self;
        let same =
            |old: &Variety, new: &Variety| old == new && meshes_of(old_meshes, old) == meshes_of(meshes, new);
        let update = |table: &mut Table, old: Option<&Variety>, new: &Variety| {
            self.variety(table, old, new).map_err(|cause| format!("variety {:?}: {cause}", new.name))
        };
        each_changed(parent, key, old, new, |variety| &variety.name, same, update)
    }

    fn variety(&mut self, table: &mut Table, old: Option<&Variety>, new: &Variety) -> Result<()> {
        let meshes = meshes_of(self.meshes, new);
        if old.is_none_or(|old| meshes_of(self.old_meshes, old) != meshes) {
            let names = meshes.iter().enumerate().map(|(level, mesh)| self.mesh_name(&new.name, level, mesh));
            let keys = VarietyKeys { meshes: names.collect::<Result<_>>()?, ..VarietyKeys::default() };
            VARIETY.overwrite(table, "mesh", &keys)?;
        }
        let old = old.map(|old| variety_keys(old, self.old_meshes));
        VARIETY.update(table, old.as_ref(), &variety_keys(new, self.meshes))
    }

    /// Writes a mesh that is neither built in nor from a file to a new file.
    fn mesh_name(&mut self, variety: &str, level: usize, mesh: &Arc<Mesh>) -> Result<MeshName> {
        let file = self.inputs.mesh_files.iter().find(|(own, _)| Arc::ptr_eq(own, mesh));
        if let Some(name) = file.and_then(|(_, path)| paths::relative(self.files.folder(), path)) {
            return Ok(MeshName::File(Located::new(name)));
        }
        if let Some(&builtin) = Builtin::ALL.iter().find(|builtin| builtin.mesh(level) == **mesh) {
            return Ok(MeshName::Builtin(builtin));
        }
        let name = self.files.write(variety, "glb", |out| mesh_files::write(variety, mesh, out))?;
        self.inputs.mesh_files.push((mesh.clone(), self.files.folder().join(&name)));
        Ok(MeshName::File(Located::new(name)))
    }
}
