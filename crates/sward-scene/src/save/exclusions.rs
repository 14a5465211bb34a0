//! Saves exclusions. They have no names, so a table that reads as one of the new exclusions is taken to be it.

use std::collections::{HashMap, HashSet};

use sward_runtime::World;
use toml_edit::Table;

use super::Result;
use crate::document::edit;
use crate::keys::{EXCLUDE, ExcludeKeys};
use crate::table::forms::Located;

pub fn describe(top: &mut Table, old: Option<&World>, new: &World) -> Result<()> {
    let old: Vec<String> = old.map_or(Ok(Vec::new()), tables_of)?.iter().map(Table::to_string).collect();
    let new = tables_of(new)?;
    if old.iter().cloned().eq(new.iter().map(Table::to_string)) {
        return Ok(());
    }
    let list = edit::list(top, "exclude")?;
    if list.len() != old.len() {
        return Err(
            "its [[exclude]] tables were changed both here and in the file; save it under a new name".into(),
        );
    }
    let texts: Vec<String> = new.iter().map(Table::to_string).collect();
    // Where each text stands among the new tables, with the first place last.
    let mut places: HashMap<&str, Vec<usize>> = HashMap::new();
    for (index, text) in texts.iter().enumerate().rev() {
        places.entry(text).or_default().push(index);
    }
    let mut added: Vec<Option<Table>> = new.into_iter().map(Some).collect();
    let mut old = old.iter();
    list.retain(|_| {
        let kept = old.next().and_then(|old| places.get_mut(old.as_str())?.pop());
        kept.and_then(|index| added[index].take()).is_some()
    });
    list.extend(added.into_iter().flatten());
    Ok(())
}

fn tables_of(world: &World) -> Result<Vec<Table>> {
    let known: HashSet<&str> = world.flora().varieties().map(|variety| variety.name.as_str()).collect();
    let mut tables = Vec::new();
    for (_, exclusion, mut varieties) in world.exclusions() {
        // An exclusion can outlive the varieties that it names, which a scene does not allow.
        let for_all = varieties.is_empty();
        varieties.retain(|name| known.contains(&name[..]));
        if for_all || !varieties.is_empty() {
            let keys = ExcludeKeys::new(exclusion, varieties.into_iter().map(Located::new).collect());
            let given = EXCLUDE
                .given(&keys)
                .map_err(|cause| format!("the shape {:?}: {cause}", exclusion.shape()))?;
            tables.push(given.into_iter().collect());
        }
    }
    Ok(tables)
}
