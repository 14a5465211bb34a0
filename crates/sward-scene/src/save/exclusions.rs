//! Saves exclusions. They have no names, so a table belongs to the exclusion that reads the same, or else to the one
//! with the id that it had.

use std::collections::{HashMap, HashSet};

use sward_runtime::{ExclusionId, World};
use toml_edit::Table;

use super::Result;
use crate::document::edit;
use crate::keys::{EXCLUDE, ExcludeKeys};
use crate::table::forms::Located;

pub fn describe(top: &mut Table, old: &[(Option<ExclusionId>, ExcludeKeys)], world: &World) -> Result<()> {
    let new = keys_of(world);
    let old_texts: Vec<String> =
        old.iter().map(|(_, keys)| Ok(table_of(keys)?.to_string())).collect::<Result<_>>()?;
    let new_tables: Vec<Table> = new.iter().map(|(_, keys)| table_of(keys)).collect::<Result<_>>()?;
    let new_texts: Vec<String> = new_tables.iter().map(Table::to_string).collect();
    if old_texts == new_texts {
        return Ok(());
    }
    let list = edit::list(top, "exclude")?;
    if list.len() != old.len() {
        return Err(
            "its [[exclude]] tables were changed both here and in the file; save it under a new name".into(),
        );
    }

    // Where each text stands among the old tables, with the first place last.
    let mut by_text: HashMap<&str, Vec<usize>> = HashMap::new();
    for (place, text) in old_texts.iter().enumerate().rev() {
        by_text.entry(text).or_default().push(place);
    }
    let mut places: Vec<Option<usize>> =
        new_texts.iter().map(|text| by_text.get_mut(text.as_str())?.pop()).collect();
    let by_id: HashMap<ExclusionId, usize> =
        by_text.into_values().flatten().filter_map(|place| Some((old[place].0?, place))).collect();
    for (place, (id, _)) in places.iter_mut().zip(&new) {
        *place = place.or_else(|| by_id.get(id).copied());
    }

    let mut held: Vec<Table> = std::mem::take(list).into_iter().collect();
    for ((place, (_, keys)), fresh) in places.iter().zip(&new).zip(new_tables) {
        let Some(place) = *place else {
            list.push(fresh);
            continue;
        };
        EXCLUDE.update(&mut held[place], Some(&old[place].1), keys)?;
        list.push(std::mem::take(&mut held[place]));
    }
    if !places.iter().flatten().is_sorted() {
        list.iter_mut().for_each(edit::forget_position);
    }
    Ok(())
}

/// Those that a scene can hold.
pub fn keys_of(world: &World) -> Vec<(ExclusionId, ExcludeKeys)> {
    let known: HashSet<&str> = world.flora().varieties().map(|variety| variety.name.as_str()).collect();
    let mut all = Vec::new();
    for (id, exclusion, mut varieties) in world.exclusions() {
        // An exclusion can outlive the varieties that it names, which a scene does not allow.
        let for_all = varieties.is_empty();
        varieties.retain(|name| known.contains(&name[..]));
        if for_all || !varieties.is_empty() {
            all.push((id, ExcludeKeys::new(exclusion, varieties.into_iter().map(Located::new).collect())));
        }
    }
    all
}

fn table_of(keys: &ExcludeKeys) -> Result<Table> {
    Ok(EXCLUDE.given(keys).map_err(|cause| format!("an exclusion: {cause}"))?.into_iter().collect())
}
