//! Meshes, materials and textures as resources inside a Godot scene, in the layout of Godot 4.2 and later.

use std::collections::HashMap;
use std::io::{self, Write};
use std::sync::Arc;

use bytemuck::cast_slice;
use glam::{Vec2, Vec3, Vec3Swizzles};
use sward_mesh::{Material, Part, Texture, linear_to_srgb};

use super::string;
use crate::color::srgb_byte;
use crate::text::{self, SEPARATOR};

/// `Mesh.ArrayFormat`: vertex, normal, tangent, colour, UV and index, with the flag of the 4.2 layout.
const SURFACE_FORMAT: u64 = 0b1_1111 | 1 << 12 | 1 << 35;
const PRIMITIVE_TRIANGLES: u32 = 3;

/// Pixels are spelt out as decimal bytes, so larger mipmaps are left out to keep the scene usable.
const MAX_TEXTURE_SIDE: u32 = 1024;

/// The materials and textures already in the file, with the numbers in their ids.
#[derive(Default)]
pub struct Resources {
    /// By the text of their properties.
    materials: HashMap<Vec<u8>, usize>,
    /// Each with the bits of the cutoff that its mipmaps were made for.
    textures: HashMap<(Arc<Texture>, Option<u32>), usize>,
}

impl Resources {
    pub fn mesh(&mut self, out: &mut dyn Write, id: &str, parts: &[Part]) -> io::Result<()> {
        let materials = parts.iter().map(|part| self.material(out, part.material()));
        let materials = materials.collect::<io::Result<Vec<_>>>()?;
        write!(out, "\n[sub_resource type=\"ArrayMesh\" id=\"{id}\"]\n_surfaces = [")?;
        for (index, (part, material)) in parts.iter().zip(materials).enumerate() {
            if index > 0 {
                out.write_all(SEPARATOR)?;
            }
            surface(out, part, material)?;
        }
        writeln!(out, "]")
    }

    pub fn material(&mut self, out: &mut dyn Write, material: &Material) -> io::Result<usize> {
        let texture =
            material.texture.as_ref().map(|texture| self.texture(out, texture, material.alpha_cutoff));
        let properties = properties(material, texture.transpose()?)?;
        if let Some(&index) = self.materials.get(&properties) {
            return Ok(index);
        }
        let index = self.materials.len();
        writeln!(out, "\n[sub_resource type=\"StandardMaterial3D\" id=\"Material_{index}\"]")?;
        out.write_all(&properties)?;
        self.materials.insert(properties, index);
        Ok(index)
    }

    fn texture(
        &mut self,
        out: &mut dyn Write,
        texture: &Arc<Texture>,
        cutoff: Option<f32>,
    ) -> io::Result<usize> {
        let next = self.textures.len();
        let index = *self.textures.entry((texture.clone(), cutoff.map(f32::to_bits))).or_insert(next);
        if index != next {
            return Ok(index);
        }
        let levels = texture.mipmaps(cutoff, MAX_TEXTURE_SIDE);

        // Godot makes no mipmaps for an embedded image. It takes every level down to 1 × 1, one after another.
        let [width, height] = [levels[0].width(), levels[0].height()];
        let pixels = levels.iter().map(Texture::pixels).collect::<Vec<_>>().concat();
        writeln!(out, "\n[sub_resource type=\"Image\" id=\"Image_{index}\"]\ndata = {{")?;
        byte_array(out, "data", &pixels)?;
        writeln!(
            out,
            "\"format\": \"RGBA8\",\n\"height\": {height},\n\"mipmaps\": true,\n\"width\": {width}\n}}"
        )?;
        writeln!(out, "\n[sub_resource type=\"ImageTexture\" id=\"Texture_{index}\"]")?;
        writeln!(out, "image = SubResource(\"Image_{index}\")")?;
        Ok(index)
    }
}

fn properties(material: &Material, texture: Option<usize>) -> io::Result<Vec<u8>> {
    let mut out = Vec::new();
    writeln!(out, "resource_name = {}", string(&material.name))?;
    if let Some(cutoff) = material.alpha_cutoff {
        writeln!(out, "transparency = 2\nalpha_scissor_threshold = {}", text::list([cutoff]))?;
    }
    if material.double_sided {
        writeln!(out, "cull_mode = 2")?;
    }
    writeln!(out, "vertex_color_use_as_albedo = true\nvertex_color_is_srgb = true")?;
    // A tint may pass 1, which Godot allows.
    let [red, green, blue, alpha] = material.base_color;
    let color = [linear_to_srgb(red), linear_to_srgb(green), linear_to_srgb(blue), alpha];
    writeln!(out, "albedo_color = Color({})", text::list(color))?;
    if let Some(texture) = texture {
        writeln!(out, "albedo_texture = SubResource(\"Texture_{texture}\")")?;
    }
    Ok(out)
}

fn surface(out: &mut dyn Write, part: &Part, material: usize) -> io::Result<()> {
    let vertices = part.vertices();
    // All the positions come first, then each vertex's normal and tangent.
    let mut geometry: Vec<u8> = vertices.iter().flat_map(|v| v.position).flat_map(f32::to_le_bytes).collect();
    let mut attributes = Vec::new();
    for vertex in vertices {
        geometry.extend_from_slice(cast_slice(&normal_and_tangent(vertex.normal.into())));
        attributes.extend(color_bytes(vertex.color));
        attributes.extend_from_slice(cast_slice(&vertex.uv));
    }
    // Godot's front faces wind clockwise, and it infers the indices' width from the vertex count.
    let clockwise = part.indices().chunks_exact(3).flat_map(|corners| [corners[0], corners[2], corners[1]]);
    let index_bytes = if vertices.len() <= 1 << 16 { 2 } else { 4 };
    let indices: Vec<u8> =
        clockwise.flat_map(|index| index.to_le_bytes().into_iter().take(index_bytes)).collect();

    let positions = vertices.iter().map(|vertex| Vec3::from(vertex.position));
    let (min, max) = (positions.clone().fold(Vec3::MAX, Vec3::min), positions.fold(Vec3::MIN, Vec3::max));
    writeln!(
        out,
        "{{\n\"aabb\": AABB({}, {}),",
        text::list(min.to_array()),
        text::list((max - min).to_array())
    )?;
    byte_array(out, "attribute_data", &attributes)?;
    writeln!(out, "\"format\": {SURFACE_FORMAT},\n\"index_count\": {},", part.indices().len())?;
    byte_array(out, "index_data", &indices)?;
    writeln!(out, "\"material\": SubResource(\"Material_{material}\"),")?;
    writeln!(out, "\"primitive\": {PRIMITIVE_TRIANGLES},\n\"vertex_count\": {},", vertices.len())?;
    byte_array(out, "vertex_data", &geometry)?;
    write!(out, "\"uv_scale\": Vector4(0, 0, 0, 0)\n}}")
}

fn byte_array(out: &mut dyn Write, key: &str, bytes: &[u8]) -> io::Result<()> {
    let mut list = Vec::new();
    for &byte in bytes {
        text::push_integer(&mut list, byte);
        list.extend_from_slice(SEPARATOR);
    }
    write!(out, "\"{key}\": PackedByteArray(")?;
    out.write_all(text::closed(&list))?;
    writeln!(out, "),")
}

fn color_bytes([red, green, blue, alpha]: [f32; 4]) -> [u8; 4] {
    [srgb_byte(red), srgb_byte(green), srgb_byte(blue), (alpha * 255.0).round() as u8]
}

/// Godot wants a tangent with every normal. Its y is folded into the upper half, which means right-handed.
fn normal_and_tangent(normal: Vec3) -> [u16; 4] {
    let normal = normal.normalize_or(Vec3::Y);
    let [normal, tangent] = [normal, normal.any_orthonormal_vector()].map(octahedral);
    match [normal.x, normal.y, tangent.x, tangent.y * 0.5 + 0.5].map(|share| (share * 65535.0).round() as u16)
    {
        // Godot's shaders take this one tangent as the mark of a compressed mesh. Every corner of the square means -z.
        [x, y, 0, u16::MAX] => [x, y, u16::MAX, u16::MAX],
        encoded => encoded,
    }
}

/// A direction as a point of the unit square.
fn octahedral(direction: Vec3) -> Vec2 {
    let point = direction / direction.abs().element_sum();
    let unfolded = if point.z >= 0.0 { point.xy() } else { (1.0 - point.yx().abs()).copysign(point.xy()) };
    unfolded * 0.5 + 0.5
}
