//! The MTL files that an OBJ file names.

use std::collections::{HashMap, HashSet};

use super::text;
use crate::read::{Reading, Result, decoded};

/// A material as its file describes it.
pub struct Described {
    pub material: tobj::Material,
    /// From the OBJ file's folder to the MTL file's. It is empty, or ends in a slash.
    pub folder: String,
}

#[derive(Default)]
pub struct Libraries {
    pub materials: Vec<Described>,
    /// Places in `materials`, by name.
    pub places: HashMap<String, usize>,
}

impl Libraries {
    /// Reads them all at once, since a file may use a material before it names its library.
    pub fn read(obj: &str, reading: &mut Reading) -> Self {
        let mut libraries = Self::default();
        let mut seen = HashSet::new();
        let mut is_whole = true;
        for names in statements(obj, "mtllib ").filter(|names| seen.insert(*names)) {
            let added = fetch(names, reading)
                .and_then(|files| files.iter().try_for_each(|(name, bytes)| libraries.add(name, bytes)));
            if let Err(cause) = added {
                reading.note(&format!("its materials were left out: {cause}"));
                is_whole = false;
            }
        }
        statements(obj, "usemtl ").for_each(|name| libraries.check_name(name, is_whole, reading));
        libraries
    }

    fn add(&mut self, name: &str, bytes: &[u8]) -> Result<()> {
        // A slip in a statement that we do not use is no reason to lose the rest. Blender writes a dot for an
        // image that has no file.
        let is_used = |line: &&str| {
            line.split_once(' ').is_some_and(|(keyword, rest)| {
                text::MATERIAL_KEYWORDS.contains(&keyword) && !["", "."].contains(&rest)
            })
        };
        let text: String =
            text::plain(&decoded(bytes)).lines().filter(is_used).flat_map(|line| [line, "\n"]).collect();
        let (materials, _) =
            tobj::load_mtl_buf(&mut text.as_bytes()).map_err(|error| format!("{name}: {error}"))?;
        let folder = name.rfind(['/', '\\']).map_or("", |slash| &name[..=slash]);
        for material in materials {
            self.places.insert(material.name.clone(), self.materials.len());
            self.materials.push(Described { material, folder: folder.into() });
        }
        Ok(())
    }

    /// Unless all the libraries were read, a note already explains a missing name.
    fn check_name(&self, name: &str, is_whole: bool, reading: &mut Reading) {
        if name.contains(char::REPLACEMENT_CHARACTER) {
            reading.note("its materials' names are not UTF-8, so some may be mixed up; save it as UTF-8");
        } else if is_whole && !self.places.contains_key(name) && name != text::NO_MATERIAL {
            reading.note(&format!("its material {name:?} is in none of its MTL files, and was left white"));
        }
    }
}

fn statements<'a>(obj: &'a str, start: &'a str) -> impl Iterator<Item = &'a str> {
    obj.lines().filter_map(move |line| line.strip_prefix(start))
}

/// The files that one `mtllib` names: one with spaces in its name, or several.
fn fetch<'a>(names: &'a str, reading: &mut Reading) -> Result<Vec<(&'a str, Vec<u8>)>> {
    let mut file = |name: &'a str| reading.fetch(name).map(|bytes| (name, bytes));
    match file(names.trim_matches('"')) {
        Ok(only) => Ok(vec![only]),
        Err(cause) => names.split_whitespace().map(file).collect::<Result<_>>().map_err(|_| cause),
    }
}
