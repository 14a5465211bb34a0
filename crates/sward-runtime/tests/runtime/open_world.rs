//! What the open world's preset turns on, and what a task shares among its batches.

use crate::host::*;
use crate::streaming::started;
use crate::worlds::*;
use sward_runtime::*;

fn preset<S: TerrainSource>(world: World<S>) -> (Runtime<S>, Host) {
    (Runtime::new(world, as_preset(unhurried(Threads::None))).unwrap(), Host::default())
}

#[test]
fn wide_batches_hold_the_same_plants_in_far_fewer_batches() {
    let viewer = [[10.0, 20.0, 10.0]];
    let (mut runtime, mut host) = preset(wood(7));
    host.follow(runtime.flush(&viewer));
    host.assert_has_plants(runtime.world(), &viewer);
    let oaks = |host: &Host| host.live.values().filter(|batch| batch.variety().name == "oak").count();
    assert!(oaks(&host) * 10 < oaks(&started(wood(7), &viewer).1));
}

#[test]
fn a_batch_spans_more_components_the_farther_its_variety_is_seen() {
    let span = |cull: f32, density: f64| {
        let oak = Variety::new("oak").with_density(density).with_cull(cull, cull);
        let (mut runtime, mut host) =
            preset(World::new(hills(Rect::new([0, 0], [62, 62]), 31), meadow(oak)).unwrap());
        host.follow(runtime.flush(&[[10.0, 20.0, 10.0]]));
        let batch = host.live.values().next().unwrap();
        assert_eq!(batch.region().max[0] - batch.region().min[0], f64::from(batch.span() * 31));
        batch.span()
    };
    assert_eq!([100.0, 400.0, 800.0, 1e5].map(|cull| span(cull, 0.05)), [1, 2, 4, 16]);
    assert_eq!(span(1e5, 20.0), 1);
}

#[test]
fn by_default_a_batch_lies_in_the_component_that_its_id_names() {
    let (runtime, host, _) = started(wood(7), &[[10.0, 20.0, 10.0]]);
    for batch in host.live.values() {
        let quads = runtime.world().terrain().layout().component_rect(batch.id().component());
        assert_eq!(batch.region(), Region::new(quads.min.map(f64::from), quads.max.map(f64::from)));
    }
}

#[test]
fn grass_far_below_a_viewer_is_built_only_as_it_comes_down() {
    let (mut runtime, mut host) = preset(lawn());
    host.follow(runtime.flush(&[[115.0, 2000.0, 104.0]]));
    assert_eq!((host.live.len(), runtime.counters().builds), (0, 0));
    assert!(runtime.status().is_complete());
    for height in (20..200).rev() {
        let viewer = [[115.0, height.into(), 104.0]];
        host.follow(runtime.tick(&viewer));
        if height % 10 == 0 {
            host.assert_has_plants(runtime.world(), &viewer);
        }
    }
    assert!(host.live.len() > 8);
}

#[test]
fn ground_that_rises_to_a_viewer_gets_its_grass() {
    let viewer = [[115.0, 100.0, 104.0]];
    let (mut runtime, mut host) = preset(lawn());
    host.follow(runtime.flush(&viewer));
    assert!(host.live.is_empty());
    runtime
        .world_mut()
        .edit_terrain(|terrain| terrain.sculpt(&Brush::new([115.0, 104.0], 20.0), 60.0))
        .unwrap();
    host.follow(runtime.flush(&viewer));
    assert!(!host.live.is_empty());
    host.assert_has_plants(runtime.world(), &viewer);
}

#[test]
fn one_task_builds_all_the_varieties_on_its_ground() {
    let world = World::new(hills(Rect::new([0, 0], [31, 31]), 31), wood_flora(3.0)).unwrap();
    let (mut runtime, mut host, executor) = started(world, &[]);
    host.follow(runtime.tick(&[[15.0, 20.0, 15.0]]));
    let tasks = executor.take();
    assert_eq!(tasks.len(), 1);
    tasks.into_iter().for_each(Task::run);
    assert_eq!(host.follow(runtime.tick(&[[15.0, 20.0, 15.0]])).len(), 4);
}

#[test]
fn what_is_near_in_metres_comes_before_the_skyline() {
    let mut flora = lawn().flora().clone();
    flora.grass[0].varieties.push(Variety::new("oak").with_density(0.01).with_cull(4000.0, 5000.0));
    let executor = Manual::default();
    let mut settings = executor.settings();
    settings.budgets.tasks_in_flight = 1;
    let mut runtime = Runtime::new(World::new(lawn().terrain().clone(), flora).unwrap(), settings).unwrap();
    let (viewer, mut host, mut distances) = ([[115.0, 20.0, 104.0]], Host::default(), vec![]);
    while !runtime.status().is_complete() {
        for event in host.follow(runtime.tick(&viewer)) {
            let Event::Added(batch) = event else { panic!("{event:?}") };
            distances.push(distance(batch.region(), &viewer));
        }
        executor.run_all();
    }
    assert!(distances.len() > 70 && distances.is_sorted());
}
