//! Reads a glTF or GLB file's scene as one plant, with its nodes' transforms applied.

mod accessor;
mod material;
mod primitive;
mod resources;

use glam::Mat4;
use gltf::json::{self, validation::Checked};
use gltf::{Document, Gltf, Semantic};
use sward_mesh::Mesh;

use resources::{Fetch, Resources};

const MAX_VERTICES: usize = 1 << 24;
/// A file may require these and still be read: they are either understood or only about shading.
const HARMLESS: [&str; 4] =
    ["KHR_mesh_quantization", "KHR_texture_transform", "KHR_materials_", "KHR_lights_"];

/// The cause of an error.
type Result<T, E = String> = std::result::Result<T, E>;

/// Why a glTF file cannot be read as a plant. The message does not name the file.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct GltfError(String);

/// What a glTF file gave.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GltfMesh {
    /// A part for each primitive that has triangles.
    pub mesh: Mesh,
    /// What was doubtful but usable. Show them to the user.
    pub notes: Vec<String>,
}

/// Reads the default scene of a `.gltf` or `.glb` file as one mesh, with its nodes' transforms applied.
///
/// `fetch` gives the bytes of a buffer or texture that the file names, by its path from the file's folder. Its
/// error should name that file and the cause.
pub fn read_mesh(
    bytes: &[u8],
    mut fetch: impl FnMut(&str) -> Result<Vec<u8>, String>,
) -> Result<GltfMesh, GltfError> {
    read(bytes, &mut fetch).map_err(GltfError)
}

fn read(bytes: &[u8], fetch: Fetch<'_>) -> Result<GltfMesh> {
    let (document, blob) = parse(bytes)?;
    let mut resources = Resources::load(&document, blob, fetch)?;
    let roots: Vec<gltf::Node<'_>> = match document.default_scene().or(document.scenes().next()) {
        Some(scene) => scene.nodes().collect(),
        None => {
            let children: Vec<usize> =
                document.nodes().flat_map(|node| node.children()).map(|n| n.index()).collect();
            document.nodes().filter(|node| !children.contains(&node.index())).collect()
        }
    };
    let mut placed = Vec::new();
    let mut visited = vec![false; document.nodes().len()];
    let mut pending: Vec<_> = roots.into_iter().rev().map(|node| (node, Mat4::IDENTITY)).collect();
    while let Some((node, parent)) = pending.pop() {
        if std::mem::replace(&mut visited[node.index()], true) {
            return Err(format!("node {} has two parents, or is its own ancestor", node.index()));
        }
        let transform = parent * Mat4::from_cols_array_2d(&node.transform().matrix());
        placed.extend(node.mesh().map(|mesh| (mesh, transform)));
        if node.extension_value("EXT_mesh_gpu_instancing").is_some() {
            resources.note("its instanced nodes were read as one instance each");
        }
        let children: Vec<_> = node.children().collect();
        pending.extend(children.into_iter().rev().map(|child| (child, transform)));
    }
    if document.nodes().len() == 0 {
        placed.extend(document.meshes().map(|mesh| (mesh, Mat4::IDENTITY)));
    }

    let mut parts = Vec::new();
    let mut vertices = 0;
    for (mesh, transform) in placed {
        for primitive in mesh.primitives() {
            let part = primitive::read(&primitive, transform, &mut resources).map_err(|cause| {
                format!("mesh {}, primitive {}: {cause}", mesh.index(), primitive.index())
            })?;
            vertices += part.as_ref().map_or(0, |part| part.vertices().len().max(part.indices().len() / 6));
            if vertices > MAX_VERTICES {
                return Err(format!("it is past the limit of {MAX_VERTICES} vertices"));
            }
            parts.extend(part);
        }
    }
    if parts.is_empty() {
        return Err("it has no triangles".into());
    }
    Ok(GltfMesh { mesh: Mesh::new(parts), notes: resources.notes })
}

fn parse(bytes: &[u8]) -> Result<(Document, Option<Vec<u8>>)> {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    match bytes {
        [b'g', b'l', b'T', b'F', _, _, _, _, a, b, c, d, ..] => {
            if !(20..=bytes.len()).contains(&(u32::from_le_bytes([*a, *b, *c, *d]) as usize)) {
                return Err("the file is cut off".into());
            }
        }
        _ if bytes.trim_ascii_start().starts_with(b"{") => {}
        _ => return Err("it is not glTF or GLB, which are the mesh formats that sward reads".into()),
    }
    let damaged = |error| format!("the glTF is damaged or cut off: {error}");
    let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes).map_err(damaged)?;
    let mut root = document.into_json();
    for name in std::mem::take(&mut root.extensions_required) {
        if !HARMLESS.iter().any(|harmless| name.starts_with(harmless)) {
            return Err(format!("it needs the extension {name}; export it again without that compression"));
        }
    }
    // Only the resting shape is used, so faults in the rest are no reason to refuse a file.
    root.animations.clear();
    tolerate(&mut root)?;
    Ok((Document::from_json(root).map_err(damaged)?, blob))
}

/// Settles what the `gltf` crate would panic on, or refuse for no reason that matters here.
fn tolerate(root: &mut json::Root) -> Result<()> {
    for primitive in root.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        primitive.attributes.retain(|name, _| *name != Checked::Invalid);
        if let Some(index) = primitive.attributes.get(&Checked::Valid(Semantic::Positions)) {
            let accessor =
                root.accessors.get_mut(index.value()).ok_or("a primitive's positions do not exist")?;
            // Bounds are measured from the vertices.
            accessor.min = Some([0, 0, 0].into());
            accessor.max = accessor.min.clone();
        }
    }
    Ok(())
}
