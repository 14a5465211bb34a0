//! Following a runtime, and living within a device's means.

use sward_mesh::Builtin;
use sward_render::{OPTIONAL_FEATURES, RenderError, wgpu};
use sward_runtime::terrain::Brush;
use sward_runtime::{Runtime, RuntimeSettings};

use crate::support::*;

fn follow(host: &mut Host, runtime: &mut Runtime, eye: [f64; 3]) {
    runtime.flush(&[eye]).unwrap().for_each(|event| host.renderer.apply(&event));
}

#[test]
fn painting_changes_the_picture_only_around_the_stroke() {
    let Some(gpu) = gpu() else { return };
    let world = world([0.0; 3], 12, variety(Builtin::Tuft, 10.0, Some([60.0, 80.0])));
    let mut runtime = Runtime::new(world, RuntimeSettings::default()).unwrap();
    let mut host = Host::new(&gpu, target(), &[Builtin::Tuft.mesh(2)], &[]);
    let camera = from_above([0.0, 10.0, 0.0], 10.0);
    follow(&mut host, &mut runtime, camera.eye);
    let before = host.draw(&camera);

    // The stroke lies across the corner of four components.
    let brush = Brush::new([1.0, -1.5], 3.0).with_falloff(0.0);
    let from_stroke = |[x, y]: [u32; 2]| (pixel_metres(x, 10.0) - 1.0).hypot(pixel_metres(y, 10.0) + 1.5);
    runtime.world_mut().edit_terrain(|terrain| terrain.paint(0, &brush, 0.0)).unwrap();
    follow(&mut host, &mut runtime, camera.eye);
    let after = host.draw(&camera);
    let changed = differing(&before, &after, 0);
    // A sample reaches across a quad's diagonal, and a tuft in the wind half a metre more.
    assert!(changed.len() > 50 && changed.iter().all(|&pixel| from_stroke(pixel) < 3.0 + 1.42 + 0.55));
    assert!(after.enumerate_pixels().all(|(x, y, pixel)| pixel[3] == 0 || from_stroke([x, y]) > 1.0));

    runtime.world_mut().edit_terrain(|terrain| terrain.paint(0, &brush, 1.0)).unwrap();
    follow(&mut host, &mut runtime, camera.eye);
    assert!(host.draw(&camera) == before);
}

#[test]
fn a_long_walk_reuses_the_pool_and_ends_with_the_right_picture() {
    let Some(gpu) = gpu() else { return };
    let world = world([0.0; 3], 700, variety(Builtin::Tuft, 10.0, Some([15.0, 20.0])));
    let mut runtime = Runtime::new(world, RuntimeSettings::default()).unwrap();
    let meshes = [Builtin::Tuft.mesh(2)];
    let mut host = Host::new(&gpu, target(), &meshes, &[]);
    // The batches on the way come to several times the pool's size.
    for step in -30..=30 {
        follow(&mut host, &mut runtime, [f64::from(step) * 20.0, 1.7, 0.0]);
        assert!(host.renderer.instance_bytes() <= 32 << 20);
    }
    let batches: Vec<_> = runtime.batches().cloned().collect();
    assert_eq!(host.renderer.instances(), batches.iter().map(|batch| batch.instances().len()).sum::<usize>());
    let camera = camera([600.0, 1.7, 0.0], [1.0, -0.3, 0.0]);
    let picture = host.draw(&camera);
    assert!(
        covered(&picture) > 1000 && picture == Host::new(&gpu, target(), &meshes, &batches).draw(&camera)
    );

    host.renderer.remove_meshes("plant");
    assert!(covered(&host.draw(&camera)) == 0 && host.count(&camera).without_mesh > 1000);
    host.renderer.clear();
    assert_eq!((host.renderer.instances(), host.renderer.instance_bytes()), (0, 0));
}

#[test]
fn a_device_with_tiny_buffers_and_no_indirect_draws_gives_the_same_picture() {
    let Some(gpu) = gpu() else { return };
    let limits = wgpu::Limits { max_buffer_size: 64 << 10, ..wgpu::Limits::downlevel_webgl2_defaults() };
    let mut variety = variety(Builtin::Flower, 10.0, Some([14.0, 20.0]));
    variety.lod = vec![3.0, 8.0];
    let batches = bake(&world([0.0; 3], 24, variety));
    assert!(batches.iter().any(|batch| size_of_val(batch.instances()) > 128 << 10));
    let [mut roomy, mut tiny] =
        [&gpu, &limited(&gpu, limits)].map(|gpu| Host::new(gpu, target(), &lods(Builtin::Flower), &batches));
    let camera = camera([-2.0, 1.5, -1.0], [1.0, -0.4, 0.7]);
    let picture = roomy.draw(&camera);
    assert!(covered(&picture) > 1000 && picture == tiny.draw(&camera));

    let (indirect, direct) = (roomy.count(&camera), tiny.count(&camera));
    assert_eq!((indirect.triangles, direct.calls), (direct.triangles, direct.draws));
    assert_eq!(indirect.calls < indirect.draws, gpu.device().features().contains(OPTIONAL_FEATURES));

    let part = Builtin::Tuft.mesh(0).parts()[0].clone();
    let heavy =
        sward_mesh::Part::new(part.vertices().repeat(50), part.indices().to_vec(), part.material().clone());
    let refused = tiny.renderer.set_meshes("plant", &[sward_mesh::Mesh::new(vec![heavy.unwrap()])]);
    assert!(matches!(refused, Err(RenderError::MeshTooLarge { limit: 65_536, .. })));
}
