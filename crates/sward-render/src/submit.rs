//! The buffers that a draw list refills each frame.

use std::num::NonZeroU64;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use wgpu::util::DrawIndexedIndirectArgs;

use crate::look::{Level, Look, WHOLE_SPAN};
use crate::meshes::GpuMeshes;
use crate::{OPTIONAL_FEATURES, Renderer, bindings};

/// `Batch` in `plant.wgsl`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub struct BatchUniform {
    pub origin: [f32; 3],
    pub height: f32,
    pub cull: [f32; 2],
    pub span: [f32; 2],
    pub cross_fade: f32,
    pub ground_tint: f32,
    pub brightness: f32,
    pub padding: f32,
}

impl BatchUniform {
    /// For instances that are measured from the eye.
    pub fn new(renderer: &Renderer, meshes: &GpuMeshes, look: &Look, level: Level, cross_fade: f32) -> Self {
        Self {
            height: meshes.outline().height(),
            cull: look.cull.unwrap_or([-1.0; 2]),
            // With no cross-fade, culling alone says which level a plant has.
            span: if cross_fade > 0.0 { level.span } else { WHOLE_SPAN },
            cross_fade,
            ground_tint: look.ground_tint,
            brightness: if look.ground_tint > 0.0 { meshes.brightness(renderer, level.detail) } else { 1.0 },
            ..Self::zeroed()
        }
    }
}

/// Uniforms come in buffers of this size, so that no number of batches passes the device's limit.
const CHUNK_BYTES: usize = 16 << 10;
const DRAW_BYTES: u64 = size_of::<DrawIndexedIndirectArgs>() as u64;

/// Bind group 1: one small uniform for each level of each visible batch, reached by a dynamic offset.
pub struct BatchUniforms {
    bytes: Vec<u8>,
    stride: usize,
    chunks: Vec<(wgpu::Buffer, wgpu::BindGroup)>,
}

impl BatchUniforms {
    pub fn new(device: &wgpu::Device) -> Self {
        let alignment = device.limits().min_uniform_buffer_offset_alignment as usize;
        Self {
            bytes: Vec::new(),
            stride: size_of::<BatchUniform>().next_multiple_of(alignment),
            chunks: Vec::new(),
        }
    }

    pub fn clear(&mut self) {
        self.bytes.clear();
    }

    /// Gives the offset to [`bind`](Self::bind).
    pub fn push(&mut self, uniform: &BatchUniform) -> usize {
        let offset = self.bytes.len();
        self.bytes.extend_from_slice(bytemuck::bytes_of(uniform));
        self.bytes.resize(offset + self.stride, 0);
        offset
    }

    pub fn upload(&mut self, renderer: &Renderer) {
        for (index, bytes) in self.bytes.chunks(CHUNK_BYTES).enumerate() {
            if index == self.chunks.len() {
                let buffer =
                    buffer(renderer, "sward batches", CHUNK_BYTES as u64, wgpu::BufferUsages::UNIFORM);
                let size = NonZeroU64::new(size_of::<BatchUniform>() as u64);
                let window =
                    wgpu::BindingResource::Buffer(wgpu::BufferBinding { buffer: &buffer, offset: 0, size });
                let group =
                    bindings::group(&renderer.device, "sward batches", &renderer.shared.batch, [window]);
                self.chunks.push((buffer, group));
            }
            renderer.queue.write_buffer(&self.chunks[index].0, 0, bytes);
        }
    }

    pub fn bind(&self, pass: &mut wgpu::RenderPass, offset: usize) {
        pass.set_bind_group(1, &self.chunks[offset / CHUNK_BYTES].1, &[(offset % CHUNK_BYTES) as u32]);
    }
}

/// One draw for each visible range, issued many to a call where the device can.
#[derive(Default)]
pub struct Draws {
    args: Vec<DrawIndexedIndirectArgs>,
    /// Holds `args` after an upload, unless they must be issued one by one.
    indirect: Option<wgpu::Buffer>,
}

impl Draws {
    pub fn clear(&mut self) {
        self.args.clear();
    }

    pub fn push(&mut self, draw: DrawIndexedIndirectArgs) {
        self.args.push(draw);
    }

    pub fn len(&self) -> usize {
        self.args.len()
    }

    /// Says whether the draws will be indirect.
    pub fn upload(&mut self, renderer: &Renderer) -> bool {
        let bytes = self.args.len() as u64 * DRAW_BYTES;
        let limit = renderer.device.limits().max_buffer_size;
        if !renderer.device.features().contains(OPTIONAL_FEATURES) || bytes > limit {
            self.indirect = None;
            return false;
        }
        self.indirect.take_if(|buffer| buffer.size() < bytes);
        let indirect = self.indirect.get_or_insert_with(|| {
            let size = bytes.next_power_of_two().max(4096).min(limit);
            buffer(renderer, "sward draws", size, wgpu::BufferUsages::INDIRECT)
        });
        renderer.queue.write_buffer(indirect, 0, bytemuck::cast_slice(&self.args));
        true
    }

    pub fn issue(&self, pass: &mut wgpu::RenderPass, draws: Range<usize>) {
        if let Some(indirect) = &self.indirect {
            return pass.multi_draw_indexed_indirect(
                indirect,
                draws.start as u64 * DRAW_BYTES,
                draws.len() as u32,
            );
        }
        for draw in &self.args[draws] {
            pass.draw_indexed(
                0..draw.index_count,
                0,
                draw.first_instance..draw.first_instance + draw.instance_count,
            );
        }
    }
}

fn buffer(renderer: &Renderer, label: &str, size: u64, usage: wgpu::BufferUsages) -> wgpu::Buffer {
    renderer.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some(label),
        size,
        usage: usage | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    })
}
