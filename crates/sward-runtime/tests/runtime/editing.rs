//! An edit costs what it has changed.

use crate::streaming::started;
use crate::worlds::*;
use sward_runtime::*;

const VIEWER: [[f64; 3]; 1] = [[115.0, 20.0, 104.0]];

/// How many batches an edit has had built, once the result has been checked.
fn builds_after<S: TerrainSource>(world: World<S>, edit: impl FnOnce(&mut World<S>)) -> u64 {
    let (mut runtime, mut host, _) = started(world, &VIEWER);
    let before = runtime.counters().builds;
    edit(runtime.world_mut());
    host.follow(runtime.flush(&VIEWER));
    host.assert_matches(runtime.world(), &VIEWER);
    runtime.counters().builds - before
}

fn streamed_lawn() -> World<Streamed> {
    World::new(Streamed::new(lawn().terrain().clone()), lawn().flora().clone()).unwrap()
}

/// In the middle of one component.
fn dab(x: f64) -> Brush {
    Brush::new([x, 108.0], 4.0)
}

#[test]
fn two_edits_in_one_closure_rebuild_both_places_and_nothing_between() {
    let both = |terrain: &mut Terrain| {
        terrain.sculpt(&dab(77.0), 3.0).and_then(|_| terrain.sculpt(&dab(140.0), 3.0))
    };
    assert_eq!(builds_after(lawn(), |world| _ = world.edit_terrain(both).unwrap()), 2);
}

#[test]
fn a_refused_brush_rebuilds_nothing() {
    let refused = |terrain: &mut Terrain| terrain.sculpt(&Brush::new([115.0, 104.0], 0.0), 3.0);
    assert_eq!(builds_after(lawn(), |world| _ = world.edit_terrain(refused).unwrap_err()), 0);
}

#[test]
fn a_terrain_that_is_assigned_inside_an_edit_is_rebuilt_where_it_differs() {
    let commit = |terrain: &mut Terrain| {
        terrain.sculpt(&dab(140.0), 3.0)?;
        let mut copy = terrain.clone();
        let change = copy.sculpt(&dab(77.0), 3.0);
        *terrain = copy;
        change
    };
    assert_eq!(builds_after(lawn(), |world| _ = world.edit_terrain(commit).unwrap()), 2);

    let roll_back = |terrain: &mut Terrain| {
        let saved = terrain.clone();
        terrain.sculpt(&Brush::new([115.0, 104.0], 0.0), 3.0).inspect_err(|_| *terrain = saved)
    };
    assert_eq!(builds_after(lawn(), |world| _ = world.edit_terrain(roll_back).unwrap_err()), 0);
}

#[test]
fn a_terrain_that_is_swapped_out_and_back_in_is_rebuilt_both_times() {
    let (mut runtime, mut host, _) = started(lawn(), &VIEWER);
    let mut spare = runtime.world().terrain().clone();
    for x in [77.0, 140.0] {
        spare.sculpt(&dab(x), 3.0).unwrap();
        runtime.world_mut().change_terrain(|terrain, _| std::mem::swap(terrain, &mut spare));
        host.follow(runtime.flush(&VIEWER));
        host.assert_matches(runtime.world(), &VIEWER);
    }
}

#[test]
fn an_edit_may_ask_for_more_than_it_has_changed() {
    let ask = |_: &mut Terrain| Ok::<_, TerrainError>(Change::everything(Rect::new([100, 100], [101, 101])));
    assert_eq!(builds_after(lawn(), |world| _ = world.edit_terrain(ask).unwrap()), 1);
}

#[test]
fn each_change_to_a_hosts_source_counts_even_if_a_later_one_fails() {
    let edit = |source: &mut Streamed, changes: &mut Vec<Change>| {
        changes.push(source.terrain.sculpt(&dab(77.0), 3.0)?);
        changes.push(source.terrain.sculpt(&dab(140.0), 3.0)?);
        source.terrain.paint(99, &dab(110.0), 1.0)
    };
    assert_eq!(builds_after(streamed_lawn(), |world| _ = world.change_terrain(edit).unwrap_err()), 2);
}

#[test]
fn new_removals_rebuild_only_where_they_differ() {
    let mut server = lawn();
    let tuft = server.nearest([108.0, 20.0, 108.0], 50.0, &[]).unwrap().unwrap();
    server.remove_plant("tuft", tuft.id).unwrap();
    assert_eq!(builds_after(lawn(), |world| _ = world.set_removals(server.removals().clone())), 1);
    assert_eq!(builds_after(server, |world| _ = world.set_removals(Removals::default())), 1);
}

#[test]
fn very_different_removals_still_give_the_right_plants() {
    let mut server = lawn();
    server.mow(&circle([80.0, 80.0], 45.0), &[]).unwrap();
    assert!(builds_after(lawn(), |world| _ = world.set_removals(server.removals().clone())) > 0);
}

#[test]
fn a_new_look_reaches_every_batch_and_regrows_nothing() {
    let (mut runtime, mut host, _) = started(lawn(), &VIEWER);
    let (before, builds) = (host.live.clone(), runtime.counters().builds);
    let mut flora = runtime.world().flora().clone();
    let tuft = flora.variety_mut("tuft").unwrap();
    (tuft.user, tuft.lod, tuft.cull) = ("autumn".into(), vec![7.0], Some([10.0, 40.0]));
    let expected = tuft.clone();
    runtime.world_mut().set_flora(flora).unwrap();
    assert_eq!(host.follow(runtime.flush(&VIEWER)).len(), before.len());
    assert_eq!(runtime.counters().builds, builds);
    for (id, batch) in &host.live {
        assert!(batch.shares_instances_with(&before[id]));
        assert_eq!((batch.variety(), batch.cull_distances()), (&expected, expected.cull));
    }
}

#[test]
fn moving_exclusions_merge_into_as_many_marks_as_the_ground_that_they_cross() {
    let (mut runtime, mut host, _) = started(lawn(), &VIEWER);
    let at =
        |mover: u32, step: u32| circle([70.0 + f64::from(step) * 0.01, 60.0 + 10.0 * f64::from(mover)], 2.0);
    let movers: Vec<_> =
        (0..8).map(|mover| runtime.world_mut().add_exclusion(at(mover, 0), &[]).unwrap()).collect();
    for step in 0..5000 {
        for (mover, id) in (0..).zip(&movers) {
            runtime.world_mut().set_exclusion(*id, at(mover, step));
        }
    }
    // The 80,000 edits lie within 50 × 70 m, and a mark covers 16 × 16 m.
    assert!(runtime.status().outdated <= 5 * 6, "{:?}", runtime.status());
    host.follow(runtime.flush(&VIEWER));
    host.assert_matches(runtime.world(), &VIEWER);
}
