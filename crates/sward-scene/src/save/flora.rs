//! Saves grass types, varieties and exclusions into the tables that hold them.

use std::sync::Arc;

use sward_mesh::{Builtin, Mesh};
use sward_runtime::{Flora, GrassType, Variety, World};
use toml_edit::{Table, Value};

use super::tables::{self, Keys};
use super::{NewFiles, Result, values};
use crate::scene::Saved;
use crate::{Inputs, Meshes, mesh_files, paths};

struct Writer<'a> {
    old_meshes: &'a Meshes,
    meshes: &'a Meshes,
    inputs: &'a mut Inputs,
    files: &'a mut NewFiles,
}

pub(crate) fn describe(
    top: &mut Table,
    saved: Option<&Saved>,
    world: &World,
    meshes: &Meshes,
    inputs: &mut Inputs,
    files: &mut NewFiles,
) -> Result<()> {
    let nothing = (Flora::default(), Meshes::new());
    let (old, old_meshes) =
        saved.map_or((&nothing.0, &nothing.1), |saved| (saved.world.flora(), &saved.meshes));
    let new = world.flora();
    let mut writer = Writer { old_meshes, meshes, inputs, files };

    let same =
        |old: &GrassType, new: &GrassType| old == new && same_meshes(&new.varieties, old_meshes, meshes);
    each_changed(
        top,
        "grass",
        &old.grass,
        &new.grass,
        |grass| &grass.name,
        same,
        |table, old, new| {
            let blank = GrassType::new("");
            let old = old.unwrap_or(&blank);
            tables::update(table, &values::mask(&old.mask), values::mask(&new.mask));
            writer.varieties(table, "variety", &old.varieties, &new.varieties)
        },
    )?;
    writer.varieties(top, "foliage_variety", &old.foliage, &new.foliage)?;
    exclusions(top, saved.map(|saved| &saved.world), world)
}

/// Arranges the list of tables at `key` as `new` is, and calls `edit` for each member that is not the same.
fn each_changed<T>(
    parent: &mut Table,
    key: &str,
    old: &[T],
    new: &[T],
    name: fn(&T) -> &str,
    same: impl Fn(&T, &T) -> bool,
    mut edit: impl FnMut(&mut Table, Option<&T>, &T) -> Result<()>,
) -> Result<()> {
    if old.len() == new.len() && old.iter().zip(new).all(|(old, new)| same(old, new)) {
        return Ok(());
    }
    let list = tables::list(parent, key)?;
    // A table that has gone from the file in the meantime is written whole.
    let old: Vec<&T> =
        old.iter().filter(|old| list.iter().any(|table| tables::is_named(table, name(old)))).collect();
    let old_names: Vec<&str> = old.iter().map(|old| name(old)).collect();
    tables::arrange(list, &old_names, &new.iter().map(name).collect::<Vec<_>>());
    for new in new {
        let old = old.iter().copied().find(|old| name(old) == name(new));
        if let Some(table) = list.iter_mut().find(|table| tables::is_named(table, name(new)))
            && !old.is_some_and(|old| same(old, new))
        {
            edit(table, old, new)?;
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
        let (old_meshes, meshes) = (self.old_meshes, self.meshes);
        let same =
            |old: &Variety, new: &Variety| old == new && meshes_of(old_meshes, old) == meshes_of(meshes, new);
        each_changed(
            parent,
            key,
            old,
            new,
            |variety| &variety.name,
            same,
            |table, old, new| {
                let own = meshes_of(meshes, new);
                if old.is_none_or(|old| meshes_of(old_meshes, old) != own) {
                    tables::set(table, "mesh", self.mesh_key(&new.name, own)?);
                }
                let keys = |variety, meshes| values::variety(variety, Mesh::bounds_around(meshes_of(meshes, variety)));
                let earlier = match old {
                    Some(old) => keys(old, old_meshes)?,
                    None => {
                        let blank = Variety::new("");
                        let mut defaults = values::variety(&blank, blank.bounds)?;
                        defaults
                            .iter_mut()
                            .filter(|(key, _)| *key == "density")
                            .for_each(|(_, value)| *value = None);
                        defaults
                    }
                };
                tables::update(table, &earlier, keys(new, meshes)?);
                Ok(())
            },
        )
    }

    fn mesh_key(&mut self, variety: &str, meshes: &[Arc<Mesh>]) -> Result<Option<Value>> {
        let mut names = Vec::new();
        for (level, mesh) in meshes.iter().enumerate() {
            names.push(self.mesh_name(variety, level, mesh)?);
        }
        if names.windows(2).all(|pair| pair[0] == pair[1]) {
            return Ok(names.pop().map(Value::from));
        }
        Ok(Some(values::list(names)))
    }

    fn mesh_name(&mut self, variety: &str, level: usize, mesh: &Arc<Mesh>) -> Result<String> {
        let file = self.inputs.mesh_files.iter().find(|(own, _)| Arc::ptr_eq(own, mesh));
        if let Some(name) = file.and_then(|(_, path)| paths::relative(self.files.folder(), path)) {
            return Ok(name);
        }
        if let Some(builtin) = Builtin::ALL.iter().find(|builtin| builtin.mesh(level) == **mesh) {
            return Ok(format!("builtin:{}", builtin.name()));
        }
        let name =
            self.files.write(variety, "glb", |out| mesh_files::write(variety, mesh, out))?;
        self.inputs.mesh_files.push((mesh.clone(), self.files.folder().join(&name)));
        Ok(name)
    }
}

/// Exclusions have no names, so a table that reads as one of the new exclusions is taken to be it.
fn exclusions(top: &mut Table, old: Option<&World>, new: &World) -> Result<()> {
    let keys = |world: &World| -> Result<Vec<Keys>> {
        let mut all = Vec::new();
        for (_, exclusion, mut varieties) in world.exclusions() {
            // An exclusion can outlive the varieties that it names, which a scene does not allow.
            let for_all = varieties.is_empty();
            varieties.retain(|name| world.flora().varieties().any(|variety| variety.name == *name));
            if for_all || !varieties.is_empty() {
                all.push(values::exclusion(exclusion, &varieties)?);
            }
        }
        Ok(all)
    };
    let spelled = |keys: &Keys| -> String {
        keys.iter().filter_map(|(key, value)| Some(format!("{key}={}", value.as_ref()?))).collect()
    };
    let old: Vec<String> = old.map_or(Ok(Vec::new()), keys)?.iter().map(spelled).collect();
    let new = keys(new)?;
    if old.iter().cloned().eq(new.iter().map(spelled)) {
        return Ok(());
    }
    let list = tables::list(top, "exclude")?;
    if list.len() != old.len() {
        return Err(
            "its [[exclude]] tables were changed both here and in the file; save it under a new name".into(),
        );
    }
    let mut added: Vec<(String, Keys)> = new.into_iter().map(|keys| (spelled(&keys), keys)).collect();
    let mut old = old.iter();
    list.retain(|_| {
        let kept = old.next().and_then(|old| added.iter().position(|(new, _)| new == old));
        kept.map(|index| added.remove(index)).is_some()
    });
    for (_, keys) in added {
        list.push(keys.into_iter().filter_map(|(key, value)| Some((key, value?))).collect());
    }
    Ok(())
}
