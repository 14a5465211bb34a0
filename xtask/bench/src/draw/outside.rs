//! Reads back what the compute pass kept, and tests each plant's bounds against the frustum.

use super::forest::Forest;
use anyhow::Result;
use glam::{Mat4, Quat, Vec3};
use sward_render::{Camera, GpuDrawList, wgpu};
use sward_runtime::{Bounds, Gpu, Instance};

/// The share of the plants drawn that are outside. The list's compute pass must have run.
pub fn share(gpu: &Gpu, list: &GpuDrawList, forest: &Forest, camera: &Camera) -> Result<f64> {
    let to_clip = Mat4::from_cols_array_2d(&camera.view_projection);
    let (mut drawn, mut outside) = (0, 0);
    for level in list.levels() {
        let count = read::<u32>(gpu, level.count)?[0] as usize;
        let instances = &read::<Instance>(gpu, level.instances)?[..count];
        drawn += count;
        outside +=
            instances.iter().filter(|plant| is_outside(plant, forest.bounds[level.variety], to_clip)).count();
    }
    Ok(outside as f64 / drawn as f64)
}

/// Whether one side of the clip space has all eight corners of a plant's own box beyond it.
fn is_outside(plant: &Instance, bounds: Bounds, to_clip: Mat4) -> bool {
    let rotation = Quat::from_array(plant.quaternion());
    let to_clip = to_clip
        * Mat4::from_scale_rotation_translation(plant.scales().into(), rotation, plant.position.into());
    let beyond = (0..8).map(|corner| {
        let clip = to_clip * Vec3::from([0, 1, 2].map(|axis| bounds[corner >> axis & 1][axis])).extend(1.0);
        let depths =
            [clip.w + clip.x, clip.w - clip.x, clip.w + clip.y, clip.w - clip.y, clip.z, clip.w - clip.z];
        depths.iter().fold(0, |sides, &depth| sides << 1 | u8::from(depth < 0.0))
    });
    beyond.fold(u8::MAX, |all, sides| all & sides) != 0
}

fn read<T: bytemuck::Pod>(gpu: &Gpu, slice: wgpu::BufferSlice<'_>) -> Result<Vec<T>> {
    let copy = gpu.device().create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: slice.size(),
        usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
        mapped_at_creation: false,
    });
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    encoder.copy_buffer_to_buffer(slice.buffer(), slice.offset(), &copy, 0, copy.size());
    // A failure shows when the range is asked for.
    encoder.map_buffer_on_submit(&copy, wgpu::MapMode::Read, .., drop);
    gpu.queue().submit([encoder.finish()]);
    gpu.device().poll(wgpu::PollType::wait_indefinitely())?;
    Ok(bytemuck::pod_collect_to_vec(&copy.get_mapped_range(..)?))
}
