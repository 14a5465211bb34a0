//! The compute pass against the CPU's path, and against a loop over every plant.

use std::collections::BTreeSet;

use glam::{DMat4, DVec3, Mat4, Vec3};
use sward_mesh::{Builtin, Mesh};
use sward_render::baked::{BakedHeader, BakedReader, BakedVariety, BakedWriter};
use sward_render::{
    CROSS_FADE, Camera, CulledLevel, Environment, GpuCuller, GpuDrawList, Outline, RenderError, Renderer,
    wgpu,
};
use sward_runtime::{
    Batch, Bounds, Gpu, Instance, Runtime, RuntimeSettings, Scale, Variety, View, World, frustum_planes,
};

use crate::support::*;

fn shrubs(density: f64) -> Variety {
    let mut variety = variety(Builtin::Shrub, density, Some([35.0, 50.0]));
    (variety.lod, variety.impostor) = (vec![6.0, 12.0], Some(20.0));
    variety.placement.scale = Scale::Upright { xz: [0.5, 1.0], y: [0.5, 1.5] };
    variety.placement.random_tilt = 20.0;
    variety
}

/// Shrubs, and a second variety of flowers with no impostor.
fn garden(density: f64) -> World {
    let mut world = world([0.0; 3], 60, shrubs(density));
    let mut flowers = variety(Builtin::Flower, 4.0 * density, Some([10.0, 20.0]));
    (flowers.name, flowers.lod) = ("flower".into(), vec![3.0, 8.0]);
    let mut flora = world.flora().clone();
    flora.grass[0].varieties.push(flowers);
    world.set_flora(flora).unwrap();
    world
}

fn host(gpu: &Gpu, target: sward_render::Target, batches: &[Batch]) -> Host {
    let mut host = Host::new(gpu, target, &lods(Builtin::Shrub), batches);
    host.renderer.set_meshes("flower", &lods(Builtin::Flower)).unwrap();
    host
}

fn cameras() -> [Camera; 3] {
    let mut zoomed = camera([20.0, 9.0, -15.0], [-1.0, -0.5, 0.3]);
    zoomed.distance_scale = 0.5;
    [camera([0.3, 3.0, 0.2], [1.0, -0.4, 0.6]), zoomed, from_above([2.0, 4.0, 3.0], 30.0)]
}

#[test]
fn the_gpu_gives_the_cpus_picture() {
    let Some(gpu) = gpu() else { return };
    let batches = bake(&garden(0.2));
    for target in [target(), multisampled()] {
        let mut host = host(&gpu, target, &batches);
        host.list.set_cross_fade(CROSS_FADE);
        let expected = cameras().map(|camera| host.draw(&camera));
        let mut host = host.on_gpu();
        for (camera, expected) in cameras().iter().zip(expected) {
            assert!(covered(&expected) > 1000);
            // The order of the plants differs, which decides a tie in depth.
            let pixels = differing(&host.draw(camera), &expected, 1);
            assert!(pixels.len() <= 4, "{pixels:?} from {:?} with {} samples", camera.eye, target.samples);
        }
    }
}

#[test]
fn with_one_level_the_gpu_gives_the_picture_of_a_list_as_it_comes() {
    let Some(gpu) = gpu() else { return };
    let batches = bake(&world([0.0; 3], 30, variety(Builtin::Tuft, 5.0, Some([10.0, 20.0]))));
    let mut host = Host::new(&gpu, target(), &lods(Builtin::Tuft), &batches);
    let camera = camera([0.3, 1.0, 0.2], [1.0, -0.3, 0.6]);
    let expected = host.draw(&camera);
    assert!(covered(&expected) > 1000 && differing(&host.on_gpu().draw(&camera), &expected, 1).len() <= 4);
}

#[test]
fn a_view_takes_a_draw_for_each_variety_level_and_part_however_many_plants_it_has() {
    let Some(gpu) = gpu() else { return };
    let [few, many] =
        [0.2, 5.0].map(|density| host(&gpu, target(), &bake(&garden(density))).on_gpu().count(&cameras()[0]));
    assert!(many.instances > 20 * few.instances);
    // Both meshes have two parts at each of three levels, and the shrub has its impostor.
    assert_eq!([few.calls, many.calls], [13; 2]);
}

/// The plants that the last view left in any level, by their ids.
fn culled_ids(gpu: &Gpu, host: &Host) -> BTreeSet<u32> {
    ids_in(gpu, host.gpu_list.as_ref().unwrap().levels())
}

fn ids_in<'a>(gpu: &Gpu, levels: impl Iterator<Item = CulledLevel<'a>>) -> BTreeSet<u32> {
    let read = |slice: wgpu::BufferSlice| {
        let buffer = readback_buffer(gpu, slice.size());
        let mut encoder = gpu.device().create_command_encoder(&Default::default());
        encoder.copy_buffer_to_buffer(slice.buffer(), slice.offset(), &buffer, 0, buffer.size());
        finish(gpu, encoder, &buffer)
    };
    let instances = levels.flat_map(|level| {
        let count: u32 = bytemuck::pod_read_unaligned(&read(level.count));
        bytemuck::pod_collect_to_vec::<u8, Instance>(&read(level.instances)).into_iter().take(count as usize)
    });
    instances.map(|instance| instance.id).collect()
}

/// Whether a plant has not faded out, and no side of the clip space has all eight corners of its box beyond it.
fn is_seen(camera: &Camera, batch: &Batch, instance: &Instance, bounds: Bounds) -> bool {
    let root = DVec3::from(batch.position(instance)) - DVec3::from(camera.eye);
    let [start, end] = batch.cull_distances().unwrap();
    let vanishes = end - (end - start) * f32::from(instance.rank) / 256.0;
    let to_clip: DMat4 = Mat4::from_cols_array_2d(&camera.view_projection).as_dmat4();
    let depths = (0..8).map(|corner| {
        let point = Vec3::from([0, 1, 2].map(|axis| bounds[corner >> axis & 1][axis]));
        let offset = glam::Quat::from_array(instance.quaternion()) * (point * Vec3::from(instance.scales()));
        let clip = to_clip * (root + offset.as_dvec3()).extend(1.0);
        [clip.w + clip.x, clip.w - clip.x, clip.w + clip.y, clip.w - clip.y, clip.z, clip.w - clip.z]
    });
    let deepest = depths.reduce(|a, b| std::array::from_fn(|side| a[side].max(b[side]))).unwrap();
    root.length() as f32 * camera.distance_scale < vanishes && deepest.iter().all(|&depth| depth >= 0.0)
}

#[test]
fn the_gpu_keeps_just_the_plants_whose_own_boxes_are_in_view() {
    let Some(gpu) = gpu() else { return };
    let batches = bake(&world([0.0; 3], 40, shrubs(0.1)));
    let mut host = host(&gpu, target(), &batches).on_gpu();
    host.environment.wind = [0.0; 2];
    let bounds = Mesh::bounds_around(&lods(Builtin::Shrub).into_iter().map(Into::into).collect::<Vec<_>>());
    for camera in cameras() {
        let plants =
            batches.iter().flat_map(|batch| batch.instances().iter().map(move |instance| (batch, instance)));
        let seen = plants.filter(|(batch, instance)| is_seen(&camera, batch, instance, bounds));
        let expected: BTreeSet<u32> = seen.map(|(_, instance)| instance.id).collect();
        assert!(expected.len() > 100);
        assert_eq!(host.count(&camera).instances, expected.len());
        assert_eq!(culled_ids(&gpu, &host), expected);
    }
}

#[test]
fn a_culler_needs_no_meshes_and_takes_planes_of_any_length() {
    let Some(gpu) = gpu() else { return };
    let batches = bake(&world([0.0; 3], 40, shrubs(0.1)));
    let mut renderer = Renderer::new(gpu.device(), gpu.queue());
    batches.iter().for_each(|batch| renderer.insert(batch));
    let mut calm = Environment::default();
    calm.wind = [0.0; 2];
    let camera = cameras()[0];
    let to_clip = Mat4::from_cols_array_2d(&camera.view_projection).as_dmat4()
        * DMat4::from_translation(-DVec3::from(camera.eye));
    let planes = frustum_planes(to_clip.to_cols_array_2d()).map(|plane| plane.map(|term| 7.0 * term));
    let view = View::new(&planes, camera.eye).with_distance_scale(camera.distance_scale.into());
    let bounds = [[-0.5, 0.0, -0.5], [0.5, 1.0, 0.5]];

    let mut culler = GpuCuller::new(&renderer).unwrap();
    culler.plan(&renderer, &view, &calm, |_| Some(Outline::new(bounds, 2)));
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    culler.record(&renderer, &mut encoder, &[]);
    gpu.queue().submit([encoder.finish()]);
    let plants = batches.iter().flat_map(|batch| batch.instances().iter().map(move |plant| (batch, plant)));
    let seen = plants.filter(|(batch, plant)| is_seen(&camera, batch, plant, bounds));
    let expected: BTreeSet<u32> = seen.map(|(_, plant)| plant.id).collect();
    assert!(expected.len() > 100);
    assert_eq!(ids_in(&gpu, culler.levels()), expected);

    culler.plan(&renderer, &view, &calm, |_| None);
    assert_eq!(culler.levels().count(), 0);
}

#[test]
fn a_view_of_a_little_of_a_large_batch_takes_room_for_little_of_it() {
    let Some(gpu) = gpu() else { return };
    let batches = bake(&world([0.0; 3], 60, variety(Builtin::Tuft, 10.0, None)));
    let batch = batches.iter().max_by_key(|batch| batch.instances().len()).unwrap();
    assert!(batch.instances().len() > 30_000);
    let mut renderer = Renderer::new(gpu.device(), gpu.queue());
    renderer.insert(batch);
    let mut culler = GpuCuller::new(&renderer).unwrap();

    for plant in batch.instances().iter().step_by(997) {
        let [x, y, z] = batch.position(plant);
        let column = [
            [1.0, 0.0, 0.0, 0.5 - x],
            [-1.0, 0.0, 0.0, 0.5 + x],
            [0.0, 0.0, 1.0, 0.5 - z],
            [0.0, 0.0, -1.0, 0.5 + z],
        ];
        let outline = Outline::new([[-0.1, 0.0, -0.1], [0.1, 0.5, 0.1]], 1);
        culler.plan(&renderer, &View::new(&column, [x, y, z]), &Environment::default(), |_| Some(outline));
        let room: u64 = culler.levels().map(|level| level.instances.size() / 32).sum();
        // Four clusters meet at a corner.
        assert!((1..=4 * 2048).contains(&room), "{room} plants at {x}, {z}");
    }
}

#[test]
fn plants_that_one_buffer_cannot_hold_go_into_more() {
    let Some(gpu) = gpu() else { return };
    let limits =
        wgpu::Limits { max_storage_buffer_binding_size: 128 << 10, ..wgpu::Limits::downlevel_defaults() };
    let batches = bake(&garden(2.5));
    let [mut roomy, mut tiny] =
        [&gpu, &limited(&gpu, limits)].map(|gpu| host(gpu, target(), &batches).on_gpu());
    let camera = cameras()[0];
    let (whole, split) = (roomy.count(&camera), tiny.count(&camera));
    assert!(whole.instances * size_of::<Instance>() > 128 << 10 && split.calls > whole.calls);
    assert_eq!((split.instances, split.triangles), (whole.instances, whole.triangles));
    assert!(differing(&tiny.draw(&camera), &roomy.draw(&camera), 1).len() <= 4);
}

#[test]
fn a_device_with_no_compute_shaders_is_refused_and_draws_the_same_by_the_cpu() {
    let Some(gpu) = gpu() else { return };
    let plain = limited(&gpu, wgpu::Limits::downlevel_webgl2_defaults());
    let refusal = GpuDrawList::new(&Renderer::new(plain.device(), plain.queue()), &target());
    assert!(matches!(refusal, Err(RenderError::NoCompute)));

    let (batches, camera) = (bake(&garden(0.2)), cameras()[0]);
    let mut by_cpu = host(&plain, target(), &batches);
    by_cpu.list.set_cross_fade(CROSS_FADE);
    assert!(
        differing(&by_cpu.draw(&camera), &host(&gpu, target(), &batches).on_gpu().draw(&camera), 1).len()
            <= 4
    );
}

#[test]
fn a_walk_and_a_new_look_end_with_the_picture_of_a_fresh_renderer() {
    let Some(gpu) = gpu() else { return };
    let mut plain = shrubs(0.1);
    plain.impostor = None;
    let mut runtime = Runtime::new(world([0.0; 3], 500, plain), RuntimeSettings::open_world()).unwrap();
    let mut walker = host(&gpu, target(), &[]).on_gpu();
    let mut camera = cameras()[0];
    for step in -8..=8 {
        if step == 8 {
            let mut flora = runtime.world().flora().clone();
            flora.grass[0].varieties[0].impostor = Some(20.0);
            runtime.world_mut().set_flora(flora).unwrap();
        }
        camera.eye[0] = f64::from(step) * 40.0;
        runtime.flush(&[camera.eye]).unwrap().for_each(|event| walker.renderer.apply(&event));
        assert_eq!(walker.count(&camera).impostors > 0, step == 8);
    }
    let mut fresh = host(&gpu, target(), &runtime.batches().cloned().collect::<Vec<_>>()).on_gpu();
    assert_eq!(walker.count(&camera), fresh.count(&camera));
    assert!(differing(&walker.draw(&camera), &fresh.draw(&camera), 1).len() <= 4);

    walker.renderer.remove_meshes("plant");
    assert!(covered(&walker.draw(&camera)) == 0 && walker.count(&camera).without_mesh > 100);
}

#[test]
fn a_baked_file_gives_the_picture_of_the_batches_that_it_was_written_from() {
    let Some(gpu) = gpu() else { return };
    let (variety, camera) = (shrubs(0.2), cameras()[0]);
    let batches = bake(&world([0.0; 3], 60, variety.clone()));
    let mut entry = BakedVariety::new("plant");
    (entry.lod, entry.cull, entry.impostor) = (variety.lod, variety.cull, variety.impostor);
    let mut file = Vec::new();
    let mut writer = BakedWriter::start(&mut file, &BakedHeader::new(0, vec![entry])).unwrap();
    for batch in &batches {
        writer.batch(&mut file, 0, batch.origin(), batch.id_base(), batch.instances(), batch.tree()).unwrap();
    }
    writer.finish(&mut file).unwrap();
    let expected = host(&gpu, target(), &batches).on_gpu().draw(&camera);

    let mut host = host(&gpu, target(), &[]);
    host.list.set_cross_fade(CROSS_FADE);
    let reader = BakedReader::new(&file[..]).unwrap();
    let header = reader.header().clone();
    let ids: Vec<_> =
        reader.map(|batch| host.renderer.insert_baked(&header, batch.unwrap()).unwrap()).collect();
    assert!(differing(&host.draw(&camera), &expected, 1).len() <= 4);
    let mut host = host.on_gpu();
    assert!(differing(&host.draw(&camera), &expected, 1).len() <= 4);
    ids.into_iter().for_each(|id| host.renderer.remove_baked(id));
    assert_eq!((covered(&host.draw(&camera)), host.renderer.instances()), (0, 0));
}
