//! Edits to a TOML document that leave its comments and order alone.

use toml_edit::{ArrayOfTables, Item, Table, TableLike, Value};

use super::Result;

/// A table's keys, each with its value or with none if it does not apply.
pub(super) type Keys = Vec<(&'static str, Option<Value>)>;

pub(super) fn set(table: &mut dyn TableLike, key: &str, value: Option<Value>) {
    match (table.get_mut(key), value) {
        (Some(Item::Value(old)), Some(mut new)) => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
        (_, Some(new)) => {
            table.remove(key);
            table.insert(key, Item::Value(new));
        }
        (_, None) => drop(table.remove(key)),
    }
}

/// Sets the keys whose values differ between two lists of the same keys.
pub(super) fn update(table: &mut dyn TableLike, old: &Keys, new: Keys) {
    for ((_, old), (key, new)) in old.iter().zip(new) {
        if !same(old, &new) {
            set(table, key, new);
        }
    }
}

pub(super) fn same(a: &Option<Value>, b: &Option<Value>) -> bool {
    a.as_ref().map(Value::to_string) == b.as_ref().map(Value::to_string)
}

/// The table at `key`, made if it is not there.
pub(super) fn child<'a>(parent: &'a mut Table, key: &str) -> Result<&'a mut dyn TableLike> {
    let item = parent.entry(key).or_insert_with(toml_edit::table);
    item.as_table_like_mut().ok_or_else(|| format!("`{key}` is no longer a table in the file"))
}

/// The tables at `key` as a `[[key]]` list, however they were written.
pub(super) fn list<'a>(parent: &'a mut Table, key: &str) -> Result<&'a mut ArrayOfTables> {
    if !parent.get(key).is_some_and(Item::is_array_of_tables) {
        let tables = match parent.remove(key).unwrap_or_default().into_array_of_tables() {
            Ok(tables) => tables,
            Err(item) => item.into_table().into_iter().collect(),
        };
        parent.insert(key, Item::ArrayOfTables(tables));
    }
    parent[key].as_array_of_tables_mut().ok_or_else(|| format!("`{key}` is no longer a list in the file"))
}

pub(super) fn is_named(table: &Table, name: &str) -> bool {
    table.get("name").and_then(Item::as_str) == Some(name)
}

/// Turns a list of the tables `old` into one of the tables `new`, by name. Tables that someone else has added
/// to the file stay, and new ones are empty but for their names.
pub(super) fn arrange(list: &mut ArrayOfTables, old: &[&str], new: &[&str]) {
    if old == new {
        return;
    }
    let mut earlier: Vec<Table> = std::mem::take(list).into_iter().collect();
    for name in new {
        let found = earlier.iter().position(|table| is_named(table, name));
        list.push(found.map_or_else(|| Table::from_iter([("name", *name)]), |index| earlier.remove(index)));
    }
    list.extend(earlier.into_iter().filter(|table| !old.iter().any(|name| is_named(table, name))));
    list.iter_mut().for_each(forget_position);
}

/// Tables print in the order that they were parsed in, unless they forget it.
fn forget_position(table: &mut Table) {
    table.set_position(None);
    for (_, item) in table.iter_mut() {
        match item {
            Item::Table(table) => forget_position(table),
            Item::ArrayOfTables(tables) => tables.iter_mut().for_each(forget_position),
            _ => {}
        }
    }
}
