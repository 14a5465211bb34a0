//! Every path by which a program can name an item.

use super::docs::{Docs, Id, features, ids};
use serde_json::Value;

pub struct PublicPath<'a> {
    /// The package that offers it.
    pub package: &'a str,
    pub path: String,
    pub id: Id,
    /// The features of that package that it needs.
    pub features: Vec<&'a str>,
}

/// In order of path.
pub fn all(docs: &Docs) -> Vec<PublicPath<'_>> {
    let mut walk = Walk { docs, open: Vec::new(), found: Vec::new() };
    for (package, &id) in &docs.roots {
        walk.visit(PublicPath { package, path: package.replace('-', "_"), id, features: Vec::new() });
    }
    walk.found.sort_by(|a, b| a.path.cmp(&b.path));
    walk.found
}

struct Walk<'a> {
    docs: &'a Docs,
    /// The modules that the walk is inside. Modules may re-export one another.
    open: Vec<Id>,
    found: Vec<PublicPath<'a>>,
}

impl<'a> Walk<'a> {
    fn visit(&mut self, mut place: PublicPath<'a>) {
        place.features.extend(self.own_features(place.package, place.id));
        self.enter(&place, &[]);
        self.found.push(place);
    }

    /// Visits what a module holds, apart from the names that are `taken`: a glob gives way to those.
    fn enter(&mut self, module: &PublicPath<'a>, taken: &[&'a str]) {
        let docs = self.docs;
        let Some(item) = docs.item(module.id).filter(|_| !self.open.contains(&module.id)) else { return };
        let members = ids(&item["inner"]["module"]["items"]).filter_map(|id| Some((id, docs.item(id)?)));
        let members: Vec<_> = members.filter(|(_, member)| member["visibility"] == "public").collect();
        let names = members.iter().filter_map(|(_, member)| name(member));
        let taken_here: Vec<_> = names.chain(taken.iter().copied()).collect();

        self.open.push(module.id);
        for (id, member) in members {
            let mut place = PublicPath {
                package: module.package,
                path: module.path.clone(),
                id: member["inner"]["use"]["id"].as_u64().unwrap_or(id),
                features: module
                    .features
                    .iter()
                    .copied()
                    .chain(self.own_features(module.package, id))
                    .collect(),
            };
            match name(member) {
                None => self.enter(&place, &taken_here),
                Some(name) if taken.contains(&name) => {}
                Some(name) => {
                    place.path += &format!("::{name}");
                    self.visit(place);
                }
            }
        }
        self.open.pop();
    }

    /// Another package's features are not this one's: it turns on those that it needs.
    fn own_features(&self, package: &str, id: Id) -> Vec<&'a str> {
        let item = self.docs.item(id).filter(|_| self.docs.is_defined_in(id, package));
        item.into_iter().flat_map(features).collect()
    }
}

/// `None` for a glob.
fn name(member: &Value) -> Option<&str> {
    let import = &member["inner"]["use"];
    if import["is_glob"] == true { None } else { import["name"].as_str().or(member["name"].as_str()) }
}
