//! The budgets hold, and the nearest ground comes first.

use crate::host::*;
use crate::streaming::started;
use crate::worlds::*;
use std::collections::BTreeSet;
use std::time::Duration;
use sward_runtime::*;

const VIEWER: [[f64; 3]; 1] = [[115.0, 20.0, 104.0]];

fn with_budgets(world: World, change: impl FnOnce(&mut Budgets)) -> (Runtime, Host, Manual) {
    let executor = Manual::default();
    let mut settings = executor.settings();
    change(&mut settings.budgets);
    (Runtime::new(world, settings).unwrap(), Host::default(), executor)
}

#[test]
fn tasks_in_flight_are_limited_and_go_nearest_first() {
    let (mut runtime, mut host, executor) = with_budgets(lawn(), |budgets| budgets.tasks_in_flight = 3);
    let mut distances = vec![];
    while !runtime.status().is_complete() {
        for event in host.follow(runtime.tick(&VIEWER)).into_iter().chain(host.follow(runtime.tick(&VIEWER)))
        {
            let Event::Added(batch) = event else { panic!() };
            distances.push(distance(batch.region(), &VIEWER));
        }
        assert!(executor.0.lock().unwrap().len() <= 3);
        executor.run_all();
    }
    assert!(distances.len() > 8 && distances.is_sorted());
}

#[test]
fn a_tick_hands_over_no_more_bytes_than_its_budget_and_at_least_one_batch() {
    for (limit, most) in [(0, 1), (70_000, 2)] {
        let (mut runtime, mut host, executor) =
            with_budgets(lawn(), |budgets| budgets.bytes_per_tick = limit);
        host.follow(runtime.tick(&VIEWER));
        executor.run_all();
        // A batch has about 870 plants of 32 bytes.
        (0..4).for_each(|_| assert_eq!(host.follow(runtime.tick(&VIEWER)).len(), most));
    }
}

#[test]
fn with_no_threads_and_no_time_a_tick_builds_one_batch() {
    let mut settings = RuntimeSettings::with_threads(Threads::None);
    settings.budgets.tick_time = Duration::ZERO;
    let (mut runtime, mut host) = (Runtime::new(lawn(), settings).unwrap(), Host::default());
    while !runtime.status().is_complete() {
        assert_eq!(host.follow(runtime.tick(&VIEWER)).len(), 1);
    }
    host.assert_matches(runtime.world(), &VIEWER);
}

#[test]
fn a_small_memory_budget_keeps_the_nearest_and_does_not_thrash() {
    let (mut runtime, mut host, executor) = with_budgets(lawn(), |budgets| budgets.memory = 130_000);
    host.follow(runtime.flush(&VIEWER));
    let mut all: Vec<_> = bake(runtime.world())
        .iter()
        .map(|batch| (distance(batch.region(), &VIEWER).to_bits(), place(batch)))
        .collect();
    all.sort();
    assert_eq!(host.live.len(), 4);
    assert!(all[..4].iter().all(|(_, place)| host.contents().contains_key(place)));
    assert!(runtime.status().over_budget > 0 && runtime.status().is_complete());

    let builds = runtime.counters().builds;
    for frame in 0..100 {
        assert!(host.follow(runtime.tick(&[[115.0 + f64::from(frame % 2) * 2.5, 20.0, 104.0]])).is_empty());
        executor.run_all();
        assert!(runtime.counters().live_bytes + runtime.counters().pooled_bytes <= 130_000);
    }
    assert_eq!((runtime.counters().builds, runtime.counters().tasks_in_flight), (builds, 0));

    let elsewhere = [[140.0, 20.0, 140.0]];
    host.follow(runtime.flush(&elsewhere));
    assert!(host.live.values().any(|batch| batch.id().component() == [4, 4]) && host.bytes() <= 130_000);
    runtime.set_budgets(Budgets::default()).unwrap();
    host.follow(runtime.flush(&elsewhere));
    host.assert_matches(runtime.world(), &elsewhere);
}

#[test]
fn a_small_memory_budget_does_not_trade_far_trees_for_tufts() {
    let mut flora = lawn().flora().clone();
    flora.grass[0].varieties.push(Variety::new("oak").with_density(0.01).with_cull(900.0, 1000.0));
    let (mut runtime, mut host, _) =
        with_budgets(World::new(lawn().terrain().clone(), flora).unwrap(), |budgets| {
            budgets.memory = 130_000
        });
    host.follow(runtime.flush(&VIEWER));
    assert_eq!(host.live.values().filter(|batch| batch.variety().name == "oak").count(), 64);
    assert!(runtime.status().over_budget > 0);
}

#[test]
fn an_absurd_cull_distance_is_cut_short_and_says_so() {
    let world = endless(Variety::new("tuft").with_density(1e4).with_cull(1e6, 1e7)).unwrap();
    let mut runtime = Runtime::new(world, Manual::default().settings()).unwrap();
    runtime.tick(&VIEWER).unwrap().for_each(drop);
    assert!(runtime.status().over_budget == 1 && runtime.status().wanted < 100_000);
}

#[test]
fn tasks_for_ground_that_was_left_behind_are_called_off() {
    let (mut runtime, mut host, executor) = started(lawn(), &[]);
    host.follow(runtime.tick(&VIEWER));
    assert!(runtime.counters().tasks_in_flight > 8 && runtime.work().all(|work| work.building));
    host.follow(runtime.tick(&[]));
    executor.run_all();
    assert!(host.follow(runtime.tick(&[])).is_empty());
    let counters = runtime.counters();
    assert_eq!((counters.tasks_in_flight, counters.builds, counters.discarded), (0, 0, 0));
}

#[test]
fn a_large_survey_is_spread_over_ticks_and_begins_at_the_viewer() {
    let mut flora = lawn().flora().clone();
    flora.grass[0].varieties[0].cull = None;
    let world = World::new(hills(Rect::new([0, 0], [280, 280]), 7), flora).unwrap();
    let (mut runtime, mut host, executor) = with_budgets(world, |budgets| budgets.tick_time = Duration::ZERO);
    host.follow(runtime.tick(&VIEWER));
    assert!(runtime.work().count() < 1600 / 5);
    assert_eq!(runtime.status().missing, 1600);
    executor.run_all();
    host.follow(runtime.tick(&VIEWER));
    assert!(host.live.len() == 1 && host.live.values().all(|batch| distance(batch.region(), &VIEWER) == 0.0));
    host.follow(runtime.flush(&VIEWER));
    assert_eq!(host.live.len(), 1600);
}

#[test]
fn a_new_look_keeps_to_the_budget_of_bytes() {
    let (mut runtime, mut host, _) = with_budgets(lawn(), |budgets| budgets.bytes_per_tick = 70_000);
    host.follow(runtime.flush(&VIEWER));
    runtime.set_quality(Quality::new(1.0, 0.99)).unwrap();
    let mut replaced = 0;
    while !runtime.status().is_complete() {
        let mut bytes = 0;
        for event in host.follow(runtime.tick(&VIEWER)) {
            let Event::Replaced(batch) = event else { panic!("{event:?}") };
            bytes += size_of_val(batch.instances());
            replaced += 1;
        }
        assert!(bytes <= 70_000, "{bytes}");
    }
    assert_eq!(replaced, host.live.len());
}

#[test]
fn a_held_quality_slider_does_not_starve_an_edit() {
    let (mut runtime, mut host, executor) =
        with_budgets(lawn(), |budgets| budgets.tick_time = Duration::ZERO);
    host.follow(runtime.flush(&VIEWER));
    let before = runtime.counters().instances;
    for frame in 0..20 {
        runtime.set_quality(Quality::new(1.0, 1.0 - frame as f32 / 1000.0)).unwrap();
        if frame == 5 {
            runtime.world_mut().add_exclusion(circle([108.0, 108.0], 5.0), &[]).unwrap();
        }
        host.follow(runtime.tick(&VIEWER));
        executor.run_all();
    }
    assert!(runtime.counters().instances < before);
}

#[test]
fn the_status_is_not_complete_while_a_variety_that_is_gone_can_be_seen() {
    let (mut runtime, mut host, _) = with_budgets(lawn(), |budgets| budgets.tick_time = Duration::ZERO);
    host.follow(runtime.flush(&VIEWER));
    runtime.world_mut().set_flora(Flora::new(7)).unwrap();
    while !runtime.status().is_complete() {
        host.follow(runtime.tick(&VIEWER));
    }
    assert!(host.live.is_empty());
}

#[test]
fn a_short_memory_budget_does_not_drop_what_a_jump_has_brought_near() {
    let world = World::new(
        hills(Rect::new([0, 0], [420, 420]), 7),
        meadow(Variety::new("tuft").with_cull(150.0, 150.0)),
    );
    let (mut runtime, mut host, _) =
        with_budgets(world.unwrap(), |budgets| budgets.tick_time = Duration::ZERO);
    host.follow(runtime.flush(&[[160.0, 20.0, 210.0]]));
    let mut budgets = runtime.budgets();
    budgets.memory = host.bytes() / 2;
    runtime.set_budgets(budgets).unwrap();
    host.follow(runtime.flush(&[[160.0, 20.0, 210.0]]));

    let viewer = [[270.0, 20.0, 210.0]];
    let near =
        |host: &Host| host.live.values().filter(|batch| distance(batch.region(), &viewer) < 30.0).count();
    let before = near(&host);
    budgets.memory /= 2;
    runtime.set_budgets(budgets).unwrap();
    host.follow(runtime.tick(&viewer));
    assert!(before > 20 && near(&host) >= before, "{before} became {}", near(&host));
}

#[test]
fn an_old_seeds_batch_goes_in_the_tick_that_completes_its_ground_however_short_the_time() {
    let world = World::new(
        hills(Rect::new([0, 0], [420, 420]), 7),
        meadow(Variety::new("tuft").with_cull(90.0, 90.0)),
    );
    let (mut runtime, mut host, executor) =
        with_budgets(world.unwrap(), |budgets| budgets.tick_time = Duration::ZERO);
    host.follow(runtime.flush(&VIEWER));
    let old: Vec<Batch> = host.live.values().cloned().collect();
    let mut flora = runtime.world().flora().clone();
    flora.seed += 1;
    runtime.world_mut().set_flora(flora).unwrap();
    let mut new = BTreeSet::new();
    while !runtime.status().is_complete() {
        for event in host.follow(runtime.tick(&VIEWER)) {
            if let Event::Added(batch) = event {
                new.insert(batch.id().component());
            }
        }
        executor.run_all();
        for batch in old.iter().filter(|batch| host.live.contains_key(&batch.id())) {
            let [x, z] = batch.id().component();
            let is_covered = (-1..=1).all(|dx| (-1..=1).all(|dz| new.contains(&[x + dx, z + dz])));
            assert!(!is_covered, "{batch:?} has stayed");
        }
    }
}

#[test]
fn a_held_brush_does_not_starve_a_new_look_of_bytes() {
    let (mut runtime, mut host, executor) = with_budgets(lawn(), |budgets| budgets.bytes_per_tick = 0);
    host.follow(runtime.flush(&VIEWER));
    let brush = runtime.world_mut().add_exclusion(circle([95.0, 95.0], 5.0), &[]).unwrap();
    for frame in 0..4 * host.live.len() as u32 {
        if frame == 3 {
            let mut flora = runtime.world().flora().clone();
            flora.variety_mut("tuft").unwrap().user = "autumn".into();
            runtime.world_mut().set_flora(flora).unwrap();
        }
        runtime.world_mut().set_exclusion(brush, circle([95.0 + f64::from(frame % 2), 95.0], 5.0));
        host.follow(runtime.tick(&VIEWER));
        executor.run_all();
    }
    assert!(host.live.values().all(|batch| batch.variety().user == "autumn"));
}

#[test]
fn a_held_seed_slider_does_not_pile_up_old_generations() {
    let mut flora = lawn().flora().clone();
    flora.grass[0].varieties.extend((0..9).map(|n| Variety::new(format!("herb {n}")).with_density(0.1)));
    let world = World::new(lawn().terrain().clone(), flora.clone()).unwrap();
    let (mut runtime, mut host, executor) = with_budgets(world, |budgets| budgets.tick_time = Duration::ZERO);
    host.follow(runtime.flush(&VIEWER));
    for _ in 0..200 {
        flora.seed += 1;
        runtime.world_mut().set_flora(flora.clone()).unwrap();
        host.follow(runtime.tick(&VIEWER));
        executor.run_all();
    }
    assert!(runtime.status().outdated <= 20, "{:?}", runtime.status());
    host.follow(runtime.flush(&VIEWER));
    host.assert_matches(runtime.world(), &VIEWER);
}

#[test]
fn a_held_seed_slider_does_not_pile_up_batches_under_the_viewer() {
    let mut settings = RuntimeSettings::with_threads(Threads::None);
    settings.budgets.tick_time = Duration::ZERO;
    let (mut runtime, mut host) = (Runtime::new(lawn(), settings).unwrap(), Host::default());
    host.follow(runtime.flush(&VIEWER));
    let mut flora = runtime.world().flora().clone();
    for _ in 0..100 {
        flora.seed += 1;
        runtime.world_mut().set_flora(flora.clone()).unwrap();
        host.follow(runtime.tick(&VIEWER));
        let under = host.live.values().filter(|batch| distance(batch.region(), &VIEWER) == 0.0).count();
        assert!((1..=5).contains(&under), "{under}");
    }
}
