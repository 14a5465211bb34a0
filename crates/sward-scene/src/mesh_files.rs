//! Meshes in files of their own, which need the `gltf` feature.

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};

use sward_mesh::Mesh;

use crate::Store;

pub(crate) struct MeshFile {
    pub mesh: Mesh,
    /// The file itself, and the buffers and textures beside it.
    pub files: Vec<PathBuf>,
    pub notes: Vec<String>,
}

/// The error is the cause, to which the caller adds the name of the file.
#[cfg(feature = "gltf")]
pub(crate) fn read(store: &Store<'_>, path: &Path) -> Result<MeshFile, String> {
    use crate::paths;

    let mut files = vec![path.to_owned()];
    let fetch = |name: &str| {
        let beside = store.resolve(paths::folder_of(path), name);
        let bytes = store.read(&beside).map_err(|cause| format!("{}: {cause}", beside.display()))?;
        files.push(beside);
        Ok(bytes)
    };
    let read = sward_gltf::read_mesh(&store.read(path)?, fetch).map_err(|error| error.to_string())?;
    Ok(MeshFile { mesh: read.mesh, files, notes: read.notes })
}

#[cfg(feature = "gltf")]
pub(crate) fn write(name: &str, mesh: &Mesh, out: &mut dyn Write) -> Result<(), Box<dyn Error>> {
    Ok(sward_gltf::write_mesh(name, mesh, out)?)
}

#[cfg(not(feature = "gltf"))]
const NOT_BUILT: &str = "this program has no mesh files, since it was built without sward's `gltf` feature";

#[cfg(not(feature = "gltf"))]
pub(crate) fn read(_: &Store<'_>, _: &Path) -> Result<MeshFile, String> {
    Err(NOT_BUILT.into())
}

#[cfg(not(feature = "gltf"))]
pub(crate) fn write(_: &str, _: &Mesh, _: &mut dyn Write) -> Result<(), Box<dyn Error>> {
    Err(NOT_BUILT.into())
}
