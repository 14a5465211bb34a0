//! A runtime culls as its batches would, one by one.

use crate::host::*;
use crate::worlds::*;
use std::collections::BTreeSet;
use sward_runtime::*;

const EYE: [f64; 3] = [10.0, 22.0, 10.0];
const PLANES: [&[[f64; 4]]; 3] =
    [&[], &[[0.6, 0.0, 0.8, -14.0]], &[[1.0, 0.0, 0.0, 20.0], [0.0, 0.3, -1.0, 9.0]]];

type Ranges = BTreeSet<(BatchId, u32, u32, usize)>;

fn loaded(settings: RuntimeSettings) -> Runtime {
    let mut world = wood(7);
    let mut flora = world.flora().clone();
    flora.variety_mut("oak").unwrap().lod = vec![15.0, 40.0];
    flora.variety_mut("tuft").unwrap().lod = vec![4.0];
    world.set_flora(flora).unwrap();
    let mut runtime = Runtime::new(world, settings).unwrap();
    runtime.flush(&[EYE]).unwrap().for_each(drop);
    runtime
}

fn one_by_one(runtime: &Runtime, view: &View<'_>, shows: impl Fn(&Variety) -> bool) -> Ranges {
    let mut ranges = Ranges::new();
    for batch in runtime.batches().filter(|batch| shows(batch.variety())) {
        batch.cull(view, |range, lod| _ = ranges.insert((batch.id(), range.start, range.end, lod)));
    }
    ranges
}

fn all_at_once(runtime: &Runtime, view: &View<'_>) -> Ranges {
    let mut ranges = Ranges::new();
    runtime.cull(view, |batch, range, lod| assert!(ranges.insert((batch.id(), range.start, range.end, lod))));
    ranges
}

#[test]
fn the_runtime_gives_the_ranges_that_its_batches_do() {
    for settings in [unhurried(Threads::None), as_preset(unhurried(Threads::None))] {
        let runtime = loaded(settings);
        for view in PLANES.map(|planes| View::new(planes, EYE)) {
            let ranges = all_at_once(&runtime, &view);
            assert!(ranges.len() > 10 && ranges == one_by_one(&runtime, &view, |_| true));
        }
    }
}

#[test]
fn old_and_new_batches_are_each_culled_by_their_own_settings() {
    let executor = Manual::default();
    let mut runtime = loaded(executor.settings());
    let mut flora = runtime.world().flora().clone();
    let oak = flora.variety_mut("oak").unwrap();
    (oak.lod, oak.placement.amount) = (vec![5.0], 0.9);
    runtime.world_mut().set_flora(flora).unwrap();
    while !runtime.status().is_complete() {
        executor.run_all();
        runtime.tick(&[EYE]).unwrap().for_each(drop);
        let view = View::new(PLANES[1], EYE);
        assert_eq!(all_at_once(&runtime, &view), one_by_one(&runtime, &view, |_| true));
    }
}

#[test]
fn each_of_several_views_gets_only_the_varieties_that_it_shows() {
    let runtime = loaded(unhurried(Threads::None));
    let views = PLANES.map(|planes| View::new(planes, EYE));
    let shows = |view: usize, variety: &Variety| view == 0 || variety.name != ["", "tuft", "oak"][view];
    let mut given = [Ranges::new(), Ranges::new(), Ranges::new()];
    runtime.cull_views(&views, shows, |view, batch, range, lod| {
        given[view].insert((batch.id(), range.start, range.end, lod));
    });
    for (index, view) in views.iter().enumerate() {
        assert_eq!(given[index], one_by_one(&runtime, view, |variety| shows(index, variety)));
    }
    assert!(given[1].len() < all_at_once(&runtime, &views[1]).len());
}
