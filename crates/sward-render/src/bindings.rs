//! The layouts, samplers and stand-in textures that every pipeline shares.

use wgpu::{BindGroupLayout, BindingType, SamplerBindingType, TextureSampleType, TextureViewDimension};

pub struct Shared {
    /// Group 0, set once for each pass.
    pub frame: BindGroupLayout,
    /// Group 1, moved along by a dynamic offset for each batch.
    pub batch: BindGroupLayout,
    /// Group 2, set for each part of a mesh.
    pub material: BindGroupLayout,
    /// Group 2 of an impostor.
    pub impostor: BindGroupLayout,
    pub color_sampler: wgpu::Sampler,
    pub clamping_sampler: wgpu::Sampler,
    pub shadow_sampler: wgpu::Sampler,
    /// These are bound, and never read, when the host has no such maps.
    pub no_shadows: wgpu::TextureView,
    pub no_trails: wgpu::TextureView,
    pub no_ground: wgpu::TextureView,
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
        let colors = |dimension| texture(TextureSampleType::Float { filterable: true }, dimension);
        let (layers, filtering) =
            (colors(TextureViewDimension::D2Array), BindingType::Sampler(SamplerBindingType::Filtering));
        // A host's fragment shaders share this group, and need their own allowance of textures.
        let frame_vertices = [texture(TextureSampleType::Uint, TextureViewDimension::D2), layers, filtering];
        let material = [uniform(false), colors(TextureViewDimension::D2), filtering];
        let linear = wgpu::SamplerDescriptor {
            label: Some("sward"),
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            ..Default::default()
        };
        Self {
            frame: layout(device, "sward frame", &frame, &frame_vertices),
            batch: layout(device, "sward batch", &[uniform(true)], &[]),
            material: layout(device, "sward material", &material, &[]),
            impostor: layout(
                device,
                "sward impostor",
                &[uniform(false), layers, layers, layers, filtering],
                &[],
            ),
            clamping_sampler: device.create_sampler(&wgpu::SamplerDescriptor {
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                ..linear
            }),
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
            // OpenGL takes a texture of one layer for a plain one, which cannot be viewed as an array.
            no_shadows: stand_in(device, wgpu::TextureFormat::Depth32Float, 2),
            no_trails: stand_in(device, wgpu::TextureFormat::Rgba32Uint, 1),
            no_ground: stand_in(device, wgpu::TextureFormat::Rgba8Unorm, 2),
        }
    }
}

fn stand_in(device: &wgpu::Device, format: wgpu::TextureFormat, layers: u32) -> wgpu::TextureView {
    let texture = device.create_texture(&wgpu::TextureDescriptor {
        label: Some("sward stand-in"),
        size: wgpu::Extent3d { width: 1, height: 1, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
    texture.create_view(&Default::default())
}

/// The bindings that both stages see, and then those that only the vertex stage does.
fn layout(
    device: &wgpu::Device,
    label: &str,
    both: &[BindingType],
    vertex: &[BindingType],
) -> BindGroupLayout {
    let both = both.iter().map(|&ty| (ty, wgpu::ShaderStages::VERTEX_FRAGMENT));
    let types = both.chain(vertex.iter().map(|&ty| (ty, wgpu::ShaderStages::VERTEX)));
    let entries: Vec<_> = (types.zip(0..))
        .map(|((ty, visibility), binding)| wgpu::BindGroupLayoutEntry {
            binding,
            visibility,
            ty,
            count: None,
        })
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
