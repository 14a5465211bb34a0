//! Saves exclusions. They have no names, so a table that reads as one of the new exclusions is taken to be it.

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
    let mut added: Vec<(String, Table)> = new.into_iter().map(|table| (table.to_string(), table)).collect();
    let mut old = old.iter();
    list.retain(|_| {
        let kept = old.next().and_then(|old| added.iter().position(|(text, _)| text == old));
        kept.map(|index| added.remove(index)).is_some()
    });
    list.extend(added.into_iter().map(|(_, table)| table));
    Ok(())
}

fn tables_of(world: &World) -> Result<Vec<Table>> {
    let mut tables = Vec::new();
    for (_, exclusion, mut varieties) in world.exclusions() {
        // An exclusion can outlive the varieties that it names, which a scene does not allow.
        let for_all = varieties.is_empty();
        varieties.retain(|name| world.flora().varieties().any(|variety| variety.name == *name));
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
