//! Short ways to make the ground's textures and bind groups.

use sward_runtime::grassmap::Gpu;
use wgpu::util::DeviceExt;

/// With one layer it is a plain texture, and with more an array.
pub fn texture(
    gpu: &Gpu,
    format: wgpu::TextureFormat,
    [width, height, layers]: [u32; 3],
    texels: &[u8],
) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("ground"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers: layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let texture = gpu.device().create_texture_with_data(gpu.queue(), &descriptor, Default::default(), texels);
    texture.create_view(&Default::default())
}

pub fn texture_binding(view_dimension: wgpu::TextureViewDimension) -> wgpu::BindingType {
    let sample_type = wgpu::TextureSampleType::Float { filterable: true };
    wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }
}

/// For the fragment stage, at 0, 1, 2 and so on.
pub fn layout(gpu: &Gpu, types: &[wgpu::BindingType]) -> wgpu::BindGroupLayout {
    let visibility = wgpu::ShaderStages::FRAGMENT;
    let entry = |(&ty, binding)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None };
    let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
    gpu.device().create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor {
        label: Some("ground"),
        entries: &entries,
    })
}

pub fn group(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    resources: &[wgpu::BindingResource],
) -> wgpu::BindGroup {
    let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
    let entries: Vec<_> = resources.iter().cloned().zip(0..).map(entry).collect();
    gpu.device().create_bind_group(&wgpu::BindGroupDescriptor {
        label: Some("ground"),
        layout,
        entries: &entries,
    })
}
