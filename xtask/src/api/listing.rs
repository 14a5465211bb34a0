//! The lines that describe each package: one for each feature, path, field, method and trait implementation.
//!
//! An item may have several public paths. It is described once, under its *home* path, and signatures call it
//! by that path too. Each other path gets a line `pub use other = home`. The home of a released item is the one
//! that it was released with, so its lines stay the same when it moves to another module or crate.

use super::docs::{Docs, Id, features, ids};
use super::paths::{self, PublicPath};
use super::released::Released;
use crate::cargo::{Package, Workspace};
use anyhow::{Context, Result};
use public_api::PublicItem;
use serde_json::Value;
use std::collections::{BTreeMap, BTreeSet};

/// Auto traits that come and go with the compiler and with dependencies. `Send` and `Sync` are promised.
const UNPROMISED: [&str; 5] = ["::Freeze", "::Unpin", "::UnsafeUnpin", "::UnwindSafe", "::RefUnwindSafe"];

/// The lines of each published package, by its name.
pub fn list(
    workspace: &Workspace,
    docs: &Docs,
    released: &Released,
) -> Result<BTreeMap<String, Vec<String>>> {
    let paths = paths::all(docs);
    let homes = homes(docs, &paths, released);
    let mut descriptions = describe(docs, &homes)?;

    let mut listings: BTreeMap<_, _> =
        workspace.published().map(|package| (package.name.clone(), feature_lines(package))).collect();
    for place @ PublicPath { package, path, id, features } in &paths {
        let lines = listings.get_mut(*package).expect("a library is published");
        match homes.get(id) {
            Some(&home) if std::ptr::eq(home, place) => {
                lines.extend(descriptions.remove(id).unwrap_or_default())
            }
            Some(home) => lines.push(gated(features, format!("pub use {path} = {}", home.path))),
            None if docs.item(*id).is_some() => lines.push(gated(features, format!("pub mod {path}"))),
            None => {
                let theirs = docs.definition(*id).with_context(|| format!("cannot tell what {path} is"))?;
                lines.push(gated(features, format!("pub use {path} = {theirs}")));
            }
        }
    }
    for lines in listings.values_mut() {
        let mut seen = BTreeSet::new();
        lines.retain(|line| seen.insert(line.clone()));
    }
    Ok(listings)
}

fn feature_lines(package: &Package) -> Vec<String> {
    let line = |feature: &str| format!("feature {}/{feature}", package.name);
    let mut lines: Vec<_> = package.features.keys().map(|feature| line(feature)).collect();
    lines.extend(package.default_features().into_iter().map(|feature| format!("default {}", line(feature))));
    lines
}

/// Modules have no home: only what they hold matters.
fn homes<'a>(
    docs: &Docs,
    paths: &'a [PublicPath<'a>],
    released: &Released,
) -> BTreeMap<Id, &'a PublicPath<'a>> {
    let released_homes = released.homes();
    let is_described =
        |place: &&PublicPath| docs.item(place.id).is_some_and(|item| item["inner"]["module"].is_null());
    let mut best_first: Vec<_> = paths.iter().filter(is_described).collect();
    best_first.sort_by_key(|place| {
        let was_home = released_homes.contains(place.path.as_str());
        (!was_home, !docs.is_defined_in(place.id, place.package), place.path.matches("::").count())
    });
    let mut homes = BTreeMap::new();
    for place in best_first {
        homes.entry(place.id).or_insert(place);
    }
    homes
}

/// The lines of each item and its members.
fn describe(docs: &Docs, homes: &BTreeMap<Id, &PublicPath>) -> Result<BTreeMap<Id, Vec<String>>> {
    let names = homes.iter().map(|(&id, home)| (id, home.path.as_str())).collect();
    let file = tempfile::NamedTempFile::new()?;
    std::fs::write(&file, docs.offering(&names).to_string())?;
    let api = public_api::Builder::from_rustdoc_json(file.path()).omit_blanket_impls(true).build();
    let api = api.context("cannot read rustdoc's JSON; `public-api` must match this Rust's format")?;

    let mut descriptions = BTreeMap::<Id, Vec<String>>::new();
    // Members come after the item that they belong to.
    let mut owner = None;
    for entry in api.items() {
        let id = Id::from(entry.id().0);
        let Some(item) = docs.item(id) else { continue };
        let parent = entry.parent_id().and_then(|parent| docs.item(parent.0.into()));
        if let (None, Some(&home)) = (parent, homes.get(&id)) {
            owner = Some(home);
        }
        let Some(home) = owner.filter(|_| is_promised(entry, item, parent)) else { continue };
        let needs = match parent {
            None => home.features.clone(),
            Some(parent) if docs.is_defined_in(id, home.package) => {
                let block = parent["inner"].get("impl").map(|_| parent);
                block.into_iter().chain([item]).flat_map(features).collect()
            }
            Some(_) => Vec::new(),
        };
        let lines = descriptions.entry(home.id).or_default();
        lines.push(gated(&needs, entry.to_string()));
        if let Some(members) = closed_list(docs, item) {
            let variant = item["inner"].get("variant").and(item["name"].as_str());
            let path = variant.map_or(home.path.clone(), |variant| format!("{}::{variant}", home.path));
            lines.push(format!("exactly {path} {{{}}}", members.join(", ")));
        }
    }
    Ok(descriptions)
}

fn is_promised(entry: &PublicItem, item: &Value, parent: Option<&Value>) -> bool {
    let line = entry.to_string();
    // The trait says what these are, and a derived one is written differently from one made by hand.
    let is_trait_method = item["inner"].get("function").is_some()
        && parent.is_some_and(|parent| !parent["inner"]["impl"]["trait"].is_null());
    !is_trait_method
        && item["inner"]["impl"]["is_negative"] != true
        && !UNPROMISED.iter().any(|name| line.contains(&format!("{name} for ")))
}

/// The members that a program may have to name in full, so that even one more would break it: the fields of a
/// struct that it builds, the variants of an enum that it matches, or the methods of a trait that it implements.
fn closed_list<'a>(docs: &'a Docs, item: &Value) -> Option<Vec<&'a str>> {
    if item["attrs"].as_array()?.iter().any(|attr| attr == "non_exhaustive") {
        return None;
    }
    let (kind, inner) = item["inner"].as_object()?.iter().next()?;
    let fields = |shape: &'_ Value| (shape["has_stripped_fields"] == false).then(|| shape["fields"].clone());
    let members = match kind.as_str() {
        "struct" => fields(&inner["kind"]["plain"])?,
        "variant" => fields(&inner["kind"]["struct"])?,
        "enum" => inner["variants"].clone(),
        "trait" => inner["items"].clone(),
        _ => return None,
    };
    let members = ids(&members).filter_map(|id| docs.item(id));
    let required = members.filter(|member| member["inner"]["function"]["has_body"] != true);
    let mut names: Vec<_> = required.filter_map(|member| member["name"].as_str()).collect();
    names.sort_unstable();
    Some(names)
}

fn gated(features: &[&str], line: String) -> String {
    let features = Vec::from_iter(BTreeSet::from_iter(features.iter().copied()));
    if features.is_empty() { line } else { format!("with {}: {line}", features.join(" and ")) }
}
