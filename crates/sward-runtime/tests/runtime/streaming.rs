//! Following the camera and the brush.

use crate::host::*;
use crate::worlds::*;
use std::alloc::{GlobalAlloc, System};
use std::cell::Cell;
use sward_runtime::foliage::Plant;
use sward_runtime::*;

const MIDDLE: [[f64; 3]; 1] = [[124.0, 20.0, 124.0]];

pub fn started<S: TerrainSource>(world: World<S>, viewers: &[[f64; 3]]) -> (Runtime<S>, Host, Manual) {
    let (executor, mut host) = (Manual::default(), Host::default());
    let mut runtime = Runtime::new(world, executor.settings()).unwrap();
    host.follow(runtime.flush(viewers));
    (runtime, host, executor)
}

/// The varieties and components that an edit has rebuilt.
fn rebuilt(world: World, viewers: &[[f64; 3]], edit: impl FnOnce(&mut World)) -> Vec<(String, [i32; 2])> {
    let (mut runtime, mut host, _) = started(world, viewers);
    let builds = runtime.counters().builds;
    edit(runtime.world_mut());
    let name = |event: &Event| match event {
        Event::Added(batch) | Event::Replaced(batch) => {
            (batch.variety().name.clone(), batch.id().component())
        }
        _ => panic!("{event:?}"),
    };
    let mut rebuilt: Vec<_> = host.follow(runtime.flush(viewers)).iter().map(name).collect();
    assert_eq!(runtime.counters().builds - builds, rebuilt.len() as u64);
    host.assert_matches(runtime.world(), viewers);
    rebuilt.sort();
    rebuilt
}

fn dab(world: &mut World, center: [f64; 2]) {
    world.edit_terrain(|terrain| terrain.paint(DIRT, &Brush::new(center, 3.0), 1.0)).unwrap();
}

#[test]
fn only_what_an_edit_touched_is_rebuilt() {
    let tufts =
        |components: &[[i32; 2]]| components.iter().map(|at| ("tuft".to_owned(), *at)).collect::<Vec<_>>();
    assert_eq!(rebuilt(lawn(), &MIDDLE, |world| dab(world, [110.0, 110.0])), tufts(&[[3, 3]]));
    assert_eq!(
        rebuilt(lawn(), &MIDDLE, |world| dab(world, [124.0, 124.0])),
        tufts(&[[3, 3], [3, 4], [4, 3], [4, 4]])
    );
    assert_eq!(rebuilt(lawn(), &MIDDLE, |world| dab(world, [5.0, 5.0])), []);
    assert_eq!(rebuilt(lawn(), &MIDDLE, |world| world.set_flora(world.flora().clone()).unwrap()), []);
    // The road's box covers the whole lawn, but the road only its diagonal and the corners beside that.
    let road =
        Exclusion::new(Shape::Path { points: vec![[0.0, 0.0], [248.0, 248.0]], width: 2.0 }, 0.0).unwrap();
    let along = rebuilt(lawn(), &MIDDLE, |world| _ = world.add_exclusion(road, &[]).unwrap());
    assert!(!along.is_empty() && along.iter().all(|(_, [x, z])| x.abs_diff(*z) <= 1));
    // No variety but the tuft reads the dirt.
    assert_eq!(rebuilt(wood(31), &[[10.0; 3]], |world| dab(world, [15.0, 20.0])), tufts(&[[0, 0]]));
}

#[test]
fn placing_a_plant_rebuilds_its_own_batch_and_those_that_avoid_it() {
    let place = |world: &mut World| {
        _ = world.edit_foliage(|foliage, _| foliage.place("rock", Plant::new([15.0, 16.0])).unwrap())
    };
    let names = ["birch", "oak", "rock", "shrub", "tuft"];
    assert_eq!(rebuilt(wood(31), &[[10.0; 3]], place), names.map(|name| (name.to_owned(), [0, 0])));
}

#[test]
fn undoing_an_edit_brings_back_the_same_plants() {
    let (mut runtime, mut host, _) = started(lawn(), &MIDDLE);
    let (before, snapshot) = (host.contents(), runtime.world().terrain().clone());
    dab(runtime.world_mut(), [124.0, 120.0]);
    runtime
        .world_mut()
        .edit_terrain(|terrain| terrain.sculpt(&Brush::new([100.0, 120.0], 9.0), 3.0))
        .unwrap();
    host.follow(runtime.flush(&MIDDLE));
    assert!(host.contents() != before);
    runtime.world_mut().edit_terrain(|terrain| terrain.restore(&snapshot)).unwrap();
    host.follow(runtime.flush(&MIDDLE));
    assert!(host.contents() == before);
}

#[test]
fn a_held_brush_shows_new_grass_and_starves_nothing() {
    let executor = Manual::default();
    let mut settings = executor.settings();
    settings.budgets.tasks_in_flight = 1;
    let (mut runtime, mut host) = (Runtime::new(lawn(), settings).unwrap(), Host::default());
    let (viewer, mut replaced) = ([[110.0, 20.0, 110.0]], 0);
    for frame in 0..200 {
        runtime
            .world_mut()
            .edit_terrain(|terrain| terrain.sculpt(&Brush::new([110.0, 110.0], 4.0), 0.1))
            .unwrap();
        let events = host.follow(runtime.tick(&viewer));
        replaced += events.iter().filter(|event| matches!(event, Event::Replaced(_))).count();
        // Every build takes three frames, so each is overtaken by edits.
        if frame % 3 == 0 {
            executor.run_all();
        }
    }
    assert!(replaced > 40, "{replaced}");
    assert_eq!(runtime.status().missing, 0);
}

#[test]
fn a_viewer_that_wobbles_causes_no_rebuilds_wherever_it_stands() {
    let (mut runtime, mut host, _) = started(lawn(), &MIDDLE);
    for step in 0..62 {
        let at = |wobble: f64| [[100.0 + f64::from(step) / 2.0 + wobble, 20.0, 124.0]];
        for wobble in [-3.0, 3.0] {
            host.follow(runtime.flush(&at(wobble)));
        }
        for wobble in [-3.0, 3.0, -3.0, 3.0] {
            assert!(host.follow(runtime.flush(&at(wobble))).is_empty());
        }
    }
}

thread_local!(static ALLOCATIONS: Cell<usize> = const { Cell::new(0) });

struct Counting;

// SAFETY: it passes every call on to the system's allocator.
#[allow(unsafe_code)]
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: std::alloc::Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: std::alloc::Layout) {
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

#[test]
fn an_idle_tick_and_culling_allocate_nothing() {
    let mut runtime = Runtime::new(wood(31), RuntimeSettings::default()).unwrap();
    runtime.flush(&[[10.0; 3]]).unwrap().for_each(drop);
    let (before, mut drawn) = (ALLOCATIONS.get(), 0);
    for frame in 0..100 {
        assert_eq!(runtime.tick(&[[10.0 + f64::from(frame % 2) / 10.0; 3]]).unwrap().len(), 0);
        runtime.cull(&View::new(&[[1.0, 0.0, 0.0, 0.0]], [10.0, 22.0, 10.0]), |_, range, _| {
            drawn += range.len()
        });
        assert!(runtime.status().is_complete());
    }
    assert!(before > 0 && drawn > 0);
    assert_eq!(ALLOCATIONS.get(), before);
}

#[test]
fn culling_keeps_every_plant_that_can_be_seen() {
    let (runtime, host, _) = started(wood(31), &[[10.0; 3]]);
    let (eye, plane) = (glam::DVec3::new(10.0, 22.0, 10.0), [0.6, 0.0, 0.8, -14.0]);
    let mut drawn = std::collections::BTreeSet::new();
    runtime.cull(&View::new(&[plane], eye.into()), |batch, range, _| {
        drawn.extend(range.map(|index| (batch.id(), index as usize)))
    });
    let mut seen = 0;
    for batch in host.live.values() {
        for (index, instance) in batch.instances().iter().enumerate() {
            let [min, max] = instance
                .bounds(batch.variety().bounds)
                .map(|corner| glam::Vec3::from(corner).as_dvec3() + glam::DVec3::from(batch.origin()));
            let limit = batch
                .cull_distances()
                .map_or(f32::MAX, |[start, end]| end - (end - start) * f32::from(instance.rank) / 256.0);
            let centre = min.midpoint(max);
            if centre.x * 0.6 + centre.z * 0.8 >= 14.0
                && eye.distance(batch.position(instance).into()) < limit.into()
            {
                assert!(drawn.contains(&(batch.id(), index)));
                seen += 1;
            }
        }
    }
    assert!(seen > 300 && drawn.len() < runtime.counters().instances / 2);
}

#[test]
fn lower_quality_gives_a_subset_and_spares_essential_varieties() {
    let (mut runtime, mut host, _) = started(wood(31), &[[10.0; 3]]);
    let full = plants(host.live.values());
    runtime.set_quality(Quality::new(0.25, 1.0)).unwrap();
    host.follow(runtime.flush(&[[10.0; 3]]));
    let low = plants(host.live.values());
    assert!(low.iter().all(|(name, plant)| full.get(name) == Some(plant)));
    let share = |variety| of(&low, variety).count() as f64 / of(&full, variety).count() as f64;
    assert!((share("tuft") - 0.25).abs() < 0.02 && share("oak") == 1.0);

    runtime.set_quality(Quality::new(1.0, 0.5)).unwrap();
    host.follow(runtime.flush(&[[10.0; 3]]));
    let distances =
        |name: &str| host.live.values().find(|batch| batch.variety().name == name).unwrap().cull_distances();
    assert_eq!([distances("tuft"), distances("oak")], [Some([4.0, 6.0]), None]);
}

#[test]
fn with_no_viewers_nothing_is_kept() {
    let (mut runtime, mut host, _) = started(wood(31), &[[10.0; 3]]);
    assert!(runtime.counters().tiles > 0);
    host.follow(runtime.tick(&[]));
    assert!(host.live.is_empty());
    assert_eq!((runtime.counters().tiles, runtime.counters().live_bytes), (0, 0));
}

#[test]
fn late_tiles_join_without_a_seam_in_any_order() {
    let source = Streamed::new(hills(Rect::new([-28, -28], [28, 28]), 7));
    let tiles: Vec<_> = source.terrain.tiles().map(Tile::index).collect();
    source.loading.borrow_mut().extend(&tiles);
    let mut flora = wood_flora(2.0);
    flora.variety_mut("tuft").unwrap().cull = None;
    let (mut runtime, mut host, _) = started(World::new(source, flora).unwrap(), &[[0.0; 3]]);
    assert!(host.live.is_empty() && runtime.status().waiting_for_tiles == runtime.status().missing);
    for step in 0..tiles.len() {
        assert!(!runtime.status().is_complete());
        runtime.world().terrain().loading.borrow_mut().remove(&tiles[step * 7 % tiles.len()]);
        let events = host.follow(runtime.flush(&[[0.0; 3]]));
        assert!(
            events.iter().all(|event| matches!(event, Event::Added(_))),
            "each batch is right the first time"
        );
    }
    host.assert_matches(runtime.world(), &[[0.0; 3]]);
    let asked = runtime.world().terrain().asked.get();
    host.follow(runtime.tick(&[[0.0; 3]]));
    assert_eq!(runtime.world().terrain().asked.get(), asked);
}

#[test]
fn an_endless_journey_holds_only_what_is_near_and_reuses_its_buffers() {
    let mut runtime =
        Runtime::new(endless(Variety::new("tuft").with_density(0.1)).unwrap(), unhurried(Threads::None))
            .unwrap();
    for step in 0..300 {
        runtime.tick(&[[f64::from(step) * 50.0 - 5e6, 0.0, 30.0]]).unwrap().for_each(drop);
        let counters = runtime.counters();
        assert!(runtime.status().is_complete() && counters.instances > 2000);
        assert!(
            counters.tiles <= 4 && counters.batches <= 9 && counters.pooled_bytes <= counters.live_bytes,
            "{counters:?}"
        );
    }
}

#[test]
fn a_dropped_batch_goes_back_to_the_pool_from_any_thread() {
    let (mut runtime, mut host, _) = started(lawn(), &MIDDLE);
    let (kept, bytes) = (host.live.clone(), host.bytes());
    host.follow(runtime.tick(&[]));
    assert_eq!(runtime.counters().pooled_bytes, 0);
    std::thread::spawn(|| drop(kept)).join().unwrap();
    assert_eq!(runtime.counters().pooled_bytes, bytes);
    host.follow(runtime.flush(&MIDDLE));
    assert_eq!(runtime.counters().pooled_bytes, 0);
}

#[test]
fn our_own_threads_fill_the_view_by_ticks_alone() {
    let (mut runtime, mut host) =
        (Runtime::new(lawn(), RuntimeSettings::with_threads(Threads::Own(3))).unwrap(), Host::default());
    assert!(!runtime.status().is_complete());
    while !runtime.status().is_complete() {
        host.follow(runtime.tick(&MIDDLE));
        std::thread::yield_now();
    }
    host.assert_matches(runtime.world(), &MIDDLE);
}
