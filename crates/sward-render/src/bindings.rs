//! The layouts, samplers and stand-in textures that every pipeline shares.

use wgpu::{BindGroupLayout, BindingType, SamplerBindingType, TextureSampleType, TextureViewDimension};

pub struct Shared {
    /// Group 0, set once for each pass.
    pub frame: BindGroupLayout,
    /// Group 1, moved along by a dynamic offset for each batch.
    pub batch: BindGroupLayout,
    /// Group 2, set for each part of a mesh.
    pub material: BindGroupLayout,
    pub color_sampler: wgpu::Sampler,
    pub shadow_sampler: wgpu::Sampler,
    /// Bound, and never read, when the host has no shadow maps.
    pub no_shadows: wgpu::TextureView,
}

impl Shared {
    pub fn new(device: &wgpu::Device) -> Self {
        let uniform = |has_dynamic_offset| BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset,
            min_binding_size: None,
        };
        let texture = |sample_type, view_dimension| BindingType::Texture {
            sample_type,
            view_dimension,
            multisampled: false,
        };
        let frame = [
            uniform(false),
            texture(TextureSampleType::Depth, TextureViewDimension::D2Array),
            BindingType::Sampler(SamplerBindingType::Comparison),
        ];
        let material = [
            uniform(false),
            texture(TextureSampleType::Float { filterable: true }, TextureViewDimension::D2),
            BindingType::Sampler(SamplerBindingType::Filtering),
        ];
        let linear = wgpu::SamplerDescriptor {
            label: Some("sward"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        };
        Self {
            frame: layout(device, "sward frame", frame),
            batch: layout(device, "sward batch", [uniform(true)]),
            material: layout(device, "sward material", material),
            color_sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: wgpu::AddressMode::Repeat,
                address_mode_v: wgpu::AddressMode::Repeat,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..linear
            }),
            shadow_sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                compare: Some(wgpu::CompareFunction::LessEqual),
                ..linear
            }),
            no_shadows: no_shadows(device),
        }
    }
}

fn no_shadows(device: &wgpu::Device) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("sward no shadows"),
        // OpenGL takes a texture of one layer for a plain one, which cannot be viewed as an array.
        size: wgpu::Extent3d { width: 1, height: 1, depth_or_array_layers: 2 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Depth32Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

fn layout<const N: usize>(device: &wgpu::Device, label: &str, types: [BindingType; N]) -> BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entries: Vec<_> = (types.into_iter().zip(0..))
        .map(|(ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    device
        .create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}

/// Binds `resources` at 0, 1, 2 and so on.
pub fn group<const N: usize>(
    device: &wgpu::Device,
    label: &str,
    layout: &BindGroupLayout,
    resources: [wgpu::BindingResource; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> = resources
        .into_iter()
        .zip(0..)
        .map(|(resource, binding)| wgpu::BindGroupEntry { binding, resource })
        .collect();
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(label), layout, entries: &entries })
}
