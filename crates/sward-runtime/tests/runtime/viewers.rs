//! Viewers are a set, and the status tells the truth however they move.

use crate::host::*;
use crate::streaming::started;
use crate::worlds::*;
use std::time::Duration;
use sward_runtime::*;

/// Tufts on 40 × 40 components, seen to 60 m.
fn field() -> World {
    let tuft = Variety::new("tuft").with_density(0.5).with_cull(50.0, 60.0);
    World::new(hills(Rect::new([0, 0], [280, 280]), 7), meadow(tuft)).unwrap()
}

/// Each step of a tick does only one piece of its work.
fn hurried(world: World) -> (Runtime, Host) {
    let mut settings = RuntimeSettings::with_threads(Threads::None);
    settings.budgets.tick_time = Duration::ZERO;
    (Runtime::new(world, settings).unwrap(), Host::default())
}

#[test]
fn still_viewers_whose_order_rotates_get_every_batch() {
    let (mut runtime, mut host) = hurried(field());
    let mut viewers = [[40.0, 20.0, 40.0], [240.0, 20.0, 60.0], [140.0, 20.0, 230.0]];
    for _ in 0..2000 {
        viewers.rotate_left(1);
        host.follow(runtime.tick(&viewers));
    }
    assert!(runtime.status().is_complete());
    host.assert_matches(runtime.world(), &viewers);
}

#[test]
fn a_survey_finishes_while_another_viewer_jumps_about() {
    let (mut runtime, mut host) = hurried(field());
    let still = [60.0, 20.0, 60.0];
    for frame in 0..3000 {
        host.follow(runtime.tick(&[still, [f64::from(frame % 7) * 100.0, 20.0, 5000.0]]));
    }
    host.assert_matches(runtime.world(), &[still]);
}

#[test]
fn a_survey_finishes_while_the_cull_distance_changes_on_every_tick() {
    let (mut runtime, mut host) = hurried(field());
    host.follow(runtime.flush(&[[60.0, 20.0, 60.0]]));
    let viewer = [[220.0, 20.0, 220.0]];
    for frame in 0..1000 {
        runtime.set_quality(Quality::new(1.0, 1.0 + (frame % 2) as f32 / 20.0)).unwrap();
        host.follow(runtime.tick(&viewer));
    }
    assert!(host.live.values().all(|batch| distance(batch.region(), &viewer) < 100.0));
    let held = host.contents();
    let all = bake(&field());
    assert!(all.iter().filter(|batch| is_seen(batch, &viewer)).all(|batch| held.contains_key(&place(batch))));
}

#[test]
fn the_status_counts_what_has_not_been_surveyed() {
    let viewer = [[140.0, 20.0, 140.0]];
    let in_sight = bake(&field()).iter().filter(|batch| is_seen(batch, &viewer)).count();
    let (mut runtime, mut host) = hurried(field());
    for _ in 0..10 {
        host.follow(runtime.tick(&viewer));
        let Status { missing, wanted, .. } = runtime.status();
        assert_eq!(missing + host.live.len(), wanted);
        assert!((in_sight..in_sight * 5 / 4).contains(&wanted), "{wanted} for {in_sight}");
    }
}

#[test]
fn the_status_stays_complete_while_a_viewer_walks_through_its_guard_band() {
    let (mut runtime, mut host, executor) = started(field(), &[[70.0, 20.0, 140.0]]);
    for frame in 0..300 {
        host.follow(runtime.tick(&[[70.0 + f64::from(frame) * 0.4, 20.0, 140.0]]));
        executor.run_all();
        assert!(runtime.status().is_complete(), "frame {frame}");
    }
}

#[test]
fn a_crowd_gets_what_each_of_them_would_get_alone() {
    let crowd: Vec<_> = (0..200).map(|i| [f64::from(i * 37 % 60), 20.0, f64::from(i * 53 % 280)]).collect();
    let (runtime, host, _) = started(field(), &crowd);
    host.assert_matches(runtime.world(), &crowd);
    assert!(host.live.values().all(|batch| distance(batch.region(), &crowd) <= 72.0));
}
