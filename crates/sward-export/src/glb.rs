//! Binary glTF: a root, a node for each variety, and under that an instanced node for each batch.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, Write};

use glam::DVec3;
use serde_json::{Value, json};
use sward_gltf::GlbWriter;
use sward_runtime::Batch;

use super::baked::settings_of;
use super::shapes::{Look, Shapes};
use super::spool::scratch_file;
use super::{Encoder, Source, ground};

const INSTANCING: &str = "EXT_mesh_gpu_instancing";

/// The size of a file, leaving out the varieties' meshes and the JSON.
pub fn expected_bytes(source: &Source, expected: &[f64]) -> u64 {
    const PLANT_BYTES: f64 = 40.0;
    const QUAD_BYTES: f64 = 72.0;
    let quads = ground::quads(source).map_or(0.0, |rect| rect.size().map(f64::from).iter().product());
    (expected.iter().sum::<f64>() * PLANT_BYTES + quads * QUAD_BYTES) as u64
}

pub struct Glb {
    document: GlbWriter<File>,
    shapes: Shapes,
    /// The meshes in the file.
    meshes: HashMap<Look, usize>,
    /// By shape, the mesh that holds its vertices.
    originals: HashMap<usize, usize>,
    /// For each variety that has plants, its mesh and its batches' nodes.
    varieties: Vec<Option<(usize, Vec<usize>)>>,
}

impl Glb {
    pub fn start(source: &Source) -> io::Result<Self> {
        let document = GlbWriter::new(scratch_file(&source.settings)?);
        let varieties = vec![None; source.varieties.len()];
        Ok(Self {
            document,
            shapes: Shapes::default(),
            meshes: HashMap::new(),
            originals: HashMap::new(),
            varieties,
        })
    }

    /// A glTF mesh names its materials, so each tint needs one. Those of one shape share their vertices.
    fn mesh(&mut self, source: &Source, variety: usize) -> io::Result<usize> {
        let look = self.shapes.look(source, variety)?;
        if let Some(&mesh) = self.meshes.get(&look) {
            return Ok(mesh);
        }
        let (name, tinted) = (&source.varieties[variety].name, self.shapes.tinted(look));
        let mesh = match self.originals.get(&look.shape) {
            Some(&original) => self.document.add_variant(name, original, tinted.parts())?,
            None => self.document.add_mesh(name, tinted.parts())?,
        };
        self.meshes.insert(look, mesh);
        self.originals.entry(look.shape).or_insert(mesh);
        Ok(mesh)
    }

    /// Adds a node that only groups others. glTF forbids an empty list of children.
    fn group(&mut self, mut node: Value, children: Vec<usize>) -> usize {
        if !children.is_empty() {
            node["children"] = children.into();
        }
        self.document.add_node(&node)
    }

    fn ground(&mut self, source: &Source) -> io::Result<Option<usize>> {
        let mut patches = Vec::new();
        ground::for_each_patch(source, |patch| {
            let mesh = self.document.add_mesh(&patch.name, &[patch.part])?;
            let translation = (patch.origin - source.anchor()).to_array();
            let node = json!({ "name": patch.name, "mesh": mesh, "translation": translation });
            patches.push(self.document.add_node(&node));
            Ok(())
        })?;
        Ok((!patches.is_empty()).then(|| self.group(json!({ "name": "Terrain" }), patches)))
    }
}

impl Encoder for Glb {
    fn batch(&mut self, source: &Source, _: &mut dyn Write, variety: usize, batch: &Batch) -> io::Result<()> {
        let (mesh, mut nodes) = match self.varieties[variety].take() {
            Some(known) => known,
            None => (self.mesh(source, variety)?, Vec::new()),
        };
        let document = &mut self.document;
        let name = &batch.variety().name;
        let instances = batch.instances().iter();
        let attributes = json!({
            "TRANSLATION": document.add_vectors(instances.clone().map(|instance| instance.position))?,
            "ROTATION": document.add_vectors(instances.clone().map(|instance| instance.quaternion()))?,
            "SCALE": document.add_vectors(instances.map(|instance| instance.scales()))?,
        });
        let node = json!({
            "name": format!("{name}_{}", nodes.len()),
            "mesh": mesh,
            "translation": (DVec3::from(batch.origin()) - source.anchor()).to_array(),
            "extensions": { INSTANCING: { "attributes": attributes } },
        });
        nodes.push(document.add_node(&node));
        self.varieties[variety] = Some((mesh, nodes));
        Ok(())
    }

    fn finish(&mut self, source: &Source, out: &mut dyn Write) -> io::Result<()> {
        let mut children = Vec::new();
        for (variety, written) in source.varieties.iter().zip(std::mem::take(&mut self.varieties)) {
            if let Some((_, nodes)) = written {
                let extras = json!({ "variety": settings_of(variety) });
                children.push(self.group(json!({ "name": variety.name, "extras": extras }), nodes));
            }
        }
        let instanced = !children.is_empty();
        children.extend(self.ground(source)?);
        let root =
            self.group(json!({ "name": "Sward", "translation": source.anchor().to_array() }), children);

        let extensions: &[&str] = if instanced { &[INSTANCING] } else { &[] };
        self.document.finish(root, extensions, out)
    }
}
