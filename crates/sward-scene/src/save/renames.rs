//! Gives the tables of renamed parts their new names, so that they keep their comments.

use std::collections::{BTreeMap, BTreeSet};

use sward_runtime::Flora;
use toml_edit::Table;

use super::{Before, Result};
use crate::ScenePart;
use crate::document::edit;
use crate::editor::{Edits, move_key};

pub fn describe(top: &mut Table, before: &mut Before, flora: &Flora, edits: &Edits) -> Result<()> {
    let [old, new] = [&before.flora, flora].map(named_parts);
    let gone: BTreeMap<ScenePart, &ScenePart> =
        old.difference(&new).map(|part| (edits.saved_first_names.of(part), part)).collect();
    for part in new.difference(&old) {
        if let Some(old) = gone.get(&edits.first_names.of(part)) {
            rename(top, before, old, part.name().unwrap_or_default())?;
        }
    }
    Ok(())
}

fn named_parts(flora: &Flora) -> BTreeSet<ScenePart> {
    let paths = flora.paths.keys().cloned().map(ScenePart::Path);
    let masks = flora.masks.keys().cloned().map(ScenePart::Mask);
    let grass = flora.grass.iter().map(|grass| ScenePart::Grass(grass.name.clone()));
    let varieties = flora.varieties().map(|variety| ScenePart::Variety(variety.name.clone()));
    paths.chain(masks).chain(grass).chain(varieties).collect()
}

/// Renames it both in the document and in what that is known to describe.
fn rename(
    top: &mut Table,
    Before { flora, meshes, .. }: &mut Before,
    part: &ScenePart,
    new: &str,
) -> Result<()> {
    match part {
        ScenePart::Path(old) => {
            edit::rename(edit::child(top, "paths")?, old, new);
            move_key(&mut flora.paths, old, new);
        }
        ScenePart::Mask(old) => {
            edit::rename(edit::child(top, "masks")?, old, new);
            move_key(&mut flora.masks, old, new);
        }
        ScenePart::Grass(old) => {
            rename_in(top, "grass", old, new)?;
            flora.grass.iter_mut().filter(|own| own.name == *old).for_each(|own| own.name = new.into());
        }
        ScenePart::Variety(old) => {
            let owner = flora.grass.iter().find(|grass| grass.varieties.iter().any(|own| own.name == *old));
            match owner {
                None => rename_in(top, "foliage_variety", old, new)?,
                Some(owner) => {
                    let mut tables = edit::list(top, "grass")?.iter_mut();
                    if let Some(table) = tables.find(|table| edit::name_of(table) == Some(&owner.name)) {
                        rename_in(table, "variety", old, new)?;
                    }
                }
            }
            flora.variety_mut(old).into_iter().for_each(|own| own.name = new.into());
            move_key(meshes, old, new);
        }
        _ => {}
    }
    Ok(())
}

fn rename_in(parent: &mut Table, list: &str, old: &str, new: &str) -> Result<()> {
    let mut tables = edit::list(parent, list)?.iter_mut();
    let table = tables.find(|table| edit::name_of(table) == Some(old));
    table.into_iter().for_each(|table| edit::set(table, "name", Some(new.into())));
    Ok(())
}
