//! Saves the named paths and masks, each by itself, so that the others keep their comments.

use std::collections::BTreeMap;

use sward_runtime::{Flora, Path};
use toml_edit::{Table, Value};

use super::Result;
use crate::document::edit;
use crate::keys::PATH;

pub fn describe(top: &mut Table, old: &Flora, new: &Flora) -> Result<()> {
    let path = |path: &Path| Ok(Value::InlineTable(PATH.given(path)?.into_iter().collect()));
    update(top, "paths", &old.paths, &new.paths, path)?;
    update(top, "masks", &old.masks, &new.masks, |text| Ok(text.into()))
}

fn update<T: PartialEq>(
    top: &mut Table,
    key: &str,
    old: &BTreeMap<String, T>,
    new: &BTreeMap<String, T>,
    value: impl Fn(&T) -> Result<Value>,
) -> Result<()> {
    for name in old.keys().filter(|name| !new.contains_key(*name)) {
        edit::set(edit::child(top, key)?, name, None);
    }
    for (name, member) in new.iter().filter(|(name, member)| old.get(*name) != Some(member)) {
        edit::set(edit::child(top, key)?, name, Some(value(member)?));
    }
    Ok(())
}
