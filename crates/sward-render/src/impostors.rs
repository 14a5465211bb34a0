//! An impostor on the GPU: a quad, and three arrays of pictures.

use std::sync::Arc;

use sward_mesh::Impostor;
use wgpu::util::DeviceExt;

use crate::meshes::{GpuPart, wrap};
use crate::{Renderer, bindings, pipelines};

#[derive(Clone)]
pub struct GpuImpostor {
    /// The quad alone.
    pub parts: Arc<[GpuPart]>,
    pub brightness: f32,
}

pub fn upload(renderer: &Renderer, impostor: &Impostor) -> GpuImpostor {
    let (device, label) = (&renderer.device, Some("sward impostor"));
    let count = Impostor::AZIMUTHS * Impostor::ELEVATIONS;
    let pictures = |format, pixels: &[u8]| {
        // OpenGL takes square layers in sixes for cubes, so there is one to spare.
        let pixels = [pixels, &pixels[..pixels.len() / count as usize]].concat();
        let descriptor = wgpu::TextureDescriptor {
            label,
            size: wgpu::Extent3d {
                width: impostor.size(),
                height: impostor.size(),
                depth_or_array_layers: count + 1,
            },
            mip_level_count: impostor.size().ilog2() + 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage: wgpu::TextureUsages::TEXTURE_BINDING,
            view_formats: &[],
        };
        let order = wgpu::util::TextureDataOrder::LayerMajor;
        device
            .create_texture_with_data(&renderer.queue, &descriptor, order, &pixels)
            .create_view(&Default::default())
    };
    let buffer = |contents: &[u8], usage| {
        device.create_buffer_init(&wgpu::util::BufferInitDescriptor { label, contents, usage })
    };
    let ([x, y, z], [width, height, depth]) = (impostor.center(), impostor.radii());
    let uniform = [[x, y, z, wrap(impostor.double_sided())], [width, height, depth, 0.0]];
    let uniform = buffer(bytemuck::bytes_of(&uniform), wgpu::BufferUsages::UNIFORM);
    let colors = pictures(wgpu::TextureFormat::Rgba8UnormSrgb, impostor.colors().as_flattened());
    let surfaces = pictures(wgpu::TextureFormat::Rgba8Snorm, bytemuck::cast_slice(impostor.surfaces()));
    let sheets = pictures(wgpu::TextureFormat::Rgba8Snorm, bytemuck::cast_slice(impostor.sheets()));
    let resources = [
        uniform.as_entire_binding(),
        wgpu::BindingResource::TextureView(&colors),
        wgpu::BindingResource::TextureView(&surfaces),
        wgpu::BindingResource::TextureView(&sheets),
        wgpu::BindingResource::Sampler(&renderer.shared.clamping_sampler),
    ];
    let (corners, indices) = Impostor::quad();
    let quad = GpuPart {
        vertices: buffer(bytemuck::cast_slice(&corners), wgpu::BufferUsages::VERTEX),
        indices: buffer(bytemuck::cast_slice(&indices), wgpu::BufferUsages::INDEX),
        index_count: indices.len() as u32,
        material: bindings::group(device, "sward impostor", &renderer.shared.impostor, resources),
        pipelines: [pipelines::IMPOSTOR; 2],
        _texture: None,
    };
    GpuImpostor { parts: Arc::new([quad]), brightness: impostor.brightness() }
}
