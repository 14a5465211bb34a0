//! Events that are read late, in part, or never.

use crate::streaming::started;
use crate::worlds::*;
use sward_runtime::*;

const VIEWER: [[f64; 3]; 1] = [[115.0, 20.0, 104.0]];

fn sculpt_everywhere(runtime: &mut Runtime) {
    runtime
        .world_mut()
        .edit_terrain(|terrain| terrain.sculpt(&Brush::new([115.0, 104.0], 200.0), 0.5))
        .unwrap();
}

#[test]
fn a_half_read_iterator_keeps_the_rest_for_the_next_call() {
    let (mut runtime, mut host, _) = started(lawn(), &[]);
    host.follow(runtime.flush(&VIEWER).map(|events| events.take(2)));
    assert_eq!(host.live.len(), 2);
    let rest = host.follow(runtime.tick(&VIEWER));
    assert_eq!(rest.len(), runtime.counters().batches - 2);
    host.assert_matches(runtime.world(), &VIEWER);
}

#[test]
fn an_iterator_that_is_never_advanced_drops_its_events() {
    let (mut runtime, ..) = started(lawn(), &[]);
    assert!(runtime.flush(&VIEWER).unwrap().len() > 8);
    assert_eq!(runtime.tick(&VIEWER).unwrap().count(), 0);
}

#[test]
fn unread_events_merge_into_one_for_each_batch() {
    let (mut runtime, mut host, _) = started(lawn(), &[]);
    for _ in 0..4 {
        host.follow(runtime.flush(&VIEWER).map(|events| events.take(1)));
        sculpt_everywhere(&mut runtime);
    }
    assert_eq!(host.follow(runtime.flush(&VIEWER)).len(), runtime.counters().batches);
    host.assert_matches(runtime.world(), &VIEWER);
}

#[test]
fn a_batch_that_came_and_went_unread_is_never_heard_of() {
    let (mut runtime, mut host, _) = started(lawn(), &[]);
    host.follow(runtime.flush(&VIEWER).map(|events| events.take(1)));
    assert!(matches!(host.follow(runtime.flush(&[]))[..], [Event::Removed(_)]));
}

#[test]
fn a_batch_that_went_and_came_back_unread_is_replaced() {
    let (mut runtime, mut host, _) = started(lawn(), &VIEWER);
    let count = host.live.len();
    host.follow(runtime.flush(&[]).map(|events| events.take(1)));
    let events = host.follow(runtime.flush(&VIEWER));
    assert_eq!(events.iter().filter(|event| matches!(event, Event::Replaced(_))).count(), count - 1);
}

#[test]
fn a_host_that_reads_one_event_a_tick_hears_of_every_batch_under_a_held_brush() {
    let (mut runtime, mut host, _) = started(lawn(), &[]);
    for _ in 0..20 {
        sculpt_everywhere(&mut runtime);
        host.follow(runtime.flush(&VIEWER).map(|events| events.take(1)));
    }
    assert_eq!(host.live.len(), runtime.counters().batches);
}
