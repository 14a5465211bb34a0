//! The public WGSL against the CPU's reading of the same bytes.

use glam::{Quat, Vec3};
use sward_render::wgpu::util::{BufferInitDescriptor, DeviceExt};
use sward_render::{INSTANCE_WGSL, wgpu};
use sward_runtime::Instance;
use sward_runtime::hism::Distances;

use crate::support::*;

const PROBE: &str = "
@group(0) @binding(0) var<storage> words: array<vec4<u32>>;
@group(0) @binding(1) var<storage, read_write> results: array<array<vec4<f32>, 3>>;

@compute @workgroup_size(1)
fn probe(@builtin(global_invocation_id) at: vec3<u32>) {
    let instance = decode_instance(PackedInstance(words[at.x * 2u], words[at.x * 2u + 1u]));
    results[at.x] = array(
        vec4(instance.position + instance_offset(instance, vec3(0.3, 1.0, -0.7)), f32(instance.rank)),
        vec4(normalize(instance_normal(instance, vec3(0.6, 0.0, 0.8))), instance.random),
        vec4(f32(instance.id >> 16u), f32(instance.id & 0xffffu), instance_shrink(instance, 70.0, vec2(60.0, 80.0)), 0.0),
    );
}";

#[test]
fn the_shader_reads_every_field_as_the_cpu_does() {
    let Some(gpu) = gpu() else { return };
    let device = gpu.device();
    let made = |index: u32| {
        let n = index as f32;
        let position = Vec3::new(n - 100.0, n * 0.1, 50.0 - n * 0.7);
        let rotation = Quat::from_scaled_axis(Vec3::new(n.sin(), (n * 1.7).cos(), (n * 0.3).sin()) * 3.0);
        (position, rotation, Vec3::new(0.2 + n / 90.0, 3.0 - n / 100.0, 1.0 + n % 3.0))
    };
    let instances: Vec<Instance> = (0..256_u32)
        .map(|index| {
            let ((position, rotation, scale), id) = (made(index), index.wrapping_mul(0x9e37_79b1));
            Instance::new(position.into(), id, rotation.into(), scale.into(), index as u8, (index * 7) as u8)
        })
        .collect();

    let source = wgpu::ShaderSource::Wgsl([INSTANCE_WGSL, PROBE].concat().into());
    let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
        label: None,
        layout: None,
        module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source }),
        entry_point: None,
        compilation_options: Default::default(),
        cache: None,
    });
    let usage = wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_SRC;
    let [input, output] = [bytemuck::cast_slice(&instances), &[0; 256 * 48][..]]
        .map(|contents| device.create_buffer_init(&BufferInitDescriptor { label: None, contents, usage }));
    let entries = [(0, &input), (1, &output)]
        .map(|(binding, buffer)| wgpu::BindGroupEntry { binding, resource: buffer.as_entire_binding() });
    let layout = &pipeline.get_bind_group_layout(0);
    let group =
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries });
    let mut encoder = device.create_command_encoder(&Default::default());
    let mut pass = encoder.begin_compute_pass(&Default::default());
    pass.set_pipeline(&pipeline);
    pass.set_bind_group(0, &group, &[]);
    pass.dispatch_workgroups(256, 1, 1);
    drop(pass);
    let readback = readback_buffer(&gpu, output.size());
    encoder.copy_buffer_to_buffer(&output, 0, &readback, 0, None);
    let results: Vec<[[f32; 4]; 3]> = bytemuck::pod_collect_to_vec(&finish(&gpu, encoder, &readback));

    let distances = Distances::new(&[], Some([60.0, 80.0]));
    for ((instance, [point, normal, rest]), index) in instances.iter().zip(results).zip(0..) {
        let (position, rotation, scale) = made(index);
        let expected = position + rotation * (Vec3::new(0.3, 1.0, -0.7) * scale);
        assert!(Vec3::from_slice(&point).distance(expected) < 5e-3, "{index}: {point:?}, not {expected}");
        let expected = (rotation * (Vec3::new(0.6, 0.0, 0.8) / scale)).normalize();
        assert!(Vec3::from_slice(&normal).distance(expected) < 2e-3, "{index}: {normal:?}, not {expected}");
        assert_eq!((point[3] as u8, (normal[3] * 255.0).round() as u8), (instance.rank, instance.random));
        assert_eq!((rest[0] as u32) << 16 | rest[1] as u32, instance.id);
        // A plant has no size left just where culling drops it, and its full size a quarter of the fade before.
        let expected = ((distances.vanishes_at(instance.rank) - 70.0) / 5.0).clamp(0.0, 1.0);
        assert!((rest[2] - expected).abs() < 1e-4, "{index}: {}, not {expected}", rest[2]);
    }
}
