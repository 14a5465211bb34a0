//! A Godot 4 scene: a root, a node for each variety, and under that a `MultiMeshInstance3D` for each batch.
//!
//! The format wants every resource before the first node, so resources stream out and nodes wait.

mod mesh;

use std::collections::HashMap;
use std::io::{self, Write};

use glam::DVec3;
use sward_runtime::Batch;

use super::shapes::{Look, Shapes};
use super::{Encoder, Source, ground, text};
use crate::baked::settings_of;
use mesh::Resources;

const GROUND: &str = "Terrain";

/// Godot's `MAX_MESH_SURFACES`. It drops any further surface of a mesh.
const MAX_SURFACES: usize = 256;

pub struct Tscn {
    resources: Resources,
    shapes: Shapes,
    /// What the first variety of each look was given.
    looks: HashMap<Look, Written>,
    /// By shape, the ids of its first meshes.
    originals: HashMap<usize, Vec<String>>,
    varieties: Vec<Written>,
    buffer: Vec<u8>,
}

/// What the file has of a variety so far.
#[derive(Clone, Default)]
struct Written {
    /// The ids of its meshes: one, unless it has more materials than a mesh can hold.
    meshes: Vec<String>,
    /// A material that takes the place of its mesh's only one.
    material: Option<usize>,
    /// The origin of each of its multimeshes.
    origins: Vec<DVec3>,
}

impl Tscn {
    pub fn start(source: &Source, out: &mut dyn Write) -> io::Result<Self> {
        writeln!(out, "[gd_scene format=3]")?;
        Ok(Self {
            resources: Resources::default(),
            shapes: Shapes::default(),
            looks: HashMap::new(),
            originals: HashMap::new(),
            varieties: vec![Written::default(); source.varieties.len()],
            buffer: Vec::new(),
        })
    }

    /// Writes a variety's meshes, unless another variety's will serve.
    fn meshes(&mut self, source: &Source, out: &mut dyn Write, variety: usize) -> io::Result<Written> {
        let look = self.shapes.look(source, variety)?;
        if let Some(written) = self.looks.get(&look) {
            return Ok(written.clone());
        }
        let mut written = Written::default();
        match (self.shapes.tinted(look).parts(), self.originals.get(&look.shape)) {
            // A multimesh's node can replace all of a mesh's materials with one, but not each with its own.
            ([part], Some(ids)) => {
                written.meshes = ids.clone();
                written.material = Some(self.resources.material(out, part.material())?);
            }
            (parts, _) => {
                for (index, parts) in parts.chunks(MAX_SURFACES).enumerate() {
                    let id = if index == 0 {
                        format!("Mesh_{variety}")
                    } else {
                        format!("Mesh_{variety}_{index}")
                    };
                    self.resources.mesh(out, &id, parts)?;
                    written.meshes.push(id);
                }
            }
        }
        self.originals.entry(look.shape).or_insert_with(|| written.meshes.clone());
        self.looks.insert(look, written.clone());
        Ok(written)
    }
}

impl Encoder for Tscn {
    fn batch(
        &mut self,
        source: &Source,
        out: &mut dyn Write,
        variety: usize,
        batch: &Batch,
    ) -> io::Result<()> {
        if self.varieties[variety].meshes.is_empty() {
            self.varieties[variety] = self.meshes(source, out, variety)?;
        }
        self.buffer.clear();
        for instance in batch.instances() {
            text::push_list(&mut self.buffer, instance.matrix().into_iter().flatten());
        }
        let Written { meshes, origins, .. } = &mut self.varieties[variety];
        for mesh in meshes {
            // Godot sets properties in the order given, and the format cannot change once the count is set.
            writeln!(
                out,
                "\n[sub_resource type=\"MultiMesh\" id=\"MultiMesh_{variety}_{}\"]",
                origins.len()
            )?;
            writeln!(out, "transform_format = 1\ninstance_count = {}", batch.instances().len())?;
            writeln!(out, "mesh = SubResource(\"{mesh}\")")?;
            origins.push(batch.origin().into());
            write!(out, "buffer = PackedFloat32Array(")?;
            out.write_all(text::closed(&self.buffer))?;
            writeln!(out, ")")?;
        }
        Ok(())
    }

    fn finish(&mut self, source: &Source, out: &mut dyn Write) -> io::Result<()> {
        let mut patches = Vec::new();
        ground::for_each_patch(source, |patch| {
            self.resources.mesh(out, &patch.name, &[patch.part])?;
            patches.push((patch.name, patch.origin));
            Ok(())
        })?;

        let anchor = source.anchor();
        writeln!(out, "\n[node name=\"Sward\" type=\"Node3D\"]")?;
        translate(out, anchor)?;
        let nodes = text::identifiers(source.varieties.iter().map(|variety| &*variety.name), GROUND);
        for variety in source.chosen() {
            let node = &nodes[variety];
            let written = &self.varieties[variety];
            let settings = settings_of(source.varieties[variety]);
            writeln!(out, "\n[node name=\"{node}\" type=\"Node3D\" parent=\".\"]")?;
            writeln!(out, "metadata/variety = {}", string(&settings.name))?;
            writeln!(out, "metadata/settings = {}", string(&serde_json::to_string(&settings)?))?;
            for (index, origin) in written.origins.iter().enumerate() {
                writeln!(
                    out,
                    "\n[node name=\"{node}_{index}\" type=\"MultiMeshInstance3D\" parent=\"{node}\"]"
                )?;
                translate(out, origin - anchor)?;
                if let Some(material) = written.material {
                    writeln!(out, "material_override = SubResource(\"Material_{material}\")")?;
                }
                writeln!(out, "multimesh = SubResource(\"MultiMesh_{variety}_{index}\")")?;
            }
        }

        if !patches.is_empty() {
            writeln!(out, "\n[node name=\"{GROUND}\" type=\"Node3D\" parent=\".\"]")?;
        }
        for (name, origin) in patches {
            writeln!(out, "\n[node name=\"{name}\" type=\"MeshInstance3D\" parent=\"{GROUND}\"]")?;
            translate(out, origin - anchor)?;
            writeln!(out, "mesh = SubResource(\"{name}\")")?;
        }
        Ok(())
    }
}

fn translate(out: &mut dyn Write, by: DVec3) -> io::Result<()> {
    if by != DVec3::ZERO {
        writeln!(out, "transform = Transform3D(1, 0, 0, 0, 1, 0, 0, 0, 1, {})", text::list(by.to_array()))?;
    }
    Ok(())
}

fn string(string: &str) -> String {
    text::quoted(string, |byte| format!("\\u{byte:04x}"))
}
