//! A variety's meshes on the GPU.

use std::borrow::Borrow;

use sward_mesh::{Material, Mesh, Part, Texture};
use wgpu::util::DeviceExt;

use crate::{RenderError, Renderer, bindings, mipmaps, pipelines};

pub struct GpuPart {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
    pub material: wgpu::BindGroup,
    pub pipeline: usize,
}

pub struct GpuMeshes {
    /// The parts of each LOD. Never empty.
    pub lods: Vec<Vec<GpuPart>>,
    /// Metres above the root, which is where wind bends the most.
    pub height: f32,
}

/// Textures that are already uploaded, with their cutoffs: LODs and parts often share one.
type Uploaded<'a> = Vec<((Option<&'a Texture>, Option<f32>), wgpu::TextureView)>;

impl GpuMeshes {
    pub fn new(renderer: &Renderer, variety: &str, lods: &[impl Borrow<Mesh>]) -> Result<Self, RenderError> {
        RenderError::unless(!lods.is_empty(), "the number of meshes", 0, "at least 1")?;
        let lods: Vec<&Mesh> = lods.iter().map(Borrow::borrow).collect();
        let limit = renderer.device.limits().max_buffer_size;
        for part in lods.iter().flat_map(|mesh| mesh.parts()) {
            let bytes = size_of_val(part.vertices()).max(size_of_val(part.indices())) as u64;
            if bytes > limit {
                return Err(RenderError::MeshTooLarge { variety: variety.into(), bytes, limit });
            }
        }
        let mut uploaded = Uploaded::new();
        Ok(Self {
            height: lods.iter().map(|mesh| mesh.bounds()[1][1]).fold(1e-3, f32::max),
            lods: (lods.iter())
                .map(|mesh| mesh.parts().iter().map(|part| upload(renderer, part, &mut uploaded)).collect())
                .collect(),
        })
    }
}

fn upload<'a>(renderer: &Renderer, part: &'a Part, uploaded: &mut Uploaded<'a>) -> GpuPart {
    let material = part.material();
    let buffer = |contents: &[u8], usage| {
        let label = Some(material.name.as_str());
        renderer.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label, contents, usage })
    };
    let key = (material.texture.as_deref(), material.alpha_cutoff);
    let index = uploaded.iter().position(|(other, _)| *other == key).unwrap_or_else(|| {
        uploaded.push((key, upload_texture(renderer, material)));
        uploaded.len() - 1
    });
    // What is drawn from both sides is thin, and lets light through.
    let wrap = if material.double_sided { 0.5 } else { 0.1 };
    let uniform = [material.base_color, [material.alpha_cutoff.unwrap_or(0.0), wrap, 0.0, 0.0]];
    let uniform = buffer(bytemuck::bytes_of(&uniform), wgpu::BufferUsages::UNIFORM);
    let resources = [
        uniform.as_entire_binding(),
        wgpu::BindingResource::TextureView(&uploaded[index].1),
        wgpu::BindingResource::Sampler(&renderer.shared.color_sampler),
    ];
    GpuPart {
        vertices: buffer(bytemuck::cast_slice(part.vertices()), wgpu::BufferUsages::VERTEX),
        indices: buffer(bytemuck::cast_slice(part.indices()), wgpu::BufferUsages::INDEX),
        index_count: part.indices().len() as u32,
        material: bindings::group(&renderer.device, &material.name, &renderer.shared.material, resources),
        pipeline: pipelines::index(material),
    }
}

fn upload_texture(renderer: &Renderer, material: &Material) -> wgpu::TextureView {
    let max_side = renderer.device.limits().max_texture_dimension_2d;
    let levels = match &material.texture {
        Some(texture) => mipmaps::levels(texture, material.alpha_cutoff, max_side),
        None => vec![mipmaps::Level { size: [1, 1], pixels: vec![255; 4] }],
    };
    let [width, height] = levels[0].size;
    let descriptor = wgpu::TextureDescriptor {
        label: Some(&material.name),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
        mip_level_count: levels.len() as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba8UnormSrgb,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let pixels: Vec<u8> = levels.into_iter().flat_map(|level| level.pixels).collect();
    let texture =
        renderer.device.create_texture_with_data(&renderer.queue, &descriptor, Default::default(), &pixels);
    texture.create_view(&Default::default())
}
