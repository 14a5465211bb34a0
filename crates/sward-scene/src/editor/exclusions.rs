//! The keys of an exclusion.

use serde_json::json;
use sward_runtime::{ExclusionId, Shape, World};

use super::values::{self, Values};
use super::{EditError, Result};
use crate::keys::{EXCLUDE, ExcludeKeys};
use crate::table::forms::Located;

pub fn values_of(world: &World, id: ExclusionId) -> Result<Values> {
    let (_, exclusion, names) =
        world.exclusions().find(|(own, ..)| *own == id).expect("the part is in the world");
    values::of(&EXCLUDE, &ExcludeKeys::new(exclusion, names.into_iter().map(Located::new).collect()))
}

pub fn replace(world: &mut World, id: ExclusionId, mut new: Values) -> Result<()> {
    let (_, old, _) = world.exclusions().find(|(own, ..)| *own == id).expect("the part is in the world");
    // One that stops following a path stays where the path runs.
    if let (Some(name), Shape::Path { .. }) = (old.path_name(), old.shape())
        && let Some(path) = new.get_mut("path").and_then(|path| path.as_object_mut())
        && !path.contains_key("along")
    {
        path.insert("points".into(), json!(world.flora().paths[name].points));
    }
    let read = values::read_one(world, "exclude", new)?.excludes.remove(0);
    let names: Vec<&str> = read.varieties.iter().map(|name| name.text.as_str()).collect();
    world.set_excluded_varieties(id, &names).map_err(EditError::new)?;
    world.set_exclusion(id, read.exclusion);
    Ok(())
}

/// Takes the varieties that are gone out of the exclusions. One that has no others goes too.
pub fn forget_varieties(world: &mut World) {
    let is_grown = |name: &&str| {
        world.flora().grass.iter().flat_map(|grass| &grass.varieties).any(|own| own.name == *name)
    };
    let stale = world.exclusions().filter(|(.., names)| !names.iter().all(is_grown));
    let left: Vec<(ExclusionId, Vec<String>)> = stale
        .map(|(id, _, names)| (id, names.into_iter().filter(is_grown).map(String::from).collect()))
        .collect();
    for (id, names) in left {
        if names.is_empty() {
            world.remove_exclusion(id);
        } else {
            let names: Vec<&str> = names.iter().map(String::as_str).collect();
            world.set_excluded_varieties(id, &names).expect("they are grown varieties");
        }
    }
}
