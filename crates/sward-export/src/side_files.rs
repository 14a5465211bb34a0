//! The files that belong beside an export, since its format cannot hold them.

use std::fmt::Write as _;
use std::io::{self, Write};
use std::sync::Arc;

use sward_mesh::Texture;

use super::Source;

/// A file that an export names, and that must be written beside it: a texture of a `.usda`.
///
/// [`Format::side_files`](crate::Format::side_files) lists them.
#[derive(Clone, Debug)]
pub struct SideFile {
    name: String,
    pub(crate) texture: Arc<Texture>,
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
pub fn textures(source: &Source) -> Vec<SideFile> {
    let Some(stem) = source.settings.file_stem.as_deref().map(escaped) else { return Vec::new() };
    let mut files: Vec<SideFile> = Vec::new();
    for variety in 0..source.varieties.len() {
        for texture in source.mesh(variety).parts().iter().filter_map(|part| part.material().texture.clone())
        {
            if !files.iter().any(|file| file.texture == texture) {
                files.push(SideFile { name: format!("{stem}.texture-{}.png", files.len() + 1), texture });
            }
        }
    }
    files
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
