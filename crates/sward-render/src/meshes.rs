//! A variety's meshes on the GPU.

use std::borrow::Borrow;
use std::sync::{Arc, OnceLock};

use sward_mesh::{Impostor, Mesh, Part, Silhouette};
use wgpu::util::DeviceExt;

use crate::impostors::{self, GpuImpostor};
use crate::{Detail, Outline, RenderError, Renderer, bindings, pipelines};

pub struct GpuPart {
    pub vertices: wgpu::Buffer,
    pub indices: wgpu::Buffer,
    pub index_count: u32,
    pub material: wgpu::BindGroup,
    /// For a level that shows whole, and for one that cross-fades.
    pub pipelines: [usize; 2],
    /// While a part holds it, other parts can share it.
    pub _texture: Option<Arc<wgpu::TextureView>>,
}

impl GpuPart {
    pub fn bind(&self, pass: &mut wgpu::RenderPass, instances: wgpu::BufferSlice) {
        pass.set_bind_group(2, &self.material, &[]);
        pass.set_vertex_buffer(0, self.vertices.slice(..));
        pass.set_vertex_buffer(1, instances);
        pass.set_index_buffer(self.indices.slice(..), wgpu::IndexFormat::Uint32);
    }
}

pub struct GpuMeshes {
    /// The parts of each LOD. Never empty.
    pub lods: Vec<Arc<[GpuPart]>>,
    /// Around every LOD.
    bounds: [[f32; 3]; 2],
    /// One that the host gave.
    pub own_impostor: Option<GpuImpostor>,
    /// Each LOD, for what is worked out of it only when it is needed.
    sources: Vec<(Mesh, OnceLock<Silhouette>)>,
    baked_impostor: OnceLock<GpuImpostor>,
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
            lods: (lods.iter())
                .map(|mesh| mesh.parts().iter().map(|part| upload(renderer, part)).collect())
                .collect(),
            bounds: lods
                .iter()
                .map(|mesh| mesh.bounds())
                .fold([[0.0; 3]; 2], sward_runtime::hism::merge_bounds),
            own_impostor: None,
            sources: lods.into_iter().map(|mesh| (mesh.clone(), OnceLock::new())).collect(),
            baked_impostor: OnceLock::new(),
        })
    }

    pub fn outline(&self) -> Outline {
        Outline::new(self.bounds, self.lods.len())
    }

    pub fn parts(&self, renderer: &Renderer, detail: Detail) -> &Arc<[GpuPart]> {
        match detail {
            Detail::Mesh(lod) => &self.lods[lod],
            Detail::Impostor => &self.impostor(renderer).parts,
        }
    }

    /// The mean luminance, which is never zero.
    pub fn brightness(&self, renderer: &Renderer, detail: Detail) -> f32 {
        let brightness = match detail {
            Detail::Mesh(lod) => self.silhouette(lod).brightness,
            Detail::Impostor => self.impostor(renderer).brightness,
        };
        brightness.max(1e-4)
    }

    pub fn silhouette(&self, lod: usize) -> &Silhouette {
        let (mesh, silhouette) = &self.sources[lod];
        silhouette.get_or_init(|| Silhouette::of(mesh))
    }

    pub fn impostor(&self, renderer: &Renderer) -> &GpuImpostor {
        let finest = &self.sources[0].0;
        let bake = || {
            let mut baked =
                renderer.meshes.values().filter_map(|other| Some((other, other.baked_impostor.get()?)));
            let equal = baked.find(|(other, _)| other.sources[0].0 == *finest);
            let upload = || impostors::upload(renderer, &Impostor::bake(finest, Impostor::USUAL_SIZE));
            equal.map_or_else(upload, |(_, impostor)| impostor.clone())
        };
        self.own_impostor.as_ref().unwrap_or_else(|| self.baked_impostor.get_or_init(bake))
    }
}

/// How far light reaches round a surface of which this share is double-sided. What is drawn from both sides is thin,
/// and lets light through.
pub fn wrap(double_sided: f32) -> f32 {
    0.1 + 0.4 * double_sided
}

fn upload(renderer: &mut Renderer, part: &Part) -> GpuPart {
    let material = part.material();
    let texture = renderer.textures.view(&renderer.device, &renderer.queue, material);
    let buffer = |contents: &[u8], usage| {
        let label = Some(material.name.as_str());
        renderer.device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label, contents, usage })
    };
    let wrap = wrap(material.double_sided.into());
    let uniform = [material.base_color, [material.alpha_cutoff.unwrap_or(f32::MIN), wrap, 0.0, 0.0]];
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
        pipelines: [false, true].map(|fades| pipelines::index(material, fades)),
        _texture: Some(texture),
    }
}
