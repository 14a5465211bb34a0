//! Binary glTF: a root, a node for each variety, and under that an instanced node for each batch.

mod document;

use std::io::{self, Write};

use glam::DVec3;
use serde_json::{Value, json};
use sward_mesh::Mesh;
use sward_runtime::Batch;

use super::{Encoder, ExportSettings, Source, ground};
use crate::baked::BakedVariety;
use document::{Document, List};

/// The container's length field has 32 bits.
pub const MAX_BYTES: u64 = u32::MAX as u64;

const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// The size of a file, leaving out the varieties' meshes and the JSON.
pub fn expected_bytes(source: &Source, expected: &[f64]) -> u64 {
    const PLANT_BYTES: f64 = 40.0;
    const QUAD_BYTES: f64 = 72.0;
    let quads = ground::quads(source).map_or(0.0, |rect| rect.size().map(f64::from).iter().product());
    (expected.iter().sum::<f64>() * PLANT_BYTES + quads * QUAD_BYTES) as u64
}

/// Writes one mesh alone, as a file that a scene can name.
pub fn write_mesh(name: &str, mesh: &Mesh, out: &mut dyn Write) -> io::Result<()> {
    let mut document = Document::new(&ExportSettings::default())?;
    let mut node = json!({ "name": name });
    if !mesh.parts().is_empty() {
        node["mesh"] = document.mesh(name, mesh.parts())?.into();
    }
    let root = document.push(List::Nodes, &node);
    document.write(top_level(root), out)
}

fn top_level(root: usize) -> Value {
    json!({ "asset": { "version": "2.0", "generator": "sward" }, "scene": 0, "scenes": [{ "nodes": [root] }] })
}

pub struct Glb {
    document: Document,
    /// For each variety that has plants, its mesh and its batches' nodes.
    varieties: Vec<Option<(usize, Vec<usize>)>>,
}

impl Glb {
    pub fn start(source: &Source) -> io::Result<Self> {
        Ok(Self { document: Document::new(&source.settings)?, varieties: vec![None; source.varieties.len()] })
    }

    /// Adds a node that only groups others. glTF forbids an empty list of children.
    fn group(&mut self, mut node: Value, children: Vec<usize>) -> usize {
        if !children.is_empty() {
            node["children"] = children.into();
        }
        self.document.push(List::Nodes, &node)
    }

    fn ground(&mut self, source: &Source) -> io::Result<Option<usize>> {
        let mut patches = Vec::new();
        ground::for_each_patch(source, |patch| {
            let mesh = self.document.mesh(&patch.name, &[patch.part])?;
            let translation = (patch.origin - source.anchor()).to_array();
            let node = json!({ "name": patch.name, "mesh": mesh, "translation": translation });
            patches.push(self.document.push(List::Nodes, &node));
            Ok(())
        })?;
        Ok((!patches.is_empty()).then(|| self.group(json!({ "name": "Terrain" }), patches)))
    }
}

impl Encoder for Glb {
    fn batch(&mut self, source: &Source, _: &mut dyn Write, variety: usize, batch: &Batch) -> io::Result<()> {
        let (document, name) = (&mut self.document, &batch.variety().name);
        let (mesh, nodes) = match &mut self.varieties[variety] {
            Some(known) => known,
            first => first.insert((document.mesh(name, source.mesh(variety).parts())?, Vec::new())),
        };
        let instances = batch.instances().iter();
        let attributes = json!({
            "TRANSLATION": document.vectors(instances.clone().map(|instance| instance.position))?,
            "ROTATION": document.vectors(instances.clone().map(|instance| instance.quaternion()))?,
            "SCALE": document.vectors(instances.map(|instance| instance.scales()))?,
        });
        let node = json!({
            "name": format!("{name}_{}", nodes.len()),
            "mesh": mesh,
            "translation": (DVec3::from(batch.origin()) - source.anchor()).to_array(),
            "extensions": { INSTANCING: { "attributes": attributes } },
        });
        nodes.push(document.push(List::Nodes, &node));
        Ok(())
    }

    fn finish(&mut self, source: &Source, out: &mut dyn Write) -> io::Result<()> {
        let mut children = Vec::new();
        for (variety, written) in source.varieties.iter().zip(std::mem::take(&mut self.varieties)) {
            if let Some((_, nodes)) = written {
                let extras = json!({ "variety": BakedVariety::new(variety) });
                children.push(self.group(json!({ "name": variety.name, "extras": extras }), nodes));
            }
        }
        let instanced = !children.is_empty();
        children.extend(self.ground(source)?);
        let root =
            self.group(json!({ "name": "Sward", "translation": source.anchor().to_array() }), children);

        let mut top = top_level(root);
        if instanced {
            top["extensionsUsed"] = json!([INSTANCING]);
        }
        self.document.write(top, out)
    }
}
