//! The files that belong beside an export, since its format cannot hold them.

use std::collections::HashMap;
use std::fmt::Write as _;
use std::io::{self, Write};
use std::sync::Arc;

use sward_mesh::{Mesh, Texture};

use super::Source;

/// A file that an export names, and that must be written beside it: a texture of a `.usda`.
///
/// [`Format::side_files`](crate::Format::side_files) lists them.
#[derive(Clone, Debug)]
pub struct SideFile {
    name: String,
    texture: Arc<Texture>,
}

impl SideFile {
    /// Its name in the export's own folder, such as `plants.texture-1.png`. It has no folder in it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Writes its bytes. They do not depend on the bake, so this can be done before it or after.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        out.write_all(&sward_gltf::encode_png(&self.texture)?)
    }
}

/// A file for each texture of the exported meshes; none unless the settings give a stem for their names.
#[derive(Default)]
pub struct TextureFiles {
    pub files: Vec<SideFile>,
    places: HashMap<Arc<Texture>, usize>,
}

impl TextureFiles {
    pub fn new(source: &Source) -> Self {
        let mut all = Self::default();
        let Some(stem) = source.settings.file_stem.as_deref().map(escaped) else { return all };
        // Comparing textures decodes them. Past the limit, the export itself is refused.
        if sward_mesh::check_textures(source.chosen_meshes()).is_err() {
            return all;
        }
        for texture in source.chosen_meshes().flat_map(Mesh::parts).flat_map(|part| &part.material().texture)
        {
            all.places.entry(texture.clone()).or_insert_with(|| {
                let name = format!("{stem}.texture-{}.png", all.files.len() + 1);
                all.files.push(SideFile { name, texture: texture.clone() });
                all.files.len() - 1
            });
        }
        all
    }

    pub fn get(&self, texture: &Texture) -> Option<&SideFile> {
        self.places.get(texture).map(|&place| &self.files[place])
    }
}

/// Spells out the characters that mean something in a path or to USD, so that distinct stems stay distinct.
fn escaped(stem: &str) -> String {
    let mut name = String::new();
    for character in stem.chars() {
        if character.is_control() || r#"%@[]<>`$:/\"#.contains(character) {
            let _ = write!(name, "%{:02X}", u32::from(character));
        } else {
            name.push(character);
        }
    }
    name
}
