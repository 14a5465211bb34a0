//! The table of keys, as the schema shows it, against the reader.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use sward_scene::scene_schema;
use toml_edit::{DocumentMut, Item, TableLike, Value};

use crate::support::*;

/// One key of the schema.
pub struct Key {
    pub schema: Json,
    pub required: bool,
}

impl Key {
    /// The first value of a schema keyword, in any of the key's forms.
    pub fn find(&self, keyword: &str) -> Option<&Json> {
        forms(&self.schema).into_iter().find_map(|form| form.get(keyword))
    }
}

/// Every key by its path, such as `grass.variety.scale.xz`. A `*` stands for a name that the user chooses.
pub fn keys() -> BTreeMap<String, Key> {
    let mut keys = BTreeMap::new();
    add_keys("", &scene_schema(), &mut keys);
    keys
}

fn add_keys(prefix: &str, schema: &Json, keys: &mut BTreeMap<String, Key>) {
    for form in forms(schema) {
        for (name, schema) in form["properties"].as_object().into_iter().flatten() {
            let required =
                form["required"].as_array().is_some_and(|names| names.contains(&name.as_str().into()));
            keys.insert(format!("{prefix}{name}"), Key { schema: schema.clone(), required });
            add_keys(&format!("{prefix}{name}."), schema, keys);
        }
        if form["additionalProperties"].is_object() {
            add_keys(&format!("{prefix}*."), &form["additionalProperties"], keys);
        }
    }
}

/// A schema, its alternatives, and those of its list's members.
fn forms(schema: &Json) -> Vec<&Json> {
    let alternatives = schema["anyOf"].as_array().into_iter().flatten();
    let inner = alternatives.chain(schema.get("items")).flat_map(forms);
    std::iter::once(schema).chain(inner).collect()
}

#[test]
fn every_key_is_explained() {
    for (path, key) in keys() {
        let description = key.schema["description"].as_str().unwrap();
        assert!(description.ends_with('.'), "{path}: {description:?}");
    }
}

/// The libraries check the ranges, and the table only repeats them. This keeps an editor from marking a good scene.
#[test]
fn a_number_outside_its_range_in_the_schema_does_not_load() {
    let folder = Folder::new();
    let mut scene: DocumentMut =
        std::fs::read_to_string(fixture("version-1/scene.toml")).unwrap().parse().unwrap();
    scene.remove("foliage");
    scene.remove("removals");
    folder.load(scene.to_string());

    let mut tried = 0;
    for (path, key) in keys() {
        for (keyword, direction) in [("minimum", -1.0), ("maximum", 1.0)] {
            let Some(limit) = key.find(keyword).and_then(Json::as_f64) else { continue };
            let outside = limit + direction * (0.001 * limit.abs()).max(1e-9);
            let mut changed = scene.clone();
            let Some(value) = first_value(changed.as_table_mut(), &path) else { continue };
            let Some(number) = end_number(value, keyword == "maximum") else { continue };
            *number = outside.into();
            assert!(folder.try_load(changed.to_string()).is_err(), "{path} = {outside} loads");
            tried += 1;
        }
    }
    assert!(tried >= 70, "only {tried} limits were tried");
}

/// The first value that a scene has for the key at `path`.
fn first_value<'a>(table: &'a mut dyn TableLike, path: &str) -> Option<&'a mut Value> {
    let Some((name, rest)) = path.split_once('.') else { return table.get_mut(path)?.as_value_mut() };
    match table.get_mut(name)? {
        Item::ArrayOfTables(tables) => tables.iter_mut().find_map(|table| first_value(table, rest)),
        Item::Value(Value::Array(members)) => first_value(members.get_mut(0)?.as_inline_table_mut()?, rest),
        item => first_value(item.as_table_like_mut()?, rest),
    }
}

/// The first or the last number in a value, so that a rising list still rises when that number moves outwards.
fn end_number(value: &mut Value, last: bool) -> Option<&mut Value> {
    match value {
        Value::Array(members) => {
            let index = if last { members.len() - 1 } else { 0 };
            end_number(members.get_mut(index)?, last)
        }
        Value::Integer(_) | Value::Float(_) => Some(value),
        _ => None,
    }
}

/// A setting with no key would be dropped by a save.
#[test]
fn every_setting_of_a_variety_has_a_key() {
    let keys = keys();
    let variety = serde_json::to_value(sward_runtime::Variety::new("tuft")).unwrap();
    let settings = [&variety, &variety["placement"]].map(|fields| fields.as_object().unwrap().keys());
    for setting in settings.into_iter().flatten().filter(|name| *name != "placement") {
        assert!(keys.contains_key(&format!("grass.variety.{setting}")), "`{setting}` has no key");
    }
}
