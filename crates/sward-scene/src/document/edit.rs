//! Edits to a TOML document that leave its comments and order alone.

use std::collections::{HashMap, HashSet};

use toml_edit::{ArrayOfTables, Item, Key, Table, Value};

use super::comments::Comments;

/// The error is the cause, for a user to read.
type Result<T> = std::result::Result<T, String>;

/// Gives a key a value, or removes it. A sub-table that stays a table is edited where it stands.
pub fn set(table: &mut Table, key: &str, value: Option<Value>) {
    match (table.get_mut(key), value) {
        (Some(Item::Value(old)), Some(mut new)) => {
            let comments = Comments::inside(old);
            *new.decor_mut() = old.decor().clone();
            *old = new;
            comments.put_above(table, key);
        }
        (Some(Item::Table(old)), Some(Value::InlineTable(new))) if !new.is_empty() => {
            new.iter().for_each(|(key, value)| set(old, key, Some(value.clone())));
            retain(old, |key| new.contains_key(key));
        }
        (_, Some(new)) => {
            let comments = Comments::of_key(table, key);
            table.remove(key);
            table.insert(key, Item::Value(new));
            comments.put_above(table, key);
        }
        (_, None) => drop(remove(table, key)),
    }
}

/// Takes a key out, and leaves its comments behind.
fn remove(table: &mut Table, key: &str) -> Option<Item> {
    let index = table.iter().position(|(own, _)| own == key)?;
    let comments = Comments::of_key(table, key);
    let item = table.remove(key);
    comments.put_at(table, index);
    item
}

/// Removes the other keys, and leaves their comments behind.
pub fn retain(table: &mut Table, keep: impl Fn(&str) -> bool) {
    let others: Vec<String> = table.iter().filter(|(key, _)| !keep(key)).map(|(key, _)| key.into()).collect();
    for key in others {
        remove(table, &key);
    }
}

/// The table at `key`, made if it is not there. An inline one, which has no room for comments, gets a header.
pub fn child<'a>(parent: &'a mut Table, key: &str) -> Result<&'a mut Table> {
    if parent.get(key).is_some_and(Item::is_inline_table)
        && let Some(Item::Value(inline)) = remove(parent, key)
    {
        parent.insert(key, Item::Table(with_header(inline)));
    }
    let item = parent.entry(key).or_insert_with(toml_edit::table);
    item.as_table_mut().ok_or_else(|| format!("`{key}` is no longer a table in the file"))
}

/// An inline table as one with a header, less the comments that [`remove`] has left behind.
fn with_header(mut inline: Value) -> Table {
    Comments::strip(&mut inline);
    Item::Value(inline).into_table().unwrap_or_default()
}

/// The tables at `key` as a `[[key]]` list, however they were written.
pub fn list<'a>(parent: &'a mut Table, key: &str) -> Result<&'a mut ArrayOfTables> {
    if !parent.get(key).is_some_and(Item::is_array_of_tables) {
        let is_inline = parent.get(key).is_some_and(Item::is_value);
        let tables = match if is_inline { remove(parent, key) } else { parent.remove(key) } {
            Some(Item::Value(Value::Array(members))) => members.into_iter().map(with_header).collect(),
            Some(Item::Value(only @ Value::InlineTable(_))) => ArrayOfTables::from_iter([with_header(only)]),
            Some(Item::Table(mut only)) => {
                only.set_dotted(false);
                ArrayOfTables::from_iter([only])
            }
            _ => ArrayOfTables::new(),
        };
        parent.insert(key, Item::ArrayOfTables(tables));
    }
    parent[key].as_array_of_tables_mut().ok_or_else(|| format!("`{key}` is no longer a list in the file"))
}

/// Gives a key another name. Its value and its comments stay with it.
pub fn rename(table: &mut Table, old: &str, new: &str) {
    let order: Vec<String> = table.iter().map(|(key, _)| if key == old { new } else { key }.into()).collect();
    if let Some((key, item)) = table.remove_entry(old) {
        table.insert_formatted(&Key::new(new).with_leaf_decor(key.leaf_decor().clone()), item);
        sort(table, &order);
    }
}

/// Puts a table's keys in this order.
pub fn sort(table: &mut Table, order: &[String]) {
    let place = |key: &Key| order.iter().position(|own| own == key.get());
    table.sort_values_by(|a, _, b, _| place(a).cmp(&place(b)));
}

pub fn name_of(table: &Table) -> Option<&str> {
    table.get("name").and_then(Item::as_str)
}

/// Turns a list of the tables `old` into one of the tables `new`, by name. Tables that someone else has added
/// to the file stay, and new ones are empty but for their names.
pub fn arrange(list: &mut ArrayOfTables, old: &[&str], new: &[&str]) {
    if old == new {
        return;
    }
    let old: HashSet<&str> = old.iter().copied().collect();
    let places: HashMap<&str, usize> = new.iter().copied().zip(0..).collect();
    let mut found: Vec<Option<Table>> = vec![None; new.len()];
    let mut added = Vec::new();
    for table in std::mem::take(list) {
        let name = name_of(&table);
        let place = name.and_then(|name| places.get(name)).filter(|&&place| found[place].is_none());
        if let Some(&place) = place {
            found[place] = Some(table);
        } else if !name.is_some_and(|name| old.contains(name)) {
            added.push(table);
        }
    }
    let or_empty =
        |(table, name): (Option<Table>, &&str)| table.unwrap_or_else(|| Table::from_iter([("name", *name)]));
    list.extend(found.into_iter().zip(new).map(or_empty));
    list.extend(added);
    list.iter_mut().for_each(forget_position);
}

/// Tables print in the order that they were parsed in, unless they forget it.
pub fn forget_position(table: &mut Table) {
    table.set_position(None);
    for (_, item) in table.iter_mut() {
        match item {
            Item::Table(table) => forget_position(table),
            Item::ArrayOfTables(tables) => tables.iter_mut().for_each(forget_position),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn arranging_moves_adds_and_removes_tables_and_keeps_those_of_others() {
        let table = |(name, mark): (&str, &str)| Table::from_iter([("name", name), ("mark", mark)]);
        let tables = [("a", "1"), ("theirs", "2"), ("gone", "3"), ("b", "4"), ("a", "5")];
        let mut list: ArrayOfTables = tables.into_iter().map(table).collect();
        arrange(&mut list, &["a", "gone", "b"], &["b", "new", "a"]);
        let found: Vec<_> =
            list.iter().map(|own| (name_of(own).unwrap(), own.get("mark").and_then(Item::as_str))).collect();
        assert_eq!(found, [("b", Some("4")), ("new", None), ("a", Some("1")), ("theirs", Some("2"))]);
    }
}
