//! glTF allows no base colour above 1, which a tint can give. The excess goes into the vertices and the texture.

use std::borrow::Cow;

use glam::{Vec3, Vec4};
use sward_mesh::{MeshError, Part, Texture, linear_to_srgb, srgb_to_linear};

/// Two factors of 1 or more, whose product makes up for clamping a part's base colour.
pub struct Excess {
    pub for_vertices: Vec3,
    pub for_texture: Vec3,
}

impl Excess {
    /// The vertices take as much as they have room for, since a brighter texture is a second image in the file.
    pub fn of(part: &Part) -> Self {
        let excess = Vec3::from_slice(&part.material().base_color).clamp(Vec3::ONE, Vec3::MAX);
        if excess == Vec3::ONE || part.material().texture.is_none() {
            return Self { for_vertices: excess, for_texture: Vec3::ONE };
        }
        let colors = part.vertices().iter().map(|vertex| Vec3::from_slice(&vertex.color));
        let room = colors.fold(Vec3::ZERO, Vec3::max).min(Vec3::ONE).recip();
        let for_vertices = excess.min(room);
        Self { for_vertices, for_texture: excess / for_vertices }
    }

    pub fn vertex_colors(&self, part: &Part) -> Vec<[f32; 4]> {
        let colors =
            part.vertices().iter().map(|vertex| Vec4::from(vertex.color) * self.for_vertices.extend(1.0));
        colors.map(|color| color.clamp(Vec4::ZERO, Vec4::ONE).into()).collect()
    }
}

pub fn brightened(texture: &Texture, factor: Vec3) -> Result<Cow<'_, Texture>, MeshError> {
    if factor == Vec3::ONE {
        return Ok(Cow::Borrowed(texture));
    }
    let tables: [[u8; 256]; 3] = factor.to_array().map(|factor| {
        std::array::from_fn(|byte| {
            (linear_to_srgb(srgb_to_linear(byte as f32 / 255.0) * factor) * 255.0).round() as u8
        })
    });
    let mut pixels = texture.decode()?.to_vec();
    for pixel in pixels.chunks_exact_mut(4) {
        pixel.iter_mut().zip(&tables).for_each(|(byte, table)| *byte = table[usize::from(*byte)]);
    }
    Texture::new(texture.width(), texture.height(), pixels).map(Cow::Owned)
}
