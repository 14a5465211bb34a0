//! Reads a glTF or GLB file's default scene, with its nodes' transforms applied.

mod accessor;
mod chunks;
mod document;
mod material;
mod nodes;
mod primitive;

use std::collections::HashMap;
use std::collections::hash_map::Entry;

use sward_mesh::Part;

use super::shape::Size;
use super::{Reading, Result, decoded, levels};
use document::{Document, get};
use material::{Materials, UNREAD_IMAGES};
use nodes::{Nodes, Placed};
use primitive::{Pose, Triangles};

const COMPRESSIONS: [&str; 3] =
    ["KHR_draco_mesh_compression", "EXT_meshopt_compression", "KHR_meshopt_compression"];

/// The starts of the names of extensions that are either understood or only about shading.
const HARMLESS: [&str; 7] = [
    "KHR_mesh_quantization",
    "KHR_texture_transform",
    "KHR_node_visibility",
    "EXT_mesh_gpu_instancing",
    "EXT_texture_webp",
    "KHR_materials_",
    "KHR_lights_",
];

/// Reads a GLB file as [`read`] does.
pub fn read_binary(bytes: &[u8], reading: &mut Reading) -> Result<Vec<(Option<u32>, Part)>> {
    let (text, binary_chunk) = chunks::split(bytes)?;
    // Some exporters pad the JSON with zeros.
    read(decoded(text).trim_end_matches('\0'), binary_chunk, reading)
}

/// Each part, with its level of detail if its name gives one.
pub fn read(text: &str, binary_chunk: &[u8], reading: &mut Reading) -> Result<Vec<(Option<u32>, Part)>> {
    let document = Document::parse(text, binary_chunk)?;
    check_requirements(&document, reading)?;
    let nodes = Nodes::walk(&document, reading)?;

    // Everything is measured against the limits before anything is read.
    let mut meshes = HashMap::new();
    let mut size = Size::default();
    for placed in &nodes.placed {
        let mesh = match meshes.entry(placed.mesh) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => new.insert(Measured::new(&document, placed.mesh, reading)?),
        };
        let copies = placed.count(&document)?.max(1);
        let targets = mesh.weights(placed).iter().filter(|&&weight| weight != 0.0).count();
        for (_, primitive) in &mesh.primitives {
            size.add(primitive.positions, 0, targets)?;
            size.add(primitive.vertices().max(3), primitive.triangles, copies)?;
        }
    }

    let mut materials = Materials::default();
    let mut skins: HashMap<usize, Vec<_>> = HashMap::new();
    let mut parts = Vec::new();
    for placed in nodes.placed.iter().filter(|placed| !meshes[&placed.mesh].primitives.is_empty()) {
        let mesh = &meshes[&placed.mesh];
        let instances = placed.instances(&document, reading)?;
        let joints: &[_] = match placed.node.and_then(|node| node.skin).map(|skin| skins.entry(skin.value()))
        {
            Some(Entry::Occupied(known)) => known.into_mut(),
            Some(Entry::Vacant(new)) => {
                let joints = nodes.joints(&document, *new.key(), reading)?;
                new.insert(joints)
            }
            None => &[],
        };
        let pose = Pose { weights: mesh.weights(placed), joints, instances: &instances };
        for (index, primitive) in &mesh.primitives {
            let material =
                primitive.material().map(|index| materials.get(&document, index, reading)).transpose();
            let part = material.and_then(|found| primitive.read(found.unwrap_or_default(), &pose, reading));
            let part = part.map_err(|cause| format!("mesh {}, primitive {index}: {cause}", placed.mesh))?;
            parts.push((placed.level.or(mesh.level), part));
        }
    }
    Ok(parts)
}

fn check_requirements(document: &Document, reading: &mut Reading) -> Result<()> {
    for name in &document.extensions_required {
        if COMPRESSIONS.contains(&name.as_str()) {
            return Err(format!("it needs the extension {name}; export it again without that compression"));
        }
        // A texture that needs one of the image formats is refused where it is used.
        if !HARMLESS.iter().chain(&UNREAD_IMAGES).any(|known| name.starts_with(known)) {
            reading.note(&format!("it asks for the extension {name}, and was read without it"));
        }
    }
    Ok(())
}

/// A mesh, however many nodes show it.
struct Measured<'a> {
    /// Those that have triangles, each with its index.
    primitives: Vec<(usize, Triangles<'a>)>,
    level: Option<u32>,
    weights: &'a [f32],
}

impl<'a> Measured<'a> {
    fn new(document: &'a Document, index: usize, reading: &mut Reading) -> Result<Self> {
        let mesh = get(&document.meshes, "mesh", index)?;
        let mut primitives = Vec::new();
        for (place, primitive) in mesh.primitives.iter().enumerate() {
            let measured = Triangles::measure(document, primitive, reading);
            let measured = measured.map_err(|cause| format!("mesh {index}, primitive {place}: {cause}"))?;
            primitives.extend(measured.map(|triangles| (place, triangles)));
        }
        Ok(Self {
            primitives,
            level: mesh.name.as_deref().and_then(levels::named),
            weights: mesh.weights.as_deref().unwrap_or_default(),
        })
    }

    /// The weights of its morph targets, which a node may replace.
    fn weights(&self, placed: &Placed<'a>) -> &'a [f32] {
        placed.node.and_then(|node| node.weights.as_deref()).unwrap_or(self.weights)
    }
}
