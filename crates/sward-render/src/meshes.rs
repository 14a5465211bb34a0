//! A variety's meshes on the GPU.

use std::borrow::Borrow;
use std::sync::Arc;

use sward_mesh::{Mesh, Part};
use wgpu::util::DeviceExt;

use crate::{RenderError, Renderer, bindings, pipelines};

pub struct GpuPart {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
    pub material: wgpu::BindGroup,
    pub pipeline: usize,
    /// While a part holds it, other parts can share it.
    _texture: Arc<wgpu::TextureView>,
}

pub struct GpuMeshes {
    /// The parts of each LOD. Never empty.
    pub lods: Vec<Vec<GpuPart>>,
    /// Metres above the root, which is where wind bends the most.
    pub height: f32,
}

impl GpuMeshes {
    pub fn new(
        renderer: &mut Renderer,
        variety: &str,
        lods: &[impl Borrow<Mesh>],
    ) -> Result<Self, RenderError> {
        RenderError::unless(!lods.is_empty(), "the number of meshes", 0, "at least 1")?;
        let lods: Vec<&Mesh> = lods.iter().map(Borrow::borrow).collect();
        let limit = renderer.device.limits().max_buffer_size;
        for part in lods.iter().flat_map(|mesh| mesh.parts()) {
            let bytes = size_of_val(part.vertices()).max(size_of_val(part.indices())) as u64;
            if bytes > limit {
                return Err(RenderError::MeshTooLarge { variety: variety.into(), bytes, limit });
            }
        }
        sward_mesh::decode_textures(lods.iter().copied())?;
        Ok(Self {
            height: lods.iter().map(|mesh| mesh.bounds()[1][1]).fold(1e-3, f32::max),
            lods: (lods.iter())
                .map(|mesh| mesh.parts().iter().map(|part| upload(renderer, part)).collect())
                .collect(),
        })
    }
}

fn upload(renderer: &mut Renderer, part: &Part) -> GpuPart {
    let material = part.material();
    let texture = renderer.textures.view(&renderer.device, &renderer.queue, material);
    let buffer = |contents: &[u8], usage| {
        let label = Some(material.name.as_str());
        renderer.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label, contents, usage })
    };
    // What is drawn from both sides is thin, and lets light through.
    let wrap = if material.double_sided { 0.5 } else { 0.1 };
    let uniform = [material.base_color, [material.alpha_cutoff.unwrap_or(0.0), wrap, 0.0, 0.0]];
    let uniform = buffer(bytemuck::bytes_of(&uniform), wgpu::BufferUsages::UNIFORM);
    let resources = [
        uniform.as_entire_binding(),
        wgpu::BindingResource::TextureView(&texture),
        wgpu::BindingResource::Sampler(&renderer.shared.color_sampler),
    ];
    GpuPart {
        vertices: buffer(bytemuck::cast_slice(part.vertices()), wgpu::BufferUsages::VERTEX),
        indices: buffer(bytemuck::cast_slice(part.indices()), wgpu::BufferUsages::INDEX),
        index_count: part.indices().len() as u32,
        material: bindings::group(&renderer.device, &material.name, &renderer.shared.material, resources),
        pipeline: pipelines::index(material),
        _texture: texture,
    }
}
