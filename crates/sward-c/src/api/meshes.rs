//! Meshes

use crate::boundary::{Out, Result, guard, not_found};
use crate::{SwardStatus, SwardVariety, SwardWorld, state};
use bytemuck::{Pod, Zeroable, cast_slice};
use sward_mesh::Part;

/// One corner of a triangle, in 48 bytes.
#[repr(C)]
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
pub struct SwardVertex {
    /// Metres from the point where the plant meets the ground.
    pub position: [f32; 3],
    /// A unit vector.
    pub normal: [f32; 3],
    /// From the texture's top left corner.
    pub uv: [f32; 2],
    /// Linear RGBA.
    pub color: [f32; 4],
}

/// Triangles that share a material. Their colour is the product of the base colour, the texture and the vertex colour.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct SwardMeshPart {
    /// The vertices.
    pub vertices: *const SwardVertex,
    /// The length of `vertices`.
    pub vertex_count: usize,
    /// Three for each triangle.
    pub indices: *const u32,
    /// The length of `indices`.
    pub index_count: usize,
    /// Four bytes to a pixel, sRGB with straight alpha, top row first. Null if there is no texture.
    pub texture: *const u8,
    /// The texture's width and height.
    pub texture_size: [u32; 2],
    /// Linear RGBA.
    pub base_color: [f32; 4],
    /// Whatever has less alpha than this is cut out. It is 0 for an opaque part.
    pub alpha_cutoff: f32,
    /// Whether back faces are drawn too.
    pub double_sided: bool,
}

/// The parts of the mesh that a variety draws at a LOD. Their pointers are valid until `sward_world_set_flora`.
#[unsafe(no_mangle)]
pub extern "C" fn sward_variety_mesh(
    world: SwardWorld,
    variety: SwardVariety,
    lod: u32,
    parts: Out<SwardMeshPart>,
    capacity: usize,
    count: Out<usize>,
) -> SwardStatus {
    guard(|| {
        let parts = parts.buffer(capacity, count, "parts")?;
        state::read(world, |state| {
            let meshes = &state.varieties.get(variety)?.meshes;
            let mesh = meshes
                .get(lod as usize)
                .or(meshes.last())
                .ok_or_else(|| not_found("the variety has no mesh"))?;
            sward_mesh::check_textures([&**mesh])?;
            parts.finish_with(mesh.parts().iter().map(describe).collect::<Result<Vec<_>>>()?)
        })
    })
}

fn describe(part: &Part) -> Result<SwardMeshPart> {
    let material = part.material();
    let texture = material.texture.as_deref();
    let pixels = texture.map(|texture| texture.decode()).transpose()?;
    Ok(SwardMeshPart {
        vertices: cast_slice(part.vertices()).as_ptr(),
        vertex_count: part.vertices().len(),
        indices: part.indices().as_ptr(),
        index_count: part.indices().len(),
        texture: pixels.map_or(std::ptr::null(), <[u8]>::as_ptr),
        texture_size: texture.map_or([0; 2], |texture| [texture.width(), texture.height()]),
        base_color: material.base_color,
        alpha_cutoff: material.alpha_cutoff.unwrap_or(0.0),
        double_sided: material.double_sided,
    })
}
