//! A Godot 4 scene: a root, a node for each variety, and under that a `MultiMeshInstance3D` for each batch.
//!
//! The format wants every resource before the first node, so resources stream out and nodes wait.

mod mesh;

use std::io::{self, Write};

use glam::DVec3;
use sward_runtime::Batch;

use super::{Encoder, Source, ground, text};
use crate::baked::settings_of;
use mesh::Resources;

const GROUND: &str = "Terrain";

pub struct Tscn {
    resources: Resources,
    /// For each variety, the origin of each of its batches.
    origins: Vec<Vec<DVec3>>,
    buffer: Vec<u8>,
}

impl Tscn {
    pub fn start(source: &Source, out: &mut dyn Write) -> io::Result<Self> {
        writeln!(out, "[gd_scene format=3]")?;
        let origins = vec![Vec::new(); source.varieties.len()];
        Ok(Self { resources: Resources::default(), origins, buffer: Vec::new() })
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
        let origins = &mut self.origins[variety];
        if origins.is_empty() {
            self.resources.mesh(out, &format!("Mesh_{variety}"), source.mesh(variety).parts())?;
        }
        // Godot sets properties in the order given, and the format cannot change once the count is set.
        writeln!(out, "\n[sub_resource type=\"MultiMesh\" id=\"MultiMesh_{variety}_{}\"]", origins.len())?;
        writeln!(out, "transform_format = 1\ninstance_count = {}", batch.instances().len())?;
        writeln!(out, "mesh = SubResource(\"Mesh_{variety}\")")?;
        origins.push(batch.origin().into());

        self.buffer.clear();
        for instance in batch.instances() {
            text::push_list(&mut self.buffer, instance.matrix().into_iter().flatten());
        }
        write!(out, "buffer = PackedFloat32Array(")?;
        out.write_all(text::closed(&self.buffer))?;
        writeln!(out, ")")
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
        for (variety, (node, origins)) in nodes.iter().zip(&self.origins).enumerate() {
            let settings = settings_of(source.varieties[variety]);
            writeln!(out, "\n[node name=\"{node}\" type=\"Node3D\" parent=\".\"]")?;
            writeln!(out, "metadata/variety = {}", string(&settings.name))?;
            writeln!(out, "metadata/settings = {}", string(&serde_json::to_string(&settings)?))?;
            for (index, origin) in origins.iter().enumerate() {
                writeln!(
                    out,
                    "\n[node name=\"{node}_{index}\" type=\"MultiMeshInstance3D\" parent=\"{node}\"]"
                )?;
                translate(out, origin - anchor)?;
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
