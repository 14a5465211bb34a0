//! Bad input and lost resources.

#[cfg(feature = "gpu")]
use crate::host::*;
use crate::streaming::started;
use crate::worlds::*;
use sward_runtime::*;

const VIEWER: [[f64; 3]; 1] = [[115.0, 20.0, 104.0]];

#[test]
fn a_nan_viewer_is_an_error_that_changes_nothing() {
    let (mut runtime, mut host, _) = started(lawn(), &VIEWER);
    let error = runtime.tick(&[[0.0; 3], [1.0, f64::NAN, 1.0]]).err().unwrap();
    assert_eq!(error.to_string(), "`viewer` must be a finite point, but is [1.0, NaN, 1.0]");
    assert!(runtime.flush(&[[f64::INFINITY; 3]]).is_err() && runtime.status().is_complete());
    assert!(host.follow(runtime.tick(&VIEWER)).is_empty());
}

#[test]
fn bad_runtime_settings_are_refused() {
    type Spoil = fn(&mut RuntimeSettings);
    let cases: [(Spoil, &str); 5] = [
        (|s| s.threads = Threads::Own(0), "threads"),
        (|s| s.guard_band = f32::NAN, "guard_band"),
        (|s| s.budgets.tasks_in_flight = 0, "tasks_in_flight"),
        (|s| s.quality.density_scale = 1.5, "density_scale"),
        (|s| s.quality.cull_scale = 0.0, "cull_scale"),
    ];
    for (spoil, name) in cases {
        let mut settings = RuntimeSettings::default();
        spoil(&mut settings);
        assert!(matches!(Runtime::new(lawn(), settings), Err(Error::Invalid { field, .. }) if field == name));
    }
}

#[test]
fn a_dropped_task_fails_once_and_is_retried_after_an_edit() {
    let (mut runtime, mut host, executor) = started(lawn(), &[]);
    host.follow(runtime.tick(&VIEWER));
    drop(executor.0.lock().unwrap().remove(0));
    (0..3).for_each(|_| _ = host.follow(runtime.flush(&VIEWER)));
    assert_eq!((&host.failures[..], runtime.status().failed), (&[Error::TaskDropped][..], 1));
    runtime.world_mut().invalidate(&Change::everything(Rect::ALL));
    host.follow(runtime.flush(&VIEWER));
    assert_eq!(runtime.status().failed, 0);
    host.assert_matches(runtime.world(), &VIEWER);
}

#[test]
fn dropping_the_runtime_in_mid_build_frees_everything_and_leaves_its_tasks_harmless() {
    let (mut runtime, mut host, executor) = started(lawn(), &[]);
    host.follow(runtime.tick(&VIEWER));
    let mut world = runtime.into_world();
    // A snapshot that a task still held would make the edit copy the texture.
    let texture = |world: &World| world.terrain().get_tile([1, 1]).unwrap().heights().as_ptr();
    let before = texture(&world);
    world.edit_terrain(|terrain| terrain.sculpt(&Brush::new([100.0, 100.0], 3.0), 1.0)).unwrap();
    assert_eq!(texture(&world), before);
    executor.run_all();

    for _ in 0..20 {
        let mut runtime = Runtime::new(world, RuntimeSettings::with_threads(Threads::Own(2))).unwrap();
        runtime.tick(&VIEWER).unwrap().for_each(drop);
        world = runtime.into_world();
    }
}

#[test]
fn a_tile_that_is_lost_in_mid_build_takes_its_batches_with_it() {
    let (mut runtime, mut host, executor) = started(lawn(), &[]);
    host.follow(runtime.tick(&VIEWER));
    runtime.world_mut().edit_terrain(|terrain| Ok::<_, Error>(terrain.remove_tile([1, 1]))).unwrap();
    executor.run_all();
    host.follow(runtime.flush(&VIEWER));
    host.assert_matches(runtime.world(), &VIEWER);
    assert!(host.live.keys().all(|id| id.component() != [3, 3]) && runtime.counters().tasks_in_flight == 0);
}

#[test]
fn a_tile_from_the_wrong_place_is_a_failure() {
    struct Confused(Terrain);
    impl TerrainSource for Confused {
        fn layout(&self) -> &Layout {
            self.0.layout()
        }
        fn tile(&self, _: [i32; 2]) -> TileState {
            self.0.tile([1, 1])
        }
    }
    let (_, host, _) =
        started(World::new(Confused(lawn().terrain().clone()), lawn().flora().clone()).unwrap(), &VIEWER);
    assert!(host.live.len() == 4 && host.failures.contains(&Error::WrongTile([2, 1])));
}

#[cfg(feature = "gpu")]
#[test]
fn the_gpu_gives_the_same_batches_until_it_is_lost_and_then_the_twin_does() {
    let Some(gpu) = gpu() else { return };
    let mut settings = unhurried(Threads::Own(1));
    settings.gpu = Some(gpu.clone());
    let (mut runtime, mut host, viewer) =
        (Runtime::new(wood(31), settings).unwrap(), Host::default(), [[10.0; 3]]);
    // With no debugger attached, a capture changes nothing.
    runtime.capture_next_grass_map();
    while !runtime.status().is_complete() {
        host.follow(runtime.tick(&viewer));
        std::thread::yield_now();
    }
    host.assert_matches(runtime.world(), &viewer);
    assert!(runtime.counters().gpu_grass_maps > 0 && host.gpu_losses == 0);

    for lose in [true, false] {
        runtime
            .world_mut()
            .edit_terrain(|terrain| terrain.sculpt(&Brush::new([0.0, 0.0], 9.0), 1.0))
            .unwrap();
        host.follow(runtime.tick(&viewer));
        if lose {
            gpu.device().destroy();
        }
        host.follow(runtime.flush(&viewer));
        host.assert_matches(runtime.world(), &viewer);
    }
    assert_eq!((host.gpu_losses, host.failures.len()), (1, 0));
}

#[test]
fn an_edit_that_fails_half_way_leaves_no_stale_plants() {
    let (mut runtime, mut host, _) = started(lawn(), &VIEWER);
    let brush = Brush::new([115.0, 104.0], 9.0);
    assert!(
        runtime
            .world_mut()
            .edit_terrain(|t| t.sculpt(&brush, 5.0).and_then(|_| t.paint(99, &brush, 1.0)))
            .is_err()
    );
    host.follow(runtime.flush(&VIEWER));
    host.assert_matches(runtime.world(), &VIEWER);
}

#[test]
fn queries_and_bakes_get_through_a_source_that_loads_a_tile_anew_each_time() {
    struct Forgetful(Streamed);
    impl TerrainSource for Forgetful {
        fn layout(&self) -> &Layout {
            self.0.layout()
        }
        fn tile(&self, tile: [i32; 2]) -> TileState {
            let mut loading = self.0.loading.borrow_mut();
            if loading.remove(&tile) {
                self.0.terrain.tile(tile)
            } else {
                (loading.insert(tile), TileState::Pending).1
            }
        }
        fn extent(&self) -> Option<Rect> {
            self.0.extent()
        }
    }
    // 49 tiles.
    let plain = World::new(hills(Rect::new([0, 0], [98, 98]), 7), wood_flora(0.2)).unwrap();
    let world = World::new(Forgetful(Streamed::new(plain.terrain().clone())), plain.flora().clone()).unwrap();
    let mut answers = (0..10).map(|_| world.in_sphere([0.0; 3], 500.0, &[]));
    assert_eq!(answers.find(Result::is_ok), Some(plain.in_sphere([0.0; 3], 500.0, &[])));
    let mut snapshots = (0..2).map(|_| world.snapshot(Region::new([0.0; 2], [99.0; 2])));
    assert_eq!(
        snapshots.find_map(Result::ok).unwrap().height_at(90.5, 3.0),
        plain.terrain().height_at(90.5, 3.0)
    );
    let baked: Vec<_> =
        world.bake(&BakeSettings::default()).unwrap().take(10_000).filter_map(Result::ok).collect();
    assert!(plants(&baked) == grown(&plain));
}

#[cfg(feature = "gpu")]
#[test]
fn a_gpu_that_does_not_answer_in_time_leaves_the_builds_to_the_cpu() {
    let Some(gpu) = gpu() else { return };
    let mut settings = unhurried(Threads::None);
    settings.gpu = Some(gpu);
    settings.gpu_timeout = std::time::Duration::ZERO;
    let (mut runtime, mut host) = (Runtime::new(lawn(), settings).unwrap(), Host::default());
    // Two ticks leave the GPU next to no time, so it is soon too late. Either way, they must finish the builds.
    for round in 0..200 {
        runtime.world_mut().invalidate(&Change::everything(Rect::ALL));
        (0..2).for_each(|_| _ = host.follow(runtime.tick(&VIEWER)));
        assert!(runtime.status().is_complete(), "round {round}");
        if host.gpu_losses > 0 {
            break;
        }
    }
    assert_eq!((host.gpu_losses, host.failures.len()), (1, 0));
    host.assert_matches(runtime.world(), &VIEWER);
}
