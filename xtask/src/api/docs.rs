//! Rustdoc's JSON for all the libraries, linked into one, so that an item has one id wherever it is named.

use crate::cargo::Workspace;
use anyhow::{Context, Result};
use serde_json::{Map, Value, json};
use std::collections::{BTreeMap, HashMap};
use xshell::{Shell, cmd};

/// The library's number, then [`ID_BITS`] bits of rustdoc's own id.
pub type Id = u64;
const ID_BITS: u32 = 22;

/// The keys under which rustdoc writes an id or a list of ids.
const ID_KEYS: [&str; 8] =
    ["id", "parent", "items", "fields", "tuple", "variants", "impls", "implementations"];

#[derive(Default)]
pub struct Docs {
    /// Each library's top module, by the name of its package.
    pub roots: BTreeMap<String, Id>,
    items: HashMap<Id, Value>,
    /// The kind of each item that is named anywhere, other people's included, and the path that it is defined at.
    summaries: HashMap<Id, Value>,
    /// The rest of one library's JSON, which says what format and target this is.
    header: Value,
}

impl Docs {
    pub fn build(shell: &Shell, workspace: &Workspace) -> Result<Self> {
        // Build scripts watch RUSTC_BOOTSTRAP, so sharing a folder would make the next ordinary build start over.
        let target = workspace.target.join("api");
        let packages = workspace.libraries().flat_map(|library| ["--package", &library.name]);
        cmd!(shell, "cargo doc --ignore-rust-version --no-deps --lib --all-features --target-dir {target} {packages...}")
            .env("RUSTC_BOOTSTRAP", "1")
            .env("RUSTDOCFLAGS", "-Z unstable-options --output-format json")
            .run()?;

        let mut docs = Self::default();
        for library in workspace.libraries() {
            let path = target.join("doc").join(library.name.replace('-', "_") + ".json");
            let json = serde_json::from_str(&shell.read_file(&path)?)?;
            docs.add(&library.name, json).with_context(|| format!("{} is not rustdoc's", path.display()))?;
        }
        docs.link();
        docs.expand_aliases();
        Ok(docs)
    }

    /// `None` for other people's items.
    pub fn item(&self, id: Id) -> Option<&Value> {
        self.items.get(&id)
    }

    /// The path that an item is defined at, which may lead through private modules.
    pub fn definition(&self, id: Id) -> Option<String> {
        let parts = self.summaries.get(&id)?["path"].as_array()?;
        Some(parts.iter().filter_map(Value::as_str).collect::<Vec<_>>().join("::"))
    }

    pub fn is_defined_in(&self, id: Id, package: &str) -> bool {
        self.roots[package] >> ID_BITS == id >> ID_BITS
    }

    /// The JSON of a made-up crate that offers each of these items under one name, which is a whole path.
    pub fn offering(&self, names: &BTreeMap<Id, &str>) -> Value {
        let made_up = |id: Id, inner: Value| {
            let item = json!({
                "id": id, "crate_id": 0, "visibility": "public", "links": {}, "attrs": [], "inner": inner,
            });
            (id.to_string(), item)
        };
        let by_text = |entries: &HashMap<Id, Value>| -> Map<_, _> {
            entries.iter().map(|(id, entry)| (id.to_string(), entry.clone())).collect()
        };
        let root = self.unused_ids();
        let uses: Vec<Id> = (root + 1..).take(names.len()).collect();
        let mut index = by_text(&self.items);
        index.extend(uses.iter().zip(names).map(|(&place, (id, name))| {
            made_up(place, json!({ "use": { "source": name, "name": name, "id": id, "is_glob": false } }))
        }));
        index.extend([made_up(
            root,
            json!({ "module": { "is_crate": true, "items": uses, "is_stripped": false } }),
        )]);

        let mut json = self.header.clone();
        json["root"] = root.into();
        json["index"] = index.into();
        json["paths"] = by_text(&self.summaries).into();
        json
    }

    fn unused_ids(&self) -> Id {
        (self.roots.len() as Id) << ID_BITS
    }

    fn add(&mut self, package: &str, mut json: Value) -> Option<()> {
        let first = self.unused_ids();
        self.roots.insert(package.to_owned(), first + json["root"].as_u64()?);
        for (id, item) in json["index"].as_object_mut()? {
            let mut item = item.take();
            renumber(&mut item, &|id| first + id);
            self.items.insert(first + id.parse::<Id>().ok()?, item);
        }
        for (id, summary) in json["paths"].as_object_mut()? {
            self.summaries.insert(first + id.parse::<Id>().ok()?, summary.take());
        }
        self.header = json;
        Some(())
    }

    /// Points each mention of another library's item at the item itself.
    fn link(&mut self) {
        let key = |summary: &Value| format!("{} {}", summary["kind"], summary["path"]);
        let local = self.summaries.iter().filter(|(_, summary)| summary["crate_id"] == 0);
        let defined: HashMap<_, _> = local.map(|(&id, summary)| (key(summary), id)).collect();
        let links: HashMap<Id, Id> = self
            .summaries
            .iter()
            .filter_map(|(&id, summary)| Some((id, *defined.get(&key(summary))?)))
            .collect();
        for item in self.items.values_mut() {
            renumber(&mut item["inner"], &|id| links.get(&id).copied().unwrap_or(id));
        }
    }

    /// An alias is the type that it stands for, so writing one for the other changes no signature.
    fn expand_aliases(&mut self) {
        fn replace(value: &mut Value, aliases: &HashMap<Id, Value>) {
            while let Some(meaning) = value["resolved_path"]["id"].as_u64().and_then(|id| aliases.get(&id)) {
                *value = meaning.clone();
            }
            children(value).for_each(|child| replace(child, aliases));
        }
        let aliases = self.items.iter().map(|(&id, item)| (id, &item["inner"]["type_alias"]));
        let aliases = aliases.filter(|(_, alias)| alias["generics"]["params"] == json!([]));
        let aliases = aliases.map(|(id, alias)| (id, alias["type"].clone())).collect();
        self.items.values_mut().for_each(|item| replace(item, &aliases));
    }
}

/// The ids in a list.
pub fn ids(list: &Value) -> impl Iterator<Item = Id> {
    list.as_array().into_iter().flatten().filter_map(Value::as_u64)
}

/// The features that an item's own `#[cfg]` attributes name.
pub fn features(item: &Value) -> impl Iterator<Item = &str> {
    let attributes = item["attrs"].as_array().into_iter().flatten().filter_map(|attr| attr["other"].as_str());
    attributes
        .filter(|text| text.starts_with("#[attr = CfgTrace("))
        .flat_map(|text| text.split(r#"name: "feature", value: Some(""#).skip(1))
        .filter_map(|rest| rest.split('"').next())
}

fn renumber(value: &mut Value, change: &dyn Fn(Id) -> Id) {
    for key in ID_KEYS {
        let places = match value.get_mut(key) {
            Some(Value::Array(list)) => &mut list[..],
            Some(one) => std::slice::from_mut(one),
            None => continue,
        };
        for place in places {
            if let Some(id) = place.as_u64() {
                *place = change(id).into();
            }
        }
    }
    children(value).for_each(|child| renumber(child, change));
}

fn children(value: &mut Value) -> Box<dyn Iterator<Item = &mut Value> + '_> {
    match value {
        Value::Array(list) => Box::new(list.iter_mut()),
        Value::Object(map) => Box::new(map.values_mut()),
        _ => Box::new(std::iter::empty()),
    }
}
