//! What lies over the ground's own colour: the plants that have faded out, and an overlay.

use std::collections::BTreeSet;

use bytemuck::{Pod, Zeroable};
use glam::{DVec2, DVec3, Vec3Swizzles};
use sward_render::{Cover, GroundCover};
use sward_runtime::World;
use sward_runtime::grassmap::Gpu;
use wgpu::{BindingResource, TextureFormat, TextureViewDimension};

use super::patch::TEXELS;
use super::resources;

/// An image of one channel, laid over a rectangle of the ground in one colour.
#[cfg(feature = "viewer")]
pub struct Overlay<'a> {
    /// The world's x and z of the first sample and of the last.
    pub area: [DVec2; 2],
    /// The samples along x and along z.
    pub size: [u32; 2],
    /// Row by row. The colour shows fully at 255.
    pub values: &'a [u8],
    /// Linear, with its opacity.
    pub color: [f32; 4],
}

/// `Coat` in `ground.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    covers: [Cover; GroundCover::MAX_COVERS],
    overlay_area: [f32; 4],
    overlay_color: [f32; 4],
    cover_count: u32,
    padding: [u32; 3],
}

pub struct Coat {
    gpu: Gpu,
    /// Of each patch's weights, and of the whole.
    pub layouts: [wgpu::BindGroupLayout; 2],
    pub group: wgpu::BindGroup,
    uniform: wgpu::Buffer,
    overlay: Option<([DVec2; 2], [f32; 4])>,
}

impl Coat {
    pub fn new(gpu: &Gpu) -> Self {
        let uniform = gpu.device().create_buffer(&wgpu::BufferDescriptor {
            label: Some("ground"),
            size: size_of::<Uniform>() as u64,
            usage: wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        let buffer = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let layouts = [
            resources::layout(gpu, &[resources::texture_binding(TextureViewDimension::D2Array)]),
            resources::layout(gpu, &[buffer, resources::texture_binding(TextureViewDimension::D2)]),
        ];
        Self {
            gpu: gpu.clone(),
            group: bind(gpu, &layouts[1], &uniform, [1, 1], &[0]),
            layouts,
            uniform,
            overlay: None,
        }
    }

    /// An overlay whose values do not fill its size is none. Sides over the device's limit are thinned.
    #[cfg(feature = "viewer")]
    pub fn set_overlay(&mut self, overlay: Option<&Overlay>) {
        let fills = |it: &&Overlay| it.values.len() == it.size[0] as usize * it.size[1] as usize;
        let overlay = overlay.filter(fills).filter(|overlay| !overlay.values.is_empty());
        self.overlay = overlay.map(|overlay| (overlay.area, overlay.color));
        let (size, values) = overlay.map_or(([1, 1], &[0][..]), |overlay| (overlay.size, overlay.values));
        let kept = size.map(|side| side.min(self.gpu.device().limits().max_texture_dimension_2d));
        let [columns, rows] = [0, 1].map(|axis| {
            let [from, to] = [size[axis], kept[axis]].map(|side| side as usize);
            (0..to).map(|index| index * (from - 1) / (to - 1).max(1)).collect::<Vec<_>>()
        });
        let row = |row: usize| columns.iter().map(move |column| values[row * size[0] as usize + column]);
        let values: Vec<u8> = rows.into_iter().flat_map(row).collect();
        self.group = bind(&self.gpu, &self.layouts[1], &self.uniform, kept, &values);
    }

    pub fn prepare(&self, cover: &GroundCover, hidden: &BTreeSet<String>, eye: DVec3) {
        let mut uniform = Uniform { cover_count: cover.covers().len() as u32, ..Uniform::zeroed() };
        for (place, (variety, cover)) in uniform.covers.iter_mut().zip(cover.covers()) {
            *place = cover;
            if hidden.contains(variety) {
                place.views = [[0.0; 4]; 3];
            }
        }
        if let Some(([first, last], color)) = self.overlay {
            let (corner, per_metre) = (first - eye.xz(), (last - first).recip());
            uniform.overlay_area = [corner.x, corner.y, per_metre.x, per_metre.y].map(|value| value as f32);
            uniform.overlay_color = color;
        }
        self.gpu.queue().write_buffer(&self.uniform, 0, bytemuck::bytes_of(&uniform));
    }

    /// The covers' weights at the texels of a patch, four to a layer.
    pub fn weights(&self, cover: &GroundCover, world: &World, places: &[[f64; 2]]) -> wgpu::BindGroup {
        // OpenGL takes one layer for a plain texture, and six for a cube.
        let layers = cover.covers().len().div_ceil(4).max(2) | 1;
        let mut texels = vec![[0; 4]; layers * places.len()];
        for (index, weights) in cover.weights(world, places).into_iter().enumerate() {
            for (texel, weight) in texels[index / 4 * places.len()..].iter_mut().zip(weights) {
                texel[index % 4] = (weight * 255.0 + 0.5) as u8;
            }
        }
        let size = [TEXELS + 1, TEXELS + 1, layers].map(|side| side as u32);
        let texture = resources::texture(&self.gpu, TextureFormat::Rgba8Unorm, size, texels.as_flattened());
        resources::group(&self.gpu, &self.layouts[0], &[BindingResource::TextureView(&texture)])
    }
}

fn bind(
    gpu: &Gpu,
    layout: &wgpu::BindGroupLayout,
    uniform: &wgpu::Buffer,
    [width, height]: [u32; 2],
    overlay: &[u8],
) -> wgpu::BindGroup {
    let overlay = resources::texture(gpu, TextureFormat::R8Unorm, [width, height, 1], overlay);
    resources::group(gpu, layout, &[uniform.as_entire_binding(), BindingResource::TextureView(&overlay)])
}
