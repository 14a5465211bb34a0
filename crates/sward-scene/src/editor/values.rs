//! A table's values as JSON: from the structs that hold them, and back.

use serde_json::Value as Json;
use sward_runtime::{Path, World};
use toml_edit::{InlineTable, Item, Table, Value};

use super::{EditError, KeyKind, Result, SceneKey};
use crate::document::Node;
use crate::keys::{PATH, TOP, TopKeys};
use crate::table::forms::toml_of;
use crate::table::{Condition, KeyTable, json_of};

pub type Values = serde_json::Map<String, Json>;

pub fn of<T>(table: &KeyTable<T>, all: &T) -> Result<Values> {
    let values = table.values(all).map_err(EditError::new)?;
    Ok(values.iter().filter_map(|(name, value)| Some(((*name).into(), json_of(value)?))).collect())
}

pub fn inline_table(values: &Values) -> Result<InlineTable> {
    let member = |(key, value): (&String, &Json)| match toml_of(value) {
        Some(value) => Ok((key.clone(), value)),
        None => Err(EditError::new(format_args!(
            "`{key}` holds a null or a whole number past 2⁶³, which TOML cannot"
        ))),
    };
    values.iter().map(member).collect()
}

/// Reads the top of a scene that has these values, beside the layers and paths of `world`.
pub fn read(world: &World, top: Values) -> Result<TopKeys> {
    let mut top = inline_table(&top)?.into_table();
    let layers = world.terrain().layout().settings().layers.iter().map(|name| (name, true));
    top.insert("layers", Item::Table(layers.collect()));
    let mut paths = Table::new();
    for (name, path) in &world.flora().paths {
        let given = PATH.given(path).map_err(EditError::new)?;
        paths.insert(name, Value::InlineTable(given.into_iter().collect()).into());
    }
    top.insert("paths", Item::Table(paths));
    Ok(TOP.read_but(Node::root(&top), &["terrain", "layers", "paths"])?)
}

/// Reads a scene whose list `key` has this one table.
pub fn read_one(world: &World, key: &str, table: Values) -> Result<TopKeys> {
    read(world, Values::from_iter([(key.into(), table.into())]))
}

pub fn read_path(values: &Values) -> Result<Path> {
    Ok(PATH.read(Node::root(&inline_table(values)?.into_table()))?)
}

/// Spells each value as its key's kind has it.
pub fn in_full(keys: &[SceneKey], mut values: Values) -> Values {
    for key in keys {
        if let Some(value) = values.get_mut(key.name) {
            *value = in_full_form(&key.kind, value.take());
        }
    }
    values
}

pub fn in_full_form(kind: &KeyKind, value: Json) -> Json {
    match (kind, value) {
        (KeyKind::Array(_, len), one @ Json::Number(_)) => vec![one; *len].into(),
        (KeyKind::List(member), Json::Array(all)) => {
            all.into_iter().map(|one| in_full_form(member, one)).collect()
        }
        (KeyKind::List(member), one) => vec![in_full_form(member, one)].into(),
        (KeyKind::Map(..), Json::Array(names)) => {
            names.iter().filter_map(|name| Some((name.as_str()?, 1.0))).collect()
        }
        (KeyKind::Table(keys), Json::Object(values)) => in_full(keys, values).into(),
        (KeyKind::Table(_), file @ Json::String(_)) => Json::from_iter([("file", file)]),
        (KeyKind::Either(kinds), value) if !kind.fits(&value) => in_full_form(&kinds[0], value),
        (_, value) => value,
    }
}

/// Makes a changed table agree with itself. Of two keys that rule each other out, the new one stays.
pub fn reconcile(keys: &[SceneKey], old: &Values, new: &mut Values) {
    // A word that is left out still decides which other keys apply.
    let decides = |key: &&SceneKey| {
        keys.iter()
            .any(|own| matches!(own.condition, Some(Condition::With { key: other, .. }) if other == key.name))
    };
    for key in keys.iter().filter(decides) {
        new.entry(key.name).or_insert_with(|| key.example.clone());
    }
    let added: Vec<&SceneKey> =
        keys.iter().filter(|key| new.contains_key(key.name) && !old.contains_key(key.name)).collect();
    for key in added {
        if let Some(Condition::Without(other)) = key.condition {
            new.remove(other);
        }
        for other in
            keys.iter().filter(|other| key.is_alternative && other.is_alternative && other.name != key.name)
        {
            new.remove(other.name);
        }
    }
    for key in keys {
        let was_applying = key.applies(old);
        if !key.applies(new) && was_applying {
            new.remove(key.name);
        } else if key.applies(new) && !was_applying && key.is_required {
            new.entry(key.name).or_insert_with(|| key.example.clone());
        }
        match new.get_mut(key.name) {
            Some(Json::Array(members)) if members.is_empty() => drop(new.remove(key.name)),
            Some(value) => reconcile_inside(&key.kind, old.get(key.name), value),
            None => {}
        }
    }
}

fn reconcile_inside(kind: &KeyKind, old: Option<&Json>, new: &mut Json) {
    match (kind, old, new) {
        (KeyKind::Table(keys), Some(Json::Object(old)), Json::Object(new)) => reconcile(keys, old, new),
        (KeyKind::Either(kinds), _, new) => kinds.iter().for_each(|kind| reconcile_inside(kind, old, new)),
        _ => {}
    }
}

/// Where one end of a pair has passed the other, moves the other with it.
pub fn push_ranges(old: &Values, new: &mut Values) {
    for (key, value) in new {
        match (old.get(key), value) {
            (Some(Json::Object(old)), Json::Object(new)) => push_ranges(old, new),
            (Some(Json::Array(old)), Json::Array(new)) => {
                if let ([old_low, old_high], [low, high]) = (&old[..], &mut new[..])
                    && low.as_f64() > high.as_f64()
                {
                    if high.as_f64() == old_high.as_f64() {
                        *high = low.clone();
                    } else if low.as_f64() == old_low.as_f64() {
                        *low = high.clone();
                    }
                }
            }
            _ => {}
        }
    }
}
