//! A bake gives the same plants however it is run, with every rule on.

use crate::host::bytes;
use crate::worlds::*;
use sward_runtime::*;

fn all_bytes(batches: &[Batch]) -> Vec<u8> {
    batches.iter().flat_map(bytes).collect()
}

#[test]
fn threads_and_simd_levels_change_no_byte() {
    let world = wood(31);
    let expected = all_bytes(&bake(&world));
    for (simd, threads) in Simd::available().into_iter().zip([4, 1, 2, 32, 3].into_iter().cycle()) {
        assert!(
            all_bytes(&bake_with(&world, |s| (s.simd, s.threads) = (simd, threads))) == expected,
            "{simd:?}"
        );
    }
}

#[cfg(feature = "gpu")]
#[test]
fn the_gpu_changes_no_byte() {
    let (world, Some(gpu)) = (wood(14), crate::host::gpu()) else { return };
    let mut settings = BakeSettings::default();
    settings.gpu = Some(gpu);
    let mut on_gpu = world.bake(&settings).unwrap();
    assert!(all_bytes(&on_gpu.by_ref().map(Result::unwrap).collect::<Vec<_>>()) == all_bytes(&bake(&world)));
    assert!(on_gpu.stats().gpu && on_gpu.progress().0 == on_gpu.progress().1);
}

#[test]
fn the_component_size_moves_no_plant() {
    let expected = grown(&wood(126));
    assert!(["tuft", "shrub", "oak", "birch"].iter().all(|variety| of(&expected, variety).count() > 20));
    assert_eq!(of(&expected, "rock").count(), 42);
    assert_same_at_other_sizes(&expected, wood);
}

pub fn assert_same_at_other_sizes(expected: &Plants, world: fn(u32) -> World) {
    for size in [7, 31, 63, 254] {
        let plants = grown(&world(size));
        assert!(plants.keys().eq(expected.keys()), "{size}");
        assert!(
            plants
                .values()
                .zip(expected.values())
                .all(|(a, b)| a.0.distance(b.0) < 1e-4 && a.1.rotation == b.1.rotation)
        );
    }
}

#[test]
fn regions_that_tile_give_exactly_the_whole_and_every_tree_is_valid() {
    let world = wood(31);
    let (xs, zs) = ([f64::NEG_INFINITY, -3.7, 31.0, 31.01, 500.0], [-1000.0, 0.0, 17.3, f64::INFINITY]);
    let mut batches = vec![];
    for (x, z) in xs.windows(2).flat_map(|x| zs.windows(2).map(move |z| (x, z))) {
        let region = Region::new([x[0], z[0]], [x[1], z[1]]);
        let part = bake_with(&world, |settings| settings.region = Some(region));
        assert!(plants(&part).values().all(|(at, _)| region.contains([at.x, at.z])));
        batches.extend(part);
    }
    assert!(plants(&batches) == grown(&world));
    for batch in batches.iter().chain(&bake(&world)) {
        let positions = batch.instances().iter().map(|instance| [instance.position; 2]);
        batch.tree().validate_instances(positions).unwrap();
    }
}

#[test]
fn dense_grass_is_cut_into_sections() {
    let world =
        World::new(hills(Rect::new([0, 0], [31, 31]), 31), meadow(Variety::new("tuft").with_density(300.0)))
            .unwrap();
    let batches = bake(&world);
    assert!(batches.len() == 9 && batches.iter().all(|batch| batch.instances().len() <= 65_536));
    let count: usize = batches.iter().map(|batch| batch.instances().len()).sum();
    assert!((count as f64 / (31.0 * 31.0 * 300.0 * 230.0 / 255.0) - 1.0).abs() < 0.005);
}

#[test]
fn the_estimate_is_near_the_count() {
    // The larger terrain is tried in patches.
    for (side, density) in [(248, 20.0), (600, 0.05)] {
        let flora = meadow(Variety::new("tuft").with_density(density));
        let mut world = World::new(hills(Rect::new([0, 0], [side; 2]), 31), flora).unwrap();
        world.edit_terrain(|terrain| terrain.paint(DIRT, &Brush::new([90.0, 140.0], 90.0), 1.0)).unwrap();
        for region in [None, Some(Region::new([-100.0, 50.0], [120.0, 500.0]))] {
            let count: usize =
                bake_with(&world, |s| s.region = region).iter().map(|batch| batch.instances().len()).sum();
            let estimate = world.estimate(region).unwrap()[0];
            assert!((estimate / count as f64 - 1.0).abs() < 0.1, "{estimate} for {count}");
        }
    }
}

#[test]
fn a_bake_on_the_hosts_executor_changes_no_byte_even_if_that_never_runs_a_task() {
    let world = wood(7);
    let expected = all_bytes(&bake(&world));
    let on_threads =
        BakeSettings::default().with_executor(|task: Task| drop(std::thread::spawn(|| task.run())));
    let paused = std::sync::Arc::new(std::sync::Mutex::new(Vec::new()));
    let queue = paused.clone();
    let on_paused = BakeSettings::default().with_executor(move |task: Task| queue.lock().unwrap().push(task));
    for settings in [on_threads, on_paused] {
        let batches: Vec<_> = world.bake(&settings).unwrap().map(Result::unwrap).collect();
        assert!(all_bytes(&batches) == expected);
    }
    assert!(paused.lock().unwrap().len() > 10);
}
