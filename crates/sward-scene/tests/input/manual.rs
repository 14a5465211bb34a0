//! `docs/scene.md` against the table of keys.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use crate::schema::keys;
use crate::support::*;

const IMAGES: &[&str] = &["terrain.heightmap.", "terrain.holes.", "terrain.color.", "layers.*."];

/// Each heading that has a table of keys, and the paths that those keys stand under.
const SECTIONS: [(&str, &[&str]); 10] = [
    ("Top level", &[""]),
    ("`[terrain]`", &["terrain."]),
    ("`[layers]`", &["layers.*."]),
    ("`[paths]`", &["paths.*."]),
    ("`[[grass]]`", &["grass."]),
    ("`[[grass.variety]]`", &["grass.variety.", "foliage_variety."]),
    ("Colliders", &["grass.variety.collider.", "foliage_variety.collider."]),
    ("`[[exclude]]`", &["exclude."]),
    ("Images", IMAGES),
    ("Tile sets", IMAGES),
];

struct Row {
    default: String,
    meaning: String,
}

fn page() -> String {
    std::fs::read_to_string(fixture("../../../../../docs/scene.md")).unwrap()
}

/// The rows of the page's tables of keys, by the path of each key.
fn rows() -> BTreeMap<String, Row> {
    let mut rows = BTreeMap::new();
    for section in page().split("\n#") {
        let heading = section.lines().next().unwrap().trim_start_matches(['#', ' ']);
        let table = section.lines().skip_while(|line| !line.starts_with("| key |")).skip(2);
        for line in table.take_while(|line| line.starts_with('|')) {
            let (_, prefixes) = SECTIONS.iter().find(|(own, _)| *own == heading).expect(heading);
            let cells: Vec<&str> = line.split('|').map(str::trim).collect();
            let ["", names, default, meaning, ""] = cells[..] else { panic!("{line}") };
            for name in code_in(names) {
                for prefix in *prefixes {
                    rows.insert(
                        format!("{prefix}{name}"),
                        Row { default: default.into(), meaning: meaning.into() },
                    );
                }
            }
        }
    }
    rows
}

/// What stands between backticks.
fn code_in(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').skip(1).step_by(2)
}

impl Row {
    fn mentions(&self, word: &str) -> bool {
        let code = code_in(&self.default).chain(code_in(&self.meaning));
        code.flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)))
            .any(|own| own == word)
    }
}

#[test]
fn the_example_loads() {
    let page = page();
    let example = page.split("```toml\n").nth(1).unwrap().split("```").next().unwrap();
    assert!(!plants(&Folder::new().load(example).world).is_empty());
}

#[test]
fn every_row_is_a_key() {
    let keys = keys();
    for path in rows().keys() {
        assert!(keys.contains_key(path), "a scene has no key {path}");
    }
}

#[test]
fn every_key_has_a_row_or_a_heading_or_is_in_the_row_of_its_table() {
    let page = page();
    let rows = rows();
    for path in keys().keys() {
        let has_heading =
            page.contains(&format!("## `[{path}]`")) || page.contains(&format!("## `[[{path}]]`"));
        let in_row_of_table = path
            .rsplit_once('.')
            .is_some_and(|(table, name)| rows.get(table).is_some_and(|row| row.mentions(name)));
        assert!(rows.contains_key(path) || has_heading || in_row_of_table, "the page lacks {path}");
    }
}

#[test]
fn a_row_says_whether_its_key_is_required() {
    let keys = keys();
    for (path, row) in rows() {
        assert_eq!(row.default == "required", keys[&path].required, "{path}");
    }
}

#[test]
fn a_row_gives_the_default_of_its_key() {
    let keys = keys();
    for (path, row) in rows() {
        let Some(default) = keys[&path].schema.get("default") else { continue };
        // Each default is a value that TOML and JSON write alike.
        let stated: Json = serde_json::from_str(row.default.trim_matches('`')).expect(&path);
        assert_eq!(simplest(&stated), simplest(default), "{path}");
    }
}

/// Takes 1 as 1.0, and a pair of equal numbers as one of them.
fn simplest(value: &Json) -> Json {
    match value {
        Json::Number(number) => number.as_f64().into(),
        Json::Array(pair) if pair.len() == 2 && pair[0] == pair[1] => simplest(&pair[0]),
        Json::Array(members) => members.iter().map(simplest).collect(),
        other => other.clone(),
    }
}

#[test]
fn a_row_gives_every_word_that_its_key_takes() {
    let keys = keys();
    for (path, row) in rows() {
        let choices = keys[&path].find("enum").and_then(Json::as_array).into_iter().flatten();
        for word in choices.filter_map(Json::as_str) {
            assert!(row.mentions(word), "the row of {path} lacks {word:?}");
        }
    }
}
