//! Reads a mesh file as one plant, with its levels of detail.

mod gltf;
mod images;
mod levels;
mod obj;
mod shape;
mod unread;

use std::borrow::Cow;

use sward_mesh::Mesh;

use images::Images;

/// The cause of an error.
type Result<T, E = String> = std::result::Result<T, E>;

/// Why a mesh file cannot be read as a plant. The message does not name the file.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct GltfError(String);

/// What a mesh file gave.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GltfMesh {
    /// The plant at its finest level of detail, with a part for each primitive that has triangles.
    pub mesh: Mesh,
    /// Its further levels, if the file has parts named `_LOD0`, `_LOD1` and so on.
    pub coarser: Vec<Mesh>,
    /// What was doubtful but usable. Show them to the user.
    pub notes: Vec<String>,
}

/// Reads one glTF, GLB or OBJ file, as [`MeshReader::read`] does. Use that for files that may share textures.
pub fn read_mesh(
    bytes: &[u8],
    fetch: impl FnMut(&str) -> Result<Vec<u8>, String>,
) -> Result<GltfMesh, GltfError> {
    MeshReader::default().read("a mesh", bytes, fetch)
}

/// Reads mesh files, and gives them one shared texture wherever their images have the same bytes.
#[derive(Default)]
pub struct MeshReader {
    images: Images,
}

impl MeshReader {
    /// Reads the default scene of a `.gltf` or `.glb` file, or a whole `.obj` file, as one plant.
    ///
    /// `fetch` gives the bytes of a file that this one names, by its path from this one's folder. Its error should
    /// name that file and the cause. Textures are [deferred](sward_mesh::Texture::deferred), and if one turns out
    /// to be damaged, the error calls this file `name`.
    pub fn read(
        &mut self,
        name: &str,
        bytes: &[u8],
        mut fetch: impl FnMut(&str) -> Result<Vec<u8>, String>,
    ) -> Result<GltfMesh, GltfError> {
        let mut reading = Reading { name, files: &mut fetch, images: &mut self.images, notes: Vec::new() };
        let parts = if bytes.starts_with(b"glTF") {
            gltf::read_binary(bytes, &mut reading)
        } else if let Some(cause) = unread::explain(bytes) {
            Err(cause)
        } else {
            match decoded(bytes) {
                text if text.trim_start().starts_with('{') => gltf::read(&text, &[], &mut reading),
                text => obj::read(&text, &mut reading),
            }
        };
        let (mesh, coarser) = parts.and_then(levels::gather).map_err(|cause| GltfError(printable(&cause)))?;
        Ok(GltfMesh { mesh, coarser, notes: reading.notes })
    }
}

/// What the reader of either format works with.
struct Reading<'a> {
    name: &'a str,
    files: &'a mut dyn FnMut(&str) -> Result<Vec<u8>>,
    images: &'a mut Images,
    notes: Vec<String>,
}

impl Reading<'_> {
    /// The bytes of a file beside this one.
    fn fetch(&mut self, name: &str) -> Result<Vec<u8>> {
        (self.files)(name).map_err(|cause| {
            if name.contains(char::REPLACEMENT_CHARACTER) {
                return format!("{cause}; the file that names it is not UTF-8, so save that again as UTF-8");
            }
            cause
        })
    }

    fn note(&mut self, note: &str) {
        const MOST_NOTES: usize = 20;
        let note = printable(note);
        if self.notes.len() < MOST_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }

    /// How an error that comes after the reading names one of the file's images.
    fn image_name(&self, image: &str) -> String {
        printable(&format!("{image} of {}", self.name))
    }
}

/// UTF-8, or UTF-16 with a byte order mark. Other bytes, which are mostly in comments and names, are replaced.
fn decoded(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Messages quote the file, whose control characters and changes of direction must not reach a terminal.
fn printable(text: &str) -> String {
    let mut shown = String::new();
    for character in text.chars() {
        if character.is_control() || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}') {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// A material's name, which every part that has the material copies.
fn short_name(name: &str) -> String {
    name.chars().take(200).collect()
}
