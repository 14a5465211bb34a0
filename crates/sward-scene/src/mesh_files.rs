//! Meshes in files of their own, which need the `gltf` feature.

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};

use sward_mesh::Mesh;

use crate::Store;

pub(crate) struct MeshFile {
    /// From the finest level of detail on. Never empty.
    pub levels: Vec<Mesh>,
    /// The file itself, and the buffers and textures beside it.
    pub files: Vec<PathBuf>,
    pub notes: Vec<String>,
}

/// Reads a scene's mesh files, which share the textures that they have in common.
#[derive(Default)]
pub(crate) struct Reader {
    #[cfg(feature = "gltf")]
    reader: sward_gltf::MeshReader,
}

impl Reader {
    /// The error is the cause, to which the caller adds the name of the file.
    #[cfg(feature = "gltf")]
    pub fn read(&mut self, store: &Store<'_>, path: &Path) -> Result<MeshFile, String> {
        use crate::paths;

        let mut files = vec![path.to_owned()];
        let fetch = |name: &str| {
            let beside = store.resolve(paths::folder_of(path), name);
            let bytes = store.read(&beside).map_err(|cause| format!("{}: {cause}", beside.display()))?;
            files.push(beside);
            Ok(bytes)
        };
        let read = self.reader.read(&path.to_string_lossy(), &store.read(path)?, fetch);
        let mut read = read.map_err(|error| error.to_string())?;
        read.coarser.insert(0, read.mesh);
        read.notes.extend(read.coarser.iter().enumerate().find_map(|(level, mesh)| off_origin(level, mesh)));
        Ok(MeshFile { levels: read.coarser, files, notes: read.notes })
    }

    #[cfg(not(feature = "gltf"))]
    pub fn read(&mut self, _: &Store<'_>, _: &Path) -> Result<MeshFile, String> {
        Err(format!(
            "{NOT_BUILT}; to draw a mesh of your own, leave `mesh` out and give the variety `bounds`"
        ))
    }
}

/// A note if the mesh lies farther from its origin than half its own size, as one cut from a larger scene does,
/// or a level of detail that was put beside the others.
#[cfg(feature = "gltf")]
fn off_origin(level: usize, mesh: &Mesh) -> Option<String> {
    let [min, max] = mesh.bounds();
    let size = (0..3).map(|axis| max[axis] - min[axis]).fold(0.0, f32::max);
    let gap = (0..3).map(|axis| min[axis].max(-max[axis]).max(0.0)).fold(0.0, f32::hypot);
    (gap > size / 2.0).then(|| {
        let what = if level == 0 { "it".into() } else { format!("its level of detail {level}") };
        format!(
            "{what} lies {gap:.2} m from its file's origin, so it is drawn that far from where it grows; \
             move its foot to the origin"
        )
    })
}

/// Whether the alpha of its vertices cuts some of the mesh away, which wind weights do.
pub(crate) fn is_cut_by_vertex_colors(mesh: &Mesh) -> bool {
    mesh.parts().iter().any(|part| {
        let cutoff = part.material().alpha_cutoff;
        cutoff.is_some_and(|cutoff| part.vertices().iter().any(|vertex| vertex.color[3] < cutoff))
    })
}

#[cfg(feature = "gltf")]
pub(crate) fn write(name: &str, mesh: &Mesh, out: &mut dyn Write) -> Result<(), Box<dyn Error>> {
    Ok(sward_gltf::write_mesh(name, mesh, out)?)
}

#[cfg(not(feature = "gltf"))]
const NOT_BUILT: &str = "this program has no mesh files, since it was built without sward's `gltf` feature";

#[cfg(not(feature = "gltf"))]
pub(crate) fn write(_: &str, _: &Mesh, _: &mut dyn Write) -> Result<(), Box<dyn Error>> {
    Err(NOT_BUILT.into())
}

#[cfg(all(test, feature = "gltf"))]
mod tests {
    use super::*;

    #[test]
    fn a_level_that_stands_beside_the_others_gets_a_note() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("tree.obj");
        let level =
            |level: u8| format!("o LOD{level}\nv {0} 0 0\nv {0} 0 1\nv {0} 2 0\nf -1 -2 -3\n", 3 * level);
        std::fs::write(&path, level(0) + &level(1)).unwrap();
        let notes = Reader::default().read(&Store::disk(), &path).unwrap().notes;
        assert!(notes.concat().starts_with("its level of detail 1 lies 3.00 m"), "{notes:?}");
    }
}
